/** Which outdated pod may restart next: replicas, the MAIN, followers, the leader. */
import { listNames } from "./names.ts";
import { describeUnready, inRole, type Seat } from "./seats.ts";
import type { Situation } from "./situation.ts";
import { canTakeOver, isUp, rowWith } from "./view.ts";

export interface RollStep {
  /** The reason and message of the condition `Updated`. */
  readonly reason: string;
  readonly message: string;
  /** The seat whose pod to delete. */
  readonly restart?: Seat;
}

export const ALL_UPDATED: RollStep = {
  reason: "AllPodsUpdated",
  message: "Every pod runs the current template",
};

/** Remembers nothing: a pod that runs the current template counts as restarted. */
export function rollStep(situation: Situation): RollStep {
  const { seats } = situation;
  if (seats.every(({ revision }) => revision === "current")) return ALL_UPDATED;
  const outdated = seats.filter(({ revision }) => revision === "outdated").reverse();
  const instances = inRole(outdated, "data");

  // It serves nobody, and every gate below would wait for it: a bad image could never be undone.
  const broken = outdated.find(({ ready, pod }) => !ready && !pod?.metadata.deletionTimestamp);
  if (broken) return restart(broken, "which is outdated and not ready");

  const unready = seats.filter(({ ready }) => !ready);
  if (unready.length > 0) return wait("WorkloadsNotReady", describeUnready(unready));
  if (seats.some(({ revision }) => revision === "unknown")) {
    return wait("WorkloadsNotReady", "Kubernetes has not yet taken up the latest StatefulSets");
  }
  return instances.length > 0
    ? nextInstance(situation, instances)
    : nextCoordinator(situation, outdated);
}

function nextInstance({ seats, view, lag }: Situation, outdated: readonly Seat[]): RollStep {
  const main = rowWith(view, "main");
  if (!main) return wait("NoMainElected", "No data pod restarts until there is a MAIN");
  const instances = inRole(seats, "data");
  const seat = firstBut(outdated, main.name);
  if (instances.length === 1) {
    return restart(seat, "the only data instance; there is an outage until it is back");
  }
  // A failover needs the replicas.
  if (main.health !== "up") return wait("WorkloadsNotReady", `The MAIN, ${main.name}, is down`);
  if (seat.name === main.name) {
    return instances.some((other) => other !== seat && canTakeOver(view, lag, other))
      ? restart(seat, "the MAIN; the coordinators will promote a replica")
      : wait("NoCaughtUpSurvivor", `No replica is up and caught up to replace ${main.name}`);
  }
  const restarted = instances.filter(({ revision }) => revision === "current");
  const down = restarted.filter((other) => !isUp(view, other));
  if (down.length > 0) return waitUntilUp(down);
  const behind = restarted.filter((other) => !canTakeOver(view, lag, other));
  if (behind.length > 0) return wait("WaitingForCatchUp", `Not caught up: ${listNames(behind)}`);
  return restart(seat, "a replica");
}

function nextCoordinator({ seats, view }: Situation, outdated: readonly Seat[]): RollStep {
  const leader = rowWith(view, "leader");
  if (!leader) return wait("NoCoordinatorLeader", "No coordinator restarts until one leads");
  const down = inRole(seats, "coordinators")
    .filter((seat) => seat.revision === "current" && !isUp(view, seat));
  if (down.length > 0) return waitUntilUp(down);
  const seat = firstBut(outdated, leader.name);
  return restart(seat, seat.name === leader.name ? "the leader" : "a follower");
}

/** The first of some seats; the one with this name only if no other is left. */
function firstBut(seats: readonly Seat[], name: string): Seat {
  return seats.reduce((first, seat) => first.name === name ? seat : first);
}

function restart(seat: Seat, description: string): RollStep {
  const message = `Restarting ${seat.podName}, ${description}`;
  return { reason: "RollingRestartInProgress", message, restart: seat };
}

function waitUntilUp(seats: readonly Seat[]): RollStep {
  return wait("WorkloadsNotReady", `The coordinators do not yet see ${listNames(seats)} up`);
}

function wait(reason: string, message: string): RollStep {
  return { reason, message };
}
