import { type Clock, systemClock } from "./clock.ts";
import { sleep } from "./signal.ts";

export interface BackoffRange {
  readonly first: number;
  readonly longest: number;
}

/** The delay after so many failures in a row: doubling, with jitter so that peers spread out. */
export function backoffDelay({ first, longest }: BackoffRange, failures: number): number {
  return Math.min(longest, first * 2 ** (failures - 1)) * (0.75 + Math.random() / 4);
}

/** The pauses of one retry loop. */
export class Backoff {
  #failures = 0;

  constructor(readonly range: BackoffRange, readonly clock: Clock = systemClock) {}

  reset(): void {
    this.#failures = 0;
  }

  /** Waits longer each time, and at least as long as the peer asked. Resolves early on abort. */
  pause(signal: AbortSignal, atLeast = 0): Promise<void> {
    const delay = Math.max(atLeast, backoffDelay(this.range, ++this.#failures));
    return sleep(delay, signal, this.clock);
  }
}
