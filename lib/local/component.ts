import { basename, join } from "node:path";
import { UserError } from "../base/errors.ts";
import { Child, describeExit } from "../base/process.ts";

interface ComponentOptions {
  /** Its working directory, which also takes its log. */
  readonly dir: string;
  readonly grace: number;
  /** Aborted if the program ends without being asked to. */
  readonly failure: AbortController;
}

/** A log starts afresh at this size, so that a lab left running cannot fill the disk. */
const LOG_LIMIT = 16 * 1024 * 1024;

/** One program of the control plane. It starts at once, and can be stopped and started again. */
export class Component implements AsyncDisposable {
  #child: Child | undefined;

  constructor(
    readonly program: string,
    readonly flags: readonly string[],
    readonly options: ComponentOptions,
  ) {
    this.start();
  }

  start(): void {
    if (this.#child) return;
    const { dir, grace, failure } = this.options;
    const name = basename(this.program);
    const log = join(dir, `${name}.log`);
    const child = this.#child = new Child(this.program, this.flags, {
      cwd: dir,
      grace,
      // The user's ETCD_* and proxy variables are meant for other clusters.
      clearEnv: true,
      env: { PATH: Deno.env.get("PATH") ?? "", ETCD_UNSUPPORTED_ARCH: GO_ARCH },
      onOutput: logWriter(log),
    });
    child.exited.then((status) => {
      if (this.#child !== child) return;
      const lastWords = status.signal ? "" : child.lastLine;
      const cause = [describeExit(status), lastWords].filter(Boolean).join(": ");
      failure.abort(new UserError(`${name} stopped (${cause}); see ${log}.`));
    });
  }

  async stop(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    await child?.stop();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }
}

/** etcd 3.4 refuses to start on Arm unless it is told the architecture. */
export const GO_ARCH: string = Deno.build.arch === "aarch64" ? "arm64" : "amd64";

function logWriter(path: string): (text: string) => void {
  let size = Infinity;
  return (text) => {
    const append = size < LOG_LIMIT;
    size = (append ? size : 0) + text.length;
    try {
      Deno.writeTextFileSync(path, text, { append });
    } catch {
      // A full disk is no reason to stop reading the program's output.
    }
  };
}
