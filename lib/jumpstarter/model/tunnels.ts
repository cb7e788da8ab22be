/** Who may open a tunnel, and for how long one may stay open. */
import type { Exporter, Lease } from "../../gen/jumpstarter.ts";
import { isAtRest } from "./exporter.ts";
import { holderOf, isRunning } from "./lease.ts";

export interface Pass {
  readonly lease: string;
  readonly leaseUid: string;
  readonly holder: string;
}

export type Standing = "holding" | "transferred" | "ended";

/** `lease` is whatever has the pass's lease name now. */
export function standingOf({ leaseUid, holder }: Pass, lease: Lease | undefined): Standing {
  if (lease?.metadata.uid !== leaseUid) return "ended";
  if (holderOf(lease) !== holder) return "transferred";
  return isRunning(lease) ? "holding" : "ended";
}

/** After its end a lease keeps its tunnels for the afterLease hook, whose output they carry. */
export function isWindingDown({ lease, leaseUid }: Pass, exporter: Exporter | undefined): boolean {
  if (!exporter || isAtRest(exporter)) return false;
  const { exporterStatus, leaseRef, claim, handover } = exporter.status ?? {};
  const next = (leaseRef?.name ?? handover?.lease ?? lease) !== lease ||
    (claim?.leaseUid ?? leaseUid) !== leaseUid;
  return !next && exporterStatus !== "Offline" && exporterStatus !== "Unspecified" &&
    exporterStatus !== "AfterLeaseHookFailed";
}
