/** What a long history of leases costs. It has a cluster of its own, which it leaves very full. */
import assert from "node:assert/strict";
import { DAY, MINUTE, SECOND } from "../lib/base/clock.ts";
import { NEVER, sleep } from "../lib/base/signal.ts";
import { formatTime } from "../lib/base/time.ts";
import type { Lease } from "../lib/gen/jumpstarter.ts";
import { ENDED_LABEL } from "../lib/jumpstarter/model/names.ts";
import { startRollcall as startCommand } from "../tests/support/command.ts";
import { eventually } from "../tests/support/wait.ts";
import { type Benchmark, repeat } from "./bench.ts";
import { benchCluster, copyOf } from "./cluster.ts";
import { median } from "./figures.ts";
import { Lab, SELECTOR } from "./lab.ts";
import { startRollcall } from "./planes.ts";
import { usageOf } from "./proc.ts";

export const history: Benchmark = {
  measures: {
    bareReady: { label: "Start to ready, 5,000 exporters", unit: "s" },
    ready: { label: "The same with 100,000 ended leases", unit: "s", atMost: 5 },
    bareMemory: { label: "Memory when ready, 5,000 exporters", unit: "MiB" },
    memory: { label: "The same with 100,000 ended leases", unit: "MiB" },
    // Two starts differ by a few MiB. In a cache, these leases would take well over 100.
    growth: { label: "Memory that the history adds", unit: "MiB", atMost: 10 },
    usageMemory: { label: "`rollcall usage` over them, highest memory", unit: "MiB", atMost: 300 },
    usageTime: { label: "`rollcall usage` over them", unit: "s" },
  },
  async run(bench) {
    const [exporters, leases] = bench.size([5000, 100_000], [50, 1000]);
    await using cluster = await benchCluster();
    await using lab = await Lab.open(cluster);
    const model = await endedLease(lab);
    await lab.plane.controller.stop();
    bench.progress("seeding exporters");
    const last = (await lab.seedExporters(exporters - 1)).at(-1)?.name;
    // From version 0 means from the API server's cache, which then has them all.
    const cached = (name = ""): object => ({
      fieldSelector: `metadata.name=${name}`,
      resourceVersion: "0",
    });
    const caughtUp = (list: () => Promise<{ items: unknown[] }>): Promise<void> =>
      eventually(async () => assert.ok((await list()).items.length), { timeout: 10 * MINUTE });
    await caughtUp(() => lab.exporters.list(cached(last), NEVER));
    const bare = await starts(lab, bench.size(3, 1));

    bench.progress("seeding leases");
    await cluster.seed(pastLeases(model, leases, exporters));
    await caughtUp(() => lab.leases.list(cached(`past-${leases - 1}`), NEVER));
    bench.progress("starting");
    const full = await starts(lab, bench.size(3, 1));
    bench.progress("rollcall usage");
    return {
      rollcall: {
        ...full,
        ...await usage(lab, leases + 1),
        bareReady: bare.ready,
        bareMemory: bare.memory,
        growth: median(full.memory) - median(bare.memory),
      },
    };
  },
};

async function endedLease(lab: Lab): Promise<Lease> {
  await lab.boards(1);
  const client = await lab.client();
  const { id } = await client.acquire(SELECTOR);
  await client.release(id);
  return eventually(async () => {
    const lease = await lab.stored(lab.leases, id);
    assert.ok(lease.metadata.labels?.[ENDED_LABEL]);
    return lease;
  });
}

/** Leases of ten minutes, spread over the boards and over the last four weeks. */
function* pastLeases(model: Lease, count: number, boards: number): Generator<Lease> {
  const first = Date.now() - 29 * DAY;
  for (let n = 0; n < count; n++) {
    const { metadata, status, ...rest } = copyOf(model, `past-${n}`);
    const began = first + 28 * DAY * n / count;
    const [beginTime, endTime] = [formatTime(began), formatTime(began + 10 * MINUTE)];
    const exporterRef = { name: `board-${n % boards}` };
    yield {
      ...rest,
      metadata: { ...metadata, creationTimestamp: beginTime },
      status: { ...status, ended: true, beginTime, endTime, exporterRef },
    };
  }
}

async function starts(lab: Lab, times: number): Promise<{ ready: number[]; memory: number[] }> {
  const memory: number[] = [];
  const ready = await repeat(times, async () => {
    await using held = new AsyncDisposableStack();
    const began = performance.now();
    const { controller } = await startRollcall(lab.installation, held);
    const seconds = (performance.now() - began) / SECOND;
    memory.push(usageOf(controller.pid).residentMiB);
    return seconds;
  });
  return { ready, memory };
}

async function usage(lab: Lab, leases: number): Promise<Record<string, number>> {
  const began = performance.now();
  const args = ["usage", `--namespace=${lab.namespace}`, "-o", "json"];
  await using command = startCommand(args, lab.installation.env);
  let usageMemory = 0;
  while (command.running) {
    // It can end between the check and the reading.
    const peak = await Promise.try(() => usageOf(command.pid).peakMiB).catch(() => 0);
    usageMemory = Math.max(usageMemory, peak || 0);
    await sleep(20, NEVER);
  }
  const { success, stdout, stderr } = await command.finished();
  assert.ok(success, stderr);
  const { rows } = JSON.parse(stdout) as { rows: { leases: number }[] };
  assert.equal(rows.reduce((sum, row) => sum + row.leases, 0), leases);
  return { usageMemory, usageTime: (performance.now() - began) / SECOND };
}
