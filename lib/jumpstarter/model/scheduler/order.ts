/** The fair order: priority; then the client that holds least and was served longest ago; then age. */
import { ensure } from "../../../base/collections.ts";
import { byRank, type Rule } from "../access.ts";
import { byAge, type Waiter } from "./demand.ts";
import type { World } from "./world.ts";

/** One client's waiters, oldest first. */
interface Line {
  readonly waiters: ArrayIterator<Waiter>;
  readonly oldest: Waiter;
  readonly servedAt: number;
}

/**
 * Offers waiters of equal priority their turns. A client whose waiter is served goes behind those
 * who hold as much as it now does; a waiter that cannot be served costs its client nothing.
 */
export function takeTurns(
  world: World,
  waiters: readonly Waiter[],
  serve: (waiter: Waiter) => boolean,
): void {
  const byHolding = new Map<number, Line[]>();
  for (const [client, own] of Map.groupBy(waiters, ({ client }) => client)) {
    const [oldest] = own.sort(byAge);
    if (!oldest) continue;
    const line = { waiters: own.values(), oldest, servedAt: world.lab.servedAt(client) };
    ensure(byHolding, world.heldBy(client).size, () => []).push(line);
  }
  let served: Line[] = [];
  for (let holding = 0; byHolding.size + served.length > 0; holding++) {
    const fresh = (byHolding.get(holding) ?? [])
      .sort((a, b) => a.servedAt - b.servedAt || byAge(a.oldest, b.oldest));
    byHolding.delete(holding);
    served = [...fresh, ...served].filter((line) => line.waiters.some(serve));
  }
}

/** Splits rules, given best first, into groups of equal rank. */
export function tiersOf(rules: readonly Rule[]): Rule[][] {
  const tiers: Rule[][] = [];
  for (const rule of rules) {
    const last = tiers.at(-1);
    if (last?.[0] && byRank(last[0], rule) === 0) last.push(rule);
    else tiers.push([rule]);
  }
  return tiers;
}

/** A booking whose time has come goes before everyone. */
export function isBooked({ booked }: Waiter): boolean {
  return booked;
}

/** The order in which waiters would be served if boards came free one by one. */
export function lineUp(world: World, waiters: readonly Waiter[]): Waiter[] {
  const order = waiters.filter(isBooked).sort(byAge);
  const bestRule = ({ demand }: Waiter): Rule | undefined => demand.offers.keys().next().value;
  const byRule = Map.groupBy(waiters.filter((waiter) => !isBooked(waiter)), bestRule);
  for (const tier of [...tiersOf(world.lab.access.rules), [undefined]]) {
    const equals = tier.flatMap((rule) => byRule.get(rule) ?? []);
    takeTurns(world, equals, (waiter) => order.push(waiter) > 0);
  }
  return order;
}
