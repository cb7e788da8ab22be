import { SECOND } from "../base/clock.ts";
import { unlessAborted } from "../base/signal.ts";
import type { Resource } from "../gen/resource.ts";
import { ApiError } from "../kube/errors.ts";

/** A write that hangs holds the next one up no longer than this. */
const PATIENCE = 2 * SECOND;

/**
 * Of the conditional writes on one version of an object, only one can land. So ours take turns,
 * and those after the one that landed get their conflict here, at no cost to the API server.
 */
export class Turns<T extends Resource> {
  /** Whether a write has moved the object past this version. */
  readonly #outdated = new WeakMap<T, Promise<boolean>>();

  take(object: T, write: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const { name, resourceVersion } = object.metadata;
    const earlier = this.#outdated.get(object);
    let outdated = false;
    const attempt = async (): Promise<T> => {
      outdated = earlier !== undefined && await unlessAborted(earlier, signal, PATIENCE) === true;
      if (outdated) throw new ApiError(409, "Conflict", `${object.kind} ${name} has just changed`);
      const stored = await write();
      outdated = stored.metadata.resourceVersion !== resourceVersion;
      return stored;
    };
    const result = attempt();
    this.#outdated.set(object, result.then(() => outdated, () => outdated));
    return result;
  }
}
