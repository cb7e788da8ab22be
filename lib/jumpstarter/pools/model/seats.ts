/**
 * The API server enforces a set's ceiling: the set has only that many names for its members. So a
 * create from a leader that has been replaced finds its name taken, or else takes room that is free.
 */
import { ceilingOf } from "./demand.ts";
import { digest, type Pool } from "./recipe.ts";

const SUFFIXES = 36 ** 5;
/** Shares no factor with the number of suffixes, so no two seats get the same one. */
const STRIDE = 37_370_237;
/** As for a generated name, which stays within a label's 63 characters. */
const LONGEST_PREFIX = 58;

/**
 * Names for up to `count` new members. `start`, from 0 to 1, is where to look first; a random one
 * makes it less likely that a name comes back while its last Pod is still stopping.
 */
export function freeNames(
  set: Pool,
  count: number,
  isTaken: (name: string) => boolean,
  start: number,
): string[] {
  const seats = Math.min(ceilingOf(set), SUFFIXES);
  const prefix = `${set.metadata.name}-`.slice(0, LONGEST_PREFIX);
  const base = parseInt(digest(set.metadata.uid).slice(0, 8), 16);
  const names: string[] = [];
  for (let step = 0; step < seats && names.length < count; step++) {
    const seat = (Math.floor(start * seats) + step) % seats;
    const name = prefix + ((base + seat * STRIDE) % SUFFIXES).toString(36).padStart(5, "0");
    if (!isTaken(name)) names.push(name);
  }
  return names;
}
