import { NEVER } from "../../lib/base/signal.ts";
import { TaskGroup } from "../../lib/base/tasks.ts";
import { Kube } from "../../lib/kube/client.ts";
import { Runtime } from "../../lib/runtime/mod.ts";
import { TestClock } from "../support/clock.ts";
import { testCluster } from "../support/cluster.ts";
import { Faults } from "../support/faults.ts";

/** A runtime behind faults and on its own clock. `direct` reaches the API server past both. */
export async function aReplica({ namespace, identity = "replica", frozen, transport } = {}) {
  const cluster = await testCluster();
  namespace ??= await cluster.namespace();
  const [faults, clock, tasks] = [new Faults(), new TestClock({ frozen }), new TaskGroup(NEVER)];
  const kube = new Kube(faults.wrap(transport ?? cluster.transport), clock);
  const runtime = new Runtime(kube, namespace, identity, () => undefined);
  return {
    namespace,
    faults,
    clock,
    tasks,
    runtime,
    direct: (kind) => cluster.kube.api(kind, namespace),
    /** A running cache, once it is filled. */
    async cache(kind, options) {
      const cache = runtime.cache(kind, namespace, options);
      tasks.spawn((signal) => cache.run(signal));
      await Promise.race([cache.filled, tasks.join()]);
      return cache;
    },
    [Symbol.asyncDispose]: () => tasks[Symbol.asyncDispose](),
  };
}

export const named = (name, more) => ({ ...more, metadata: { name, ...more?.metadata } });
