import assert from "node:assert/strict";
import { Broadcast } from "../../lib/base/channel.ts";
import { HOUR, MINUTE } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { BLANK } from "../../lib/jumpstarter/dashboard/feed.ts";
import { streamUpdates } from "../../lib/jumpstarter/dashboard/stream.ts";
import { TestClock } from "../support/clock.ts";

/** A stream whose pictures the test paints, and whose reader the test paces. */
function open() {
  const clock = new TestClock({ frozen: true });
  const news = new Broadcast();
  const feed = { picture: BLANK, watch: news.subscribe };
  const stay = { signal: NEVER, ended: false, [Symbol.dispose]: () => void (stay.ended = true) };
  const deps = { door: { stay: () => stay }, lab: { clock } };
  const reader = streamUpdates(deps, feed, { call: { signal: NEVER } }, false).body.getReader();
  return {
    clock,
    stay,
    reader,
    paint(states) {
      const rows = Object.entries(states).map((
        [name, state],
      ) => [name, JSON.stringify({ name, state })]);
      feed.picture = { ...BLANK, boards: new Map(rows) };
      news.send();
    },
    async next() {
      const { value } = await reader.read();
      return value && JSON.parse(new TextDecoder().decode(value).slice("data: ".length)).boards;
    },
  };
}

Deno.test("a slow viewer gets one difference, however much happened meanwhile", async () => {
  const { paint, next } = open();
  paint({ a: "free", b: "free", c: "free" });
  assert.equal((await next()).set.length, 3);
  for (let n = 0; n < 1000; n++) paint({ a: "leased", b: "leased", [`x${n}`]: "free" });
  paint({ a: "free", b: "offline" });
  assert.deepEqual(await next(), { set: [{ name: "b", state: "offline" }], gone: ["c"] });
});

Deno.test("a viewer that stops reading is dropped", async () => {
  const { clock, stay, next } = open();
  await next();
  assert.equal(stay.ended, false);
  await clock.advance(MINUTE);
  assert.equal(stay.ended, true);
  assert.equal(await next(), undefined);
});

Deno.test("a viewer that keeps reading has to come back after an hour", async () => {
  const { clock, stay, next } = open();
  await next();
  const waiting = next();
  await new Promise((resolve) => setTimeout(resolve));
  await clock.advance(HOUR - MINUTE);
  assert.equal(stay.ended, false);
  await clock.advance(MINUTE);
  assert.equal(await waiting, undefined);
});

Deno.test("a viewer that leaves gives up its place", async () => {
  const { stay, reader } = open();
  await reader.cancel();
  assert.equal(stay.ended, true);
});
