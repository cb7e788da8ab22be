/** A set's counters, conditions and Events. */
import type { ExporterSet, ExporterSetStatus } from "../../../gen/virtualtarget.ts";
import {
  conditionOf,
  isTrue,
  normal,
  type Notice,
  type StatusUpdate,
  type Verdict,
  verdict,
  warning,
} from "../../../runtime/conditions.ts";
import { isEnabled, isOnline } from "../../model/exporter.ts";
import type { Failures } from "./failures.ts";
import { type Failure, isLeased, type Member, withCause } from "./member.ts";
import { type Pool, selectorText } from "./recipe.ts";
import type { Bounds } from "./scale.ts";

export const CLASS_NOT_FOUND = "VirtualTargetClassNotFound";
export const NOT_SERVED = "ProvisionerNotRunning";

export interface Report {
  readonly set: Pool;
  readonly provisioner?: string;
  readonly bounds: Bounds;
  readonly members: readonly Member[];
  /** Leases that wait at the ceiling. */
  readonly unmet: number;
  readonly problem?: Failure;
  readonly failures?: Failures;
}

type Counters = Omit<
  ExporterSetStatus,
  "observedGeneration" | "selector" | "provisioner" | "failures" | "conditions"
>;

/** Whether a Degraded set with this reason still makes members. */
export function isPassingTrouble(reason: string): boolean {
  return reason === "PodsFailing" || reason === "ExportersOffline";
}

export function statusOf(report: Report): StatusUpdate<ExporterSet> {
  const { set, provisioner, members, failures } = report;
  const counters = count(members);
  const conditions = [available, progressing, degraded, scalingLimited]
    .map((condition) => condition(counters, report));
  return {
    fields: { ...counters, selector: selectorText(set), provisioner, failures },
    conditions,
    events: conditions.flatMap((condition) => noticeOf(condition, counters, report) ?? []),
  };
}

function count(members: readonly Member[]): Counters {
  const exporters = members.map(({ exporter }) => exporter);
  const enabled = exporters.filter(isEnabled);
  const online = enabled.filter(isOnline);
  const active = online.filter(isLeased).length;
  const phases = members.flatMap(({ workload }) => workload?.phase ?? []);
  const inPhase = (...wanted: string[]): number =>
    phases.filter((phase) => wanted.includes(phase)).length;
  return {
    replicas: exporters.length,
    readyReplicas: exporters.filter(isOnline).length,
    availableReplicas: online.length - active,
    unavailableReplicas: enabled.length - online.length,
    leasedReplicas: exporters.filter(isLeased).length,
    exportersActive: active,
    exportersIdle: online.length - active,
    exportersDisabled: exporters.length - enabled.length,
    exportersOffline: enabled.length - online.length,
    podsPending: inPhase("Pending"),
    podsRunning: inPhase("Running"),
    podsFailed: inPhase("Failed"),
    podsUnknown: inPhase("Succeeded", "Unknown"),
  };
}

/** Whether it applies, then the reason and message. */
type Row = readonly [applies: boolean, reason: string, message: string];

/** The first row that applies gives the condition this status; `otherwise` gives it the other. */
function firstOf(
  type: string,
  status: boolean,
  rows: readonly Row[],
  otherwise: readonly [reason: string, message: string],
): Verdict {
  const row = rows.find(([applies]) => applies);
  return row ? verdict(type, status, row[1], row[2]) : verdict(type, !status, ...otherwise);
}

/** Nothing serves such a set at all. */
function isUnserved({ reason }: Failure): boolean {
  return reason === CLASS_NOT_FOUND || reason === NOT_SERVED;
}

function available({ replicas, readyReplicas: ready }: Counters, report: Report): Verdict {
  const { problem, bounds: { floor } } = report;
  if (problem && isUnserved(problem)) {
    return verdict("Available", false, problem.reason, problem.message);
  }
  return firstOf("Available", true, [
    [floor === 0 && replicas === 0, "NoReplicasRequired", "No minimum replicas configured"],
    [ready >= floor, "MinimumReplicasAvailable", `${ready}/${floor} replicas ready`],
  ], ["MinimumReplicasUnavailable", `${ready}/${replicas} replicas ready, need ${floor}`]);
}

function progressing({ podsPending, unavailableReplicas: unavailable }: Counters): Verdict {
  return firstOf("Progressing", true, [
    [podsPending > 0, "PodsStarting", `${podsPending} pod(s) pending`],
    [unavailable > 0, "ReplicasNotReady", `${unavailable} replica(s) not yet ready`],
  ], ["AllReplicasReady", "All replicas are ready"]);
}

function degraded({ podsFailed, podsPending }: Counters, report: Report): Verdict {
  const { problem, failures, members } = report;
  if (problem && !isUnserved(problem)) {
    return verdict("Degraded", true, problem.reason, problem.message);
  }
  const offline =
    members.filter(({ exporter, state }) =>
      isEnabled(exporter) && !isOnline(exporter) && state !== "starting" && state !== "used"
    ).length;
  return firstOf("Degraded", true, [
    [
      podsFailed > 0,
      "PodsFailing",
      withCause(`${podsFailed} pod(s) in Failed state`, causeOf(report)),
    ],
    [failures !== undefined, failures?.reason ?? "", failures?.message ?? ""],
    [
      offline > 0 && podsPending === 0,
      "ExportersOffline",
      `${offline} exporter(s) not ready with no pending pods`,
    ],
  ], ["AllReplicasHealthy", "No degraded replicas"]);
}

function causeOf({ members, failures }: Report): string | undefined {
  const failed = members.find(({ workload }) => workload?.phase === "Failed");
  return failed ? failed.workload?.cause : failures?.message;
}

function scalingLimited({ replicas, availableReplicas }: Counters, report: Report): Verdict {
  const { bounds: { ceiling, buffer }, unmet } = report;
  const full = replicas >= ceiling;
  const limit = `Cannot scale beyond ${ceiling} replicas`;
  return firstOf("ScalingLimited", true, [
    [
      full && availableReplicas < buffer,
      "AtMaxReplicas",
      `${limit}; ${availableReplicas} available, need ${buffer}`,
    ],
    [full && unmet > 0, "AtMaxReplicas", `${limit}; ${unmet} lease(s) waiting`],
  ], ["WithinLimits", "Scaling is not constrained"]);
}

/** From the second failed round on, the set keeps its comings and goings to itself. */
export function isQuiet(failures: Failures | undefined): boolean {
  return (failures?.count ?? 0) > 1;
}

function noticeOf(condition: Verdict, counters: Counters, report: Report): Notice | undefined {
  const { type, status, reason, message } = condition;
  const { set, bounds, problem, failures } = report;
  if (reason === problem?.reason) {
    const known = conditionOf(set.status, type)?.message === message;
    return known ? undefined : warning(reason, message);
  }
  const holds = status === "True";
  if (holds === isTrue(set.status, type)) return undefined;
  const it = `ExporterSet ${set.metadata.name}`;
  const { readyReplicas: ready, podsPending, podsFailed } = counters;
  const unavailable = `${counters.unavailableReplicas} unavailable replicas`;
  if (type === "Degraded") {
    const what = `${it} is degraded: ${podsFailed} failed pods, ${unavailable}`;
    return holds
      ? warning("ExporterSetDegraded", withCause(what, causeOf(report)))
      : normal("ExporterSetRecovered", `${it} recovered: all replicas healthy`);
  }
  // Replacing failed members flips the others to and fro, and that is no news.
  if (failures && (type !== "Available" || isQuiet(failures))) return undefined;
  if (type === "Available") {
    return holds
      ? normal("ExporterSetAvailable", `${it} is available: ${ready} ready replicas`)
      : warning(
        "ExporterSetUnavailable",
        `${it} is unavailable: ${ready}/${bounds.floor} replicas ready`,
      );
  }
  if (type === "Progressing") {
    return holds
      ? normal(
        "ExporterSetProgressing",
        `${it} is progressing: ${podsPending} pending pods, ${unavailable}`,
      )
      : normal("ExporterSetSettled", `${it} finished progressing: all replicas ready`);
  }
  return holds
    ? warning("ScalingLimited", `${it} scaling limited at ${bounds.ceiling} replicas`)
    : normal("ScalingUnlimited", `${it} scaling no longer limited`);
}
