/** The Status streams that this replica holds, and what it writes about them. */
import { SECOND } from "../../base/clock.ts";
import { MultiMap } from "../../base/collections.ts";
import { sleep } from "../../base/signal.ts";
import { together } from "../../base/tasks.ts";
import { formatTime, parseTime } from "../../base/time.ts";
import type { Exporter } from "../../gen/jumpstarter.ts";
import { type StatusUpdate, updated } from "../../runtime/conditions.ts";
import { WorkQueue } from "../../runtime/mod.ts";
import type { Changes } from "../changes.ts";
import type { Settings } from "../config/mod.ts";
import type { Lab } from "../lab.ts";
import { Arrivals } from "../model/arrivals.ts";
import { type Feed, handOver, startFeed } from "../model/feed.ts";
import { connected, type Connection, disconnected } from "../model/presence.ts";
import type { Peers } from "./peers.ts";

/** `lastSeen` is refreshed this often at most, and by so many writes a second in the whole lab. */
const REFRESH_EVERY = 10 * SECOND;
const REFRESHES_A_SECOND = 10;

export interface Stream extends Disposable {
  readonly connection: Connection;
  /** Set once the connection is stored. Until then our caches may be behind the exporter. */
  feed?: Feed;
  /** Call after each message is sent. */
  sent(): void;
}

export class Presence {
  readonly arrivals = new Arrivals();
  readonly #streams = new MultiMap<string, Stream>();
  /** When each connected exporter was last written, longest ago first. */
  readonly #written = new Map<string, number>();
  readonly #due = new Set<string>();
  readonly #queue: WorkQueue;
  #leaving = false;

  constructor(
    readonly lab: Lab,
    readonly peers: Peers,
    readonly settings: Settings,
    readonly changes: Changes,
  ) {
    this.#queue = new WorkQueue("presence", lab.clock, { concurrency: 16 });
    lab.exporters.subscribe((after, _before, name) => {
      const ours = after?.status?.connection?.replica === peers.identity;
      if (ours || this.#written.has(name)) this.#queue.add(name);
    });
    peers.subscribe(() => {
      for (const name of this.#streams.keys()) {
        const replica = lab.exporters.get(name)?.status?.connection?.replica;
        if (replica !== peers.identity) this.#queue.add(name);
      }
    });
  }

  open(name: string): Stream {
    const since = formatTime(this.lab.clock.now());
    const stream: Stream = {
      connection: { replica: this.peers.identity, id: crypto.randomUUID().slice(0, 8), since },
      sent: () => this.#queue.add(name),
      [Symbol.dispose]: () => {
        this.#streams.delete(name, stream);
        this.#noteArrived(name);
        this.#queue.add(name);
      },
    };
    this.#streams.add(name, stream);
    this.arrivals.add(name);
    this.#queue.add(name);
    return stream;
  }

  /** From now on streams end because this replica stops. Their exporters are about to be back. */
  leave(): void {
    this.#leaving = true;
  }

  /** A claim's end, with no handover mark if our own next write would only clear that again. */
  withHandOver(exporter: Exporter, unclaim: StatusUpdate<Exporter>): StatusUpdate<Exporter> {
    const { id, closed } = exporter.status?.connection ?? {};
    const newest = [...this.#streams.get(exporter.metadata.name)].at(-1);
    if (!newest?.feed || newest.connection.id !== id || closed) return unclaim;
    const now = this.lab.clock.now();
    const marked = updated(exporter, unclaim, now);
    const { update } = handOver(marked, newest.feed, this.settings.current, now);
    return { ...update, fields: { ...unclaim.fields, ...update?.fields } };
  }

  run(signal: AbortSignal): Promise<void> {
    return together(signal, [
      (signal) => this.#queue.run((name, signal) => this.#reconcile(name, signal), signal),
      (signal) => this.#refresh(signal),
    ]);
  }

  async #refresh(signal: AbortSignal): Promise<void> {
    const { clock } = this.lab;
    while (!signal.aborted) {
      const [name, at = clock.monotonic()] = this.#written.entries().next().value ?? [];
      const wait = at + REFRESH_EVERY - clock.monotonic();
      if (name !== undefined && wait <= 0) {
        this.#touch(name);
        this.#due.add(name);
        this.#queue.add(name);
      }
      await sleep(
        Math.max(wait, SECOND / REFRESHES_A_SECOND * this.peers.controllers),
        signal,
        clock,
      );
    }
  }

  #noteArrived(name: string): void {
    const waits = this.#streams.get(name).values().some(({ feed }) => !feed);
    if (!waits) this.arrivals.delete(name, this.lab.clock.monotonic());
  }

  #touch(name: string): void {
    this.#written.delete(name);
    this.#written.set(name, this.lab.clock.monotonic());
  }

  async #reconcile(name: string, signal: AbortSignal): Promise<number> {
    const { exporters, exporterStatus, clock } = this.lab;
    const due = this.#due.delete(name);
    const streams = [...this.#streams.get(name)];
    const newest = streams.at(-1);
    const exporter = exporters.get(name);
    if (!newest) this.#written.delete(name);
    if (!exporter || this.#leaving) return Infinity;
    const stored = exporter.status?.connection;
    const ours = stored?.replica === this.peers.identity && !stored.closed;
    if (!newest) {
      if (ours) await exporterStatus.write(exporter, disconnected(stored, clock.now()), signal);
      return Infinity;
    }
    const holder = ours ? streams.find(({ connection }) => connection.id === stored.id) : undefined;
    const elsewhere = stored && !ours && !stored.closed && this.peers.isLive(stored.replica);
    if (!newest.feed || !(holder || elsewhere)) {
      return this.#connect(exporter, newest, streams, signal);
    }
    if (!holder?.feed) return Infinity;

    const { update, wakeAt } = handOver(exporter, holder.feed, this.settings.current, clock.now());
    const stale = due && clock.now() - (parseTime(exporter.status?.lastSeen) ?? 0) >= SECOND;
    const heartbeat = { fields: { lastSeen: formatTime(clock.now()) } };
    if (update || stale) await exporterStatus.write(exporter, update ?? heartbeat, signal);
    return wakeAt;
  }

  async #connect(
    exporter: Exporter,
    { connection }: Stream,
    streams: readonly Stream[],
    signal: AbortSignal,
  ): Promise<number> {
    const { exporterStatus, leases, clock } = this.lab;
    const { name } = exporter.metadata;
    const moment = { now: clock.now(), offlineTimeout: this.settings.current.offlineTimeout };
    await exporterStatus.write(exporter, connected(exporter, connection, moment), signal);
    // A wrong first message would make the exporter end a running lease, or start an old one.
    const claim = exporter.status?.leaseRef;
    const claimant = claim && await leases.refresh(claim.name, signal);
    for (const stream of streams) stream.feed ??= startFeed(exporter, claimant);
    this.#noteArrived(name);
    this.#touch(name);
    this.changes.ring(`exporter/${name}`);
    return Infinity;
  }
}
