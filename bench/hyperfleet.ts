/** What the `hyperfleet` controller costs. Each measurement starts a cluster of its own. */
import assert from "node:assert/strict";
import { MINUTE, SECOND } from "../lib/base/clock.ts";
import { NEVER, Scope, sleep } from "../lib/base/signal.ts";
import { Deployment, Secret } from "../lib/gen/builtin.ts";
import { HyperFleetConfig } from "../lib/gen/hyperfleet.ts";
import { API } from "../lib/hyperfleet/model/api-pod.ts";
import type { Api } from "../lib/kube/api.ts";
import { isTrue } from "../lib/runtime/conditions.ts";
import { watch } from "../lib/runtime/watch.ts";
import { ownCluster } from "../tests/support/cluster.ts";
import { Faults } from "../tests/support/faults.ts";
import { type RunningOperator, startOperator } from "../tests/support/operator.ts";
import { eventually } from "../tests/support/wait.ts";
import { repeat, timed } from "./bench.ts";
import { median, type Samples } from "./figures.ts";

/**
 * Times sending a Deployment's status until a watch shows the new Available, and then one status
 * write to the same resource with no operator running.
 */
export async function statusLatency(samples: number): Promise<Samples> {
  await using site = await install();
  using scope = new Scope(NEVER, 10 * MINUTE);
  const changes = watch(site.configs, {}, scope.signal);
  await changes.next();
  const reactionMs = await times(samples, async (index) => {
    const available = index % 2 === 1;
    await site.setAvailable(available);
    while (true) {
      const { done, value } = await changes.next();
      assert.ok(!done, "the status never followed the Deployment");
      if ("object" in value && isTrue(value.object.status, "Available") === available) return;
    }
  });
  await changes.return(undefined);
  await site.operator.stop();
  const bareWriteMs = await times(samples, (index) => {
    return site.configs.patchStatus(
      "cluster",
      { status: { observedGeneration: index + 2 } },
      NEVER,
    );
  });
  return { reactionMs, bareWriteMs, ratio: median(reactionMs) / median(bareWriteMs) };
}

export interface SettledWrites {
  readonly seconds: number;
  /** Harmless edits of the resource, one a second, each of which asks for a pass. */
  readonly nudges: number;
  /** By the operator, leaving out its leader lock. The target is 0. */
  readonly writes: number;
}

export async function settledWrites(seconds = 60): Promise<SettledWrites> {
  await using site = await install();
  await sleep(SECOND, NEVER); // The installation's Events trail its status.
  site.faults.forget();
  let nudges = 0;
  for (; nudges < seconds; nudges++) {
    const annotations = { nudge: String(nudges) };
    await site.configs.patch("cluster", { metadata: { annotations } }, NEVER);
    await sleep(SECOND, NEVER);
  }
  return { seconds, nudges, writes: site.faults.writes().length };
}

interface Installation extends AsyncDisposable {
  readonly configs: Api<HyperFleetConfig>;
  readonly operator: RunningOperator;
  readonly faults: Faults;
  setAvailable(available: boolean): Promise<unknown>;
}

/** A healthy installation. No Deployment controller runs, so the caller speaks for it. */
async function install(): Promise<Installation> {
  await using stack = new AsyncDisposableStack();
  const cluster = stack.use(await ownCluster({ controllerManager: false }));
  const namespace = await cluster.namespace();
  const faults = new Faults();
  const operator = stack.use(
    await startOperator({
      cluster,
      namespace,
      controllers: "hyperfleet",
      wrapTransport: faults.wrap,
    }),
  );
  const configs = cluster.kube.api(HyperFleetConfig);
  const setAvailable = (available: boolean): Promise<unknown> => {
    const counts = { replicas: 1, updatedReplicas: 1, readyReplicas: 1 };
    const status = { ...counts, observedGeneration: 1, availableReplicas: Number(available) };
    return cluster.kube.api(Deployment, namespace).patchStatus(API, { status }, NEVER);
  };
  await cluster.kube.api(Secret, namespace).create({ metadata: { name: "db" } }, NEVER);
  await configs.create({
    metadata: { name: "cluster" },
    spec: {
      bundle: "cloud-capi",
      api: { database: { secretRef: { name: "db" } }, auth: { enabled: false }, profile: "small" },
    },
  }, NEVER);
  await eventually(async () => {
    await setAvailable(true);
    assert.ok(isTrue((await configs.get("cluster", NEVER)).status, "Available"));
  });
  return Object.assign(stack.move(), { configs, operator, faults, setAvailable });
}

function times(samples: number, work: (index: number) => Promise<unknown>): Promise<number[]> {
  return repeat(samples, (index) => timed(() => work(index)));
}
