/** Pages of a list, in name order. */
import { UserError } from "../../base/errors.ts";
import type { Resource } from "../../gen/resource.ts";
import { byName } from "../../kube/meta.ts";

/** A client takes 4 MiB at most. JSON is longer than protobuf, so its length is a safe measure. */
const BUDGET = 3 * 2 ** 20;

export interface PageRequest {
  readonly pageSize: number;
  readonly pageToken: string;
}

export interface Page<M> {
  readonly messages: M[];
  readonly nextPageToken: string;
}

/** Where a list goes on: after a name, within the API server's page if it comes from there. */
export interface Cursor {
  readonly after: string;
  readonly from?: string;
}

export function readCursor({ pageToken }: PageRequest): Cursor {
  if (!pageToken) return { after: "" };
  const [, after, from] = /^after:([a-z0-9.-]*)(?::([\w-]+))?$/.exec(pageToken) ?? [];
  if (after === undefined) throw new UserError("invalid page token; list again from the start");
  return { after, from };
}

export function writeCursor({ after, from }: Cursor): string {
  return `after:${after}${from ? `:${from}` : ""}`;
}

/** The objects after the cursor, up to the size asked for; 0 asks for as many as fit. */
export function pageOf<T extends Resource, M>(
  objects: Iterable<T>,
  request: PageRequest,
  toMessage: (object: T) => M,
): Page<M> {
  const { after, from } = readCursor(request);
  const rest = [...objects].filter(({ metadata }) => metadata.name > after).sort(byName);
  const messages: M[] = [];
  let bytes = 0;
  for (const object of request.pageSize > 0 ? rest.slice(0, request.pageSize) : rest) {
    const message = toMessage(object);
    bytes += new TextEncoder().encode(JSON.stringify(message)).length;
    if (bytes > BUDGET && messages.length > 0) break;
    messages.push(message);
  }
  const last = messages.length < rest.length ? rest[messages.length - 1] : undefined;
  return { messages, nextPageToken: last ? writeCursor({ after: last.metadata.name, from }) : "" };
}
