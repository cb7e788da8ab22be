/** Prometheus metrics, on prom-client. Declare them at the top of a module; keep labels bounded. */
import { Counter, Gauge, Histogram, Registry } from "prom-client";

export const registry = new Registry();

export function counter<L extends string>(
  name: string,
  help: string,
  ...labelNames: L[]
): Counter<L> {
  return new Counter({ name, help, labelNames, registers: [registry] });
}

export function histogram<L extends string>(
  name: string,
  help: string,
  buckets: number[],
  ...labelNames: L[]
): Histogram<L> {
  return new Histogram({ name, help, buckets, labelNames, registers: [registry] });
}

/** Buckets, in seconds, for work that takes about as long as a request. */
export const REQUEST_BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30];

export type Sample<L extends string> = readonly [labels: Record<L, string>, value: number];

export interface LiveGauge<L extends string> {
  /** Reads from this source at each scrape, until disposed. Samples with equal labels add up. */
  from(source: () => Iterable<Sample<L>>): Disposable;
}

/** A gauge that is worked out when scraped, so that it cannot drift from what it measures. */
export function gauge<L extends string>(
  name: string,
  help: string,
  ...labelNames: L[]
): LiveGauge<L> {
  const sources = new Set<() => Iterable<Sample<L>>>();
  new Gauge({
    name,
    help,
    labelNames,
    registers: [registry],
    collect() {
      this.reset();
      for (const source of sources) for (const [labels, value] of source()) this.inc(labels, value);
    },
  });
  return {
    from(source) {
      sources.add(source);
      return { [Symbol.dispose]: () => void sources.delete(source) };
    },
  };
}
