import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { SEAT } from "../../lib/jumpstarter/pools/model/names.ts";
import { freeSeats } from "../../lib/jumpstarter/pools/model/seats.ts";
import { eventually } from "../support/wait.ts";
import { loneSet } from "./bed.js";
import { aSet } from "./objects.js";

const none = () => false;

const namesOf = (set, count, members = [], exists = none) =>
  freeSeats(set, count, members, exists).map(({ name }) => name);

Deno.test("a set has as many names as its ceiling", () => {
  const names = namesOf(aSet({ maxReplicas: 5000 }), 6000);
  assert.deepEqual([names.length, new Set(names).size], [5000, 5000]);
  assert.deepEqual(names.filter((name) => !/^test-set-[a-z0-9]{5}$/.test(name)), []);
});

Deno.test("neither a name nor a seat that is taken is offered, whatever the round", () => {
  const set = aSet({ maxReplicas: 3 });
  const [first, second, third] = namesOf(set, 3);
  assert.deepEqual(namesOf(set, 3, [], (name) => name === second), [first, third]);
  const seated = { metadata: { name: second, annotations: { [SEAT]: "1" } } };
  const later = freeSeats({ ...set, status: { nameRound: 1 } }, 3, [seated], none);
  assert.deepEqual(later.map(({ number }) => number), [0, 2]);
  assert.ok(later.every(({ name }) => name !== first && name !== third));
});

Deno.test("a set with no ceiling and a long name gets names that fit a label", () => {
  const names = namesOf(aSet({ maxReplicas: 0 }, { name: "x".repeat(63) }), 32);
  assert.equal(new Set(names).size, 32);
  assert.ok(names.every((name) => name.length === 63));
});

Deno.test("a set's only member is replaced by one of another name", async () => {
  await using bed = await loneSet({ minReplicas: 1, maxReplicas: 1 });
  const [old] = await bed.bringUp(...await bed.exactly(1));
  await bed.exporters.delete(old.metadata.name, NEVER);
  const [member] = await bed.exactly(1, bed.exporters, [old]);
  assert.notEqual(member.metadata.name, old.metadata.name);
});

Deno.test("a member waits quietly for the Pod of the last one that had its name", async () => {
  await using bed = await loneSet({ minReplicas: 1, maxReplicas: 1 });
  const [old] = await bed.bringUp(...await bed.exactly(1));
  const { name } = old.metadata;
  const pod = await bed.pods.patch(name, { metadata: { finalizers: ["example.com/slow"] } }, NEVER);
  // The round stays where it was, as it does while the lock is contested.
  await eventually(async () => {
    await bed.sets.patchStatus("test-set", { status: { nameRound: null } }, NEVER);
    const { metadata } = await bed.sets.patch(
      "test-set",
      { spec: { scaleDownCooldown: "9m" } },
      NEVER,
    );
    const { status } = await bed.sets.get("test-set", NEVER);
    assert.deepEqual([status.observedGeneration, status.nameRound], [
      metadata.generation,
      undefined,
    ]);
  });
  await bed.exporters.delete(name, NEVER);
  const [member] = await bed.exactly(1, bed.exporters, [old]);
  assert.equal(member.metadata.name, name);
  await bed.issueToken(member, "second-token");
  await eventually(() => assert.ok(bed.faults.requests(/POST .*\/pods/).at(-1).status === 409));
  await bed.pods.patch(name, { metadata: { finalizers: null } }, NEVER);
  await bed.exactly(1, bed.pods, [pod]);
  assert.deepEqual(await bed.events(/Degraded/), []);
});
