/** Conditions and status updates as plain values. Pure: controllers decide with these. */
import { formatTime } from "../base/time.ts";
import type { Resource } from "../gen/resource.ts";

/** What a controller says of one condition; the status writer adds time and generation. */
export interface Verdict {
  readonly type: string;
  readonly status: "True" | "False" | "Unknown";
  readonly reason: string;
  readonly message: string;
}

export interface Condition extends Verdict {
  readonly lastTransitionTime: string;
  readonly observedGeneration?: number;
}

/** An Event to be. */
export interface Notice {
  readonly type: "Normal" | "Warning";
  readonly reason: string;
  readonly message: string;
}

interface Conditioned {
  readonly conditions?: readonly Condition[];
}

export interface Observed extends Resource {
  status?: Conditioned & { readonly observedGeneration?: number };
}

export type StatusOf<T extends Observed> = NonNullable<T["status"]>;

/** A change to a status. What it leaves out stays as it is. */
export interface StatusUpdate<T extends Observed> {
  /** Each replaces the stored field whole; an explicit undefined removes it. */
  readonly fields?: Partial<Omit<StatusOf<T>, "conditions" | "observedGeneration">>;
  readonly conditions?: readonly Verdict[];
  /** Types of condition to remove. */
  readonly without?: readonly string[];
  /** False withholds `status.observedGeneration`. */
  readonly observed?: boolean;
  /** Recorded after the write, and only if there was one. */
  readonly events?: readonly Notice[];
}

export function verdict(type: string, holds: boolean, reason: string, message: string): Verdict {
  return { type, status: holds ? "True" : "False", reason, message };
}

export function normal(reason: string, message: string): Notice {
  return { type: "Normal", reason, message };
}

export function warning(reason: string, message: string): Notice {
  return { type: "Warning", reason, message };
}

export function conditionOf(status: Conditioned | undefined, type: string): Condition | undefined {
  return status?.conditions?.find((condition) => condition.type === type);
}

/** An absent condition is not true. */
export function isTrue(status: Conditioned | undefined, type: string): boolean {
  return conditionOf(status, type)?.status === "True";
}

/** The longest message that the API server stores. */
const LONGEST_MESSAGE = 32768;

/** Sets and adds conditions in place. `lastTransitionTime` moves only when a status flips. */
export function mergeConditions(
  stored: readonly Condition[],
  verdicts: readonly Verdict[],
  observedGeneration: number | undefined,
  now: number,
): Condition[] {
  const merged = new Map(stored.map((condition) => [condition.type, condition]));
  for (const { type, status, reason, message } of verdicts) {
    const old = merged.get(type);
    merged.set(type, {
      type,
      status,
      reason,
      message: message.slice(0, LONGEST_MESSAGE).toWellFormed(),
      observedGeneration,
      lastTransitionTime: old?.status === status ? old.lastTransitionTime : formatTime(now),
    });
  }
  return [...merged.values()];
}

/** The object as it will be stored after the update. */
export function updated<T extends Observed>(object: T, update: StatusUpdate<T>, now: number): T {
  const { fields, conditions = [], without = [], observed = true } = update;
  const { generation } = object.metadata;
  const stored = object.status?.conditions;
  const kept = stored?.filter(({ type }) => !without.includes(type));
  const status = {
    ...object.status,
    ...fields,
    conditions: conditions.length > 0
      ? mergeConditions(kept ?? [], conditions, generation, now)
      : kept,
    observedGeneration: observed ? generation : object.status?.observedGeneration,
  };
  return { ...object, status };
}
