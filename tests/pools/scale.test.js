import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MINUTE } from "../../lib/base/clock.ts";
import { STATES } from "../../lib/jumpstarter/pools/model/member.ts";
import { BATCH, scale } from "../../lib/jumpstarter/pools/model/scale.ts";
import { anExporter, names, NOW } from "./objects.js";

const BOUNDS = { floor: 0, ceiling: 4, buffer: 0, cooldown: 5 * MINUTE };
const member = (state, index) => ({ state, exporter: anExporter(`${state}${index}`) });
const membersIn = (states) => states.split(" ").filter(Boolean).map(member);
const LONG_AGO = NOW - 5 * MINUTE;

// deno-fmt-ignore
const cases = [
  ["leaves an unwanted pool empty", {}, "", {}, 0, []],
  ["fills the floor at once", { floor: 3 }, "leased", {}, 2, []],
  ["keeps a buffer beside leased members", { buffer: 2 }, "leased idle", {}, 1, []],
  ["counts a starting member as warm", { buffer: 1 }, "starting", {}, 0, []],
  ["does not count a disabled or offline member as warm", { buffer: 1 }, "disabled offline", {}, 1, []],
  ["makes one member for one lease", {}, "", { demand: 1 }, 1, []],
  ["makes no second member while the first starts", {}, "starting", { demand: 1 }, 0, []],
  ["makes twenty members for twenty leases", { ceiling: Infinity }, "", { demand: 20 }, 20, []],
  ["adds the buffer to the demand", { buffer: 1 }, "starting", { demand: 2 }, 2, []],
  ["stops at the ceiling", {}, "leased", { demand: 20 }, 3, []],
  ["grows in batches", { ceiling: Infinity, floor: 500 }, "", {}, BATCH, []],
  ["waits for a draining member to make room", { ceiling: 1, floor: 1 }, "draining", {}, 0, []],
  ["replaces a used member early if there is room", { floor: 1 }, "used", {}, 1, []],
  ["does not count a retained member towards the floor", { floor: 1 }, "retained", {}, 1, []],
  ["keeps a new surplus", {}, "idle idle", {}, 0, []],
  ["removes one member after a cooldown", {}, "idle idle", { surplusSince: LONG_AGO }, 0, ["idle0"]],
  ["removes a starting member before an idle one", { buffer: 1 }, "idle starting", { surplusSince: LONG_AGO }, 0, ["starting1"]],
  ["removes a whole surplus without a cooldown", { cooldown: 0, floor: 1 }, "idle idle idle", {}, 0, ["idle0", "idle1"]],
  ["drains down to a lowered ceiling, the least useful first", { ceiling: 2 }, "idle starting leased offline", {}, 0, ["offline3", "starting1"]],
  ["leaves leased, disabled and retained members above the ceiling", { ceiling: 1 }, "leased disabled retained", {}, 0, []],
];
for (const [behavior, bounds, states, load, create, remove] of cases) {
  Deno.test(`scale() ${behavior}`, () => {
    const members = membersIn(states);
    const scaling = scale({ ...BOUNDS, ...bounds }, { members, demand: 0, ...load }, NOW);
    assert.deepEqual([scaling.create, names(scaling.remove)], [create, remove]);
  });
}

Deno.test("scale() times a surplus from its start, and again from each removal", () => {
  const timing = (surplusSince, states = "idle idle") => {
    const scaling = scale(BOUNDS, { members: membersIn(states), demand: 0, surplusSince }, NOW);
    return [scaling.surplusSince, scaling.wakeAt];
  };
  assert.deepEqual(timing(undefined), [NOW, NOW + 5 * MINUTE]);
  assert.deepEqual(timing(NOW - MINUTE), [NOW - MINUTE, NOW + 4 * MINUTE]);
  assert.deepEqual(timing(LONG_AGO), [NOW, NOW + 5 * MINUTE]);
  assert.deepEqual(timing(Infinity), [NOW, NOW + 5 * MINUTE]);
  assert.deepEqual(timing(LONG_AGO, "leased"), [undefined, Infinity]);
});

const pools = fc.record({
  bounds: fc.record({
    floor: fc.nat(60),
    buffer: fc.nat(10),
    ceiling: fc.oneof(fc.constant(Infinity), fc.integer({ min: 1, max: 60 })),
    cooldown: fc.constantFrom(0, MINUTE),
  }).map((bounds) => ({
    ...bounds,
    floor: Math.min(bounds.floor, bounds.ceiling),
    buffer: Math.min(bounds.buffer, bounds.ceiling),
  })),
  members: fc.array(fc.constantFrom(...STATES), { maxLength: 50, size: "max" })
    .map((states) => states.map(member)),
  demand: fc.nat(40),
  surplusSince: fc.constantFrom(undefined, NOW, LONG_AGO),
});

function property(behavior, check) {
  Deno.test(`scale() ${behavior}`, async () => {
    await fc.assert(fc.property(pools, ({ bounds, ...load }) => check(bounds, load)), {
      seed: 3,
      numRuns: 400,
    });
  });
}

const count = (members, ...states) => members.filter(({ state }) => states.includes(state)).length;

property("never grows past the ceiling, nor grows and shrinks at once", (bounds, load) => {
  const { create, remove } = scale(bounds, load, NOW);
  if (create === 0) return;
  assert.ok(load.members.length + create <= bounds.ceiling);
  assert.deepEqual(remove, []);
});

property("never removes a member that is leased or that someone is keeping", (bounds, load) => {
  assert.equal(count(scale(bounds, load, NOW).remove, "leased", "disabled", "retained"), 0);
});

property("goes below the floor only to get under the ceiling", (bounds, load) => {
  const { remove } = scale(bounds, load, NOW);
  const left = load.members.length - count(load.members, "draining", "used") - remove.length;
  const serving = left - count(load.members, "retained");
  assert.ok(remove.length === 0 || serving >= bounds.floor || left >= bounds.ceiling);
});

property("settles, moving one way only, on the least that meets every bound", (bounds, load) => {
  let members = load.members.filter(({ state }) => state !== "draining" && state !== "used");
  let { surplusSince } = load;
  const moves = new Set();
  for (let now = NOW, passes = 0;; passes++) {
    assert.ok(passes < 120, "it does not settle");
    const scaling = scale(bounds, { members, demand: load.demand, surplusSince }, now);
    const { create, remove, wakeAt } = scaling;
    if (create === 0 && remove.length === 0 && wakeAt === Infinity) break;
    if (create > 0) moves.add("up");
    if (remove.length > 0) moves.add("down");
    const made = Array.from({ length: create }, (_, index) => member("idle", `${passes}.${index}`));
    members = [...members.filter((each) => !remove.includes(each)), ...made];
    surplusSince = scaling.surplusSince;
    if (wakeAt < Infinity) now = wakeAt;
  }
  const spare = count(members, "idle", "starting", "cleaning", "failed") - load.demand -
    bounds.buffer;
  const aboveFloor = members.length - count(members, "retained") - bounds.floor;
  const least = Math.min(spare, aboveFloor);
  assert.ok(moves.size <= 1, "it both grew and shrank");
  assert.ok(least === 0 || (least < 0 && members.length >= bounds.ceiling));
  const kept = count(members, "leased", "disabled", "retained");
  assert.ok(members.length <= Math.max(bounds.ceiling, kept));
});
