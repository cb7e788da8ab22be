/** Programs from conda-forge. */
import { join } from "node:path";
import { UserError } from "../base/errors.ts";
import { findProgram } from "../base/files.ts";
import { runInstaller } from "./cache.ts";

/** Makes `folder/bin` hold the programs of these packages. */
export async function installFromConda(
  folder: string,
  packages: readonly string[],
  signal: AbortSignal,
): Promise<void> {
  for (const name of ["micromamba", "mamba", "conda"]) {
    const conda = await findProgram(name);
    if (!conda) continue;
    const channel = ["--override-channels", "-c", "conda-forge"];
    const args = ["create", "--yes", "--prefix", folder, ...channel, ...packages];
    return await runInstaller(conda, args, signal);
  }
  const pixi = await findProgram("pixi");
  if (!pixi) throw new UserError("none of micromamba, mamba, conda and pixi is on PATH");
  await runInstaller(pixi, ["init", "-c", "conda-forge", folder], signal);
  const manifest = join(folder, "pixi.toml");
  await runInstaller(pixi, ["add", "--manifest-path", manifest, ...packages], signal);
  await Deno.symlink(".pixi/envs/default/bin", join(folder, "bin"));
}
