import type { Lease, LeaseSpec } from "../../../gen/jumpstarter.ts";
import type { Verdict } from "../../../runtime/conditions.ts";
import { isRunning } from "../lease.ts";
import { objectionTo } from "./running.ts";
import { schedule } from "./schedule.ts";
import type { Snapshot } from "./world.ts";

/** What the scheduler would say against this new spec, asked before it is stored. */
export function objectionToChange(
  lab: Snapshot,
  lease: Lease,
  spec: LeaseSpec,
  now: number,
): Verdict | undefined {
  if (isRunning(lease)) {
    const { world } = schedule(lab, now);
    const board = world.boards.get(lease.status?.exporterRef?.name ?? "");
    return board && objectionTo(world, { ...lease, spec }, board);
  }
  // Judged as a newcomer, so that it cannot push aside a booking that was promised.
  const changed: Lease = { ...lease, spec, status: undefined };
  const others = lab.leases.filter(({ metadata }) => metadata.uid !== lease.metadata.uid);
  for (const step of schedule({ ...lab, leases: [...others, changed] }, now).plan.steps) {
    const ends = (step.do === "refuse" || step.do === "settle") && step.lease === changed;
    if (ends) return step.update.conditions?.[0];
  }
}
