import assert from "node:assert/strict";
import { isMet, summarise } from "../../bench/figures.ts";

const upTo100 = Array.from({ length: 101 }, (_, n) => 100 - n);

const summaries = [
  ["gives the middle of two samples", {}, [4, 2], [3, 2, 4]],
  ["leaves the outliers of many samples out of the spread", {}, upTo100, [50, 5, 95]],
  ["shows the whole range beside a percentile", { quantile: 0.99 }, upTo100, [99, 0, 100]],
  ["takes a single reading", {}, 7, [7, 7, 7]],
];
for (const [behavior, measure, samples, expected] of summaries) {
  Deno.test(`summarise() ${behavior}`, () => {
    const { value, low, high } = summarise(measure, samples);
    assert.deepEqual([value, low, high], expected);
  });
}

const both = { atMost: 15, ofPeer: { atMost: 0.1 } };
const verdicts = [
  ["passes a figure within both targets", both, 10, 200, true],
  ["fails one that misses only the ratio", both, 10, 50, false],
  ["fails one that misses its own target, with no peer", both, 16, undefined, false],
  ["withholds a pass that needs the peer", both, 10, undefined, undefined],
  ["fails a figure that is not a number", { atLeast: 1 }, NaN, undefined, false],
  ["has no verdict without a target", {}, 10, 200, undefined],
];
for (const [behavior, measure, rollcall, peer, expected] of verdicts) {
  Deno.test(`isMet() ${behavior}`, () => {
    const row = { rollcall: summarise(measure, rollcall), peer: summarise(measure, peer) };
    assert.equal(isMet(measure, row), expected);
  });
}
