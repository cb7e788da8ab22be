/**
 * The API server enforces a set's ceiling. The set has that many seats, and at any time each seat has
 * one name. So a create from a leader that has been replaced finds its name taken, or else takes a
 * seat that is free. The names move on, by `status.nameRound`, whenever no such create can be due.
 */
import type { Exporter } from "../../../gen/jumpstarter.ts";
import { ceilingOf } from "./demand.ts";
import { SEAT } from "./names.ts";
import { digest, type Pool } from "./recipe.ts";

const SUFFIXES = 36 ** 5;
/** Shares no factor with the number of suffixes, so no two seats get the same one. */
const STRIDE = 37_370_237;
/** As for a generated name, which stays within a label's 63 characters. */
const LONGEST_PREFIX = 58;

export interface Seat {
  readonly number: number;
  readonly name: string;
}

export function roundOf({ status }: Pool): number {
  return status?.nameRound ?? 0;
}

/** Up to `count` seats that no member has. `exists` says whether any Exporter has a name. */
export function freeSeats(
  set: Pool,
  count: number,
  members: readonly Exporter[],
  exists: (name: string) => boolean,
): Seat[] {
  const taken = new Set(members.map(({ metadata }) => metadata.annotations?.[SEAT]));
  const prefix = `${set.metadata.name}-`.slice(0, LONGEST_PREFIX);
  const base = parseInt(digest(`${set.metadata.uid} ${roundOf(set)}`).slice(0, 8), 16);
  const all = Math.min(ceilingOf(set), SUFFIXES);
  const seats: Seat[] = [];
  for (let number = 0; number < all && seats.length < count; number++) {
    const name = prefix + ((base + number * STRIDE) % SUFFIXES).toString(36).padStart(5, "0");
    if (!taken.has(`${number}`) && !exists(name)) seats.push({ number, name });
  }
  return seats;
}
