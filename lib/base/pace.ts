/** Keeps repeated work to a share of the time, while a few rounds after a quiet spell are free. */
export class Pace {
  /** When the work so far will have been paid for. */
  #paidAt = -Infinity;

  /** `burst` is how many milliseconds of work may be done at once. */
  constructor(readonly share: number, readonly burst: number) {}

  /** Notes one round, and answers the earliest time for the next. */
  worked(from: number, to: number): number {
    this.#paidAt = Math.max(this.#paidAt, from) + (to - from) / this.share;
    return this.#paidAt - this.burst / this.share;
  }
}
