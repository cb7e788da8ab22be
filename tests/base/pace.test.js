import assert from "node:assert/strict";
import { Pace } from "../../lib/base/pace.ts";

/** The times at which rounds of 10 ms begin, when each is wanted at once. */
function starts(pace, now, rounds) {
  return Array.from({ length: rounds }, () => {
    const began = now;
    now = Math.max(began + 10, pace.worked(began, began + 10));
    return began;
  });
}

Deno.test("a Pace allows a burst, then its share, and a burst again after a rest", () => {
  const pace = new Pace(1 / 4, 20);
  assert.deepEqual(starts(pace, 0, 6), [0, 10, 20, 40, 80, 120]);
  assert.deepEqual(starts(pace, 10_000, 4), [10_000, 10_010, 10_020, 10_040]);
});
