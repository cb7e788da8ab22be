/** A lease, cut down to what history needs of it. */
import { parseTime } from "../../../base/time.ts";
import type { Lease } from "../../../gen/jumpstarter.ts";
import type { Labels } from "../../../gen/resource.ts";
import { holderOf } from "../../model/lease.ts";

export interface Stint {
  readonly name: string;
  readonly client: string;
  /** The board that it got, else the one that it named. */
  readonly board?: string;
  /** The board's labels at the grant, else those that it asked for. */
  readonly labels?: Labels;
  /** When it began to wait. */
  readonly asked: number;
  readonly began?: number;
  readonly ended?: number;
}

export function stintOf(lease: Lease): Stint {
  const { metadata, spec, status } = lease;
  const began = status?.exporterRef ? parseTime(status.beginTime) : undefined;
  const settled = began ?? parseTime(status?.endTime) ?? Infinity;
  // A lease that was restored from a backup seems younger than its own grant.
  const restored = (parseTime(metadata.creationTimestamp) ?? 0) > settled;
  const asked = restored ? parseTime(spec?.beginTime) ?? settled : askedAt(lease);
  return {
    name: metadata.name,
    client: holderOf(lease),
    board: (status?.exporterRef ?? spec?.exporterRef)?.name || undefined,
    labels: status?.exporterLabels ?? spec?.selector.matchLabels,
    asked,
    began,
    // The Go controller stores no end for a lease that it refuses.
    ended: status?.ended ? parseTime(status.endTime) ?? began ?? asked : undefined,
  };
}

/** A booking does not wait before its time. */
export function askedAt({ metadata, spec }: Lease): number {
  return Math.max(parseTime(metadata.creationTimestamp) ?? 0, parseTime(spec?.beginTime) ?? 0);
}

export interface Period {
  readonly from: number;
  readonly to: number;
}

/** The part of the period in which it had a board, if there is one. */
export function heldIn({ began, ended }: Stint, { from, to }: Period): Period | undefined {
  if (began === undefined || began > to || (ended ?? to) < from) return undefined;
  const start = Math.max(began, from);
  return { from: start, to: Math.max(start, Math.min(ended ?? to, to)) };
}

/** How long it waited, if it was granted in the period. */
export function waitIn({ asked, began }: Stint, { from, to }: Period): number | undefined {
  return began !== undefined && began >= from && began <= to
    ? Math.max(0, began - asked)
    : undefined;
}

/** Ended in the period without a board. A booking that was cancelled in time never wanted one. */
export function isUnserved({ asked, began, ended }: Stint, { from }: Period): boolean {
  return began === undefined && ended !== undefined && ended >= Math.max(asked, from);
}

/** The nearest-rank percentile of values in rising order. */
export function percentile(sorted: readonly number[], percent: number): number | null {
  return sorted[Math.ceil(sorted.length * percent / 100) - 1] ?? null;
}
