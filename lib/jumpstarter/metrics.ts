/** The lab's metrics. No label names a board, a client or a lease, so their number is fixed. */
import { SECOND } from "../base/clock.ts";
import { gauge, histogram, REQUEST_BUCKETS, type Sample } from "../base/metrics.ts";
import { aborted } from "../base/signal.ts";
import type { Lease } from "../gen/jumpstarter.ts";
import { stateOf } from "./dashboard/model/rows.ts";
import { BOARD_STATES } from "./dashboard/model/wire.ts";
import { askedAt } from "./history/model/stint.ts";
import type { Lab } from "./lab.ts";
import { isRunning, isWaiting, pendingReason } from "./model/lease.ts";

const exporters = gauge("rollcall_exporters", "Exporters, by status.", "status");
const leases = gauge("rollcall_leases", "Leases that are running, waiting or booked.", "state");
const queueDepth = gauge("rollcall_queue_depth", "Waiting leases, by why they wait.", "reason");
const longestWait = gauge(
  "rollcall_queue_longest_wait_seconds",
  "How long the oldest waiting lease has waited.",
);
const waits = histogram(
  "rollcall_lease_wait_seconds",
  "Time from a request, or from a booking's start, to its grant.",
  [1, 5, 15, 60, 300, 900, 1800, 3600, 7200, 14400, 43200],
);
const grants = histogram(
  "rollcall_lease_grant_seconds",
  "Time from seeing a lease to granting it, when a board was free for it.",
  REQUEST_BUCKETS,
);

/** The scheduler's reasons. Anyone who may write a status could store another. */
const REASONS = [
  "NotAvailable",
  "NotReady",
  "Provisioning",
  "Booked",
  "ClientLimit",
  "Offline",
  "Quarantined",
  "Disabled",
  "Other",
];

/** The leader alone measures the lab, so that sums over replicas are right. */
export async function runMetrics(lab: Lab, signal: AbortSignal): Promise<void> {
  const { clock } = lab;
  const pending = (): IteratorObject<Lease> => lab.leases.values().filter(isWaiting);
  const isBooked = (lease: Lease): boolean => pendingReason(lease) === "Scheduled";
  const queue = (): Lease[] => pending().filter((lease) => !isBooked(lease)).toArray();

  using held = new DisposableStack();
  held.use(
    exporters.from(() => count("status", BOARD_STATES, lab.exporters.values().map(stateOf))),
  );
  held.use(leases.from(() => [
    [{ state: "running" }, lab.leases.values().filter(isRunning).toArray().length],
    [{ state: "waiting" }, queue().length],
    [{ state: "booked" }, pending().filter(isBooked).toArray().length],
  ]));
  held.use(queueDepth.from(() => {
    const reasons = queue().map((lease) => REASONS.find((r) => r === pendingReason(lease)));
    return count("reason", REASONS, reasons.map((reason) => reason ?? "Other"));
  }));
  held.use(longestWait.from(() => {
    const now = clock.now();
    const oldest = queue().reduce((oldest, lease) => Math.min(oldest, askedAt(lease)), now);
    return [[{}, (now - oldest) / SECOND]];
  }));
  held.use(timeGrants(lab));
  await aborted(signal);
}

function timeGrants({ leases, clock }: Lab): Disposable {
  // A stored creation time has whole seconds, too coarse for a grant that takes milliseconds.
  const arrivals = new Map<string, number>();
  return leases.subscribe((after, before, name) => {
    const now = clock.now();
    const arrived = arrivals.get(name);
    if (!after || !isWaiting(after)) arrivals.delete(name);
    else if (!before) arrivals.set(name, now);
    if (!after || !before || !isWaiting(before) || !isRunning(after)) return;
    const wait = Math.max(0, now - Math.max(askedAt(before), arrived ?? 0)) / SECOND;
    waits.observe(wait);
    if (pendingReason(before) === undefined) grants.observe(wait);
  });
}

/** With a zero for each value that does not occur, so that its series never vanishes. */
function count<L extends string>(
  label: L,
  values: readonly string[],
  found: Iterable<string>,
): Sample<L>[] {
  const groups = Map.groupBy(found, (value) => value);
  return values.map((value) => [
    { [label]: value } as Record<L, string>,
    groups.get(value)?.length ?? 0,
  ]);
}
