/** `deno task bundle [FILE]`: all of rollcall as one script, by default dist/rollcall.js. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf, UserError } from "../lib/base/errors.ts";
import { runToEnd } from "../lib/base/process.ts";
import { NEVER } from "../lib/base/signal.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const DIST: string = join(ROOT, "dist");

/**
 * What the script, the binary and the image may do. Users choose the hosts, files and programs
 * (kubeconfigs, credential plugins, `local`), and children inherit the environment, so those
 * cannot be listed. Native code and remote imports stay forbidden.
 */
export const PERMISSIONS: readonly string[] = [
  "--no-prompt",
  // Net, read, write and env, in short because Linux cuts a script's first line at 255 bytes.
  "-NRWE",
  "--allow-run",
  "-S=homedir,uid,osRelease", // The Bolt driver names the system in its greeting.
];

/** Keeps out whatever project the script happens to lie in, and the packages that it names. */
export const ALONE: readonly string[] = ["--no-config", "--no-remote", "--no-npm"];

/** V8 otherwise sizes its heap by the machine, and keeps far more than a large lab's live data. */
export const HEAP = "--v8-flags=--max-semi-space-size=4,--heap-growing-percent=30";

/** Writes an executable script, which `deno` runs under `PERMISSIONS`. */
export async function bundle(path: string, deno = "deno"): Promise<void> {
  const code = link(await chunks());
  const command = ["/usr/bin/env -S", deno, "run --ext=js", HEAP, ...ALONE, ...PERMISSIONS];
  await Deno.mkdir(dirname(path), { recursive: true });
  await Deno.writeTextFile(`${path}.new`, `#!${command.join(" ")}\n${code}`, { mode: 0o755 });
  await Deno.rename(`${path}.new`, path);
}

/** The program cut at its dynamic imports, as CommonJS modules by their relative paths. */
async function chunks(): Promise<Map<string, string>> {
  await using stack = new AsyncDisposableStack();
  const scratch = await Deno.makeTempDir({ prefix: "rollcall-bundle-" });
  stack.defer(() => Deno.remove(scratch, { recursive: true }));
  const [split, common] = [join(scratch, "split"), join(scratch, "common")];
  const build = (...args: string[]): Promise<string> => runDeno(["bundle", "--quiet", ...args]);
  // Only ES modules can be split, and only CommonJS can be loaded from a string.
  await build("--frozen-lockfile", "--code-splitting", `--outdir=${split}`, "lib/cli/main.ts");
  const names = readdirSync(split).sort();
  const files = names.map((name) => join(split, name));
  for (const file of files) {
    // Deno's stand-in for `require` wants a URL, which a string has not.
    const standIn = "__deno_internal_createRequire(import.meta.url)";
    writeFileSync(file, readFileSync(file, "utf8").replace(standIn, "process.getBuiltinModule"));
  }
  await build(
    "--no-config",
    "--minify",
    "--format=cjs",
    "--inline-imports=false",
    `--outdir=${common}`,
    ...files,
  );
  return new Map(names.map((name) => [`./${name}`, readFileSync(join(common, name), "utf8")]));
}

/**
 * Keeps each chunk as a string until it is imported. As code, all of it would be parsed and every
 * Node module loaded at each start, which triples the time that `--help` takes.
 */
function link(chunks: ReadonlyMap<string, string>): string {
  const sources = [...chunks].map(([name, code]) => {
    const own = (call: string, path: string): string => chunks.has(path) ? `load("${path}")` : call;
    const body = code.replace(/\bimport\("(.*?)"\)/g, own);
    return [name, `"use strict";${body}\n//# sourceURL=rollcall/${name.slice(2)}`];
  });
  return `const sources = new Map(${JSON.stringify(sources)});
const modules = new Map();
const load = async (name) => require(name);
function require(name) {
  if (!sources.has(name)) return process.getBuiltinModule(name);
  if (!modules.has(name)) {
    const module = { exports: {} };
    modules.set(name, module);
    new Function("module", "require", "load", sources.get(name))(module, require, load);
  }
  return modules.get(name).exports;
}
Deno.exit(await require("./main.js").main(Deno.args));
`;
}

/** Runs this same Deno in the checkout, and gives its output. */
export async function runDeno(args: readonly string[]): Promise<string> {
  const { success, stdout, stderr } = await runToEnd(Deno.execPath(), args, { cwd: ROOT }, NEVER);
  if (!success) throw new UserError(`deno ${args[0]} failed:\n${stderr.trim()}`);
  return stdout;
}

/** The body of a task that takes a path. `deno task` has left the folder that it was typed in. */
export async function task(
  usual: () => string,
  work: (path: string) => Promise<string>,
): Promise<void> {
  try {
    const [given, ...rest] = Deno.args;
    if (given?.startsWith("-") || rest.length > 0) throw new UserError("Give one path, or none.");
    console.log("%s", await work(given ? resolve(Deno.env.get("INIT_CWD") ?? "", given) : usual()));
  } catch (error) {
    console.error("%s", messageOf(error));
    Deno.exitCode = 1;
  }
}

if (import.meta.main) {
  await task(() => join(DIST, "rollcall.js"), async (path) => {
    await bundle(path);
    return `Wrote ${path}`;
  });
}
