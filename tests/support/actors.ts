/** Scripted clients and exporters. They know only the wire, so they can drive any control plane. */
import assert from "node:assert/strict";
import { MINUTE } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { TaskGroup } from "../../lib/base/tasks.ts";
import { Secret } from "../../lib/gen/builtin.ts";
import { Client, Exporter } from "../../lib/gen/jumpstarter.ts";
import { ClientService, type Lease as LeaseMessage } from "../../lib/gen/proto/client.ts";
import {
  ControllerService,
  type DialResponse,
  ExporterStatus,
  RouterService,
  type StatusResponse,
} from "../../lib/gen/proto/jumpstarter.ts";
import type { Labels } from "../../lib/gen/resource.ts";
import type { Init } from "../../lib/gen/rpc.ts";
import { type Channel, connect, type Metadata, type Stub } from "../../lib/grpc/client.ts";
import type { Kube } from "../../lib/kube/client.ts";
import { eventually } from "./wait.ts";

/** Where a lab is reached. */
export interface Site {
  readonly kube: Kube;
  readonly namespace: string;
  readonly endpoint: string;
  /** In PEM. Without it, TLS is not verified. */
  readonly ca?: string;
}

/** What it takes to sign in. It also suits `jmpHome().addClient` and `addExporter`. */
export interface Account extends Omit<Site, "kube"> {
  readonly kind: "Client" | "Exporter";
  readonly name: string;
  readonly token: string;
}

/** Creates the object and waits for its token. */
export async function enrol(
  site: Site,
  kind: Account["kind"],
  name: string,
  labels: Labels = {},
): Promise<Account> {
  const { kube, namespace } = site;
  const api = kind === "Client" ? kube.api(Client, namespace) : kube.api(Exporter, namespace);
  await api.create({ metadata: { name, labels } }, NEVER);
  return accountOf(site, kind, name);
}

/** The account of an object that exists, once it has its token. */
export function accountOf(site: Site, kind: Account["kind"], name: string): Promise<Account> {
  const { kube, namespace, endpoint, ca } = site;
  return eventually(async () => {
    const secret = await kube.api(Secret, namespace).get(`${name}-${kind.toLowerCase()}`, NEVER);
    return { kind, name, namespace, endpoint, ca, token: atob(secret.data?.token ?? "") };
  });
}

export function metadataOf({ kind, namespace, name, token }: Account): Metadata {
  return {
    authorization: `Bearer ${token}`,
    "jumpstarter-kind": kind,
    "jumpstarter-namespace": namespace,
    "jumpstarter-name": name,
  };
}

export function open({ endpoint, ca }: Pick<Site, "endpoint" | "ca">): Promise<Channel> {
  return connect({ endpoint, ca, insecure: !ca });
}

export type TunnelEnd = ReturnType<Stub<typeof RouterService>["stream"]>;

abstract class Actor implements AsyncDisposable {
  readonly controller: Stub<typeof ControllerService>;
  readonly #held = new AsyncDisposableStack();

  constructor(readonly account: Account, readonly channel: Channel) {
    this.controller = this.#held.use(channel).stub(ControllerService, metadataOf(account));
  }

  get name(): string {
    return this.account.name;
  }

  /** Opens one end of a tunnel, on a connection of its own as `jmp` does. */
  async join({ routerEndpoint, routerToken }: DialResponse): Promise<TunnelEnd> {
    const channel = this.#held.use(await open({ ...this.account, endpoint: routerEndpoint }));
    return channel.stub(RouterService, { authorization: `Bearer ${routerToken}` }).stream();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#held.disposeAsync();
  }
}

export class TestClient extends Actor {
  readonly api: Stub<typeof ClientService> = this.channel.stub(
    ClientService,
    metadataOf(this.account),
  );
  readonly parent: string = `namespaces/${this.account.namespace}`;

  static async connect(account: Account): Promise<TestClient> {
    return new TestClient(account, await open(account));
  }

  /** Asks for a lease, of an hour unless told otherwise. */
  async create(selector: string, more: Init<LeaseMessage> = {}, leaseId = ""): Promise<ShortLease> {
    const lease = { selector, duration: { seconds: 3600 }, ...more };
    return shorten(await this.api.createLease({ parent: this.parent, leaseId, lease }));
  }

  async get(id: string): Promise<ShortLease> {
    return shorten(await this.api.getLease({ name: `${this.parent}/leases/${id}` }));
  }

  async update(id: string, lease: Init<LeaseMessage>): Promise<ShortLease> {
    return shorten(
      await this.api.updateLease({ lease: { ...lease, name: `${this.parent}/leases/${id}` } }),
    );
  }

  async release(id: string): Promise<void> {
    await this.api.deleteLease({ name: `${this.parent}/leases/${id}` });
  }

  /** Waits until the lease is in this state, such as `Ready` or `Pending/Offline`. */
  until(id: string, state: string, timeout = MINUTE): Promise<ShortLease> {
    return eventually(async () => {
      const lease = await this.get(id);
      assert.equal(lease.state, state, `lease ${id} is ${lease.state}: ${lease.message}`);
      return lease;
    }, { timeout });
  }

  async acquire(selector: string, more: Init<LeaseMessage> = {}): Promise<ShortLease> {
    const lease = await this.create(selector, more);
    return lease.state === "Ready" ? lease : this.until(lease.id, "Ready");
  }

  async tunnel(id: string): Promise<TunnelEnd> {
    return this.join(await this.controller.dial({ leaseName: id }));
  }
}

export interface ShortLease extends LeaseMessage {
  readonly id: string;
  readonly board: string | undefined;
  /** `Ready`, or the last condition as `Pending/REASON`, `Unsatisfiable/REASON` or `Ended/REASON`. */
  readonly state: string;
  readonly message: string;
}

function shorten(lease: LeaseMessage): ShortLease {
  const { type, status, reason, message = "" } = lease.conditions.at(-1) ?? {};
  const state = type !== "Ready"
    ? `${type}/${reason}`
    : status === "True"
    ? type
    : `Ended/${reason}`;
  const id = lease.name.split("/").at(-1) ?? "";
  return { ...lease, id, board: lease.exporter?.split("/").at(-1), state, message };
}

export interface Behaviour {
  /** False leaves every report after the first, and every Listen, to the test. */
  readonly serve?: boolean;
}

/** It does what `jmp run` does without hooks, and echoes what comes through its tunnels. */
export class TestExporter extends Actor {
  /** Every message of its Status streams. */
  readonly heard: StatusResponse[] = [];
  #session: TaskGroup | undefined;

  static async connect(account: Account): Promise<TestExporter> {
    return new TestExporter(account, await open(account));
  }

  /** The lease names that it has heard, with "" for not leased. */
  get story(): string[] {
    return this.heard.map(({ leaseName }) => leaseName ?? "");
  }

  async report(status: keyof typeof ExporterStatus, message = ""): Promise<void> {
    await this.controller.reportStatus({ status: ExporterStatus[status], message });
  }

  /** Registers, reports Available and opens its Status stream. */
  async start(behaviour: Behaviour = {}): Promise<this> {
    await this.controller.register({ reports: [{ uuid: crypto.randomUUID(), labels: {} }] });
    await this.report("AVAILABLE");
    return this.watch(behaviour);
  }

  /** Opens its Status stream alone, and waits for the first message. */
  async watch({ serve = true }: Behaviour = {}): Promise<this> {
    const first = Promise.withResolvers<void>();
    this.#session = new TaskGroup(NEVER);
    this.#session.spawn((signal) => this.#follow(serve, first.resolve, signal).catch(first.reject));
    await first.promise;
    return this;
  }

  /** Drops its streams without a word. */
  async hangUp(): Promise<void> {
    await this.#session?.[Symbol.asyncDispose]();
  }

  override async [Symbol.asyncDispose](): Promise<void> {
    await this.hangUp();
    await super[Symbol.asyncDispose]();
  }

  async #follow(serve: boolean, heard: () => void, signal: AbortSignal): Promise<void> {
    let lease: TaskGroup | undefined;
    for await (const message of this.controller.status({}, { signal })) {
      this.heard.push(message);
      heard();
      if (!serve || message.leased === (lease !== undefined)) continue;
      await lease?.[Symbol.asyncDispose]().catch(() => {});
      lease = message.leased ? this.#serve(message.leaseName ?? "", signal) : undefined;
      await this.report(message.leased ? "LEASE_READY" : "AVAILABLE");
    }
  }

  #serve(leaseName: string, parent: AbortSignal): TaskGroup {
    const tasks = new TaskGroup(parent);
    tasks.spawn(async (signal) => {
      for await (const invitation of this.controller.listen({ leaseName }, { signal })) {
        // Tunnels are left for the router to end, so that tests see what it does.
        this.join(invitation).then(echo).catch(() => {});
      }
    });
    return tasks;
  }
}

export async function echo(end: TunnelEnd): Promise<void> {
  for await (const frame of end) await end.send(frame);
  end.end();
}

/** Sends text through a tunnel and answers what comes back; undefined if it has ended with OK. */
export async function ping(end: TunnelEnd, text = "ping"): Promise<string | undefined> {
  await end.send({ payload: new TextEncoder().encode(text) });
  const { done, value } = await end.next();
  return done ? undefined : new TextDecoder().decode(value.payload);
}
