/** From the flags of `run` to running controllers. */
import { fixableIn, UserError } from "../base/errors.ts";
import { parseBindAddress } from "../base/listen.ts";
import type { PortFlags } from "../jumpstarter/port.ts";
import { checkCrds, isServed } from "../kube/discovery.ts";
import { INSTALL_CRDS } from "../runtime/cache.ts";
import { type Controller, operate, type OperatorOptions, type Runtime } from "../runtime/mod.ts";
import { openRuntime, type Seams } from "./cluster.ts";
import { CONTROLLERS, type Wiring } from "./controllers.ts";
import type { RunFlags } from "./run.ts";
import type { ServerFlags } from "./shared.ts";

export interface Embedding extends Seams {
  readonly onReady?: () => void;
}

/** Runs the operator until the signal aborts. */
export async function runOperator(
  flags: RunFlags,
  embedding: Embedding,
  signal: AbortSignal,
): Promise<void> {
  const named = flags.controllers?.split(",").map((name) => wiringOf(name.trim()));
  const leaderElect = parseSwitch(flags.leaderElect, "--leader-elect");
  await run(flags, { ...embedding, leaderElect }, signal, async (runtime) => {
    const controllers: Controller[] = [];
    for (const { kinds, build } of new Set(named ?? await installed(runtime, signal))) {
      const problem = await checkCrds(runtime.kube, kinds, signal);
      if (problem) throw new UserError(`${problem}; run ${INSTALL_CRDS}.`);
      controllers.push(...[await build(runtime, flags)].flat());
    }
    return controllers;
  });
}

/** Runs a router alone until the signal aborts. */
export function runRouter(
  flags: ServerFlags & PortFlags,
  embedding: Embedding,
  signal: AbortSignal,
): Promise<void> {
  return run(flags, { ...embedding, leaderElect: false }, signal, async (runtime) => {
    const { standaloneRouter } = await import("../jumpstarter/router/mod.ts");
    return [standaloneRouter(runtime, flags)];
  });
}

async function run(
  flags: ServerFlags,
  embedding: Embedding & Pick<OperatorOptions, "leaderElect">,
  signal: AbortSignal,
  build: (runtime: Runtime) => Promise<Controller[]>,
): Promise<void> {
  const options = {
    ...embedding,
    healthAddress: parseBindAddress(flags.healthProbeBindAddress, "--health-probe-bind-address"),
    metricsAddress: parseBindAddress(flags.metricsBindAddress, "--metrics-bind-address"),
  };
  try {
    using runtime = await openRuntime(flags, embedding, signal);
    await operate(runtime, await build(runtime), options, signal);
  } catch (error) {
    if (!signal.aborted) throw fixableIn(error);
  }
}

function wiringOf(name: string): Wiring {
  const wiring = CONTROLLERS.get(name);
  if (wiring) return wiring;
  const known = [...CONTROLLERS.keys()].join(", ");
  throw new UserError(`There is no controller ${JSON.stringify(name)}; choose from ${known}.`);
}

async function installed({ kube }: Runtime, signal: AbortSignal): Promise<Wiring[]> {
  const found: Wiring[] = [];
  for (const wiring of CONTROLLERS.values()) {
    if (await isServed(kube, wiring.kinds[0], signal)) found.push(wiring);
  }
  if (found.length > 0) return found;
  throw new UserError(`The cluster has none of rollcall's CRDs; run ${INSTALL_CRDS}.`);
}

function parseSwitch(value: boolean | string, flag: string): boolean {
  if (/^(true|t|1)$/i.test(String(value))) return true;
  if (/^(false|f|0)$/i.test(String(value))) return false;
  throw new UserError(`${flag} must be true or false, not ${JSON.stringify(value)}.`);
}
