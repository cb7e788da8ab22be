/** An honest wait: place, cause and likely start. It is worked out on reading and never stored. */
import { ensure } from "../../../base/collections.ts";
import { formatTime } from "../../../base/time.ts";
import type { Verdict } from "../../../runtime/conditions.ts";
import { causesIn } from "./causes.ts";
import type { Demand, Waiter } from "./demand.ts";
import { lineUp } from "./order.ts";
import type { Decision } from "./schedule.ts";
import type { Board, World } from "./world.ts";

export interface Wait {
  /** Among the leases that compete for any of the same exporters, from 1. */
  readonly place: number;
  readonly waiting: number;
  readonly cause: Verdict;
  /** If everyone ahead uses all their time. Absent when no exporter is working. */
  readonly startsBy?: number;
}

export function describeWait({ place, waiting, cause, startsBy }: Wait): string {
  const start = startsBy === undefined ? "" : `. Likely to start by ${formatTime(startsBy)}`;
  return `${cause.message}. Place in the queue: ${place} of ${waiting}${start}`;
}

/** Answers the wait of each lease that the decision leaves waiting, by the lease's name. */
export function forecast({ world, waiters }: Decision): (lease: string) => Wait | undefined {
  const byName = new Map(waiters.map((waiter) => [waiter.window.lease, waiter]));
  const causeOf = causesIn(world);
  const queues = new Map<Demand, Queue>();
  return (lease) => {
    const waiter = byName.get(lease);
    if (!waiter) return undefined;
    const queue = ensure(queues, waiter.demand, (demand) => play(world, waiters, demand));
    const { place = 1, startsBy } = queue.turns.get(waiter) ?? {};
    return { place, waiting: queue.length, cause: causeOf(waiter), startsBy };
  };
}

interface Queue {
  readonly length: number;
  readonly turns: ReadonlyMap<Waiter, Pick<Wait, "place" | "startsBy">>;
}

interface Slot {
  readonly board: Board;
  readonly at: number;
}

/** Plays the queue forward on one demand's boards: each rival takes the first that it can use. */
function play(world: World, waiters: readonly Waiter[], demand: Demand): Queue {
  const slots: Slot[] = demand.boards.values().filter((board) => world.isWorking(board))
    .map((board) => ({ board, at: world.holds.get(board)?.until ?? world.now }))
    .toArray().sort((a, b) => a.at - b.at);
  const rivalry = new Map<Demand, boolean>([[demand, true]]);
  const isRival = (waiter: Waiter): boolean =>
    ensure(rivalry, waiter.demand, (other) => compete(other, demand));
  const rivals = lineUp(world, waiters.filter(isRival));
  const turns = new Map<Waiter, Pick<Wait, "place" | "startsBy">>();
  for (const [index, waiter] of rivals.entries()) {
    const first = slots.findIndex(({ board }) => waiter.demand.boards.has(board));
    const [slot] = first < 0 ? [] : slots.splice(first, 1);
    let startsBy: number | undefined;
    if (slot) {
      const { lease, from, to } = waiter.window;
      const length = to - from;
      startsBy = world.calendar.nextGap(slot.board.name, {
        lease,
        from: slot.at,
        to: slot.at + length,
      });
      const at = startsBy + length;
      slots.splice(slots.findLastIndex((other) => other.at <= at) + 1, 0, { ...slot, at });
    }
    if (waiter.demand === demand) turns.set(waiter, { place: index + 1, startsBy });
  }
  return { length: rivals.length, turns };
}

function compete(a: Demand, b: Demand): boolean {
  return !a.boards.isDisjointFrom(b.boards) || a.pools.some((set) => b.pools.includes(set)) ||
    a.sidelined.some((board) => b.sidelined.includes(board));
}
