/** Finds Jumpstarter's command line, and installs it if the machine lacks it. */
import { join } from "node:path";
import { UserError } from "../base/errors.ts";
import { findProgram } from "../base/files.ts";
import { runToEnd } from "../base/process.ts";
import { cached, installed, runInstaller } from "./cache.ts";

const JMP_VERSION = "0.9.0";

/** `jmp run` needs the composite driver, which the command line's package does not bring. */
const PACKAGES = ["jumpstarter-cli", "jumpstarter-driver-power", "jumpstarter-driver-composite"];

const OLDEST_PYTHON = "3.11";
const PYTHONS = ["python3", "python3.14", "python3.13", "python3.12", "python3.11", "python"];

/** From PATH, else from the cache. Throws a `UserError` if it cannot be installed. */
export async function findJmp(signal: AbortSignal): Promise<string> {
  return await findInstalledJmp() ?? await installJmp(JMP_VERSION, signal);
}

/** As `findJmp`, but installs nothing. */
export async function findInstalledJmp(): Promise<string | undefined> {
  const folder = await cached(`jmp-${JMP_VERSION}`);
  return await findProgram("jmp") ?? (folder && join(folder, "bin", "jmp"));
}

/** One release of `jmp`, in a virtual environment of its own. */
export async function installJmp(version: string, signal: AbortSignal): Promise<string> {
  const requirements = PACKAGES.map((name) => `${name}==${version}`);
  const install = async (folder: string): Promise<void> => {
    const python = join(folder, "bin", "python");
    const uv = await findProgram("uv");
    if (uv) {
      await runInstaller(uv, ["venv", "--no-project", "-p", `>=${OLDEST_PYTHON}`, folder], signal);
      // Unlike pip, uv leaves compiling to the first runs, which then take several times as long.
      const args = ["pip", "install", "--compile-bytecode", "-p", python, ...requirements];
      return await runInstaller(uv, args, signal);
    }
    await runInstaller(await findPython(signal), ["-m", "venv", folder], signal);
    const pip = ["-m", "pip", "install", "--compile", "--no-input", "--disable-pip-version-check"];
    await runInstaller(python, [...pip, ...requirements], signal);
  };
  return join(await installed(`jmp-${version}`, install, signal), "bin", "jmp");
}

async function findPython(signal: AbortSignal): Promise<string> {
  const check = `import sys; sys.exit(sys.version_info < (${OLDEST_PYTHON.replace(".", ", ")}))`;
  for (const name of PYTHONS) {
    const python = await findProgram(name);
    if (python && (await runToEnd(python, ["-c", check], {}, signal)).success) return python;
  }
  throw new UserError(`neither uv nor Python ${OLDEST_PYTHON} or later is on PATH`);
}
