/** What makes a list of fields a request (RFC 9113, section 8). */
import type { Field } from "./protocol.ts";

export interface RequestHead {
  readonly method: string;
  readonly path: string;
  readonly authority: string | undefined;
  /** All but the pseudo-headers, with any repeats. */
  readonly fields: readonly Field[];
  /** The size that the body has to have, if one is given. */
  readonly length: number | undefined;
}

const PSEUDO = new Set([":method", ":scheme", ":authority", ":path"]);
const OF_HTTP1 = /^(connection|keep-alive|proxy-connection|transfer-encoding|upgrade)$/;
const NAME = /^[!#$%&'*+.^_`|~0-9a-z-]+$/;
const BREAKS_A_LINE = /[\0\r\n]/;

/** Whether it may stand among ordinary headers, or among trailers. */
export function isOrdinary([name, value]: Field): boolean {
  return NAME.test(name) && !OF_HTTP1.test(name) && !BREAKS_A_LINE.test(value) &&
    (name !== "te" || value === "trailers");
}

/** Undefined if the request is malformed. */
export function readRequest(all: readonly Field[]): RequestHead | undefined {
  const pseudo = new Map<string, string>();
  for (const [name, value] of all) {
    if (!PSEUDO.has(name) || pseudo.has(name) || BREAKS_A_LINE.test(value)) break;
    pseudo.set(name, value);
  }
  const fields = all.slice(pseudo.size);
  const [method, path] = [pseudo.get(":method"), pseudo.get(":path")];
  if (!method || !path || !pseudo.get(":scheme") || !fields.every(isOrdinary)) return undefined;
  const [length, repeated] = valuesOf(fields, "content-length");
  if (repeated !== undefined || !/^\d{1,15}$/.test(length ?? "0")) return undefined;
  const authority = pseudo.get(":authority") ?? valuesOf(fields, "host")[0];
  return { method, path, authority, fields, length: length ? Number(length) : undefined };
}

export function valuesOf(fields: readonly Field[], wanted: string): string[] {
  return fields.filter(([name]) => name === wanted).map(([, value]) => value);
}
