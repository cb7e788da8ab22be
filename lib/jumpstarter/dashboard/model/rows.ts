/** From stored objects to what people are shown of them. */
import { SECOND } from "../../../base/clock.ts";
import { cutBytes } from "../../../base/text.ts";
import { parseTime } from "../../../base/time.ts";
import type { Exporter, Lease } from "../../../gen/jumpstarter.ts";
import type { ExporterSet } from "../../../gen/virtualtarget.ts";
import { controllerOf } from "../../../kube/meta.ts";
import { formatSelector } from "../../../kube/selector.ts";
import { conditionOf } from "../../../runtime/conditions.ts";
import { askedAt } from "../../history/model/stint.ts";
import {
  isEnabled,
  isFree,
  isHookFailure,
  isLeaving,
  isOnline,
  isQuarantined,
  isReachable,
} from "../../model/exporter.ts";
import {
  expiryOf,
  holderOf,
  holds,
  isRunning,
  lengthOf,
  selectorOf,
  tenureOf,
  termsOf,
} from "../../model/lease.ts";
import { templateLabels } from "../../model/pools.ts";
import type { Wait } from "../../model/scheduler/forecast.ts";
import type { Veil } from "./veil.ts";
import type { BoardRow, BoardState, LeaseRow, PoolRow } from "./wire.ts";

const LONGEST_DETAIL = 500;

/** A board that its administrator has taken out is nobody's problem, whatever else ails it. */
export function stateOf(exporter: Exporter): BoardState {
  const claimed = exporter.status?.leaseRef !== undefined;
  if (!claimed && (!isEnabled(exporter) || isLeaving(exporter))) return "disabled";
  if (isQuarantined(exporter)) return "quarantined";
  if (!isReachable(exporter)) return isStarting(exporter) ? "preparing" : "offline";
  if (claimed) return "leased";
  return isFree(exporter) ? "free" : "preparing";
}

/** A new member of a pool. If it never comes up, the pool says so. */
function isStarting(exporter: Exporter): boolean {
  return poolOf(exporter) !== undefined && exporter.status?.lastSeen === undefined;
}

function poolOf(exporter: Exporter): string | undefined {
  const owner = controllerOf(exporter);
  return owner?.kind === "ExporterSet" ? owner.name : undefined;
}

const ACTIVITIES: Readonly<Record<string, string>> = {
  BeforeLeaseHook: "Running its beforeLease hook",
  AfterLeaseHook: "Running its afterLease hook",
  BeforeLeaseHookFailed: "Its beforeLease hook failed",
  AfterLeaseHookFailed: "Its afterLease hook failed",
};

function detailOf(exporter: Exporter, state: BoardState): string | undefined {
  const { status } = exporter;
  const { exporterStatus, statusMessage } = status ?? {};
  const activity = ACTIVITIES[exporterStatus ?? ""];
  const doing = isHookFailure(exporterStatus) && statusMessage
    ? `${activity}: ${statusMessage}`
    : activity;
  switch (state) {
    case "free":
      return undefined;
    case "leased":
      return doing;
    case "preparing":
      return doing ?? (isStarting(exporter) ? "Starting" : "Not yet ready for its next lease");
    case "offline":
      return isOnline(exporter)
        ? "It has disconnected"
        : conditionOf(status, "Online")?.message || "It has not been seen";
    case "quarantined":
      return conditionOf(status, "Quarantined")?.message;
    case "disabled":
      return isLeaving(exporter) ? "On its way out" : undefined;
  }
}

/** `lease` is the one that the exporter's claim names. */
export function boardRow(exporter: Exporter, lease: Lease | undefined, veil: Veil): BoardRow {
  const state = stateOf(exporter);
  return {
    name: exporter.metadata.name,
    state,
    detail: brief(detailOf(exporter, state)),
    labels: veil(exporter.metadata.labels),
    pool: poolOf(exporter),
    lease: lease && holds(lease, exporter)
      ? { name: lease.metadata.name, client: holderOf(lease), until: endOf(lease) }
      : undefined,
  };
}

function endOf(lease: Lease): number {
  return Math.min(expiryOf(lease), parseTime(lease.status?.evictAt) ?? Infinity);
}

/** For a lease that has not ended. */
export function leaseRow(lease: Lease, wait: Wait | undefined, now: number): LeaseRow {
  const { metadata: { name }, spec, status } = lease;
  const wants = [spec?.exporterRef?.name, formatSelector(selectorOf(lease))].filter(Boolean);
  const row = { name, client: holderOf(lease), wants: wants.join(" "), tags: spec?.tags };
  if (isRunning(lease)) {
    const from = tenureOf(lease).granted;
    const duration = expiryOf(lease) - (parseTime(spec?.beginTime) ?? from);
    const board = status?.exporterRef?.name;
    return { ...row, state: "running", board, from, until: endOf(lease), duration };
  }
  const terms = termsOf(lease);
  const { reason, message } = wait?.cause ?? conditionOf(status, "Pending") ?? {};
  const pending = { ...row, board: status?.reservedRef?.name, reason, cause: brief(message) };
  if ("key" in terms && terms.begin !== undefined && terms.begin > now) {
    const duration = lengthOf(terms, now);
    return {
      ...pending,
      state: "booked",
      from: terms.begin,
      until: terms.begin + duration,
      duration,
    };
  }
  const { place, waiting, startsBy } = wait ?? {};
  return {
    ...pending,
    state: "waiting",
    from: askedAt(lease),
    place,
    waiting,
    // A forecast that starts from the present would otherwise differ each time it is made.
    startsBy: startsBy && Math.ceil(startsBy / (10 * SECOND)) * 10 * SECOND,
  };
}

export function poolRow(set: ExporterSet, veil: Veil): PoolRow {
  const { metadata: { name }, spec, status } = set;
  const messageIf = (type: string, expected: string): string | undefined => {
    const condition = conditionOf(status, type);
    return condition?.status === expected ? brief(condition.message) : undefined;
  };
  // A pool is also unavailable while its first members start, which is no fault.
  const starting = conditionOf(status, "Progressing")?.status === "True";
  return {
    name,
    className: spec?.virtualTargetClassName ?? "",
    labels: veil(templateLabels(set)),
    min: spec?.minReplicas ?? 0,
    max: spec?.maxReplicas || undefined,
    members: status?.replicas ?? 0,
    free: status?.availableReplicas ?? 0,
    leased: status?.leasedReplicas ?? 0,
    problem: messageIf("Degraded", "True") ??
      (starting ? undefined : messageIf("Available", "False")),
    limited: messageIf("ScalingLimited", "True"),
  };
}

function brief(text: string | undefined): string | undefined {
  return text && cutBytes(text, LONGEST_DETAIL, "…");
}
