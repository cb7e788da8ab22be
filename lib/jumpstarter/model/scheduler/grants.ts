/** Pairing waiters with free boards. */
import { ensure } from "../../../base/collections.ts";
import type { Rule } from "../access.ts";
import { claimed } from "./claims.ts";
import { byAge, type Waiter } from "./demand.ts";
import { isBooked, takeTurns, tiersOf } from "./order.ts";
import type { Plan } from "./steps.ts";
import { type Board, byIdleness, type World } from "./world.ts";

/** Grants what can be granted, and answers the waiters that are left. */
export function grant(world: World, waiters: readonly Waiter[], plan: Plan): Waiter[] {
  const served = new Set<Waiter>();
  // The free boards of each offer, with the longest idle last, so that taken ones can be popped.
  const stocks = new Map<readonly Board[], Board[]>();
  const stockOf = (offer: readonly Board[] | undefined): readonly Board[] => {
    if (!offer) return [];
    const stock = ensure(
      stocks,
      offer,
      () => offer.filter((board) => world.isFree(board)).sort(byIdleness).reverse(),
    );
    while (stock.length > 0 && world.holds.has(stock.at(-1) as Board)) stock.pop();
    return stock;
  };

  const serve = (waiter: Waiter, rules: Iterable<Rule>, only?: string): boolean => {
    const { lease, client, demand, window } = waiter;
    const suits = (board: Board): boolean =>
      (only ?? board.name) === board.name && !world.holds.has(board) &&
      !world.calendar.clash(board.name, window);
    let best: { board: Board; rule: Rule } | undefined;
    for (const rule of rules) {
      const board = stockOf(demand.offers.get(rule)).findLast(suits);
      if (!board || world.isCapped(client, rule)) continue;
      if (!best || byIdleness(board, best.board) < 0) best = { board, rule };
    }
    if (!best) return false;
    const { exporter } = best.board;
    plan.add({ do: "grant", lease, exporter, claim: claimed(exporter, lease, best.rule) });
    world.hold({ lease, board: best.board, client, until: window.to });
    served.add(waiter);
    return true;
  };

  const tiers = tiersOf(world.lab.access.rules);
  for (const waiter of waiters.filter(isBooked).sort(byAge)) {
    const reserved = waiter.lease.status?.reservedRef?.name;
    if (!tiers.some((tier) => serve(waiter, tier, reserved))) {
      tiers.some((tier) => serve(waiter, tier));
    }
  }
  // A waiter has a priority on each board, so it takes a turn in every tier that offers it one.
  for (const tier of tiers) {
    const hopeful = waiters.filter((waiter) =>
      !served.has(waiter) && tier.some((rule) => stockOf(waiter.demand.offers.get(rule)).length > 0)
    );
    takeTurns(world, hopeful, (waiter) => serve(waiter, tier));
  }
  return waiters.filter((waiter) => !served.has(waiter));
}
