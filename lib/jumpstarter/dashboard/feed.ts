import { Bell, Broadcast } from "../../base/channel.ts";
import { SECOND } from "../../base/clock.ts";
import { logger } from "../../base/log.ts";
import { sleep } from "../../base/signal.ts";
import type { Exporter, Lease } from "../../gen/jumpstarter.ts";
import type { Resource } from "../../gen/resource.ts";
import { isWaiting } from "../model/lease.ts";
import type { LabView } from "../view.ts";
import { boardRow, leaseRow, poolRow } from "./model/rows.ts";
import { veilOf } from "./model/veil.ts";
import type { Rows } from "./model/wire.ts";

/** Every row as JSON, by name. It is made once for all viewers, and never changed. */
export type Picture = { readonly [K in keyof Rows]: ReadonlyMap<string, string> };

export const BLANK: Picture = { boards: new Map(), leases: new Map(), pools: new Map() };

const log = logger("dashboard");

const SHORTEST_REST = 200;
/** Resting this many times as long as a picture took caps the dashboard's share of the CPU. */
const REST_FACTOR = 20;
/** Time alone changes forecasts, and viewers take silence for a lost connection. */
const LONGEST_REST = 10 * SECOND;

/** Keeps a picture of the lab while anyone is watching, and does nothing otherwise. */
export class Feed {
  readonly #news = new Broadcast();
  #picture = BLANK;
  #viewers = 0;
  #painting: AbortController | undefined;
  #boards = new WeakMap<Exporter, { lease: Lease | undefined; json: string }>();

  constructor(readonly view: LabView) {}

  get picture(): Picture {
    return this.#picture;
  }

  /** Calls back on each new picture. The first is there when this returns. */
  watch(listener: () => void): Disposable {
    const stack = new DisposableStack();
    if (this.#viewers++ === 0) {
      this.#painting = new AbortController();
      this.#run(this.#painting.signal);
    }
    stack.use(this.#news.subscribe(listener));
    stack.defer(() => {
      if (--this.#viewers > 0) return;
      this.#painting?.abort();
      this.#picture = BLANK;
      this.#boards = new WeakMap();
    });
    return stack;
  }

  async #run(signal: AbortSignal): Promise<void> {
    const { lab: { clock }, settings } = this.view;
    const bell = new Bell();
    using _changes = this.view.subscribe(bell.ring);
    using _edits = settings.subscribe(() => {
      this.#boards = new WeakMap();
      bell.ring();
    });
    while (!signal.aborted) {
      const started = clock.monotonic();
      try {
        this.#picture = this.#paint();
        this.#news.send();
      } catch (error) {
        log.error("cannot make a picture of the lab", { error });
      }
      using _stale = clock.after(LONGEST_REST, bell.ring);
      const rest = Math.max(SHORTEST_REST, (clock.monotonic() - started) * REST_FACTOR);
      await sleep(Math.min(rest, LONGEST_REST / 4), signal, clock);
      await bell.wait(signal);
    }
  }

  #paint(): Picture {
    const { view } = this;
    const { exporters, leases, clock } = view.lab;
    const veil = veilOf(view.settings.current);
    const now = clock.now();
    return {
      boards: byName(exporters.values(), (exporter) => {
        const lease = leases.get(exporter.status?.leaseRef?.name ?? "");
        let known = this.#boards.get(exporter);
        if (!known || known.lease !== lease) {
          known = { lease, json: JSON.stringify(boardRow(exporter, lease, veil)) };
          this.#boards.set(exporter, known);
        }
        return known.json;
      }),
      leases: byName(leases.values().filter(({ status }) => !status?.ended), (lease) => {
        const wait = isWaiting(lease) ? view.waitOf(lease.metadata.name) : undefined;
        return JSON.stringify(leaseRow(lease, wait, now));
      }),
      pools: byName(view.pools.values(), (set) => JSON.stringify(poolRow(set, veil))),
    };
  }
}

function byName<T extends Resource>(
  objects: IteratorObject<T>,
  toJson: (object: T) => string,
): Map<string, string> {
  return new Map(objects.map((object) => [object.metadata.name, toJson(object)]));
}

/** The `Update` that takes a viewer from one picture to another, as JSON. */
export function difference(before: Picture, after: Picture, now: number): string {
  const parts = (["boards", "leases", "pools"] as const).map((kind) => {
    const set = after[kind].entries().filter(([name, json]) => before[kind].get(name) !== json);
    const gone = before[kind].keys().filter((name) => !after[kind].has(name));
    const rows = set.map(([, json]) => json).toArray().join(",");
    return `"${kind}":{"set":[${rows}],"gone":${JSON.stringify([...gone])}}`;
  });
  return `{"now":${now},${parts.join(",")}}`;
}
