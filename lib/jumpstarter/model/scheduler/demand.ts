/** Waiters, grouped so that what a thousand of them have in common is worked out once. */
import { compareText, ensure } from "../../../base/collections.ts";
import type { Client, Lease } from "../../../gen/jumpstarter.ts";
import type { ExporterSet } from "../../../gen/virtualtarget.ts";
import { type Condition, conditionOf } from "../../../runtime/conditions.ts";
import { covers, type Rule } from "../access.ts";
import { lengthOf, type Terms } from "../lease.ts";
import { fits, templateLabels } from "../pools.ts";
import type { Reservation } from "./calendar.ts";
import type { Board, World } from "./world.ts";

/** Leases that want the same boards under the same rules. */
export interface Demand {
  readonly terms: Terms;
  /** The rules that are for the client, whatever the length. */
  readonly admitting: readonly Rule[];
  /** Every board that the name and selector pick. */
  readonly matched: readonly Board[];
  /** Those in service that each rule approves, best rule first. No list is empty. */
  readonly offers: ReadonlyMap<Rule, readonly Board[]>;
  /** Those in service that any rule approves. */
  readonly boards: ReadonlySet<Board>;
  /** Those that a rule approves, but that are disabled or on their way out. */
  readonly sidelined: readonly Board[];
  /** The sets whose new members would be approved. */
  readonly pools: readonly ExporterSet[];
}

/** It copies what each stage asks of the lease, since reading a large queue again is the main cost. */
export interface Waiter {
  readonly lease: Lease;
  readonly client: string;
  readonly created: number;
  /** Whether a board is reserved for it. */
  readonly booked: boolean;
  /** The stored Pending condition, if that is about the spec as it is now. */
  readonly told: Condition | undefined;
  readonly demand: Demand;
  /** The time that it would take if it were granted as soon as it may be. */
  readonly window: Reservation;
}

export function byAge(a: Waiter, b: Waiter): number {
  return a.created - b.created || compareText(a.window.lease, b.window.lease);
}

export function inService(board: Board, { allowDisabled }: Terms): boolean {
  return !board.leaving && (board.enabled || allowDisabled);
}

/** Answers a function that makes waiters, sharing one Demand among those alike. */
export function waitersIn(world: World): (lease: Lease, terms: Terms, client: Client) => Waiter {
  const { now, lab: { access } } = world;
  // Keyed by terms, then by the client's rules, then by how many of those the length rules out.
  const demands = new Map<string, Map<readonly Rule[], Map<number, Demand>>>();
  return (lease, terms, client) => {
    const admitting = access.admitting(client.metadata.labels);
    const length = lengthOf(terms, now);
    let exceeded = 0;
    for (const rule of admitting) if (length > rule.maximumDuration) exceeded++;
    const alike = ensure(ensure(demands, terms.key, () => new Map()), admitting, () => new Map());
    const demand = ensure(alike, exceeded, () => findDemand(world, terms, admitting, length));
    const from = Math.max(terms.begin ?? now, now);
    const window = { lease: lease.metadata.name, from, to: from + length };
    const stored = conditionOf(lease.status, "Pending");
    return {
      lease,
      client: client.metadata.name,
      created: terms.created,
      booked: lease.status?.reservedRef !== undefined,
      told: stored?.observedGeneration === lease.metadata.generation ? stored : undefined,
      demand,
      window,
    };
  };
}

function findDemand(
  world: World,
  terms: Terms,
  admitting: readonly Rule[],
  length: number,
): Demand {
  const rules = admitting.filter((rule) => length <= rule.maximumDuration);
  const matched = world.matching(terms);
  const offers = new Map<Rule, Board[]>();
  const boards = new Set<Board>();
  const sidelined = new Set<Board>();
  for (const rule of rules) {
    for (const board of matched) {
      if (!covers(rule, board.labels)) continue;
      const serving = inService(board, terms);
      (serving ? boards : sidelined).add(board);
      if (serving) ensure(offers, rule, () => []).push(board);
    }
  }
  const pools = world.lab.pools.filter((set) =>
    fits(set, terms) && rules.some((rule) => covers(rule, templateLabels(set)))
  );
  return { terms, admitting, matched, offers, boards, sidelined: [...sidelined], pools };
}
