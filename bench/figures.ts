/** What a benchmark is, and how its samples become figures. Pure. */

export type Contender = "rollcall" | "peer";

export interface Bound {
  readonly atMost?: number;
  readonly atLeast?: number;
}

export interface Measure extends Bound {
  readonly label: string;
  readonly unit: string;
  /** Which of the samples is the figure. The median, unless given. */
  readonly quantile?: number;
  /** A target for rollcall's figure divided by the peer's. */
  readonly ofPeer?: Bound;
}

/** By the key of each measure. */
export type Samples = Record<string, number | readonly number[]>;
export type Outcome = Partial<Record<Contender, Samples>>;

export interface Figure {
  readonly value: number;
  readonly low: number;
  readonly high: number;
  readonly samples: number;
}

export type Row = Partial<Record<Contender, Figure>>;

/** Above so many samples, the spread leaves out the highest and lowest twentieth. */
const FEW = 20;

/** Between two samples, it lies on the line that joins them. */
function quantile(values: readonly number[], share: number): number {
  const rank = (values.length - 1) * share;
  const [below = NaN, above = below] = values.toSorted((a, b) => a - b).slice(Math.floor(rank));
  return below + (above - below) * (rank % 1);
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

export function summarise(measure: Measure, taken: Samples[string] = []): Figure | undefined {
  const values = [taken].flat();
  if (values.length === 0) return undefined;
  const share = measure.quantile ?? 0.5;
  const tail = values.length > FEW && share === 0.5 ? 0.05 : 0;
  const at = (share: number): number => Number(quantile(values, share).toPrecision(4));
  return { value: at(share), low: at(tail), high: at(1 - tail), samples: values.length };
}

export function merge(rounds: readonly Samples[]): Samples {
  const merged: Record<string, number[]> = {};
  for (const [key, taken] of rounds.flatMap(Object.entries)) {
    merged[key] = (merged[key] ?? []).concat(taken);
  }
  return merged;
}

export function ratioOf({ rollcall, peer }: Row): number | undefined {
  return rollcall && peer?.value ? rollcall.value / peer.value : undefined;
}

/** Undefined if there is no target, or a figure that it needs is missing. */
export function isMet(measure: Measure, row: Row): boolean | undefined {
  const checks = [[measure, row.rollcall?.value], [measure.ofPeer ?? {}, ratioOf(row)]] as const;
  const verdicts = checks
    .filter(([{ atMost, atLeast }]) => (atMost ?? atLeast) !== undefined)
    .map(([{ atMost = Infinity, atLeast = -Infinity }, value]) =>
      value === undefined ? undefined : value <= atMost && value >= atLeast
    );
  if (verdicts.includes(false)) return false;
  return verdicts.length > 0 && !verdicts.includes(undefined) ? true : undefined;
}

export function formatNumber(value: number): string {
  const digits = Math.abs(value) >= 1000
    ? { maximumFractionDigits: 0 }
    : { maximumSignificantDigits: 3 };
  return value.toLocaleString("en-US", digits);
}
