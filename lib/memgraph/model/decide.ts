/** One pass's whole decision: what to report, what to do, and when to look again. */
import { SECOND } from "../../base/clock.ts";
import type { Pod } from "../../gen/builtin.ts";
import type { MemgraphCluster } from "../../gen/memgraph.ts";
import { type Notice, type StatusUpdate, warning } from "../../runtime/conditions.ts";
import { condition, converged, PAUSED, ready } from "./conditions.ts";
import { isPaused, type Member, perRole, type Role, ROLES } from "./names.ts";
import { type Plan, plan, type Step } from "./plan.ts";
import { ALL_UPDATED, rollStep } from "./roll.ts";
import { inRole, unexpectedlyDown } from "./seats.ts";
import type { Situation } from "./situation.ts";
import { isRegistered, rowWith, servingMain } from "./view.ts";

/** A pass does at most one of these. */
export type Action =
  | { readonly kind: "command"; readonly leader: Member; readonly steps: readonly Step[] }
  | { readonly kind: "shrink"; readonly roles: readonly Role[] }
  | { readonly kind: "restart"; readonly pod: Pod; readonly message: string };

export interface Decision {
  readonly status: StatusUpdate<MemgraphCluster>;
  readonly action?: Action;
  /** Drift and failover raise no Kubernetes event, so the coordinators are polled. */
  readonly lookAgainIn: number;
}

const POLL = { failover: 2 * SECOND, pending: 10 * SECOND, settled: 30 * SECOND };

export function decide(situation: Situation): Decision {
  const { cluster, refusal } = situation;
  const paused = isPaused(cluster);
  const registration = plan(situation);
  const convergence = converged(situation, registration);

  const roll = rollStep(situation);
  const free = !paused && !refusal;
  // A working pod restarts only in a converged cluster; a broken one has nothing to lose.
  const mayRestart = free && (convergence.status === "True" || !roll.restart?.ready);
  const pod = mayRestart ? roll.restart?.pod : undefined;
  const waitsFor = roll.restart && !pod ? convergence : roll;
  const updated = paused && roll !== ALL_UPDATED
    ? condition("Updated", false, PAUSED)
    : condition("Updated", roll === ALL_UPDATED, [waitsFor.reason, waitsFor.message]);

  const restart = pod && { kind: "restart" as const, pod, message: roll.message };
  const action = restart ?? (free ? topologyAction(situation, registration) : undefined);
  const conditions = [ready(situation), convergence, updated];
  const settled = conditions.every(({ status }) => status === "True");
  return {
    status: { fields: observed(situation), conditions, observed: free, events: news(situation) },
    action,
    lookAgainIn: POLL[isFailingOver(situation) ? "failover" : settled ? "settled" : "pending"],
  };
}

function topologyAction({ seats, view, leader }: Situation, { steps }: Plan): Action | undefined {
  if (!view || !leader) return undefined;
  const retiring = seats.filter(({ retiring }) => retiring);
  // Only a view proves that the members have gone; an empty plan may just be waiting.
  if (retiring.length > 0 && !retiring.some(({ name }) => view.has(name))) {
    return { kind: "shrink", roles: ROLES.filter((role) => inRole(retiring, role).length > 0) };
  }
  if (steps.length === 0 || unexpectedlyDown(seats).length > 0) return undefined;
  return { kind: "command", leader, steps };
}

/** Whether an election is likely soon. Writes are failing until the Service follows it. */
function isFailingOver({ seats, view }: Situation): boolean {
  const main = rowWith(view, "main") ?? rowWith(view, "unknown");
  if (!main) return false;
  return main.health !== "up" || seats.some(({ name, ready }) => name === main.name && !ready);
}

function observed(situation: Situation): StatusUpdate<MemgraphCluster>["fields"] {
  const { cluster: { status }, seats, view, lag } = situation;
  if (!view) {
    return {
      members: status?.members?.map(({ name, role }) => ({ name, role, health: "unknown" })),
    };
  }
  const main = servingMain(view);
  const registered = seats.filter((seat) => !seat.retiring && isRegistered(view, seat));
  const counts = perRole((role) => inRole(registered, role).length);
  const members = [...view.values()].map(({ name, role, health }) => {
    const holdsData = role !== "leader" && role !== "follower";
    const caughtUp = holdsData ? health === "up" && lag.get(name) === 0 : undefined;
    return { name, role, health, caughtUp };
  });
  return {
    main,
    lastMain: main ?? status?.lastMain,
    coordinators: counts.coordinators,
    dataInstances: counts.data,
    // Sorted, because two coordinators need not list in the same order.
    members: members.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true })),
  };
}

/** A retiring MAIN's handover is the operator's own doing, and has its own Events. */
function news({ cluster: { status }, seats, view }: Situation): Notice[] {
  const [before, after] = [status?.lastMain, servingMain(view)];
  const planned = seats.some(({ name, retiring }) => retiring && name === before);
  if (!before || !after || before === after || planned) return [];
  return [warning("Failover", `The MAIN moved from ${before} to ${after}`)];
}
