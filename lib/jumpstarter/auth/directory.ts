/** Which object a single sign-on user is, and making a Client for one who has none. */
import { logger } from "../../base/log.ts";
import { Secret } from "../../gen/builtin.ts";
import { isConflict } from "../../kube/errors.ts";
import { byName, controllerOf } from "../../kube/meta.ts";
import { isObjectName } from "../../kube/selector.ts";
import { normal } from "../../runtime/conditions.ts";
import type { Index } from "../../runtime/mod.ts";
import type { Lab } from "../lab.ts";
import { denied } from "./access.ts";
import { type MemberKind, membersOf } from "./members.ts";
import { isServiceAccount, namesFor } from "./names.ts";
import { invalid, type Target } from "./request.ts";
import type { Member } from "./tokens.ts";

const log = logger("identity");

export class Directory {
  readonly #byUsername: Record<MemberKind, Index<Member>>;

  constructor(readonly lab: Lab) {
    const index = (kind: MemberKind): Index<Member> =>
      membersOf(lab, kind).index(({ spec }) => spec?.username ? [spec.username] : []);
    this.#byUsername = { Client: index("Client"), Exporter: index("Exporter") };
  }

  /** For a caller that gives no name: the object with its username, or else the name it would get. */
  nameOf(kind: MemberKind, username: string): string {
    const names = namesFor(username);
    const own = [...this.#byUsername[kind].get(username)].sort(byName)
      .map(({ metadata }) => metadata.name);
    return names.find((name) => own.includes(name)) ?? own[0] ?? names[0] ?? "";
  }

  /**
   * Creates the user's one Client, under the name asked for or else the first that is free.
   * Undefined if the user has one already.
   */
  async provision(
    username: string,
    target: Target,
    signal: AbortSignal,
  ): Promise<Member | undefined> {
    const names = target.name ? [target.name] : namesFor(username);
    const others = [...this.#byUsername.Client.get(username)];
    if (others.some(({ metadata }) => !names.includes(metadata.name))) return undefined;
    for (const name of names) {
      if (!isObjectName(name)) throw invalid("jumpstarter-name is not a valid object name");
      const client = await this.lab.clients.refresh(name, signal) ??
        await this.#create(name, username, signal);
      if (client?.spec?.username === username) return client;
    }
    throw denied({ ...target, name: names[0] ?? "" });
  }

  async #create(name: string, username: string, signal: AbortSignal): Promise<Member | undefined> {
    const { clients, clientStatus } = this.lab;
    if (await this.#wouldInherit(name, signal)) return await clients.refresh(name, signal);
    try {
      const client = await clients.create({ metadata: { name }, spec: { username } }, signal);
      log.info("client provisioned", { name, username });
      clientStatus.record(
        client,
        normal("Provisioned", `Created at the first call of ${username}`),
      );
      return client;
    } catch (error) {
      if (!isConflict(error)) throw error;
      return await clients.refresh(name, signal);
    }
  }

  /** Users choose their names, so none may bring a deleted client's leases or another's Secret. */
  async #wouldInherit(name: string, signal: AbortSignal): Promise<boolean> {
    const { leases, runtime, namespace } = this.lab;
    if (leases.values().some(({ spec }) => spec?.clientRef.name === name)) return true;
    const secret = await runtime.kube.api(Secret, namespace)
      .find(`${name}-client`, signal, { metadataOnly: true });
    return secret !== undefined && controllerOf(secret)?.kind !== "Client";
  }
}

/** Whether a user may ask for this name without having an object of it. */
export function mayClaim(username: string, name: string): boolean {
  return isServiceAccount(username) || namesFor(username).includes(name);
}
