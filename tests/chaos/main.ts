/** `deno task chaos`: many seeds, with progress. See docs/fault-injection.md. */
import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { SECOND } from "../../lib/base/clock.ts";
import { formatDuration } from "../../lib/base/time.ts";
import { testCluster } from "../support/cluster.ts";
import { Lane, type Outcome } from "./lane.ts";
import { KINDS } from "./plan.ts";

interface Flags {
  readonly seeds: readonly [number, number];
  readonly parallel: number;
  readonly journal?: boolean;
}

function parseSeeds(text: string): Flags["seeds"] {
  const [, first, last = first] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(text) ?? [];
  if (Number(first) <= Number(last)) return [Number(first), Number(last)];
  throw new InvalidArgumentError("Give one seed, or a range such as 1-100.");
}

function parseParallel(text: string): number {
  if (/^[1-9]\d?$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number from 1 to 99.");
}

function seconds(time: number): string {
  return formatDuration(Math.round(time / SECOND) * SECOND);
}

function describe({ scenario, grants, tunnels, hits, writes, took, violations }: Outcome): string {
  if (violations.length > 0) return `${scenario} FAILED: ${violations.join("; ")}`;
  const use = scenario === "lab" ? `${grants} grants, ${tunnels} tunnels, ` : "";
  return `${scenario} ok in ${seconds(took)}: ${use}${writes} writes; ${hits.join(", ")}`;
}

function summarize(outcomes: readonly Outcome[]): void {
  const columns = Object.entries(Object.groupBy(outcomes, ({ scenario }) => scenario));
  const row = (count: (outcome: Outcome) => number): object =>
    Object.fromEntries(
      columns.map(([name, all]) => [name, all.reduce((sum, each) => sum + count(each), 0)]),
    );
  const faults = KINDS.map((
    kind,
  ) => [`hit: ${kind}`, row((o) => o.hits.filter((k) => k === kind).length)]);
  console.table({
    passed: row(({ violations }) => Number(violations.length === 0)),
    failed: row(({ violations }) => Number(violations.length > 0)),
    grants: row(({ grants }) => grants),
    tunnels: row(({ tunnels }) => tunnels),
    writes: row(({ writes }) => writes),
    ...Object.fromEntries(faults),
  });
}

const { seeds: [first, last], parallel, journal } = new Command("deno task chaos")
  .description(
    "Runs seeded faults against a real API server. Ctrl-C ends it after the seeds in play.",
  )
  .option("--seeds <A-B>", "one seed, or a range", parseSeeds, [1, 100])
  .option("--parallel <N>", "how many seeds run at once", parseParallel, 4)
  .option("--journal", "keep the journals of seeds that pass, too")
  .parse(Deno.args, { from: "user" })
  .opts<Flags>();

const cluster = await testCluster();
const began = performance.now();
const outcomes: Outcome[] = [];
const failed: number[] = [];
let journals: Promise<string> | undefined;
let next = first;
let done = 0;
let stopping = false;
Deno.addSignalListener("SIGINT", () => stopping ? Deno.exit(130) : stopping = true);

async function runLane(): Promise<void> {
  await using lane = new Lane(cluster);
  while (next <= last && !stopping) {
    const seed = next++;
    const results = await lane.run(seed);
    const progress = `[${++done}/${last - first + 1} ${seconds(performance.now() - began)}]`;
    if (results.some(({ violations }) => violations.length > 0)) failed.push(seed);
    for (const outcome of results) {
      console.log("%s", `${progress} seed ${seed} ${describe(outcome)}`);
      outcomes.push({ ...outcome, journal: [] });
      if (outcome.violations.length === 0 && !journal) continue;
      journals ??= Deno.makeTempDir({ prefix: "rollcall-chaos-" });
      const path = join(await journals, `${seed}-${outcome.scenario}.log`);
      await Deno.writeTextFile(path, `${outcome.journal.join("\n")}\n`);
      console.log("%s", `  journal: ${path}`);
    }
  }
}

await Promise.all(Array.from({ length: parallel }, runLane));
summarize(outcomes);
console.log(`${done - failed.length} of ${done} seeds passed.`);
if (failed.length > 0) console.log(`Failed: ${failed.join(", ")}. Replay one with --seeds N.`);
Deno.exit(failed.length > 0 ? 1 : 0);
