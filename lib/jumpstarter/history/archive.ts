import { DAY, MINUTE, SECOND } from "../../base/clock.ts";
import { ensure } from "../../base/collections.ts";
import { onAbort, Scope, sleep } from "../../base/signal.ts";
import type { Lease } from "../../gen/jumpstarter.ts";
import type { Labels } from "../../gen/resource.ts";
import type { Lab } from "../lab.ts";
import { type Stint, stintOf } from "./model/stint.ts";
import { scanLeases } from "./scan.ts";

export const LONGEST_LOOK_BACK = 30 * DAY;
const MOST_LEASES = 100_000;
/** Reading history again is costly, so it is kept this long after the last look. */
const LINGER = 10 * MINUTE;
/** How long a look waits for the reading to finish, before it settles for a part. */
const PATIENCE = 2 * SECOND;

export interface Recollection {
  /** Ended leases and running ones. */
  readonly stints: readonly Stint[];
  /** Set while history is still being read. */
  readonly progress?: { readonly read: number; readonly total?: number };
  /** Set if leases that ended before this time were left out, because there are too many. */
  readonly cutAt?: number;
}

/** Recent history, for the dashboard: read once when someone looks, and dropped when nobody does. */
export class Archive {
  #reading: Reading | undefined;
  #linger: Disposable | undefined;

  constructor(readonly lab: Lab, readonly signal: AbortSignal) {
    onAbort(signal, () => this.#forget());
  }

  async recall(): Promise<Recollection> {
    const { clock, leases } = this.lab;
    const reading = this.#reading ??= new Reading(this.lab, this.signal);
    this.#linger?.[Symbol.dispose]();
    this.#linger = clock.after(LINGER, () => this.#forget());
    using patience = new Scope(this.signal);
    await Promise.race([reading.done, sleep(PATIENCE, patience.signal, clock)]).catch((error) => {
      if (this.#reading === reading) this.#forget();
      throw error;
    });
    const current = leases.values().filter(({ metadata }) => !reading.ended.has(metadata.uid));
    const { progress, cutAt } = reading;
    return { stints: [...reading.ended.values(), ...current.map(stintOf)], progress, cutAt };
  }

  #forget(): void {
    this.#linger?.[Symbol.dispose]();
    this.#reading?.scope[Symbol.dispose]();
    this.#reading = undefined;
  }
}

/** One pass over the stored leases, and every lease that ends after it has begun. */
class Reading {
  readonly scope: Scope;
  /** By uid. */
  readonly ended = new Map<string, Stint>();
  readonly done: Promise<void>;
  progress: Recollection["progress"] = { read: 0 };
  cutAt: number | undefined;
  /** Most leases have the same labels as many others, and share one copy of them. */
  readonly #labels = new Map<string, Labels | undefined>();

  constructor(readonly lab: Lab, signal: AbortSignal) {
    this.scope = new Scope(signal);
    const endings = lab.leases.follow((lease) => lease && this.#note(lease));
    onAbort(this.scope.signal, () => endings[Symbol.dispose]());
    this.done = this.#read();
  }

  async #read(): Promise<void> {
    for await (
      const { leases, ...progress } of scanLeases(this.lab.leases.api, "", this.scope.signal)
    ) {
      for (const lease of leases) this.#note(lease);
      this.progress = progress;
    }
    this.progress = undefined;
  }

  #note(lease: Lease): void {
    if (!lease.status?.ended) return;
    const stint = stintOf(lease);
    const horizon = Math.max(this.lab.clock.now() - LONGEST_LOOK_BACK, this.cutAt ?? 0);
    if ((stint.ended ?? 0) < horizon) return;
    const labels = ensure(this.#labels, JSON.stringify(stint.labels), () => stint.labels);
    this.ended.set(lease.metadata.uid, { ...stint, labels });
    if (this.ended.size > MOST_LEASES) this.#dropOldest();
  }

  #dropOldest(): void {
    const byEnd = [...this.ended].sort(([, a], [, b]) => (a.ended ?? 0) - (b.ended ?? 0));
    for (const [uid, { ended }] of byEnd.slice(0, MOST_LEASES / 10)) {
      this.ended.delete(uid);
      this.cutAt = ended;
    }
    this.#labels.clear();
  }
}
