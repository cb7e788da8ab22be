import { Backoff } from "../../base/backoff.ts";
import { type Clock, SECOND } from "../../base/clock.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { logger } from "../../base/log.ts";
import { ApiError, isConflict, isTransient, retryAfter } from "../../kube/errors.ts";

const log = logger("identity");

/**
 * Repeats a step of start-up while the cluster is at fault, or another replica wrote first.
 * `goal` completes "Cannot ...".
 */
export async function insist<T>(
  goal: string,
  step: () => Promise<T>,
  clock: Clock,
  signal: AbortSignal,
): Promise<T> {
  const backoff = new Backoff({ first: 20, longest: 5 * SECOND }, clock);
  while (true) {
    signal.throwIfAborted();
    try {
      return await step();
    } catch (error) {
      if (!isTransient(error)) {
        if (!(error instanceof ApiError)) throw error;
        throw new UserError(
          `Cannot ${goal} (${messageOf(error)}); check that the namespace exists and that this ` +
            "account has the Helm chart's roles.",
        );
      }
      if (!isConflict(error)) log.warn("start-up is waiting for the cluster", { goal, error });
      await backoff.pause(signal, retryAfter(error));
    }
  }
}
