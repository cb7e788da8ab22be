import assert from "node:assert/strict";
import { Fit } from "../../lib/http2/window.ts";

const cases = [
  ["stays narrow for a near peer", [0.3, 0.3, 2], [512, 512, 512]],
  ["widens in steps for a far one, up to 8 MiB", [50, 50, 50, 50, 50], [
    1024,
    2048,
    4096,
    8192,
    8192,
  ]],
  ["takes no queue for distance", [1, 100, 100], [512, 512, 512]],
  ["narrows again after a slow first answer", [30, 30, 1], [1024, 2048, 512]],
];
for (const [behavior, roundTrips, kibibytes] of cases) {
  Deno.test(`a window ${behavior}`, () => {
    const fit = new Fit();
    assert.deepEqual(roundTrips.map((time) => (fit.timed(time), fit.width / 1024)), kibibytes);
  });
}
