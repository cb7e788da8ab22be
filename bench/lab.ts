/** One control plane in a namespace of its own, driven only through gRPC and the Kubernetes API. */
import assert from "node:assert/strict";
import { DAY, MINUTE, SECOND } from "../lib/base/clock.ts";
import { NEVER, Scope } from "../lib/base/signal.ts";
import { Limiter } from "../lib/base/tasks.ts";
import { formatTime } from "../lib/base/time.ts";
import { Secret } from "../lib/gen/builtin.ts";
import { Exporter, Lease } from "../lib/gen/jumpstarter.ts";
import type { Resource } from "../lib/gen/resource.ts";
import { signToken, subjectOf } from "../lib/jumpstarter/auth/tokens.ts";
import type { Api } from "../lib/kube/api.ts";
import type { Kube } from "../lib/kube/client.ts";
import { isTrue } from "../lib/runtime/conditions.ts";
import {
  type Account,
  enrol,
  type Site,
  TestClient,
  TestExporter,
} from "../tests/support/actors.ts";
import { eventually } from "../tests/support/wait.ts";
import { Board } from "./board.ts";
import { type BenchCluster, copyOf, type ServerMeter } from "./cluster.ts";
import { install, type Installation, type Plane, startPeer, startRollcall } from "./planes.ts";
import { type Usage, usageOf } from "./proc.ts";

export const LABELS = { board: "mock" };
export const SELECTOR = "board=mock";

export interface Meter extends Usage, ServerMeter {
  readonly seconds: number;
}

interface Model {
  readonly exporter: Exporter;
  readonly secret: Secret;
}

export class Lab implements Site, AsyncDisposable {
  readonly kube: Kube;
  readonly namespace: string;
  readonly endpoint: string;
  readonly ca: string;
  readonly exporters: Api<Exporter>;
  readonly leases: Api<Lease>;
  readonly #held: AsyncDisposableStack;
  #model: Model | undefined;
  #boards = 0;

  private constructor(
    readonly cluster: BenchCluster,
    readonly installation: Installation,
    readonly plane: Plane,
    held: AsyncDisposableStack,
  ) {
    ({ namespace: this.namespace, ca: this.ca } = installation);
    this.endpoint = plane.endpoint;
    this.kube = cluster.kube;
    this.exporters = this.kube.api(Exporter, this.namespace);
    this.leases = this.kube.api(Lease, this.namespace);
    this.#held = held;
  }

  /** Runs the peer in this folder, or else rollcall, until it has registered an exporter. */
  static async open(cluster: BenchCluster, peer?: string): Promise<Lab> {
    await using onFailure = new AsyncDisposableStack();
    const held = onFailure.use(new AsyncDisposableStack());
    const installation = await install(cluster);
    const plane =
      await (peer ? startPeer(installation, peer, held) : startRollcall(installation, held));
    const lab = new Lab(cluster, installation, plane, held);
    lab.#model = await lab.#makeModel().catch((cause) => {
      throw new Error(`The control plane does not work:\n${plane.controller.tail}`, { cause });
    });
    onFailure.move();
    return lab;
  }

  async client(name = "dev"): Promise<TestClient> {
    return this.use(await TestClient.connect(await enrol(this, "Client", name)));
  }

  /** Stores copies of an exporter that this control plane has enrolled and seen Available. */
  async seedExporters(count: number): Promise<Account[]> {
    const { namespace, endpoint, ca } = this;
    const model = this.#model;
    assert.ok(model);
    const now = Date.now();
    const objects: Resource[] = [];
    const accounts: Account[] = [];
    while (accounts.length < count) {
      const name = `board-${this.#boards++}`;
      const exporter = copyOf(model.exporter, name);
      const claims = { subject: subjectOf(exporter), expiresAt: now + 365 * DAY };
      const token = await signToken(this.plane.key, claims, now);
      const secret = copyOf(model.secret, `${name}-exporter`);
      const ownerReferences = secret.metadata.ownerReferences
        ?.map((owner) => ({ ...owner, name, uid: exporter.metadata.uid }));
      const metadata = { ...secret.metadata, ownerReferences };
      objects.push(
        { ...secret, metadata, data: { token: btoa(token) } } as Secret,
        { ...exporter, status: { ...exporter.status, lastSeen: formatTime(now) } } as Exporter,
      );
      accounts.push({ kind: "Exporter", name, namespace, endpoint, ca, token });
    }
    await this.cluster.seed(objects);
    return accounts;
  }

  /** Adds exporters that are connected and Available. */
  async boards(count: number): Promise<Board[]> {
    const boards: Board[] = [];
    const limiter = new Limiter(64);
    this.#held.defer(async () => {
      await Promise.all(boards.map((board) => board[Symbol.asyncDispose]()));
    });
    // In batches, so that none has been unseen for long when its turn comes.
    while (boards.length < count) {
      const accounts = await this.seedExporters(Math.min(1000, count - boards.length));
      await Promise.all(accounts.map((account) =>
        limiter.run(async () => {
          const board = new Board(account);
          boards.push(board);
          using scope = new Scope(NEVER, 2 * MINUTE);
          await board.connect(scope.signal);
        })
      ));
    }
    // With the control plane gone first, nothing is written about their leaving.
    this.#held.defer(async () => void await this.plane.controller.stop());
    return boards;
  }

  /** Running totals, and the controller's memory. */
  async meter(): Promise<Meter> {
    const server = await this.cluster.meter();
    return {
      ...server,
      ...usageOf(this.plane.controller.pid),
      seconds: performance.now() / SECOND,
    };
  }

  /** An object with its managed fields, which `Api` leaves out and etcd has to hold. */
  stored<T extends Resource>(api: Api<T>, name: string): Promise<T> {
    const { apiVersion, plural } = api.kind;
    const root = apiVersion.includes("/") ? "apis" : "api";
    const path = `/${root}/${apiVersion}/namespaces/${this.namespace}/${plural}/${name}`;
    return this.kube.json<T>({ method: "GET", path, signal: NEVER });
  }

  /** Disposes of something together with the lab, and before its control plane. */
  use<T extends AsyncDisposable | Disposable>(resource: T): T {
    return this.#held.use(resource);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#held.disposeAsync();
  }

  async #makeModel(): Promise<Model> {
    const name = "the-model";
    const account = await enrol(this, "Exporter", name, LABELS);
    await eventually(async () => {
      await using actor = await TestExporter.connect(account);
      await actor.controller.register({ reports: [{ uuid: crypto.randomUUID(), labels: {} }] });
      await actor.report("AVAILABLE");
    });
    const exporter = await eventually(async () => {
      const exporter = await this.stored(this.exporters, name);
      const { status } = exporter;
      assert.ok(status?.credential && isTrue(status, "Online") && isTrue(status, "Registered"));
      return exporter;
    });
    const secret = await this.stored(this.kube.api(Secret, this.namespace), `${name}-exporter`);
    await this.exporters.delete(name, NEVER);
    return { exporter, secret };
  }
}
