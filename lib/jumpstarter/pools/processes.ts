/** `process.jumpstarter.dev`: each member is a `jmp run` beside the operator. */
import { delimiter, dirname, join, resolve } from "node:path";
import { SECOND } from "../../base/clock.ts";
import { UserError } from "../../base/errors.ts";
import { findProgram, removeIfPresent, writePrivate } from "../../base/files.ts";
import { logger } from "../../base/log.ts";
import { Child, describeExit } from "../../base/process.ts";
import { aborted } from "../../base/signal.ts";
import { CoordinationLease, Secret } from "../../gen/builtin.ts";
import { Exporter } from "../../gen/jumpstarter.ts";
import type { Labels } from "../../gen/resource.ts";
import type { Cache, Runtime } from "../../runtime/mod.ts";
import { isBusy, isLeased, withCause, type Workload } from "./model/member.ts";
import { complaintIn, PROCESS, processParameters } from "./model/process.ts";
import type { Recipe, Setup } from "./model/recipe.ts";
import { type Launch, lockOf, type Provisioner } from "./provisioner.ts";
import { openScratch, type Scratch } from "./scratch.ts";

const log = logger("pools");

/** For an exporter to unregister and close its drivers. */
const GRACE = 10 * SECOND;
/** At a stop the controller is going too, so there may be nobody to unregister from. */
const PARTING_GRACE = 2 * SECOND;

interface Process {
  readonly member: Exporter;
  readonly child: Child;
  readonly folder: string;
  readonly config: string;
  /** Resolves when `workload` shows the end. */
  readonly ended: Promise<void>;
  inputs: string;
  workload: Workload;
  retired?: boolean;
  stopped?: Promise<void>;
}

export class ProcessProvisioner implements Provisioner {
  readonly name = PROCESS;
  readonly #exporters: Cache<Exporter>;
  readonly #locks: Cache<CoordinationLease>;
  /** By the member's UID. */
  readonly #processes = new Map<string, Process>();
  #scratch: Promise<Scratch> | undefined;
  #changed: ((member: string) => void) | undefined;
  #closed = false;

  constructor(readonly runtime: Runtime) {
    this.#exporters = runtime.cache(Exporter, runtime.namespace);
    this.#locks = runtime.cache(CoordinationLease, runtime.namespace, {
      fieldSelector: `metadata.name=${lockOf(PROCESS)}`,
      optional: true,
    });
  }

  setup(recipe: Recipe): Setup {
    return { drivers: recipe.drivers, hooks: processParameters(recipe).hooks ?? undefined };
  }

  workloadOf(member: Exporter): Workload | undefined {
    return this.#processes.get(member.metadata.uid)?.workload;
  }

  lead(changed: (member: string) => void): Disposable {
    this.#changed = changed;
    return {
      [Symbol.dispose]: () => {
        this.#changed = undefined;
        this.#yieldToLeader();
      },
    };
  }

  async run(signal: AbortSignal): Promise<void> {
    using _members = this.#exporters.subscribe((after, before) => {
      const process = before && this.#processes.get(before.metadata.uid);
      if (process && after?.metadata.uid !== before.metadata.uid) this.#stop(process, GRACE);
    });
    using _lock = this.#locks.subscribe(() => this.#yieldToLeader());
    await aborted(signal);
    this.#closed = true;
    await this.#stopAll();
    await using _scratch = await this.#scratch?.catch(() => undefined);
  }

  isCurrent(member: Exporter, inputs: string): boolean {
    return this.#closed || this.#processes.get(member.metadata.uid)?.inputs === inputs;
  }

  async launch(member: Exporter, launch: Launch, signal: AbortSignal): Promise<undefined> {
    const process = this.#processes.get(member.metadata.uid);
    if (!process) return void await this.#start(member, launch, signal);
    // `jmp` reads its config once. A lease is cut short for a new one only if the old cannot work.
    const moved = process.member.status?.endpoint !== member.status?.endpoint;
    if (process.config === launch.config) process.inputs = launch.inputs;
    else if (moved || !isBusy(member)) this.#stop(process, moved ? 0 : GRACE);
  }

  retire(member: Exporter): void {
    const process = this.#processes.get(member.metadata.uid);
    if (!process || process.retired) return;
    process.retired = true;
    process.child.kill("SIGHUP");
  }

  /** SIGHUP would not do: an exporter whose lease is over already waits for another to end. */
  remove(member: Exporter): Promise<boolean> {
    const process = this.#processes.get(member.metadata.uid);
    if (process) this.#stop(process, GRACE);
    return Promise.resolve(!process);
  }

  async #start(member: Exporter, launch: Launch, signal: AbortSignal): Promise<void> {
    const { recipe, config, token, inputs } = launch;
    const { name, uid } = member.metadata;
    const { program, path } = await this.#findJmp();
    const credentials = await this.#credentials(recipe, signal);
    if (this.#closed) return;
    const scratch = await (this.#scratch ??= openScratch());
    const folder = await Deno.makeTempDir({ dir: scratch.path });
    await using undo = new AsyncDisposableStack();
    undo.defer(() => removeIfPresent(folder));
    const file = join(folder, "config.yaml");
    await writePrivate(file, config);
    if (this.#closed || this.#exporters.get(name)?.metadata.uid !== uid) return;
    const child = new Child(program, ["run", "--exporter-config", file], {
      cwd: folder,
      clearEnv: true,
      env: {
        PATH: path,
        HOME: folder,
        TMPDIR: folder,
        LANG: "C.UTF-8",
        COLUMNS: "1000", // Keeps each message on one line.
        PYTHONUNBUFFERED: "1",
        ...processParameters(recipe).env,
        ...credentials,
      },
    });
    undo.move();
    log.info("started an exporter", { exporter: name, pid: child.pid });
    const secrets = [token, ...Object.values(credentials)];
    const process: Process = {
      member,
      child,
      folder,
      config,
      inputs,
      workload: { phase: "Running", since: this.runtime.clock.now() },
      ended: child.exited.then((status) => this.#noteExit(process, status, secrets)),
    };
    this.#processes.set(uid, process);
    this.#changed?.(name);
  }

  /** `jmp run` exits with 0 even when it gives up, so any exit that nobody asked for is a failure. */
  #noteExit(process: Process, status: Deno.CommandStatus, secrets: readonly string[]): void {
    if (process.stopped) return;
    const { name } = process.member.metadata;
    const complaint = status.signal ? "" : complaintIn(process.child.tail, secrets);
    const cause = withCause(`jmp ended with ${describeExit(status)}`, complaint);
    const outcome = process.retired
      ? { phase: "Succeeded" } as const
      : { phase: "Failed", cause } as const;
    process.workload = { ...process.workload, ...outcome };
    if (!process.retired) log.warn("an exporter ended", { exporter: name, cause });
    this.#changed?.(name);
  }

  #stop(process: Process, grace: number): Promise<void> {
    const { name, uid } = process.member.metadata;
    const current = this.#exporters.get(name);
    // On SIGTERM an exporter runs its afterLease hook and gives up the lease, which must go on.
    const signal = current?.metadata.uid === uid && isLeased(current) ? "SIGKILL" : "SIGTERM";
    process.workload = { ...process.workload, stopping: true };
    return process.stopped ??= (async () => {
      await process.child.stop(signal, grace);
      await process.ended;
      await removeIfPresent(process.folder).catch((error) => {
        log.warn("cannot remove an exporter's folder", { exporter: name, error });
      });
      this.#processes.delete(uid);
      this.#changed?.(name);
    })();
  }

  /** Processes ride out a lost lock, as in an outage, and end only when another replica has it. */
  #yieldToLeader(): void {
    const holder = this.#locks.get(lockOf(PROCESS))?.spec?.holderIdentity;
    if (holder && holder !== this.runtime.identity && !this.#changed) this.#stopAll();
  }

  async #stopAll(): Promise<void> {
    await Promise.all([...this.#processes.values()].map((each) => this.#stop(each, PARTING_GRACE)));
  }

  /** Its own folder leads the PATH, so that hooks find `j`. */
  async #findJmp(): Promise<{ program: string; path: string }> {
    const { env } = this.runtime;
    const folders = (env("PATH") ?? "/usr/local/bin:/usr/bin:/bin").split(delimiter).filter(
      Boolean,
    );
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

  async #credentials({ targetClass }: Recipe, signal: AbortSignal): Promise<Labels> {
    const name = targetClass.credentialsSecretRef?.name;
    if (!name) return {};
    const secret = await this.runtime.kube.api(Secret, this.runtime.namespace).find(name, signal);
    if (!secret) throw new UserError(`The class's credentials Secret ${name} does not exist`);
    const decoder = new TextDecoder();
    const entries = Object.entries(secret.data ?? {})
      .map(([key, value]) => [key, decoder.decode(Uint8Array.fromBase64(value))] as const);
    const binary = entries.find(([, value]) => value.includes("\0"));
    if (binary) throw new UserError(`Key ${binary[0]} of Secret ${name} is not text`);
    return Object.fromEntries(entries);
  }
}
