/** The scheduler's decision: a snapshot and a time go in, and the steps to take come out. */
import { formatTime } from "../../../base/time.ts";
import type { Lease } from "../../../gen/jumpstarter.ts";
import type { Verdict } from "../../../runtime/conditions.ts";
import {
  ended,
  invalid,
  isRunning,
  lengthOf,
  type Terms,
  termsOf,
  unsatisfiable,
  waiting,
} from "../lease.ts";
import { ENDED_LABEL } from "../names.ts";
import { expiryAt } from "../times.ts";
import { book, restore } from "./bookings.ts";
import { causesIn, refusalOf } from "./causes.ts";
import { stateOf, unclaimed } from "./claims.ts";
import { byAge, type Demand, type Waiter, waitersIn } from "./demand.ts";
import { grant } from "./grants.ts";
import { followUse } from "./reclaim.ts";
import { keepRunning, RELEASED } from "./running.ts";
import { Plan } from "./steps.ts";
import { type Board, type Snapshot, World } from "./world.ts";

export interface Decision {
  readonly plan: Plan;
  /** The lab as the plan leaves it. */
  readonly world: World;
  /** The leases that are due and still have no board. */
  readonly waiters: readonly Waiter[];
}

export function schedule(lab: Snapshot, now: number): Decision {
  const world = new World(lab, now);
  const plan = new Plan(now);
  const halfDone = reviewClaims(world, plan);
  const running: Lease[] = [];
  const asking: Waiter[] = [];
  const waiterFor = waitersIn(world);
  for (const lease of lab.leases) {
    if (lease.status?.ended) archive(lease, plan);
    else if (isRunning(lease)) running.push(lease);
    else {
      const terms = admit(lease, plan);
      if (!terms || finish(world, lease, terms, halfDone.get(lease), plan)) continue;
      const name = lease.spec?.clientRef.name ?? "";
      const client = lab.client(name);
      const waiter = client && waiterFor(lease, terms, client);
      const refusal = waiter
        ? refusalOf(world, waiter)
        : invalid("ClientNotFound", `Client ${name} was not found`);
      if (refusal) plan.add({ do: "refuse", lease, update: ended(refusal, now) });
      else if (waiter) asking.push(waiter);
    }
  }

  // Promises come first, then what is held, and new requests get what is left.
  const reserved = restore(world, asking);
  keepRunning(world, running, plan);
  book(world, asking.filter(({ window }) => !plan.reached(window.from)), reserved, plan);
  const waiters = grant(world, asking.filter(({ window }) => window.from <= now), plan);
  followUse(world, waiters, plan);
  explain(world, waiters, reserved, plan);
  return { plan, world, waiters };
}

/** Clears dead claims, and answers those whose grant is still to be written. */
function reviewClaims(world: World, plan: Plan): Map<Lease, Board> {
  const leases = new Map<string | undefined, Lease>();
  for (const lease of world.lab.leases) leases.set(lease.metadata.name, lease);
  const halfDone = new Map<Lease, Board>();
  for (const board of world.boards.values()) {
    if (!board.claimed) continue;
    const { exporter } = board;
    const lease = leases.get(exporter.status?.leaseRef?.name);
    const state = stateOf(exporter, lease);
    if (state === "unknown") plan.add({ do: "audit", exporter });
    if (state === "half-done" && lease) halfDone.set(lease, board);
    if (state === "dead") {
      plan.add({ do: "unclaim", exporter, update: unclaimed(exporter, lease, world.now) });
    }
  }
  return halfDone;
}

/** History outlives its exporter, so the label comes as the owner goes. */
function archive(lease: Lease, plan: Plan): void {
  const others = lease.metadata.ownerReferences?.filter(({ kind }) => kind !== "Exporter") ?? [];
  const ownerReferences = others.length > 0 ? others : null;
  const metadata = { labels: { [ENDED_LABEL]: "true" }, ownerReferences };
  plan.add({ do: "patch", lease, patch: { metadata } });
}

/** Answers a waiting lease's terms, or ends it for a reason that lies in the lease itself. */
function admit(lease: Lease, plan: Plan): Terms | undefined {
  const end = (cause: Verdict): undefined => {
    plan.add({ do: "settle", lease, update: ended(cause, plan.now) });
  };
  if (lease.spec?.release) return end(RELEASED);
  const terms = termsOf(lease);
  if (!("key" in terms)) return end(terms);
  const closes = expiryAt(terms, Infinity);
  if (!plan.reached(closes)) return terms;
  const message = `The lease's time ran out at ${formatTime(closes)}, before it had an exporter`;
  return end(unsatisfiable("WindowPassed", message));
}

/** Completes a grant whose claim is written. That decision stands, whoever took it. */
function finish(
  world: World,
  lease: Lease,
  terms: Terms,
  board: Board | undefined,
  plan: Plan,
): boolean {
  if (!board) return false;
  plan.add({ do: "grant", lease, exporter: board.exporter });
  const client = lease.spec?.clientRef.name ?? "";
  world.hold({ lease, board, client, until: world.now + lengthOf(terms, world.now) });
  return true;
}

/** Causes that alternate each time a board changes hands. */
const CHURN: readonly string[] = ["NotAvailable", "NotReady"];

/**
 * Stores why each waiter waits. The oldest of those alike is kept exact; the rest are rewritten
 * only for a new kind of cause, so that a grant costs the same however long the queue is.
 */
function explain(
  world: World,
  waiters: readonly Waiter[],
  reserved: ReadonlyMap<Waiter, Board>,
  plan: Plan,
): void {
  const causeOf = causesIn(world);
  const oldest = new Map<Demand, Waiter>();
  for (const waiter of waiters) {
    const known = oldest.get(waiter.demand);
    if (!known || byAge(waiter, known) < 0) oldest.set(waiter.demand, waiter);
  }
  for (const waiter of waiters) {
    const { lease, told } = waiter;
    const cause = causeOf(waiter);
    const same = oldest.get(waiter.demand) === waiter
      ? told?.message === cause.message
      : told?.reason === cause.reason ||
        (CHURN.includes(told?.reason ?? "") && CHURN.includes(cause.reason));
    if (same) continue;
    plan.add({ do: "explain", lease, update: waiting(cause, reserved.get(waiter)?.name) });
  }
}
