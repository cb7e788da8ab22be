/** Whether the keys of each trusted issuer can be had. */
import { messageOf } from "../../base/errors.ts";
import { Scope } from "../../base/signal.ts";
import type { Kube } from "../../kube/client.ts";
import { isRecord } from "../../kube/patch.ts";
import { discoverCluster, discoverProvider, type Published } from "../auth/discovery.ts";
import type { Authentication } from "../config/config.ts";
import { error, type Finding, ok } from "./findings.ts";
import { PATIENCE } from "./probe.ts";

export async function checkIssuers(
  kube: Kube,
  { jwt, k8s }: Authentication,
  parent: AbortSignal,
): Promise<Finding[]> {
  using scope = new Scope(parent, PATIENCE);
  const { signal } = scope;
  const checks = jwt.map((provider) =>
    judge(
      `Issuer ${provider.url}`,
      discoverProvider(provider, signal),
      "Check its url, discoveryURL and certificateAuthority under authentication.jwt.",
    )
  );
  if (k8s.enabled) {
    const fix = "Bind the ClusterRole system:service-account-issuer-discovery to this account.";
    checks.push(judge("The cluster's issuer", discoverCluster(kube, signal), fix));
  }
  if (checks.length === 0) return [ok("InternalOnly", "Only the lab's own tokens are accepted.")];
  return await Promise.all(checks);
}

async function judge(name: string, discovery: Promise<Published>, fix: string): Promise<Finding> {
  try {
    const { keySet } = await discovery;
    if (isRecord(keySet) && Array.isArray(keySet.keys) && keySet.keys.length > 0) {
      return ok("Discovered", `${name} publishes its keys.`);
    }
    return error("NoIssuerKeys", `${name} publishes no key.`, "Give the issuer a signing key.");
  } catch (cause) {
    return error("DiscoveryFailed", `${name} can sign nobody in: ${messageOf(cause)}`, fix);
  }
}
