/** What a decision consists of. */
import type { Exporter, Lease } from "../../../gen/jumpstarter.ts";
import type { Patch } from "../../../kube/patch.ts";
import type { StatusUpdate } from "../../../runtime/conditions.ts";
import type { LeaseUpdate } from "../lease.ts";

export type Step =
  /** Claim the exporter, unless that is done, and then grant the lease. */
  | { do: "grant"; lease: Lease; exporter: Exporter; claim?: StatusUpdate<Exporter> }
  /** End a lease, or change what it is allowed. */
  | { do: "settle"; lease: Lease; update: LeaseUpdate }
  /** Tell a waiter why it waits. */
  | { do: "explain"; lease: Lease; update: LeaseUpdate }
  /** End a lease because something is missing. It is final, so it needs fresh data. */
  | { do: "refuse"; lease: Lease; update: LeaseUpdate }
  /** Change a lease's metadata or spec. */
  | { do: "patch"; lease: Lease; patch: Patch<Lease> }
  /** Put back the claim of a running lease. It needs fresh data too. */
  | { do: "repair"; lease: Lease; exporter: Exporter; update: StatusUpdate<Exporter> }
  | { do: "unclaim"; exporter: Exporter; update: StatusUpdate<Exporter> }
  /** Read live the lease that a claim names, since the snapshot does not have it. */
  | { do: "audit"; exporter: Exporter };

export class Plan {
  readonly steps: Step[] = [];
  /** When time alone could change the decision. */
  wakeAt = Infinity;

  constructor(readonly now: number) {}

  add(step: Step): void {
    this.steps.push(step);
  }

  /** Whether the time has come. If not, the plan wakes then. */
  reached(time: number): boolean {
    if (time > this.now) this.wakeAt = Math.min(this.wakeAt, time);
    return time <= this.now;
  }
}
