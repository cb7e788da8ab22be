/** Two replicas of the operator on one timeline, and the record of what befalls them. */
import { Broadcast } from "../../lib/base/channel.ts";
import { MINUTE, SECOND } from "../../lib/base/clock.ts";
import { ensure } from "../../lib/base/collections.ts";
import { messageOf } from "../../lib/base/errors.ts";
import { NEVER, onAbort } from "../../lib/base/signal.ts";
import { type Task, TaskGroup } from "../../lib/base/tasks.ts";
import type { KubeRequest, Transport } from "../../lib/kube/transport.ts";
import { isWrite } from "../support/faults.ts";
import type { OperatorSetup } from "../support/operator.ts";
import type { Role } from "./plan.ts";
import { Random } from "./random.ts";
import { Replica, type Surroundings } from "./replica.ts";
import { Timeline } from "./timeline.ts";

/** A wait fails once both have passed: Kubernetes' own controllers keep real time. */
const PATIENCE = { simulated: 5 * MINUTE, real: MINUTE };
/** A replica that never stops writing stops simulated time. */
const LONGEST_WAIT = 10 * MINUTE;
const SILENCE = 10 * SECOND;

const LOCK = /coordination\.k8s\.io\/.*\/leases\/(?!rollcall-(?:replica|dial)-)([^?]+)/;

/** All writes but those that go on at rest: locks, replicas' records and `lastSeen`. */
export function isWork(request: KubeRequest): boolean {
  const { path, body = "" } = request;
  if (!isWrite(request) || /"status":\{"lastSeen":"[^"]*"\}/.test(body)) return false;
  return !path.includes("coordination.k8s.io") || (path + body).includes("rollcall-dial-");
}

export class Fleet implements Surroundings, AsyncDisposable {
  readonly time: Timeline;
  readonly replicas = new Set<Replica>();
  /** Sent before each write that is work. */
  readonly writing = new Broadcast<[Replica, KubeRequest]>();
  readonly violated = new Broadcast<[string]>();
  readonly violations: string[] = [];
  journal: string[] = [];
  random = new Random("start");
  /** Writes that were work and reached the API server. */
  writes = 0;
  readonly #holders = new Map<string, Replica>();
  readonly #routers = new Map<string, Promise<Replica>>();
  readonly #tasks = new TaskGroup(NEVER);
  #started = 0;
  #began = 0;
  #lastWrite = 0;

  constructor(readonly setup: OperatorSetup, readonly transport: Transport, lull: number) {
    this.time = new Timeline(lull);
  }

  /** Both start at once, so they have to agree on keys and on who leads. */
  async start(signal: AbortSignal): Promise<void> {
    await Promise.all([this.add(), this.add()]);
    await this.until("nobody leads", () => this.serving("leader").length > 0, signal);
  }

  async add(): Promise<void> {
    const replica = new Replica(`r${++this.#started}`, this);
    this.replicas.add(replica);
    await replica.start(this.setup);
    this.note(`${replica.name} is ready`);
  }

  kill(replica: Replica): void {
    this.replicas.delete(replica);
    const stopped = replica.kill();
    this.spawn(() => stopped);
  }

  /** Starts the record of a seed. */
  begin(seed: number): void {
    this.random = new Random(`choices ${seed}`);
    this.journal = [];
    this.writes = 0;
    this.#routers.clear();
    this.#began = this.time.now;
    for (const { faults } of this.replicas) faults.forget();
  }

  get elapsed(): number {
    return this.time.now - this.#began;
  }

  note(text: string): void {
    this.journal.push(`${(this.elapsed / SECOND).toFixed(2).padStart(7)} ${text}`);
  }

  violate(text: string): void {
    if (this.violations.includes(text)) return;
    this.note(`VIOLATION: ${text}`);
    this.violations.push(text);
    this.violated.send(text);
  }

  /** Runs a task until it ends or the fleet does. Its failure is a violation. */
  spawn(task: Task): void {
    this.#tasks.spawn((signal) =>
      task(signal).catch((error) => signal.aborted || this.violate(messageOf(error)))
    );
  }

  leads(replica: Replica): boolean {
    return this.#holders.values().some((holder) => holder === replica);
  }

  /** The replicas that take calls. The leader is the last to have written the first lock by name. */
  serving(role: Role | "both" = "both"): Replica[] {
    const leader = this.#holders.get([...this.#holders.keys()].sort()[0] ?? "");
    return [...this.replicas].filter((replica) =>
      replica.state !== "starting" &&
      (role === "both" || (role === "leader") === (replica === leader))
    );
  }

  /** Where a load balancer might send a call. */
  async pick(signal: AbortSignal, role?: Role): Promise<Replica> {
    await this.until("no replica serves", () => this.serving(role).length > 0, signal);
    return this.random.pick(this.serving(role));
  }

  /** Either replica, but the same one for both ends of a tunnel, as a router's own address is. */
  routerFor(token: string): Promise<Replica> {
    // Not under either end's signal, or one end's leaving would fail the other.
    return ensure(this.#routers, token, () => this.pick(this.#tasks.signal));
  }

  /** Waits for a condition, and throws the complaint when patience runs out. */
  async until(
    complaint: string | (() => string),
    holds: () => boolean,
    signal: AbortSignal,
  ): Promise<void> {
    signal.throwIfAborted();
    if (holds()) return;
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const [simulated, real] = [this.time.now, performance.now()];
    using _abort = onAbort(signal, () => reject(signal.reason));
    using _beats = this.time.beats.subscribe(() => {
      if (holds()) return resolve();
      const waited = performance.now() - real;
      const late = this.time.now - simulated > PATIENCE.simulated && waited > PATIENCE.real;
      if (!late && waited < LONGEST_WAIT) return;
      reject(new Error(typeof complaint === "string" ? complaint : complaint()));
    });
    await promise;
  }

  /** Waits until nothing is amiss, both replicas see, and neither has written for a while. */
  async settle(amiss: () => string | undefined, signal: AbortSignal): Promise<void> {
    let since = this.time.now;
    const trouble = (): string | undefined =>
      amiss() ??
        (this.serving().filter(({ sighted }) => sighted).length < 2
          ? "a replica has not got its watches back"
          : undefined);
    await this.until(() => trouble() ?? "writes do not fall to zero", () => {
      if (amiss() !== undefined) since = this.time.now;
      return this.time.now - Math.max(since, this.#lastWrite) >= SILENCE && !trouble();
    }, signal);
  }

  asking(replica: Replica, request: KubeRequest): void {
    if (isWork(request)) this.writing.send(replica, request);
  }

  answered(replica: Replica, request: KubeRequest, status: number): void {
    const { method, path, body = "" } = request;
    const lock = method === "PATCH" && status === 200 ? LOCK.exec(path)?.[1] : undefined;
    if (lock && this.#holders.get(lock) !== replica) {
      this.#holders.set(lock, replica);
      this.note(`${replica.name} holds ${lock}`);
    }
    if (!isWork(request)) return;
    this.writes++;
    this.#lastWrite = this.time.now;
    const object = path.replace(/^.*\/namespaces\/[^/]+\/|\?.*/g, "");
    const content = object.startsWith("secrets") ? "" : body.slice(0, 400);
    this.note(`${replica.name} ${method} ${object} ${status} ${content}`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _time = this.time;
    const stopped = [...this.replicas].map((replica) => replica.kill());
    for (const result of await Promise.allSettled(stopped)) {
      if (result.status === "rejected") this.violate(messageOf(result.reason));
    }
    await this.#tasks[Symbol.asyncDispose]();
  }
}
