/** Runs rollcall as its users do. */
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { MINUTE } from "../../lib/base/clock.ts";
import { Child, type ChildOptions, describeExit, type Output } from "../../lib/base/process.ts";
import { eventually } from "./wait.ts";

type Env = Readonly<Record<string, string>>;

/** A child whose whole output is kept. */
export class Captured extends Child {
  readonly #text: Record<"stdout" | "stderr" | "both", string>;

  constructor(program: string, args: readonly string[], options: ChildOptions = {}) {
    const text = { stdout: "", stderr: "", both: "" };
    super(program, args, {
      ...options,
      env: { NO_COLOR: "1", ...options.env },
      onOutput(more, stream) {
        text[stream] += more;
        text.both += more;
      },
    });
    this.#text = text;
  }

  get stdout(): string {
    return this.#text.stdout;
  }

  get stderr(): string {
    return this.#text.stderr;
  }

  /** Both streams, in the order of arrival. */
  get output(): string {
    return this.#text.both;
  }

  /** Waits until the output matches. Fails at once if the program ends without that. */
  async waitFor(pattern: RegExp, { timeout = 2 * MINUTE } = {}): Promise<RegExpMatchArray> {
    const settled = (): void => assert.ok(!this.running || this.output.match(pattern));
    await eventually(settled, { timeout }).catch(() => {});
    const state = this.running ? "is running" : `ended with ${describeExit(await this.exited)}`;
    const match = this.output.match(pattern);
    assert.ok(match, `The program ${state} and has not printed ${pattern}:\n${this.tail}`);
    return match;
  }

  /** Waits for the end. A program that hangs is stopped, and fails the test. */
  async finished({ timeout = 3 * MINUTE } = {}): Promise<Output> {
    await using _ = this;
    const ended = (): void => assert.ok(!this.running, `The program hangs:\n${this.tail}`);
    await Promise.race([this.exited, eventually(ended, { timeout })]);
    return { ...await this.exited, stdout: this.stdout, stderr: this.stderr };
  }
}

/** The program and its first arguments: the words of ROLLCALL_COMMAND, else this checkout. */
export function rollcallCommand(): [program: string, ...args: string[]] {
  const [program, ...args] = Deno.env.get("ROLLCALL_COMMAND")?.trim().split(/\s+/) ?? [];
  if (program) return [program, ...args];
  return [Deno.execPath(), "run", "-A", fileURLToPath(new URL("../../main.ts", import.meta.url))];
}

/** Starts rollcall. Disposal sends SIGTERM and waits. */
export function startRollcall(args: readonly string[], env: Env = {}): Captured {
  const [program, ...first] = rollcallCommand();
  return new Captured(program, [...first, ...args], { env });
}

/** Runs rollcall to its end, whatever its exit code. */
export function runRollcall(args: readonly string[], env: Env = {}): Promise<Output> {
  return startRollcall(args, env).finished();
}
