import type { Clock } from "../base/clock.ts";
import { isConflict, isNotFound } from "../kube/errors.ts";
import { mergePatch, type Patch } from "../kube/patch.ts";
import type { Cache } from "./cache.ts";
import { type Observed, type StatusUpdate, updated } from "./conditions.ts";
import type { Recorder } from "./events.ts";

const ATTEMPTS = 8;

/** The one way that any controller writes a status. */
export class StatusWriter<T extends Observed> {
  constructor(readonly cache: Cache<T>, readonly record: Recorder, readonly clock: Clock) {}

  /**
   * Writes the difference, on this version of the object only, then records the update's Events.
   * An update that changes nothing is not sent.
   */
  async write(object: T, update: StatusUpdate<T>, signal: AbortSignal): Promise<T> {
    const status = mergePatch(object.status, updated(object, update, this.clock.now()).status);
    if (status === undefined) return object;
    const stored = await this.cache.patchStatus(object, { status } as Patch<T>, signal);
    // The API server drops a write that its defaults undo.
    if (stored.metadata.resourceVersion === object.metadata.resourceVersion) return stored;
    for (const notice of update.events ?? []) this.record(stored, notice);
    return stored;
  }

  /**
   * Decides and writes until the write lands, for callers that no queue would retry. An update
   * that seems to change nothing is decided again on a live read, since the cache may lag.
   * Answers undefined when the object has gone.
   */
  async revise(
    key: string,
    decide: (object: T) => StatusUpdate<T> | undefined,
    signal: AbortSignal,
  ): Promise<T | undefined> {
    for (let attempt = 1, live = false;; attempt++) {
      const object: T | undefined = (live ? undefined : this.cache.get(key)) ??
        await this.cache.refresh(key, signal);
      const update = object && decide(object);
      if (!object || !update) return object;
      try {
        const stored: T = await this.write(object, update, signal);
        if (stored !== object || live) return stored;
        live = true;
      } catch (error) {
        if (isNotFound(error)) return undefined;
        if (!isConflict(error) || attempt >= ATTEMPTS) throw error;
      }
    }
  }
}
