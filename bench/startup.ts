/** What the bundle costs to start and to keep idle. Linux only, since memory is read from /proc. */
import { join } from "node:path";
import { NEVER, sleep } from "../lib/base/signal.ts";
import { freePort } from "../lib/local/ports.ts";
import { testCluster } from "../tests/support/cluster.ts";
import { Captured } from "../tests/support/command.ts";
import { holdHyperFleetConfig } from "../tests/support/hyperfleet.ts";
import { operatorArgs } from "../tests/support/operator.ts";
import { bundle } from "../tools/bundle.ts";
import type { Samples } from "./figures.ts";
import { usageOf } from "./proc.ts";

/** From starting the script to its end. */
export async function helpTime(runs: number): Promise<Samples> {
  await using script = await freshBundle();
  const times: number[] = [];
  for (let run = 0; run <= runs; run++) {
    const started = performance.now();
    const command = new Deno.Command(script.path, { args: ["--help"], env: script.env });
    const { success, stderr } = await command.output();
    times.push(performance.now() - started);
    if (!success) throw new Error(new TextDecoder().decode(stderr));
  }
  // At the first run, Deno has yet to fill its caches.
  const [firstMs = NaN, ...ms] = times;
  return { bundleKiB: (await Deno.stat(script.path)).size / 1024, firstMs, ms };
}

/** An operator in an empty namespace, on its first start, which also makes keys and certificates. */
export async function idleMemory(idle: number): Promise<Samples> {
  const controllers = "jumpstarter,exportersets,memgraph,hyperfleet";
  await using script = await freshBundle();
  const cluster = await testCluster();
  await using _config = await holdHyperFleetConfig(cluster);
  const namespace = await cluster.namespace();
  const listeners = ["grpc", "health-probe", "metrics", "login", "dashboard"]
    .map((name) => `--${name}-bind-address=127.0.0.1:${freePort()}`);
  const args = [...listeners, `--watch-namespace=${namespace}`];
  const flags = await operatorArgs({ cluster, namespace, controllers, args });
  await using operator = new Captured(script.path, ["run", ...flags], { env: script.env });
  await operator.waitFor(/"msg":"ready"/);
  await sleep(idle, NEVER);
  return { ...usageOf(operator.pid) };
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
