import { type Clock, systemClock } from "../../lib/base/clock.ts";

interface Timer {
  readonly due: number;
  readonly callback: () => void;
  real?: Disposable;
}

/** A clock that a test can move forward. Between moves it runs as usual, unless it is frozen. */
export class TestClock implements Clock {
  readonly #timers = new Set<Timer>();
  readonly #frozen: boolean;
  readonly #epoch = Date.now();
  readonly #origin = performance.now();
  #skipped = 0;

  constructor({ frozen = false } = {}) {
    this.#frozen = frozen;
  }

  /** How long each timer has left, soonest first. */
  get pending(): number[] {
    return [...this.#timers].map(({ due }) => due - this.monotonic()).sort((a, b) => a - b);
  }

  now(): number {
    return this.#epoch + Math.round(this.monotonic());
  }

  monotonic(): number {
    return this.#skipped + (this.#frozen ? 0 : performance.now() - this.#origin);
  }

  after(delay: number, callback: () => void): Disposable {
    const timer: Timer = { due: this.monotonic() + delay, callback };
    if (delay !== Infinity) this.#arm(timer);
    return { [Symbol.dispose]: () => this.#disarm(timer) };
  }

  /** Jumps ahead and fires what has become due, which includes the deadlines of open requests. */
  advance(time: number): void {
    this.#skipped += time;
    for (const timer of [...this.#timers].sort((a, b) => a.due - b.due)) {
      if (!this.#timers.has(timer)) continue;
      if (timer.due <= this.monotonic()) this.#fire(timer);
      else this.#arm(timer);
    }
  }

  #arm(timer: Timer): void {
    this.#disarm(timer);
    this.#timers.add(timer);
    if (this.#frozen) return;
    timer.real = systemClock.after(timer.due - this.monotonic(), () => this.#fire(timer));
  }

  #disarm(timer: Timer): void {
    timer.real?.[Symbol.dispose]();
    this.#timers.delete(timer);
  }

  #fire(timer: Timer): void {
    this.#disarm(timer);
    timer.callback();
  }
}
