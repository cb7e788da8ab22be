/** Bookings: a lease that begins later keeps a board free for its window. */
import { formatTime } from "../../../base/time.ts";
import type { Verdict } from "../../../runtime/conditions.ts";
import { isSingleUse } from "../exporter.ts";
import { ended, pending, pendingReason, unsatisfiable, waiting } from "../lease.ts";
import { byAge, type Waiter } from "./demand.ts";
import { isBooked } from "./order.ts";
import type { Plan } from "./steps.ts";
import type { Board, World } from "./world.ts";

/** Enters the stored reservations that still stand, before anything else may take their time. */
export function restore(world: World, waiters: readonly Waiter[]): Map<Waiter, Board> {
  const reserved = new Map<Waiter, Board>();
  // One whose times were edited gives way to those that were left as they were.
  const isEdited = ({ told }: Waiter): number => Number(told === undefined);
  for (
    const waiter of waiters.filter(isBooked).sort((a, b) =>
      isEdited(a) - isEdited(b) || byAge(a, b)
    )
  ) {
    const { lease, demand, window } = waiter;
    const board = world.boards.get(lease.status?.reservedRef?.name ?? "");
    if (!board || !(demand.boards.has(board) || demand.sidelined.includes(board))) continue;
    if (world.calendar.clash(board.name, window)) continue;
    world.calendar.reserve(board.name, window);
    reserved.set(waiter, board);
  }
  return reserved;
}

/** Finds a board for each booking that has none, or whose own has failed. */
export function book(
  world: World,
  bookings: readonly Waiter[],
  reserved: Map<Waiter, Board>,
  plan: Plan,
): void {
  // Those that were promised a board choose before those that ask for the first time.
  const isNew = ({ lease }: Waiter): number => Number(pendingReason(lease) === undefined);
  for (const waiter of bookings.toSorted((a, b) => isNew(a) - isNew(b) || byAge(a, b))) {
    const { lease, demand, window } = waiter;
    const board = place(world, waiter, reserved.get(waiter));
    if (!board && isNew(waiter) && demand.pools.length === 0) {
      plan.add({ do: "refuse", lease, update: ended(noSlot(world, waiter), world.now) });
      continue;
    }
    const [set] = demand.pools;
    const outlook = board
      ? `exporter ${board.name} is reserved`
      : set
      ? `ExporterSet ${set.metadata.name} will be asked for an exporter then`
      : "its exporter was lost, and no other is free for that time yet";
    const cause = pending(
      "Scheduled",
      `The lease begins at ${formatTime(window.from)}; ${outlook}`,
    );
    if (waiter.told?.message !== cause.message) {
      plan.add({ do: "explain", lease, update: waiting(cause, board?.name) });
    }
  }
}

function place(world: World, waiter: Waiter, current: Board | undefined): Board | undefined {
  const { demand, window } = waiter;
  const isOpen = (board: Board): boolean => nextSlot(world, waiter, board) === window.from;
  if (current && demand.boards.has(current) && world.isWorking(current) && isOpen(current)) {
    return current;
  }
  const open = bookable(waiter).filter(isOpen);
  // A board that is away now may well be back by then, so it beats having none.
  const board = open.find((board) => world.isWorking(board)) ??
    (current && isOpen(current) ? current : open[0]);
  if (current) world.calendar.cancel(current.name, window.lease);
  if (board) world.calendar.reserve(board.name, window);
  return board;
}

/** A member that serves one lease would be gone by then. */
function bookable({ demand }: Waiter): Board[] {
  return [...demand.boards].filter((board) => !isSingleUse(board.exporter));
}

function nextSlot(world: World, { window }: Waiter, board: Board): number {
  const from = Math.max(window.from, world.holds.get(board)?.until ?? 0);
  return world.calendar.nextGap(board.name, {
    ...window,
    from,
    to: from + window.to - window.from,
  });
}

function noSlot(world: World, waiter: Waiter): Verdict {
  const { from, to } = waiter.window;
  const next = bookable(waiter)
    .reduce((earliest, board) => Math.min(earliest, nextSlot(world, waiter, board)), Infinity);
  const hint = next < Infinity ? `; the next free slot begins at ${formatTime(next + 999)}` : "";
  const message = `No exporter is free from ${formatTime(from)} to ${formatTime(to)}${hint}`;
  return unsatisfiable("WindowUnavailable", message);
}
