/** From what a client asks for to the Lease that is stored. */
import { UserError } from "../../base/errors.ts";
import type { Lease, LeaseSpec } from "../../gen/jumpstarter.ts";
import type { Draft, Labels } from "../../gen/resource.ts";
import { isLabelKey, isLabelValue, isObjectName } from "../../kube/selector.ts";
import { isRunning, isWaiting, tenureOf } from "./lease.ts";
import { ENDED_LABEL, TAG_PREFIX } from "./names.ts";
import { normalize, readTimes, type Times, wholeSeconds, writeTimes } from "./times.ts";

export interface LeaseRequest {
  readonly name: string;
  readonly selector: LeaseSpec["selector"];
  readonly times: Times;
  readonly exporter?: string;
  readonly allowDisabled?: boolean;
  readonly tags?: Labels;
  readonly context?: Labels;
}

export function draftLease(client: string, request: LeaseRequest, maxTags: number): Draft<Lease> {
  const { name, selector, exporter, tags = {}, context = {} } = request;
  if (!isObjectName(name)) {
    throw new UserError(
      `${quote(name)} cannot name a lease; use lower-case letters, digits, - and .`,
    );
  }
  const terms = Object.keys(selector.matchLabels ?? {}).length +
    (selector.matchExpressions?.length ?? 0);
  if (terms === 0 && !exporter) throw new UserError("one of selector or exporter_name is required");
  checkTags(tags, maxTags);
  // `jmp get leases -l` finds leases by this copy of their selector.
  const copied = Object.entries(selector.matchLabels ?? {})
    .filter(([key]) => key !== ENDED_LABEL && !key.startsWith(TAG_PREFIX));
  const tagged = Object.entries(tags).map(([key, value]) => [TAG_PREFIX + key, value]);
  return {
    metadata: { name, labels: Object.fromEntries([...copied, ...tagged]) },
    spec: {
      clientRef: { name: client },
      selector,
      exporterRef: exporter ? { name: exporter } : undefined,
      allowDisabled: request.allowDisabled || undefined,
      tags: unlessEmpty(tags),
      context: unlessEmpty(context),
      ...writeTimes(normalize(request.times)),
    },
  };
}

function checkTags(tags: Labels, limit: number): void {
  const entries = Object.entries(tags);
  if (entries.length > limit) {
    throw new UserError(`too many tags: ${entries.length}, and the limit is ${limit}`);
  }
  for (const [key, value] of entries) {
    const rule = "at most 63 letters, digits, -, _ and ., with a letter or digit at each end";
    if (key.includes("/") || !isLabelKey(key)) {
      throw new UserError(`tag key ${quote(key)} must be ${rule}`);
    }
    if (!isLabelValue(value)) throw new UserError(`the value of tag ${quote(key)} must be ${rule}`);
  }
}

export interface LeaseChange {
  readonly times: Times;
  readonly holder?: string;
}

/** The spec after a change of times or holder. A duration is the new total, not an increment. */
export function changeSpec(
  lease: Lease,
  spec: LeaseSpec,
  { times, holder }: LeaseChange,
): LeaseSpec {
  if (!isRunning(lease) && !isWaiting(lease) || spec.release) {
    throw new UserError(`lease ${lease.metadata.name} has ended, so it cannot be changed`);
  }
  if (holder !== undefined && !isRunning(lease)) {
    throw new UserError("a lease cannot be transferred before it has an exporter");
  }
  const clientRef = holder === undefined ? spec.clientRef : { name: holder };
  const { begin, end, duration } = times;
  if ((begin ?? end ?? duration) === undefined) return { ...spec, clientRef };
  const stored = readTimes({
    ...spec,
    duration: duration === undefined ? spec.duration : undefined,
  });
  if (isRunning(lease) && begin !== undefined && wholeSeconds(begin) !== stored.begin) {
    throw new UserError("cannot update begin_time: the lease has already started");
  }
  const start = begin ?? stored.begin;
  return { ...spec, clientRef, ...writeTimes(normalize(merge(lease, times, stored, start))) };
}

/** Whichever of end and duration is not given follows from the other. */
function merge(lease: Lease, given: Times, stored: Times, begin: number | undefined): Times {
  const { end, duration } = given;
  if (end !== undefined) {
    return {
      begin: begin ?? (isRunning(lease) ? tenureOf(lease).granted : undefined),
      end,
      duration,
    };
  }
  const length = duration ?? stored.duration;
  const keepsEnd = stored.end !== undefined && begin !== undefined && length !== undefined;
  return { begin, end: keepsEnd ? begin + length : undefined, duration: length };
}

function unlessEmpty(map: Labels): Labels | undefined {
  return Object.keys(map).length > 0 ? map : undefined;
}

function quote(text: string): string {
  return JSON.stringify(text.slice(0, 80));
}
