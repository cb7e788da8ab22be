import { Bell } from "../base/channel.ts";
import { MultiMap } from "../base/collections.ts";
import type { Exporter } from "../gen/jumpstarter.ts";
import { sameJson } from "../kube/patch.ts";
import type { Lab } from "./lab.ts";

/** An exporter's topic also rings for the lease that it is granted to. */
export type Topic = `${"exporter" | "lease" | "client" | "listener"}/${string}` | "replicas";

/** Wakes the calls that wait on an object. One watch a kind feeds them all. */
export class Changes {
  readonly #bells = new MultiMap<Topic, Bell>();

  constructor({ exporters, leases, clients }: Pick<Lab, "exporters" | "leases" | "clients">) {
    exporters.subscribe((_after, _before, name) => this.ring(`exporter/${name}`));
    clients.subscribe((_after, _before, name) => this.ring(`client/${name}`));
    leases.subscribe((after, before, name) => {
      this.ring(`lease/${name}`);
      const exporter = (after ?? before)?.status?.exporterRef;
      if (exporter) this.ring(`exporter/${exporter.name}`);
    });
  }

  ring(topic: Topic): void {
    for (const bell of this.#bells.get(topic)) bell.ring();
  }

  /** Yields now, and after any of the topics rings, until the signal aborts. */
  async *of(topics: readonly Topic[], signal: AbortSignal): AsyncGenerator<void> {
    const bell = new Bell();
    using held = new DisposableStack();
    for (const topic of topics) held.use(this.#bells.hold(topic, bell));
    yield* bell.rings(signal);
  }
}

/** Whether nothing but `lastSeen` has moved. Such a change is no reason to do anything. */
export function isHeartbeat(after: Exporter | undefined, before: Exporter | undefined): boolean {
  const rest = ({ metadata, spec, status }: Exporter): object => ({
    metadata: { ...metadata, resourceVersion: undefined },
    spec,
    status: { ...status, lastSeen: undefined },
  });
  return after?.status?.lastSeen !== undefined && before?.status?.lastSeen !== undefined &&
    sameJson(rest(after), rest(before));
}
