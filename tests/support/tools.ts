/** The real programs that tests run. Each is installed into the user's cache on first use. */
import { dirname, join } from "node:path";
import { findProgram } from "../../lib/base/files.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { installed, runInstaller } from "../../lib/local/cache.ts";
import { installFromConda } from "../../lib/local/conda.ts";
import { findJmp, installJmp } from "../../lib/local/jmp.ts";
import { findKubernetesTool } from "../../lib/local/tools.ts";

/** The last release of each series that a lab may still run, oldest first. */
export const JMP_RELEASES = ["0.7.4", "0.8.1", "0.9.0"] as const;

/** One line a tool. `deno task test` installs them all before the first test. */
export const TOOLS = {
  "etcd": () => findKubernetesTool("etcd", NEVER),
  "kube-apiserver": () => findKubernetesTool("kube-apiserver", NEVER),
  "kube-controller-manager": () => findKubernetesTool("kube-controller-manager", NEVER),
  "kubectl": () => findKubernetesTool("kubectl", NEVER),
  "jmp": () => findJmp(NEVER),
  "jmp-0.7": () => jmpVersion(JMP_RELEASES[0]),
  "jmp-0.8": () => jmpVersion(JMP_RELEASES[1]),
  "j": async () => join(dirname(await Deno.realPath(await findJmp(NEVER))), "j"),
  "actionlint": () => fromConda("actionlint"),
  "chromium": () => fromDebian("chromium"),
  "grpcurl": () => fromConda("grpcurl"),
  "helm": () => fromConda("helm", "kubernetes-helm"),
} satisfies Record<string, () => Promise<string>>;

/** The absolute path of a tool. */
export function tool(name: keyof typeof TOOLS): Promise<string> {
  return TOOLS[name]();
}

/** The path of this release of `jmp`, whatever is on PATH. */
export function jmpVersion(version: string): Promise<string> {
  return installJmp(version, NEVER);
}

/** Only root can install it; anyone else is told to. */
async function fromDebian(program: string): Promise<string> {
  const found = await findProgram(program);
  const apt = Deno.uid() === 0 && await findProgram("apt-get");
  if (!found && apt) {
    await runInstaller(apt, ["update"], NEVER);
    await runInstaller(apt, ["install", "--yes", "--no-install-recommends", program], NEVER);
  }
  const path = found ?? await findProgram(program);
  if (!path) throw new Error(`${program} is not on PATH; install it with your package manager`);
  return path;
}

async function fromConda(program: string, name = program): Promise<string> {
  const install = (folder: string): Promise<void> => installFromConda(folder, [name], NEVER);
  return await findProgram(program) ?? join(await installed(name, install, NEVER), "bin", program);
}
