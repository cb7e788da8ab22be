/** What the bundle costs to start and to keep idle. Linux only, since memory is read from /proc. */
import { join } from "node:path";
import { SECOND } from "../lib/base/clock.ts";
import { NEVER, sleep } from "../lib/base/signal.ts";
import { freePort } from "../lib/local/ports.ts";
import { testCluster } from "../tests/support/cluster.ts";
import { Captured } from "../tests/support/command.ts";
import { holdHyperFleetConfig } from "../tests/support/hyperfleet.ts";
import { operatorArgs } from "../tests/support/operator.ts";
import { bundle } from "../tools/bundle.ts";

export interface HelpFigures {
  readonly bundleKiB: number;
  /** Deno has yet to fill its caches then. */
  readonly firstMs: number;
  readonly medianMs: number;
  readonly slowestMs: number;
  readonly targetMs: number;
}

/** From starting the script to its end. */
export async function helpTime({ runs = 21 } = {}): Promise<HelpFigures> {
  await using script = await freshBundle();
  const times: number[] = [];
  for (let run = 0; run <= runs; run++) {
    const started = performance.now();
    const command = new Deno.Command(script.path, { args: ["--help"], env: script.env });
    const { success, stderr } = await command.output();
    times.push(performance.now() - started);
    if (!success) throw new Error(new TextDecoder().decode(stderr));
  }
  const [firstMs = NaN, ...later] = times;
  return {
    bundleKiB: (await Deno.stat(script.path)).size / 1024,
    firstMs,
    medianMs: later.sort((a, b) => a - b)[runs >> 1] ?? NaN,
    slowestMs: Math.max(...later),
    targetMs: 300,
  };
}

export interface IdleFigures {
  readonly controllers: string;
  readonly readyMs: number;
  readonly residentMiB: number;
  readonly peakResidentMiB: number;
  readonly targetMiB: number;
}

/** An operator in an empty namespace, on its first start, which also makes keys and certificates. */
export async function idleMemory(
  { controllers = "jumpstarter,exportersets,memgraph,hyperfleet", idle = 60 * SECOND } = {},
): Promise<IdleFigures> {
  await using script = await freshBundle();
  const cluster = await testCluster();
  await using _config = await holdHyperFleetConfig(cluster);
  const namespace = await cluster.namespace();
  const listeners = ["grpc", "health-probe", "metrics", "login", "dashboard"]
    .map((name) => `--${name}-bind-address=127.0.0.1:${freePort()}`);
  const args = [...listeners, `--watch-namespace=${namespace}`];
  const flags = await operatorArgs({ cluster, namespace, controllers, args });
  const started = performance.now();
  await using operator = new Captured(script.path, ["run", ...flags], { env: script.env });
  await operator.waitFor(/"msg":"ready"/);
  const readyMs = performance.now() - started;
  await sleep(idle, NEVER);
  const status = await Deno.readTextFile(`/proc/${operator.pid}/status`);
  const [residentMiB = NaN, peakResidentMiB = NaN] = [/VmRSS:\s+(\d+)/, /VmHWM:\s+(\d+)/]
    .map((field) => Number(field.exec(status)?.[1]) / 1024);
  return { controllers, readyMs, residentMiB, peakResidentMiB, targetMiB: 120 };
}

/** With a cache of its own, as on a machine that has never run it. */
async function freshBundle(): Promise<
  AsyncDisposable & { path: string; env: { DENO_DIR: string } }
> {
  const dir = await Deno.makeTempDir({ prefix: "rollcall-startup-" });
  const path = join(dir, "rollcall.js");
  await bundle(path);
  const remove = (): Promise<void> => Deno.remove(dir, { recursive: true });
  return { path, env: { DENO_DIR: join(dir, "cache") }, [Symbol.asyncDispose]: remove };
}
