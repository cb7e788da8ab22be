import { MINUTE } from "../../lib/base/clock.ts";
import { NEVER, sleep } from "../../lib/base/signal.ts";

/** Retries an asserting function and returns its value. At the deadline its last failure stands. */
export async function eventually<T>(
  check: () => T | Promise<T>,
  { timeout = MINUTE }: { timeout?: number } = {},
): Promise<T> {
  const deadline = performance.now() + timeout;
  for (let pause = 10;; pause = Math.min(pause * 1.5, 250)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
    await sleep(pause, NEVER);
  }
}
