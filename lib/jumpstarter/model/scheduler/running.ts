/** Leases that hold a board: their end, and changes to their length or holder. */
import { formatTime } from "../../../base/time.ts";
import type { Lease } from "../../../gen/jumpstarter.ts";
import { controllerOf, ownedBy } from "../../../kube/meta.ts";
import { conditionOf, type Verdict, verdict, warning } from "../../../runtime/conditions.ts";
import { ended, type LeaseUpdate, over, tenureOf, unsatisfiable } from "../lease.ts";
import { tooLong } from "./causes.ts";
import { claimed } from "./claims.ts";
import type { Plan } from "./steps.ts";
import type { Board, Hold, World } from "./world.ts";

export const RELEASED = over("Released", "The lease was marked for release");
const EXPIRED = over("Expired", "The lease has expired");

/** Enters the running leases as last approved, and then weighs each one's wishes against them all. */
export function keepRunning(world: World, leases: readonly Lease[], plan: Plan): void {
  for (const lease of leases) {
    const board = world.boards.get(lease.status?.exporterRef?.name ?? "");
    const client = (lease.status?.holderRef ?? lease.spec?.clientRef)?.name ?? "";
    if (board) world.hold({ lease, board, client, until: tenureOf(lease).approved });
  }
  for (const lease of leases) keep(world, lease, plan);
}

/** Ends a lease that has a board. */
export function end(world: World, hold: Hold, update: LeaseUpdate, plan: Plan): void {
  plan.add({ do: "settle", lease: hold.lease, update });
  world.hold({ ...hold, until: world.now });
}

function keep(world: World, lease: Lease, plan: Plan): void {
  const { now } = world;
  const board = world.boards.get(lease.status?.exporterRef?.name ?? "");
  if (!board) {
    const cause = lease.spec?.release
      ? RELEASED
      : over("ExporterDeleted", "The exporter was deleted");
    return plan.add({ do: "refuse", lease, update: ended(cause, now) });
  }
  const { client, until, update } = review(world, lease, board);
  const hold = { lease, board, client, until };
  if (lease.spec?.release) return end(world, hold, ended(RELEASED, now), plan);
  if (plan.reached(until)) return end(world, hold, ended(EXPIRED, now), plan);
  if (update) world.hold(hold);
  const { exporter } = board;
  if (update) {
    plan.add({ do: "settle", lease, update });
  } else if (!board.claimed && !exporter.status?.handover) {
    plan.add({ do: "repair", lease, exporter, update: claimed(exporter, lease, {}) });
  } else if (!controllerOf(lease)) {
    const ownerReferences = [...lease.metadata.ownerReferences ?? [], ownedBy(exporter)];
    plan.add({ do: "patch", lease, patch: { metadata: { ownerReferences } } });
  }
}

interface Review {
  readonly client: string;
  readonly until: number;
  readonly update?: LeaseUpdate;
}

/** The spec can be edited behind our back, so the status keeps what was last approved. */
function review(world: World, lease: Lease, board: Board): Review {
  const { wanted, approved } = tenureOf(lease);
  const { spec, status, metadata } = lease;
  const client = spec?.clientRef.name ?? "";
  const stored = conditionOf(status, "ChangeRefused");
  const current = status?.observedGeneration === metadata.generation;
  if (current && !stored && status?.expiresAt) return { client, until: approved };
  const objection = objectionTo(world, lease, board);
  if (objection || typeof wanted !== "number") {
    const { reason = "", message = "" } = objection ?? {};
    const update = {
      conditions: [verdict("ChangeRefused", true, reason, message)],
      events: [warning("ChangeRefused", message)],
    };
    const known = current && stored?.message === message;
    return {
      client: status?.holderRef?.name ?? client,
      until: approved,
      update: known ? undefined : update,
    };
  }
  const fields = { expiresAt: formatTime(wanted), holderRef: { name: client } };
  return { client, until: wanted, update: { fields, without: ["ChangeRefused"] } };
}

/** Why a running lease may not have the length and holder that its spec now asks for. */
export function objectionTo(world: World, lease: Lease, board: Board): Verdict | undefined {
  const { granted, wanted, approved } = tenureOf(lease);
  if (typeof wanted !== "number") return unsatisfiable("InvalidTime", wanted.message);
  const name = lease.spec?.clientRef.name ?? "";
  const transferred = name !== (lease.status?.holderRef?.name ?? name);
  if (!transferred && wanted <= approved) return undefined;
  const client = world.lab.client(name);
  if (!client) return unsatisfiable("ClientNotFound", `Client ${name} was not found`);
  // A regular lease cannot borrow the limits of a spot rule, under which it could be evicted.
  const rules = world.lab.access.approving(client.metadata.labels, board.labels, 0)
    .filter((rule) => !rule.spot || lease.status?.spotAccess);
  if (rules.length === 0) {
    return unsatisfiable("NoAccess", `No policy lets client ${name} have exporter ${board.name}`);
  }
  const long = rules.filter((rule) => wanted - granted <= rule.maximumDuration);
  if (long.length === 0) return tooLong(Math.max(...rules.map((rule) => rule.maximumDuration)));
  if (transferred && long.every((rule) => world.isCapped(name, rule))) {
    return unsatisfiable(
      "ClientLimit",
      `Client ${name} holds all the leases that policy allows it`,
    );
  }
  const added = { lease: lease.metadata.name, from: approved, to: wanted };
  const booking = wanted > approved ? world.calendar.clash(board.name, added) : undefined;
  return booking &&
    unsatisfiable("Booked", `Exporter ${board.name} is booked from ${formatTime(booking.from)}`);
}
