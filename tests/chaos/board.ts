import { Bell } from "../../lib/base/channel.ts";
import { SECOND } from "../../lib/base/clock.ts";
import { TaskGroup } from "../../lib/base/tasks.ts";
import {
  ControllerService,
  type DialResponse,
  ExporterStatus,
  RouterService,
} from "../../lib/gen/proto/jumpstarter.ts";
import type { Stub } from "../../lib/grpc/client.ts";
import { Code, GrpcError } from "../../lib/grpc/mod.ts";
import { type Account, echo, metadataOf, type TunnelEnd } from "../support/actors.ts";
import type { Fleet } from "./fleet.ts";
import type { Replica } from "./replica.ts";

const RETRY = SECOND / 2;

/** Opens one end of a tunnel, at the replica that both ends of it are sent to. */
export async function join(
  fleet: Fleet,
  { routerToken }: DialResponse,
): Promise<{ end: TunnelEnd; router: Replica }> {
  const router = await fleet.routerFor(routerToken);
  const metadata = { authorization: `Bearer ${routerToken}` };
  return { end: (await router.channel()).stub(RouterService, metadata).stream(), router };
}

/**
 * An exporter that behaves as `jmp run` does. It acts on edges of `leased`, reopens its streams,
 * sends only its newest report, and drops one that fails with anything but UNAVAILABLE. Each call
 * goes to either replica. It never ends a tunnel, which leaves that to the router.
 */
export class Board {
  /** The lease that it believes it serves. */
  lease: string | undefined;
  readonly #served: string[] = [];
  readonly #news = new Bell();
  #unsent: keyof typeof ExporterStatus | undefined;
  #cleaned = false;

  /** `hook` is how long its afterLease hook takes, if it has one. */
  constructor(readonly fleet: Fleet, readonly account: Account, readonly hook = 0) {}

  async run(signal: AbortSignal): Promise<void> {
    await using tasks = new TaskGroup(signal);
    const reports = [{ uuid: crypto.randomUUID(), labels: {} }];
    const register = async (stub: Stub<typeof ControllerService>): Promise<void> => {
      await stub.register({ reports }, { signal });
      await stub.reportStatus({ status: ExporterStatus.AVAILABLE }, { signal });
    };
    while (await this.#attempt("Register", register, signal));
    tasks.spawn((signal) => this.#sendReports(signal));
    tasks.spawn((signal) => this.#follow(signal));
    await tasks.join();
  }

  /** Runs the afterLease hook, once a lease. `jmp shell` asks for it before its release. */
  async clean(signal: AbortSignal): Promise<void> {
    if (this.#cleaned) return;
    this.#cleaned = true;
    if (this.hook > 0) {
      this.#report("AFTER_LEASE_HOOK");
      await this.fleet.time.sleep(this.hook, signal);
    }
    this.#report("AVAILABLE");
  }

  async #follow(signal: AbortSignal): Promise<void> {
    let session: TaskGroup | undefined;
    await using _last = {
      [Symbol.asyncDispose]: async () => await session?.[Symbol.asyncDispose](),
    };
    const follow = async (stub: Stub<typeof ControllerService>): Promise<void> => {
      for await (const { leased, leaseName = "" } of stub.status({}, { signal })) {
        this.#hear(leased ? leaseName : undefined);
        if (leased === (session !== undefined)) continue;
        await session?.[Symbol.asyncDispose]();
        session = leased ? this.#serve(leaseName, signal) : undefined;
        if (!leased) await this.clean(signal);
      }
    };
    while (!signal.aborted) await this.#attempt("Status", follow, signal);
  }

  #hear(lease: string | undefined): void {
    const { fleet, account: { name } } = this;
    fleet.time.stir();
    fleet.note(`${name} hears ${lease ?? "that it is not leased"}`);
    if (lease && this.lease && lease !== this.lease) {
      fleet.violate(`no unleased state heard: ${name} went from ${this.lease} to ${lease}`);
    }
    if (lease && lease !== this.#served.at(-1)) {
      if (this.#served.includes(lease)) fleet.violate(`past lease heard: ${lease}, by ${name}`);
      this.#served.push(lease);
    }
    this.lease = lease;
  }

  /** Answers the leases that it has been told of, and forgets them. */
  takeStory(): string[] {
    return this.#served.splice(0);
  }

  #serve(leaseName: string, parent: AbortSignal): TaskGroup {
    const session = new TaskGroup(parent);
    const { signal } = session;
    const listen = async (stub: Stub<typeof ControllerService>): Promise<void> => {
      for await (const invitation of stub.listen({ leaseName }, { signal })) {
        join(this.fleet, invitation).then(({ end }) => echo(end)).catch(() => {});
      }
    };
    session.spawn(async () => {
      while (!signal.aborted) await this.#attempt("Listen", listen, signal);
    });
    this.#cleaned = false;
    this.#report("LEASE_READY");
    return session;
  }

  #report(status: keyof typeof ExporterStatus): void {
    this.#unsent = status;
    this.#news.ring();
  }

  async #sendReports(signal: AbortSignal): Promise<void> {
    for await (const _ of this.#news.rings(signal)) {
      while (this.#unsent) {
        const status = this.#unsent;
        this.#unsent = undefined;
        const send = (stub: Stub<typeof ControllerService>): Promise<unknown> =>
          stub.reportStatus({ status: ExporterStatus[status] }, { signal });
        const failure = await this.#attempt(`report ${status}`, send, signal);
        if (failure?.code === Code.UNAVAILABLE) this.#unsent ??= status;
      }
    }
  }

  /** Answers how the call failed, if it did, after the pause that follows a failure. */
  async #attempt(
    what: string,
    call: (stub: Stub<typeof ControllerService>) => Promise<unknown>,
    signal: AbortSignal,
  ): Promise<GrpcError | undefined> {
    const { fleet, account } = this;
    const replica = await fleet.pick(signal);
    try {
      await call((await replica.channel()).stub(ControllerService, metadataOf(account)));
    } catch (error) {
      if (signal.aborted || !(error instanceof GrpcError)) throw error;
      fleet.note(`${account.name}: ${what} on ${replica.name}: ${error.code} ${error.message}`);
      await fleet.time.sleep(RETRY, signal);
      return error;
    }
  }
}
