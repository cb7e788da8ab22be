/** What one member of a pool is doing. */
import { MINUTE } from "../../../base/clock.ts";
import { formatDuration, parseTime } from "../../../base/time.ts";
import type { Exporter } from "../../../gen/jumpstarter.ts";
import { conditionOf } from "../../../runtime/conditions.ts";
import {
  isEnabled,
  isFree,
  isOnline,
  isQuarantined,
  isSingleUse,
  isSpent,
} from "../../model/exporter.ts";
import { DRAINING } from "../../model/names.ts";
import { RETAINED, TEMPLATE_HASH } from "./names.ts";

/** Long enough to pull an image, or to run an afterLease hook. */
export const START_DEADLINE = 10 * MINUTE;
export const OFFLINE_DEADLINE = 5 * MINUTE;

/** The Pod or process behind a member. */
export interface Workload {
  readonly phase: "Pending" | "Running" | "Succeeded" | "Failed" | "Unknown";
  /** When it was made. */
  readonly since: number;
  /** Why it failed, or why it has not started. */
  readonly cause?: string;
  /** It has been told to go. */
  readonly stopping?: boolean;
}

export const STATES = [
  "starting",
  "idle",
  "leased",
  "cleaning",
  "offline",
  "failed",
  "used",
  "disabled",
  "retained",
  "draining",
] as const;

export type State = typeof STATES[number];

export interface Failure {
  readonly reason: string;
  readonly message: string;
}

export interface Member {
  readonly exporter: Exporter;
  readonly workload?: Workload;
  readonly state: State;
  /** On a failed member, and on a leased one whose workload can be started again. */
  readonly failure?: Failure;
  /** When time alone changes its state. */
  readonly deadline?: number;
}

export interface Watch {
  readonly now: number;
  /** When this leader took over. No deadline runs from before that. */
  readonly since: number;
  /** False while the set holds workloads back, which is no fault of the members that lack one. */
  readonly launching: boolean;
}

export function annotation({ metadata }: Exporter, key: string): string | undefined {
  return metadata.annotations?.[key];
}

export function isLeased(exporter: Exporter): boolean {
  return exporter.status?.leaseRef !== undefined;
}

/** A member without a stamp was made by someone else, and is taken to be current. */
export function isOutdated(exporter: Exporter, hash: string): boolean {
  return (annotation(exporter, TEMPLATE_HASH) ?? hash) !== hash;
}

export function hasEnded(workload: Workload | undefined): boolean {
  return workload?.phase === "Succeeded" || workload?.phase === "Failed";
}

/** In a lease, or not yet through with one: its afterLease hook may be running. */
export function isBusy(exporter: Exporter): boolean {
  const { handover, awaitingReport, exporterStatus = "" } = exporter.status ?? {};
  return isLeased(exporter) || handover !== undefined || awaitingReport === true ||
    ["BeforeLeaseHook", "LeaseReady", "AfterLeaseHook"].includes(exporterStatus);
}

/** When its Online condition last flipped, or its workload was made. */
export function lastFlip({ exporter, workload }: Pick<Member, "exporter" | "workload">): number {
  const flipped = parseTime(conditionOf(exporter.status, "Online")?.lastTransitionTime);
  return Math.max(flipped ?? 0, workload?.since ?? 0);
}

export function judge(exporter: Exporter, workload: Workload | undefined, watch: Watch): Member {
  const member = { exporter, workload };
  const { name, deletionTimestamp } = exporter.metadata;
  const dead = hasEnded(workload) && !workload?.stopping;
  const exit = dead ? failure("MemberExited", `${name} has exited`, workload?.cause) : undefined;
  if (isLeased(exporter)) {
    // A fresh target must not pass for the one that a single-use lease was working on.
    return { ...member, state: "leased", failure: isSingleUse(exporter) ? undefined : exit };
  }
  const deadline = lastChange(member, watch) + START_DEADLINE;
  if (annotation(exporter, DRAINING) || deletionTimestamp) {
    const waiting = isBusy(exporter) && workload && !hasEnded(workload) && watch.now < deadline;
    return { ...member, state: "draining", deadline: waiting ? deadline : undefined };
  }
  if (!isEnabled(exporter)) {
    return { ...member, state: annotation(exporter, RETAINED) ? "retained" : "disabled" };
  }
  if (isUsed(exporter, workload)) return { ...member, state: "used" };
  if (exit) return { ...member, state: "failed", failure: exit };
  if (isQuarantined(exporter)) {
    const cause = conditionOf(exporter.status, "Quarantined")?.message;
    const quarantine = failure("MemberQuarantined", `${name} is quarantined`, cause);
    return { ...member, state: "failed", failure: quarantine };
  }
  return isFree(exporter) ? { ...member, state: "idle" } : judgeUnready(member, watch);
}

function isUsed(exporter: Exporter, workload: Workload | undefined): boolean {
  // With `exitOnLeaseEnd`, a clean exit says so too, whichever controller ended the lease.
  const served = workload?.phase === "Succeeded" &&
    (isOnline(exporter) || exporter.status?.lastSeen !== undefined);
  return isSpent(exporter) || annotation(exporter, RETAINED) !== undefined ||
    (isSingleUse(exporter) && served);
}

function judgeUnready(member: Pick<Member, "exporter" | "workload">, watch: Watch): Member {
  const { exporter: { metadata, status }, workload } = member;
  const state = unreadyState(member);
  if (!workload && !watch.launching) return { ...member, state };
  const patience = state === "offline" ? OFFLINE_DEADLINE : START_DEADLINE;
  const deadline = lastChange(member, watch) + patience;
  if (watch.now < deadline) return { ...member, state, deadline };
  const cause = status?.credential
    ? workload?.cause ?? status.statusMessage
    : "it has no credentials; check that the jumpstarter controller runs";
  const what = `${metadata.name} is still ${state} after ${formatDuration(patience)}`;
  return { ...member, state: "failed", failure: failure("DeadlineExceeded", what, cause) };
}

function unreadyState({ exporter, workload }: Pick<Member, "exporter" | "workload">): State {
  if (isOnline(exporter)) return exporter.status?.lastLeaseEnded ? "cleaning" : "starting";
  const seen = workload && (parseTime(exporter.status?.lastSeen) ?? -Infinity) >= workload.since;
  // Only a member that the set made itself is known to be on its way.
  return exporter.metadata.generateName && !seen ? "starting" : "offline";
}

function lastChange(member: Pick<Member, "exporter" | "workload">, watch: Watch): number {
  const { metadata, status } = member.exporter;
  const times = [
    metadata.creationTimestamp,
    status?.statusSince,
    status?.lastLeaseEnded,
    conditionOf(status, "Registered")?.lastTransitionTime,
  ];
  return Math.max(watch.since, lastFlip(member), ...times.map((time) => parseTime(time) ?? 0));
}

function failure(reason: string, what: string, cause: string | undefined): Failure {
  return { reason, message: withCause(`Exporter ${what}`, cause) };
}

export function withCause(message: string, cause: string | undefined): string {
  return cause ? `${message}: ${cause}` : message;
}
