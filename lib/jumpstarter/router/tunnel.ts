import { aborted, onAbort } from "../../base/signal.ts";
import { Code, GrpcError, OK } from "../../grpc/status.ts";
import { hasVanished, relay, type Side } from "./relay.ts";
import type { Ticket } from "./tokens.ts";

/** Not OK, which Python would take for the proper end of a transfer. */
const BROKEN = new GrpcError(Code.UNAVAILABLE, "the other end of the tunnel has gone");

/** The two calls that present one ticket, from the arrival of the first until both end. */
export class Tunnel {
  readonly #sides: Side[] = [];
  readonly #ended = new AbortController();
  readonly #second = Promise.withResolvers<void>();
  /** Whether frames are being relayed. */
  paired = false;

  constructor(readonly ticket: Ticket, readonly openedAt: number) {}

  /** Aborts at the end. Its reason is the status of both calls. */
  get signal(): AbortSignal {
    return this.#ended.signal;
  }

  get full(): boolean {
    return this.#sides.length === 2;
  }

  end(reason: unknown): void {
    this.#ended.abort(reason);
  }

  /** Ends it for the gate. One that a side has dropped carries nothing more, and is closing. */
  revoke(reason: unknown): void {
    if (!this.paired || !this.#sides.some(hasVanished)) this.end(reason);
  }

  /** Holds one side's call until the tunnel ends, and throws unless it ends with OK. */
  async join(side: Side): Promise<void> {
    const { call, duplex } = side;
    if (this.#sides.push(side) === 2) this.#second.resolve();
    // A side that half-closed and left is still owed delivery, even to a peer yet to come.
    const check = (): void => {
      if (!call.signal.aborted || this.paired) return;
      if (!duplex.halfClosed || (call.draining.aborted && !this.full)) this.end(BROKEN);
    };
    using _left = onAbort(call.signal, check);
    using _draining = onAbort(call.draining, check);
    await aborted(this.signal);
    const { reason } = this.signal;
    if (!(reason instanceof GrpcError && reason.code === Code.OK)) throw reason;
  }

  /** Waits for both sides, then relays between them. Resolves when the tunnel has ended. */
  async run(onPaired: () => void): Promise<void> {
    const ended = aborted(this.signal);
    await Promise.race([this.#second.promise, ended]);
    const [a, b] = this.#sides;
    if (!a || !b || this.signal.aborted) return;
    this.paired = true;
    onPaired();
    relay(a, b, this.signal).then(
      () => this.end(this.#sides.some(hasVanished) ? BROKEN : OK),
      (error) => this.end(statusOf(error)),
    );
    await ended;
  }
}

/** Both sides hear what was wrong with a frame, since either may be the one with a user. */
function statusOf(error: unknown): unknown {
  return error instanceof GrpcError && error.code === Code.CANCELLED ? BROKEN : error;
}
