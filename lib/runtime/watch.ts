import { Backoff } from "../base/backoff.ts";
import { SECOND } from "../base/clock.ts";
import type { Resource } from "../gen/resource.ts";
import type { Api, Selection, WatchEvent } from "../kube/api.ts";
import { isGone, retryAfter } from "../kube/errors.ts";

export type Change<T> =
  | WatchEvent<T>
  | { readonly type: "SNAPSHOT"; readonly items: T[]; readonly resourceVersion: string }
  | { readonly type: "INTERRUPTED"; readonly error: unknown };

export interface WatchOptions extends Selection {
  /** Takes the first list from the API server's cache: for a few objects among very many. */
  readonly sparse?: boolean;
}

/** Yields a snapshot, then each change; lists again when the server's history has expired. */
export async function* watch<T extends Resource>(
  api: Api<T>,
  { sparse, ...selection }: WatchOptions,
  signal: AbortSignal,
): AsyncGenerator<Change<T>> {
  const { clock } = api.kube;
  const backoff = new Backoff({ first: 100, longest: 5 * SECOND }, clock);
  let listFrom = sparse ? "0" : undefined;
  let resourceVersion: string | undefined;
  while (!signal.aborted) {
    const started = clock.monotonic();
    let asked = 0;
    try {
      if (resourceVersion === undefined) {
        const list = await api.list({ ...selection, resourceVersion: listFrom }, signal);
        listFrom = undefined;
        resourceVersion = list.metadata.resourceVersion;
        yield { type: "SNAPSHOT", items: list.items, resourceVersion };
      }
      for await (const event of api.watch({ ...selection, resourceVersion }, signal)) {
        backoff.reset();
        resourceVersion = event.object.metadata.resourceVersion;
        yield event;
      }
    } catch (error) {
      asked = retryAfter(error);
      if (isGone(error)) resourceVersion = undefined;
      else if (!signal.aborted) yield { type: "INTERRUPTED", error };
    }
    if (clock.monotonic() - started > 30 * SECOND) backoff.reset();
    await backoff.pause(signal, asked);
  }
}
