import { backoffDelay, type BackoffRange } from "../base/backoff.ts";
import { Bell } from "../base/channel.ts";
import { type Clock, SECOND } from "../base/clock.ts";
import { logger } from "../base/log.ts";
import { counter, histogram, REQUEST_BUCKETS } from "../base/metrics.ts";
import { TaskGroup } from "../base/tasks.ts";
import { isConflict, retryAfter } from "../kube/errors.ts";

const passes = counter(
  "rollcall_reconciles_total",
  "Reconcile passes, by queue and result (success, conflict or error).",
  "queue",
  "result",
);
const durations = histogram(
  "rollcall_reconcile_duration_seconds",
  "How long reconcile passes take.",
  REQUEST_BUCKETS,
  "queue",
);

/** Brings one key up to date, and answers when to run again: a wall time, or `Infinity`. */
export type Reconcile = (key: string, signal: AbortSignal) => Promise<number>;

export interface QueueOptions {
  readonly concurrency?: number;
  readonly retry?: BackoffRange;
}

/** Keys that need work. None runs twice at once, and one that is added while running runs again. */
export class WorkQueue {
  readonly #ready = new Set<string>();
  /** Running keys, and whether each was added again meanwhile. */
  readonly #running = new Map<string, boolean>();
  readonly #timers = new Map<string, Disposable>();
  readonly #failures = new Map<string, number>();
  readonly #bell = new Bell();

  constructor(readonly name: string, readonly clock: Clock, readonly options: QueueOptions = {}) {}

  add(key: string): void {
    if (this.#running.has(key)) return void this.#running.set(key, true);
    this.#ready.add(key);
    this.#bell.ring();
  }

  /** Works through the keys until aborted. A throw is logged here, once, and retried. */
  async run(reconcile: Reconcile, signal: AbortSignal): Promise<void> {
    const { concurrency = 8 } = this.options;
    await using jobs = new TaskGroup(signal);
    for await (const _ of this.#bell.rings(signal)) {
      for (const key of this.#ready) {
        if (this.#running.size >= concurrency) break;
        this.#ready.delete(key);
        this.#running.set(key, false);
        jobs.spawn((signal) => this.#work(key, reconcile, signal));
      }
    }
    for (const key of this.#timers.keys()) this.#disarm(key);
  }

  async #work(key: string, reconcile: Reconcile, signal: AbortSignal): Promise<void> {
    this.#disarm(key);
    const delay = await this.#attempt(key, reconcile, signal);
    const again = this.#running.get(key);
    this.#running.delete(key);
    this.#bell.ring();
    if (signal.aborted) return;
    if (again) this.add(key);
    else if (delay < Infinity) this.#timers.set(key, this.clock.after(delay, () => this.add(key)));
  }

  /** Answers how long until the next pass. */
  async #attempt(key: string, reconcile: Reconcile, signal: AbortSignal): Promise<number> {
    const queue = this.name;
    const stop = durations.startTimer({ queue });
    try {
      const wakeAt = await reconcile(key, signal);
      this.#failures.delete(key);
      passes.inc({ queue, result: "success" });
      return wakeAt - this.clock.now();
    } catch (error) {
      if (signal.aborted) return Infinity;
      const failures = (this.#failures.get(key) ?? 0) + 1;
      this.#failures.set(key, failures);
      return retryDelay(queue, key, error, failures, this.options.retry);
    } finally {
      stop();
    }
  }

  #disarm(key: string): void {
    this.#timers.get(key)?.[Symbol.dispose]();
    this.#timers.delete(key);
  }
}

/** The one place that judges a failed pass: it counts it, logs it, and says how long to wait. */
export function retryDelay(
  queue: string,
  key: string,
  error: unknown,
  failures: number,
  range: BackoffRange = { first: 100, longest: 15 * SECOND },
): number {
  // Someone else wrote first, which is routine; the cache has caught up by now.
  const conflict = isConflict(error);
  passes.inc({ queue, result: conflict ? "conflict" : "error" });
  if (conflict) return backoffDelay({ first: 2, longest: range.longest }, failures);
  logger(queue).error("reconcile failed; retrying", { key, failures, error });
  return Math.max(retryAfter(error), backoffDelay(range, failures));
}
