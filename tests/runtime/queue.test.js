import assert from "node:assert/strict";
import { HOUR, SECOND } from "../../lib/base/clock.ts";
import { NEVER, sleep } from "../../lib/base/signal.ts";
import { TaskGroup } from "../../lib/base/tasks.ts";
import { ApiError } from "../../lib/kube/errors.ts";
import { WorkQueue } from "../../lib/runtime/queue.ts";
import { TestClock } from "../support/clock.ts";

/** The queue does no I/O, so one turn of the event loop lets it do all that it can. */
const settle = () => sleep(0, NEVER);

/** A running queue whose passes last until the test ends them. */
function aQueue(options) {
  const clock = new TestClock({ frozen: true });
  const queue = new WorkQueue("test", clock, options);
  const tasks = new TaskGroup(NEVER);
  const passes = [];
  tasks.spawn((signal) =>
    queue.run((key, signal) => {
      passes.push({ key, signal, ...Promise.withResolvers() });
      return passes.at(-1).promise;
    }, signal)
  );
  return {
    clock,
    passes,
    add: (...keys) => keys.forEach((key) => queue.add(key)),
    started: () => settle().then(() => passes.map(({ key }) => key).join("")),
    stop: () => tasks[Symbol.asyncDispose](),
    [Symbol.asyncDispose]() {
      for (const pass of passes) pass.resolve(Infinity);
      return this.stop();
    },
  };
}

Deno.test("keys run in order, so many at once, and repeats count as one", async () => {
  await using queue = aQueue({ concurrency: 2 });
  queue.add("a", "b", "c", "c", "d");
  assert.equal(await queue.started(), "ab");
  queue.passes[1].resolve(Infinity);
  assert.equal(await queue.started(), "abc");
  queue.passes[2].resolve(Infinity);
  assert.equal(await queue.started(), "abcd");
});

Deno.test("a key that is added while it runs runs once more, behind those that wait", async () => {
  await using queue = aQueue({ concurrency: 1 });
  queue.add("a");
  await settle();
  queue.add("a", "a", "b");
  for (const expected of ["a", "ab", "aba", "aba"]) {
    assert.equal(await queue.started(), expected);
    queue.passes.at(-1).resolve(Infinity);
  }
  assert.deepEqual(queue.clock.pending, []);
});

Deno.test("a key wakes at the time that its latest pass named", async () => {
  await using queue = aQueue();
  const { clock, passes } = queue;
  for (const delay of [HOUR, 2 * HOUR]) {
    queue.add("a");
    await settle();
    passes.at(-1).resolve(clock.now() + delay);
    await settle();
  }
  clock.advance(2 * HOUR - 1);
  assert.equal(await queue.started(), "aa");
  clock.advance(1);
  assert.equal(await queue.started(), "aaa");
});

Deno.test("failures back off to a limit, for that key alone, until a pass succeeds", async () => {
  await using queue = aQueue({ retry: { first: SECOND, longest: 4 * SECOND } });
  const { clock, passes } = queue;
  const delayAfter = async (error) => {
    queue.add("a");
    await settle();
    if (error) passes.at(-1).reject(error);
    else passes.at(-1).resolve(Infinity);
    await settle();
    return clock.pending[0];
  };
  for (const longest of [1, 2, 4, 4].map((seconds) => seconds * SECOND)) {
    const delay = await delayAfter(new Error("broken"));
    assert.ok(delay >= longest * 0.75 && delay <= longest, `${delay}`);
  }
  assert.equal(await delayAfter(new ApiError(429, "", "busy", HOUR)), HOUR);
  assert.equal(await delayAfter(), undefined);
  assert.ok(await delayAfter(new ApiError(409, "Conflict", "stale")) <= 2);
  queue.add("b");
  assert.match(await queue.started(), /ab$/);
  clock.advance(2);
  assert.match(await queue.started(), /aba$/);
});

Deno.test("stopping aborts and awaits running passes, starts no more and leaves no timer", async () => {
  const queue = aQueue({ concurrency: 1 });
  queue.add("a", "b", "c");
  await settle();
  queue.passes[0].resolve(queue.clock.now() + HOUR);
  await settle();
  let stopped = false;
  const stopping = queue.stop().then(() => stopped = true);
  await settle();
  assert.deepEqual([queue.passes[1].signal.aborted, stopped], [true, false]);
  queue.passes[1].reject(new Error("aborted"));
  await stopping;
  assert.deepEqual([await queue.started(), queue.clock.pending], ["ab", []]);
});
