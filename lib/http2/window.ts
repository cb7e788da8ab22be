/**
 * How much a peer may send ahead. A far peer needs megabytes in flight to be fast. A near one with
 * that much would fill every turn of the event loop, and other peers' keystrokes would wait.
 */

export const NARROWEST = 512 * 1024;
const WIDEST = 8 * 1024 * 1024;
/** A window suits this many bytes a millisecond, which is about what one core can relay. */
const RATE = 200_000;

/** The width that suits one connection's distance. */
export class Fit {
  width = NARROWEST;
  #suitable = WIDEST;

  /**
   * Takes in a round trip. Only the shortest shows the distance, since others include queues. It
   * grows in steps, because a wide window would make a queue that no later trip gets past.
   */
  timed(roundTrip: number): void {
    this.#suitable = Math.min(this.#suitable, Math.max(NARROWEST, Math.ceil(roundTrip * RATE)));
    this.width = Math.min(2 * this.width, this.#suitable);
  }
}

/** What the peer may still send, on one stream or on the connection. */
export class Allowance {
  constructor(private left: number) {}

  /** False if the peer has sent more than it may. */
  spend(bytes: number): boolean {
    return (this.left -= bytes) >= 0;
  }

  /** Answers how much to grant now. That is nothing while it would be too little to be worth it. */
  topUp(width: number, unread = 0): number {
    const grant = width - unread - this.left;
    if (grant < width / 4) return 0;
    this.left += grant;
    return grant;
  }
}
