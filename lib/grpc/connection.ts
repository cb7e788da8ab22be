import type { Buffer } from "node:buffer";
import type { Socket } from "node:net";
import { releaseRead } from "../base/bytes.ts";
import { ignore } from "../base/errors.ts";
import { logger } from "../base/log.ts";
import { ProtocolError, Session, type Stream } from "../http2/mod.ts";
import { tapCiphertext } from "./ciphertext.ts";
import { MIB } from "./framing.ts";
import { type Holder, type Keepalive, type Limits, overBudget } from "./limits.ts";
import { connectionsDropped } from "./metrics.ts";

const log = logger("grpc");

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

type DropReason = "unused" | "keepalive" | "age" | "memory" | "protocol" | "shutdown";

/** One peer's connection, from the moment it is accepted. */
export class Connection implements Holder {
  readonly #work = new Set<Work>();
  readonly #openedAt: number;
  #socket: Socket;
  #session: Session | undefined;
  #retired = false;
  #idleSince: number;
  #heardAt: number;
  #pingedAt = Infinity;
  #unaudited = 0;
  #backlog = 0;

  constructor(readonly host: Host, readonly peer: string, socket: Socket) {
    this.#socket = socket;
    this.#openedAt = this.#idleSince = this.#heardAt = host.now;
  }

  /** Takes over the socket that the TLS handshake has made. */
  secured(socket: Socket): void {
    this.#socket = socket;
    socket.on("error", ignore);
  }

  speakHttp1(): void {
    const socket = this.#socket;
    // A paused TLS socket goes on reading, into memory that it does not report.
    tapCiphertext(socket, (bytes) => {
      this.#backlog = socket.isPaused() ? this.#backlog + bytes : 0;
      this.moved(bytes);
    });
  }

  speakHttp2(serve: (stream: Stream) => void): void {
    const session = this.#session = new Session(this.#socket, this.host.limits);
    tapCiphertext(this.#socket);
    // On a slow link, the answer to a ping can be far behind other traffic in either direction.
    this.#socket.on("drain", () => this.#heard()).on("data", (chunk: Buffer) => {
      this.#heard();
      for (const stream of this.#receive(session, chunk)) serve(stream);
      this.moved(chunk.length);
      releaseRead(chunk);
    });
    if (this.#retired) session.goAway();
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
    if (socket.destroyed) return 0;
    return this.#session?.outbox.held ?? this.#backlog + socket.writableLength;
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
    const live = this.#session?.live;
    if (!live && idleFor > limits.handshakeTime) return this.drop("unused");
    if (now - this.#pingedAt > keepalive.timeout) return this.drop("keepalive");
    if (overAge > keepalive.maxConnectionAgeGrace) return this.drop("age");
    if (overAge > 0 || idleFor > keepalive.maxConnectionIdle) this.retire();
    if (live && this.#pingedAt === Infinity && now - this.#heardAt >= keepalive.intervalTime) {
      this.#pingedAt = now;
      this.#session?.ping();
    }
  }

  /** Sends the peer elsewhere, and only then asks calls to end, so that none reopens here. */
  retire(): void {
    if (this.#retired) return;
    this.#retired = true;
    this.#session?.goAway();
    for (const work of this.#work) work.drain?.();
    this.#closeIfDone();
  }

  drop(reason: DropReason): void {
    if (this.#socket.destroyed) return;
    this.#noteDropped(reason);
    this.#socket.destroy();
  }

  closed(): void {
    this.#session?.end();
    for (const work of this.#work) work.disconnected?.();
  }

  #receive(session: Session, chunk: Buffer): Stream[] {
    try {
      return session.receive(chunk);
    } catch (error) {
      if (error instanceof ProtocolError) this.#noteDropped("protocol", error.message);
      else log.error("cannot read a connection", { peer: this.peer, error });
      return [];
    }
  }

  #noteDropped(reason: DropReason, cause?: string): void {
    log.debug("connection dropped", { peer: this.peer, reason, cause });
    connectionsDropped.inc({ reason });
  }

  #heard(): void {
    this.#heardAt = this.host.now;
    this.#pingedAt = Infinity;
  }

  #closeIfDone(): void {
    if (!this.#retired || this.#work.size > 0) return;
    this.#idleSince = this.host.now;
    // A session ends by itself, after its last answer.
    if (!this.#session) this.#socket.destroySoon();
  }
}
