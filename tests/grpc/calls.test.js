import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gzipSync } from "node:zlib";
import { configureLogs } from "../../lib/base/log.ts";
import { aborted } from "../../lib/base/signal.ts";
import { ControllerService } from "../../lib/gen/proto/jumpstarter.ts";
import { frame, LARGEST_MESSAGE } from "../../lib/grpc/framing.ts";
import { Code, GrpcError } from "../../lib/grpc/mod.ts";
import { eventually } from "../support/wait.ts";
import { frameHeader, http2Peer } from "./peers.ts";
import { metric, serveController } from "./server.ts";

const { dial, register, status } = ControllerService.methods;
const dialling = (leaseName) => dial.request.encode({ leaseName });

Deno.test("a handler gets the request, the method, the peer and every value of a header", async () => {
  await using server = await serveController({
    dial: ({ leaseName }, call) => ({
      routerEndpoint: `${leaseName} ${call.method} ${call.peer}`,
      routerToken: JSON.stringify([call.metadata("x-twice"), call.metadata("x-absent")]),
    }),
  });
  const metadata = { "x-twice": ["a, b", "x-absent"] };
  assert.deepEqual(await server.stub.dial({ leaseName: "one" }, { metadata }), {
    routerEndpoint: "one /jumpstarter.v1.ControllerService/Dial 127.0.0.1",
    routerToken: '[["a, b","x-absent"],[]]',
  });
});

Deno.test("a GrpcError reaches the caller with its code and text", async () => {
  await using server = await serveController({
    dial({ leaseName }) {
      throw new GrpcError(Code.FAILED_PRECONDITION, leaseName);
    },
  });
  for (const message of ["not ready", " 100% señor 🙂\r\nx: y ", ""]) {
    await assert.rejects(server.stub.dial({ leaseName: message }), { code: 9, message });
  }
  await assert.rejects(server.stub.dial({ leaseName: "é".repeat(100_000) }), {
    message: `${"é".repeat(1024)}…`,
  });
});

Deno.test("any other error is logged, and the caller learns nothing of it", async () => {
  const lines = [];
  configureLogs({ format: "json", write: (line) => lines.push(JSON.parse(line)) });
  await using server = await serveController({ dial: () => Promise.reject(new Error("a detail")) });
  await assert.rejects(server.stub.dial(), { code: Code.INTERNAL, message: "internal error" });
  assert.deepEqual(lines.map(({ method, error }) => [method, error]), [[dial.path, "a detail"]]);
});

Deno.test("a method without a handler is UNIMPLEMENTED, and makes no label of its own", async () => {
  await using server = await serveController();
  const labels = { method: "unknown", code: "UNIMPLEMENTED" };
  const before = await metric("rollcall_grpc_calls_total", labels);
  await assert.rejects(server.stub.register(), { code: Code.UNIMPLEMENTED });
  assert.equal(await metric("rollcall_grpc_calls_total", labels), before + 1);
});

Deno.test("a stream delivers its messages, and then its error", async () => {
  await using server = await serveController({
    async *status() {
      yield {};
      yield { leased: true, leaseName: "a" };
      throw new GrpcError(Code.ABORTED, "superseded");
    },
  });
  const call = server.stub.status();
  assert.deepEqual((await call.next()).value, { leased: false, context: {} });
  assert.deepEqual((await call.next()).value, { leased: true, leaseName: "a", context: {} });
  await assert.rejects(call.next(), { code: Code.ABORTED, message: "superseded" });
});

const endings = [
  ["cancellation", ({ call }) => call.stream.close(8), Code.CANCELLED],
  ["a reset without an error code", ({ call }) => call.stream.close(0), Code.CANCELLED],
  ["a lost connection", ({ peer }) => peer.socket.destroy(), Code.CANCELLED],
  ["a forced stop", ({ server }) => server.drain(0), Code.CANCELLED],
  ["the deadline", () => {}, Code.DEADLINE_EXCEEDED, { "grpc-timeout": "300m" }],
];
for (const [cause, end, code, headers] of endings) {
  Deno.test(`a silent stream sends its headers at once, and is aborted by ${cause}`, async () => {
    const reason = Promise.withResolvers();
    await using server = await serveController({
      async *status(_, { signal }) {
        await aborted(signal);
        reason.resolve(signal.reason);
        yield {};
      },
    });
    using peer = await http2Peer(server);
    const call = peer.call(status.path, headers);
    call.stream.end(frame(new Uint8Array()));
    await new Promise((resolve) => call.stream.once("response", resolve));
    await end({ server, peer, call });
    assert.equal((await reason.promise).code, code);
    await eventually(async () => assert.equal(await metric("rollcall_grpc_open_calls"), 0));
  });
}

Deno.test("the client cancels by signal, by deadline and by leaving the loop", async () => {
  let ended = 0;
  await using server = await serveController({
    async *status(_, { signal }) {
      yield {};
      await aborted(signal);
      ended++;
    },
    dial: (_, { signal }) => aborted(signal).then(() => ({})),
  });
  for await (const _ of server.stub.status()) break;
  const stop = new AbortController();
  await assert.rejects(async () => {
    for await (const _ of server.stub.status({}, { signal: stop.signal })) stop.abort();
  }, { code: Code.CANCELLED });
  await assert.rejects(server.stub.dial({}, { timeout: 20 }), { code: Code.DEADLINE_EXCEEDED });
  await eventually(() => assert.equal(ended, 2));
});

const gzipped = (bytes) => Buffer.concat([frameHeader(1, gzipSync(bytes).length), gzipSync(bytes)]);
const GZIP = { "grpc-encoding": "gzip" };
const largest = dialling("x".repeat(LARGEST_MESSAGE - 5));
const requests = [
  ["a message of exactly 4 MiB", frame(largest), Code.OK],
  ["a gzip message", gzipped(dialling("a")), Code.OK, GZIP],
  ["a plain message on a gzip call", frame(dialling("a")), Code.OK, GZIP],
  ["an unknown field", frame(Uint8Array.of(0x78, 1)), Code.OK],
  ["a length of 4 MiB + 1", frameHeader(0, LARGEST_MESSAGE + 1), Code.RESOURCE_EXHAUSTED],
  ["gzip of 4 MiB + 1", gzipped(Buffer.alloc(LARGEST_MESSAGE + 1)), Code.RESOURCE_EXHAUSTED, GZIP],
  ["broken gzip", Buffer.concat([frameHeader(1, 3), Buffer.from("abc")]), Code.INTERNAL, GZIP],
  ["gzip without an encoding", gzipped(dialling("a")), Code.INTERNAL],
  ["an unknown encoding", frame(dialling("a")), Code.UNIMPLEMENTED, { "grpc-encoding": "br" }],
  ["a malformed timeout", frame(dialling("a")), Code.INTERNAL, { "grpc-timeout": "soon" }],
  ["an unknown flag", frameHeader(7, 0), Code.INTERNAL],
  ["no message", Buffer.alloc(0), Code.INTERNAL],
  ["half a header", Buffer.alloc(3), Code.INTERNAL],
  ["half a message", frame(dialling("abc")).subarray(0, 7), Code.INTERNAL],
  ["two messages", Buffer.concat([frame(dialling("a")), frame(dialling("b"))]), Code.INTERNAL],
  ["bytes that are no protobuf", frame(Uint8Array.of(0x0a, 0x7f, 1)), Code.INTERNAL],
  ["text that is no UTF-8", frame(Uint8Array.of(0x0a, 1, 0xff)), Code.INTERNAL],
  ["groups nested without end", frame(Buffer.alloc(100_000, 0x13)), Code.INTERNAL],
];
for (const [what, body, code, headers] of requests) {
  Deno.test(`a request with ${what} gets code ${code}, and the connection lives on`, async () => {
    await using server = await serveController({ dial: () => ({}) });
    using peer = await http2Peer(server);
    const send = async (body, headers) => {
      const call = peer.call(dial.path, headers);
      call.stream.end(body);
      return (await call.result()).status?.code;
    };
    assert.equal(await send(body, headers), code);
    assert.equal(await send(frame(dialling("next"))), Code.OK);
  });
}

Deno.test("a request of two million empty reports is refused before they are built", async () => {
  await using server = await serveController({ register: () => assert.fail("decoded") });
  using peer = await http2Peer(server);
  const call = peer.call(register.path);
  call.stream.end(frame(Buffer.alloc(LARGEST_MESSAGE, Uint8Array.of(0x12, 0))));
  assert.match((await call.result()).status.message, /250000 fields/);
});

Deno.test("a response over 4 MiB fails its call", async () => {
  await using server = await serveController({
    dial: () => ({ routerToken: "x".repeat(LARGEST_MESSAGE) }),
  });
  await assert.rejects(server.stub.dial(), { code: Code.RESOURCE_EXHAUSTED });
});
