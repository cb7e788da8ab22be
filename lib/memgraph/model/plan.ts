/** The commands that take the registered topology to the declared one. */
import {
  type Command,
  promote,
  register,
  unregister,
  updateBoltServer,
  yieldLeadership,
} from "./commands.ts";
import { addressOf, FIRST_MAIN_ANNOTATION, type Member } from "./names.ts";
import { inRole, type Seat } from "./seats.ts";
import type { Situation } from "./situation.ts";
import { canTakeOver, isRegistered, isUp, rowWith, type View } from "./view.ts";

/** Demotes the MAIN and promotes the first candidate that is accepted, else the old MAIN again. */
export interface Handover {
  readonly from: Member;
  readonly candidates: readonly Member[];
}

export type Step = Command | Handover;

export interface Plan {
  readonly steps: readonly Step[];
  /** Why nothing is sent until the user names the first MAIN. */
  readonly question?: string;
  /** A retiring MAIN that no survivor can replace yet. */
  readonly irreplaceable?: Member;
  /** A retiring leader; the last step asks it to yield. */
  readonly yielding?: Member;
}

/** Whether the coordinators know of no data instance, and so of no MAIN. */
export function isUnfounded(view: View): boolean {
  return view.values().every(({ role }) => role === "leader" || role === "follower");
}

export function plan(situation: Situation): Plan {
  const { cluster, seats, view } = situation;
  if (!view) return { steps: [] };
  const declared = seats.filter(({ retiring }) => !retiring);
  const instances = inRole(declared, "data");
  const choice = cluster.metadata.annotations?.[FIRST_MAIN_ANNOTATION];
  const chosen = instances.find(({ name }) => name === choice);
  // Not even registration may start: a new leader that finds instances but no MAIN promotes one.
  const question = !chosen && isUnfounded(view) && ask(choice, situation.inheritedClaims);
  if (question) return { steps: [], question };

  const moved = (seat: Seat): boolean => {
    const registered = view.get(seat.name)?.boltServer;
    return Boolean(registered) && registered !== addressOf(seat, "bolt");
  };
  // An instance of unknown role may be a MAIN that is down, and replacing that is a failover.
  const vacant = !rowWith(view, "main") && !rowWith(view, "unknown");
  const first = chosen ?? instances.find((seat) => isUp(view, seat)) ?? instances[0];
  const { steps, ...outlook } = retirement(situation, view, instances);
  return {
    ...outlook,
    steps: [
      ...declared.filter((seat) => !isRegistered(view, seat)).map(register),
      ...declared.filter(moved).map(updateBoltServer),
      ...vacant && first ? [promote(first)] : [],
      ...steps,
    ],
  };
}

function ask(choice: string | undefined, inheritedClaims: readonly string[]): string | undefined {
  if (choice !== undefined) {
    return `The annotation ${FIRST_MAIN_ANNOTATION} must name a declared data instance, such as ` +
      `instance_0, not ${JSON.stringify(choice.slice(0, 64))}`;
  }
  if (inheritedClaims.length === 0) return undefined;
  return "The coordinators know no MAIN, and there is data from before this resource; name the " +
    `instance with the newest data in the annotation ${FIRST_MAIN_ANNOTATION}. ` +
    `Older claims: ${inheritedClaims.join(", ")}`;
}

function retirement({ seats, lag }: Situation, view: View, survivors: readonly Seat[]): Plan {
  const retiring = (role: string): Seat[] =>
    seats.filter((seat) => seat.retiring && view.get(seat.name)?.role === role);
  const [main] = retiring("main");
  const [leader] = retiring("leader");
  const candidates = survivors.filter((seat) => canTakeOver(view, lag, seat));
  const replaced = candidates.length > 0 ? main : undefined;
  const leaving = inRole(seats, "data")
    .filter((seat) => seat === replaced || retiring("replica").includes(seat));
  return {
    irreplaceable: replaced ? undefined : main,
    yielding: leader,
    steps: [
      ...replaced ? [{ from: replaced, candidates }] : [],
      ...[...leaving, ...retiring("follower")].map(unregister),
      // Last, because it names no successor: only another look tells where commands go next.
      ...leader ? [yieldLeadership(leader)] : [],
    ],
  };
}
