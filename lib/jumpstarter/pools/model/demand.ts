/** Which pool each waiting lease counts for. Every provisioner works out the same answer. */
import { compareText } from "../../../base/collections.ts";
import type { Exporter, Lease } from "../../../gen/jumpstarter.ts";
import { byName } from "../../../kube/meta.ts";
import { conditionOf } from "../../../runtime/conditions.ts";
import { isEnabled, isLeaving, isOnline } from "../../model/exporter.ts";
import { isLeased } from "./member.ts";
import type { Pool } from "./recipe.ts";
import { isPassingTrouble } from "./status.ts";

/** A set that has a class and is not being deleted. */
export interface Supplier {
  readonly set: Pool;
  readonly members: readonly Exporter[];
}

export interface Demand {
  /** Waiting leases that count for the set. */
  readonly leases: number;
  /** Those of them for which no set has a member or room. */
  readonly unmet: number;
}

export const NO_DEMAND: Demand = { leases: 0, unmet: 0 };

export function ceilingOf({ spec }: Pool): number {
  return spec.maxReplicas || Infinity;
}

/**
 * Credits each lease, oldest first, to one set that could serve it: one with a member to spare,
 * else one with room. Sets that cannot make members just now come last.
 */
export function credit(
  leases: readonly Lease[],
  suppliers: readonly Supplier[],
  couldServe: (set: Pool, lease: Lease) => boolean,
): Map<string, Demand> {
  const accounts = suppliers.toSorted((a, b) => byName(a.set, b.set)).map(({ set, members }) => ({
    set,
    healthy: isHealthy(set),
    spare: members.filter(isSpare).length,
    room: ceilingOf(set) - members.length,
    leases: 0,
    unmet: 0,
  }));
  for (const lease of leases.toSorted(oldestFirst)) {
    const able = accounts.filter(({ set }) => couldServe(set, lease));
    const healthy = able.filter(({ healthy }) => healthy);
    const account = healthy.find(({ spare }) => spare > 0) ??
      healthy.find(({ room }) => room > 0) ??
      able.find(({ spare, room }) => spare > 0 || room > 0) ?? able[0];
    if (!account) continue;
    account.leases++;
    if (account.spare > 0) account.spare--;
    else if (account.room > 0) account.room--;
    else account.unmet++;
  }
  return new Map(accounts.map(({ set, leases, unmet }) => [set.metadata.name, { leases, unmet }]));
}

function isHealthy({ status }: Pool): boolean {
  const degraded = conditionOf(status, "Degraded");
  return status?.provisioner !== undefined && !status.failures &&
    (degraded?.status !== "True" || isPassingTrouble(degraded.reason));
}

/** Judged without the workload, which another provisioner cannot see. */
function isSpare(exporter: Exporter): boolean {
  return isEnabled(exporter) && !isLeased(exporter) && !isLeaving(exporter) &&
    (isOnline(exporter) || exporter.status?.lastSeen === undefined);
}

function oldestFirst(a: Lease, b: Lease): number {
  return compareText(a.metadata.creationTimestamp, b.metadata.creationTimestamp) || byName(a, b);
}
