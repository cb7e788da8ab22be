/** The user's cache of installed tools. */
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { SECOND } from "../base/clock.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { lock, readIfPresent, removeIfPresent } from "../base/files.ts";
import { describeExit, runToEnd } from "../base/process.ts";

/** Written last, so that a folder without it is the remains of an interrupted installation. */
const COMPLETE = ".complete";

function cacheDir(): string {
  const shared = Deno.env.get("XDG_CACHE_HOME") || join(homedir(), ".cache");
  return resolve(Deno.env.get("ROLLCALL_CACHE") || join(shared, "rollcall"));
}

/** The cache's folder of this name, if it has been installed. */
export async function cached(name: string): Promise<string | undefined> {
  const folder = join(cacheDir(), name);
  if (await readIfPresent(join(folder, COMPLETE)) !== undefined) return folder;
}

/**
 * The cache's folder of this name, which `install` creates the first time. Other processes wait
 * their turn. It is filled in place, because conda and Python environments cannot be moved.
 */
export async function installed(
  name: string,
  install: (folder: string) => Promise<void>,
  signal: AbortSignal,
): Promise<string> {
  const folder = join(cacheDir(), name);
  if (await cached(name)) return folder;
  await Deno.mkdir(cacheDir(), { recursive: true }).catch((error) => {
    throw new UserError(`Cannot make the cache (${messageOf(error)}); set ROLLCALL_CACHE.`);
  });
  using _progress = showProgress(`Installing ${name} into ${cacheDir()}`);
  using _lock = await lock(`${folder}.lock`, signal);
  if (await cached(name)) return folder;
  await removeIfPresent(folder);
  await install(folder);
  await Deno.writeTextFile(join(folder, COMPLETE), "");
  return folder;
}

/** Says what is going on, and then every ten seconds that it still is. */
function showProgress(what: string): Disposable {
  console.error("%s", `${what} (only this once)...`);
  let seconds = 0;
  const timer = setInterval(() => console.error(`  still at it, ${seconds += 10} s`), 10 * SECOND);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

/** Runs one step of an installation. A failure is a `UserError` that quotes the installer. */
export async function runInstaller(
  program: string,
  args: readonly string[],
  signal: AbortSignal,
): Promise<void> {
  const output = await runToEnd(program, args, { env: { NO_COLOR: "1" } }, signal);
  if (output.success) return;
  const said = (output.stderr.trim() || output.stdout.trim()).replace(/\s+/g, " ").slice(-400);
  throw new UserError(`${basename(program)} failed with ${describeExit(output)}: ${said}`);
}
