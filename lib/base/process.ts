/** Child processes that never outlive their owner, and leave no descendants behind. */
import { SECOND, systemClock } from "./clock.ts";
import { messageOf, UserError } from "./errors.ts";
import { type Mark, newMark } from "./orphans.ts";
import { onAbort } from "./signal.ts";

export interface ChildOptions {
  readonly cwd?: string;
  /** Added to this process's environment, unless `clearEnv` is set. */
  readonly env?: Readonly<Record<string, string>>;
  readonly clearEnv?: boolean;
  readonly stdin?: string;
  /** How long disposal waits between SIGTERM and SIGKILL. */
  readonly grace?: number;
  readonly onOutput?: (text: string, stream: "stdout" | "stderr") => void;
}

const TAIL_LENGTH = 8192;

/** A running program. It has its own session, so Ctrl-C reaches only the owner, who stops it. */
export class Child implements AsyncDisposable {
  /** Resolves once the program has ended and whatever it left behind has been killed. */
  readonly exited: Promise<Deno.CommandStatus>;
  readonly #process: Deno.ChildProcess;
  readonly #options: ChildOptions;
  #running = true;
  #tail = "";

  /** Throws a `UserError` if the program cannot be started. */
  constructor(program: string, args: readonly string[], options: ChildOptions = {}) {
    const { cwd, env, clearEnv, stdin } = this.#options = options;
    const mark = newMark();
    try {
      this.#process = new Deno.Command(program, {
        args: [...args],
        cwd,
        env: { ...env, ...mark.env },
        clearEnv,
        detached: true,
        stdin: stdin === undefined ? "null" : "piped",
        stdout: "piped",
        stderr: "piped",
      }).spawn();
    } catch (error) {
      throw new UserError(`Cannot run ${program} (${messageOf(error)}); check its installation.`);
    }
    this.#process.ref(); // A detached child would not keep the event loop alive.
    this.exited = this.#supervise(mark);
  }

  get pid(): number {
    return this.#process.pid;
  }

  get running(): boolean {
    return this.#running;
  }

  /** The last few kilobytes of both output streams. */
  get tail(): string {
    return this.#tail;
  }

  /** The last line of output, which usually says why a program failed. */
  get lastLine(): string {
    return this.#tail.trim().split(/[\r\n]/).at(-1)?.trim() ?? "";
  }

  /** Signals the program itself. Does nothing once it has ended. */
  kill(signal: Deno.Signal): void {
    try {
      if (this.#running) this.#process.kill(signal);
    } catch {
      // It ended a moment ago.
    }
  }

  /** Asks the program to end, and kills it after the grace period. */
  async stop(
    signal: Deno.Signal = "SIGTERM",
    grace: number = this.#options.grace ?? 10 * SECOND,
  ): Promise<Deno.CommandStatus> {
    this.kill(signal);
    using _deadline = systemClock.after(grace, () => this.kill("SIGKILL"));
    return await this.exited;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stop();
  }

  async #supervise(mark: Mark): Promise<Deno.CommandStatus> {
    const giveUp = new AbortController();
    const streams = Promise.allSettled([
      this.#write(giveUp.signal),
      this.#read("stdout", giveUp.signal),
      this.#read("stderr", giveUp.signal),
    ]);
    const status = await this.#process.status;
    this.#running = false;
    await mark.sweep();
    // A descendant that dropped its mark could hold the pipes open for ever.
    using _deadline = systemClock.after(5 * SECOND, () => giveUp.abort());
    await streams;
    return status;
  }

  async #write(signal: AbortSignal): Promise<void> {
    const { stdin } = this.#options;
    if (stdin === undefined) return;
    await new Blob([stdin]).stream().pipeTo(this.#process.stdin, { signal });
  }

  #read(stream: "stdout" | "stderr", signal: AbortSignal): Promise<void> {
    const write = (text: string): void => {
      this.#tail = (this.#tail + text).slice(-TAIL_LENGTH);
      this.#options.onOutput?.(text, stream);
    };
    return this.#process[stream].pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write }), { signal });
  }
}

/** `exit code 3` or `signal SIGKILL`. */
export function describeExit({ code, signal }: Deno.CommandStatus): string {
  return signal ? `signal ${signal}` : `exit code ${code}`;
}

export interface Output extends Deno.CommandStatus {
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a program to its end and keeps all its output. An abort stops it, and throws. */
export async function runToEnd(
  program: string,
  args: readonly string[],
  options: Omit<ChildOptions, "onOutput">,
  signal: AbortSignal,
): Promise<Output> {
  const output = { stdout: "", stderr: "" };
  const child = new Child(program, args, {
    ...options,
    onOutput: (text, stream) => output[stream] += text,
  });
  using _listener = onAbort(signal, () => child.stop());
  const status = await child.exited;
  signal.throwIfAborted();
  return { ...status, ...output };
}
