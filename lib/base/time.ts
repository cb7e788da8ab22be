/** Times and durations as Kubernetes writes them. In memory, both are milliseconds. */
import { HOUR, MINUTE, SECOND } from "./clock.ts";
import { UserError } from "./errors.ts";

/** RFC 3339 in UTC, in whole seconds. */
export function formatTime(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
}

/** RFC 3339 with six decimals, which coordination Leases require. */
export function formatMicroTime(time: number): string {
  return new Date(time).toISOString().replace("Z", "000Z");
}

/** Undefined for absent or unreadable text. */
export function parseTime(text: string | undefined): number | undefined {
  const time = Date.parse(text ?? "");
  return Number.isNaN(time) ? undefined : time;
}

const UNITS: Readonly<Record<string, number>> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: SECOND,
  m: MINUTE,
  h: HOUR,
};

/** Go counts nanoseconds in 63 bits: about 292 years. */
export const LONGEST_DURATION = 2 ** 63 / 1e6;

/** Reads Go's syntax (`90s`, `1.5h`, `1h30m`; no days). Undefined for anything else. */
export function parseDuration(text: string): number | undefined {
  const body = text.replace(/^[-+]/, "");
  if (body === "0") return 0;
  let total = 0;
  let read = 0;
  for (const [term, number, unit] of body.matchAll(/(\d+(?:\.\d*)?|\.\d+)(ns|[uµμm]s|[smh])/gy)) {
    // Rounded to the nanosecond, so that 8.104s is exactly 8104.
    total += Number((Number(number) * (UNITS[unit ?? ""] ?? NaN)).toFixed(6));
    read += term.length;
  }
  if (read === 0 || read < body.length || total > LONGEST_DURATION) return undefined;
  return text.startsWith("-") ? 0 - total : total;
}

/** Writes Go's canonical form (`45s`, `30m0s`, `1h0m0s`), to the millisecond. */
export function formatDuration(duration: number): string {
  const total = Math.round(Math.abs(duration));
  const sign = duration < 0 && total > 0 ? "-" : "";
  if (total > 0 && total < SECOND) return `${sign}${total}ms`;
  const hours = total >= HOUR ? `${Math.floor(total / HOUR)}h` : "";
  const minutes = total >= MINUTE ? `${Math.floor(total % HOUR / MINUTE)}m` : "";
  return `${sign}${hours}${minutes}${total % MINUTE / SECOND}s`;
}

/** As `parseDuration`, for a flag that must not be negative. */
export function parseDurationFlag(text: string, flag: string): number {
  const duration = parseDuration(text);
  if (duration !== undefined && duration >= 0) return duration;
  throw new UserError(`${flag} must be a duration such as 20s or 5m, not ${JSON.stringify(text)}.`);
}
