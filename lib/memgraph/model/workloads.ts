/** The objects that a MemgraphCluster owns. */
import type { ConfigMap, PodDisruptionBudget, Service, StatefulSet } from "../../gen/builtin.ts";
import type { MemgraphCluster } from "../../gen/memgraph.ts";
import type { Draft, Labels, ObjectMeta } from "../../gen/resource.ts";
import { ownedBy } from "../../kube/meta.ts";
import {
  CLAIM_TEMPLATE,
  labelsOf,
  PORTS,
  type Role,
  ROLE_LABEL,
  ROLES,
  selectorLabels,
  setName,
} from "./names.ts";
import { FLAG_FILE, flagFile, flagsName, podTemplate, portsOf } from "./template.ts";

function metadataOf(
  cluster: MemgraphCluster,
  role: Role,
  name: string,
  labels?: Labels,
): Partial<ObjectMeta> {
  return {
    name,
    namespace: cluster.metadata.namespace,
    labels: labelsOf(cluster, role, labels),
    ownerReferences: [ownedBy(cluster)],
  };
}

export function flagsMap(cluster: MemgraphCluster, role: Role): Draft<ConfigMap> {
  return {
    metadata: metadataOf(cluster, role, flagsName(cluster, role)),
    data: { [FLAG_FILE]: flagFile(cluster, role) },
  };
}

/** One that gives each role's pods their addresses, one for writes and one for reads. */
export function services(cluster: MemgraphCluster): Draft<Service>[] {
  const service = (role: Role, name: string, spec: Service["spec"]): Draft<Service> => ({
    metadata: metadataOf(cluster, role, name, cluster.spec.labels?.[role]?.serviceLabels),
    spec,
  });
  const following = (suffix: string, serving: string): Draft<Service> =>
    service("data", `${cluster.metadata.name}-${suffix}`, {
      selector: { ...selectorLabels(cluster, "data"), [ROLE_LABEL]: serving },
      ports: [{ name: "bolt", port: PORTS.bolt, targetPort: PORTS.bolt }],
    });
  const headless = ROLES.map((role) =>
    service(role, setName(cluster, role), {
      clusterIP: "None",
      publishNotReadyAddresses: true,
      selector: selectorLabels(cluster, role),
      ports: portsOf(role).map(({ name, port }) => ({ name, port, targetPort: port })),
    })
  );
  return [...headless, following("rw", "main"), following("ro", "replica")];
}

export function disruptionBudget(cluster: MemgraphCluster, role: Role): Draft<PodDisruptionBudget> {
  return {
    metadata: metadataOf(cluster, role, setName(cluster, role)),
    spec: { maxUnavailable: 1, selector: { matchLabels: selectorLabels(cluster, role) } },
  };
}

export function statefulSet(
  cluster: MemgraphCluster,
  role: Role,
  replicas: number,
): Draft<StatefulSet> {
  const { labels, storage: { retentionPolicy, [role]: claim } } = cluster.spec;
  const name = setName(cluster, role);
  return {
    metadata: metadataOf(cluster, role, name, labels?.[role]?.statefulSetLabels),
    spec: {
      replicas,
      serviceName: name,
      selector: { matchLabels: selectorLabels(cluster, role) },
      podManagementPolicy: "Parallel",
      // Kubernetes would restart by ordinal, knowing nothing of the MAIN or of lag.
      updateStrategy: { type: "OnDelete" },
      persistentVolumeClaimRetentionPolicy: {
        whenDeleted: retentionPolicy,
        whenScaled: retentionPolicy,
      },
      template: podTemplate(cluster, role),
      volumeClaimTemplates: [{
        metadata: { name: CLAIM_TEMPLATE },
        spec: {
          accessModes: [claim.libStorageAccessMode],
          storageClassName: claim.libStorageClassName,
          resources: { requests: { storage: claim.libPVCSize } },
        },
      }],
    },
  };
}
