/** Taking a broken board out of service, and letting it back. */
import { formatDuration, formatTime, parseTime } from "../../base/time.ts";
import type { Exporter } from "../../gen/jumpstarter.ts";
import {
  conditionOf,
  normal,
  type StatusUpdate,
  verdict,
  warning,
} from "../../runtime/conditions.ts";
import { isOnline } from "./exporter.ts";
import { CLEAR_QUARANTINE } from "./names.ts";

/** Zero turns a rule off; a `coolOff` of zero waits for an administrator. */
export interface QuarantineRules {
  readonly hookFailures: number;
  readonly stuckTimeout: number;
  readonly coolOff: number;
}

export interface Ruling {
  readonly update?: StatusUpdate<Exporter>;
  readonly wakeAt: number;
}

export function wantsClearing({ metadata }: Exporter): boolean {
  return metadata.annotations?.[CLEAR_QUARANTINE] !== undefined;
}

export function quarantine(exporter: Exporter, rules: QuarantineRules, now: number): Ruling {
  const condition = conditionOf(exporter.status, "Quarantined");
  const stuck = stuckSince(exporter);
  if (condition?.status === "True") {
    const until = (parseTime(condition.lastTransitionTime) ?? 0) + (rules.coolOff || Infinity);
    if (wantsClearing(exporter)) {
      return lift(exporter, "Cleared", "An administrator lifted it", now);
    }
    if (condition.reason === "Stuck" && exporter.status?.exporterStatus === "Available") {
      return lift(exporter, "Recovered", "The exporter reported Available", now);
    }
    if (now < until) return { wakeAt: until };
    return lift(exporter, "CooledOff", "The cool-off has passed, so it may try again", now);
  }
  const { hookFailures: run, exporterStatus } = exporter.status ?? {};
  if (run?.current && run.count >= (rules.hookFailures || Infinity)) {
    return impose("HookFailures", `A hook failed in ${run.count} leases in a row: ${run.message}`);
  }
  const deadline = stuck + (rules.stuckTimeout || Infinity);
  if (now < deadline) return { wakeAt: deadline };
  const limit = formatDuration(rules.stuckTimeout);
  return impose("Stuck", `It has been in ${exporterStatus} for over ${limit} with no lease`);
}

/** Since when it has been neither leased nor Available; `Infinity` if it is one of them. */
function stuckSince(exporter: Exporter): number {
  const { leaseRef, exporterStatus = "Available", statusSince, lastLeaseEnded, connection } =
    exporter.status ?? {};
  if (leaseRef || exporterStatus === "Available" || !isOnline(exporter)) return Infinity;
  const times = [statusSince, lastLeaseEnded, connection?.since].flatMap((t) => parseTime(t) ?? []);
  return times.length > 0 ? Math.max(...times) : Infinity;
}

function impose(reason: string, message: string): Ruling {
  const conditions = [verdict("Quarantined", true, reason, message)];
  const events = [warning("ExporterQuarantined", message)];
  return { update: { conditions, events }, wakeAt: Infinity };
}

/** A stuck exporter will not report again, so its status is put back for it. */
function lift(exporter: Exporter, reason: string, message: string, now: number): Ruling {
  const reset = stuckSince(exporter) === Infinity ? {} : {
    exporterStatus: "Available" as const,
    statusMessage: "Reset when its quarantine was lifted",
    statusSince: formatTime(now),
    awaitingReport: undefined,
  };
  const update = {
    fields: { ...reset, hookFailures: undefined },
    conditions: [verdict("Quarantined", false, reason, message)],
    events: [normal("QuarantineLifted", message)],
  };
  return { update, wakeAt: Infinity };
}
