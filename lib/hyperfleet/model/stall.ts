/** Why a rollout does not advance. What the kubelet says is only ever matched, never quoted. */
import { SECOND } from "../../base/clock.ts";
import { parseTime } from "../../base/time.ts";
import type { ContainerStatus, Deployment, Pod } from "../../gen/builtin.ts";
import { compileSelector, matches } from "../../kube/selector.ts";
import type { Report } from "./component.ts";
import { CONFIG_HASH } from "./hash.ts";
import { STALLS } from "./reasons.ts";

/** How long a server may run without being ready before that needs explaining. */
const STARTUP = 30 * SECOND;

const PULL_FAILURES = ["ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"];

type Symptom = (status: NonNullable<Pod["status"]>, now: number) => boolean;

/** In the order in which a pod meets them; the first match wins. */
const SYMPTOMS: readonly (readonly [string, Symptom])[] = [
  [STALLS.unschedulable, (pod) => (pod.conditions ?? []).some((c) => c.reason === "Unschedulable")],
  [STALLS.imagePull, (pod) => (pod.initContainerStatuses ?? []).some(cannotPull)],
  [STALLS.imagePull, (pod) => (pod.containerStatuses ?? []).some(cannotPull)],
  [STALLS.migration, (pod) => (pod.initContainerStatuses ?? []).some(hasFailed)],
  [
    STALLS.crash,
    (pod) => (pod.containerStatuses ?? []).some((c) => !c.state?.running && hasFailed(c)),
  ],
  [STALLS.database, (pod, now) => (pod.containerStatuses ?? []).some((c) => overdueAt(c) <= now)],
];

export function diagnose(
  deployment: Deployment,
  pods: readonly Pod[],
  now: number,
): Pick<Report, "stall" | "wakeAt"> {
  const refused = deployment.status?.conditions
    ?.some(({ type, reason }) => type === "ReplicaFailure" && reason === "FailedCreate");
  if (refused) return { stall: STALLS.refused };
  const statuses = pods.filter(isCurrent(deployment)).map((pod) => pod.status ?? {});
  const [stall] = SYMPTOMS.find(([, shows]) => statuses.some((pod) => shows(pod, now))) ?? [];
  const deadlines = statuses.flatMap((pod) => pod.containerStatuses ?? []).map(overdueAt);
  return { stall, wakeAt: Math.min(...deadlines.filter((time) => time > now)) };
}

/** The trouble of a pod that is being replaced says nothing of this rollout. */
function isCurrent({ spec }: Deployment): (pod: Pod) => boolean {
  const selector = compileSelector(spec?.selector ?? {});
  const template = spec?.template;
  return ({ metadata, spec, status }) =>
    !metadata.deletionTimestamp && status?.phase !== "Failed" &&
    matches(selector, metadata.labels) &&
    metadata.annotations?.[CONFIG_HASH] === template?.metadata?.annotations?.[CONFIG_HASH] &&
    spec?.containers[0]?.image === template?.spec?.containers[0]?.image;
}

function cannotPull({ state }: ContainerStatus): boolean {
  return PULL_FAILURES.includes(state?.waiting?.reason ?? "");
}

/** Between attempts, and during the next, the failure is in `lastState`. */
function hasFailed({ state, lastState }: ContainerStatus): boolean {
  return ((state?.terminated ?? lastState?.terminated)?.exitCode ?? 0) !== 0;
}

function overdueAt({ ready, state }: ContainerStatus): number {
  return ready ? Infinity : (parseTime(state?.running?.startedAt) ?? Infinity) + STARTUP;
}
