import {
  ConfigMap,
  Deployment,
  Pod,
  PodDisruptionBudget,
  Role,
  RoleBinding,
  Secret,
  Service,
  ServiceAccount,
} from "../gen/builtin.ts";
import type { Kind, Resource } from "../gen/resource.ts";
import { type Cache, Owned, type Runtime } from "../runtime/mod.ts";
import { MANAGED } from "./model/component.ts";

/** The kinds that components may render. */
const KINDS: readonly Kind<Resource>[] = [
  ServiceAccount,
  Role,
  RoleBinding,
  ConfigMap,
  Service,
  Deployment,
  PodDisruptionBudget,
];

/** What the controller watches in the installation's namespace. */
export interface Objects {
  /** By kind. */
  readonly owned: ReadonlyMap<string, Owned<Resource>>;
  readonly configMaps: Cache<ConfigMap>;
  readonly pods: Cache<Pod>;
  /** Metadata only. */
  readonly secrets: Cache<Secret>;
}

export function watchObjects(runtime: Runtime, namespace: string): Objects {
  const labelSelector = Object.entries(MANAGED).map((label) => label.join("=")).join(",");
  const ours = <T extends Resource>(kind: Kind<T>): Cache<T> =>
    runtime.cache(kind, namespace, { labelSelector });
  return {
    owned: new Map(KINDS.map((kind) => [kind.kind, new Owned(ours(kind))])),
    configMaps: ours(ConfigMap),
    pods: ours(Pod),
    secrets: runtime.cache(Secret, namespace, { metadataOnly: true }),
  };
}
