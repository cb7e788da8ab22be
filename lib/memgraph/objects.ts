/** The Kubernetes side of every cluster: what is watched, applied and looked up. */
import { Limiter } from "../base/tasks.ts";
import {
  ConfigMap,
  PersistentVolumeClaim,
  Pod,
  PodDisruptionBudget,
  Secret,
  Service,
  StatefulSet,
} from "../gen/builtin.ts";
import { MemgraphCluster } from "../gen/memgraph.ts";
import type { Kind, Resource } from "../gen/resource.ts";
import { ApiError, ignoreNotFound, isForbidden, isTransient } from "../kube/errors.ts";
import { sameJson } from "../kube/patch.ts";
import { type Cache, onOwnedChange, Owned, type Runtime } from "../runtime/mod.ts";
import { keyBeside } from "../runtime/owned.ts";
import {
  ANY_CLUSTER,
  CLAIM_TEMPLATE,
  declaredCount,
  INSTANCE_LABEL,
  perRole,
  type Role,
  ROLE_LABEL,
  ROLES,
  setName,
} from "./model/names.ts";
import type { Relabeling } from "./model/routing.ts";
import { inRole, replicasOf, type Seat, seatsOf } from "./model/seats.ts";
import { disruptionBudget, flagsMap, services, statefulSet } from "./model/workloads.ts";

export class Objects {
  readonly clusters: Cache<MemgraphCluster>;
  readonly pods: Cache<Pod>;
  readonly #sets: Owned<StatefulSet>;
  readonly #services: Owned<Service>;
  readonly #flags: Owned<ConfigMap>;
  readonly #budgets: Owned<PodDisruptionBudget>;
  /** All clusters pass at once, and at a start they would all apply at once. */
  readonly #applying = new Limiter(8);

  /** Without a namespace, it covers them all. */
  constructor(readonly runtime: Runtime, namespace: string | undefined) {
    const ours = <T extends Resource>(kind: Kind<T>): Cache<T> =>
      runtime.cache(kind, namespace, { labelSelector: ANY_CLUSTER });
    this.clusters = runtime.cache(MemgraphCluster, namespace);
    this.pods = ours(Pod);
    this.#sets = new Owned(ours(StatefulSet));
    this.#services = new Owned(ours(Service));
    this.#flags = new Owned(ours(ConfigMap));
    this.#budgets = new Owned(ours(PodDisruptionBudget));
  }

  /** Calls back with the key of every cluster, and again whenever its inputs change. */
  follow(listener: (key: string) => void): Disposable {
    const { clusters, pods } = this;
    const stack = new DisposableStack();
    stack.use(clusters.follow((after, before, key) => {
      if (!sameJson(inputsOf(after), inputsOf(before))) listener(key);
    }));
    stack.use(onOwnedChange(this.#sets.cache, clusters, listener));
    stack.use(onOwnedChange(this.#services.cache, clusters, listener));
    stack.use(onOwnedChange(this.#flags.cache, clusters, listener));
    stack.use(onOwnedChange(this.#budgets.cache, clusters, listener));
    stack.use(pods.subscribe((after, before) => {
      const pod = before ?? after;
      const name = pod?.metadata.labels?.[INSTANCE_LABEL];
      if (pod && name) listener(keyBeside(clusters, pod, name));
    }));
    return stack;
  }

  /** Applies all that a cluster owns. Answers the API server's words if it refuses something. */
  apply(cluster: MemgraphCluster, signal: AbortSignal): Promise<string | undefined> {
    return this.#applying.run(async () => {
      for (const draft of services(cluster)) await this.#services.apply(draft, signal);
      for (const role of ROLES) {
        await this.#flags.apply(flagsMap(cluster, role), signal);
        await this.#budgets.apply(disruptionBudget(cluster, role), signal);
        const replicas = replicasOf(cluster, role, this.#setOf(cluster, role));
        await this.#sets.apply(statefulSet(cluster, role, replicas), signal);
      }
      return undefined;
    }).catch(refusalOf);
  }

  /** Answers as `apply` does. */
  async relabel(changes: readonly Relabeling[], signal: AbortSignal): Promise<string | undefined> {
    try {
      for (const { pod, role } of changes) {
        const patch = { metadata: { labels: { [ROLE_LABEL]: role } } };
        await this.pods.patch(pod, patch, signal).catch(ignoreNotFound);
      }
    } catch (error) {
      return refusalOf(error);
    }
  }

  async shrink(cluster: MemgraphCluster, role: Role, signal: AbortSignal): Promise<void> {
    await this.#sets.apply(statefulSet(cluster, role, declaredCount(cluster, role)), signal);
  }

  seatsOf(cluster: MemgraphCluster): Seat[] {
    const sets = perRole((role) => this.#setOf(cluster, role));
    return seatsOf(cluster, sets, (name) => this.pods.get(keyBeside(this.pods, cluster, name)));
  }

  /** Reads the Secret for its keys, and keeps nothing. Without the right to, it finds no fault. */
  async secretProblem(cluster: MemgraphCluster, signal: AbortSignal): Promise<string | undefined> {
    const { name, licenseKey, organizationKey } = cluster.spec.secrets;
    const api = this.runtime.kube.api(Secret, cluster.metadata.namespace);
    try {
      const secret = await api.find(name, signal);
      if (!secret) return `The Secret ${name} does not exist`;
      const missing = [licenseKey, organizationKey]
        .filter((key) => !Object.hasOwn(secret.data ?? {}, key));
      if (missing.length > 0) return `The Secret ${name} lacks the key ${missing.join(" and ")}`;
    } catch (error) {
      if (!isForbidden(error)) throw error;
    }
  }

  /** Read by name, because a claim that was restored by hand has none of our labels. */
  async inheritedClaims(
    { metadata }: MemgraphCluster,
    seats: readonly Seat[],
    signal: AbortSignal,
  ): Promise<string[]> {
    const api = this.runtime.kube.api(PersistentVolumeClaim, metadata.namespace);
    const inherited: string[] = [];
    for (const { podName } of inRole(seats, "data")) {
      const claim = await api.find(`${CLAIM_TEMPLATE}-${podName}`, signal);
      if (claim && claim.metadata.creationTimestamp < metadata.creationTimestamp) {
        inherited.push(claim.metadata.name);
      }
    }
    return inherited;
  }

  #setOf(cluster: MemgraphCluster, role: Role): StatefulSet | undefined {
    const { cache } = this.#sets;
    return cache.get(keyBeside(cache, cluster, setName(cluster, role)));
  }
}

/** A refusal belongs in the status. Any other failure is the queue's to retry. */
function refusalOf(error: unknown): string {
  if (error instanceof ApiError && !isTransient(error)) return error.message;
  throw error;
}

/** All of a resource that a decision rests on. */
export function inputsOf(cluster: MemgraphCluster | undefined): unknown {
  const { uid, generation, annotations } = cluster?.metadata ?? {};
  return { uid, generation, annotations };
}
