/** The view and its settings live in the address, so that any screen can be shared as a link. */
import { Store } from "./store.ts";

export interface Route {
  readonly view: string;
  /** The board, on a board's page. */
  readonly name?: string;
  readonly query: Readonly<Record<string, string | undefined>>;
}

export const route = new Store(read());
addEventListener("hashchange", () => route.set(read()));

function read(): Route {
  const [, view, name, search] = /^#\/([^/?]*)(?:\/([^?]+))?(?:\?(.*))?$/.exec(location.hash) ?? [];
  return { view: view || "boards", name, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function link(path: string, query: Route["query"] = {}): string {
  return `#/${path}${searchOf(query)}`;
}

export function searchOf(query: Route["query"]): string {
  const given = Object.entries(query).flatMap(([key, value]) => value ? [[key, value]] : []);
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

/** Changes settings of the current view, and goes back to its first page. */
export function setQuery(change: Route["query"]): void {
  const { view, name, query } = route.value;
  const path = name ? `${view}/${name}` : view;
  history.replaceState(null, "", link(path, { ...query, page: undefined, ...change }));
  route.set(read());
}
