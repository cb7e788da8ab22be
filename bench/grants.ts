/** Follows a lab's leases with one watch, so that no control plane pays for being polled. */
import { EventEmitter, once } from "node:events";
import { NEVER } from "../lib/base/signal.ts";
import { TaskGroup } from "../lib/base/tasks.ts";
import type { Lease } from "../lib/gen/jumpstarter.ts";
import type { Api } from "../lib/kube/api.ts";
import { watch } from "../lib/runtime/watch.ts";

export interface Grant {
  readonly lease: string;
  readonly board: string;
}

export class Grants implements AsyncDisposable {
  /** Grants of a board that another lease held, in the API server's order of events. */
  doubles = 0;
  readonly #running = new Map<string, string>();
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #tasks = new TaskGroup(NEVER);

  static async follow(leases: Api<Lease>): Promise<Grants> {
    const grants = new Grants();
    const changes = watch(leases, {}, grants.#tasks.signal);
    await changes.next();
    grants.#tasks.spawn(async () => {
      for await (const change of changes) {
        if (change.type === "ADDED" || change.type === "MODIFIED") grants.#see(change.object);
      }
    });
    return grants;
  }

  /** The next grant of this lease, or of any. */
  async next(signal: AbortSignal, lease = "*"): Promise<Grant> {
    const [grant] = await once(this.#events, lease, { signal });
    return grant;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#tasks[Symbol.asyncDispose]();
  }

  #see({ metadata: { name: lease }, status }: Lease): void {
    const board = status?.exporterRef?.name;
    if (status?.ended) this.#running.delete(lease);
    else if (board && !this.#running.has(lease)) {
      if (this.#running.values().some((held) => held === board)) this.doubles++;
      this.#running.set(lease, board);
      for (const event of [lease, "*"]) this.#events.emit(event, { lease, board });
    }
  }
}
