/** Stored objects as the messages that `jmp` reads. */
import { SECOND } from "../../base/clock.ts";
import { UserError } from "../../base/errors.ts";
import { formatTime, parseDuration, parseTime } from "../../base/time.ts";
import type { Exporter, Lease } from "../../gen/jumpstarter.ts";
import type * as api from "../../gen/proto/client.ts";
import type { Duration } from "../../gen/proto/google.ts";
import type { Condition as ConditionMessage } from "../../gen/proto/jumpstarter.ts";
import type { Init } from "../../gen/rpc.ts";
import { formatSelector } from "../../kube/selector.ts";
import { type Condition, conditionOf } from "../../runtime/conditions.ts";
import type { LabConfig } from "../config/config.ts";
import { isEnabled, isOnline, STATUSES } from "../model/exporter.ts";
import { expiryOf, holderOf, isRunning, selectorOf, unsatisfiable } from "../model/lease.ts";
import { describeWait, type Wait } from "../model/scheduler/forecast.ts";

export type Collection = "exporters" | "leases" | "clients";

export function fullName(
  namespace: string | undefined,
  collection: Collection,
  name: string,
): string {
  return `namespaces/${namespace}/${collection}/${name}`;
}

/** Reads `namespaces/N`, or `namespaces/N/COLLECTION/NAME`. */
export function parseName(
  text: string,
  collection?: Collection,
): { namespace: string; name: string } {
  const [, namespace, found, name = ""] =
    /^namespaces\/([^/]+)(?:\/([^/]+)\/([^/]+))?$/.exec(text) ?? [];
  if (namespace !== undefined && found === collection) return { namespace, name };
  const form = collection ? fullName("NAMESPACE", collection, "NAME") : "namespaces/NAMESPACE";
  throw new UserError(`invalid name ${JSON.stringify(text.slice(0, 200))}; write it as ${form}`);
}

/** Durations and timestamps have one shape on the wire. */
export function toWire(milliseconds: number | undefined): Duration | undefined {
  if (milliseconds === undefined) return undefined;
  const seconds = Math.trunc(milliseconds / SECOND);
  return { seconds, nanos: Math.round((milliseconds - seconds * SECOND) * 1e6) };
}

export function fromWire(value: Duration | undefined): number | undefined {
  return value && value.seconds * SECOND + value.nanos / 1e6;
}

export function toExporterMessage(
  exporter: Exporter,
  { hiddenLabels, deprecatedLabels }: LabConfig,
  showHidden: boolean,
): Init<api.Exporter> {
  const { metadata: { namespace, name, labels = {} }, status } = exporter;
  const shown = ([key]: [string, string]): boolean =>
    showHidden || !(hiddenLabels.has(key) || deprecatedLabels.has(key));
  return {
    name: fullName(namespace, "exporters", name),
    labels: Object.fromEntries(Object.entries(labels).filter(shown)),
    online: isOnline(exporter),
    status: STATUSES.indexOf(status?.exporterStatus ?? "Unspecified"),
    statusMessage: status?.statusMessage,
    enabled: isEnabled(exporter),
    deprecatedLabels: notices(Object.keys(labels), deprecatedLabels),
  };
}

export function toLeaseMessage(
  lease: Lease,
  config: LabConfig,
  now: number,
  wait?: Wait,
): Init<api.Lease> {
  const { metadata: { namespace, name }, spec, status } = lease;
  const selector = selectorOf(lease);
  const began = parseTime(status?.beginTime);
  const ended = began === undefined ? undefined : parseTime(status?.endTime);
  return {
    name: fullName(namespace, "leases", name),
    selector: formatSelector(selector) || "<none>",
    duration: toWire(shownDuration(lease, began)),
    beginTime: toWire(parseTime(spec?.beginTime)),
    endTime: toWire(parseTime(spec?.endTime)),
    effectiveBeginTime: toWire(began),
    effectiveEndTime: toWire(ended),
    effectiveDuration: toWire(
      began === undefined ? undefined : Math.max(0, (ended ?? now) - began),
    ),
    client: fullName(namespace, "clients", holderOf(lease)),
    exporter: status?.exporterRef && fullName(namespace, "exporters", status.exporterRef.name),
    exporterName: spec?.exporterRef?.name,
    conditions: conditionsFor(lease, wait).map(toConditionMessage),
    tags: spec?.tags,
    context: spec?.context,
    allowDisabled: spec?.allowDisabled,
    deprecatedLabels: notices(selector.map(({ key }) => key), config.deprecatedLabels),
  };
}

/** `jmp` takes the end to be the grant plus this, so a late grant or an eviction has to show in it. */
function shownDuration(lease: Lease, began: number | undefined): number | undefined {
  const asked = parseDuration(lease.spec?.duration ?? "");
  if (began === undefined || !isRunning(lease)) return asked;
  const left = Math.min(expiryOf(lease), parseTime(lease.status?.evictAt) ?? Infinity) - began;
  return asked !== undefined && Math.abs(asked - left) <= 2 * SECOND ? asked : left;
}

function conditionsFor({ status }: Lease, wait: Wait | undefined): Condition[] {
  const stored = status?.conditions ?? [];
  const ready = conditionOf(status, "Ready");
  // `jmp` takes any end but a release for waiting, and would poll for two hours.
  if (ready?.status === "False" && ready.reason !== "Released") {
    const at = formatTime(parseTime(status?.endTime) ?? 0);
    const cause = ready.reason === "Expired" ? "its time was up" : ready.message;
    return [
      { ...ready, ...unsatisfiable(ready.reason, `The lease ended at ${at}: ${cause}`) },
      ...stored,
    ];
  }
  // It also names a holder only when the last condition is Ready.
  const rest = stored.filter((condition) => condition !== ready).map((condition) =>
    wait && condition.type === "Pending"
      ? { ...condition, reason: wait.cause.reason, message: describeWait(wait) }
      : condition
  );
  return ready ? [...rest, ready] : rest;
}

export function toConditionMessage(condition: Condition): Init<ConditionMessage> {
  const { observedGeneration = 0, lastTransitionTime } = condition;
  return {
    ...condition,
    observedGeneration,
    lastTransitionTime: toWire(parseTime(lastTransitionTime)),
  };
}

function notices(keys: string[], deprecated: ReadonlyMap<string, string>): Record<string, string> {
  return Object.fromEntries([...deprecated].filter(([key]) => keys.includes(key)));
}
