/** Runs the chosen benchmarks, in the process and the network that `main.ts` has prepared. */
import { SECOND } from "../lib/base/clock.ts";
import { ensure } from "../lib/base/collections.ts";
import type { Bench } from "./bench.ts";
import { publish, resultOf, saveResult, tableOf } from "./report.ts";
import { BENCHMARKS } from "./table.ts";

export interface Plan {
  readonly names: readonly string[];
  readonly peer?: string;
  readonly quick?: boolean;
  readonly save?: boolean;
}

/** A benchmark that fails is reported, and the rest still run. */
async function runSuite({ names, peer, quick, save }: Plan): Promise<boolean> {
  await using held = new AsyncDisposableStack();
  const fixtures = new Map<unknown, Promise<unknown>>();
  let passed = true;
  for (const [index, name] of names.entries()) {
    const benchmark = BENCHMARKS[name];
    if (!benchmark) continue;
    const bench: Bench = {
      peer,
      size: (full, small) => quick ? small : full,
      shared: <T extends AsyncDisposable>(make: (bench: Bench) => Promise<T>) =>
        ensure(fixtures, make, async () => held.use(await make(bench))) as Promise<T>,
      progress(text) {
        const seconds = Math.round(performance.now() / SECOND);
        console.error("%s", `[${index + 1}/${names.length}, ${seconds} s] ${name}: ${text}`);
      },
    };
    try {
      bench.progress("begins");
      const result = resultOf(benchmark, await benchmark.run(bench));
      console.log("%s\n", aligned(tableOf(benchmark, result)));
      if (!save || quick) continue;
      await saveResult(name, result);
      await publish(BENCHMARKS);
    } catch (error) {
      console.error("%s failed:", name, error);
      passed = false;
    }
  }
  return passed;
}

function aligned(table: readonly string[][]): string {
  const width = (column: number): number =>
    Math.max(...table.map((row) => row[column]?.length ?? 0));
  return table.map((row) => row.map((cell, at) => cell.padEnd(width(at))).join("  ").trimEnd())
    .join("\n");
}

if (import.meta.main) Deno.exit(await runSuite(JSON.parse(Deno.args[0] ?? "")) ? 0 : 1);
