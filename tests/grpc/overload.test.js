import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { Health } from "../../lib/gen/proto/health.ts";
import { ControllerService } from "../../lib/gen/proto/jumpstarter.ts";
import { connect } from "../../lib/grpc/client.ts";
import { frame, MIB } from "../../lib/grpc/framing.ts";
import { Code } from "../../lib/grpc/mod.ts";
import { eventually } from "../support/wait.ts";
import { closed, frameHeader, http2Peer, openTls, valveBefore } from "./peers.ts";
import { metric, serveController, startServer } from "./server.ts";

const { dial, status } = ControllerService.methods;
const EMPTY = frame(new Uint8Array());
const buffered = () => metric("rollcall_grpc_buffered_bytes");
const openCalls = () => metric("rollcall_grpc_open_calls");
const refused = () => metric("rollcall_grpc_calls_total", { code: "RESOURCE_EXHAUSTED" });

for (const limit of ["connections", "connectionsPerPeer"]) {
  Deno.test(`past the limit of ${limit}, a peer is refused until another leaves`, async () => {
    await using server = await startServer({ limits: { [limit]: 2 } });
    const [first, _second] = [await connect(server), await connect(server)];
    await assert.rejects(connect(server), { code: Code.UNAVAILABLE });
    await first[Symbol.asyncDispose]();
    await eventually(() => connect(server));
  });
}

for (const limit of ["calls", "callsPerPeer", "anonymousStreams"]) {
  Deno.test(`past the limit of ${limit}, a call is refused until another ends`, async () => {
    await using server = await serveController({}, { limits: { [limit]: 2 } });
    const { watch } = server.channel.stub(Health);
    const calls = [watch(), watch()];
    await Promise.all(calls.map((call) => call.next()));
    await assert.rejects(watch().next(), { code: Code.RESOURCE_EXHAUSTED });
    calls[0].cancel();
    await eventually(() => watch().next());
  });
}

Deno.test("cancelling calls does not get a connection more handlers than its share", async () => {
  const release = Promise.withResolvers();
  let running = 0;
  await using server = await serveController({ dial: () => (running++, release.promise) }, {
    limits: { callsPerConnection: 2 },
  });
  for (let count = 1; count <= 4; count++) {
    const stop = new AbortController();
    const call = server.stub.dial({}, { signal: stop.signal });
    await eventually(() => assert.equal(running, count));
    stop.abort();
    await assert.rejects(call, { code: Code.CANCELLED });
  }
  await assert.rejects(server.stub.dial(), { code: Code.RESOURCE_EXHAUSTED });
  release.resolve({});
});

for (const [what, sent] of [["nothing", ""], ["half", frameHeader(0, 9)], ["no end", EMPTY]]) {
  Deno.test(`a request that sends ${what} meets a deadline`, async () => {
    await using server = await serveController({}, { limits: { requestTime: 50 } });
    using peer = await http2Peer(server);
    const call = peer.call(dial.path);
    if (sent) call.stream.write(sent);
    assert.equal((await call.result()).status.code, Code.DEADLINE_EXCEEDED);
    await eventually(async () => assert.equal(await openCalls(), 0));
  });
}

Deno.test("a response that is never read meets a deadline", async () => {
  await using server = await serveController({ dial: () => ({ routerToken: "x".repeat(MIB) }) }, {
    limits: { requestTime: 50 },
  });
  using peer = await http2Peer(server);
  const { stream } = peer.call(dial.path);
  await closed(stream.end(EMPTY));
  await eventually(async () => assert.equal(await openCalls(), 0));
});

const unfinished = Buffer.concat([frameHeader(0, 4 * MIB), Buffer.alloc(3 * MIB)]);

Deno.test("unfinished requests cannot hold more than a connection's budget", async () => {
  await using server = await serveController({}, {
    limits: { bufferedBytesPerConnection: 8 * MIB },
  });
  using peer = await http2Peer(server);
  const small = peer.call(dial.path);
  small.stream.write(EMPTY);
  const codes = [];
  for (let count = 0; count < 8; count++) {
    const call = peer.call(dial.path);
    call.stream.write(unfinished);
    call.result().then(({ status }) => codes.push(status?.code));
  }
  await eventually(() => assert.ok(codes.length >= 5));
  assert.deepEqual(new Set(codes), new Set([Code.RESOURCE_EXHAUSTED]));
  small.stream.end();
  assert.equal((await small.result()).status.code, Code.OK);
});

const heads = [["application/grpc", "x-large"], ["text/plain", "x-large"], [
  "text/plain",
  ":authority",
]];
for (const [type, name] of heads) {
  Deno.test(`a large ${name} on unfinished ${type} requests counts against the budget`, async () => {
    await using server = await serveController({}, { limits: { bufferedBytesPerConnection: MIB } });
    using peer = await http2Peer(server);
    const headers = { "content-type": type, [name]: "~".repeat(30_000) };
    let ended = 0;
    for (let count = 0; count < 100; count++) {
      peer.call(dial.path, headers).result().then(() => ended++);
    }
    await eventually(() => assert.ok(ended >= 20), { timeout: 20_000 });
  });
}

Deno.test("many connections together cannot hold more than the server's budget", async () => {
  await using server = await serveController({}, { limits: { bufferedBytes: 8 * MIB } });
  const before = await refused();
  for (let count = 0; count < 12; count++) {
    (await http2Peer(server)).call(dial.path).stream.write(unfinished);
  }
  await eventually(async () => assert.ok(await refused() >= before + 6));
  assert.equal((await server.stub.dial({ leaseName: "a" })).routerToken, "a");
});

Deno.test("responses that a peer does not take cannot hold more than its budget", async () => {
  let answered = 0;
  await using server = await serveController({
    dial: () => (answered++, { routerToken: "x".repeat(MIB) }),
  }, { limits: { bufferedBytesPerConnection: 8 * MIB } });
  using peer = await http2Peer(server);
  for (let count = 0; count < 40; count++) peer.call(dial.path).stream.end(EMPTY);
  await eventually(async () => {
    assert.equal(answered, 40);
    assert.ok(await openCalls() <= 10);
  });
  assert.ok(await buffered() < 11 * MIB);
  assert.equal((await server.stub.dial()).routerToken.length, MIB);
});

Deno.test("a stream's generator waits for a reader that is slow", async () => {
  let yielded = 0;
  await using server = await serveController({
    async *status() {
      while (yielded++ < 20) yield { leaseName: "x".repeat(MIB) };
    },
  });
  using peer = await http2Peer(server);
  const call = peer.call(status.path);
  call.stream.end(EMPTY);
  await eventually(async () => assert.ok(await buffered() >= MIB));
  for (let count = 0; count < 20; count++) await peer.ping();
  assert.equal(yielded, 1);
  assert.equal(Math.floor((await call.result()).body.length / MIB), 20);
});

Deno.test("a peer that floods pings and reads no answers is dropped", async () => {
  await using server = await serveController({}, {
    limits: { bufferedBytesPerConnection: MIB, idleFramesPerSecond: Infinity },
  });
  using valve = await valveBefore(server);
  using peer = await http2Peer(valve);
  await peer.ping();
  valve.shut();
  const ping = Uint8Array.of(0, 0, 8, 6, ...new Array(13).fill(0));
  const pings = Buffer.alloc(900 * ping.length, ping);
  const dropped = () => metric("rollcall_grpc_dropped_connections_total", { reason: "memory" });
  for (let sent = 0, before = await dropped(); await dropped() === before; sent += pings.length) {
    assert.ok(sent < 32 * MIB, "the server goes on buffering answers");
    await new Promise((resolve) => peer.socket.write(pings, resolve));
    await server.stub.dial();
  }
  await eventually(async () => assert.equal(await metric("rollcall_grpc_connections"), 1));
});

Deno.test("a peer that pipelines requests and reads no answers is dropped", async () => {
  await using server = await startServer({
    fallback: () => new Response("x".repeat(MIB)),
    limits: { bufferedBytesPerConnection: 16 * MIB },
  });
  using valve = await valveBefore(server);
  using socket = await openTls(valve, ["http/1.1"]);
  valve.shut();
  const request = `GET / HTTP/1.1\r\nhost: a\r\nx: ${"x".repeat(10_000)}\r\n\r\n`;
  const dropped = () => metric("rollcall_grpc_dropped_connections_total", { reason: "memory" });
  const before = await dropped();
  socket.write(request.repeat(7));
  await eventually(async () => assert.ok(await buffered() >= MIB));
  for (let sent = 0; await dropped() === before; sent += 100 * request.length) {
    assert.ok(sent < 64 * MIB, "the server goes on reading");
    await new Promise((resolve) => socket.write(request.repeat(100), resolve));
  }
});
