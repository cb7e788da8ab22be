/** A lab of two boards and a pool. It plays one seed after another, each from rest to rest. */
import { SECOND } from "../../lib/base/clock.ts";
import { NEVER, Scope } from "../../lib/base/signal.ts";
import { together } from "../../lib/base/tasks.ts";
import { KubeEvent, Pod, Secret, ServiceAccount } from "../../lib/gen/builtin.ts";
import { type Exporter, Lease } from "../../lib/gen/jumpstarter.ts";
import type { Draft, Kind, Labels, Resource } from "../../lib/gen/resource.ts";
import { ExporterSet, VirtualTargetClass } from "../../lib/gen/virtualtarget.ts";
import { type Api, groupPath } from "../../lib/kube/api.ts";
import { ignoreNotFound } from "../../lib/kube/errors.ts";
import type { Transport } from "../../lib/kube/transport.ts";
import { type Account, enrol } from "../support/actors.ts";
import type { TestCluster } from "../support/cluster.ts";
import { Board } from "./board.ts";
import { Fleet } from "./fleet.ts";
import { Holder } from "./holder.ts";
import { isMember, Observer } from "./observer.ts";
import { type FaultPlan, type LabPlan, labPlan, type LeasePlan } from "./plan.ts";
import { Storm } from "./storm.ts";
import { Tunnels } from "./tunnels.ts";

const LULL = 3;
const POOL = "pool";

export interface LabCounts {
  readonly grants: number;
  readonly tunnels: number;
  readonly hits: readonly FaultPlan["kind"][];
}

export class Lab implements AsyncDisposable {
  readonly fleet: Fleet;
  readonly observer: Observer;
  readonly tunnels: Tunnels;
  readonly leases: Api<Lease>;
  readonly boards = new Map<string, Board>();
  readonly clients: Account[] = [];
  /** By uid, the Pods whose exporters run. */
  readonly #pods = new Map<string, AbortController>();

  constructor(readonly cluster: TestCluster, readonly namespace: string, transport: Transport) {
    const controllers = "jumpstarter,exportersets";
    this.fleet = new Fleet({ cluster, namespace, controllers }, transport, LULL);
    this.observer = new Observer(this.fleet, cluster.kube, namespace);
    this.tunnels = new Tunnels(this.fleet, this.observer);
    this.leases = this.#api(Lease);
  }

  async start(signal: AbortSignal): Promise<void> {
    const { fleet, observer } = this;
    await observer.start(signal);
    observer.podChanges.subscribe((pod, present) => this.#runPod(pod, present));
    await this.#api(ServiceAccount).apply({ metadata: { name: "default" } }, signal);
    await fleet.start(signal);
    for (const name of ["ci", "dev"]) this.clients.push(await this.#enrol("Client", name));
    for (const [rack, hook] of [["a", 0], ["b", SECOND]] as const) {
      const account = await this.#enrol("Exporter", rack, { board: "fixed", rack });
      const board = new Board(fleet, account, hook);
      this.boards.set(rack, board);
      fleet.spawn((signal) => board.run(signal));
    }
    await this.#addPool(signal);
    await fleet.settle(() => this.#amiss(), signal);
  }

  async play(plan: LabPlan, signal: AbortSignal): Promise<LabCounts> {
    const { fleet, observer, tunnels } = this;
    observer.ceiling = plan.pool.maxReplicas;
    await fleet.time.hold(this.#resize(plan, signal));
    fleet.begin(plan.seed);
    observer.forget();
    tunnels.opened = 0;

    await using storm = new Storm(fleet, plan.faults, signal);
    let asked = 0;
    const play = (lease: LeasePlan, signal: AbortSignal): Promise<void> =>
      new Holder(this, `s${plan.seed}-${asked++}`, lease, signal).play();
    await together(signal, plan.leases.map((lease) => (signal) => play(lease, signal)));
    signal.throwIfAborted();
    await storm.pass(() => play(fleet.random.pick(plan.leases), signal));
    await fleet.settle(() => this.#amiss(), signal);

    observer.checkRemovals();
    for (const [name, board] of this.boards) {
      const stray = board.takeStory().find((lease) => observer.tenureOf(lease)?.board !== name);
      if (stray) fleet.violate(`lease heard without a grant: ${stray}, by ${name}`);
      if (!observer.exporters.has(name)) this.boards.delete(name);
    }
    const counts = { grants: observer.tenures.size, tunnels: tunnels.opened, hits: storm.hits };
    await fleet.time.hold(Promise.all([this.#clear(Lease), this.#clear(KubeEvent)]));
    await fleet.until("leases are left over", () => observer.leases.size === 0, signal);
    return counts;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.fleet[Symbol.asyncDispose]();
  }

  /** What keeps the lab from being at rest. */
  #amiss(): string | undefined {
    const { leases, exporters, pods } = this.observer;
    const lease = leases.values().find(({ status }) => !status?.ended);
    if (lease) return `lease does not end: ${lease.metadata.name}`;
    for (const exporter of exporters.values()) {
      const { name } = exporter.metadata;
      const problem = this.#problemOf(exporter);
      if (problem) return `${problem}: ${name} ${JSON.stringify(exporter.status)}`;
    }
    if (pods.size > 0) return `Pod left over: ${[...pods.keys()]}`;
    return this.tunnels.open > 0 ? "tunnel left open" : undefined;
  }

  #problemOf(exporter: Exporter): string | undefined {
    const { leaseRef, handover, exporterStatus, connection } = exporter.status ?? {};
    if (leaseRef || handover) return "claim stranded";
    if (isMember(exporter)) return "pool does not shrink";
    if (this.boards.get(exporter.metadata.name)?.lease) return "exporter not told of an end";
    const free = exporterStatus === "Available" && connection && !connection.closed;
    return free ? undefined : "exporter not available";
  }

  #enrol(kind: Account["kind"], name: string, labels?: Labels): Promise<Account> {
    const site = { kube: this.cluster.kube, namespace: this.namespace, endpoint: "" };
    return this.fleet.time.hold(enrol(site, kind, name, labels));
  }

  async #addPool(signal: AbortSignal): Promise<void> {
    const metadata = { name: POOL };
    const labels = { board: "virtual" };
    const drivers = [{ name: "power", type: "jumpstarter_driver_power.driver.MockPower" }];
    const targetClass = { metadata, spec: { provisioner: "qemu.jumpstarter.dev" } };
    const spec = {
      ...labPlan(0).pool,
      minReplicas: 0,
      minAvailableReplicas: 0,
      virtualTargetClassName: POOL,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { drivers } },
    };
    await this.#api(VirtualTargetClass).create(targetClass as Draft<VirtualTargetClass>, signal);
    await this.#api(ExporterSet).create({ metadata, spec }, signal);
  }

  async #resize({ pool }: LabPlan, signal: AbortSignal): Promise<void> {
    await this.#api(ExporterSet).patch(POOL, { spec: pool }, signal);
  }

  /** Plays the kubelet, and the exporter in each Pod. */
  #runPod({ metadata: { name, uid } }: Pod, present: boolean): void {
    const { fleet, namespace } = this;
    if (!present) {
      this.#pods.get(uid)?.abort();
      return void this.#pods.delete(uid);
    }
    if (this.#pods.has(uid)) return;
    const removed = new AbortController();
    this.#pods.set(uid, removed);
    fleet.spawn(async (parent) => {
      using life = new Scope(AbortSignal.any([parent, removed.signal]));
      const [secret] = await fleet.time.hold(Promise.all([
        this.#api(Secret).find(`${name}-exporter`, NEVER),
        this.#api(Pod).patchStatus(name, { status: { phase: "Running" } }, NEVER)
          .catch(ignoreNotFound),
      ]));
      const token = atob(secret?.data?.token ?? "");
      const board = new Board(fleet, { kind: "Exporter", name, namespace, endpoint: "", token });
      this.boards.set(name, board);
      await board.run(life.signal).catch((error) => life.signal.aborted || Promise.reject(error));
    });
  }

  async #clear({ apiVersion, plural }: Kind<Resource>): Promise<void> {
    const path = `${groupPath(apiVersion)}/namespaces/${this.namespace}/${plural}`;
    await this.cluster.kube.json({ method: "DELETE", path, signal: NEVER }, Infinity);
  }

  #api<T extends Resource>(kind: Kind<T>): Api<T> {
    return this.cluster.kube.api(kind, this.namespace);
  }
}
