/** What exporters cost while they do nothing, and whether a great many stay online. */
import assert from "node:assert/strict";
import { MINUTE, SECOND } from "../lib/base/clock.ts";
import { aborted, NEVER, Scope, sleep } from "../lib/base/signal.ts";
import { TaskGroup } from "../lib/base/tasks.ts";
import { isTrue } from "../lib/runtime/conditions.ts";
import { watch } from "../lib/runtime/watch.ts";
import { type Bench, type Benchmark, inTurn, openLab, repeat, timed } from "./bench.ts";
import type { Board } from "./board.ts";
import { merge, type Samples } from "./figures.ts";
import type { Lab } from "./lab.ts";

/** Past the minute after which an unseen exporter is Offline. */
const AFTERMATH = 70 * SECOND;

export const idle: Benchmark = {
  measures: {
    requests: {
      label: "API requests, 1,000 idle exporters",
      unit: "a second",
      atMost: 15,
      ofPeer: { atMost: 0.1 },
    },
    memory: { label: "Memory, 1,000 exporters", unit: "MiB", atMost: 250 },
    cpu: { label: "Controller's CPU, 1,000 exporters", unit: "% of a core" },
    serverCpu: { label: "API server's CPU, 1,000 exporters", unit: "% of a core" },
  },
  run: (bench) =>
    inTurn(bench, async (lab) => {
      await lab.boards(bench.size(1000, 20));
      return atRest(bench, lab, 2);
    }),
};

export const fleet: Benchmark = {
  measures: {
    memory: { label: "Memory, 5,000 exporters", unit: "MiB", atMost: 450 },
    cpu: { label: "CPU, 5,000 exporters", unit: "% of a core", atMost: 15 },
  },
  async run(bench) {
    const { lab } = await fleetOf(bench, bench.size(5000, 50));
    return { rollcall: await atRest(bench, lab, 3) };
  },
};

export const storm: Benchmark = {
  measures: {
    memory: { label: "Memory, 10,000 exporters at rest", unit: "MiB" },
    cpu: { label: "CPU, 10,000 exporters at rest", unit: "% of a core" },
    requests: { label: "API requests, 10,000 exporters at rest", unit: "a second" },
    offline: { label: "Wrongly Offline, all reconnecting at once", unit: "exporters", atMost: 0 },
    back: { label: "Until the last has its stream again", unit: "s" },
    peak: { label: "Highest memory, through the reconnect", unit: "MiB" },
  },
  async run(bench) {
    const { lab, boards } = await fleetOf(bench, bench.size(10_000, 100));
    await using offline = followOffline(lab);
    const rest = await atRest(bench, lab, 1);
    bench.progress("reconnecting");
    using patience = new Scope(NEVER, 10 * MINUTE);
    const back = await timed(async () => {
      await Promise.all(boards.map((board) => board[Symbol.asyncDispose]()));
      const all = Promise.all(boards.map((board) => board.connect()));
      await Promise.race([all, aborted(patience.signal)]);
      patience.signal.throwIfAborted();
    });
    bench.progress(`all are back, and ${offline.names.size} were Offline`);
    await sleep(Math.max(5 * SECOND, bench.size(AFTERMATH, 0) - back), NEVER);
    const peak = (await lab.meter()).peakMiB;
    return { rollcall: { ...rest, offline: offline.names.size, back: back / SECOND, peak } };
  },
};

export const hold: Benchmark = {
  measures: {
    offline: { label: "Wrongly Offline, 10,000 for 10 minutes", unit: "exporters", atMost: 0 },
    lost: { label: "Streams lost in that time", unit: "streams" },
    memory: { label: "Memory", unit: "MiB" },
  },
  async run(bench) {
    const { lab, boards } = await fleetOf(bench, bench.size(10_000, 100));
    await using offline = followOffline(lab);
    const losses = (): number => boards.reduce((sum, board) => sum + board.losses, 0);
    const before = losses();
    const rest = await atRest(bench, lab, bench.size(60, 2));
    return { rollcall: { ...rest, offline: offline.names.size, lost: losses() - before } };
  },
};

interface Fleet extends AsyncDisposable {
  readonly lab: Lab;
  readonly boards: Board[];
}

async function emptyFleet(bench: Bench): Promise<Fleet> {
  const lab = await openLab(bench);
  return { lab, boards: [], [Symbol.asyncDispose]: () => lab[Symbol.asyncDispose]() };
}

/** Connecting is slow, so one fleet grows from each benchmark to the next. */
async function fleetOf(bench: Bench, size: number): Promise<Fleet> {
  const fleet = await bench.shared(emptyFleet);
  assert.ok(fleet.boards.length <= size, "name the smaller fleet's benchmark first");
  bench.progress(`connecting ${size} exporters`);
  fleet.boards.push(...await fleet.lab.boards(size - fleet.boards.length));
  return fleet;
}

/** Waits out one window, then samples so many. A window is one period of heartbeats and pings. */
async function atRest(bench: Bench, lab: Lab, windows: number): Promise<Samples> {
  const window = bench.size(10, 1) * SECOND;
  await sleep(window, NEVER);
  let before = await lab.meter();
  return merge(
    await repeat(windows, async (index) => {
      bench.progress(`at rest, window ${index + 1} of ${windows}`);
      await sleep(window, NEVER);
      const [from, to] = [before, before = await lab.meter()];
      const rate = (total: keyof typeof to): number =>
        (to[total] - from[total]) / (to.seconds - from.seconds);
      return {
        requests: rate("requests"),
        memory: to.residentMiB,
        cpu: 100 * rate("cpuSeconds"),
        serverCpu: 100 * rate("serverCpuSeconds"),
      };
    }),
  );
}

/** Every exporter that is shown Offline from now on. */
function followOffline(lab: Lab): { readonly names: ReadonlySet<string> } & AsyncDisposable {
  const names = new Set<string>();
  const watching = new TaskGroup(NEVER);
  watching.spawn((signal) => collectOffline(lab, names, signal));
  return { names, [Symbol.asyncDispose]: () => watching[Symbol.asyncDispose]() };
}

async function collectOffline(lab: Lab, offline: Set<string>, signal: AbortSignal): Promise<void> {
  for await (const change of watch(lab.exporters, {}, signal)) {
    const modified = change.type === "MODIFIED" ? [change.object] : [];
    for (const { metadata, status } of change.type === "SNAPSHOT" ? change.items : modified) {
      if (!isTrue(status, "Online") || status?.exporterStatus === "Offline") {
        offline.add(metadata.name);
      }
    }
  }
}
