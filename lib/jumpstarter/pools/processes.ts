/** `process.jumpstarter.dev`: each member is a `jmp run` beside the operator. */
import { dirname } from "node:path";
import { SECOND } from "../../base/clock.ts";
import { UserError } from "../../base/errors.ts";
import { removeIfPresent } from "../../base/files.ts";
import { aborted } from "../../base/signal.ts";
import { CoordinationLease, Secret } from "../../gen/builtin.ts";
import { Exporter } from "../../gen/jumpstarter.ts";
import type { Labels } from "../../gen/resource.ts";
import type { Cache, Runtime } from "../../runtime/mod.ts";
import { ExporterProcess, findJmp, writeConfig } from "./exporter-process.ts";
import { isBusy, isLeased, type Workload } from "./model/member.ts";
import { PROCESS, processParameters } from "./model/process.ts";
import type { Recipe, Setup } from "./model/recipe.ts";
import { type Launch, lockOf, type Provisioner } from "./provisioner.ts";
import { openScratch, type Scratch } from "./scratch.ts";

/** For an exporter to unregister and close its drivers. */
const GRACE = 10 * SECOND;
/** At a stop the controller is going too, so there may be nobody to unregister from. */
const PARTING_GRACE = 2 * SECOND;

export class ProcessProvisioner implements Provisioner {
  readonly name = PROCESS;
  readonly #exporters: Cache<Exporter>;
  readonly #locks: Cache<CoordinationLease>;
  /** By the member's UID. */
  readonly #processes = new Map<string, ExporterProcess>();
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
    const moved = process.start.member.status?.endpoint !== member.status?.endpoint;
    if (process.start.config === launch.config) process.inputs = launch.inputs;
    else if (moved || !isBusy(member)) this.#stop(process, moved ? 0 : GRACE);
  }

  retire(member: Exporter): void {
    this.#processes.get(member.metadata.uid)?.retire();
  }

  /** SIGHUP would not do: an exporter whose lease is over already waits for another to end. */
  remove(member: Exporter): Promise<boolean> {
    const process = this.#processes.get(member.metadata.uid);
    if (process) this.#stop(process, GRACE);
    return Promise.resolve(!process);
  }

  async #start(member: Exporter, launch: Launch, signal: AbortSignal): Promise<void> {
    const { name, uid } = member.metadata;
    const jmp = await findJmp(this.runtime.env);
    const credentials = await this.#credentials(launch.recipe, signal);
    if (this.#closed) return;
    const file = await writeConfig((await this.#openScratch()).path, launch.config);
    await using undo = new AsyncDisposableStack();
    undo.defer(() => removeIfPresent(dirname(file)));
    // Nothing waits from here on, so whatever would stop the process finds it.
    if (this.#closed || this.#exporters.get(name)?.metadata.uid !== uid) return;
    const changed = (): void => this.#changed?.(name);
    const now = this.runtime.clock.now();
    const start = { ...launch, member, jmp, file, credentials, now, onExit: changed };
    this.#processes.set(uid, new ExporterProcess(start));
    undo.move();
    changed();
  }

  #openScratch(): Promise<Scratch> {
    return this.#scratch ??= openScratch().catch((error) => {
      this.#scratch = undefined;
      throw error;
    });
  }

  async #stop(process: ExporterProcess, grace: number): Promise<void> {
    const { name, uid } = process.start.member.metadata;
    const current = this.#exporters.get(name);
    // On SIGTERM an exporter runs its afterLease hook and gives up the lease, which must go on.
    const leased = current?.metadata.uid === uid && isLeased(current);
    await process.stop(leased ? "SIGKILL" : "SIGTERM", grace);
    if (this.#processes.get(uid) !== process) return;
    this.#processes.delete(uid);
    this.#changed?.(name);
  }

  /** Processes ride out a lost lock, as in an outage, and end only when another replica has it. */
  #yieldToLeader(): void {
    const holder = this.#locks.get(lockOf(PROCESS))?.spec?.holderIdentity;
    if (holder && holder !== this.runtime.identity && !this.#changed) this.#stopAll();
  }

  async #stopAll(): Promise<void> {
    await Promise.all([...this.#processes.values()].map((each) => this.#stop(each, PARTING_GRACE)));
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
