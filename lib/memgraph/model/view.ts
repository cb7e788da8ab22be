/** A cluster as its coordinators see it. */
import { isRecord } from "../../kube/patch.ts";
import type { Member } from "./names.ts";

/** One record of a result, by column. */
export type Fields = Readonly<Record<string, unknown>>;

/** One row of `SHOW INSTANCES`. */
export interface Row {
  readonly name: string;
  readonly boltServer: string;
  readonly health: "up" | "down" | "unknown";
  readonly role: "leader" | "follower" | "main" | "replica" | "unknown";
}

/** Rows by name. */
export type View = ReadonlyMap<string, Row>;

/** What one coordinator said to `SHOW INSTANCES`. */
export type Answer =
  | { readonly from: Member; readonly view: View; readonly failure?: undefined }
  | { readonly from: Member; readonly view?: undefined; readonly failure: string };

/** The most transactions by which an instance differs from the MAIN in any database. */
export type Lag = ReadonlyMap<string, number>;

const HEALTHS = ["up", "down"] as const;
const MEMBER_ROLES = ["leader", "follower", "main", "replica"] as const;
/** Keeps a status within bounds, whatever a coordinator sends. */
const MOST_ROWS = 500;
const LONGEST_NAME = 253;

export function readView(records: readonly Fields[]): View {
  if (records.length > MOST_ROWS) throw new Error(`it lists more than ${MOST_ROWS} members`);
  return new Map(records.map(({ name, bolt_server: boltServer, health, role }) => {
    if (typeof name !== "string" || name.length > LONGEST_NAME || typeof boltServer !== "string") {
      throw new Error("its answer to SHOW INSTANCES lacks a proper name or bolt_server");
    }
    const row: Row = {
      name,
      boltServer,
      health: HEALTHS.find((known) => known === health) ?? "unknown",
      role: MEMBER_ROLES.find((known) => known === role) ?? "unknown",
    };
    return [name, row];
  }));
}

/** Leaves out any instance whose row is not whole, which therefore is not caught up. */
export function readLag(records: readonly Fields[]): Lag {
  const lag = new Map<string, number>();
  for (const { instance_name: name, data_info: databases } of records) {
    const counts = Object.values(isRecord(databases) ? databases : {})
      .map((counters) => isRecord(counters) ? counters.num_txns_behind_main : undefined);
    if (typeof name !== "string" || counts.length === 0) continue;
    if (!counts.every((count) => typeof count === "number")) continue;
    // A replica that is ahead of a new MAIN has diverged from it.
    lag.set(name, counts.reduce((most, count) => Math.max(most, Math.abs(count)), 0));
  }
  return lag;
}

export function rowWith(view: View | undefined, role: Row["role"]): Row | undefined {
  return view?.values().find((row) => row.role === role);
}

/** The name of the MAIN, if it is up. */
export function servingMain(view: View | undefined): string | undefined {
  const main = rowWith(view, "main");
  return main?.health === "up" ? main.name : undefined;
}

export function isUp(view: View | undefined, { name }: Member): boolean {
  return view?.get(name)?.health === "up";
}

/** Whether an instance could take over as MAIN and lose nothing. */
export function canTakeOver(view: View | undefined, lag: Lag, member: Member): boolean {
  return isUp(view, member) && lag.get(member.name) === 0;
}

export function isRegistered(view: View, { name, role }: Member): boolean {
  return role === "data" ? view.has(name) : Boolean(view.get(name)?.boltServer);
}

/** A new or wiped coordinator leads a cluster of one. */
function isBlank({ from, view }: Answer): boolean {
  return view?.size === 1 && view.get(from.name)?.boltServer === "";
}

function registeredCount(view: View): number {
  return [...view.values()].filter(({ boltServer }) => boltServer !== "").length;
}

/**
 * The answer to believe, of those given in order of ordinal. Blank ones count only when all the
 * coordinators there are gave one: trusting one sooner would found a second cluster.
 */
export function chooseAnswer(answers: readonly Answer[], coordinators: number): Answer | undefined {
  const blank = answers.filter(isBlank);
  const distrusted = new Set(blank.length < coordinators ? blank.map(({ from }) => from.name) : []);
  let best: { answer: Answer; registered: number } | undefined;
  for (const answer of answers) {
    const leader = rowWith(answer.view, "leader");
    if (!answer.view || !leader || distrusted.has(leader.name)) continue;
    const registered = registeredCount(answer.view);
    if (!best || registered > best.registered) best = { answer, registered };
  }
  return best?.answer;
}
