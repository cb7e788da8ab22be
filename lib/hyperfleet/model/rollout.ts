/** The health of a component that runs as one Deployment. */
import { Deployment } from "../../gen/builtin.ts";
import type { Verdict } from "../../runtime/conditions.ts";
import { type Observed, ofKind, type Report } from "./component.ts";
import * as say from "./reasons.ts";
import { diagnose } from "./stall.ts";

export function reportRollout(component: string, { applied, pods, now }: Observed): Report {
  const deployment = applied.find(ofKind(Deployment));
  if (!deployment) {
    return { conditions: [say.deploymentUnavailable(component), say.rolloutInProgress(component)] };
  }
  const complete = isRolledOut(deployment);
  const { stall, wakeAt } = !complete && isObserved(deployment)
    ? diagnose(deployment, pods, now)
    : {};
  return {
    conditions: [
      availability(component, deployment),
      complete ? say.rolloutComplete(component) : say.rolloutInProgress(component, stall),
    ],
    deadlineExceeded: missedDeadline(deployment),
    image: complete ? deployment.spec?.template.spec?.containers[0]?.image : undefined,
    stall,
    wakeAt,
  };
}

function availability(component: string, { spec, status }: Deployment): Verdict {
  const desired = spec?.replicas ?? 1;
  const available = status?.availableReplicas ?? 0;
  if (available >= desired) return say.deploymentAvailable(component);
  if (available === 0) return say.deploymentUnavailable(component);
  return say.deploymentNotReady(component, available, desired);
}

/** Until this holds, the status speaks of an earlier spec. */
function isObserved({ metadata, status }: Deployment): boolean {
  return (status?.observedGeneration ?? 0) >= (metadata.generation ?? 0);
}

/** The test that `kubectl rollout status` makes. */
function isRolledOut(deployment: Deployment): boolean {
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = deployment.status ?? {};
  return isObserved(deployment) &&
    updatedReplicas === (deployment.spec?.replicas ?? 1) &&
    replicas === updatedReplicas &&
    availableReplicas === updatedReplicas;
}

function missedDeadline(deployment: Deployment): boolean {
  const progressing = deployment.status?.conditions?.find(({ type }) => type === "Progressing");
  return isObserved(deployment) && progressing?.reason === "ProgressDeadlineExceeded";
}
