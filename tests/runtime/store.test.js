import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Store } from "../../lib/runtime/store.ts";

const newStore = () => new Store((object) => object.metadata.name);
const anObject = (name, version, more) => ({
  metadata: { name, uid: name, resourceVersion: `${version}` },
  ...more,
});
const versionOf = (object) => Number(object.metadata.resourceVersion);

const steps = fc.array(
  fc.record({
    action: fc.constantFrom(
      "write",
      "write",
      "delete",
      "read",
      "answer",
      "event",
      "list",
      "relist",
    ),
    name: fc.constantFrom("a", "b"),
    selected: fc.nat(3).map(Boolean),
    own: fc.nat(3).map(Boolean),
  }),
  { maxLength: 40, size: "max" },
);

/** Plays a history to a store, with the watch, lists and answers each late by its own amount. */
function play(history) {
  const store = newStore();
  const truth = new Map();
  const shown = new Map();
  const answers = [];
  let version = 0;
  let events = [];
  let list;
  store.subscribe((after, _, name) => {
    if (!after) return;
    assert.ok(versionOf(after) > (shown.get(name) ?? 0), `${name} went back in time`);
    shown.set(name, versionOf(after));
  });
  const selection = () => [...truth.values()].filter((object) => object.selected);
  const answer = (object) => answers.push(() => store.learn(object, object.selected));
  const actions = {
    write({ name, selected, own }) {
      const before = truth.get(name);
      const object = anObject(name, ++version, { selected });
      object.metadata.uid = before?.metadata.uid ?? `${version}`;
      truth.set(name, object);
      if (selected || before?.selected) events.push(object);
      if (own) answer(object);
    },
    delete({ name, own }) {
      const object = truth.get(name);
      if (!truth.delete(name)) return;
      const metadata = { ...object.metadata, resourceVersion: `${++version}` };
      if (object.selected) events.push({ metadata, selected: false });
      if (own) answers.push(() => store.bury(object));
    },
    read: ({ name }) => truth.has(name) && answer(truth.get(name)),
    answer: ({ own }) => (own ? answers.shift() : answers.pop())?.(),
    event: () => !list && events.length > 0 && store.observe(events[0], events.shift().selected),
    list() {
      list = [selection(), `${version}`];
      events = [];
    },
    relist() {
      if (list) store.replace(...list);
      list = undefined;
    },
  };
  for (const step of history) actions[step.action](step);
  actions.relist();
  while (events.length > 0) actions.event();
  while (answers.length > 0) answers.pop()();
  assert.deepEqual(new Set(store.values()), new Set(selection()));
}

Deno.test("a store never goes back in time and ends up right, however late its news is", async () => {
  await fc.assert(fc.property(steps, play), { seed: 1, numRuns: 4000 });
});

Deno.test("a name that was used and deleted twice stays gone while the watch catches up", () => {
  const store = newStore();
  const [first, second] = [1, 3].map((version) => {
    return { metadata: { name: "a", uid: `${version}`, resourceVersion: `${version}` } };
  });
  for (const object of [first, second]) {
    store.learn(object, true);
    store.bury(object);
  }
  store.replace([], "0");
  store.observe(first, true);
  assert.equal(store.size, 0);
});

Deno.test("a list from a restored etcd replaces newer objects", () => {
  const store = newStore();
  store.replace([anObject("a", 90), anObject("b", 100)], "100");
  store.replace([anObject("a", 5)], "9");
  assert.deepEqual([...store.values()], [anObject("a", 5)]);
});

Deno.test("an index follows changes, and is current when later listeners run", () => {
  const store = newStore();
  store.observe(anObject("a", 1, { tags: ["x", "y"] }), true);
  const index = store.index(({ tags }) => tags);
  const sizes = [];
  const subscription = store.follow(() => sizes.push([index.get("x").size, index.get("y").size]));
  store.observe(anObject("b", 2, { tags: ["x"] }), true);
  store.observe(anObject("a", 3, { tags: ["y"] }), true);
  store.observe(anObject("a", 4), false);
  subscription[Symbol.dispose]();
  store.observe(anObject("b", 5), false);
  assert.deepEqual(sizes, [[1, 1], [2, 1], [1, 1], [1, 0]]);
});

Deno.test("an object that makes a listener throw fails alone", () => {
  const store = newStore();
  const index = store.index(({ spec }) => [spec.owner]);
  const told = [];
  store.subscribe((_after, _before, key) => told.push(key));
  store.replace([anObject("bad", 1), anObject("good", 2, { spec: { owner: "ci" } })], "2");
  assert.deepEqual([told, index.get("ci").size], [["bad", "good"], 1]);
});
