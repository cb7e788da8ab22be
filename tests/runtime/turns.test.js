import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { Client } from "../../lib/gen/jumpstarter.ts";
import { isConflict } from "../../lib/kube/errors.ts";
import { isWrite } from "../support/faults.ts";
import { eventually } from "../support/wait.ts";
import { aReplica, named } from "./support.js";

/** `rename` always writes on the first version of a Client, through a cache that no watch feeds. */
async function aClient() {
  const replica = await aReplica({ frozen: true });
  const cache = replica.runtime.cache(Client, replica.namespace);
  await cache.create({ ...named("a"), spec: { username: "first" } }, NEVER);
  const first = cache.get("a");
  replica.faults.forget();
  const rename = (username) => cache.patch(first, { spec: { username } }, NEVER);
  return Object.assign(replica, { rename, username: () => cache.get("a").spec.username });
}

Deno.test("of several writes on one version, only the one that lands is sent", async () => {
  await using lab = await aClient();
  const [, ...refused] = await Promise.allSettled(["one", "two", "three"].map(lab.rename));
  assert.deepEqual(refused.map(({ reason }) => isConflict(reason)), [true, true]);
  await assert.rejects(lab.rename("later"), isConflict);
  assert.equal(lab.username(), "one");
  assert.equal(lab.faults.requests().length, 1);
});

Deno.test("a write that fails or changes nothing leaves the version to the next", async () => {
  await using lab = await aClient();
  lab.faults.answer(isWrite, 409, { times: 1 });
  const results = await Promise.allSettled(["refused", "first", "three"].map(lab.rename));
  assert.deepEqual(results.map(({ status }) => status), ["rejected", "fulfilled", "fulfilled"]);
  assert.equal(lab.username(), "three");
});

Deno.test("a write that hangs is overtaken, and the API server then refuses it", async () => {
  await using lab = await aClient();
  const hold = lab.faults.hold(isWrite, { times: 1 });
  const hung = lab.rename("hung");
  await eventually(() => assert.equal(hold.hits, 1));
  await lab.rename("two");
  hold[Symbol.dispose]();
  await assert.rejects(hung, isConflict);
  assert.equal(lab.username(), "two");
});
