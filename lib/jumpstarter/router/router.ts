/** The router: it joins the client's and the exporter's call that present the same ticket. */
import { Bell, Broadcast } from "../../base/channel.ts";
import { type Clock, SECOND } from "../../base/clock.ts";
import { MultiMap } from "../../base/collections.ts";
import { logger } from "../../base/log.ts";
import { counter, gauge } from "../../base/metrics.ts";
import { onAbort } from "../../base/signal.ts";
import { RouterService } from "../../gen/proto/jumpstarter.ts";
import { type Call, Code, codeName, GrpcError, implement, type Service } from "../../grpc/mod.ts";
import { CLOCK_SKEW, type Ticket, TICKET_LIFETIME, verifyTicket } from "./tokens.ts";
import { Tunnel } from "./tunnel.ts";

const log = logger("router");

const tunnelsOpen = gauge(
  "rollcall_router_tunnels",
  "Tunnels that are paired, or waiting for their second side.",
  "state",
);
const tunnelsEnded = counter("rollcall_router_tunnels_total", "Tunnels that have ended.", "code");

const DEFAULT_LIMITS = { tunnelsPerLease: 1024, waitingPerLease: 256 };

/** How long a side that waits for its peer holds up a drain. */
const PAIRING_GRACE = 5 * SECOND;

/** Says who may use a board now. */
export interface Gate {
  /**
   * Asked once for each tunnel; throws a GrpcError to refuse it. The result aborts when access ends,
   * with a GrpcError as its reason, which becomes the status of both sides. `signal` aborts when
   * the tunnel is over.
   */
  admit(ticket: Ticket, signal: AbortSignal): Promise<AbortSignal>;
}

export interface RouterOptions {
  readonly key: () => Uint8Array;
  readonly gate: Gate;
  readonly clock: Clock;
  readonly limits?: Partial<typeof DEFAULT_LIMITS>;
}

export class Router {
  readonly #options: RouterOptions;
  readonly #byStream = new Map<string, Tunnel>();
  readonly #byLease = new MultiMap<string, Tunnel>();
  readonly #paired = new MultiMap<string, Tunnel>();
  /** Streams that have ended, oldest first, each with the time by which its ticket has expired. */
  readonly #spent = new Map<string, number>();
  readonly #changes = new Broadcast();
  #tunnels = 0;

  readonly service: Service = implement(RouterService, {
    stream: async (duplex, call) => {
      const ticket = await this.#authenticate(call);
      await this.#tunnelFor(ticket).join({ duplex, call });
    },
  });

  constructor(options: RouterOptions) {
    this.#options = options;
    // A router lasts as long as its process.
    tunnelsOpen.from(() => [
      [{ state: "paired" }, this.#tunnels],
      [{ state: "waiting" }, this.#byStream.size - this.#tunnels],
    ]);
  }

  /** The number of paired tunnels. */
  get tunnels(): number {
    return this.#tunnels;
  }

  /** The uids of the leases that have a paired tunnel. */
  leasesInUse(): Iterable<string> {
    return this.#paired.keys();
  }

  /** Calls back whenever a tunnel is paired or ends. */
  onChange(listener: () => void): Disposable {
    return this.#changes.subscribe(listener);
  }

  /**
   * Resolves when no tunnel is paired and no side has just arrived, or early on abort. The router
   * goes on pairing meanwhile; stopping the server cuts whatever is left.
   */
  async drain(signal: AbortSignal): Promise<void> {
    const { clock } = this.#options;
    const bell = new Bell();
    using _changes = this.onChange(bell.ring);
    while (!signal.aborted) {
      const newest = this.#byStream.values().reduce((at, t) => Math.max(at, t.openedAt), -Infinity);
      const wait = this.#tunnels > 0 ? Infinity : newest + PAIRING_GRACE - clock.monotonic();
      if (wait <= 0) return;
      using _timer = clock.after(wait, bell.ring);
      await bell.wait(signal);
    }
  }

  #authenticate(call: Call): Promise<Ticket> {
    const [header = "", repeated] = call.metadata("authorization");
    const [, token] = /^bearer +(\S+)$/i.exec(header) ?? [];
    if (token === undefined || repeated !== undefined) {
      throw new GrpcError(Code.UNAUTHENTICATED, "the router needs one bearer token, from Dial");
    }
    return verifyTicket(this.#options.key(), token, this.#options.clock.now());
  }

  /** Never waits, so that two late arrivals cannot both take the place of the second. */
  #tunnelFor(ticket: Ticket): Tunnel {
    const waiting = this.#byStream.get(ticket.stream);
    if (waiting?.full || this.#spent.has(ticket.stream)) {
      throw new GrpcError(Code.PERMISSION_DENIED, "this tunnel is taken or over; dial again");
    }
    if (waiting) return waiting;
    this.#makeRoom(ticket.leaseUid);
    const tunnel = new Tunnel(ticket, this.#options.clock.monotonic());
    this.#carry(tunnel);
    return tunnel;
  }

  #makeRoom(leaseUid: string): void {
    const { tunnelsPerLease, waitingPerLease } = { ...DEFAULT_LIMITS, ...this.#options.limits };
    const open = [...this.#byLease.get(leaseUid)].filter(({ signal }) => !signal.aborted);
    const waiting = open.filter(({ full }) => !full);
    // Some clients dial and never come. Their leftovers give way, so as not to block the lease.
    if (waiting.length >= waitingPerLease) {
      waiting[0]?.end(new GrpcError(Code.RESOURCE_EXHAUSTED, "too many tunnels wait for a peer"));
    } else if (open.length >= tunnelsPerLease) {
      throw new GrpcError(Code.RESOURCE_EXHAUSTED, `a lease can have ${tunnelsPerLease} tunnels`);
    }
  }

  /** Takes a tunnel from the gate to its end, and keeps the books. It never throws. */
  async #carry(tunnel: Tunnel): Promise<void> {
    const { gate, clock } = this.#options;
    const { ticket, signal } = tunnel;
    const expiry = clock.after(ticket.issuedAt + TICKET_LIFETIME - clock.now(), () => {
      if (!tunnel.paired) tunnel.end(new GrpcError(Code.DEADLINE_EXCEEDED, "no peer has come"));
    });
    let refused = false;
    this.#enter(tunnel);
    onAbort(signal, () => {
      expiry[Symbol.dispose]();
      // The gate can give a late second side the same, more telling, answer.
      if (!refused) this.#spend(ticket.stream);
      this.#leave(tunnel);
    });
    try {
      const access = await gate.admit(ticket, signal);
      using _access = onAbort(access, () => tunnel.revoke(access.reason));
      await tunnel.run(() => {
        this.#paired.add(ticket.leaseUid, tunnel);
        this.#tunnels++;
        this.#changes.send();
      });
    } catch (error) {
      refused = true;
      tunnel.end(error);
    }
  }

  #enter(tunnel: Tunnel): void {
    this.#byStream.set(tunnel.ticket.stream, tunnel);
    this.#byLease.add(tunnel.ticket.leaseUid, tunnel);
  }

  #leave(tunnel: Tunnel): void {
    const { ticket: { stream, namespace, lease, leaseUid, holder }, paired, signal } = tunnel;
    this.#byStream.delete(stream);
    this.#byLease.delete(leaseUid, tunnel);
    this.#paired.delete(leaseUid, tunnel);
    if (paired) this.#tunnels--;
    const code = codeName(signal.reason instanceof GrpcError ? signal.reason.code : Code.INTERNAL);
    tunnelsEnded.inc({ code });
    log.debug("tunnel ended", { namespace, lease, holder, paired, code });
    this.#changes.send();
  }

  #spend(stream: string): void {
    const now = this.#options.clock.monotonic();
    for (const [old, until] of this.#spent) {
      if (until > now) break;
      this.#spent.delete(old);
    }
    this.#spent.set(stream, now + TICKET_LIFETIME + CLOCK_SKEW);
  }
}
