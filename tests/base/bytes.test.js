import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join, release, releaseRead } from "../../lib/base/bytes.ts";

const large = () => Buffer.alloc(100_000, 7);

Deno.test("release() frees what join() made, once, and nothing else", () => {
  const [foreign, small] = [large(), join([Buffer.from("abc")])];
  const joined = join([foreign, small]);
  assert.deepEqual([joined.length, joined.at(-1)], [100_003, 99]);
  for (const bytes of [joined.subarray(5), joined, foreign, small]) release(bytes);
  assert.deepEqual([joined.length, foreign.length, `${small}`], [0, 100_000, "abc"]);
});

Deno.test("releaseRead() leaves alone a read that shares its memory", () => {
  const [own, shared] = [large(), large()];
  releaseRead(own);
  releaseRead(shared.subarray(1));
  assert.deepEqual([own.length, shared.length], [0, 100_000]);
});
