import assert from "node:assert/strict";
import { Arrivals } from "../../lib/jumpstarter/model/arrivals.ts";

Deno.test("one who waits is excused, and everyone is for as long as a crowd does", () => {
  const arrivals = new Arrivals();
  const excused = (now) => ["board-0", "absent"].map((name) => arrivals.excusedUntil(name, now));
  for (let n = 0; n < 99; n++) arrivals.add(`board-${n}`);
  assert.deepEqual(excused(1), [1, -Infinity]);
  arrivals.add("the hundredth");
  assert.deepEqual(excused(2), [2, 2]);
  arrivals.delete("board-1", 3);
  arrivals.delete("board-2", 4);
  assert.deepEqual(excused(5), [5, 3]);
});
