/** What a Lease's stored state means, and the updates that move it on. */
import { memoize } from "../../base/collections.ts";
import { formatTime, parseTime } from "../../base/time.ts";
import type { Exporter, Lease } from "../../gen/jumpstarter.ts";
import {
  compileSelector,
  formatSelector,
  type Selector,
  SelectorError,
} from "../../kube/selector.ts";
import {
  conditionOf,
  isTrue,
  type StatusUpdate,
  type Verdict,
  verdict,
} from "../../runtime/conditions.ts";
import { expiryAt, normalize, readTimes, TimeError, type Times } from "./times.ts";

export type LeaseUpdate = StatusUpdate<Lease>;

export function isWaiting({ status }: Lease): boolean {
  return !status?.ended && !status?.exporterRef;
}

export function isRunning({ status }: Lease): boolean {
  return !status?.ended && status?.exporterRef !== undefined;
}

/** Why it waits, once the scheduler has said. */
export function pendingReason({ status }: Lease): string | undefined {
  const condition = conditionOf(status, "Pending");
  return condition?.status === "True" ? condition.reason : undefined;
}

/** Whether the exporter's claim is for this very lease, and not an older one of the same name. */
export function isClaimOf({ status }: Exporter, { metadata }: Lease): boolean {
  return status?.leaseRef?.name === metadata.name &&
    (status.claim?.leaseUid ?? metadata.uid) === metadata.uid;
}

/** An exporter hears of a lease only while both objects agree. */
export function holds(lease: Lease, exporter: Exporter): boolean {
  return isRunning(lease) && lease.status?.exporterRef?.name === exporter.metadata.name &&
    isClaimOf(exporter, lease);
}

/** What a lease asks for. */
export interface Terms extends Times {
  readonly selector: Selector;
  readonly pinned?: string;
  readonly allowDisabled: boolean;
  /** The same for leases that the same exporters would do for. */
  readonly key: string;
  readonly created: number;
}

/** The lease's terms, or the Invalid condition that says what is wrong with them. */
export const termsOf: (lease: Lease) => Terms | Verdict = memoize(({ metadata, spec }: Lease) => {
  try {
    const selector = compileSelector(spec?.selector);
    const pinned = spec?.exporterRef?.name || undefined;
    if (selector.length === 0 && !pinned) {
      throw new SelectorError("The selector for the lease is empty, a selector is required");
    }
    const given = readTimes(spec ?? {});
    const endAlone = given.end !== undefined && (given.begin ?? given.duration) === undefined;
    const { begin, end, duration } = endAlone ? given : normalize(given);
    const allowDisabled = pinned !== undefined && spec?.allowDisabled === true;
    const key = JSON.stringify([formatSelector(selector), pinned, allowDisabled]);
    const created = parseTime(metadata.creationTimestamp) ?? 0;
    return { begin, end, duration, selector, pinned, allowDisabled, key, created };
  } catch (error) {
    if (error instanceof SelectorError) return invalid("InvalidSelector", error.message);
    if (error instanceof TimeError) return invalid("InvalidTime", error.message);
    throw error;
  }
});

/** The lease's selector; empty if it cannot be read. */
export function selectorOf({ spec }: Lease): Selector {
  try {
    return compileSelector(spec?.selector);
  } catch {
    return [];
  }
}

/** How long a lease would run if it were granted as soon as it may be. */
export function lengthOf(terms: Terms, now: number): number {
  const start = Math.max(terms.begin ?? now, now);
  return expiryAt(terms, start) - start;
}

/** The times of a granted lease. */
export interface Tenure {
  readonly granted: number;
  /** The expiry that the spec asks for, or why that cannot be told. */
  readonly wanted: number | TimeError;
  /** The expiry that the scheduler has approved. */
  readonly approved: number;
}

export const tenureOf: (lease: Lease) => Tenure = memoize(({ spec, status }: Lease) => {
  const granted = parseTime(status?.beginTime) ?? 0;
  const stored = parseTime(status?.expiresAt);
  try {
    const wanted = wholeExpiry(readTimes(spec ?? {}), granted);
    return { granted, wanted, approved: stored ?? wanted };
  } catch (error) {
    if (!(error instanceof TimeError)) throw error;
    return { granted, wanted: error, approved: stored ?? granted };
  }
});

/** When a granted lease will run out, counting a change that the scheduler has yet to see. */
export function expiryOf(lease: Lease): number {
  const { wanted, approved } = tenureOf(lease);
  return typeof wanted === "number" && !isTrue(lease.status, "ChangeRefused") ? wanted : approved;
}

/** Who may use a granted lease. A transfer that policy refused gives the new name nothing. */
export function holderOf({ spec, status }: Lease): string {
  const refused = isTrue(status, "ChangeRefused") ? status?.holderRef : undefined;
  return (refused ?? spec?.clientRef)?.name ?? "";
}

function wholeExpiry(times: Times, granted: number): number {
  return Math.ceil(expiryAt(times, granted) / 1000) * 1000;
}

export function invalid(reason: string, message: string): Verdict {
  return verdict("Invalid", true, reason, message);
}

/** Never with the reason `NoExporter`: that makes `jmp` ask again and again. */
export function unsatisfiable(reason: string, message: string): Verdict {
  return verdict("Unsatisfiable", true, reason, message);
}

export function pending(reason: string, message: string): Verdict {
  return verdict("Pending", true, reason, message);
}

export function over(reason: string, message: string): Verdict {
  return verdict("Ready", false, reason, message);
}

export function waiting(cause: Verdict, reserved?: string): LeaseUpdate {
  const reservedRef = reserved === undefined ? undefined : { name: reserved };
  return { fields: { ended: false, reservedRef }, conditions: [cause] };
}

/** Pending is removed, never set False: `jmp` takes that for a failure, and wants Ready last. */
export function granted(lease: Lease, exporter: Exporter, now: number): LeaseUpdate {
  const { priority, spotAccess } = exporter.status?.claim ?? {};
  const beginTime = formatTime(now);
  return {
    fields: {
      ended: false,
      beginTime,
      expiresAt: formatTime(wholeExpiry(readTimes(lease.spec ?? {}), Date.parse(beginTime))),
      exporterRef: { name: exporter.metadata.name },
      exporterLabels: exporter.metadata.labels,
      holderRef: lease.spec?.clientRef,
      reservedRef: undefined,
      priority,
      spotAccess,
    },
    conditions: [verdict("Ready", true, "Ready", "An exporter has been acquired for the client")],
    without: ["Pending"],
  };
}

export function ended(cause: Verdict, now: number): LeaseUpdate {
  return {
    fields: { ended: true, endTime: formatTime(now), reservedRef: undefined, evictAt: undefined },
    conditions: [cause],
    without: ["Pending", "ChangeRefused"],
  };
}
