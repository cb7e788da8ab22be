import { Bell, Broadcast } from "../../lib/base/channel.ts";
import { formatTime } from "../../lib/base/time.ts";
import { NEVER, sleep } from "../../lib/base/signal.ts";
import { TaskGroup } from "../../lib/base/tasks.ts";
import type { Resource } from "../../lib/gen/resource.ts";
import { TestClock } from "../support/clock.ts";

const STEP = 500;

/**
 * Simulated time. It stands still while a request is with the API server, and skips ahead when
 * nothing stirs. So a wait costs next to nothing, and a slow machine misses no deadline.
 */
export class Timeline implements AsyncDisposable {
  readonly clock = new TestClock({ frozen: true });
  /** Sent whenever something may have changed. */
  readonly beats = new Broadcast();
  readonly #births = new Map<string, string>();
  readonly #idle = new Bell();
  readonly #tasks = new TaskGroup(NEVER);
  #busy = 0;
  #stirred = false;

  /** `lull` is how many real milliseconds of calm it takes to move on. */
  constructor(lull: number) {
    this.#tasks.spawn(async (signal) => {
      while (!signal.aborted) {
        if (this.#busy > 0) await this.#idle.wait(signal);
        this.#stirred = false;
        await sleep(lull, signal);
        if (this.#busy === 0 && !this.#stirred) this.clock.advance(STEP);
        this.beats.send();
      }
    });
  }

  get now(): number {
    return this.clock.monotonic();
  }

  stir(): void {
    this.#stirred = true;
  }

  /** Stops time until the work is done. */
  async hold<T>(work: Promise<T>): Promise<T> {
    this.#busy++;
    try {
      return await work;
    } finally {
      this.stir();
      if (--this.#busy === 0) this.#idle.ring();
    }
  }

  sleep(delay: number, signal: AbortSignal): Promise<void> {
    return sleep(delay, signal, this.clock);
  }

  /** The API server keeps real time, so the creation times in its answers are moved into ours. */
  restamp(json: string): string {
    const answer = JSON.parse(json);
    for (const { metadata } of (answer.items ?? [answer.object ?? answer]) as Resource[]) {
      if (!metadata?.uid) continue;
      const born = this.#births.get(metadata.uid) ?? formatTime(this.clock.now());
      this.#births.set(metadata.uid, born);
      Object.assign(metadata, { creationTimestamp: born });
    }
    return JSON.stringify(answer);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#tasks[Symbol.asyncDispose]();
  }
}
