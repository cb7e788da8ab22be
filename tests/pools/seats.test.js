import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { freeNames } from "../../lib/jumpstarter/pools/model/seats.ts";
import { eventually } from "../support/wait.ts";
import { loneSet } from "./bed.js";
import { aSet } from "./objects.js";

const none = () => false;

Deno.test("a set has as many names as its ceiling, wherever the search starts", () => {
  const set = aSet({ maxReplicas: 5000 });
  const names = [0, 0.4, 0.9999].flatMap((start) => freeNames(set, 6000, none, start));
  assert.equal(names.length, 15000);
  assert.equal(new Set(names).size, 5000);
  assert.deepEqual(names.filter((name) => !/^test-set-[a-z0-9]{5}$/.test(name)), []);
});

Deno.test("a name that is taken is not offered", () => {
  const set = aSet({ maxReplicas: 3 });
  const [first, second, third] = freeNames(set, 3, none, 0);
  assert.deepEqual(freeNames(set, 3, (name) => name === second, 0), [first, third]);
});

Deno.test("a set with no ceiling and a long name gets names that fit a label", () => {
  const names = freeNames(aSet({ maxReplicas: 0 }, { name: "x".repeat(63) }), 32, none, 0.9999999);
  assert.equal(new Set(names).size, 32);
  assert.ok(names.every((name) => name.length === 63));
});

Deno.test("a member waits quietly for the Pod of the last one that had its name", async () => {
  await using bed = await loneSet({ minReplicas: 1, maxReplicas: 1 });
  const [old] = await bed.bringUp(...await bed.exactly(1));
  const { name } = old.metadata;
  const pod = await bed.pods.patch(name, { metadata: { finalizers: ["example.com/slow"] } }, NEVER);
  await bed.exporters.delete(name, NEVER);
  const [member] = await bed.exactly(1, bed.exporters, [old]);
  assert.equal(member.metadata.name, name);
  await bed.issueToken(member, "second-token");
  await eventually(() => assert.ok(bed.faults.requests(/POST .*\/pods/).at(-1).status === 409));
  await bed.pods.patch(name, { metadata: { finalizers: null } }, NEVER);
  await bed.exactly(1, bed.pods, [pod]);
  assert.deepEqual(await bed.events(/Degraded/), []);
});
