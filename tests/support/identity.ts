/** Configuration and identity on a real API server, without the rest of the controller. */
import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { toYaml } from "../../lib/base/yaml.ts";
import { openRuntime, type Seams } from "../../lib/cli/cluster.ts";
import { ConfigMap, KubeEvent, Secret } from "../../lib/gen/builtin.ts";
import { Client, Exporter } from "../../lib/gen/jumpstarter.ts";
import type { Draft, Kind, Labels, Resource } from "../../lib/gen/resource.ts";
import { tokenIn } from "../../lib/jumpstarter/auth/credentials.ts";
import { secretNameOf } from "../../lib/jumpstarter/auth/expiry.ts";
import { type Caller, Identity } from "../../lib/jumpstarter/auth/mod.ts";
import type { Member } from "../../lib/jumpstarter/auth/tokens.ts";
import { CONFIG_MAP, Settings } from "../../lib/jumpstarter/config/mod.ts";
import { openLab } from "../../lib/jumpstarter/lab.ts";
import type { Api } from "../../lib/kube/api.ts";
import { type Controller, operate } from "../../lib/runtime/mod.ts";
import { chartAccount } from "./accounts.ts";
import { type TestCluster, testCluster } from "./cluster.ts";
import "./operator.ts";
import { eventually } from "./wait.ts";

export interface ReplicaSetup extends Omit<Seams, "env"> {
  readonly env?: Labels;
  /** False leaves out the leader's work. */
  readonly leads?: boolean;
}

/** One namespace, as its administrator sees it. */
export class Site {
  private constructor(readonly cluster: TestCluster, readonly namespace: string) {}

  static async create(cluster?: TestCluster): Promise<Site> {
    cluster ??= await testCluster();
    return new Site(cluster, await cluster.namespace());
  }

  api<T extends Resource>(kind: Kind<T>): Api<T> {
    return this.cluster.kube.api(kind, this.namespace);
  }

  /** Writes the ConfigMap's key `config`, from its text or its value. */
  async configure(config: unknown, more: Labels = {}): Promise<void> {
    const data = { config: typeof config === "string" ? config : toYaml(config), ...more };
    await this.api(ConfigMap).apply({ metadata: { name: CONFIG_MAP }, data }, NEVER);
  }

  addClient(name: string, username?: string, annotations?: Labels): Promise<Client> {
    return this.api(Client).create({ metadata: { name, annotations }, spec: { username } }, NEVER);
  }

  addExporter(name: string, username?: string): Promise<Exporter> {
    const draft = { metadata: { name }, spec: { username } } as Draft<Exporter>;
    return this.api(Exporter).create(draft, NEVER);
  }

  /** Waits until the member reports a credential other than `old`, and gives its token. */
  tokenOf(member: Member, old = ""): Promise<string> {
    const api = this.api<Member>(member.kind === "Client" ? Client : Exporter);
    return eventually(async () => {
      assert.ok((await api.get(member.metadata.name, NEVER)).status?.credential);
      const token = tokenIn(await this.api(Secret).get(secretNameOf(member), NEVER));
      assert.ok(token !== old && token !== "", "the token has not been replaced");
      return token;
    });
  }

  /** Waits for an Event with this reason. */
  event(reason: string): Promise<KubeEvent> {
    return eventually(async () => {
      const fieldSelector = `reason=${reason}`;
      const [event] = (await this.api(KubeEvent).list({ fieldSelector }, NEVER)).items;
      assert.ok(event, `no Event ${reason}`);
      return event;
    });
  }

  /** A call with this token. `headers` replaces others, or with an empty list removes them. */
  call(
    token: string,
    name: string,
    kind = "Client",
    headers: Readonly<Record<string, string[]>> = {},
  ): Caller {
    const all: Record<string, string[]> = {
      "authorization": [`Bearer ${token}`],
      "jumpstarter-namespace": [this.namespace],
      "jumpstarter-kind": [kind],
      "jumpstarter-name": [name],
      ...headers,
    };
    return { metadata: (key) => all[key] ?? [], peer: "127.0.0.1", signal: NEVER };
  }

  /** Resolves once the replica is ready, and rejects if it cannot start. */
  async replica(setup: ReplicaSetup = {}): Promise<Identity & AsyncDisposable> {
    const { env = {}, leads = true, ...seams } = setup;
    await using stack = new AsyncDisposableStack();
    const { cluster, namespace } = this;
    const { kubeconfig } = await chartAccount({ cluster, namespace, components: ["jumpstarter"] });
    const flags = { kubeconfig, namespace };
    const runtime = stack.use(await openRuntime(flags, { ...seams, env: (n) => env[n] }, NEVER));
    const identity = new Identity(openLab(runtime), new Settings(runtime));
    const controller: Controller = {
      async serve(ready, signal) {
        await identity.start(signal);
        ready();
        await identity.run(signal);
      },
      lead: leads ? (signal) => identity.reconcile(signal) : undefined,
    };
    const stopping = new AbortController();
    const { promise: ready, resolve: onReady } = Promise.withResolvers<void>();
    const running = operate(
      runtime,
      [controller],
      { leaderElect: false, onReady },
      stopping.signal,
    );
    await Promise.race([ready, running]);
    stack.defer(() => (stopping.abort(), running));
    const owned = stack.move();
    return Object.assign(identity, { [Symbol.asyncDispose]: () => owned.disposeAsync() });
  }
}

/** Waits until the signal aborts, and gives the reason's message. */
export function reasonOf({ signal }: { readonly signal: AbortSignal }): Promise<string> {
  return eventually(() => {
    assert.ok(signal.aborted, "the stream is still open");
    return signal.reason.message;
  });
}
