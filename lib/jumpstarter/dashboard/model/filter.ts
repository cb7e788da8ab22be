/** Finding and ordering rows, the same way in the browser, on the server and in a terminal. */
import type { Labels } from "../../../gen/resource.ts";
import { matches, parseSelector } from "../../../kube/selector.ts";
import type { LeaseRow } from "./wire.ts";

export type BoardFilter = (name: string, labels: Labels | undefined) => boolean;

/** A label selector. A single word also finds the names and label values that contain it. */
export function boardFilter(text: string): BoardFilter {
  const word = text.trim().toLowerCase();
  if (/^[\w./-]+$/.test(word)) {
    return (name, labels = {}) =>
      Object.hasOwn(labels, text.trim()) ||
      [name, ...Object.values(labels)].some((value) => value.toLowerCase().includes(word));
  }
  const selector = parseSelector(text);
  return (_, labels) => matches(selector, labels);
}

const collator = new Intl.Collator("en", { numeric: true });

/** Puts `board-9` before `board-10`. */
export function compareNames(a: string, b: string): number {
  return collator.compare(a, b);
}

/** Those who want the same stand together, in the order in which they will be served. */
export function byTurn(a: LeaseRow, b: LeaseRow): number {
  const place = (row: LeaseRow): number => row.place ?? Number.MAX_SAFE_INTEGER;
  return compareNames(a.wants, b.wants) || place(a) - place(b) || a.from - b.from;
}
