/** What the suite gives each benchmark, and the two ways to compare control planes. */
import type { Contender, Measure, Outcome, Samples } from "./figures.ts";
import { merge } from "./figures.ts";
import { benchCluster } from "./cluster.ts";
import { Lab } from "./lab.ts";

export interface Bench {
  /** The folder of the Go controller's and router's binaries. */
  readonly peer: string | undefined;
  /** The first in a full run, the second under `--quick`. */
  size<T>(full: T, quick: T): T;
  /** A fixture that is made on first use, and kept for the benchmarks that follow. */
  shared<T extends AsyncDisposable>(make: (bench: Bench) => Promise<T>): Promise<T>;
  progress(text: string): void;
}

export interface Benchmark {
  readonly measures: Readonly<Record<string, Measure>>;
  run(bench: Bench): Promise<Outcome>;
}

function contenders({ peer }: Bench): Contender[] {
  return peer ? ["rollcall", "peer"] : ["rollcall"];
}

export async function openLab(bench: Bench, contender: Contender = "rollcall"): Promise<Lab> {
  bench.progress(`starting ${contender}`);
  return Lab.open(await bench.shared(benchCluster), contender === "peer" ? bench.peer : undefined);
}

/** Both run at once and take turns, so that a change in the machine's load falls on both alike. */
export async function alternate(
  bench: Bench,
  rounds: number,
  prepare: (lab: Lab) => Promise<() => Promise<Samples>>,
): Promise<Outcome> {
  await using labs = new AsyncDisposableStack();
  const sides = [];
  for (const contender of contenders(bench)) {
    const play = await prepare(labs.use(await openLab(bench, contender)));
    sides.push({ contender, play, taken: [] as Samples[] });
  }
  for (let round = 1; round <= rounds; round++) {
    for (const { contender, play, taken } of sides) {
      bench.progress(`${contender}, round ${round} of ${rounds}`);
      taken.push(await play());
    }
  }
  return Object.fromEntries(sides.map(({ contender, taken }) => [contender, merge(taken)]));
}

/** One after the other, for labs so large that even an idle one would slow its rival. */
export async function inTurn(bench: Bench, run: (lab: Lab) => Promise<Samples>): Promise<Outcome> {
  const outcome: Outcome = {};
  for (const contender of contenders(bench)) {
    await using lab = await openLab(bench, contender);
    bench.progress(`measuring ${contender}`);
    outcome[contender] = await run(lab);
  }
  return outcome;
}

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function repeat<T>(times: number, work: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let index = 0; index < times; index++) results.push(await work(index));
  return results;
}
