/** What a cluster's members and objects are called, and where they listen. */
import type { MemgraphCluster } from "../../gen/memgraph.ts";
import type { Labels } from "../../gen/resource.ts";

/** A role as the spec spells it. */
export type Role = "coordinators" | "data";
export const ROLES: readonly Role[] = ["coordinators", "data"];

export const PORTS = {
  bolt: 7687,
  management: 10000,
  metrics: 9091,
  coordinator: 12000,
  replication: 20000,
} as const;

/** The port on which a role's members talk to each other. */
export const PEER_PORT = { coordinators: "coordinator", data: "replication" } as const;

export const INSTANCE_LABEL = "app.kubernetes.io/instance";
/** On data pods that are up: `main` or `replica`. */
export const ROLE_LABEL = "memgraph.com/role";
export const PAUSED_ANNOTATION = "memgraph.com/paused";
export const FIRST_MAIN_ANNOTATION = "memgraph.com/first-main";
export const CLAIM_TEMPLATE = "lib-storage";

/** Picks the objects of every cluster. */
export const ANY_CLUSTER =
  "app.kubernetes.io/name=memgraph,app.kubernetes.io/component in (coordinator,data)";

const COMPONENT = { coordinators: "coordinator", data: "data" } as const;

export interface Member {
  readonly role: Role;
  readonly ordinal: number;
  /** As the coordinators know it. */
  readonly name: string;
  readonly podName: string;
  readonly host: string;
}

export function perRole<T>(make: (role: Role) => T): Record<Role, T> {
  return { coordinators: make("coordinators"), data: make("data") };
}

export function declaredCount({ spec }: MemgraphCluster, role: Role): number {
  return role === "data" ? spec.dataInstances : spec.coordinators;
}

/** Names the role's StatefulSet, its headless Service and its disruption budget. */
export function setName({ metadata }: MemgraphCluster, role: Role): string {
  return `${metadata.name}-${COMPONENT[role]}`;
}

/** What follows a pod's name in its address. */
export function domainOf(cluster: MemgraphCluster, role: Role): string {
  const { metadata: { namespace }, spec: { clusterDomain } } = cluster;
  return `${setName(cluster, role)}.${namespace}.svc.${clusterDomain}`;
}

export function memberOf(cluster: MemgraphCluster, role: Role, ordinal: number): Member {
  const name = `${role === "data" ? "instance" : "coordinator"}_${ordinal}`;
  const podName = `${setName(cluster, role)}-${ordinal}`;
  return { role, ordinal, name, podName, host: `${podName}.${domainOf(cluster, role)}` };
}

export function addressOf({ host }: Member, port: keyof typeof PORTS): string {
  return `${host}:${PORTS[port]}`;
}

/** Picks the pods of a role, or of the whole cluster. */
export function selectorLabels({ metadata }: MemgraphCluster, role?: Role): Labels {
  return {
    "app.kubernetes.io/name": "memgraph",
    [INSTANCE_LABEL]: metadata.name,
    ...role && { "app.kubernetes.io/component": COMPONENT[role] },
  };
}

/** The user's labels under ours. No user's label can put a pod behind the wrong Service. */
export function labelsOf(cluster: MemgraphCluster, role: Role, extra: Labels = {}): Labels {
  const { [ROLE_LABEL]: _, ...kept } = extra;
  return { ...kept, ...selectorLabels(cluster, role), "app.kubernetes.io/managed-by": "rollcall" };
}

export function isPaused({ metadata }: MemgraphCluster): boolean {
  return metadata.annotations?.[PAUSED_ANNOTATION]?.toLowerCase() === "true";
}

/** Names members in a message. */
export function listNames(members: readonly { readonly name: string }[]): string {
  return members.map(({ name }) => name).join(", ");
}
