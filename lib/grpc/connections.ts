import type { Socket } from "node:net";
import { Bell } from "../base/channel.ts";
import { SECOND, systemClock } from "../base/clock.ts";
import { MultiMap } from "../base/collections.ts";
import { logger } from "../base/log.ts";
import { sleep } from "../base/signal.ts";
import { Connection, type Host, type Work } from "./connection.ts";
import { MIB } from "./framing.ts";
import { type Holder, type Keepalive, type Limits, overBudget } from "./limits.ts";
import { bytesBuffered, callsOpen, connectionsDropped, connectionsOpen } from "./metrics.ts";

const log = logger("grpc");

/** One sweep over all connections is far cheaper than timers for each. */
const SWEEP_EVERY = SECOND / 4;
const AUDIT_EVERY = 32 * MIB;

type Ends = Pick<Socket, "remoteAddress" | "remotePort" | "localAddress">;

/** The TCP socket and the TLS socket of one connection have only this in common. */
function keyOf({ remoteAddress, remotePort, localAddress }: Ends): string {
  return [remoteAddress, remotePort, localAddress].join(" ");
}

/** All connections of one server, and the limits that they share. */
export class Connections implements Host {
  /** Work can outlive its connection. */
  readonly #work = new Set<Work>();
  readonly #workByPeer = new MultiMap<string, Work>();
  readonly #byKey = new Map<string, Connection>();
  readonly #byPeer = new MultiMap<string, Connection>();
  readonly #bell = new Bell();
  now = 0;
  #unaudited = 0;
  #refused = 0;

  constructor(readonly limits: Limits, public keepalive: Required<Keepalive>) {}

  /** False if there is no room, or the peer has already left. */
  accept(socket: Socket): boolean {
    const peer = socket.remoteAddress?.replace(/^::ffff:(?=\d+\.)/, "");
    if (peer === undefined) return false;
    const { connections, connectionsPerPeer } = this.limits;
    if (this.#byKey.size >= connections || this.#byPeer.get(peer).size >= connectionsPerPeer) {
      connectionsDropped.inc({ reason: "limit" });
      if (this.#refused++ % 1000 === 0) log.warn("too many connections", { peer });
      return false;
    }
    const key = keyOf(socket);
    const connection = new Connection(this, peer, socket);
    this.#byKey.set(key, connection);
    this.#byPeer.add(peer, connection);
    socket.on("close", () => {
      if (this.#byKey.get(key) === connection) this.#byKey.delete(key);
      this.#byPeer.delete(peer, connection);
      connection.closed();
      this.#bell.ring();
    });
    return true;
  }

  of(socket: Ends): Connection | undefined {
    return this.#byKey.get(keyOf(socket));
  }

  begin(peer: string, work: Work): void {
    this.#work.add(work);
    this.#workByPeer.add(peer, work);
  }

  end(peer: string, work: Work): void {
    this.#work.delete(work);
    this.#workByPeer.delete(peer, work);
    this.#bell.ring();
  }

  hasRoomFor(peer: string): boolean {
    const { calls, callsPerPeer } = this.limits;
    return this.#work.size <= calls && this.#workByPeer.get(peer).size <= callsPerPeer;
  }

  moved(bytes: number): void {
    if ((this.#unaudited += bytes) < AUDIT_EVERY) return;
    this.#unaudited = 0;
    for (const holder of overBudget(this.#holders(), this.limits.bufferedBytes)) holder.shed();
  }

  /** Keeps deadlines and metrics until the signal aborts. */
  async watch(signal: AbortSignal): Promise<void> {
    using _connections = connectionsOpen.from(() => [[{}, this.#byKey.size]]);
    using _bytes = bytesBuffered.from(
      () => [[{}, this.#holders().reduce((n, h) => n + h.held, 0)]],
    );
    using _calls = callsOpen.from(() =>
      Map.groupBy(this.#work, ({ label }) => label).entries()
        .map(([method, { length }]) => [{ method }, length])
    );
    while (!signal.aborted) {
      const before = systemClock.monotonic();
      await sleep(SWEEP_EVERY, signal);
      // While this process stood still it read no answers, and peers are not to blame for that.
      this.now += Math.min(systemClock.monotonic() - before, SECOND);
      for (const connection of this.#byKey.values()) connection.sweep();
    }
  }

  retire(): void {
    for (const connection of this.#byKey.values()) connection.retire();
    for (const work of this.#work) work.drain?.();
  }

  drop(): void {
    for (const connection of this.#byKey.values()) connection.drop("shutdown");
  }

  /** Resolves when no connection and no work is left, or early on abort. */
  async emptied(signal: AbortSignal): Promise<void> {
    for await (const _ of this.#bell.rings(signal)) {
      if (this.#byKey.size + this.#work.size === 0) return;
    }
  }

  #holders(): Holder[] {
    return [...this.#byKey.values(), ...this.#work];
  }
}
