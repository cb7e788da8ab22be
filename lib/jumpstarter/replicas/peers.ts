import { Broadcast } from "../../base/channel.ts";
import { type Clock, MINUTE } from "../../base/clock.ts";
import { parseTime } from "../../base/time.ts";
import type { CoordinationLease } from "../../gen/builtin.ts";
import type { Cache, Runtime } from "../../runtime/mod.ts";
import { type Advert, ALIVE_FOR, shortUid } from "./beacon.ts";
import { readRecord, recordsIn } from "./records.ts";

const FORGET_AFTER = 60 * MINUTE;

export interface Peer extends Advert {
  readonly identity: string;
  readonly live: boolean;
}

interface Sighting {
  readonly advert: Advert;
  readonly inUse: ReadonlySet<string>;
  /** By our own monotonic clock, since theirs may differ and ours may jump. */
  readonly at: number;
  readonly withdrawn: boolean;
}

/**
 * The other replicas and routers, and how far this replica can trust its own eyes. Everyone is
 * judged against the last echo of our own record, so nobody dies because we were blind.
 */
export class Peers {
  readonly records: Cache<CoordinationLease>;
  readonly identity: string;
  readonly #clock: Clock;
  readonly #sightings = new Map<string, Sighting>();
  readonly #lastUse = new Map<string, number>();
  readonly #news = new Broadcast();
  #echo: number;
  #sighted: number;
  #summary = "";

  constructor(runtime: Runtime) {
    this.records = recordsIn(runtime);
    this.identity = runtime.identity;
    this.#clock = runtime.clock;
    this.#echo = this.#sighted = runtime.clock.monotonic();
    this.records.subscribe((after, before) => this.#note(after, before));
  }

  /** Calls back when a peer comes, goes or drains, and when the leases in use change. */
  subscribe(listener: () => void): Disposable {
    return this.#news.subscribe(listener);
  }

  get all(): Peer[] {
    return [...this.#sightings].map(([identity, { advert }]) => ({
      ...advert,
      identity,
      live: this.isLive(identity),
    }));
  }

  /** How many controller replicas run, this one included. */
  get controllers(): number {
    const isOther = ({ role, live, identity }: Peer): boolean =>
      role === "controller" && live && identity !== this.identity;
    return 1 + this.all.filter(isOther).length;
  }

  isLive(identity: string): boolean {
    if (identity === this.identity) return true;
    const sighting = this.#sightings.get(identity);
    return sighting !== undefined && !sighting.withdrawn && this.#echo - sighting.at < ALIVE_FOR;
  }

  /** When a replica was last known to be alive. */
  lastSeen(identity: string): number {
    if (this.isLive(identity)) return this.#clock.now();
    return this.#toWall(this.#sightings.get(identity)?.at ?? -Infinity);
  }

  /** Since when this replica has heard from the API server without a gap. Now, if it does not. */
  get sightedSince(): number {
    const blind = this.#clock.monotonic() - this.#echo >= ALIVE_FOR;
    return blind ? this.#clock.now() : this.#toWall(this.#sighted);
  }

  /** When a lease last had a tunnel, erring late; `Infinity` while it has one. */
  lastUsed(leaseUid: string): number {
    const uid = shortUid(leaseUid);
    for (const [identity, { inUse }] of this.#sightings) {
      if (inUse.has(uid) && this.isLive(identity)) return Infinity;
    }
    return Math.max(this.sightedSince, this.#toWall(this.#lastUse.get(uid) ?? -Infinity));
  }

  /** Routers speak of a lease for a while after its end, so its use is dropped in sweeps. */
  forgetUse(isOver: (shortUid: string) => boolean): void {
    for (const uid of this.#lastUse.keys()) if (isOver(uid)) this.#lastUse.delete(uid);
  }

  #note(after: CoordinationLease | undefined, before: CoordinationLease | undefined): void {
    const record = after ?? before;
    const advert = record && readRecord<Advert>("replica", record);
    const identity = record?.spec?.holderIdentity;
    if (!advert || !identity) return;
    const now = this.#clock.monotonic();
    // A record that we see for the first time may be a leftover.
    const age = before ? 0 : this.#clock.now() - (parseTime(record.spec?.renewTime) ?? 0);
    const known = this.#sightings.get(identity);
    const inUse = new Set(Array.isArray(advert.inUse) ? advert.inUse : []);
    for (const uid of [...known?.inUse ?? [], ...inUse]) this.#lastUse.set(uid, now);
    const at = after ? now - Math.max(0, age) : known?.at ?? -Infinity;
    this.#sightings.set(identity, { advert, inUse, at, withdrawn: !after });
    if (identity === this.identity && after) this.#echoed(now);
    this.#announce();
  }

  #echoed(now: number): void {
    const blindFor = now - this.#echo;
    for (const [identity, sighting] of this.#sightings) {
      if (sighting.withdrawn && now - sighting.at > FORGET_AFTER) this.#sightings.delete(identity);
      // Those who were alive when we lost sight get their full time to be heard again.
      else if (blindFor >= ALIVE_FOR / 2 && this.isLive(identity)) {
        this.#sightings.set(identity, { ...sighting, at: Math.min(now, sighting.at + blindFor) });
      }
    }
    if (blindFor >= ALIVE_FOR) this.#sighted = now;
    this.#echo = now;
  }

  #announce(): void {
    const peers = this.all.filter(({ live }) => live);
    const summary = JSON.stringify(peers.map((peer) => [peer.identity, peer.draining, peer.inUse]));
    if (summary === this.#summary) return;
    this.#summary = summary;
    this.#news.send();
  }

  #toWall(monotonic: number): number {
    return this.#clock.now() - (this.#clock.monotonic() - monotonic);
  }
}
