/** Where leases and pools meet: which waiters a set could serve by growing. */
import type { Client, Lease } from "../../gen/jumpstarter.ts";
import type { Labels } from "../../gen/resource.ts";
import type { ExporterSet } from "../../gen/virtualtarget.ts";
import { matches } from "../../kube/selector.ts";
import type { Access } from "./access.ts";
import { isWaiting, lengthOf, pendingReason, type Terms, termsOf } from "./lease.ts";

/** Waits that no new exporter would end. */
const NO_DEMAND: readonly string[] = ["Scheduled", "ClientLimit"];

export function templateLabels(set: ExporterSet): Labels | undefined {
  return set.spec?.template.metadata?.labels;
}

export function hasRoom({ spec, status }: ExporterSet): boolean {
  return !spec?.maxReplicas || (status?.replicas ?? 0) < spec.maxReplicas;
}

/** Whether a new member would match. A lease that names its exporter wants no other. */
export function fits(set: ExporterSet, { pinned, selector }: Terms): boolean {
  return !pinned && !set.metadata.deletionTimestamp && matches(selector, templateLabels(set));
}

export function isDemand(lease: Lease): boolean {
  const reason = pendingReason(lease);
  return isWaiting(lease) && !lease.spec?.release && !lease.spec?.exporterRef?.name &&
    reason !== undefined && !NO_DEMAND.includes(reason);
}

/** Whether the scheduler would grant a new member of the set to this lease. */
export function couldServe(
  set: ExporterSet,
  lease: Lease,
  client: Client | undefined,
  access: Access,
  now: number,
): boolean {
  const terms = termsOf(lease);
  return "key" in terms && fits(set, terms) &&
    access.approving(client?.metadata.labels, templateLabels(set), lengthOf(terms, now)).length > 0;
}
