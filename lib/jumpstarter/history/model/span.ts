/** Lengths of time as people write and read them. */
import { DAY, HOUR, MINUTE, SECOND } from "../../../base/clock.ts";
import { UserError } from "../../../base/errors.ts";
import { LONGEST_DURATION, parseDuration } from "../../../base/time.ts";

/** Reads `2w`, `30d`, `1d12h` or `90m`. `setting` names the flag or field in the error. */
export function parseSpan(text: string, setting: string): number {
  const [, weeks = 0, days = 0, rest] =
    /^(?:(\d+(?:\.\d+)?)w)?(?:(\d+(?:\.\d+)?)d)?([\d.].*)?$/.exec(text.trim()) ?? [];
  const span = (Number(weeks) * 7 + Number(days)) * DAY + (parseDuration(rest ?? "0") ?? NaN);
  if (span > 0 && span <= LONGEST_DURATION) return span;
  const given = JSON.stringify(text.slice(0, 40));
  throw new UserError(`${setting} must be a length of time such as 30m, 12h or 7d, not ${given}.`);
}

const UNITS = [["d", DAY], ["h", HOUR], ["m", MINUTE], ["s", SECOND]] as const;

/** The two largest units: `3d 4h`, `12m 5s`, `2h`. */
export function describeSpan(span: number): string {
  let left = Math.max(0, Math.round(span / SECOND) * SECOND);
  const first = UNITS.findIndex(([, size]) => left >= size);
  if (first < 0) return "0s";
  return UNITS.slice(first, first + 2).flatMap(([unit, size]) => {
    const count = Math.floor(left / size);
    left -= count * size;
    return count > 0 ? `${count}${unit}` : [];
  }).join(" ");
}
