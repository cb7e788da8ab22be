/** One pass over one cluster: apply, observe, decide, report, act. */
import { SECOND } from "../base/clock.ts";
import { logger } from "../base/log.ts";
import type { MemgraphCluster } from "../gen/memgraph.ts";
import { sameJson } from "../kube/patch.ts";
import { normal, type Notice, warning } from "../runtime/conditions.ts";
import type { StatusWriter } from "../runtime/mod.ts";
import type { Bolt } from "./bolt.ts";
import { Commander, observe } from "./coordinators.ts";
import { registrationFailed } from "./model/conditions.ts";
import { type Action, decide } from "./model/decide.ts";
import { declaredCount, isPaused, setName } from "./model/names.ts";
import { isUnfounded } from "./model/plan.ts";
import { relabelings } from "./model/routing.ts";
import type { Situation } from "./model/situation.ts";
import type { Lag } from "./model/view.ts";
import { inputsOf, type Objects } from "./objects.ts";

const log = logger("memgraph");

/** Success is never assumed: another look follows this soon. */
const VERIFY_IN = SECOND;

export interface Deps {
  readonly objects: Objects;
  readonly status: StatusWriter<MemgraphCluster>;
  readonly bolt: Bolt;
}

export interface Outcome {
  readonly lookAgainIn: number;
  readonly lag: Lag;
}

export async function pass(
  deps: Deps,
  cluster: MemgraphCluster,
  signal: AbortSignal,
): Promise<Outcome> {
  const situation = await prepare(deps, cluster, signal);
  const { status, action, lookAgainIn } = decide(situation);
  const stored = await deps.status.write(cluster, status, signal);
  const acted = action && isCurrent(deps, stored) && await act(deps, stored, action, signal);
  return { lookAgainIn: acted ? VERIFY_IN : lookAgainIn, lag: situation.lag };
}

/** Keeps the objects in shape, and gathers what the decision needs. */
async function prepare(
  { objects, bolt }: Deps,
  cluster: MemgraphCluster,
  signal: AbortSignal,
): Promise<Situation> {
  const refusal = isPaused(cluster) ? undefined : await objects.apply(cluster, signal);
  const before = objects.seatsOf(cluster);
  const observation = await observe(bolt, before, signal);
  // A silent coordinator takes seconds. Only a pod that was ready before and after counts so.
  const wasReady = new Set(before.filter(({ ready }) => ready).map(({ pod }) => pod?.metadata.uid));
  const seats = objects.seatsOf(cluster)
    .map((seat) => ({ ...seat, ready: seat.ready && wasReady.has(seat.pod?.metadata.uid) }));
  // Before the status, so that whoever reads a new MAIN there finds the Service leading to it.
  const unrouted = await objects.relabel(relabelings(seats, observation.view), signal);
  const starting = seats.some(({ pod, ready }) => !ready && pod?.status?.phase !== "Running");
  const founding = observation.view && isUnfounded(observation.view);
  return {
    ...observation,
    cluster,
    seats,
    refusal: refusal ?? unrouted,
    secretProblem: starting ? await objects.secretProblem(cluster, signal) : undefined,
    inheritedClaims: founding ? await objects.inheritedClaims(cluster, seats, signal) : [],
  };
}

/** A pause or a new spec overtakes what a slow pass decided. */
function isCurrent({ objects: { clusters } }: Deps, cluster: MemgraphCluster): boolean {
  return sameJson(inputsOf(clusters.get(clusters.keyOf(cluster))), inputsOf(cluster));
}

/** Answers whether it all went through. */
async function act(
  deps: Deps,
  cluster: MemgraphCluster,
  action: Action,
  signal: AbortSignal,
): Promise<boolean> {
  const { objects, status, bolt } = deps;
  const report = (notice: Notice): void => {
    const { namespace, name } = cluster.metadata;
    log.info("acted", { namespace, name, reason: notice.reason, detail: notice.message });
    status.record(cluster, notice);
  };
  switch (action.kind) {
    case "restart":
      await objects.pods.delete(action.pod, signal);
      report(normal("PodRestarted", action.message));
      return true;
    case "shrink":
      for (const role of action.roles) {
        await objects.shrink(cluster, role, signal);
        const message = `Shrank ${setName(cluster, role)} to ${declaredCount(cluster, role)}`;
        report(normal("StatefulSetShrunk", message));
      }
      return true;
    case "command": {
      const commander = new Commander(bolt, action.leader, report);
      for (const step of action.steps) {
        if (!isCurrent(deps, cluster)) return false;
        const failure = await commander.take(step, signal);
        if (!failure) continue;
        const converged = registrationFailed(failure.command, failure.error);
        report(warning(converged.reason, converged.message));
        await status.write(cluster, { conditions: [converged] }, signal);
        return false;
      }
      return true;
    }
  }
}
