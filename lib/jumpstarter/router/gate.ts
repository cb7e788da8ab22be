import { MINUTE } from "../../base/clock.ts";
import { Scope } from "../../base/signal.ts";
import type { Lease } from "../../gen/jumpstarter.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import type { Changes, Topic } from "../changes.ts";
import type { Lab } from "../lab.ts";
import { isWindingDown, standingOf } from "../model/tunnels.ts";
import { toGrpcError } from "../services/errors.ts";
import type { Gate } from "./router.ts";
import type { Ticket } from "./tokens.ts";

/** An exporter that never finishes its hook does not leave the old holder in control. */
const LONGEST_WIND_DOWN = 10 * MINUTE;

export type GateLab = Pick<Lab, "namespace" | "clock" | "leases" | "exporters" | "clients">;

/** Access ends with the lease: the gate follows each tunnel's lease, exporter and client. */
export class LeaseGate implements Gate {
  constructor(readonly lab: GateLab, readonly changes: Changes) {}

  async admit(ticket: Ticket, signal: AbortSignal): Promise<AbortSignal> {
    const { leases, clients, namespace } = this.lab;
    if (ticket.namespace !== namespace) throw denied("the token is for another namespace");
    let lease = leases.get(ticket.lease);
    if (this.#objection(ticket, lease)) {
      // The ticket may come from a replica whose watch is ahead of ours.
      [lease] = await Promise.all([
        leases.refresh(ticket.lease, signal),
        clients.refresh(ticket.holder, signal),
      ])
        .catch((error) => Promise.reject(toGrpcError(error)));
    }
    const objection = this.#objection(ticket, lease);
    if (objection) throw objection;
    const exporter = lease?.status?.exporterRef?.name ?? "";
    const access = new AbortController();
    this.#follow(ticket, exporter, signal).then((reason) => access.abort(reason));
    return access.signal;
  }

  #objection(ticket: Ticket, lease: Lease | undefined): GrpcError | undefined {
    const standing = standingOf(ticket, lease);
    if (standing === "ended") return ENDED;
    if (standing === "transferred") return denied("the lease was transferred");
    return this.lab.clients.get(ticket.holder) ? undefined : denied("the client was deleted");
  }

  /** Resolves with the status that both sides get, once access or the tunnel has ended. */
  async #follow(ticket: Ticket, exporter: string, signal: AbortSignal): Promise<GrpcError> {
    const { exporters, clock } = this.lab;
    const topics: Topic[] = [`exporter/${exporter}`, `client/${ticket.holder}`];
    using following = new Scope(signal);
    // A lease that could not be read may turn out to be running, so a wind-down can be called off.
    let windDown: Disposable | undefined;
    using _windDown = { [Symbol.dispose]: () => windDown?.[Symbol.dispose]() };
    for await (const _ of this.changes.of(topics, following.signal)) {
      const objection = this.#objection(ticket, await this.#leaseOf(ticket, exporter, signal));
      if (objection === ENDED) {
        if (!isWindingDown(ticket, exporters.get(exporter))) break;
        windDown ??= clock.after(LONGEST_WIND_DOWN, () => following.abort());
      } else if (objection) return objection;
      else windDown = void windDown?.[Symbol.dispose]();
    }
    return new GrpcError(Code.OK, "the lease has ended");
  }

  /** A running lease can leave the cache by a stray label, so one that is claimed is read live. */
  async #leaseOf(
    { lease }: Ticket,
    exporter: string,
    signal: AbortSignal,
  ): Promise<Lease | undefined> {
    const { leases, exporters } = this.lab;
    const cached = leases.get(lease);
    if (cached || exporters.get(exporter)?.status?.leaseRef?.name !== lease) return cached;
    return await leases.refresh(lease, signal).catch(() => undefined);
  }
}

const ENDED = denied("the lease has ended");

function denied(why: string): GrpcError {
  return new GrpcError(Code.PERMISSION_DENIED, `permission denied: ${why}`);
}
