/** A running lab in a namespace of its own. Disposal stops whatever it started. */
import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { ConfigMap, KubeEvent } from "../../lib/gen/builtin.ts";
import { Client, Exporter, ExporterAccessPolicy, Lease } from "../../lib/gen/jumpstarter.ts";
import type { Labels } from "../../lib/gen/resource.ts";
import type { Api } from "../../lib/kube/api.ts";
import type { Kube } from "../../lib/kube/client.ts";
import { freePort } from "../../lib/local/ports.ts";
import { chartAccount } from "./accounts.ts";
import {
  type Account,
  type Behaviour,
  enrol,
  type Site,
  TestClient,
  TestExporter,
} from "./actors.ts";
import { type TestCluster, testCluster } from "./cluster.ts";
import { type Captured, startRollcall } from "./command.ts";
import { operatorArgs, type OperatorSetup, startOperator } from "./operator.ts";
import { eventually } from "./wait.ts";

export interface ReplicaSetup extends Partial<Omit<OperatorSetup, "cluster" | "namespace">> {
  /** Runs the real command. It is the default when ROLLCALL_COMMAND is set and no seam is used. */
  readonly process?: boolean;
  readonly port?: number;
}

export interface LabSetup extends ReplicaSetup {
  readonly cluster?: TestCluster;
  readonly namespace?: string;
  /** The keys of the configuration's ConfigMap, as values. */
  readonly config?: object;
  readonly router?: object;
}

export interface Replica extends AsyncDisposable {
  readonly endpoint: string;
  readonly port: number;
  /** Set if it is a process. */
  readonly child?: Captured;
  stop(): Promise<unknown>;
}

export class TestLab implements Site, AsyncDisposable {
  readonly kube: Kube;
  readonly exporters: Api<Exporter>;
  readonly clients: Api<Client>;
  readonly leases: Api<Lease>;
  readonly policies: Api<ExporterAccessPolicy>;
  readonly replicas: Replica[] = [];
  readonly #held = new AsyncDisposableStack();
  ca = "";

  constructor(readonly cluster: TestCluster, readonly namespace: string) {
    this.kube = cluster.kube;
    this.exporters = this.kube.api(Exporter, namespace);
    this.clients = this.kube.api(Client, namespace);
    this.leases = this.kube.api(Lease, namespace);
    this.policies = this.kube.api(ExporterAccessPolicy, namespace);
  }

  /** The newest replica's. */
  get endpoint(): string {
    return this.replicas.at(-1)?.endpoint ?? "";
  }

  async configure(config: object = {}, router: object = {}): Promise<void> {
    const data = { config: JSON.stringify(config), router: JSON.stringify(router) };
    const map = { metadata: { name: "jumpstarter-controller" }, data };
    await this.kube.api(ConfigMap, this.namespace).apply(map, NEVER);
  }

  async addReplica(given: ReplicaSetup = {}): Promise<Replica> {
    const { port = freePort(), controllers = "jumpstarter", clock, wrapTransport } = given;
    const { process = Deno.env.has("ROLLCALL_COMMAND") && !clock && !wrapTransport } = given;
    const endpoint = `127.0.0.1:${port}`;
    const setup = {
      ...given,
      cluster: this.cluster,
      namespace: this.namespace,
      controllers,
      args: [`--grpc-bind-address=${endpoint}`, "--drain-timeout=1s", ...given.args ?? []],
      env: { GRPC_ENDPOINT: endpoint, ...given.env },
    };
    const running = process
      ? await this.#spawn(["run", ...await operatorArgs(setup)], setup.env)
      : this.#held.use(await startOperator(setup));
    const map = await this.kube.api(ConfigMap, this.namespace).find(
      "jumpstarter-service-ca-cert",
      NEVER,
    );
    this.ca = map?.data?.["ca.crt"] ?? "";
    this.replicas.push({ ...running, endpoint, port });
    return { ...running, endpoint, port };
  }

  /** Starts `rollcall router`. The `router` map has to name its endpoint before it gets tunnels. */
  async addRouter({ port = freePort(), args = [] }: ReplicaSetup = {}): Promise<Replica> {
    const endpoint = `127.0.0.1:${port}`;
    const { cluster, namespace } = this;
    const { kubeconfig } = await chartAccount({ cluster, namespace, components: ["router"] });
    const running = await this.#spawn([
      "router",
      `--kubeconfig=${kubeconfig}`,
      `--namespace=${this.namespace}`,
      `--grpc-bind-address=${endpoint}`,
      "--health-probe-bind-address=0",
      "--drain-timeout=1s",
      ...args,
    ], { GRPC_ROUTER_ENDPOINT: endpoint });
    return { ...running, endpoint, port };
  }

  enrol(kind: Account["kind"], name: string, labels?: Labels): Promise<Account> {
    return enrol(this, kind, name, labels);
  }

  async client(name = "dev", labels?: Labels): Promise<TestClient> {
    return this.use(await TestClient.connect(await this.enrol("Client", name, labels)));
  }

  /** An exporter that has a token and a connection, and has said nothing. */
  async silentExporter(name: string, labels: Labels = { board: "mock" }): Promise<TestExporter> {
    return this.use(await TestExporter.connect(await this.enrol("Exporter", name, labels)));
  }

  /** An exporter that is online and Available. */
  async exporter(name: string, labels?: Labels, behaviour?: Behaviour): Promise<TestExporter> {
    return (await this.silentExporter(name, labels)).start(behaviour);
  }

  async policy(name: string, spec: ExporterAccessPolicy["spec"]): Promise<void> {
    await this.policies.apply({ metadata: { name }, spec }, NEVER);
  }

  /** Waits until the exporter's status passes the check, and answers it. */
  exporterStatus(
    name: string,
    check: (status: NonNullable<Exporter["status"]>) => void = () => {},
  ): Promise<NonNullable<Exporter["status"]>> {
    return eventually(async () => {
      const { status } = await this.exporters.get(name, NEVER);
      assert.ok(status, `exporter ${name} has no status`);
      check(status);
      return status;
    });
  }

  /** The Events on the object of this name, oldest first, as `Reason: message`. */
  async events(name: string): Promise<string[]> {
    const fieldSelector = `involvedObject.name=${name}`;
    const { items } = await this.kube.api(KubeEvent, this.namespace).list({ fieldSelector }, NEVER);
    return items.map(({ reason, message }) => `${reason}: ${message}`);
  }

  kubectl(...args: string[]): Promise<string> {
    return this.cluster.kubectl(["--namespace", this.namespace, ...args]);
  }

  /** Disposes of something together with the lab, and before its replicas. */
  use<T extends AsyncDisposable | Disposable>(resource: T): T {
    return this.#held.use(resource);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#held.disposeAsync();
  }

  async #spawn(args: string[], env: Labels): Promise<Omit<Replica, "endpoint" | "port">> {
    const child = this.#held.use(startRollcall(args, env));
    await child.waitFor(/"msg":"ready"/);
    return {
      child,
      stop: () => child.stop(),
      [Symbol.asyncDispose]: () => child[Symbol.asyncDispose](),
    };
  }
}

export async function startLab(setup: LabSetup = {}): Promise<TestLab> {
  const cluster = setup.cluster ?? await testCluster();
  const lab = new TestLab(cluster, setup.namespace ?? await cluster.namespace());
  await using onFailure = new AsyncDisposableStack();
  onFailure.use(lab);
  if (setup.config || setup.router) await lab.configure(setup.config, setup.router);
  await lab.addReplica(setup);
  onFailure.move();
  return lab;
}
