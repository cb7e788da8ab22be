/** What the operator can tell a coordinator. Statements hold no text but derived names. */
import { normal, type Notice } from "../../runtime/conditions.ts";
import { addressOf, type Member, PEER_PORT, type PORTS } from "./names.ts";

export interface Command {
  /** The statement without its addresses, for messages. */
  readonly summary: string;
  readonly statement: string;
  /** The Event for its success. */
  readonly done: Notice;
}

function command(summary: string, reason: string, message: string, config = ""): Command {
  return { summary, statement: summary + config, done: normal(reason, message) };
}

function addresses(member: Member, ...ports: (keyof typeof PORTS)[]): string {
  return `{${ports.map((port) => `"${port}_server": "${addressOf(member, port)}"`).join(", ")}}`;
}

export function register(member: Member): Command {
  const { role, name, ordinal } = member;
  const peer = PEER_PORT[role];
  return role === "data"
    ? command(
      `REGISTER INSTANCE ${name}`,
      "InstanceRegistered",
      `Registered ${name}`,
      ` WITH CONFIG ${addresses(member, "bolt", "management", peer)}`,
    )
    : command(
      `ADD COORDINATOR ${ordinal}`,
      "CoordinatorAdded",
      `Added ${name}`,
      ` WITH CONFIG ${addresses(member, "bolt", peer, "management")}`,
    );
}

export function unregister({ role, name, ordinal }: Member): Command {
  return role === "data"
    ? command(`UNREGISTER INSTANCE ${name}`, "InstanceUnregistered", `Unregistered ${name}`)
    : command(`REMOVE COORDINATOR ${ordinal}`, "CoordinatorRemoved", `Removed ${name}`);
}

export function updateBoltServer(member: Member): Command {
  const { role, name, ordinal } = member;
  return command(
    `UPDATE CONFIG FOR ${role === "data" ? `INSTANCE ${name}` : `COORDINATOR ${ordinal}`}`,
    "BoltServerUpdated",
    `Set the Bolt address of ${name} to ${addressOf(member, "bolt")}`,
    ` ${addresses(member, "bolt")}`,
  );
}

export function promote({ name }: Member): Command {
  return command(`SET INSTANCE ${name} TO MAIN`, "MainPromoted", `Promoted ${name} to MAIN`);
}

export function demote({ name }: Member): Command {
  return command(`DEMOTE INSTANCE ${name}`, "MainDemoted", `Demoted ${name}, which is retiring`);
}

export function yieldLeadership({ name }: Member): Command {
  const message = `Asked ${name}, which is retiring, to give up the leadership`;
  return command("YIELD LEADERSHIP", "LeadershipYielded", message);
}
