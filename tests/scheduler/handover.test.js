import assert from "node:assert/strict";
import { MINUTE, SECOND } from "../../lib/base/clock.ts";
import { formatTime } from "../../lib/base/time.ts";
import { handOver } from "../../lib/jumpstarter/model/feed.ts";
import { anExporter, NOW } from "../support/model.ts";

Deno.test("a board whose hook has just failed is kept back until its late release has passed", () => {
  const handover = { lease: "old", since: formatTime(NOW) };
  const clears = (current, now) => {
    const exporter = anExporter("a", {
      status: { handover, hookFailures: { count: 1, message: "", current } },
    });
    const { update, wakeAt } = handOver(exporter, { believes: "free", told: "old" }, {
      handoverTimeout: MINUTE,
    }, now);
    return update ? now : wakeAt;
  };
  assert.equal(clears(true, NOW + SECOND), NOW + 3 * SECOND);
  assert.equal(clears(true, NOW + 4 * SECOND), NOW + 4 * SECOND);
  assert.equal(clears(undefined, NOW), NOW);
});
