/** What an Exporter's stored state means. */
import type { Exporter, ExporterStatus } from "../../gen/jumpstarter.ts";
import { isTrue } from "../../runtime/conditions.ts";
import { DRAINING, SINGLE_USE } from "./names.ts";

export type ReportedStatus = NonNullable<ExporterStatus["exporterStatus"]>;

/** In the order of their numbers on the wire. */
export const STATUSES: readonly ReportedStatus[] = [
  "Unspecified",
  "Offline",
  "Available",
  "BeforeLeaseHook",
  "LeaseReady",
  "AfterLeaseHook",
  "BeforeLeaseHookFailed",
  "AfterLeaseHookFailed",
];

export function isHookFailure(status: ReportedStatus | undefined): boolean {
  return status === "BeforeLeaseHookFailed" || status === "AfterLeaseHookFailed";
}

export function isOnline({ status }: Exporter): boolean {
  return isTrue(status, "Online");
}

/** Registered, and not known to be away. Online alone lingers for a minute after a disconnect. */
export function isReachable(exporter: Exporter): boolean {
  const { status } = exporter;
  return isOnline(exporter) && isTrue(status, "Registered") && !status?.connection?.closed;
}

export function isEnabled({ spec }: Exporter): boolean {
  return spec?.enabled !== false;
}

export function isQuarantined({ status }: Exporter): boolean {
  return isTrue(status, "Quarantined");
}

export function isSingleUse({ metadata }: Exporter): boolean {
  return metadata.annotations?.[SINGLE_USE] === "true";
}

/** A pool member that has served its one lease. */
export function isSpent(exporter: Exporter): boolean {
  return isSingleUse(exporter) && exporter.status?.lastLeaseEnded !== undefined;
}

/** On its way out, and never granted again. */
export function isLeaving(exporter: Exporter): boolean {
  const { annotations, deletionTimestamp } = exporter.metadata;
  return isSpent(exporter) || annotations?.[DRAINING] === "true" || deletionTimestamp !== undefined;
}

/** Not in or between hooks, as far as it has said. Some exporters never report at all. */
export function isAtRest({ status }: Exporter): boolean {
  return !status?.awaitingReport && (status?.exporterStatus ?? "Available") === "Available";
}

/** Done with its last lease, and aware of that. */
export function isClean(exporter: Exporter): boolean {
  return isAtRest(exporter) && !exporter.status?.handover;
}

/** Could be granted now. */
export function isFree(exporter: Exporter): boolean {
  return isEnabled(exporter) && isReachable(exporter) && !exporter.status?.leaseRef &&
    isClean(exporter) && !isQuarantined(exporter) && !isLeaving(exporter);
}
