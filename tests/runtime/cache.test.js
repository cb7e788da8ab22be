import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MINUTE, SECOND } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { ConfigMap, Role, RoleBinding, Secret, Service } from "../../lib/gen/builtin.ts";
import { Client } from "../../lib/gen/jumpstarter.ts";
import { isConflict, isNotFound, UnreachableError } from "../../lib/kube/errors.ts";
import { ownedBy } from "../../lib/kube/meta.ts";
import { onOwnedChange, Owned } from "../../lib/runtime/owned.ts";
import { testCluster } from "../support/cluster.ts";
import { isWatch, isWrite } from "../support/faults.ts";
import { eventually } from "../support/wait.ts";
import { aReplica, named } from "./support.js";

const namesIn = (cache) => [...cache.values()].map((one) => one.metadata.name).sort();
const holds = (cache, names) => eventually(() => assert.deepEqual(namesIn(cache), names));
const watching = (faults) => eventually(() => assert.equal(faults.openWatches(), 1));
const isList = (request) =>
  !isWrite(request) && /clients\?/.test(request.path) && !isWatch(request);

Deno.test("a watch that falls silent is noticed by its deadline, and resumed with no gap", async () => {
  await using replica = await aReplica();
  const { faults, clock, direct } = replica;
  const cache = await replica.cache(Client);
  await watching(faults);
  const silence = faults.silenceWatches();
  await direct(Client).create(named("missed"), NEVER);
  await eventually(() => assert.ok(silence.hits > 0));
  assert.equal(cache.size, 0);
  clock.advance(MINUTE);
  await holds(cache, ["missed"]);
  assert.equal(faults.requests(isList).length, 1);
});

const expiries = {
  "an ERROR event": (faults) => faults.expireWatches(),
  "an HTTP status"(faults) {
    faults.answer(isWatch, 410, { times: 1 });
    faults.cutWatches();
  },
};
for (const [form, expire] of Object.entries(expiries)) {
  Deno.test(`a 410 as ${form} brings a new list, and only real changes are told`, async () => {
    await using replica = await aReplica();
    const { faults, direct } = replica;
    for (const name of ["kept", "gone"]) await direct(Client).create(named(name), NEVER);
    const cache = await replica.cache(Client);
    const told = [];
    cache.subscribe((after, _, key) => told.push(`${after ? "+" : "-"}${key}`));
    await watching(faults);
    faults.silenceWatches();
    await direct(Client).delete("gone", NEVER);
    await direct(Client).create(named("new"), NEVER);
    expire(faults);
    await holds(cache, ["kept", "new"]);
    assert.deepEqual([told, faults.requests(isList).length], [["-gone", "+new"], 2]);
  });
}

/** Lets a frozen watch loop fail so many times, and answers each pause that it took. */
async function pausesOf({ faults, clock }, fault, count) {
  const pauses = [];
  while (pauses.length < count) {
    const pause = await eventually(() => {
      assert.deepEqual([faults.openWatches(), clock.pending.length], [0, 1]);
      assert.ok(clock.pending[0] < 30 * SECOND, "this is still the request's deadline");
      return clock.pending[0];
    });
    assert.equal(fault.hits, pauses.push(pause) - 1, "one attempt for each pause");
    clock.advance(pause + 1);
    await eventually(() => assert.equal(fault.hits, pauses.length));
  }
  return pauses;
}

Deno.test("through an outage one loop retries with growing, uneven pauses, then catches up", async () => {
  await using replica = await aReplica({ frozen: true });
  const { faults, clock, direct } = replica;
  await direct(Client).create(named("old"), NEVER);
  const cache = await replica.cache(Client);
  await watching(faults);
  const outage = faults.outage();
  await direct(Client).create(named("new"), NEVER);
  const pauses = await pausesOf(replica, outage, 20);
  assert.ok(pauses[0] <= 100 && clock.monotonic() > MINUTE);
  const late = pauses.slice(6);
  assert.ok(late.every((pause) => pause > 3 * SECOND && pause <= 5 * SECOND), `${pauses}`);
  assert.equal(new Set(late).size, late.length);
  assert.deepEqual(namesIn(cache), ["old"]);
  outage.end();
  clock.advance(5 * SECOND);
  await holds(cache, ["new", "old"]);
});

Deno.test("after a 429 the watch waits as long as Retry-After asks", async () => {
  await using replica = await aReplica({ frozen: true });
  await replica.cache(Client);
  await watching(replica.faults);
  const busy = replica.faults.answer(isWatch, 429, { retryAfter: 9 });
  replica.faults.cutWatches();
  const [, ...pauses] = await pausesOf(replica, busy, 3);
  assert.deepEqual(pauses.map(Math.round), [9 * SECOND, 9 * SECOND]);
});

Deno.test("a write shows at once, and a conflict catches up without the watch", async () => {
  await using replica = await aReplica();
  const cache = await replica.cache(Client);
  replica.faults.holdWatches();
  const created = await cache.create(named("a"), NEVER);
  assert.equal(cache.get("a"), created);

  const rename = (username) => cache.patch(cache.get("a"), { spec: { username } }, NEVER);
  replica.faults.loseAnswer(isWrite, { times: 1 });
  await assert.rejects(rename("lost"), UnreachableError);
  await assert.rejects(rename("stale"), isConflict);
  assert.equal(cache.get("a").spec.username, "lost");
  await assert.rejects(cache.delete(created, NEVER), isConflict);

  await replica.direct(Client).delete("a", NEVER);
  await assert.rejects(rename("gone"), isNotFound);
  assert.equal(cache.size, 0);
});

Deno.test("an object stays cached while a finalizer holds it", async () => {
  await using replica = await aReplica();
  const cache = await replica.cache(Client);
  const metadata = { finalizers: ["example.com/hold"] };
  await cache.delete(await cache.create(named("a", { metadata }), NEVER), NEVER);
  assert.ok(cache.get("a").metadata.deletionTimestamp);
  await cache.patch(cache.get("a"), { metadata: { finalizers: null } }, NEVER);
  await holds(cache, []);
});

Deno.test("a cache keeps only what it selects, and a metadata cache no Secret's values", async () => {
  await using replica = await aReplica();
  const options = { metadataOnly: true, fieldSelector: "metadata.name!=other" };
  const cache = await replica.cache(Secret, options);
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": btoa("s3cret") };
  const secret = { data: { token: btoa("s3cret") }, metadata: { annotations } };
  await cache.create(named("other", secret), NEVER);
  await cache.create(named("ours", secret), NEVER);
  await replica.direct(Secret).create(named("theirs", secret), NEVER);
  await holds(cache, ["ours", "theirs"]);
  assert.ok(!JSON.stringify([...cache.values()]).includes(btoa("s3cret")));
});

Deno.test("a cache across namespaces keys by namespace and name", async () => {
  await using replica = await aReplica();
  const { namespace, runtime, direct } = replica;
  const cache = runtime.cache(Client, undefined, { labelSelector: `test=${namespace}` });
  assert.equal(runtime.cache(Client, undefined, { labelSelector: `test=${namespace}` }), cache);
  await direct(Client).create(named("a", { metadata: { labels: { test: namespace } } }), NEVER);
  const found = await cache.refresh(`${namespace}/a`, NEVER);
  assert.equal(cache.get(`${namespace}/a`), found);
  await direct(Client).delete("a", NEVER);
  await cache.refreshAll(`test=${namespace}`, NEVER);
  assert.equal(cache.size, 0);
});

Deno.test("a missing CRD or permission ends a cache with a sentence, unless it is optional", async () => {
  const { transport } = await testCluster();
  const asTester = (request) =>
    transport({ ...request, headers: { ...request.headers, "impersonate-user": "tester" } });
  await using replica = await aReplica({ transport: asTester });
  const { runtime, namespace, direct } = replica;
  const run = (kind) => runtime.cache(kind, namespace).run(NEVER);
  await assert.rejects(run(ConfigMap), { name: "UserError", message: /may not list configmaps/ });
  const optional = await replica.cache(ConfigMap, { optional: true });
  assert.equal(optional.readable, false);

  const apiGroup = "rbac.authorization.k8s.io";
  const rules = [{ apiGroups: ["*"], resources: ["*"], verbs: ["list"] }];
  await direct(Role).create(named("lister", { rules }), NEVER);
  const roleRef = { apiGroup, kind: "Role", name: "lister" };
  const subjects = [{ apiGroup, kind: "User", name: "tester" }];
  await direct(RoleBinding).create(named("lister", { roleRef, subjects }), NEVER);
  await eventually(() => assert.ok(optional.readable));
  await assert.rejects(run(Secret), /may not watch secrets/);
  await assert.rejects(run({ ...Client, plural: "absent" }), /no CRD for absent/);
});

Deno.test("owned objects cost no writes once the API server has defaulted them, until they drift", async () => {
  await using replica = await aReplica();
  const { faults, direct } = replica;
  const [owners, services] = [await replica.cache(Client), await replica.cache(Service)];
  const owner = await owners.create(named("owner"), NEVER);
  const owned = new Owned(services);
  const woken = new Set();
  onOwnedChange(services, owners, (key) => woken.add(key));
  const draft = () =>
    named("a", {
      metadata: { ownerReferences: [ownedBy(owner)] },
      spec: { ports: [{ port: 80 }] },
    });
  const writesAfter = async (patch) => {
    const { metadata } = await direct(Service).patch("a", patch, NEVER);
    await eventually(() => assert.deepEqual(services.get("a").metadata, metadata));
    faults.forget();
    for (let pass = 0; pass < 3; pass++) await owned.apply(draft(), NEVER);
    return faults.writes().length;
  };
  assert.equal((await owned.apply(draft(), NEVER)).spec.ports[0].protocol, "TCP");
  assert.equal(await writesAfter({ metadata: { labels: { theirs: "yes" } } }), 0);
  woken.clear();
  assert.equal(await writesAfter({ metadata: { ownerReferences: null } }), 1);
  assert.deepEqual([...woken], ["owner"]);
  assert.deepEqual(services.get("a").metadata.ownerReferences, [ownedBy(owner)]);
});

Deno.test("after any mix of writes and watch faults, a cache equals a fresh list", async () => {
  const step = fc.record({
    action: fc.constantFrom("put", "put", "put", "delete", "refresh", "hold", "cut", "expire"),
    name: fc.constantFrom("a", "b", "c"),
    tier: fc.constantFrom("hot", "hot", "cold"),
    own: fc.boolean(),
  });
  const histories = await fc.sample(fc.array(step, { minLength: 40, maxLength: 40 }), {
    seed: 2,
    numRuns: 6,
  });
  await Promise.all(histories.map(async (history) => {
    await using replica = await aReplica();
    const { faults } = replica;
    const api = replica.direct(Client);
    const labelSelector = "tier=hot";
    const cache = await replica.cache(Client, { labelSelector });
    const shown = new Map();
    const reversals = [];
    cache.subscribe((after, _, key) => {
      const version = Number(after?.metadata.resourceVersion);
      if (version <= shown.get(key)) reversals.push(key);
      if (after) shown.set(key, version);
    });
    let held;
    for (const [index, { action, name, tier, own }] of history.entries()) {
      const draft = named(name, { metadata: { labels: { tier } }, spec: { username: `${index}` } });
      if (action === "put") {
        await (own ? cache : api).apply(draft, NEVER);
        if (own && tier === "hot") assert.equal(cache.get(name).spec.username, `${index}`);
      } else if (action === "delete") {
        const live = own && await cache.refresh(name, NEVER);
        await (live ? cache.delete(live, NEVER) : api.delete(name, NEVER));
      } else if (action === "refresh") await cache.refresh(name, NEVER);
      else if (action === "hold") held = held ? held.end() : faults.holdWatches();
      else if (action === "cut") faults.cutWatches();
      else faults.expireWatches();
    }
    held?.end();
    await api.create(named("last", { metadata: { labels: { tier: "hot" } } }), NEVER);
    await eventually(() => assert.ok(cache.get("last")));
    const { items } = await api.list({ labelSelector }, NEVER);
    assert.deepEqual([new Set(cache.values()), reversals], [new Set(items), []]);
  }));
});
