import assert from "node:assert/strict";
import { aborted, NEVER } from "../../lib/base/signal.ts";
import { CoordinationLease, KubeEvent } from "../../lib/gen/builtin.ts";
import { Client } from "../../lib/gen/jumpstarter.ts";
import { freePort } from "../../lib/local/ports.ts";
import { normal } from "../../lib/runtime/conditions.ts";
import { operate } from "../../lib/runtime/mod.ts";
import { eventually } from "../support/wait.ts";
import { aReplica, named } from "./support.js";

const anAddress = () => ({ hostname: "127.0.0.1", port: freePort() });

async function get({ port }, path) {
  const response = await fetch(`http://127.0.0.1:${port}${path}`);
  return { status: response.status, text: await response.text() };
}

const holderOf = async ({ direct }) =>
  (await direct(CoordinationLease).find("lock", NEVER))?.spec.holderIdentity;

Deno.test("an operator is ready after its caches and servers, and stops them in reverse", async () => {
  await using replica = await aReplica({ frozen: true });
  const { runtime, namespace, faults, direct } = replica;
  const [healthAddress, metricsAddress] = [anAddress(), anAddress()];
  const probes = async () => [
    (await get(healthAddress, "/healthz")).status,
    (await get(healthAddress, "/readyz")).status,
  ];
  const cache = runtime.cache(Client, namespace);
  const [serving, drained] = [Promise.withResolvers(), Promise.withResolvers()];
  const steps = [];
  const controller = {
    lock: "lock",
    async serve(ready, signal) {
      serving.resolve(ready);
      await aborted(signal);
      await drained.promise;
      steps.push("drained");
    },
    async lead(signal) {
      steps.push("leading");
      await aborted(signal);
      runtime.events.recorder("tests")(cache.get("late"), normal("Last", "words"));
      steps.push(`stopped while ${await holderOf(replica)} held the lock`);
    },
  };
  const listing = faults.hold(/clients/);
  const stop = new AbortController();
  const options = { leaderElect: true, healthAddress, metricsAddress };
  const running = operate(runtime, [controller], options, stop.signal);
  assert.deepEqual([await probes(), steps], [[200, 503], []]);
  listing.end();
  const ready = await serving.promise;
  assert.deepEqual(await probes(), [200, 503]);
  ready();
  await eventually(() => assert.deepEqual(steps, ["leading"]));
  assert.deepEqual(await probes(), [200, 200]);
  assert.match((await get(metricsAddress, "/metrics")).text, /^rollcall_leader\{lock="lock"\} 1$/m);
  assert.equal((await get(healthAddress, "/metrics")).status, 404);

  stop.abort();
  await direct(Client).create(named("late"), NEVER);
  await eventually(() => assert.ok(cache.get("late"), "caches live on while servers drain"));
  assert.deepEqual([await probes(), steps], [[200, 503], ["leading"]]);
  drained.resolve();
  await running;
  assert.deepEqual(steps, ["leading", "drained", "stopped while replica held the lock"]);
  assert.equal(await holderOf(replica), "");
  assert.deepEqual((await direct(KubeEvent).list({}, NEVER)).items.map((e) => e.reason), ["Last"]);
  assert.deepEqual([faults.openWatches(), replica.clock.pending], [0, []]);
  await assert.rejects(probes(), TypeError);
});

Deno.test("a replica that does not lead is ready all the same", async () => {
  await using replica = await aReplica({ frozen: true });
  const spec = { holderIdentity: "other", leaseDurationSeconds: 8 };
  await replica.direct(CoordinationLease).create(named("lock", { spec }), NEVER);
  const stop = new AbortController();
  const options = { leaderElect: true, onReady: () => stop.abort() };
  const controller = { lock: "lock", lead: () => assert.fail("it leads") };
  await operate(replica.runtime, [controller], options, stop.signal);
  assert.equal(await holderOf(replica), "other");
});

Deno.test("one controller's failure stops the others and is the operator's error", async () => {
  await using replica = await aReplica();
  let stopped = false;
  const controllers = [
    { serve: (_, signal) => aborted(signal).then(() => stopped = true) },
    { lock: "lock", lead: () => Promise.reject(new Error("broken")) },
  ];
  await assert.rejects(
    operate(replica.runtime, controllers, { leaderElect: false }, NEVER),
    /broken/,
  );
  assert.deepEqual([stopped, await holderOf(replica)], [true, undefined]);
});

Deno.test("an operator stops cleanly while the API server is away", async () => {
  await using replica = await aReplica();
  const outage = replica.faults.outage();
  replica.runtime.cache(Client, replica.namespace);
  const stop = new AbortController();
  const options = { leaderElect: true, onReady: () => assert.fail("it is ready") };
  const running = operate(replica.runtime, [], options, stop.signal);
  await eventually(() => assert.ok(outage.hits > 1));
  stop.abort();
  await running;
  assert.deepEqual(replica.clock.pending, []);
});

Deno.test("a busy probe port is named with its flag", async () => {
  await using replica = await aReplica();
  using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  await assert.rejects(
    operate(replica.runtime, [], { leaderElect: false, healthAddress: taken.addr }, NEVER),
    { name: "UserError", message: /the port is in use.*--health-probe-bind-address/ },
  );
});
