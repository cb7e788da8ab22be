import type { ServerHttp2Session } from "node:http2";
import type { Socket } from "node:net";
import { logger } from "../base/log.ts";
import { MIB } from "./framing.ts";
import { ignore, weigh, widenWindow } from "./http2.ts";
import { type Holder, type Keepalive, type Limits, overBudget } from "./limits.ts";
import { connectionsDropped } from "./metrics.ts";

const log = logger("grpc");

/** No more is written to a socket that has this much unsent. */
const CONGESTED = MIB;
/** Memory is checked each time a connection has moved this much, so an idle one costs nothing. */
const AUDIT_EVERY = 2 * MIB;

/** A call or an HTTP request in progress. */
export interface Work extends Holder {
  /** A name for metrics, from a bounded set. */
  readonly label: string;
  /** Asks it to end soon. */
  drain?(): void;
  disconnected?(): void;
}

/** The server, as its connections see it. */
export interface Host {
  readonly limits: Limits;
  readonly keepalive: Required<Keepalive>;
  /** The time at the last sweep. */
  readonly now: number;
  begin(peer: string, work: Work): void;
  end(peer: string, work: Work): void;
  hasRoomFor(peer: string): boolean;
  moved(bytes: number): void;
}

type DropReason = "unused" | "keepalive" | "age" | "memory" | "shutdown";

/** One peer's connection, from the moment it is accepted. */
export class Connection implements Holder {
  readonly #work = new Set<Work>();
  readonly #openedAt: number;
  #socket: Socket;
  #session: ServerHttp2Session | undefined;
  #greeted = false;
  #retired = false;
  #idleSince: number;
  #heardAt: number;
  #pingedAt = Infinity;
  #unaudited = 0;
  #waiting: Set<() => void> | undefined;

  constructor(readonly host: Host, readonly peer: string, socket: Socket) {
    this.#socket = socket;
    this.#openedAt = this.#idleSince = this.#heardAt = host.now;
  }

  /** Takes over the socket that the TLS handshake has made. */
  secured(socket: Socket): void {
    this.#socket = socket;
    socket.on("error", ignore);
  }

  speakHttp2(session: ServerHttp2Session): void {
    this.#session = session;
    widenWindow(session);
    session.once("remoteSettings", () => this.#greeted = true);
    this.#socket.on("data", ({ length }) => {
      // On a slow link, the answer to a ping can be far behind other traffic.
      this.#heard();
      this.moved(length);
    });
  }

  /** Whether the work begun is within limits. A handler counts even after its call is cancelled. */
  get hasRoom(): boolean {
    const { host, peer } = this;
    return host.hasRoomFor(peer) && this.#work.size <= 2 * host.limits.callsPerConnection;
  }

  begin(work: Work): void {
    this.#work.add(work);
    this.host.begin(this.peer, work);
    if (this.#retired) work.drain?.();
  }

  end(work: Work): void {
    this.#work.delete(work);
    this.host.end(this.peer, work);
    this.#idleSince = this.host.now;
    this.#closeIfDone();
  }

  /**
   * Calls back now, or when a congested socket has emptied. Deno's streams heed only the peer's
   * window, so a peer could grant a huge one, stop reading, and fill memory.
   */
  whenWritable(write: () => void): Disposable {
    if (this.#socket.writableLength < CONGESTED) write();
    else (this.#waiting ??= this.#awaitDrain()).add(write);
    return { [Symbol.dispose]: () => void this.#waiting?.delete(write) };
  }

  /** Notes traffic in either direction. */
  moved(bytes: number): void {
    this.host.moved(bytes);
    if ((this.#unaudited += bytes) < AUDIT_EVERY) return;
    this.#unaudited = 0;
    const limit = this.host.limits.bufferedBytesPerConnection;
    for (const holder of overBudget([this, ...this.#work], limit)) holder.shed();
  }

  get held(): number {
    const socket = this.#socket;
    return socket.destroyed ? 0 : weigh(socket.writableLength, socket, "writable");
  }

  shed(): void {
    this.drop("memory");
  }

  /** Acts on whichever deadline has passed. */
  sweep(): void {
    const { now, limits, keepalive } = this.host;
    const idleFor = this.#work.size > 0 ? 0 : now - this.#idleSince;
    const overAge = now - this.#openedAt - keepalive.maxConnectionAge;
    // Pings watch over a live HTTP/2 session. Any other connection has to have work.
    const live = this.#greeted && !this.#session?.closed && !this.#session?.destroyed;
    if (!live && idleFor > limits.handshakeTime) return this.drop("unused");
    if (now - this.#pingedAt > keepalive.timeout) return this.drop("keepalive");
    if (overAge > keepalive.maxConnectionAgeGrace) return this.drop("age");
    if (overAge > 0 || idleFor > keepalive.maxConnectionIdle) this.retire();
    if (live && this.#pingedAt === Infinity && now - this.#heardAt >= keepalive.intervalTime) {
      this.#pingedAt = now;
      this.#session?.ping(ignore);
    }
  }

  /** Sends the peer elsewhere, and only then asks calls to end, so that none reopens here. */
  retire(): void {
    if (this.#retired) return;
    this.#retired = true;
    if (this.#session?.destroyed === false) this.#session.goaway();
    for (const work of this.#work) work.drain?.();
    this.#closeIfDone();
  }

  drop(reason: DropReason): void {
    if (this.#socket.destroyed) return;
    log.debug("connection dropped", { peer: this.peer, reason });
    connectionsDropped.inc({ reason });
    // The cause can be noticed inside nghttp2, which must not see its session go.
    queueMicrotask(() => this.#socket.destroy());
  }

  closed(): void {
    for (const work of this.#work) work.disconnected?.();
  }

  #awaitDrain(): Set<() => void> {
    const waiting = new Set<() => void>();
    this.#socket.once("drain", () => {
      this.#waiting = undefined;
      this.#heard();
      for (const write of waiting) write();
    });
    return waiting;
  }

  #heard(): void {
    this.#heardAt = this.host.now;
    this.#pingedAt = Infinity;
  }

  #closeIfDone(): void {
    if (!this.#retired || this.#work.size > 0) return;
    this.#idleSince = this.host.now;
    if (this.#greeted) this.#session?.close();
    else this.#socket.destroySoon();
  }
}
