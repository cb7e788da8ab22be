/** A client's part in one lease, from the request to the end. */
import { SECOND } from "../../lib/base/clock.ts";
import { onAbort, Scope } from "../../lib/base/signal.ts";
import { ClientService } from "../../lib/gen/proto/client.ts";
import { ControllerService } from "../../lib/gen/proto/jumpstarter.ts";
import type { Stub } from "../../lib/grpc/client.ts";
import { Code, codeName, GrpcError } from "../../lib/grpc/mod.ts";
import { type Account, metadataOf, ping } from "../support/actors.ts";
import { join } from "./board.ts";
import type { Lab } from "./lab.ts";
import type { LeasePlan } from "./plan.ts";

const RETRY = SECOND / 2;
const DIALS = 200;

export class Holder {
  #account: Account;

  constructor(
    readonly lab: Lab,
    readonly id: string,
    readonly plan: LeasePlan,
    readonly signal: AbortSignal,
  ) {
    this.#account = lab.fleet.random.pick(lab.clients);
  }

  async play(): Promise<void> {
    const { lab: { fleet, observer, namespace }, id, plan, signal } = this;
    await fleet.time.sleep(plan.startsAfter, signal);
    const duration = { seconds: plan.ending === "expire" ? 3 : 3600 };
    const lease = { selector: plan.selector, duration };
    const request = { parent: `namespaces/${namespace}`, leaseId: id, lease };
    await this.#insist(
      "create",
      (api) => api.createLease(request, { signal }),
      /already exists/,
    );
    if (plan.ending !== "cancel") {
      const why = (): string => observer.leases.get(id)?.status?.conditions?.at(-1)?.message ?? "";
      const granted = (): boolean => observer.tenureOf(id) !== undefined;
      await fleet.until(() => `satisfiable lease not granted: ${id}: ${why()}`, granted, signal);
      if (plan.tunnel || plan.ending === "transfer") await this.#connect();
      await fleet.time.sleep(plan.holds, signal);
    }
    await this.#end();
  }

  get #isOver(): boolean {
    return this.lab.observer.tenureOf(this.id)?.to !== Infinity;
  }

  async #end(): Promise<void> {
    const { lab, lab: { fleet, observer, namespace }, id, plan: { ending }, signal } = this;
    const name = `namespaces/${namespace}/leases/${id}`;
    if (ending === "expire") {
      return await fleet.until(`lease does not expire: ${id}`, () => this.#isOver, signal);
    }
    if (ending === "delete") return void await fleet.time.hold(lab.leases.delete(id, signal));
    if (ending === "shell") {
      const board = lab.boards.get(observer.tenureOf(id)?.board ?? "");
      await fleet.until(`exporter not told: ${id}`, () => board?.lease === id, signal);
      await board?.clean(signal);
    }
    if (ending === "transfer") {
      const heir = lab.clients.find((client) => client !== this.#account) as Account;
      const lease = { name, client: `namespaces/${namespace}/clients/${heir.name}` };
      const transfer = (api: Stub<typeof ClientService>): Promise<unknown> =>
        api.updateLease({ lease }, { signal });
      await this.#insist("transfer", transfer, /permission denied/);
      this.#account = heir;
      // Long enough that the transfer has to cut the tunnel, and not the release.
      await fleet.time.sleep(1.5 * SECOND, signal);
    }
    const release = (api: Stub<typeof ClientService>): Promise<unknown> =>
      api.deleteLease({ name }, { signal });
    await this.#insist("release", release, /already been released/);
  }

  /** Dials until a tunnel echoes, or the lease is over. */
  async #connect(): Promise<void> {
    const { lab: { fleet, tunnels }, id, signal } = this;
    for (let dials = 0; !this.#isOver; dials++) {
      if (dials === DIALS) throw new Error(`holder cannot connect: ${id}`);
      const replica = await fleet.pick(signal);
      try {
        const stub = (await replica.channel()).stub(ControllerService, metadataOf(this.#account));
        const ticket = await stub.dial({ leaseName: id }, { signal });
        const { end, router } = await join(fleet, ticket);
        using patience = new Scope(signal, 10 * SECOND, fleet.time.clock);
        using _giveUp = onAbort(patience.signal, () => end.cancel());
        if (await ping(end) === undefined) continue;
        fleet.note(`${id} has a tunnel through ${router.name}`);
        return tunnels.keep({ lease: id, holder: this.#account.name, router, end });
      } catch (error) {
        await this.#recover(`dial on ${replica.name}`, error);
      }
    }
  }

  /** Repeats a call that is UNAVAILABLE. `landed` is what a repeat gets if the first went through. */
  async #insist(
    what: string,
    call: (api: Stub<typeof ClientService>) => Promise<unknown>,
    landed: RegExp,
  ): Promise<void> {
    for (let repeat = false;; repeat = true) {
      const replica = await this.lab.fleet.pick(this.signal, repeat ? undefined : this.plan.via);
      try {
        await call((await replica.channel()).stub(ClientService, metadataOf(this.#account)));
        return;
      } catch (error) {
        const { code, message } = await this.#recover(`${what} on ${replica.name}`, error);
        if (repeat && landed.test(message)) return;
        if (code === Code.UNAVAILABLE) continue;
        throw new Error(`call refused: ${what} ${this.id}: ${codeName(code)} ${message}`);
      }
    }
  }

  async #recover(what: string, error: unknown): Promise<GrpcError> {
    if (this.signal.aborted || !(error instanceof GrpcError)) throw error;
    this.lab.fleet.note(`${this.id}: ${what}: ${codeName(error.code)} ${error.message}`);
    await this.lab.fleet.time.sleep(RETRY, this.signal);
    return error;
  }
}
