/** A namespace on the real API server with a kubelet, doubles and an operator. */
import assert from "node:assert/strict";
import { type Clock, SECOND, systemClock } from "../../../lib/base/clock.ts";
import { NEVER } from "../../../lib/base/signal.ts";
import { KubeEvent, type Pod, Service } from "../../../lib/gen/builtin.ts";
import { MemgraphCluster } from "../../../lib/gen/memgraph.ts";
import type { Draft, Kind, Resource } from "../../../lib/gen/resource.ts";
import type { Api } from "../../../lib/kube/api.ts";
import type { Patch } from "../../../lib/kube/patch.ts";
import { compileSelector, matches } from "../../../lib/kube/selector.ts";
import { conditionOf } from "../../../lib/runtime/conditions.ts";
import { type TestCluster, testCluster } from "../../support/cluster.ts";
import { Faults } from "../../support/faults.ts";
import { type RunningOperator, startOperator } from "../../support/operator.ts";
import { eventually } from "../../support/wait.ts";
import { Double } from "./double.ts";
import { isReady, Kubelet } from "./kubelet.ts";

export const HEALTHY = {
  Ready: "True MainElected",
  Converged: "True AllInstancesRegistered",
  Updated: "True AllPodsUpdated",
};

/** Hurries polls and retries, which have jitter, and leaves deadlines, which are whole seconds. */
export class HurriedClock implements Clock {
  readonly now = systemClock.now;
  readonly monotonic = systemClock.monotonic;
  /** Replaces the 5 s that a coordinator has to answer. */
  patience = 60 * SECOND;

  after(delay: number, callback: () => void): Disposable {
    const hurried = delay % SECOND === 0 ? delay : Math.max(delay / 200, 20);
    return systemClock.after(delay === 5 * SECOND ? this.patience : hurried, callback);
  }
}

/** One MemgraphCluster and the double of its coordinators. */
export class Subject {
  /** Accepted commands and `DELETE <pod>`, in order. */
  readonly history: string[];
  /** The most pods that were not ready at once, when one was deleted. */
  mostDown = 0;

  constructor(readonly world: World, readonly name: string, readonly double: Double) {
    this.history = double.log;
    world.kubelet.pods.subscribe((after, before) => this.#follow(after, before));
  }

  get api(): Api<MemgraphCluster> {
    return this.world.api(MemgraphCluster);
  }

  create(spec: Patch<MemgraphCluster["spec"]> = {}): Promise<MemgraphCluster> {
    return this.api.create(
      { metadata: { name: this.name }, spec } as Draft<MemgraphCluster>,
      NEVER,
    );
  }

  read(): Promise<MemgraphCluster> {
    return this.api.get(this.name, NEVER);
  }

  edit(spec: Patch<MemgraphCluster["spec"]>): Promise<MemgraphCluster> {
    return this.api.patch(this.name, { spec }, NEVER);
  }

  annotate(key: string, value: string | null): Promise<MemgraphCluster> {
    return this.api.patch(this.name, { metadata: { annotations: { [key]: value } } }, NEVER);
  }

  /** Waits for status fields and conditions (as `True MainElected`) of the latest generation. */
  shows(expected: Readonly<Record<string, unknown>>): Promise<MemgraphCluster> {
    return eventually(async () => {
      const cluster = await this.read();
      const shown: Record<string, unknown> = { ...cluster.status };
      for (const { type, status, reason, observedGeneration } of cluster.status?.conditions ?? []) {
        if (observedGeneration === cluster.metadata.generation) shown[type] = `${status} ${reason}`;
      }
      const actual = Object.fromEntries(Object.keys(expected).map((key) => [key, shown[key]]));
      assert.deepEqual(actual, expected);
      return cluster;
    });
  }

  /** Waits for a condition's message. */
  says(type: string, pattern: RegExp): Promise<void> {
    return eventually(async () => {
      assert.match(conditionOf((await this.read()).status, type)?.message ?? "", pattern);
    });
  }

  /** Waits until so many whole passes have asked the coordinators. */
  async passes(count: number): Promise<void> {
    const start = [...this.double.looks];
    await eventually(() => {
      assert.ok(this.double.looks.some((looks, id) => looks > (start[id] ?? 0) + count));
    });
  }

  /** The reasons of its Events, oldest first. */
  async events(): Promise<string[]> {
    const fieldSelector = `involvedObject.kind=MemgraphCluster,involvedObject.name=${this.name}`;
    const { items } = await this.world.api(KubeEvent).list({ fieldSelector }, NEVER);
    return items.map(({ reason = "" }) => reason);
  }

  /** Waits until the Service with this suffix selects exactly these pods. */
  async routes(suffix: "rw" | "ro", expected: readonly string[]): Promise<void> {
    const { spec } = await this.world.api(Service).get(`${this.name}-${suffix}`, NEVER);
    const selector = compileSelector({ matchLabels: spec?.selector });
    await eventually(() => {
      const pods = this.#pods().filter(({ metadata }) => matches(selector, metadata.labels));
      assert.deepEqual(pods.map(({ metadata }) => metadata.name).sort(), expected);
    });
  }

  #pods(): Pod[] {
    return [...this.world.kubelet.pods.values()].filter((pod) => this.#memberIn(pod));
  }

  #memberIn({ metadata }: Pod): string | undefined {
    const [, role, n] =
      new RegExp(`^${this.name}-(coordinator|data)-(\\d+)$`).exec(metadata.name) ??
        [];
    return role && `${role === "data" ? "instance" : role}_${n}`;
  }

  /** A member stops with its pod, the others replace it as they would, and it is up once ready. */
  #follow(after: Pod | undefined, before: Pod | undefined): void {
    const { double } = this;
    const pod = after ?? before;
    const member = pod && this.#memberIn(pod);
    if (!member) return;
    if (isReady(after) && !isReady(before)) double.down.delete(member);
    if (after) return;
    this.history.push(`DELETE ${pod.metadata.name}`);
    double.down.add(member);
    this.mostDown = Math.max(this.mostDown, double.down.size);
    if (member === double.main) double.failOver();
    if (member === `coordinator_${double.leader}`) double.electLeader();
  }
}

export class World implements AsyncDisposable {
  readonly clock = new HurriedClock();
  readonly faults = new Faults();
  readonly kubelet: Kubelet;
  readonly #doubles: Double[] = [];
  readonly #stack = new AsyncDisposableStack();

  private constructor(readonly cluster: TestCluster, readonly namespace: string) {
    this.kubelet = this.#stack.use(new Kubelet(cluster.kube, namespace));
  }

  static async open(cluster?: TestCluster): Promise<World> {
    cluster ??= await testCluster();
    return new World(cluster, await cluster.namespace());
  }

  /** Keeps an operator's connections on loopback. */
  get env(): Record<string, string> {
    return { ROLLCALL_MEMGRAPH_HOSTS: this.#doubles.map(({ hosts }) => hosts).join() };
  }

  get args(): string[] {
    return [`--watch-namespace=${this.namespace}`, "--leader-elect=false"];
  }

  api<T extends Resource>(kind: Kind<T>): Api<T> {
    return this.cluster.kube.api(kind, this.namespace);
  }

  /** Prepares a double. The operator learns of it when it starts. */
  async subject(name = "db", coordinators = 3): Promise<Subject> {
    const hostOf = (id: number): string =>
      `${name}-coordinator-${id}.${name}-coordinator.${this.namespace}.svc.cluster.local`;
    const double = this.#stack.use(await Double.start(hostOf, coordinators));
    this.#doubles.push(double);
    return new Subject(this, name, double);
  }

  async operate(): Promise<RunningOperator> {
    const { cluster, namespace, args, env, clock, faults: { wrap: wrapTransport } } = this;
    const controllers = "memgraph";
    return this.#stack.use(
      await startOperator({ cluster, namespace, controllers, args, env, clock, wrapTransport }),
    );
  }

  /** Starts the operator and a cluster `db`, waits until all is well, and clears the history. */
  async settled(spec: Patch<MemgraphCluster["spec"]> = {}, coordinators = 3): Promise<Subject> {
    const db = await this.subject("db", coordinators);
    await this.operate();
    await db.create(spec);
    await db.shows(HEALTHY);
    db.history.length = db.double.received.length = 0;
    return db;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#stack.disposeAsync();
  }
}
