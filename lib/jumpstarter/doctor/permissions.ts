/** Whether an account may do all that the jumpstarter controller does. */
import { SelfSubjectAccessReview, ServiceAccount } from "../../gen/builtin.ts";
import type { Runtime } from "../../runtime/mod.ts";
import { CONFIG_MAP } from "../config/mod.ts";
import { CA_CONFIG_MAP } from "../tls/published.ts";
import { error, type Finding, ok } from "./findings.ts";

const READ = ["get", "list", "watch"];

type Need = [group: string, resource: string, verbs: readonly string[], name?: string];

/** All in the lab's namespace. */
export const NEEDS: readonly Need[] = [
  ["jumpstarter.dev", "clients", [...READ, "create"]],
  ["jumpstarter.dev", "clients/status", ["patch"]],
  ["jumpstarter.dev", "exporters", [...READ, "patch"]],
  ["jumpstarter.dev", "exporters/status", ["patch"]],
  ["jumpstarter.dev", "leases", [...READ, "create", "patch", "delete"]],
  ["jumpstarter.dev", "leases/status", ["patch"]],
  ["jumpstarter.dev", "exporteraccesspolicies", ["list", "watch"]],
  ["", "secrets", [...READ, "create", "patch"]],
  ["", "configmaps", ["list", "watch"], CONFIG_MAP],
  ["", "configmaps", [...READ, "patch"], CA_CONFIG_MAP],
  ["", "configmaps", ["create"]],
  ["", "events", ["list", "create", "patch"]],
  ["coordination.k8s.io", "leases", [...READ, "create", "patch", "delete"]],
];

/** It has the same fields, and two more for whom it asks about. */
const SubjectAccessReview = {
  ...SelfSubjectAccessReview,
  kind: "SubjectAccessReview",
  plural: "subjectaccessreviews",
};

/** `account` is a service account of the lab's namespace; without one, the caller's own rights. */
export async function checkPermissions(
  { kube, namespace }: Runtime,
  account: string | undefined,
  signal: AbortSignal,
): Promise<Finding[]> {
  const who = account ? `Service account ${account}` : "The current user";
  if (account && !await kube.api(ServiceAccount, namespace).find(account, signal)) {
    const fix = `Name one from \`kubectl get serviceaccounts -n ${namespace}\`, or create it.`;
    return [error("NoServiceAccount", `${who} does not exist.`, fix)];
  }
  // The API server answers a review and stores nothing.
  const reviews = kube.api(account ? SubjectAccessReview : SelfSubjectAccessReview);
  const subject = account && {
    user: `system:serviceaccount:${namespace}:${account}`,
    groups: ["authenticated", "serviceaccounts", `serviceaccounts:${namespace}`]
      .map((group) => `system:${group}`),
  };
  const findings: Finding[] = [];
  for (const [group, path, verbs, name] of NEEDS) {
    const [resource, subresource] = path.split("/");
    const answers = await Promise.all(verbs.map((verb) => {
      const resourceAttributes = { namespace, group, resource, subresource, name, verb };
      return reviews.create({ metadata: {}, spec: { ...subject, resourceAttributes } }, signal);
    }));
    const denied = verbs.filter((_, index) => !answers[index]?.status?.allowed).join(", ");
    if (!denied) continue;
    const what = [path, group && `of ${group}`, name && `named ${name}`].filter(Boolean).join(" ");
    const message = `${who} may not ${denied} ${what}.`;
    const names = name ? `, resourceNames: [${name}]` : "";
    const rule = `{apiGroups: ["${group}"], resources: [${path}]${names}, verbs: [${denied}]}`;
    const other = account ? "" : ", or name the controller's account with --service-account";
    findings.push(error("MissingPermission", message, `Add ${rule} to its Role${other}.`));
  }
  return findings.length > 0 ? findings : [ok("Allowed", `${who} may run the controller.`)];
}
