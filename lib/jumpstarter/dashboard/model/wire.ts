/** What the dashboard's server sends, and `rollcall status` shows. Times are milliseconds. */
import type { Labels } from "../../../gen/resource.ts";
import type { Series, Usage } from "../../history/model/report.ts";

export const BOARD_STATES = [
  "free",
  "leased",
  "preparing",
  "offline",
  "quarantined",
  "disabled",
] as const;
export type BoardState = typeof BOARD_STATES[number];

export interface BoardRow {
  readonly name: string;
  readonly state: BoardState;
  /** Why it is in that state, where there is more to say. */
  readonly detail?: string;
  readonly labels: Labels;
  readonly pool?: string;
  readonly lease?: { readonly name: string; readonly client: string; readonly until: number };
}

export interface LeaseRow {
  readonly name: string;
  readonly client: string;
  readonly state: "running" | "waiting" | "booked";
  /** Its selector, and the exporter that it names. */
  readonly wants: string;
  readonly tags?: Labels;
  /** The board that it has, or that is reserved for it. */
  readonly board?: string;
  /** When it got its board, began to wait, or is to begin. */
  readonly from: number;
  readonly until?: number;
  /** Its whole length, which is what an extension replaces. */
  readonly duration?: number;
  readonly reason?: string;
  readonly cause?: string;
  readonly place?: number;
  readonly waiting?: number;
  readonly startsBy?: number;
}

export interface PoolRow {
  readonly name: string;
  readonly className: string;
  readonly labels: Labels;
  readonly min: number;
  /** Absent if it has no limit. */
  readonly max?: number;
  readonly members: number;
  readonly free: number;
  readonly leased: number;
  readonly problem?: string;
  /** Set while it would grow but for its limit. */
  readonly limited?: string;
}

export interface Rows {
  readonly boards: BoardRow;
  readonly leases: LeaseRow;
  readonly pools: PoolRow;
}

/** One event of the stream. The first has every row; the rest have what changed. */
export type Update =
  & { readonly now: number }
  & {
    readonly [K in keyof Rows]: { readonly set: Rows[K][]; readonly gone: string[] };
  };

export interface SessionInfo {
  readonly namespace: string;
  /** Absent until someone has signed in. */
  readonly client?: string;
  /** The start of a command that opens a shell as that client. */
  readonly shell: string;
  /** The issuers that offer single sign-on. */
  readonly providers: readonly string[];
  /** Why the last single sign-on failed. */
  readonly failure?: string;
}

export interface Notice {
  readonly title: string;
  readonly reason: string;
  readonly message: string;
  readonly time?: number;
  readonly bad: boolean;
}

export interface BoardDetail {
  readonly lastSeen?: number;
  readonly conditions: readonly Notice[];
  /** Newest first. Absent if the controller may not list them. */
  readonly events?: readonly Notice[];
}

export interface Coverage {
  readonly from: number;
  readonly to: number;
  readonly progress?: { readonly read: number; readonly total?: number };
  readonly cutAt?: number;
}

export interface UsageReport extends Coverage, Usage {
  readonly series: Series;
  /** How many rows there are, of which only the busiest are sent. */
  readonly count: number;
}

export interface Lane {
  readonly board: string;
  /** Ended leases, oldest first. */
  readonly past: readonly { name: string; client: string; from: number; until: number }[];
}

export interface Timeline extends Coverage {
  readonly lanes: readonly Lane[];
  /** Over all pages. */
  readonly count: number;
}

/** How many boards, leases or lanes make a page. */
export const PAGE_SIZE = 50;

/** A request for a lease. */
export type Wish = Partial<Record<"selector" | "exporter" | "duration" | "beginTime", string>>;

export interface Outcome {
  readonly name: string;
  /** Absent while the lease waits. */
  readonly board?: string;
}
