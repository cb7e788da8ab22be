/**
 * The claim: an Exporter's `leaseRef`. It is written before the grant and names the one version of
 * the lease that the grant may land on. So a claim whose lease has moved on can never be granted,
 * not even by a paused leader that wakes later, and only such a claim is ever cleared.
 */
import { formatTime } from "../../../base/time.ts";
import type { Exporter, Lease } from "../../../gen/jumpstarter.ts";
import { compareVersions } from "../../../kube/meta.ts";
import type { StatusUpdate } from "../../../runtime/conditions.ts";
import { holds, isClaimOf, isWaiting } from "../lease.ts";

type Update = StatusUpdate<Exporter>;

export function claimed(
  { status }: Exporter,
  { metadata }: Lease,
  { priority, spot }: { priority?: number; spot?: boolean },
): Update {
  const run = status?.hookFailures;
  return {
    fields: {
      leaseRef: { name: metadata.name },
      claim: {
        leaseUid: metadata.uid,
        leaseVersion: metadata.resourceVersion,
        priority: priority || undefined,
        spotAccess: spot || undefined,
      },
      awaitingReport: status?.exporterStatus === "Available" || undefined,
      // A lease in which no hook failed ends the run.
      hookFailures: run?.current ? { ...run, current: undefined } : undefined,
    },
  };
}

export type ClaimState = "held" | "half-done" | "dead" | "unknown";

/** Judges a claim by the lease of that name. Each finding but `unknown` stays true for good. */
export function stateOf(exporter: Exporter, lease: Lease | undefined): ClaimState {
  if (!lease || !isClaimOf(exporter, lease)) return "unknown";
  if (holds(lease, exporter)) return "held";
  if (!isWaiting(lease)) return "dead";
  const version = exporter.status?.claim?.leaseVersion;
  if (version === undefined) return "unknown";
  const order = compareVersions(lease.metadata.resourceVersion, version);
  return order === 0 ? "half-done" : order > 0 ? "dead" : "unknown";
}

/** Clears a dead claim. `lease` is the one that it names, if that still exists. */
export function unclaimed(exporter: Exporter, lease: Lease | undefined, now: number): Update {
  const { leaseRef, claim, connection, awaitingReport } = exporter.status ?? {};
  const cleared = { leaseRef: undefined, claim: undefined, awaitingReport: undefined };
  const known = lease && isClaimOf(exporter, lease) ? lease : undefined;
  if (known && known.status?.exporterRef?.name !== exporter.metadata.name) {
    return { fields: cleared };
  }
  const since = formatTime(now);
  // Without a stream it cannot have heard, unless another controller told it before we came.
  const heard = connection !== undefined || (known !== undefined && claim === undefined);
  const mark = heard ? { awaitingReport, handover: { lease: leaseRef?.name ?? "", since } } : {};
  return { fields: { ...cleared, ...mark, lastLeaseEnded: since } };
}
