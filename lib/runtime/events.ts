import { Channel } from "../base/channel.ts";
import { type Clock, SECOND } from "../base/clock.ts";
import { logger } from "../base/log.ts";
import { NEVER, onAbort, Scope } from "../base/signal.ts";
import { cutBytes } from "../base/text.ts";
import { formatTime } from "../base/time.ts";
import { KubeEvent } from "../gen/builtin.ts";
import type { Resource } from "../gen/resource.ts";
import type { Kube } from "../kube/client.ts";
import { ignoreNotFound } from "../kube/errors.ts";
import type { Notice } from "./conditions.ts";

const log = logger("events");

/** Queues an Event. It never waits and never fails. */
export type Recorder = (object: Resource, notice: Notice) => void;

interface Entry {
  readonly source: string;
  readonly object: Resource;
  readonly notice: Notice;
  readonly time: number;
}

const BACKLOG = 1000;
const REMEMBERED = 2000;
const LONGEST_MESSAGE = 1024;
const FLUSH = 2 * SECOND;

/** Writes Events in order, one at a time, so that they never crowd out real work. */
export class EventLog {
  readonly #entries = new Channel<Entry>();
  /** Recent Events by content: a repeat raises the count instead of adding an object. */
  readonly #recent = new Map<string, { name: string; count: number }>();
  #sequence = 0;

  constructor(readonly kube: Kube, readonly clock: Clock) {}

  recorder(source: string): Recorder {
    return (object, notice) => {
      if (this.#entries.size >= BACKLOG) return;
      this.#entries.push({ source, object, notice, time: this.clock.now() });
    };
  }

  /** Runs until aborted, then spends a moment on what is still queued. */
  async run(signal: AbortSignal): Promise<void> {
    using writing = new Scope(NEVER);
    using stack = new DisposableStack();
    stack.use(onAbort(signal, () => {
      this.#entries.close();
      stack.use(this.clock.after(FLUSH, () => writing.abort()));
    }));
    let failing = false;
    for await (const entry of this.#entries.read(writing.signal)) {
      try {
        await this.#write(entry, writing.signal);
        failing = false;
      } catch (error) {
        if (!failing && !signal.aborted) log.warn("cannot record Events", { error });
        failing = true;
      }
    }
  }

  async #write({ source, object, notice, time }: Entry, signal: AbortSignal): Promise<void> {
    const { apiVersion, kind, metadata: { name, namespace, uid } } = object;
    const api = this.kube.api(KubeEvent, namespace ?? "default");
    const lastTimestamp = formatTime(time);
    const key = `${uid} ${notice.reason} ${notice.message}`;
    const known = this.#recent.get(key);
    const repeated = known &&
      await api.patch(known.name, { count: known.count + 1, lastTimestamp }, signal)
        .catch(ignoreNotFound);
    const event = repeated ?? await api.create({
      metadata: { name: `${name.slice(0, 200).replace(/\W+$/, "")}.${this.#suffix(time)}` },
      involvedObject: { apiVersion, kind, name, namespace, uid },
      source: { component: source },
      reportingComponent: source,
      ...notice,
      message: cutBytes(notice.message, LONGEST_MESSAGE, "..."),
      firstTimestamp: lastTimestamp,
      lastTimestamp,
      count: 1,
    }, signal);
    this.#recent.delete(key);
    this.#recent.set(key, { name: event.metadata.name, count: event.count ?? 1 });
    const [oldest = ""] = this.#recent.keys();
    if (this.#recent.size > REMEMBERED) this.#recent.delete(oldest);
  }

  /** Rises with each Event, because kubectl lists them by name and timestamps are whole seconds. */
  #suffix(time: number): string {
    this.#sequence = Math.max(this.#sequence + 1, time * 1000);
    return this.#sequence.toString(16) + crypto.randomUUID().slice(0, 3);
  }
}
