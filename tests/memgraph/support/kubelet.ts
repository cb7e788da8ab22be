/** Plays the kubelet for one namespace: it reports pods ready, and runs nothing. */
import { NEVER } from "../../../lib/base/signal.ts";
import { TaskGroup } from "../../../lib/base/tasks.ts";
import { Pod } from "../../../lib/gen/builtin.ts";
import type { Kube } from "../../../lib/kube/client.ts";
import { ignoreNotFound } from "../../../lib/kube/errors.ts";
import { Cache, WorkQueue } from "../../../lib/runtime/mod.ts";

export function isReady(pod: Pod | undefined): boolean {
  return pod?.status?.conditions?.some(({ type, status }) =>
    type === "Ready" && status === "True"
  ) ?? false;
}

export class Kubelet implements AsyncDisposable {
  readonly pods: Cache<Pod>;
  readonly #queue: WorkQueue;
  readonly #tasks = new TaskGroup(NEVER);
  #fails: (pod: Pod) => boolean = () => false;

  constructor(kube: Kube, namespace: string) {
    this.pods = new Cache(kube.api(Pod, namespace));
    this.#queue = new WorkQueue("kubelet", kube.clock);
    this.pods.subscribe((_after, _before, name) => this.#queue.add(name));
    this.#tasks.spawn((signal) => this.pods.run(signal));
    this.#tasks.spawn((signal) => this.#queue.run((name) => this.#report(name, signal), signal));
  }

  /** From now on these pods are not ready, and all others are. */
  fail(which: (pod: Pod) => boolean): void {
    this.#fails = which;
    for (const { metadata } of this.pods.values()) this.#queue.add(metadata.name);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#tasks[Symbol.asyncDispose]();
  }

  async #report(name: string, signal: AbortSignal): Promise<number> {
    const pod = this.pods.get(name);
    if (pod && isReady(pod) === this.#fails(pod)) {
      const conditions = [{ type: "Ready", status: isReady(pod) ? "False" : "True" }];
      await this.pods.patchStatus(pod, { status: { phase: "Running", conditions } }, signal)
        .catch(ignoreNotFound);
    }
    return Infinity;
  }
}
