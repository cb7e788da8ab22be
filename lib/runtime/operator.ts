import { type Address, serveHttp } from "../base/listen.ts";
import { logger } from "../base/log.ts";
import { registry } from "../base/metrics.ts";
import { aborted, NEVER, onAbort, Scope } from "../base/signal.ts";
import { type Task, TaskGroup } from "../base/tasks.ts";
import { CoordinationLease } from "../gen/builtin.ts";
import { Election } from "./leader.ts";
import { measureConditions, readCpuTime } from "./metrics.ts";
import type { Controller, Runtime } from "./runtime.ts";

const log = logger("operator");

export interface OperatorOptions {
  readonly leaderElect: boolean;
  readonly healthAddress?: Address;
  readonly metricsAddress?: Address;
  /** Called once, when the caches are filled and every controller takes requests. */
  readonly onReady?: () => void;
}

/**
 * Runs controllers until the signal aborts or one fails. Layers start in order and stop in
 * reverse: unready, drain, stop leading and release the locks, flush Events, close the watches.
 */
export async function operate(
  runtime: Runtime,
  controllers: readonly Controller[],
  options: OperatorOptions,
  signal: AbortSignal,
): Promise<void> {
  using stop = new Scope(signal);
  await using layers = new AsyncDisposableStack();
  const layer = (tasks: Task[]): void => {
    const group = layers.use(new TaskGroup(NEVER));
    onAbort(group.signal, () => stop.abort());
    for (const task of tasks) group.spawn(task);
  };
  const reached = async (steps: Promise<void>[]): Promise<boolean> => {
    await Promise.race([Promise.all(steps), aborted(stop.signal)]);
    return !stop.signal.aborted;
  };

  let ready = false;
  const { healthAddress, metricsAddress } = options;
  if (healthAddress) {
    const handler = probes(() => ready && !stop.signal.aborted);
    layers.use(serveHttp(healthAddress, "--health-probe-bind-address", handler));
  }
  if (metricsAddress) layers.use(serveHttp(metricsAddress, "--metrics-bind-address", metrics));

  layers.use(measureConditions(runtime.reported));

  const { caches, events } = runtime;
  layer([(s) => events.run(s), ...caches.map((cache): Task => (s) => cache.run(s))]);
  if (!await reached(caches.map((cache) => cache.filled))) return;

  layer(controllers.map((controller) => (s) => lead(runtime, controller, options.leaderElect, s)));
  const serving = controllers.filter(({ serve }) => serve)
    .map((controller) => ({ controller, ...Promise.withResolvers<void>() }));
  layer(
    serving.map(({ controller, resolve }) => async (s) => await controller.serve?.(resolve, s)),
  );
  if (!await reached(serving.map(({ promise }) => promise))) return;

  ready = true;
  log.info("ready", { namespace: runtime.namespace, replica: runtime.identity });
  options.onReady?.();
  await aborted(stop.signal);
  log.info("stopping");
}

async function lead(
  { kube, namespace, identity, clock }: Runtime,
  controller: Controller,
  elect: boolean,
  signal: AbortSignal,
): Promise<void> {
  if (!elect || !controller.lock) return await controller.lead?.(signal, () => false);
  const locks = kube.api(CoordinationLease, namespace);
  const election = new Election(locks, controller.lock, identity, clock);
  const work: Task = async (signal) => await controller.lead?.(signal, () => election.contested);
  await election.lead(work, signal);
}

function probes(isReady: () => boolean): (request: Request) => Response {
  return (request) => {
    const { pathname } = new URL(request.url);
    if (pathname !== "/healthz" && pathname !== "/readyz") return notFound();
    if (pathname === "/readyz" && !isReady()) return new Response("not ready", { status: 503 });
    return new Response("ok");
  };
}

async function metrics(request: Request): Promise<Response> {
  if (new URL(request.url).pathname !== "/metrics") return notFound();
  readCpuTime();
  const headers = { "content-type": registry.contentType };
  return new Response(await registry.metrics(), { headers });
}

function notFound(): Response {
  return new Response("not found", { status: 404 });
}
