import { MINUTE, SECOND } from "../../lib/base/clock.ts";
import { NEVER, Scope, sleep } from "../../lib/base/signal.ts";
import type { TunnelEnd } from "../support/actors.ts";
import type { Fleet } from "./fleet.ts";
import { type Observer, revisionOf } from "./observer.ts";
import type { Replica } from "./replica.ts";

/** How long a router that can see has to cut a past holder's tunnel. */
const BOUND = SECOND;

export interface Tunnel {
  readonly lease: string;
  readonly holder: string;
  readonly router: Replica;
  readonly end: TunnelEnd;
}

/** Keeps tunnels open as a holder who will not leave would, and times the router that cuts them. */
export class Tunnels {
  opened = 0;
  readonly #open = new Set<Tunnel>();

  constructor(readonly fleet: Fleet, readonly observer: Observer) {}

  get open(): number {
    return this.#open.size;
  }

  keep(tunnel: Tunnel): void {
    const { time } = this.fleet;
    this.opened++;
    this.#open.add(tunnel);
    const cut = new Scope(NEVER);
    let due = time.now + BOUND;
    const timing = time.beats.subscribe(() => {
      if (!tunnel.router.sighted || !this.#isPast(tunnel)) due = time.now + BOUND;
      if (time.now < due) return;
      timing[Symbol.dispose]();
      // Time stands at the bound, while whatever is on its way arrives.
      this.fleet.spawn(async () => {
        await time.hold(sleep(MINUTE / 2, cut.signal));
        if (cut.signal.aborted || !tunnel.router.sighted) return;
        this.fleet.violate(`tunnel of a past holder: ${tunnel.holder} on ${tunnel.lease}`);
      });
    });
    Array.fromAsync(tunnel.end).catch(() => {}).then(() => {
      this.fleet.note(`the tunnel of ${tunnel.lease} has ended`);
      this.#open.delete(tunnel);
      timing[Symbol.dispose]();
      cut.abort();
    });
  }

  /** Access ends at a transfer; after a lease's end, with the afterLease hook or the next grant. */
  #isPast({ lease, holder }: Tunnel): boolean {
    const { leases, exporters, tenures } = this.observer;
    const tenure = this.observer.tenureOf(lease);
    if (!tenure) return false;
    if ((leases.get(lease)?.spec?.clientRef.name ?? holder) !== holder) return true;
    if (tenure.to === Infinity) return false;
    if (tenures.values().some((t) => t.board === tenure.board && t.from > tenure.from)) return true;
    const exporter = exporters.get(tenure.board);
    return !exporter || (revisionOf(exporter) > tenure.from &&
      exporter.status?.exporterStatus === "Available" && !exporter.status.awaitingReport);
  }
}
