import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DAY, HOUR, MINUTE, SECOND } from "../../lib/base/clock.ts";
import { csvLine, safeJson, table } from "../../lib/cli/reports/table.ts";
import { stateOf } from "../../lib/jumpstarter/dashboard/model/rows.ts";
import { seriesOf } from "../../lib/jumpstarter/history/model/series.ts";
import { describeSpan, parseSpan } from "../../lib/jumpstarter/history/model/span.ts";
import { stintOf } from "../../lib/jumpstarter/history/model/stint.ts";
import { Tally } from "../../lib/jumpstarter/history/model/usage.ts";

const PERIOD = { from: 10 * HOUR, to: 20 * HOUR };
const ARM = { board: "arm" };
const hours = (count) => count === undefined ? undefined : count * HOUR;
const board = (name, created = 0, labels = ARM) => ({ name, labels, created: hours(created) });
const stint = (board, began, ended, { asked = began, client = "ci", labels = ARM } = {}) => ({
  board,
  client,
  labels,
  asked: hours(asked),
  began: hours(began),
  ended: hours(ended),
});

/** Each expected row is [name, leases, hours, utilisation, longest wait, unserved]. */
const tallies = [
  ["lists an idle board", "exporter", [board("a")], [], [["a", 0, 0, 0, null, 0]]],
  ["counts only the hours inside the period", "exporter", [board("a")], [
    stint("a", 1, 2),
    stint("a", 8, 12, { asked: 7 }),
  ], [["a", 1, 2, 0.2, null, 0]]],
  ["counts a running lease up to now", "exporter", [board("a")], [
    stint("a", 15, undefined, { asked: 14 }),
  ], [["a", 1, 5, 0.5, 3600, 0]]],
  ["measures a new board from its creation", "exporter", [board("a", 16)], [stint("a", 17, 19)], [[
    "a",
    1,
    2,
    0.5,
    0,
    0,
  ]]],
  ["measures a restored board over the whole period", "exporter", [board("a", 19)], [
    stint("a", 12, 14),
  ], [["a", 1, 2, 0.2, 0, 0]]],
  ["gives no utilisation for a board that has gone", "exporter", [], [stint("a", 12, 14)], [[
    "a",
    1,
    2,
    null,
    0,
    0,
  ]]],
  ["adds recycled members to their label", { label: "board" }, [board("new", 16)], [
    stint("m1", 10, 12),
    stint("m2", 12, 16),
  ], [["arm", 2, 6, 0.6, 0, 0]]],
  ["takes no inherited property for a label", { label: "constructor" }, [board("a")], [], [[
    "(none)",
    0,
    0,
    0,
    null,
    0,
  ]]],
  ["gives each client its share of the lab", "client", [board("a"), board("b")], [
    stint("a", 10, 11),
    stint("b", 10, 15, { client: "dev" }),
  ], [["dev", 1, 5, 0.25, 0, 0], ["ci", 1, 1, 0.05, 0, 0]]],
  ["counts who gave up, but no cancelled booking", { label: "board" }, [], [
    stint(undefined, undefined, 12, { asked: 11 }),
    stint(undefined, undefined, 12, { asked: 30 }),
  ], [["arm", 0, 0, null, null, 1]]],
];
for (const [behaviour, by, boards, stints, expected] of tallies) {
  Deno.test(`a tally ${behaviour}`, () => {
    const tally = new Tally(PERIOD, by, boards);
    for (const one of stints) tally.add(one);
    const rows = tally.report().rows.map((
      row,
    ) => [row.name, row.leases, row.hours, row.utilisation, row.waitMaxSeconds, row.unserved]);
    assert.deepEqual(rows, expected);
  });
}

Deno.test("a tally's percentiles are waits that happened", () => {
  const tally = new Tally(PERIOD, "client", []);
  for (let wait = 100; wait >= 1; wait--) {
    tally.add({ ...stint("a", 12, 13), asked: 12 * HOUR - wait * SECOND });
  }
  const { waitMedianSeconds, waitP95Seconds, waitMaxSeconds } = tally.report().total;
  assert.deepEqual([waitMedianSeconds, waitP95Seconds, waitMaxSeconds], [50, 95, 100]);
});

Deno.test("a chart's steps average to the table's utilisation", async () => {
  const edges = fc.uniqueArray(fc.integer({ min: 0, max: 2000 }), { maxLength: 20 });
  await fc.assert(
    fc.property(edges, (edges) => {
      const times = edges.map((edge) => edge / 100).sort((a, b) => a - b);
      const stints = times.flatMap((time, at) => at % 2 ? [] : [stint("a", time, times[at + 1])]);
      const tally = new Tally(PERIOD, "exporter", [board("a")]);
      for (const one of stints) tally.add(one);
      const { utilisation } = seriesOf(stints, tally.lives, PERIOD, 7);
      const mean = utilisation.reduce((sum, share) => sum + share) / 7;
      assert.ok(Math.abs(mean - tally.report().total.utilisation) < 1e-3);
    }),
    { seed: 9 },
  );
});

Deno.test("a lease waits from its creation, or from its booked start", () => {
  const at = (hour) => hour && new Date(hour * HOUR).toISOString();
  const asked = (created, booked) =>
    stintOf({
      metadata: { creationTimestamp: at(created) },
      spec: { selector: {}, clientRef: {}, beginTime: at(booked) },
      status: { beginTime: at(5), exporterRef: { name: "a" } },
    }).asked / HOUR;
  assert.deepEqual([asked(2), asked(2, 4), asked(3, 1), asked(9), asked(9, 4)], [2, 4, 3, 5, 4]);
});

Deno.test("lengths of time are read with days and weeks, and written in two units", () => {
  const read = {
    "30d": 30 * DAY,
    "2w": 14 * DAY,
    "1d12h": 36 * HOUR,
    "1.5d": 36 * HOUR,
    " 90m ": 90 * MINUTE,
  };
  for (const [text, span] of Object.entries(read)) assert.equal(parseSpan(text, "--since"), span);
  for (const text of ["", "0d", "-1h", "30", "1d-1h", "1y", "d", "999999999d"]) {
    assert.throws(() => parseSpan(text, "--since"), /--since must be a length of time/, text);
  }
  const spans = [-SECOND, 59.6 * SECOND, 61 * SECOND, 2 * HOUR + 5 * SECOND, 76 * HOUR];
  assert.deepEqual(spans.map(describeSpan), ["0s", "1m", "1m 1s", "2h", "3d 4h"]);
});

Deno.test("a board's status names what matters most about it", () => {
  const holding = (...types) => types.map((type) => ({ type, status: "True" }));
  const up = { conditions: holding("Online", "Registered") };
  const ill = { conditions: holding("Quarantined") };
  const leaseRef = { name: "x" };
  const member = { ownerReferences: [{ kind: "ExporterSet", name: "set", controller: true }] };
  const cases = [
    ["free", up],
    ["leased", { ...up, leaseRef }],
    ["leased", { ...up, leaseRef }, { enabled: false }],
    ["preparing", { ...up, handover: {} }],
    ["preparing", {}, {}, member],
    ["offline", { lastSeen: "2020-01-01T00:00:00Z" }, {}, member],
    ["offline", { ...up, leaseRef, connection: { closed: true } }],
    ["offline", undefined],
    ["quarantined", ill],
    ["disabled", ill, { enabled: false }],
  ];
  const states = cases.map(([, status, spec, metadata = {}]) =>
    stateOf({ metadata, spec, status })
  );
  assert.deepEqual(states, cases.map(([state]) => state));
});

Deno.test("users' text stays text in a spreadsheet", () => {
  const cells = ["=1+1", " @x", "-2", "+3", 'a,"b"', "a\r\nb", "plain", -2, null];
  assert.equal(csvLine(cells), `'=1+1,' @x,'-2,'+3,"a,""b""",a  b,plain,-2,`);
});

Deno.test("users' text stays text in a terminal", () => {
  const text = "\x1b[2J\x9b\u202e\n";
  assert.deepEqual(table({ width: 80, colour: false }, [[`a${text}b`]]), ["a [2J   b"]);
  assert.match(safeJson(text), /^[ -~]+$/);
  assert.equal(JSON.parse(safeJson(text)), text);
});

Deno.test("a table is aligned, and cut to the screen", () => {
  const rows = [["a", "1", "a long remark"], ["long", "100", "short"]];
  assert.deepEqual(table({ width: 18, colour: false }, rows), [
    "a     1    a long…",
    "long  100  short",
  ]);
  assert.deepEqual(table({ width: 80, colour: false }, rows, 1), [
    "a       1  a long remark",
    "long  100          short",
  ]);
});
