/** A cluster as Kubernetes sees it: a seat for each member, and the pod that is in it. */
import type { Pod, StatefulSet } from "../../gen/builtin.ts";
import type { MemgraphCluster } from "../../gen/memgraph.ts";
import { controllerOf } from "../../kube/meta.ts";
import { declaredCount, type Member, memberOf, type Role, ROLES } from "./names.ts";

export interface Seat extends Member {
  /** No longer declared, but its StatefulSet has not shrunk yet. */
  readonly retiring: boolean;
  readonly pod?: Pod;
  readonly ready: boolean;
  /** Unknown without a pod, and until the StatefulSet's controller has read the latest template. */
  readonly revision: "current" | "outdated" | "unknown";
}

/** Only a retirement lowers a StatefulSet. */
export function replicasOf(cluster: MemgraphCluster, role: Role, live?: StatefulSet): number {
  return Math.max(declaredCount(cluster, role), live?.spec?.replicas ?? 0);
}

/** Coordinators, then data instances, each by ordinal. */
export function seatsOf(
  cluster: MemgraphCluster,
  sets: Readonly<Record<Role, StatefulSet | undefined>>,
  podNamed: (name: string) => Pod | undefined,
): Seat[] {
  return ROLES.flatMap((role) => {
    const set = sets[role];
    return Array.from({ length: replicasOf(cluster, role, set) }, (_, ordinal): Seat => {
      const member = memberOf(cluster, role, ordinal);
      const named = podNamed(member.podName);
      // A pod of an earlier cluster of this name may still be on its way out.
      const pod = set && named && controllerOf(named)?.uid === set.metadata.uid ? named : undefined;
      return {
        ...member,
        retiring: ordinal >= declaredCount(cluster, role),
        pod,
        ready: pod !== undefined && isReady(pod),
        revision: set && pod ? revisionOf(pod, set) : "unknown",
      };
    });
  });
}

function isReady({ metadata, status }: Pod): boolean {
  const ready = status?.conditions?.find(({ type }) => type === "Ready");
  return ready?.status === "True" && !metadata.deletionTimestamp;
}

function revisionOf(pod: Pod, { metadata, status }: StatefulSet): Seat["revision"] {
  if (!status?.updateRevision || status.observedGeneration !== metadata.generation) {
    return "unknown";
  }
  const revision = pod.metadata.labels?.["controller-revision-hash"];
  return revision === status.updateRevision ? "current" : "outdated";
}

export function inRole(seats: readonly Seat[], role: Role): Seat[] {
  return seats.filter((seat) => seat.role === role);
}

/** The seats whose pods are not ready, unless that is just the one that a roll took down. */
export function unexpectedlyDown(seats: readonly Seat[]): Seat[] {
  const down = seats.filter(({ ready }) => !ready);
  const [only] = down;
  const rolling = down.length === 1 && only?.pod &&
    inRole(seats, only.role).some(({ revision }) => revision === "outdated");
  return rolling ? [] : down;
}

/** Names unready pods, each with what its kubelet says holds it up. */
export function describeUnready(seats: readonly Seat[]): string {
  const described = seats.map(({ podName, pod }) => {
    const waiting = pod?.status?.containerStatuses?.[0]?.state?.waiting;
    const scheduling = pod?.status?.conditions?.find(({ type }) => type === "PodScheduled");
    // Only this message is steady: it names a missing Secret or key. Others count restarts.
    const cause = waiting?.reason === "CreateContainerConfigError"
      ? waiting.message
      : waiting?.reason ?? scheduling?.reason;
    return cause ? `${podName} (${cause})` : podName;
  });
  return `Pods are not ready: ${described.join(", ")}`;
}
