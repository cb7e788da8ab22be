/** Clients and Exporters, where the two are treated alike. */
import type { Cache, StatusWriter } from "../../runtime/mod.ts";
import type { Lab } from "../lab.ts";
import { type Member, subjectOf } from "./tokens.ts";

export const KINDS = ["Client", "Exporter"] as const;
export type MemberKind = typeof KINDS[number];

export function statusOf(lab: Lab, kind: MemberKind): StatusWriter<Member> {
  return (kind === "Client" ? lab.clientStatus : lab.exporterStatus) as StatusWriter<Member>;
}

export function membersOf(lab: Lab, kind: MemberKind): Cache<Member> {
  return statusOf(lab, kind).cache;
}

/** Whose credential a Secret of this name would hold. */
export function holderOf(secretName: string): { kind: MemberKind; name: string } | undefined {
  const kind = KINDS.find((kind) => secretName.endsWith(`-${kind.toLowerCase()}`));
  return kind && { kind, name: secretName.slice(0, -kind.length - 1) };
}

/** A change that bears on who may act as the member. A heartbeat or a report is none. */
export function identityChanged(after: Member | undefined, before: Member | undefined): boolean {
  return !after || !before || after.metadata.uid !== before.metadata.uid ||
    after.metadata.generation !== before.metadata.generation ||
    subjectOf(after) !== subjectOf(before);
}
