/** A snapshot of the lab, and the ledger that one decision keeps while it works through it. */
import { compareText, ensure, memoize, MultiMap } from "../../../base/collections.ts";
import { parseTime } from "../../../base/time.ts";
import type { Client, Exporter, Lease } from "../../../gen/jumpstarter.ts";
import type { Labels } from "../../../gen/resource.ts";
import type { ExporterSet } from "../../../gen/virtualtarget.ts";
import { matches } from "../../../kube/selector.ts";
import { type Access, covers, type Rule } from "../access.ts";
import { isClean, isEnabled, isLeaving, isQuarantined, isReachable } from "../exporter.ts";
import type { Terms } from "../lease.ts";
import { Calendar } from "./calendar.ts";

export interface Snapshot {
  readonly exporters: readonly Exporter[];
  /** Every lease without the ended label. */
  readonly leases: readonly Lease[];
  readonly pools: readonly ExporterSet[];
  readonly access: Access;
  client(name: string): Client | undefined;
  /** Whether a controller replica is alive, and with it the streams that it holds. */
  isLive(replica: string): boolean;
  /** When a client was last granted a lease; 0 if never. */
  servedAt(client: string): number;
  /** When a lease last had a tunnel: `Infinity` while it has one, and never too early. */
  lastUsed(lease: Lease): number;
}

/** The facts about an exporter that scheduling needs, worked out once for each version of it. */
export interface Board {
  readonly exporter: Exporter;
  readonly name: string;
  readonly labels: Labels | undefined;
  readonly enabled: boolean;
  readonly leaving: boolean;
  readonly reachable: boolean;
  readonly quarantined: boolean;
  readonly claimed: boolean;
  readonly clean: boolean;
  readonly idleSince: number;
}

export const boardOf: (exporter: Exporter) => Board = memoize((exporter: Exporter) => ({
  exporter,
  name: exporter.metadata.name,
  labels: exporter.metadata.labels,
  enabled: isEnabled(exporter),
  leaving: isLeaving(exporter),
  reachable: isReachable(exporter),
  quarantined: isQuarantined(exporter),
  claimed: exporter.status?.leaseRef !== undefined,
  clean: isClean(exporter),
  idleSince: parseTime(exporter.status?.lastLeaseEnded) ?? 0,
}));

/** The longest-idle board first, so that wear is spread. */
export function byIdleness(a: Board, b: Board): number {
  return a.idleSince - b.idleSince || compareText(a.name, b.name);
}

/** A lease that has a board, or gets it in this decision. */
export interface Hold {
  readonly lease: Lease;
  readonly board: Board;
  readonly client: string;
  /** Now, if this decision ends it. It counts against its client until that is stored. */
  readonly until: number;
}

export class World {
  readonly boards = new Map<string, Board>();
  readonly holds = new Map<Board, Hold>();
  readonly calendar = new Calendar();
  readonly #byClient = new MultiMap<string, Board>();
  readonly #byLabel = new Map<string, Map<string | undefined, Board[]>>();

  constructor(readonly lab: Snapshot, readonly now: number) {
    for (const exporter of lab.exporters) {
      this.boards.set(exporter.metadata.name, boardOf(exporter));
    }
  }

  /** Enters a hold, in place of any other on its board. */
  hold(hold: Hold): void {
    const { board, client } = hold;
    const replaced = this.holds.get(board);
    if (replaced) this.#byClient.delete(replaced.client, board);
    this.#byClient.add(client, board);
    this.holds.set(board, hold);
  }

  heldBy(client: string): ReadonlySet<Board> {
    return this.#byClient.get(client);
  }

  /** `more` counts leases that the client is about to get. */
  isCapped(client: string, rule: Rule, more = 0): boolean {
    if (rule.maximumLeases === Infinity) return false;
    const boards = this.heldBy(client);
    const limit = rule.maximumLeases - more;
    return boards.size >= limit &&
      [...boards].filter((board) => covers(rule, board.labels)).length >= limit;
  }

  isOnline(board: Board): boolean {
    const replica = board.exporter.status?.connection?.replica;
    return board.reachable && (replica === undefined || this.lab.isLive(replica));
  }

  /** Online and trusted, whether or not someone has it. */
  isWorking(board: Board): boolean {
    return !board.quarantined && this.isOnline(board);
  }

  isHeld(board: Board): boolean {
    return board.claimed || this.holds.has(board);
  }

  isFree(board: Board): boolean {
    return board.clean && !this.isHeld(board) && this.isWorking(board);
  }

  /** The boards that a lease's name and selector pick. */
  matching({ pinned, selector }: Terms): Board[] {
    const equality = selector.find(({ operator }) => operator === "=");
    const candidates = pinned
      ? [this.boards.get(pinned) ?? []].flat()
      : equality
      ? this.#withLabel(equality.key).get(equality.values[0]) ?? []
      : [...this.boards.values()];
    return candidates.filter((board) => matches(selector, board.labels));
  }

  #withLabel(key: string): Map<string | undefined, Board[]> {
    return ensure(
      this.#byLabel,
      key,
      () => Map.groupBy(this.boards.values(), (b) => b.labels?.[key]),
    );
  }
}
