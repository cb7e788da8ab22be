/**
 * What an exporter has been told on one Status stream. It acts on edges of `leased` and not on
 * names, so it must hear "not leased" between any two leases.
 */
import { SECOND } from "../../base/clock.ts";
import { formatDuration, parseTime } from "../../base/time.ts";
import type { Exporter, Lease } from "../../gen/jumpstarter.ts";
import { type StatusUpdate, warning } from "../../runtime/conditions.ts";
import { holderOf, isWaiting } from "./lease.ts";

/** A second after its beforeLease hook has failed, `jmp` releases whichever lease it has by then. */
const AFTER_FAILURE = 3 * SECOND;

export interface Feed {
  /** The lease that an earlier stream may have spoken of. */
  readonly inherited?: string;
  /** The last lease that this stream spoke of. */
  readonly told?: string;
  /** What the exporter believes now: a lease's uid and holder, none, or that we cannot know. */
  readonly believes: { readonly uid: string; readonly holder: string } | "free" | "unknown";
}

/** `exporter` is as stored just before this stream, and `claimant` the lease of its claim, just after. */
export function startFeed({ status }: Exporter, claimant?: Lease): Feed {
  const { leaseRef, claim, handover, awaitingReport, lastLeaseEnded, connection } = status ?? {};
  // The last stream may have been dead already when it carried the end of the lease before.
  const missedEnd = leaseRef && awaitingReport &&
    (parseTime(lastLeaseEnded) ?? 0) >= (parseTime(connection?.since) ?? Infinity);
  const believes = missedEnd ? { uid: "", holder: "" } : "unknown";
  // No stream has spoken of a lease that is still to be granted, or that came before the first.
  if ((claimant && isWaiting(claimant)) || (claim && !connection)) return { believes };
  return { inherited: leaseRef?.name ?? handover?.lease, believes };
}

/** The next thing to say, if any, given the lease that holds the exporter now. */
export function advance(
  feed: Feed,
  lease: Lease | undefined,
): { readonly feed: Feed; readonly lease?: Lease } | undefined {
  const { believes } = feed;
  const other = typeof believes === "object" && believes.uid !== lease?.metadata.uid;
  if (!lease || other) {
    return believes === "free" ? undefined : { feed: { ...feed, believes: "free" } };
  }
  const { name, uid } = lease.metadata;
  const holder = holderOf(lease);
  if (typeof believes === "object" && believes.holder === holder) return undefined;
  return { feed: { ...feed, told: name, believes: { uid, holder } }, lease };
}

/** Clears the mark that a lease's end leaves, once the exporter has heard and has spoken. */
export function handOver(
  { status }: Exporter,
  feed: Feed,
  { handoverTimeout }: { readonly handoverTimeout: number },
  now: number,
): { readonly update?: StatusUpdate<Exporter>; readonly wakeAt: number } {
  const { handover, awaitingReport, hookFailures } = status ?? {};
  if (!handover || feed.believes !== "free") return { wakeAt: Infinity };
  const ended = parseTime(handover.since) ?? 0;
  if (hookFailures?.current && now < ended + AFTER_FAILURE) {
    return { wakeAt: ended + AFTER_FAILURE };
  }
  const fields = { handover: undefined, awaitingReport: undefined };
  const heard = handover.lease === feed.told || handover.lease === feed.inherited;
  if (!awaitingReport || !heard) return { update: { fields }, wakeAt: Infinity };
  const deadline = ended + handoverTimeout;
  if (now < deadline) return { wakeAt: deadline };
  const message = `No report came within ${formatDuration(handoverTimeout)} of the end of lease ` +
    `${handover.lease}; the exporter is taken to be clean`;
  return { update: { fields, events: [warning("HandoverTimedOut", message)] }, wakeAt: Infinity };
}
