/** Finds the Kubernetes programs, and installs those that the machine lacks. */
import { join } from "node:path";
import { messageOf, UserError } from "../base/errors.ts";
import { findProgram, foldersOnPath, removeIfPresent } from "../base/files.ts";
import { installed } from "./cache.ts";
import { installFromConda } from "./conda.ts";
import { downloadRelease, KUBERNETES_VERSION } from "./releases.ts";

const MINOR = KUBERNETES_VERSION.replace(/\.\d+$/, "");

/** The conda-forge package of each program. */
const PACKAGES = {
  "etcd": "etcd",
  "kube-apiserver": `kubernetes-server=${MINOR}`,
  "kube-controller-manager": `kubernetes-server=${MINOR}`,
  "kubectl": `kubernetes-client=${MINOR}`,
};

/** From KUBEBUILDER_ASSETS or PATH, else from conda-forge, else from its makers' releases. */
export async function findKubernetesTool(
  name: keyof typeof PACKAGES,
  signal: AbortSignal,
): Promise<string> {
  const assets = Deno.env.get("KUBEBUILDER_ASSETS");
  const found = await findProgram(name, [...assets ? [assets] : [], ...foldersOnPath()]);
  if (found) return found;
  const spec = PACKAGES[name];
  const folder = await installed(spec.replace("=", "-"), (to) => install(spec, to, signal), signal);
  return join(folder, "bin", name);
}

async function install(spec: string, folder: string, signal: AbortSignal): Promise<void> {
  const programs = Object.entries(PACKAGES).filter(([, of]) => of === spec).map(([name]) => name);
  const fromConda = (): Promise<void> => installFromConda(folder, [spec], signal);
  const fromReleases = async (): Promise<void> => {
    for (const name of programs) await downloadRelease(name, join(folder, "bin"), signal);
  };
  const causes: string[] = [];
  for (const attempt of [fromConda, fromReleases]) {
    try {
      return await attempt();
    } catch (error) {
      await removeIfPresent(folder);
      signal.throwIfAborted();
      causes.push(messageOf(error));
    }
  }
  throw new UserError(
    `Cannot install ${programs.join(" and ")} (${causes.join("; ")}); ` +
      "put a copy on PATH or in KUBEBUILDER_ASSETS.",
  );
}
