/** The figures of a usage row, as a terminal and a page show them. */
import { SECOND } from "../../../base/clock.ts";
import type { UsageRow } from "./report.ts";
import { describeSpan } from "./span.ts";

export const USAGE_COLUMNS: readonly (readonly [title: string, show: (row: UsageRow) => string])[] =
  [
    ["Leases", ({ leases }) => `${leases}`],
    ["Hours", ({ hours }) => hours.toFixed(1)],
    ["Utilisation", ({ utilisation }) => describeShare(utilisation)],
    ["Median wait", ({ waitMedianSeconds }) => describeSeconds(waitMedianSeconds)],
    ["P95 wait", ({ waitP95Seconds }) => describeSeconds(waitP95Seconds)],
    ["Longest wait", ({ waitMaxSeconds }) => describeSeconds(waitMaxSeconds)],
    ["Unserved", ({ unserved }) => `${unserved}`],
  ];

export function describeShare(share: number | null): string {
  return share === null ? "-" : `${Math.round(share * 100)}%`;
}

export function describeSeconds(seconds: number | null): string {
  return seconds === null ? "-" : describeSpan(seconds * SECOND);
}
