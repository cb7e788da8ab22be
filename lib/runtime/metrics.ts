/** Metrics that every operator has, whichever controllers it runs. */
import process from "node:process";
import { SECOND } from "../base/clock.ts";
import { ensure } from "../base/collections.ts";
import { counter, gauge, type Sample } from "../base/metrics.ts";
import type { Cache } from "./cache.ts";
import type { Observed } from "./conditions.ts";

type ConditionLabel = "kind" | "type" | "status";

const conditions = gauge<ConditionLabel>(
  "rollcall_conditions",
  "Objects that have each condition, by kind, type and status.",
  "kind",
  "type",
  "status",
);

const cpu = counter("process_cpu_seconds_total", "User and system CPU time.");
gauge("process_resident_memory_bytes", "Resident memory.").from(
  () => [[{}, Deno.memoryUsage().rss]],
);
gauge("rollcall_heap_bytes", "Memory in use on the JavaScript heap.")
  .from(() => [[{}, Deno.memoryUsage().heapUsed]]);
gauge("process_start_time_seconds", "When the process started, since the epoch.")
  .from(() => [[{}, Math.round(performance.timeOrigin / SECOND)]]);

/** Call it before each scrape. */
export function readCpuTime(): void {
  const { user, system } = process.cpuUsage();
  cpu.reset();
  cpu.inc((user + system) / 1e6);
}

/** Counts the conditions in these caches at each scrape, until disposed. */
export function measureConditions(caches: Iterable<Cache<Observed>>): Disposable {
  return conditions.from(() => [...caches].flatMap(countConditions));
}

function countConditions(cache: Cache<Observed>): Sample<ConditionLabel>[] {
  const { kind } = cache.api.kind;
  const counts = new Map<string, Record<"True" | "False" | "Unknown", number>>();
  for (const object of cache.values()) {
    for (const { type, status } of object.status?.conditions ?? []) {
      ensure(counts, type, () => ({ True: 0, False: 0, Unknown: 0 }))[status]++;
    }
  }
  return [...counts].flatMap(([type, byStatus]) =>
    Object.entries(byStatus).map(([status, count]) => [{ kind, type, status }, count] as const)
  );
}
