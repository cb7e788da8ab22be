/** How many members a pool should have, and which should go. */
import { SECOND } from "../../../base/clock.ts";
import { compareText } from "../../../base/collections.ts";
import { byName } from "../../../kube/meta.ts";
import type { Member, State } from "./member.ts";

/** The most members made in one pass. Each pass also writes status and sees fresh demand. */
export const BATCH = 32;

export interface Bounds {
  readonly floor: number;
  /** `Infinity` for none. */
  readonly ceiling: number;
  readonly buffer: number;
  readonly cooldown: number;
}

export interface Load {
  /** Every member that exists, since each takes room until it has gone. */
  readonly members: readonly Member[];
  /** Leases that wait for this pool. */
  readonly demand: number;
  readonly surplusSince?: number;
}

export interface Scaling {
  readonly create: number;
  readonly remove: readonly Member[];
  readonly surplusSince?: number;
  readonly wakeAt: number;
}

/** These can take a lease now or soon. A failed member stands in for its replacement. */
const WARM: readonly State[] = ["idle", "starting", "cleaning", "failed"];

/** What the pool may remove, least useful first. */
const REMOVABLE: readonly State[] = ["failed", "offline", "starting", "cleaning", "idle"];

export function isRemovable({ state }: Member): boolean {
  return REMOVABLE.includes(state);
}

export function scale(bounds: Bounds, load: Load, now: number): Scaling {
  const { floor, ceiling, buffer, cooldown } = bounds;
  const { members, demand } = load;
  const staying = members.filter(({ state }) => state !== "draining" && state !== "used");
  const removable = (count: number): Member[] =>
    staying.filter(isRemovable).sort(leastUsefulFirst).slice(0, count);
  const settled = { create: 0, remove: [], wakeAt: Infinity };
  if (staying.length > ceiling) return { ...settled, remove: removable(staying.length - ceiling) };

  const serving = staying.filter(({ state }) => state !== "retained").length;
  const warm = staying.filter(({ state }) => WARM.includes(state)).length;
  const surplus = Math.min(serving - floor, warm - demand - buffer);
  if (surplus <= 0) {
    const room = ceiling - members.length;
    return { ...settled, create: Math.max(0, Math.min(-surplus, room, BATCH)) };
  }
  if (cooldown === 0) return { ...settled, remove: removable(surplus) };

  // The time is stored in whole seconds, and must not make a cooldown shorter.
  const fresh = Math.ceil(now / SECOND) * SECOND;
  const since = Math.min(load.surplusSince ?? fresh, fresh);
  const due = now >= since + cooldown;
  const surplusSince = due ? fresh : since;
  return {
    create: 0,
    remove: removable(due ? 1 : 0),
    surplusSince,
    wakeAt: surplusSince + cooldown,
  };
}

/** Among equals the newest goes, which has come the least far. */
function leastUsefulFirst(a: Member, b: Member): number {
  return REMOVABLE.indexOf(a.state) - REMOVABLE.indexOf(b.state) ||
    compareText(b.exporter.metadata.creationTimestamp, a.exporter.metadata.creationTimestamp) ||
    byName(a.exporter, b.exporter);
}
