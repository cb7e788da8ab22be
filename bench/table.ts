/** Every benchmark, in the order of a full run. */
import { SECOND } from "../lib/base/clock.ts";
import { type Bench, type Benchmark, repeat } from "./bench.ts";
import { benchCluster } from "./cluster.ts";
import { grantGap } from "./failover.ts";
import { median, type Samples } from "./figures.ts";
import { fleet, hold, idle, storm } from "./fleet.ts";
import { history } from "./history.ts";
import { settledWrites, statusLatency } from "./hyperfleet.ts";
import { cycles, grant, queue, shell } from "./leases.ts";
import { local } from "./local.ts";
import { failoverDelay, settledClusters } from "./memgraph.ts";
import { coldStart, settledPool } from "./pools.ts";
import { decisionTime } from "./scheduler.ts";
import { helpTime, idleMemory } from "./startup.ts";
import { tunnel } from "./tunnel.ts";
import { simulatedWeek, type Week } from "./week.ts";

/** A benchmark that has no peer. */
function alone(
  measures: Benchmark["measures"],
  run: (bench: Bench) => Samples | Promise<Samples>,
): Benchmark {
  return { measures, run: async (bench) => ({ rollcall: await run(bench) }) };
}

const decision = alone({
  small: { label: "One decision, 500 exporters and 1,000 waiters", unit: "ms" },
  usual: { label: "5,000 exporters and 10,000 waiters", unit: "ms", atMost: 50 },
  large: { label: "50,000 exporters and 100,000 waiters", unit: "ms" },
  growth: { label: "Cost of ten times the size, the worse step", unit: "times", atMost: 15 },
}, ({ size }) => {
  const times = (exporters: number): number[] =>
    decisionTime(exporters, 2 * exporters, size(21, 1));
  const [small, usual, large] = [times(500), times(size(5000, 600)), times(size(50_000, 700))];
  const growth = Math.max(median(usual) / median(small), median(large) / median(usual));
  return { small, usual, large, growth };
});

/** In the order of `simulatedWeek`. */
const RULES = ["first come, first served", "fair order", "fair order, idle timeout"];
const WEEK_FIGURES: readonly [label: string, unit: string, of: (week: Week) => number][] = [
  ["People's median wait", "min", ({ people }) => people.medianMinutes],
  ["People's p95 wait", "min", ({ people }) => people.p95Minutes],
  ["CI's median wait", "min", ({ ci }) => ci.medianMinutes],
  ["CI's p95 wait", "min", ({ ci }) => ci.p95Minutes],
  ["Board time leased", "%", ({ leased }) => 100 * leased],
  ["Board time used", "%", ({ used }) => 100 * used],
];
const WEEK_ROWS = WEEK_FIGURES.flatMap(([figure, unit, of]) =>
  RULES.map((rules, at) => ({ label: `${figure}: ${rules}`, unit, of, at }))
);

const week = alone(
  Object.fromEntries(WEEK_ROWS.map(({ label, unit }) => [label, { label, unit }])),
  ({ size }) => {
    const seeds = size([1, 2, 3], [1]).map((seed) => simulatedWeek(seed));
    return Object.fromEntries(
      WEEK_ROWS.map((
        { label, of, at },
      ) => [label, seeds.flatMap((weeks) => weeks.slice(at, at + 1).map(of))]),
    );
  },
);

const failover = alone({
  stopped: { label: "Pause in grants when the leader stops", unit: "s", atMost: 2 },
  killed: { label: "Pause in grants when it is killed", unit: "s", atMost: 10 },
}, async ({ size, shared }) => ({
  stopped: await repeat(size(3, 1), async () => grantGap(await shared(benchCluster), "SIGTERM")),
  killed: await repeat(size(2, 1), async () => grantGap(await shared(benchCluster), "SIGKILL")),
}));

export const BENCHMARKS: Readonly<Record<string, Benchmark>> = {
  grant,
  tunnel,
  idle,
  local,
  help: alone({
    ms: { label: "The bundle answers `--help`", unit: "ms", atMost: 300 },
    firstMs: { label: "The same, the first time on a machine", unit: "ms" },
    bundleKiB: { label: "Size of the bundle", unit: "KiB" },
  }, ({ size }) => helpTime(size(21, 3))),
  empty: alone({
    residentMiB: { label: "Memory, all four controllers idle", unit: "MiB", atMost: 120 },
    peakMiB: { label: "Highest memory since their start", unit: "MiB" },
  }, ({ size }) => idleMemory(size(60, 1) * SECOND)),
  "pool-start": alone({
    grantMs: { label: "Lease to grant from an empty pool", unit: "ms" },
    startUpMs: { label: "`jmp run` alone, start to free", unit: "ms" },
    overheadMs: { label: "What the pool adds", unit: "ms", atMost: 1000 },
  }, ({ size }) => coldStart(size(5, 1))),
  "pool-settled": alone({
    writes: { label: "A settled set of 500, in 60 s", unit: "writes", atMost: 0 },
    heartbeats: { label: "Its members' heartbeats in that time", unit: "writes" },
  }, async ({ size }) => ({ ...await settledPool(size(500, 5), size(60, 2)) })),
  "memgraph-failover": alone({
    seconds: { label: "Election to status, slowest", unit: "s", quantile: 1, atMost: 10 },
  }, async ({ size }) => ({ ...await failoverDelay({ rounds: size(10, 1) }) })),
  "memgraph-settled": alone({
    writes: { label: "100 settled clusters, in 65 s", unit: "writes", atMost: 0 },
    commands: { label: "Statements other than SHOW", unit: "statements", atMost: 0 },
    fewestPolls: { label: "Fewest polls of any cluster", unit: "polls", atLeast: 1 },
    residentMiB: { label: "Memory", unit: "MiB", atMost: 200 },
    peakResidentMiB: { label: "Highest memory, while founding them", unit: "MiB" },
  }, async ({ size }) => ({ ...await settledClusters(size({}, { clusters: 2, window: SECOND })) })),
  "hyperfleet-status": alone({
    reactionMs: { label: "A Deployment's change to status", unit: "ms" },
    bareWriteMs: { label: "One bare status write", unit: "ms" },
    ratio: { label: "A Deployment's change to status", unit: "bare writes", atMost: 5 },
  }, ({ size }) => statusLatency(size(200, 6))),
  "hyperfleet-settled": alone({
    writes: { label: "A settled installation, nudged 60 times", unit: "writes", atMost: 0 },
  }, async ({ size }) => ({ ...await settledWrites(size(60, 2)) })),
  decision,
  week,
  failover,
  history,
  shell,
  cycles,
  queue,
  fleet,
  hold,
  storm,
};
