import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { Bell, Channel } from "../../lib/base/channel.ts";
import { DAY, systemClock } from "../../lib/base/clock.ts";
import { aborted, NEVER, Scope, sleep, TimeoutError } from "../../lib/base/signal.ts";
import { Limiter, TaskGroup, together } from "../../lib/base/tasks.ts";
import { TestClock } from "../support/clock.ts";

const settle = () => sleep(5, NEVER);

Deno.test("a timer past the limit of setTimeout does not fire at once", async () => {
  let fired = 0;
  using _far = systemClock.after(30 * DAY, () => fired++);
  using _never = systemClock.after(Infinity, () => fired++);
  await settle();
  assert.equal(fired, 0);
});

Deno.test("a scope ends with its parent, at its deadline or when disposed", () => {
  const [parent, clock] = [new AbortController(), new TestClock({ frozen: true })];
  const [timed, child, disposed] = [10, 20, 20].map((time) =>
    new Scope(parent.signal, time, clock)
  );
  disposed[Symbol.dispose]();
  clock.advance(10);
  assert.ok(disposed.signal.aborted && timed.signal.reason instanceof TimeoutError);
  assert.ok(!child.signal.aborted);
  parent.abort("why");
  assert.deepEqual([child.signal.reason, new Scope(parent.signal).signal.reason], ["why", "why"]);
});

Deno.test("finished waits leave nothing on a long-lived signal", async () => {
  const { signal } = new AbortController();
  const bell = new Bell();
  const waits = [sleep(1, signal), bell.wait(signal), together(signal, [settle])];
  assert.equal(getEventListeners(signal, "abort").length, 3);
  bell.ring();
  await Promise.all(waits);
  assert.equal(getEventListeners(signal, "abort").length, 0);
});

Deno.test("the first failure aborts a group, and is thrown once every task has ended", async () => {
  let cleanedUp = false;
  const slow = async (signal) => {
    await aborted(signal).then(settle);
    cleanedUp = true;
    throw new Error("echo");
  };
  await assert.rejects(together(NEVER, [slow, () => assert.fail("first")]), /first/);
  assert.ok(cleanedUp);
});

Deno.test("a group also waits for tasks that its tasks spawn", async () => {
  await using group = new TaskGroup(NEVER);
  let done = false;
  group.spawn(() => settle().then(() => group.spawn(() => settle().then(() => done = true))));
  await group.join();
  assert.ok(done);
});

Deno.test("a limiter admits calls in order, and a failure frees its place", async () => {
  const limiter = new Limiter(2);
  const started = [];
  let running = 0;
  const work = (index) => async () => {
    started.push([index, ++running]);
    await settle();
    running--;
    throw new Error("failed");
  };
  await Promise.allSettled([0, 1, 2, 3, 4].map((index) => limiter.run(work(index))));
  assert.deepEqual(started.map(([index]) => index), [0, 1, 2, 3, 4]);
  assert.equal(Math.max(...started.map(([, count]) => count)), 2);
});

Deno.test("rings that nobody waits for count as one", async () => {
  using scope = new Scope(NEVER);
  const bell = new Bell();
  bell.ring();
  bell.ring();
  await bell.wait(NEVER);
  const second = bell.wait(scope.signal).then(() => "rang");
  assert.equal(await Promise.race([second, settle()]), undefined);
});

Deno.test("a channel delivers what was queued before it closed, and nothing after an abort", async () => {
  const channel = new Channel();
  const reading = Array.fromAsync(channel.read(NEVER));
  channel.push(1);
  await settle();
  channel.push(2);
  channel.close();
  assert.deepEqual(await reading, [1, 2]);
  channel.push(3);
  assert.deepEqual(await Array.fromAsync(channel.read(AbortSignal.abort())), []);
  assert.deepEqual(channel.drain(), [3]);
});
