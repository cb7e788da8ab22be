/** What history is reported as, to scripts and to the browser. Null stands for "no data". */

export interface UsageRow {
  readonly name: string;
  /** Those that had a board at some time in the period. */
  readonly leases: number;
  readonly hours: number;
  /** From 0 to 1. */
  readonly utilisation: number | null;
  readonly waitMedianSeconds: number | null;
  readonly waitP95Seconds: number | null;
  readonly waitMaxSeconds: number | null;
  /** Leases that ended without ever having a board. */
  readonly unserved: number;
}

export interface Usage {
  readonly rows: readonly UsageRow[];
  readonly total: UsageRow;
}

/** One value for each step of a period. */
export interface Series {
  readonly starts: number[];
  readonly utilisation: (number | null)[];
  readonly waitMedianSeconds: (number | null)[];
  readonly waitP95Seconds: (number | null)[];
}
