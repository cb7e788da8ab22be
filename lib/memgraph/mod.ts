/**
 * The MemgraphCluster controller. The coordinators own failover; it follows them, and sees to
 * registration, scaling and restarts. It keeps no state, so it can stop at any point.
 */
import { gauge, type Sample } from "../base/metrics.ts";
import { type Controller, type Runtime, WorkQueue } from "../runtime/mod.ts";
import { Bolt } from "./bolt.ts";
import { HOSTS_VARIABLE, parseHosts } from "./hosts.ts";
import { Objects } from "./objects.ts";
import { type Deps, pass } from "./pass.ts";

const lagGauge = gauge(
  "rollcall_memgraph_replication_lag_transactions",
  "How far each data instance is from its MAIN, in the database where it is furthest.",
  "namespace",
  "name",
  "member",
);

export function memgraph(
  runtime: Runtime,
  flags: { readonly watchNamespace?: string },
): Controller {
  const { clock } = runtime;
  const bolt = new Bolt(parseHosts(runtime.env(HOSTS_VARIABLE)), clock);
  const objects = new Objects(runtime, flags.watchNamespace || undefined);
  const deps: Deps = {
    objects,
    bolt,
    status: runtime.status(objects.clusters, "rollcall-memgraph"),
  };
  return {
    lock: "rollcall-memgraph",
    async lead(signal) {
      // With any limit, enough silent clusters would hold up the rest.
      const queue = new WorkQueue("memgraph", clock, { concurrency: Infinity });
      const lags = new Map<string, Sample<"namespace" | "name" | "member">[]>();
      using _lags = lagGauge.from(() => lags.values().flatMap((samples) => samples));
      using _changes = objects.follow((key) => queue.add(key));
      await queue.run(async (key, signal) => {
        const cluster = objects.clusters.get(key);
        if (!cluster || cluster.metadata.deletionTimestamp) {
          lags.delete(key);
          return Infinity;
        }
        const { lookAgainIn, lag } = await pass(deps, cluster, signal);
        const { namespace = "", name } = cluster.metadata;
        lags.set(key, [...lag].map(([member, count]) => [{ namespace, name, member }, count]));
        // Up to a tenth early, so that clusters which started together drift apart.
        return clock.now() + lookAgainIn * (1 - Math.random() / 10);
      }, signal);
    },
  };
}
