import { Scope } from "./signal.ts";

export type Task = (signal: AbortSignal) => Promise<unknown>;

/** Tasks that end together: the first failure aborts the rest, and every one is awaited. */
export class TaskGroup implements AsyncDisposable {
  readonly #scope: Scope;
  readonly #running = new Set<Promise<unknown>>();
  #failure: { error: unknown } | undefined;

  constructor(parent: AbortSignal) {
    this.#scope = new Scope(parent);
  }

  get signal(): AbortSignal {
    return this.#scope.signal;
  }

  spawn(task: Task): void {
    const running: Promise<unknown> = Promise.try(task, this.signal)
      .catch((error) => {
        // What a task throws while being stopped is only the echo of the abort.
        if (this.signal.aborted) return;
        this.#failure = { error };
        this.#scope.abort(error);
      })
      .finally(() => this.#running.delete(running));
    this.#running.add(running);
  }

  /** Waits for every task, then throws the first failure, once. */
  async join(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure.error;
  }

  /** Aborts the tasks and joins them. */
  [Symbol.asyncDispose](): Promise<void> {
    this.#scope[Symbol.dispose]();
    return this.join();
  }
}

/** Runs the tasks side by side until all have ended or one fails. */
export async function together(signal: AbortSignal, tasks: Iterable<Task>): Promise<void> {
  await using group = new TaskGroup(signal);
  for (const task of tasks) group.spawn(task);
  await group.join();
}

/** Lets so many calls run at once; the rest wait in order. */
export class Limiter {
  readonly #waiting = new Set<() => void>();
  #free: number;

  constructor(limit: number) {
    this.#free = limit;
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.add(resolve));
    try {
      return await work();
    } finally {
      const [next] = this.#waiting;
      if (next && this.#waiting.delete(next)) next();
      else this.#free++;
    }
  }
}
