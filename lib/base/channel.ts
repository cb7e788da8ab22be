import { onAbort } from "./signal.ts";

/** A wake-up for one waiter. Rings that come while nobody waits count as one. */
export class Bell {
  #rung = false;
  #wake: (() => void) | undefined;

  readonly ring = (): void => {
    this.#rung = true;
    this.#wake?.();
  };

  /** Resolves at the next ring, at once if one was missed, and early on abort. */
  async wait(signal: AbortSignal): Promise<void> {
    if (!this.#rung) {
      const { promise, resolve } = Promise.withResolvers<void>();
      this.#wake = resolve;
      using _listener = onAbort(signal, resolve);
      await promise;
    }
    this.#rung = false;
  }

  /** Yields now and after each ring, until the signal aborts. */
  async *rings(signal: AbortSignal): AsyncGenerator<void> {
    while (!signal.aborted) {
      yield;
      await this.wait(signal);
    }
  }
}

/** A queue for one reader. Writers bound it by looking at `size`. */
export class Channel<T> {
  readonly #items: T[] = [];
  readonly #bell = new Bell();
  #closed = false;

  get size(): number {
    return this.#items.length;
  }

  push(item: T): void {
    this.#items.push(item);
    this.#bell.ring();
  }

  /** Ends the reader's loop once it has taken what is queued. */
  close(): void {
    this.#closed = true;
    this.#bell.ring();
  }

  /** Takes out whatever has not been read. */
  drain(): T[] {
    return this.#items.splice(0);
  }

  async *read(signal: AbortSignal): AsyncGenerator<T> {
    for await (const _ of this.#bell.rings(signal)) {
      while (this.#items.length > 0 && !signal.aborted) yield this.#items.shift() as T;
      if (this.#closed) return;
    }
  }
}

/** Tells any number of listeners of something, at once. A listener takes note; it never waits. */
export class Broadcast<Args extends unknown[] = []> {
  readonly #listeners = new Set<(...args: Args) => void>();

  readonly subscribe = (listener: (...args: Args) => void): Disposable => {
    this.#listeners.add(listener);
    return { [Symbol.dispose]: () => void this.#listeners.delete(listener) };
  };

  send(...args: Args): void {
    for (const listener of this.#listeners) listener(...args);
  }
}
