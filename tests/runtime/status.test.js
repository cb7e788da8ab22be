import assert from "node:assert/strict";
import { HOUR } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { formatTime } from "../../lib/base/time.ts";
import { KubeEvent } from "../../lib/gen/builtin.ts";
import { Client } from "../../lib/gen/jumpstarter.ts";
import { isConflict } from "../../lib/kube/errors.ts";
import { normal, verdict, warning } from "../../lib/runtime/conditions.ts";
import { isWrite } from "../support/faults.ts";
import { eventually } from "../support/wait.ts";
import { aReplica, named } from "./support.js";

/** A status writer for Client `a`, on a cache that no watch feeds. */
async function aWriter() {
  const replica = await aReplica({ frozen: true });
  const { runtime, namespace, direct, faults } = replica;
  const cache = runtime.cache(Client, namespace);
  const writer = runtime.status(cache, "tests");
  await cache.create(named("a"), NEVER);
  faults.forget();
  const listEvents = async () => (await direct(KubeEvent).list({}, NEVER)).items;
  return Object.assign(replica, {
    cache,
    writer,
    listEvents,
    write: (update) => writer.write(cache.get("a"), update, NEVER),
    record: (notice) => runtime.events.recorder("tests")(cache.get("a"), notice),
    flushEvents: () => runtime.events.run(AbortSignal.abort()).then(listEvents),
  });
}

const ready = (holds, message = "") => ({ conditions: [verdict("Ready", holds, "Test", message)] });

Deno.test("the writer stamps generations, and moves a transition time only on a flip", async () => {
  await using lab = await aWriter();
  const { clock, cache, write } = lab;
  const began = formatTime(clock.now());
  const summary = ({ status: { observedGeneration, conditions: [condition] } }) => [
    observedGeneration,
    condition.observedGeneration,
    condition.lastTransitionTime,
  ];
  assert.deepEqual(summary(await write(ready(false, "one"))), [1, 1, began]);
  clock.advance(HOUR);
  await cache.patch(cache.get("a"), { spec: { username: "dev" } }, NEVER);
  const withheld = await write({ ...ready(false, "two"), observed: false });
  assert.deepEqual(summary(withheld), [1, 2, began]);
  assert.deepEqual(summary(await write(ready(true))), [2, 2, formatTime(clock.now())]);
});

Deno.test("an update keeps what it leaves out, removes what it names, and is sent once", async () => {
  await using lab = await aWriter();
  const [one, two, three] = ["One", "Two", "Three"].map((type) => verdict(type, true, "Test", ""));
  await lab.write({ fields: { endpoint: "x", credential: { name: "s" } }, conditions: [one, two] });
  const update = {
    fields: { endpoint: undefined },
    conditions: [{ ...three, message: `a${"😀".repeat(20_000)}` }],
    without: ["One"],
  };
  for (let pass = 0; pass < 3; pass++) {
    await lab.write(update);
    lab.clock.advance(HOUR);
  }
  const { status } = await lab.direct(Client).get("a", NEVER);
  assert.deepEqual([status.endpoint, status.credential], [undefined, { name: "s" }]);
  assert.deepEqual(status.conditions.map(({ type }) => type), ["Two", "Three"]);
  assert.equal(lab.faults.writes().length, 2);
});

Deno.test("Events follow only a write that changed something", async () => {
  await using lab = await aWriter();
  const write = (fields, reason) => lab.write({ fields, events: [normal(reason, "text")] });
  await lab.direct(Client).patchStatus("a", { status: { endpoint: "theirs" } }, NEVER);
  await assert.rejects(write({ endpoint: "ours" }, "Stale"), isConflict);
  await write({ credential: {} }, "Written");
  await write({ credential: {} }, "Defaulted");
  await write({ endpoint: "theirs" }, "Unchanged");
  const events = await lab.flushEvents();
  assert.deepEqual(events.map(({ reason }) => reason), ["Written"]);
  assert.equal(events[0].involvedObject.uid, lab.cache.get("a").metadata.uid);
});

Deno.test("revise() loses no racing update, and trusts a cached no-op only after a live read", async () => {
  await using lab = await aWriter();
  const { writer, direct, faults } = lab;
  const append = ({ status }) => ({ fields: { endpoint: `${status?.endpoint ?? ""}x` } });
  await Promise.all([1, 2, 3, 4].map(() => writer.revise("a", append, NEVER)));
  assert.equal((await direct(Client).get("a", NEVER)).status.endpoint, "xxxx");

  await direct(Client).patchStatus("a", { status: { endpoint: "theirs" } }, NEVER);
  await writer.revise("a", () => ({ fields: { endpoint: "xxxx" } }), NEVER);
  assert.equal((await direct(Client).get("a", NEVER)).status.endpoint, "xxxx");

  const conflicts = faults.answer(isWrite, 409);
  await assert.rejects(writer.revise("a", append, NEVER), isConflict);
  conflicts.end();
  await direct(Client).delete("a", NEVER);
  assert.equal(await writer.revise("a", append, NEVER), undefined);
});

Deno.test("Events are listed in order, cut to size, and counted when they repeat", async () => {
  await using lab = await aWriter();
  for (const reason of ["C", "A", "B", "A", "A"]) lab.record(warning(reason, "é".repeat(600)));
  const events = await lab.flushEvents();
  assert.deepEqual(events.map(({ reason, count }) => reason + count), ["C1", "A3", "B1"]);
  assert.equal(events[0].message, `${"é".repeat(512)}...`);
});

Deno.test("a refused Event is dropped, and one that has expired starts again", async () => {
  await using lab = await aWriter();
  lab.tasks.spawn((signal) => lab.runtime.events.run(signal));
  lab.faults.answer(isWrite, 500, { times: 1 });
  lab.record(normal("Refused", "text"));
  for (let round = 0; round < 2; round++) {
    lab.record(normal("Again", "text"));
    const [event] = await eventually(async () => {
      const events = await lab.listEvents();
      assert.deepEqual(events.map(({ reason, count }) => reason + count), ["Again1"]);
      return events;
    });
    await lab.direct(KubeEvent).delete(event.metadata.name, NEVER);
  }
});

Deno.test("an API server that does not answer holds up the stop for two seconds only", async () => {
  await using lab = await aWriter();
  const held = lab.faults.hold(isWrite);
  for (const reason of ["A", "B"]) lab.record(normal(reason, "text"));
  const flushed = lab.flushEvents();
  await eventually(() => assert.equal(held.hits, 1));
  lab.clock.advance(2000);
  assert.deepEqual([await flushed, held.hits], [[], 1]);
});
