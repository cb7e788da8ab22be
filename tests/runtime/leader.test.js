import assert from "node:assert/strict";
import { DAY, SECOND } from "../../lib/base/clock.ts";
import { aborted, NEVER } from "../../lib/base/signal.ts";
import { CoordinationLease } from "../../lib/gen/builtin.ts";
import { Election } from "../../lib/runtime/leader.ts";
import { isWrite } from "../support/faults.ts";
import { eventually } from "../support/wait.ts";
import { aReplica } from "./support.js";

/** A replica whose time stands still, so that a slow machine cannot cost it the lock. */
async function aCandidate(identity, namespace) {
  const replica = await aReplica({ identity, namespace, frozen: true });
  const { runtime, clock, tasks, direct } = replica;
  const locks = runtime.kube.api(CoordinationLease, replica.namespace);
  const election = new Election(locks, "lock", identity, clock);
  const candidate = Object.assign(replica, {
    election,
    terms: 0,
    leads: false,
    lock: async () => (await direct(CoordinationLease).get("lock", NEVER)).spec,
    stand: () =>
      tasks.spawn((signal) =>
        election.lead(async (signal) => {
          candidate.terms++;
          candidate.leads = true;
          await aborted(signal);
          candidate.leads = false;
        }, signal)
      ),
    /** Waits until it only sleeps: a request under way has two deadlines. */
    rests: () => eventually(() => assert.equal(clock.pending.length, 1)),
    async passes(time) {
      for (const end = clock.monotonic() + time; clock.monotonic() < end;) {
        await candidate.rests();
        clock.advance(Math.min(clock.pending[0], end - clock.monotonic()));
        await eventually(() => assert.ok(clock.pending.length > 0));
      }
      await candidate.rests();
    },
  });
  return candidate;
}

async function standing(identity, namespace) {
  const candidate = await aCandidate(identity, namespace);
  candidate.stand();
  await candidate.rests();
  return candidate;
}

Deno.test("of replicas that start together one leads, and keeps the lock whatever its clock says", async () => {
  await using a = await aCandidate("a");
  await using b = await aCandidate("b", a.namespace);
  b.clock.advance(DAY);
  for (const candidate of [a, b]) candidate.stand();
  for (let round = 0; round < 6; round++) {
    await Promise.all([a, b].map((one) => one.passes(2 * SECOND)));
  }
  assert.equal(a.terms + b.terms, 1);
  assert.deepEqual([a.leads, b.leads].sort(), [false, true]);
  assert.equal((await a.lock()).holderIdentity, a.leads ? "a" : "b");
});

Deno.test("a leader that stops hands over at the other's next look", async () => {
  const a = await standing("a");
  await using b = await standing("b", a.namespace);
  await a[Symbol.asyncDispose]();
  await b.passes(SECOND);
  const { holderIdentity, leaseTransitions } = await b.lock();
  assert.deepEqual([a.leads, b.leads, holderIdentity, leaseTransitions], [false, true, "b", 1]);
});

Deno.test("a leader that is cut off stops before another starts, and follows when it is back", async () => {
  await using a = await standing("a");
  await using b = await standing("b", a.namespace);
  const outage = a.faults.outage();
  await Promise.all([a.passes(6 * SECOND), b.passes(6 * SECOND)]);
  assert.deepEqual([a.leads, b.leads], [true, false]);
  await Promise.all([a.passes(SECOND), b.passes(SECOND)]);
  assert.deepEqual([a.leads, b.leads], [false, false]);
  await b.passes(2 * SECOND);
  outage.end();
  await a.passes(2 * SECOND);
  assert.deepEqual([a.leads, b.leads], [false, true]);
});

Deno.test("a leader that was paused stands down without writing the lock", async () => {
  await using a = await standing("a");
  await using b = await standing("b", a.namespace);
  await b.passes(9 * SECOND);
  a.faults.forget();
  a.clock.advance(9 * SECOND);
  await eventually(() => assert.ok(!a.leads));
  await a.rests();
  assert.deepEqual([b.leads, a.faults.requests(isWrite)], [true, []]);
});

Deno.test("a slow answer to the winning write does not lengthen the term", async () => {
  await using a = await aCandidate("a");
  a.faults.intercept(isWrite, async (request, next) => {
    const response = await next(request);
    a.clock.advance(6 * SECOND);
    a.faults.outage();
    return response;
  }, { times: 1 });
  a.stand();
  await a.passes(7 * SECOND);
  assert.deepEqual([a.terms, a.leads, a.clock.monotonic()], [1, false, 7 * SECOND]);
});

Deno.test("a lost answer or a deleted lock does not interrupt the leader", async () => {
  await using a = await standing("a");
  const lost = a.faults.loseAnswer(isWrite, { times: 1 });
  await a.passes(4 * SECOND);
  await a.direct(CoordinationLease).delete("lock", NEVER);
  await a.passes(8 * SECOND);
  const { holderIdentity } = await a.lock();
  assert.deepEqual([lost.hits, a.terms, a.leads, holderIdentity], [1, 1, true, "a"]);
});

Deno.test("work that fails ends the election and frees the lock", async () => {
  await using a = await aCandidate("a");
  await assert.rejects(a.election.lead(() => Promise.reject(new Error("broken")), NEVER), /broken/);
  assert.equal((await a.lock()).holderIdentity, "");
});

Deno.test("a missing namespace or permission is explained", async () => {
  await using a = await aCandidate("a", "no-such-namespace");
  await assert.rejects(a.election.lead(aborted, NEVER), /no-such-namespace does not exist/);
  a.faults.answer(/leases/, 403);
  await assert.rejects(a.election.lead(aborted, NEVER), /may not hold the leader lock/);
});
