import { Broadcast } from "../base/channel.ts";
import { parseTime } from "../base/time.ts";
import type { Lease } from "../gen/jumpstarter.ts";
import { ExporterSet } from "../gen/virtualtarget.ts";
import type { Cache } from "../runtime/mod.ts";
import { isHeartbeat, type Topic } from "./changes.ts";
import type { Settings } from "./config/mod.ts";
import type { Lab } from "./lab.ts";
import { Access } from "./model/access.ts";
import { forecast, type Wait } from "./model/scheduler/forecast.ts";
import { schedule } from "./model/scheduler/schedule.ts";
import type { Snapshot } from "./model/scheduler/world.ts";
import { shortUid } from "./replicas/beacon.ts";
import type { Peers } from "./replicas/peers.ts";

/** A forecast is reused for this many times as long as it took, which caps its share of the CPU. */
const REUSE = 20;

/** Everything that scheduling depends on, kept on every replica so that any can take over. */
export class LabView {
  readonly pools: Cache<ExporterSet>;
  readonly #servedAt = new Map<string, number>();
  readonly #news = new Broadcast<[subject?: Topic]>();
  #access: Access | undefined;
  #forecast: { of: (lease: string) => Wait | undefined; made: number; cost: number } | undefined;
  #changed = true;

  constructor(readonly lab: Lab, readonly peers: Peers, readonly settings: Settings) {
    this.pools = lab.runtime.cache(ExporterSet, lab.namespace, { optional: true });
    const changed = (subject?: Topic): void => {
      this.#changed = true;
      this.#news.send(subject);
    };
    lab.policies.subscribe(() => {
      this.#access = undefined;
      changed();
    });
    lab.leases.subscribe((after, before, name) => {
      if (after?.status?.exporterRef && !before?.status?.exporterRef) this.#served(after, before);
      changed(`lease/${name}`);
    });
    lab.clients.subscribe((after, _before, name) => {
      if (!after) this.#servedAt.delete(name);
      changed();
    });
    lab.exporters.subscribe((after, before, name) => {
      if (!isHeartbeat(after, before)) changed(`exporter/${name}`);
    });
    this.pools.subscribe(() => changed());
    const byUid = lab.leases.index(({ metadata }) => [shortUid(metadata.uid)]);
    peers.subscribe(() => {
      peers.forgetUse((uid) => byUid.get(uid).size === 0);
      changed();
    });
  }

  /** Calls back on any change that could alter a decision, naming any lease or exporter. */
  subscribe(listener: (subject?: Topic) => void): Disposable {
    return this.#news.subscribe(listener);
  }

  snapshot(): Snapshot {
    const { lab, peers } = this;
    const reporting = new Set(peers.all.map(({ endpoint }) => endpoint));
    // A router that never reports may be carrying any lease's tunnels.
    const unsure = this.settings.current.routers.some(({ endpoint }) => !reporting.has(endpoint));
    const floor = unsure ? lab.clock.now() : 0;
    return {
      exporters: [...lab.exporters.values()],
      leases: [...lab.leases.values()],
      pools: [...this.pools.values()],
      access: this.#access ??= new Access(lab.policies.values()),
      client: (name) => lab.clients.get(name),
      isLive: (replica) => peers.isLive(replica),
      servedAt: (client) => this.#servedAt.get(client) ?? 0,
      lastUsed: (lease) => Math.max(floor, peers.lastUsed(lease.metadata.uid)),
    };
  }

  /** Where a waiting lease stands. In a very large, busy lab it can be a moment old. */
  waitOf(lease: string): Wait | undefined {
    const { clock } = this.lab;
    const started = clock.monotonic();
    const age = started - (this.#forecast?.made ?? -Infinity);
    const cost = this.#forecast?.cost ?? 0;
    // A cheap forecast is always made afresh. Time alone dates one too, as leases near their end.
    if ((this.#changed || age > 1000) && (cost < 2 || age > cost * REUSE)) {
      const of = forecast(schedule(this.snapshot(), clock.now()));
      this.#forecast = { of, made: started, cost: clock.monotonic() - started };
      this.#changed = false;
    }
    return this.#forecast?.of(lease);
  }

  /** A stored time has whole seconds, too coarse to order the grants that we watch happen. */
  #served(lease: Lease, before: Lease | undefined): void {
    const client = lease.spec?.clientRef.name ?? "";
    const at = before ? this.lab.clock.now() : parseTime(lease.status?.beginTime) ?? 0;
    this.#servedAt.set(client, Math.max(at, this.#servedAt.get(client) ?? 0));
  }
}
