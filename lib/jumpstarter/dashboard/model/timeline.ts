import { ensure } from "../../../base/collections.ts";
import type { Period, Stint } from "../../history/model/stint.ts";
import { compareNames } from "./filter.ts";
import { type Lane, PAGE_SIZE } from "./wire.ts";

/** More than a lane has pixels for. */
const MOST_PER_LANE = 1000;

/** One page of lanes: today's boards, then those that have gone but were leased in the period. */
export function lanesOf(
  boards: readonly string[],
  stints: Iterable<Stint>,
  period: Period,
  page: number,
): { lanes: Lane[]; count: number } {
  const past = new Map<string, Lane["past"][number][]>();
  for (const { board, name, client, began, ended } of stints) {
    if (!board || began === undefined || ended === undefined || ended < period.from) continue;
    ensure(past, board, () => []).push({ name, client, from: began, until: ended });
  }
  const gone = new Set(past.keys()).difference(new Set(boards));
  const names = [...boards.toSorted(compareNames), ...[...gone].sort(compareNames)];
  const lanes = names.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map((board) => ({
    board,
    past: past.get(board)?.sort((a, b) => a.from - b.from).slice(-MOST_PER_LANE) ?? [],
  }));
  return { lanes, count: names.length };
}
