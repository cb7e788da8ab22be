/**
 * Everything that a status or an Event can say. Reasons are a published contract. Whoever may list
 * the resource reads these, so only component names, Secret roles and counts are filled in.
 */
import { normal, type Notice, type Verdict, verdict, warning } from "../../runtime/conditions.ts";

const FAILURES = {
  bundle: "This bundle cannot be installed by this version of the operator",
  secrets: "The referenced Secrets could not be looked up",
  discovery: "OIDC discovery of the issuer's keys failed",
  render: "A component could not be rendered",
  apply: "A component could not be applied",
};

/** The part of a pass in which it failed. */
export type Stage = keyof typeof FAILURES;

export const STALLS = {
  refused: "its pods cannot be created; check quotas and admission policies",
  unschedulable: "no node has room for a new pod",
  imagePull: "its image cannot be pulled",
  migration: "the database migration failed",
  crash: "its server keeps exiting",
  database: "its server runs but is not ready, as when the database is unreachable",
};

export function deploymentUnavailable(component: string): Verdict {
  const message = `Component ${component} has no available replica.`;
  return verdict("Available", false, "DeploymentUnavailable", message);
}

export function deploymentNotReady(component: string, available: number, desired: number): Verdict {
  const message = `Component ${component} has ${available} of ${desired} replicas available.`;
  return verdict("Available", false, "DeploymentNotReady", message);
}

/** Of one component, or of all. */
export function deploymentAvailable(component?: string): Verdict {
  const message = `${subject(component)} has all its replicas available.`;
  return verdict("Available", true, "DeploymentAvailable", message);
}

export function rolloutInProgress(component: string, stall?: string): Verdict {
  const message = `Component ${component} is rolling out${stall ? `, but ${stall}` : ""}.`;
  return verdict("Progressing", true, "RolloutInProgress", message);
}

/** Of one component, or of all. */
export function rolloutComplete(component?: string): Verdict {
  return verdict("Progressing", false, "RolloutComplete", `${subject(component)} is rolled out.`);
}

export function referencedSecretMissing(roles: readonly string[]): Verdict {
  const message = `Referenced Secrets are missing from the operator's namespace: ${
    roles.join(", ")
  }.`;
  return verdict("Degraded", true, "ReferencedSecretMissing", message);
}

export function reconcileError(stage: Stage): Verdict {
  return verdict("Degraded", true, "ReconcileError", `${FAILURES[stage]}; see the operator's log.`);
}

export function progressDeadlineExceeded(component: string, stall?: string): Verdict {
  const message = `Component ${component} missed its rollout deadline${stall ? `: ${stall}` : ""}.`;
  return verdict("Degraded", true, "ProgressDeadlineExceeded", message);
}

export function asExpected(): Verdict {
  return verdict("Degraded", false, "AsExpected", "The operator sees no fault.");
}

export function rolloutStalled(progressing: Verdict): Notice {
  return warning("RolloutStalled", progressing.message);
}

export const DISCOVERY_STALE = warning(
  "DiscoveryStale",
  "OIDC discovery failed, so the issuer's last good answer stays in use.",
);

export const DISCOVERY_RECOVERED = normal("DiscoveryRecovered", "OIDC discovery works again.");

function subject(component: string | undefined): string {
  return component ? `Component ${component}` : "Every component";
}
