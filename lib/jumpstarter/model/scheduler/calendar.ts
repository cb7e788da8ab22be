import { ensure } from "../../../base/collections.ts";

/** A stretch of time, from its start up to but not including its end. */
export interface Window {
  readonly from: number;
  readonly to: number;
}

export interface Reservation extends Window {
  readonly lease: string;
}

/** Which boards are promised to bookings, and when. */
export class Calendar {
  readonly #byBoard = new Map<string, Reservation[]>();

  /** Earliest first. */
  on(board: string): readonly Reservation[] {
    return this.#byBoard.get(board) ?? [];
  }

  reserve(board: string, reservation: Reservation): void {
    const list = ensure(this.#byBoard, board, () => []);
    list.splice(list.findLastIndex(({ from }) => from <= reservation.from) + 1, 0, reservation);
  }

  cancel(board: string, lease: string): void {
    this.#byBoard.set(board, this.on(board).filter((reservation) => reservation.lease !== lease));
  }

  /** The first reservation of another lease that overlaps the window. */
  clash(board: string, { from, to, lease }: Reservation): Reservation | undefined {
    return this.#byBoard.get(board)?.find((r) => r.lease !== lease && r.from < to && from < r.to);
  }

  /** The earliest start, at or after the window's own, at which it overlaps nothing. */
  nextGap(board: string, { from, to, lease }: Reservation): number {
    let start = from;
    for (const other of this.on(board)) {
      if (other.lease !== lease && other.from < start + (to - from)) {
        start = Math.max(start, other.to);
      }
    }
    return start;
  }
}
