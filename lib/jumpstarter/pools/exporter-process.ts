/** One `jmp run`, with the private folder that holds its config. */
import { delimiter, dirname, join, resolve } from "node:path";
import { UserError } from "../../base/errors.ts";
import { findProgram, removeIfPresent, writePrivate } from "../../base/files.ts";
import { logger } from "../../base/log.ts";
import { Child, describeExit } from "../../base/process.ts";
import type { Exporter } from "../../gen/jumpstarter.ts";
import type { Labels } from "../../gen/resource.ts";
import type { Env } from "../../runtime/mod.ts";
import { withCause, type Workload } from "./model/member.ts";
import { complaintIn, processParameters } from "./model/process.ts";
import type { Launch } from "./provisioner.ts";

const log = logger("pools");

export interface Jmp {
  readonly program: string;
  /** Its own folder comes first, so that hooks find `j`. */
  readonly path: string;
}

export async function findJmp(env: Env): Promise<Jmp> {
  const folders = (env("PATH") ?? "/usr/local/bin:/usr/bin:/bin").split(delimiter).filter(Boolean);
  const given = env("ROLLCALL_JMP");
  const program = await findProgram(given ?? "jmp", given?.includes("/") ? ["."] : folders);
  if (!program) {
    throw new UserError(
      given
        ? `ROLLCALL_JMP names ${given}, which is not a program`
        : "jmp is not on the operator's PATH; install it, or name it in ROLLCALL_JMP",
    );
  }
  const home = dirname(await Deno.realPath(program));
  return { program, path: [home, ...folders.map((folder) => resolve(folder))].join(delimiter) };
}

/** Makes a member's folder below the parent, and answers with the path of the config in it. */
export async function writeConfig(parent: string, config: string): Promise<string> {
  const file = join(await Deno.makeTempDir({ dir: parent }), "config.yaml");
  await writePrivate(file, config);
  return file;
}

export interface Start extends Launch {
  readonly member: Exporter;
  readonly jmp: Jmp;
  /** From `writeConfig`. */
  readonly file: string;
  readonly credentials: Labels;
  readonly now: number;
  /** Called when it ends without having been stopped. */
  readonly onExit: () => void;
}

export class ExporterProcess {
  /** The latest inputs that gave the config that it runs with. */
  inputs: string;
  #workload: Workload;
  #retired = false;
  #stopped: Promise<void> | undefined;
  readonly #child: Child;

  constructor(readonly start: Start) {
    const { member, jmp, file, recipe, credentials, inputs, now } = start;
    const folder = dirname(file);
    this.inputs = inputs;
    this.#workload = { phase: "Running", since: now };
    this.#child = new Child(jmp.program, ["run", "--exporter-config", file], {
      cwd: folder,
      clearEnv: true,
      env: {
        PATH: jmp.path,
        HOME: folder,
        TMPDIR: folder,
        LANG: "C.UTF-8",
        COLUMNS: "1000", // Keeps each message on one line.
        PYTHONUNBUFFERED: "1",
        ...processParameters(recipe).env,
        ...credentials,
      },
    });
    log.info("started an exporter", { exporter: member.metadata.name, pid: this.#child.pid });
    this.#child.exited.then((status) => this.#noteExit(status));
  }

  get workload(): Workload {
    return { ...this.#workload, stopping: this.#stopped !== undefined };
  }

  /** On SIGHUP, `jmp` exits once it has run the afterLease hook of the lease that it is in. */
  retire(): void {
    if (!this.#retired) this.#child.kill("SIGHUP");
    this.#retired = true;
  }

  /** Ends it and removes its folder. It never fails. */
  stop(signal: Deno.Signal, grace: number): Promise<void> {
    const { member, file } = this.start;
    return this.#stopped ??= this.#child.stop(signal, grace)
      .then(() => removeIfPresent(dirname(file)))
      .catch((error) => {
        log.warn("cannot remove an exporter's folder", { exporter: member.metadata.name, error });
      });
  }

  /** `jmp run` exits with 0 even when it gives up, so any exit that nobody asked for is a failure. */
  #noteExit(status: Deno.CommandStatus): void {
    if (this.#stopped) return;
    const { member, token, credentials, onExit } = this.start;
    if (this.#retired) {
      this.#workload = { ...this.#workload, phase: "Succeeded" };
    } else {
      const secrets = [token, ...Object.values(credentials)];
      const complaint = status.signal ? "" : complaintIn(this.#child.tail, secrets);
      const cause = withCause(`jmp ended with ${describeExit(status)}`, complaint);
      this.#workload = { ...this.#workload, phase: "Failed", cause };
      log.warn("an exporter ended", { exporter: member.metadata.name, cause });
    }
    onExit();
  }
}
