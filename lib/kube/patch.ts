/** JSON merge patches (RFC 7386). */

/** Any part of a value; null removes a field, and a list is replaced whole. */
export type Patch<T> = T extends readonly unknown[] ? T
  : T extends object ? { [K in keyof T]?: Patch<T[K]> | null }
  : T;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function keysOf(a: object, b: object): string[] {
  return [...new Set([...Object.keys(a), ...Object.keys(b)])];
}

function own(record: Record<string, unknown>, key: string): unknown {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Whether two values are the same once stored: key order and undefined fields do not count. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => sameJson(item, b[index]));
  }
  return isRecord(a) && isRecord(b) &&
    keysOf(a, b).every((key) => sameJson(own(a, key), own(b, key)));
}

/** The smallest patch that turns one value into the other; undefined when they are the same. */
export function mergePatch<T>(before: T | undefined, after: T): Patch<T> | undefined {
  return difference(before, after) as Patch<T> | undefined;
}

function difference(before: unknown, after: unknown): unknown {
  if (!isRecord(before) || !isRecord(after)) {
    return sameJson(before, after) ? undefined : after ?? null;
  }
  const changes = keysOf(before, after)
    .map((key) => [key, difference(own(before, key), own(after, key))])
    .filter(([, change]) => change !== undefined);
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}
