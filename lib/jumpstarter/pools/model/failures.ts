/**
 * Backing off when members fail. It goes in rounds: a failure sets `retryAt`, and the failed members
 * stay until then for people to look at. Then they go, and one member at a time is tried until one
 * works. All of it is in the set's status, so a new leader waits just as long.
 */
import { MINUTE, SECOND } from "../../../base/clock.ts";
import { formatTime, parseTime } from "../../../base/time.ts";
import type { ExporterSetStatus } from "../../../gen/virtualtarget.ts";
import { isReachable } from "../../model/exporter.ts";
import { type Failure, lastFlip, type Member } from "./member.ts";

export type Failures = NonNullable<ExporterSetStatus["failures"]>;

const FIRST_DELAY = 2 * SECOND;
const LONGEST_DELAY = 5 * MINUTE;
/** A member that stays online this long ends the run. */
const PROOF = 5 * SECOND;
/** So does this much time with nothing left to try. */
const FORGET = 10 * MINUTE;

/** The reason for a member or workload that could not even be made. */
export const REFUSED = "CreationRefused";

export interface Review {
  readonly failures?: Failures;
  /** Failed members whose wait is over. */
  readonly due: readonly Member[];
  /** How many members may be starting at once. */
  readonly attempts: number;
  readonly wakeAt: number;
}

const CLEAR: Review = { due: [], attempts: Infinity, wakeAt: Infinity };

export function review(
  stored: Failures | undefined,
  members: readonly Member[],
  templateHash: string,
  now: number,
): Review {
  const failed = members.filter(({ failure }) => failure);
  const earlier = stored?.templateHash === templateHash ? stored : undefined;
  const failure = failed[0]?.failure;
  const failures = failure ? withFailure(earlier, failure, templateHash, now) : earlier;
  if (!failures) return CLEAR;
  const retryAt = parseTime(failures.retryAt) ?? now;
  if (now < retryAt) return { failures, due: [], attempts: 0, wakeAt: retryAt };
  if (failure) return { failures, due: failed, attempts: 0, wakeAt: Infinity };
  return retry({ ...failures, retryAt: undefined }, members, now);
}

function retry(failures: Failures, members: readonly Member[], now: number): Review {
  if (failures.reason === REFUSED) return { ...CLEAR, failures };
  const failedAt = parseTime(failures.time) ?? 0;
  const provenAt = members
    .filter((member) => isReachable(member.exporter) && lastFlip(member) >= failedAt)
    .map((member) => member.state === "used" ? now : lastFlip(member) + PROOF)
    .reduce((a, b) => Math.min(a, b), Infinity);
  const trying = members.some(({ state }) => state === "starting");
  const endsAt = Math.min(provenAt, trying ? Infinity : failedAt + FORGET);
  if (now >= endsAt) return CLEAR;
  return { failures, due: [], attempts: provenAt < Infinity ? Infinity : 1, wakeAt: endsAt };
}

/** The run as it stands after a pass has tried to make members and workloads. */
export function afterAttempt(
  failures: Failures | undefined,
  refusal: string | undefined,
  templateHash: string,
  now: number,
): Failures | undefined {
  if (refusal) {
    return withFailure(failures, { reason: REFUSED, message: refusal }, templateHash, now);
  }
  return failures?.reason === REFUSED && !failures.retryAt ? undefined : failures;
}

/** Failures during a wait belong to the round that began it. */
function withFailure(
  earlier: Failures | undefined,
  failure: Failure,
  templateHash: string,
  now: number,
): Failures {
  if (earlier?.retryAt) return earlier;
  const count = (earlier?.count ?? 0) + 1;
  const delay = Math.min(LONGEST_DELAY, FIRST_DELAY * 2 ** (count - 1));
  return {
    count,
    ...failure,
    time: formatTime(now),
    retryAt: formatTime(now + delay),
    templateHash,
  };
}
