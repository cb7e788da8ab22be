import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { encodeHeaders, HeaderDecoder } from "../../lib/http2/hpack.ts";
import { Fault } from "../../lib/http2/protocol.ts";
import { http2Peer } from "../grpc/peers.ts";
import { startServer } from "../grpc/server.ts";

const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");

Deno.test("the three requests of RFC 7541, C.4, unpack through one table", () => {
  const decoder = new HeaderDecoder();
  const lines = (block) => decoder.decode(hex(block)).map((field) => field.join(" "));
  const first = [":method GET", ":scheme http", ":path /", ":authority www.example.com"];
  assert.deepEqual(lines("8286 8441 8cf1 e3c2 e5f2 3a6b a0ab 90f4 ff"), first);
  assert.deepEqual(lines("8286 84be 5886 a8eb 1064 9cbf"), [...first, "cache-control no-cache"]);
  assert.deepEqual(
    lines("8287 85bf 4088 25a8 49e9 5ba9 7d7f 8925 a849 e95b b8e8 b4bf"),
    [first[0], ":scheme https", ":path /index.html", first[3], "custom-key custom-value"],
  );
});

Deno.test("what another library packs arrives whole, while its table turns over", async () => {
  await using server = await startServer({
    fallback: ({ headers }) => Response.json([...headers]),
  });
  using peer = await http2Peer(server);
  const names = ["accept", "cookie", "if-range", "via", "www-authenticate", "x-own"];
  for (let code = 0x21; code < 0x7f; code++) {
    // The run of short codes makes it choose Huffman's code for any character.
    const value = String.fromCharCode(code).padEnd(60 + code, "e");
    const sent = [[names[code % names.length], value], ["x-same", "again"]];
    const call = peer.call("/", { "content-type": "a/b", ...Object.fromEntries(sent) });
    call.stream.end();
    const seen = JSON.parse((await call.result()).body);
    assert.deepEqual(seen.filter(([name]) => name !== "content-type"), sent);
  }
});

Deno.test("what we pack unpacks to the same", async () => {
  const text = fc.uint8Array({ maxLength: 400, size: "max" })
    .map((bytes) => Buffer.from(bytes).toString("latin1"));
  const property = fc.property(fc.array(fc.tuple(text, text)), fc.boolean(), (fields, first) => {
    assert.deepEqual(new HeaderDecoder().decode(encodeHeaders(fields, first)), fields);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

Deno.test("a few bytes that stand for megabytes are refused, and the table stays right", () => {
  const decoder = new HeaderDecoder();
  const large = encodeHeaders([["a", "x".repeat(4000)]], false).fill(0x40, 0, 1);
  assert.equal(decoder.decode(Buffer.concat([large, Buffer.alloc(10_000, 0xbe)])), undefined);
  assert.equal(decoder.decode(hex("be"))[0][1].length, 4000);
});

const faults = [
  ["index 0", "80"],
  ["an index past the table", "be"],
  ["an entry that a smaller table has dropped", "4001 6101 62", "20 be"],
  ["a table larger than we allow", "3fe2 1f"],
  ["a table size after a field", "82 20"],
  ["a number without end", "ffff ffff ffff ffff 01"],
  ["a text longer than the block", "0005 61"],
  ["padding that is not ones", "0081 1800"],
  ["a whole byte of padding", "0082 1fff 00"],
  ["the code for the end", "0084 ffff ffff 00"],
];
for (const [what, ...blocks] of faults) {
  Deno.test(`headers with ${what} are a compression error`, () => {
    const decoder = new HeaderDecoder();
    for (const block of blocks.slice(0, -1)) decoder.decode(hex(block));
    assert.throws(() => decoder.decode(hex(blocks.at(-1))), { fault: Fault.COMPRESSION });
  });
}
