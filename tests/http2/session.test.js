import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { HeaderDecoder } from "../../lib/http2/hpack.ts";
import { Fault, Flag, PREFACE, ProtocolError, Setting, Type } from "../../lib/http2/protocol.ts";
import { NARROWEST } from "../../lib/http2/window.ts";
import {
  block,
  data,
  GREETING,
  number,
  openWire,
  POST,
  raw,
  readAll,
  request,
  settings,
} from "./wire.js";

const { END_STREAM, END_HEADERS, PADDED, PRIORITY } = Flag;
const FULL = Buffer.alloc(16384);
const times = (count, frame) => Array.from({ length: count }, () => frame);
const ping = raw(Type.PING, 0, 0, Buffer.from("12345678"));
const resets = async (wire) =>
  (await wire.sent(Type.RST_STREAM)).map(({ id, payload }) => [id, payload.readUInt32BE()]);

const [start, rest] = [block().subarray(0, 7), block().subarray(7)];
const DECORATED = Buffer.concat([
  GREETING,
  raw(Type.PRIORITY, 0, 9, [0, 0, 0, 0, 1]),
  raw(Type.HEADERS, PADDED | PRIORITY, 1, [2, 0, 0, 0, 0, 1, ...start, 0, 0]),
  raw(Type.CONTINUATION, END_HEADERS, 1, rest),
  raw(0x77, 0, 1, [1, 2, 3]),
  data(1, [3, ...Buffer.from("ab"), 0, 0, 0], PADDED),
  ping,
  data(1, "cd"),
  request(1, [["x-trailer", "1"]], END_STREAM),
]);

Deno.test("a padded, continued request reads the same however it is cut into reads", async () => {
  const cuts = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });
  const property = fc.property(cuts, (sizes) => {
    const { session } = openWire({ greet: false });
    const streams = [];
    for (let at = 0, turn = 0; at < DECORATED.length; turn++) {
      const chunk = Buffer.from(DECORATED.subarray(at, at += sizes[turn % sizes.length]));
      streams.push(...session.receive(chunk));
      // The owner frees each read, so nothing may still point into it.
      chunk.fill(0xff);
    }
    const seen = streams.map((one) => [one.head.path, `${readAll(one)}`, one.inputEnded]);
    assert.deepEqual(seen, [["/", "abcd", true]]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

Deno.test("damaged input either works or is a protocol error, and nothing else", async () => {
  const damage = fc.tuple(fc.nat(DECORATED.length - 1), fc.nat(255));
  let refused = 0;
  const property = fc.property(fc.array(damage, { minLength: 1, maxLength: 4 }), (changes) => {
    const bytes = Buffer.from(DECORATED);
    for (const [at, byte] of changes) bytes[at] = byte;
    try {
      openWire({ greet: false }).session.receive(bytes);
    } catch (error) {
      assert.ok(error instanceof ProtocolError, error);
      refused++;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
  assert.ok(refused > 1000 && refused < 3000);
});

const unfinished = raw(Type.HEADERS, 0, 1, block());
const CALM = Fault.ENHANCE_YOUR_CALM;
const connectionFaults = [
  ["a frame over 16 KiB", Fault.FRAME_SIZE, request(1), data(1, Buffer.alloc(16385))],
  ["a short ping", Fault.FRAME_SIZE, raw(Type.PING, 0, 0, [1])],
  ["half a setting", Fault.FRAME_SIZE, raw(Type.SETTINGS, 0, 0, [0, 4, 0])],
  ["data on the connection", Fault.PROTOCOL, data(0, "a")],
  ["data on a stream never opened", Fault.PROTOCOL, data(1, "a")],
  ["an even stream", Fault.PROTOCOL, request(2)],
  ["a stream below the last", Fault.PROTOCOL, request(3), request(1)],
  ["a push", Fault.PROTOCOL, raw(Type.PUSH_PROMISE, 0, 1, [0, 0, 0, 2])],
  ["more padding than frame", Fault.PROTOCOL, request(1), data(1, [5, 0], PADDED)],
  ["a ping inside headers", Fault.PROTOCOL, unfinished, ping],
  ["a stray continuation", Fault.PROTOCOL, raw(Type.CONTINUATION, END_HEADERS, 1)],
  ["a tiny frame size", Fault.PROTOCOL, settings([Setting.MAX_FRAME_SIZE, 1])],
  ["an empty window update", Fault.PROTOCOL, number(Type.WINDOW_UPDATE, 0, 0)],
  ["a window past 2 GiB", Fault.FLOW_CONTROL, number(Type.WINDOW_UPDATE, 0, 2 ** 31 - 1)],
  ["more than the window", Fault.FLOW_CONTROL, request(1), ...times(33, data(1, FULL))],
  ["headers without end", CALM, unfinished, ...times(8, raw(Type.CONTINUATION, 0, 1, FULL))],
  ["empty continuations", CALM, unfinished, ...times(65, raw(Type.CONTINUATION, 0, 1))],
  ["a flood of pings", CALM, ...times(1001, ping)],
  ["a flood of settings", CALM, ...times(1001, settings())],
  ["a flood of empty data", CALM, request(1), ...times(1001, data(1, []))],
];
for (const [what, fault, ...frames] of connectionFaults) {
  Deno.test(`${what} ends the connection with fault ${fault}`, async () => {
    const wire = openWire();
    assert.throws(() => wire.send(...frames), { fault });
    const [{ payload }] = await wire.sent(Type.GOAWAY);
    assert.deepEqual([payload.readUInt32BE(4), wire.socket.writableEnded], [fault, true]);
    assert.deepEqual(wire.send(request(99)), []);
  });
}

Deno.test("a connection has to start with the preface, and then with settings", () => {
  for (
    const opening of [
      Buffer.from("GET / HTTP/1.1"),
      Buffer.from([...Buffer.from(PREFACE), ...ping]),
    ]
  ) {
    assert.throws(() => openWire({ greet: false }).send(opening), { fault: Fault.PROTOCOL });
  }
});

Deno.test("pings beside data are no flood, whichever way the data goes", async () => {
  const wire = openWire({ idleFramesPerSecond: 3 });
  const [stream] = wire.send(request(1));
  for (let count = 0; count < 10; count++) wire.send(ping, data(1, "a"));
  for (let count = 0; count < 10; count++) {
    stream.write(Buffer.from("a"));
    wire.send(ping);
  }
  const answers = (await wire.sent(Type.PING)).map(({ flags, payload }) => `${flags} ${payload}`);
  assert.deepEqual(answers, times(20, "1 12345678"));
});

const sized = (length) => [...POST, ["content-length", length]];
const huge = block([...POST, ["a", "x".repeat(80_000)]]);
const continued = [0, 1, 2, 3, 4].map((n) =>
  raw(
    n ? Type.CONTINUATION : Type.HEADERS,
    n < 4 ? 0 : END_HEADERS,
    1,
    huge.subarray(n * 16384, (n + 1) * 16384),
  )
);
const streamFaults = [
  ["over 64 KiB of headers", CALM, ...continued],
  ["no path", Fault.PROTOCOL, request(1, POST.slice(0, 2))],
  ["two paths", Fault.PROTOCOL, request(1, [...POST, [":path", "/b"]])],
  ["a late pseudo-header", Fault.PROTOCOL, request(1, [...POST, ["a", "b"], [":authority", "c"]])],
  ["a capital in a name", Fault.PROTOCOL, request(1, [...POST, ["Name", "b"]])],
  ["a line break in a value", Fault.PROTOCOL, request(1, [...POST, ["a", "b\r\nc: d"]])],
  ["a header of HTTP/1.1", Fault.PROTOCOL, request(1, [...POST, ["connection", "close"]])],
  ["a length that is no number", Fault.PROTOCOL, request(1, sized("-1"))],
  ["more than its length", Fault.PROTOCOL, request(1, sized("1")), data(1, "ab")],
  ["less than its length", Fault.PROTOCOL, request(1, sized("1"), END_STREAM)],
  ["trailers that do not end it", Fault.PROTOCOL, request(1), request(1, [["a", "b"]])],
  ["data after its end", Fault.STREAM_CLOSED, request(1, POST, END_STREAM), data(1, "a")],
  [
    "a window past 2 GiB",
    Fault.FLOW_CONTROL,
    request(1),
    number(Type.WINDOW_UPDATE, 1, 2 ** 31 - 1),
  ],
  [
    "over 128 headers",
    CALM,
    raw(Type.HEADERS, END_HEADERS, 1, Buffer.alloc(129, 0x82)),
  ],
];
for (const [what, fault, ...frames] of streamFaults) {
  Deno.test(`a request with ${what} is reset, and the next is served`, async () => {
    const wire = openWire();
    assert.deepEqual(wire.send(...frames, data(1, "late"), request(3)).map(({ id }) => id), [3]);
    assert.deepEqual(await resets(wire), [[1, fault]]);
  });
}

Deno.test("a stream past the limit is refused, and one cancelled at once starts nothing", async () => {
  const wire = openWire({ callsPerConnection: 1 });
  const cancel = number(Type.RST_STREAM, 1, Fault.CANCEL);
  assert.deepEqual(wire.send(request(1), cancel, request(3), request(5)).map(({ id }) => id), [3]);
  assert.deepEqual(await resets(wire), [[5, Fault.REFUSED_STREAM]]);
});

Deno.test("a request that had ended can be read after its reset", () => {
  const wire = openWire();
  const cancel = number(Type.RST_STREAM, 1, Fault.CANCEL);
  const [stream] = wire.send(request(1), data(1, "last", END_STREAM), cancel);
  assert.deepEqual([stream.closed, stream.inputEnded, `${readAll(stream)}`], [true, true, "last"]);
});

Deno.test("an unread stream stops its own sender and no other", async () => {
  const wire = openWire();
  const [unread, other] = wire.send(request(1), request(3));
  const granted = async () => new Set((await wire.sent(Type.WINDOW_UPDATE)).map(({ id }) => id));
  const fill = (id) => wire.send(...times(NARROWEST / FULL.length, data(id, FULL)));
  fill(1);
  fill(3);
  assert.deepEqual([await granted(), unread.held], [new Set([0]), NARROWEST]);
  assert.equal(readAll(other).length, NARROWEST);
  assert.deepEqual(await granted(), new Set([3]));
  wire.send(data(1, "a"), data(3, "a"));
  assert.deepEqual(await resets(wire), [[1, Fault.FLOW_CONTROL]]);
});

Deno.test("an answer keeps to the peer's windows, and its trailers come last", async () => {
  const wire = openWire();
  const [stream] = wire.send(
    settings([Setting.INITIAL_WINDOW_SIZE, 4]),
    request(1, POST, END_STREAM),
  );
  const out = async () =>
    (await wire.sent(Type.DATA, Type.HEADERS))
      .map(({ type, flags, payload }) => type === Type.DATA ? `${payload}` : flags & END_STREAM);
  stream.respond([[":status", "200"]]);
  stream.write(Buffer.from("0123456789"));
  stream.end([["a", "b"]]);
  assert.deepEqual(await out(), [0, "0123"]);
  // The window is now 3 below nothing.
  wire.send(settings([Setting.INITIAL_WINDOW_SIZE, 1]), number(Type.WINDOW_UPDATE, 1, 4));
  assert.deepEqual([await out(), stream.closed], [["4"], false]);
  wire.send(settings([Setting.INITIAL_WINDOW_SIZE, 100]));
  assert.deepEqual([await out(), stream.closed], [["56789", END_STREAM], true]);
});

Deno.test("what is queued of an answer is a copy, so a cancelled one keeps nothing alive", async () => {
  const wire = openWire();
  const [stream] = wire.send(settings([Setting.INITIAL_WINDOW_SIZE, 1]), request(1));
  const answer = Buffer.alloc(1e6, "a");
  stream.write(answer);
  wire.send(number(Type.RST_STREAM, 1, Fault.CANCEL));
  answer.fill("b");
  assert.deepEqual([stream.held, `${(await wire.sent(Type.DATA))[0].payload}`], [0, "a"]);
});

Deno.test("host stands in for a missing authority, as some proxies send it", () => {
  const [{ head }] = openWire().send(request(1, [...POST, ["host", "lab.test"]]));
  assert.equal(head.authority, "lab.test");
});

Deno.test("a short write waits for one frame of a long one, and not for all of it", async () => {
  const wire = openWire();
  const [bulk, keys] = wire.send(
    settings([Setting.INITIAL_WINDOW_SIZE, 1e7]),
    request(1),
    request(3),
  );
  bulk.write(Buffer.alloc(1e6));
  keys.write(Buffer.from("k"));
  const sizes = (frames) => frames.reduce((sum, { payload }) => sum + payload.length, 0);
  assert.equal(sizes(await wire.sent(Type.DATA)), 65535);
  wire.send(number(Type.WINDOW_UPDATE, 0, 1e7));
  const frames = await wire.sent(Type.DATA);
  assert.deepEqual([frames.slice(0, 3).map(({ id }) => id), sizes(frames)], [
    [1, 3, 1],
    1e6 - 65534,
  ]);
});

Deno.test("long headers are continued, and a peer that still sends is told to stop", async () => {
  const wire = openWire();
  const fields = [[":status", "413"], ["a", "x".repeat(20_000)]];
  wire.send(request(1))[0].respond(fields, true);
  const frames = await wire.sent(Type.HEADERS, Type.CONTINUATION, Type.RST_STREAM);
  assert.deepEqual(frames.map(({ type, flags }) => [type, flags]), [
    [Type.HEADERS, END_STREAM],
    [Type.CONTINUATION, END_HEADERS],
    [Type.RST_STREAM, 0],
  ]);
  const joined = Buffer.concat(frames.slice(0, 2).map(({ payload }) => payload));
  assert.deepEqual(new HeaderDecoder().decode(joined), fields);
});

Deno.test("after GOAWAY a late request is not served, and the last answer ends it all", async () => {
  const wire = openWire();
  const [stream] = wire.send(request(1, POST, END_STREAM));
  wire.session.goAway();
  assert.deepEqual(wire.send(request(3), data(3, "a")), []);
  const [{ payload }] = await wire.sent(Type.GOAWAY);
  assert.deepEqual([payload.readUInt32BE(), wire.socket.writableEnded], [1, false]);
  stream.respond([[":status", "204"]], true);
  assert.deepEqual([(await wire.sent(Type.HEADERS)).length, wire.socket.writableEnded], [1, true]);
});
