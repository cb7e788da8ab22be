/** MemgraphClusters under `rollcall run` in its own process, on the real clock. */
import { MINUTE, SECOND } from "../lib/base/clock.ts";
import { NEVER, sleep } from "../lib/base/signal.ts";
import { freePort } from "../lib/local/ports.ts";
import { HEALTHY, type Subject, World } from "../tests/memgraph/support/world.ts";
import { type Captured, startRollcall } from "../tests/support/command.ts";
import { operatorArgs } from "../tests/support/operator.ts";
import { eventually } from "../tests/support/wait.ts";
import { usageOf } from "./proc.ts";

/** How long Memgraph's leader waits, by default, before it replaces a MAIN. */
const DETECTION = 5 * SECOND;

export interface SettledFigures {
  readonly clusters: number;
  readonly seconds: number;
  /** Requests to the API server other than reads. */
  readonly writes: number;
  /** Statements other than SHOW. */
  readonly commands: number;
  /** The fewest times that any cluster was polled; at least one, or no writes would mean nothing. */
  readonly fewestPolls: number;
  readonly residentMiB: number;
  /** Since the start, so it includes founding all the clusters. */
  readonly peakResidentMiB: number;
}

/** What settled clusters cost over a window that spans two polls. */
export async function settledClusters(
  { clusters = 100, window = 65 * SECOND } = {},
): Promise<SettledFigures> {
  await using world = await World.open();
  const subjects: Subject[] = [];
  for (let n = 0; n < clusters; n++) subjects.push(await world.subject(`db${n}`));
  const metrics = `127.0.0.1:${freePort()}`;
  await using operator = await startOperator(world, `--metrics-bind-address=${metrics}`);
  for (const subject of subjects) await subject.create();
  for (const subject of subjects) {
    await eventually(() => subject.shows(HEALTHY), { timeout: 10 * MINUTE });
  }
  // Events are written behind the work that they tell of.
  let writes = await writesSoFar(metrics);
  for (let before = -1; writes !== before; writes = await writesSoFar(metrics)) {
    before = writes;
    await sleep(2 * SECOND, NEVER);
  }
  for (const { double } of subjects) {
    double.received.length = 0;
    double.looks.fill(0);
  }
  await sleep(window, NEVER);
  const { residentMiB, peakMiB } = usageOf(operator.pid);
  return {
    clusters,
    seconds: window / SECOND,
    writes: await writesSoFar(metrics) - writes,
    commands: subjects.flatMap(({ double }) => double.received).length,
    fewestPolls: Math.min(...subjects.flatMap(({ double }) => double.looks)),
    residentMiB,
    peakResidentMiB: peakMiB,
  };
}

export interface FailoverFigures {
  /** For each round, from the election to `Ready` with the new `status.main`. */
  readonly seconds: readonly number[];
}

/** How soon a failover that takes the MAIN's pod down shows in status. */
export async function failoverDelay({ rounds = 10 } = {}): Promise<FailoverFigures> {
  await using world = await World.open();
  const db = await world.subject();
  const { double } = db;
  await using _operator = await startOperator(world);
  await db.create();
  const seconds: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const main = (await db.shows(HEALTHY)).status?.main ?? "";
    world.kubelet.fail(({ metadata }) => metadata.name === main.replace("instance_", "db-data-"));
    // Each round's election falls at another point between two polls.
    await sleep(DETECTION + 2 * SECOND * round / rounds, NEVER);
    double.down.add(main);
    double.failOver();
    const elected = performance.now();
    await db.shows({ Ready: HEALTHY.Ready, main: double.main });
    seconds.push((performance.now() - elected) / SECOND);
    world.kubelet.fail(() => false);
  }
  return { seconds };
}

async function startOperator(world: World, ...flags: string[]): Promise<Captured> {
  const { cluster, namespace, env } = world;
  const args = [...world.args, ...flags];
  const operator = startRollcall([
    "run",
    ...await operatorArgs({ cluster, namespace, controllers: "memgraph", args }),
  ], env);
  await operator.waitFor(/"msg":"ready"/);
  return operator;
}

async function writesSoFar(address: string): Promise<number> {
  const text = await (await fetch(`http://${address}/metrics`)).text();
  const counts = [...text.matchAll(/^rollcall_kube_requests_total\{method="(?!GET).* (\d+)$/gm)];
  if (counts.length === 0) throw new Error("The operator's metrics count no writes at all.");
  return counts.reduce((sum, [, count]) => sum + Number(count), 0);
}
