import { type Clock, systemClock } from "./clock.ts";

/** Calls back when the signal aborts, or now if it has. Dispose to stop listening. */
export function onAbort(signal: AbortSignal, callback: () => void): Disposable {
  if (signal.aborted) callback();
  else signal.addEventListener("abort", callback, { once: true });
  return { [Symbol.dispose]: () => signal.removeEventListener("abort", callback) };
}

/** Resolves when the signal aborts. */
export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => onAbort(signal, () => resolve()));
}

/** Waits for the delay, and resolves early on abort. */
export async function sleep(
  delay: number,
  signal: AbortSignal,
  clock: Clock = systemClock,
): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  using _timer = clock.after(delay, resolve);
  using _listener = onAbort(signal, resolve);
  await promise;
}

/** The promise's value, or nothing if the signal aborts or the time runs out first. */
export async function unlessAborted<T>(
  promise: Promise<T>,
  signal: AbortSignal,
  timeout = Infinity,
): Promise<T | void> {
  using waiting = new Scope(signal, timeout);
  return await Promise.race([promise, aborted(waiting.signal)]);
}

export class TimeoutError extends Error {
  override name = "TimeoutError";
}

/**
 * A branch of the signal tree. It aborts with its parent, at its deadline, or when disposed.
 * Unlike `AbortSignal.any`, it leaves nothing behind on a parent that lives for months.
 */
export class Scope implements Disposable {
  readonly #controller = new AbortController();
  readonly #listener: Disposable;
  readonly #timer: Disposable;

  constructor(parent: AbortSignal, timeout = Infinity, clock: Clock = systemClock) {
    this.#listener = onAbort(parent, () => this.abort(parent.reason));
    this.#timer = clock.after(timeout, () => {
      this.abort(new TimeoutError(`no answer within ${timeout / 1000} s`));
    });
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  abort(reason: unknown = ENDED): void {
    this.#controller.abort(reason);
  }

  [Symbol.dispose](): void {
    this.#listener[Symbol.dispose]();
    this.#timer[Symbol.dispose]();
    this.abort();
  }
}

/** Shared, because building an exception for each finished request is costly. */
const ENDED = new DOMException("The operation has ended", "AbortError");

/** The root of a signal tree that only its owner ends. */
export const NEVER: AbortSignal = new AbortController().signal;
