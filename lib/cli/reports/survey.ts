/** Reads what `rollcall status` shows, as far as the cluster has it and the account may see it. */
import { messageOf, UserError } from "../../base/errors.ts";
import type { TaskGroup } from "../../base/tasks.ts";
import { CoordinationLease } from "../../gen/builtin.ts";
import { HyperFleetConfig } from "../../gen/hyperfleet.ts";
import { Client, Exporter, ExporterAccessPolicy, Lease } from "../../gen/jumpstarter.ts";
import { MemgraphCluster } from "../../gen/memgraph.ts";
import type { Kind, Resource } from "../../gen/resource.ts";
import { ExporterSet } from "../../gen/virtualtarget.ts";
import { ENDED_LABEL } from "../../jumpstarter/model/names.ts";
import { isForbidden, isNotFound } from "../../kube/errors.ts";
import { INSTALL_CRDS } from "../../runtime/cache.ts";
import type { Cache, Runtime } from "../../runtime/mod.ts";

/** A kind is absent if it has no CRD, or may not be listed. */
export interface Survey {
  readonly namespace: string;
  readonly exporters?: Cache<Exporter>;
  readonly leases?: Cache<Lease>;
  readonly clients?: Cache<Client>;
  readonly policies?: Cache<ExporterAccessPolicy>;
  readonly pools?: Cache<ExporterSet>;
  readonly locks?: Cache<CoordinationLease>;
  readonly memgraph?: Cache<MemgraphCluster>;
  readonly hyperfleet?: Cache<HyperFleetConfig>;
  /** The kinds that this account may not list. */
  readonly forbidden: readonly string[];
}

/**
 * The caches stay current for as long as the tasks run. `everywhere` looks for MemgraphClusters in
 * other namespaces too, as the operator does.
 */
export async function survey(
  runtime: Runtime,
  tasks: TaskGroup,
  everywhere: boolean,
): Promise<Survey> {
  const { kube, namespace } = runtime;
  const forbidden: string[] = [];

  /** Follows a kind in the first of the scopes that is allowed. */
  async function follow<T extends Resource>(
    kind: Kind<T>,
    scopes: readonly (string | undefined)[] = [namespace],
    labelSelector?: string,
  ): Promise<Cache<T> | undefined> {
    for (const scope of scopes) {
      try {
        await kube.api(kind, scope).page({ limit: 1, metadataOnly: true }, tasks.signal);
      } catch (error) {
        if (isNotFound(error)) return undefined;
        if (isForbidden(error)) continue;
        throw new UserError(`Cannot list ${kind.plural} (${messageOf(error)}); try again.`);
      }
      const cache = runtime.cache(kind, scope, { optional: true, labelSelector });
      tasks.spawn((signal) => cache.run(signal));
      await cache.filled;
      if (cache.readable) return cache;
      throw new UserError(`The cluster stopped answering about ${kind.plural}; try again.`);
    }
    forbidden.push(`${kind.plural}.${kind.apiVersion.replace(/\/.*/, "")}`);
  }

  const [exporters, leases, clients, policies, pools, locks, memgraph, hyperfleet] = await Promise
    .all([
      follow(Exporter),
      follow(Lease, [namespace], `!${ENDED_LABEL}`),
      follow(Client),
      follow(ExporterAccessPolicy),
      follow(ExporterSet),
      follow(CoordinationLease),
      follow(MemgraphCluster, everywhere ? [undefined, namespace] : [namespace]),
      follow(HyperFleetConfig, [undefined]),
    ]);
  if (!(exporters ?? leases ?? pools ?? memgraph ?? hyperfleet)) {
    throw new UserError(
      forbidden.length > 0
        ? `This account may list none of rollcall's objects in namespace ${namespace}; ask for that, or check --namespace.`
        : `The cluster has none of rollcall's CRDs; run ${INSTALL_CRDS}.`,
    );
  }
  const caches = { exporters, leases, clients, policies, pools, locks, memgraph, hyperfleet };
  return { namespace, ...caches, forbidden: forbidden.sort() };
}
