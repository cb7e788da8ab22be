/** From what a pass saw to what the status says. */
import type { HyperFleetConfig, HyperFleetConfigStatus } from "../../gen/hyperfleet.ts";
import {
  conditionOf,
  mergeConditions,
  normal,
  type Notice,
  type StatusUpdate,
  type Verdict,
  warning,
} from "../../runtime/conditions.ts";
import type { Report } from "./component.ts";
import * as say from "./reasons.ts";

/** How far a pass came. */
export interface Findings {
  /** The roles of the referenced Secrets that do not exist. */
  readonly missing: readonly string[];
  /** Absent if the pass ended before it knew; `state` is absent if it needs no discovery. */
  readonly discovery?: { readonly state: HyperFleetConfigStatus["discovery"] };
  /** By component, in the bundle's order. */
  readonly reports: ReadonlyMap<string, Report>;
  /** Whether every component has reported. */
  readonly collected: boolean;
  readonly failedAt?: say.Stage;
}

type Entry = NonNullable<HyperFleetConfigStatus["components"]>[number];

/** How every installation starts, which is no news. */
const AT_FIRST: Partial<Record<string, string>> = {
  Available: say.deploymentUnavailable("").reason,
  Degraded: say.asExpected().reason,
};

const ALARMING: Partial<Record<string, string>> = { Available: "False", Degraded: "True" };

/** A pass that is not collected invents no health: of the conditions, it rewrites only Degraded. */
export function statusUpdate(
  resource: HyperFleetConfig,
  findings: Findings,
  now: number,
): StatusUpdate<HyperFleetConfig> {
  const { collected, discovery, reports } = findings;
  const conditions = [...collected ? rollUp([...reports.values()]) : [], degraded(findings)];
  return {
    observed: collected,
    conditions,
    fields: {
      ...reports.size > 0 && { components: entries(resource, findings, now) },
      ...discovery && { discovery: discovery.state },
    },
    events: [...news(resource.status, conditions, findings)],
  };
}

/** Available is the AND of the components and Progressing the OR. The first to object speaks. */
function rollUp(reports: readonly Report[]): Verdict[] {
  const all = reports.flatMap((report) => report.conditions);
  return [
    all.find(({ type, status }) => type === "Available" && status !== "True") ??
      say.deploymentAvailable(),
    all.find(({ type, status }) => type === "Progressing" && status === "True") ??
      say.rolloutComplete(),
  ];
}

function degraded({ missing, failedAt, reports }: Findings): Verdict {
  if (missing.length > 0) return say.referencedSecretMissing(missing);
  if (failedAt) return say.reconcileError(failedAt);
  const [name, late] = reports.entries().find(([, report]) => report.deadlineExceeded) ?? [];
  return name ? say.progressDeadlineExceeded(name, late?.stall) : say.asExpected();
}

function entries(
  { metadata, status }: HyperFleetConfig,
  { reports, collected }: Findings,
  now: number,
): Entry[] {
  const stored = new Map(status?.components?.map((entry) => [entry.name, entry]));
  const result = new Map(collected ? [] : stored);
  for (const [name, { conditions, image, endpoint }] of reports) {
    const old = stored.get(name);
    result.set(name, {
      name,
      image: image ?? old?.image,
      endpoint,
      conditions: mergeConditions(old?.conditions ?? [], conditions, metadata.generation, now),
    });
  }
  return [...result.values()];
}

/** One Event for each transition, each new cause of a stall, and each change in discovery. */
function* news(
  stored: HyperFleetConfigStatus | undefined,
  conditions: readonly Verdict[],
  { reports, discovery }: Findings,
): Generator<Notice> {
  for (const { type, status, reason, message } of conditions) {
    if (reason === (conditionOf(stored, type)?.reason ?? AT_FIRST[type])) continue;
    yield (status === ALARMING[type] ? warning : normal)(reason, message);
  }
  for (const [name, { stall, conditions }] of reports) {
    const old = conditionOf(stored?.components?.find((c) => c.name === name), "Progressing");
    const fresh = conditions.find(({ type }) => type === "Progressing");
    if (stall && fresh && fresh.message !== old?.message) yield say.rolloutStalled(fresh);
  }
  const wasStale = stored?.discovery === "Stale";
  if (discovery?.state === "Stale" && !wasStale) yield say.DISCOVERY_STALE;
  if (discovery?.state === "Current" && wasStale) yield say.DISCOVERY_RECOVERED;
}
