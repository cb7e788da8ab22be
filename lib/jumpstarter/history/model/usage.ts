/** Adds leases up, one at a time, so that a history of any length needs little memory. */
import { HOUR, SECOND } from "../../../base/clock.ts";
import { compareText, ensure } from "../../../base/collections.ts";
import { UserError } from "../../../base/errors.ts";
import { parseTime } from "../../../base/time.ts";
import type { Exporter } from "../../../gen/jumpstarter.ts";
import type { Labels } from "../../../gen/resource.ts";
import { isLabelKey } from "../../../kube/selector.ts";
import type { Usage, UsageRow } from "./report.ts";
import { heldIn, isUnserved, percentile, type Period, type Stint, waitIn } from "./stint.ts";

export type Grouping = "exporter" | "client" | { readonly label: string };

/** The row of leases and boards that have no such label, or no exporter. */
const NONE = "(none)";

export function parseGrouping(text: string, setting: string): Grouping {
  if (text === "exporter" || text === "client") return text;
  const label = /^label=(.*)$/s.exec(text)?.[1];
  if (label !== undefined && isLabelKey(label)) return { label };
  const given = JSON.stringify(text.slice(0, 80));
  throw new UserError(`${setting} must be exporter, client or label=KEY, not ${given}.`);
}

/** A board that exists today. */
export interface Stocked {
  readonly name: string;
  readonly labels?: Labels;
  readonly created: number;
}

export function stockedOf({ metadata: { name, labels, creationTimestamp } }: Exporter): Stocked {
  return { name, labels, created: parseTime(creationTimestamp) ?? 0 };
}

interface Sum {
  leases: number;
  held: number;
  unserved: number;
  readonly waits: number[];
  /** When each board that counts for this row was there to be leased. */
  readonly lives: Map<string, Period>;
}

export class Tally {
  readonly #stock = new Map<string, Stocked>();
  readonly #sums = new Map<string, Sum>();
  readonly #total = emptySum();

  constructor(readonly period: Period, readonly by: Grouping, boards: Iterable<Stocked>) {
    for (const board of boards) {
      const { name, labels, created } = board;
      const life = { from: Math.min(Math.max(created, period.from), period.to), to: period.to };
      this.#stock.set(name, board);
      this.#total.lives.set(name, life);
      if (by !== "client") this.#sumOf({ board: name, labels, client: "" }).lives.set(name, life);
    }
  }

  add(stint: Stint): void {
    const { period } = this;
    const held = heldIn(stint, period);
    if (!held && !isUnserved(stint, period)) return;
    const wait = waitIn(stint, period);
    const { board = "" } = stint;
    // A lease that is older than its board shows that the board was made again, or restored.
    const restored = held && held.from < (this.#stock.get(board)?.created ?? 0);
    for (const sum of [this.#sumOf(stint), this.#total]) {
      if (!held) {
        sum.unserved++;
        continue;
      }
      sum.leases++;
      sum.held += held.to - held.from;
      if (wait !== undefined) sum.waits.push(wait);
      if (this.by === "client" && sum !== this.#total) continue;
      sum.lives.set(board, restored ? period : covering(sum.lives.get(board) ?? held, held));
    }
  }

  /** When each board was there. One that has gone counts from its first lease to its last. */
  get lives(): Iterable<Period> {
    return this.#total.lives.values();
  }

  /** The busiest first. A client's utilisation is its share of the whole lab. */
  report(): Usage {
    const whole = this.#capacity(this.#total);
    const rows = [...this.#sums].map(([name, sum]) =>
      toRow(name, sum, this.by === "client" ? whole : this.#capacity(sum))
    );
    rows.sort((a, b) => b.hours - a.hours || compareText(a.name, b.name));
    return { rows, total: toRow("total", this.#total, whole) };
  }

  /** Zero once every board has gone, since nothing then says how long they stood idle. */
  #capacity({ lives }: Sum): number {
    if (!lives.keys().some((board) => this.#stock.has(board))) return 0;
    return lives.values().reduce((sum, { from, to }) => sum + to - from, 0);
  }

  #sumOf({ board, client, labels }: Pick<Stint, "board" | "client" | "labels">): Sum {
    const { by } = this;
    const name = by === "exporter" ? board : by === "client" ? client : own(labels, by.label);
    return ensure(this.#sums, name ?? NONE, emptySum);
  }
}

function emptySum(): Sum {
  return { leases: 0, held: 0, unserved: 0, waits: [], lives: new Map() };
}

function own(labels: Labels | undefined, key: string): string | undefined {
  return labels && Object.hasOwn(labels, key) ? labels[key] : undefined;
}

function covering(a: Period, b: Period): Period {
  return { from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) };
}

function toRow(name: string, { leases, held, unserved, waits }: Sum, capacity: number): UsageRow {
  const seconds = waits.map((wait) => wait / SECOND).sort((a, b) => a - b);
  return {
    name,
    leases,
    hours: round(held / HOUR),
    utilisation: capacity > 0 ? round(Math.min(1, held / capacity)) : null,
    waitMedianSeconds: percentile(seconds, 50),
    waitP95Seconds: percentile(seconds, 95),
    waitMaxSeconds: percentile(seconds, 100),
    unserved,
  };
}

function round(value: number): number {
  return Math.round(value * 1e4) / 1e4;
}
