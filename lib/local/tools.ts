/** Finds the Kubernetes programs, and installs those that the machine lacks. */
import { join } from "node:path";
import { findProgram, foldersOnPath } from "../base/files.ts";
import { installed } from "./cache.ts";
import { installFromConda } from "./conda.ts";

const KUBERNETES = "1.34";

const PACKAGES = {
  "etcd": "etcd",
  "kube-apiserver": `kubernetes-server=${KUBERNETES}`,
  "kube-controller-manager": `kubernetes-server=${KUBERNETES}`,
  "kubectl": `kubernetes-client=${KUBERNETES}`,
};

export type KubernetesTool = keyof typeof PACKAGES;

export async function findKubernetesTool(
  name: KubernetesTool,
  signal: AbortSignal,
): Promise<string> {
  const assets = Deno.env.get("KUBEBUILDER_ASSETS");
  const found = await findProgram(name, [...assets ? [assets] : [], ...foldersOnPath()]);
  if (found) return found;
  const spec = PACKAGES[name];
  const folder = await installed(
    spec.replace("=", "-"),
    (folder) => installFromConda(folder, [spec], signal),
    signal,
  );
  return join(folder, "bin", name);
}
