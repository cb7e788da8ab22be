/** A lease's begin, end and duration, of which any that suffice may be given. */
import { SECOND } from "../../base/clock.ts";
import { UserError } from "../../base/errors.ts";
import {
  formatDuration,
  formatTime,
  LONGEST_DURATION,
  parseDuration,
  parseTime,
} from "../../base/time.ts";
import type { LeaseSpec } from "../../gen/jumpstarter.ts";

export interface Times {
  readonly begin?: number;
  readonly end?: number;
  readonly duration?: number;
}

export type StoredTimes = Pick<LeaseSpec, "beginTime" | "endTime" | "duration">;

export class TimeError extends UserError {
  override name = "TimeError";
}

/** RFC 3339 has four digits for the year. */
const LAST_TIME = Date.UTC(9000, 0);

export function readTimes({ beginTime, endTime, duration: text }: StoredTimes): Times {
  const duration = text === undefined ? undefined : parseDuration(text);
  if (text !== undefined && duration === undefined) {
    const shown = JSON.stringify(text.slice(0, 40));
    throw new TimeError(`duration ${shown} is not valid; write it like 90s, 45m or 24h`);
  }
  return { begin: parseTime(beginTime), end: parseTime(endTime), duration };
}

/** Stored times are whole seconds, so a duration between two of them is worked out again. */
export function writeTimes({ begin, end, duration }: Times): StoredTimes {
  const between = begin !== undefined && end !== undefined
    ? wholeSeconds(end) - wholeSeconds(begin)
    : duration;
  return {
    beginTime: begin === undefined ? undefined : formatTime(begin),
    endTime: end === undefined ? undefined : formatTime(end),
    duration: between === undefined ? undefined : formatDuration(between),
  };
}

export function wholeSeconds(time: number): number {
  return Math.floor(time / SECOND) * SECOND;
}

/** Fills in what follows from the rest, and throws if they disagree. The end is never filled in. */
export function normalize({ begin, end, duration }: Times): Times {
  if (begin !== undefined && end !== undefined) {
    if (duration !== undefined && duration > 0 && Math.abs(duration - (end - begin)) > 1) {
      throw new TimeError("duration conflicts with begin_time and end_time");
    }
    duration = end - begin;
  } else if (end !== undefined && duration !== undefined) {
    begin = end - duration;
  }
  if (duration === undefined) {
    throw new TimeError(
      "duration is required (must specify Duration, or both BeginTime and EndTime)",
    );
  }
  if (duration < 1) {
    throw new TimeError(`duration must be positive, got ${formatDuration(duration)}`);
  }
  if (duration > LONGEST_DURATION) throw new TimeError("duration is longer than 292 years");
  if ([begin, end].some((time) => time !== undefined && (time < 0 || time > LAST_TIME))) {
    throw new TimeError("begin_time and end_time must lie between the years 1970 and 9000");
  }
  return { begin, end, duration };
}

/** When a lease that is granted at this moment runs out. A late grant does not move a window. */
export function expiryAt({ begin, end, duration = 0 }: Times, granted: number): number {
  return end ?? (begin ?? granted) + duration;
}
