import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash, randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { MINUTE, SECOND } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { FrameType, RouterService } from "../../lib/gen/proto/jumpstarter.ts";
import { connect } from "../../lib/grpc/client.ts";
import { frame, KIB, LARGEST_MESSAGE, MIB } from "../../lib/grpc/framing.ts";
import { Code, GrpcError } from "../../lib/grpc/mod.ts";
import { frameHeader, http2Peer } from "../grpc/peers.ts";
import { metric } from "../grpc/server.ts";
import { eventually } from "../support/wait.ts";
import { routerLab } from "./lab.ts";

const { path, request } = RouterService.methods.stream;
const data = (text) => ({ payload: Buffer.from(text) });
const GOAWAY = { frameType: FrameType.GOAWAY };
const show = ({ payload, frameType }) => `${frameType}:${Buffer.from(payload)}`;
const next = async (end) => show((await end.next()).value);
const rest = (end) => Array.fromAsync(end, show);
const asked = (lab, count) => eventually(() => assert.equal(lab.admitted.length, count));
const cancelled = () => metric("rollcall_grpc_calls_total", { method: path, code: "CANCELLED" });

async function pair(lab, fields) {
  const token = await lab.token(fields);
  const [a, b] = [await lab.open(token), await lab.open(token)];
  await a.send(data("hello"));
  assert.equal(await next(b), "0:hello");
  return { a, b, token };
}

/** A side that sends any bytes, and grants the smallest of windows. */
async function rawSide(lab, token, headers) {
  const peer = await http2Peer(lab);
  return { ...peer, ...peer.call(path, { authorization: `Bearer ${token}`, ...headers }) };
}

/** Cancels after all that was sent has reached the router, and waits until the router knows. */
async function leave(side) {
  const before = await cancelled();
  await new Promise((resolve) => side.stream.end(resolve));
  await side.ping();
  side.stream.close(8);
  await eventually(async () => assert.equal(await cancelled(), before + 1));
  side.socket.destroy();
}

Deno.test("frames sent before the peer came arrive in order, empty and unknown ones too", async () => {
  await using lab = await routerLab();
  const token = await lab.token();
  const first = await lab.open(token);
  for (const message of [data("a"), {}, { frameType: 99 }, data("b")]) await first.send(message);
  await asked(lab, 1);
  assert.equal(lab.router.tunnels, 0);
  const second = (await lab.open(token)).end(data("back"));
  first.end();
  assert.deepEqual([await rest(second), await rest(first)], [["0:a", "0:", "99:", "0:b"], [
    "0:back",
  ]]);
});

Deno.test("after a half-close the other direction flows on, until both end with OK", async () => {
  await using lab = await routerLab();
  const { a, b } = await pair(lab);
  a.end(GOAWAY);
  assert.equal(await next(b), "7:");
  await b.send(data("reply"));
  assert.equal(await next(a), "0:reply");
  b.end(GOAWAY);
  assert.deepEqual([await rest(a), await rest(b)], [["7:"], []]);
});

for (const peer of ["is not reading", "has not come yet"]) {
  Deno.test(`a side that half-closes and leaves while its peer ${peer} loses nothing`, async () => {
    await using lab = await routerLab();
    const token = await lab.token();
    const early = peer === "is not reading" && await rawSide(lab, token);
    const sender = await rawSide(lab, token);
    const sent = Buffer.concat([1, 2, 3].map(() => frame(randomBytes(100 * KIB))));
    sender.stream.write(sent);
    await leave(sender);
    const receiver = early || await rawSide(lab, token);
    receiver.stream.write(frame(request.encode(data("to nobody"))));
    const { status, body } = await receiver.result();
    assert.deepEqual([status.code, body.equals(sent)], [Code.OK, true]);
  });
}

const failures = [
  ["cancels", (end) => end.cancel()],
  ["loses its connection", (end) => end.channel[Symbol.asyncDispose]()],
];
for (const [fails, fail] of failures) {
  Deno.test(`when a side ${fails} without a half-close, its idle peer hears at once`, async () => {
    await using lab = await routerLab();
    const { a, b } = await pair(lab);
    await fail(a);
    assert.equal(await next(b), "7:");
    await assert.rejects(rest(b), { code: Code.UNAVAILABLE, message: /other end/ });
    assert.deepEqual([lab.router.tunnels, lab.admitted[0].watch.aborted], [0, true]);
  });
}

Deno.test("the peer of a side that has vanished may close in its own time, lease or not", async () => {
  await using lab = await routerLab();
  const { a, b } = await pair(lab);
  a.cancel();
  assert.equal(await next(b), "7:");
  lab.admitted[0].access.abort(new GrpcError(Code.OK, "the lease has ended"));
  b.end(GOAWAY);
  await assert.rejects(rest(b), { code: Code.UNAVAILABLE, message: /other end/ });
});

const badFrames = [
  ["a message over 4 MiB", frameHeader(0, LARGEST_MESSAGE + 1), Code.RESOURCE_EXHAUSTED],
  ["half a message", Buffer.concat([frameHeader(0, 9), Buffer.alloc(4)]), Code.INTERNAL],
];
for (const [what, bytes, code] of badFrames) {
  Deno.test(`${what} fails both sides, and none of it is passed on`, async () => {
    await using lab = await routerLab();
    const token = await lab.token();
    const [a, b] = [await rawSide(lab, token), await rawSide(lab, token)];
    a.stream.end(bytes);
    for (const { status, body } of [await a.result(), await b.result()]) {
      assert.deepEqual([status.code, body.length], [code, 0]);
    }
  });
}

Deno.test("a gzip frame reaches a peer that does not know gzip", async () => {
  await using lab = await routerLab();
  const token = await lab.token();
  const packed = gzipSync(request.encode(data("packed")));
  const { stream } = await rawSide(lab, token, { "grpc-encoding": "gzip" });
  stream.write(Buffer.concat([frameHeader(1, packed.length), packed]));
  assert.equal(await next(await lab.open(token)), "0:packed");
});

Deno.test("bulk data of all sizes passes intact in both directions at once", async () => {
  await using lab = await routerLab();
  const { a, b } = await pair(lab);
  const before = await metric("rollcall_router_bytes_total");
  const sizes = [1, 17 * KIB, LARGEST_MESSAGE - 5, 64 * KIB, 0, MIB];
  const send = async (end) => {
    const hash = createHash("sha1");
    for (const payload of [...sizes, ...sizes, ...sizes].map((size) => randomBytes(size))) {
      hash.update(payload);
      await end.send({ payload });
    }
    end.end();
    return hash.digest("hex");
  };
  const receive = async (end) => {
    const hash = createHash("sha1");
    for await (const { payload } of end) hash.update(Buffer.from(payload));
    return hash.digest("hex");
  };
  const [fromA, fromB, atB, atA] = await Promise.all([send(a), send(b), receive(b), receive(a)]);
  assert.deepEqual([atB, atA], [fromA, fromB]);
  assert.equal(Math.floor((await metric("rollcall_router_bytes_total") - before) / MIB), 30);
});

Deno.test("a call needs exactly one valid bearer token", async () => {
  await using lab = await routerLab();
  await using channel = await connect(lab);
  const token = await lab.token();
  for (const metadata of [{}, { authorization: token }, { authorization: `Bearer ${token}x` }]) {
    const call = channel.stub(RouterService, metadata).stream();
    await assert.rejects(rest(call), { code: Code.UNAUTHENTICATED });
  }
  assert.deepEqual(lab.admitted, []);
});

Deno.test("a stream pairs once: late arrivals and replays are refused", async () => {
  await using lab = await routerLab();
  const token = await lab.token();
  const ends = await Promise.all([1, 2, 3, 4].map(() => lab.open(token)));
  const outcomes = await Promise.allSettled(ends.map((end) => rest(end.end(data("x")))));
  const seen = outcomes.map(({ value, reason }) => String(value ?? reason.code));
  assert.deepEqual(seen.sort(), ["0:x", "0:x", "7", "7"]);
  lab.clock.advance(29 * MINUTE);
  (await pair(lab)).a.cancel();
  await eventually(() => assert.equal(lab.router.tunnels, 0));
  await assert.rejects(rest(await lab.open(token)), { code: Code.PERMISSION_DENIED });
});

Deno.test("both sides hear the gate's refusal", async () => {
  const admit = () => Promise.reject(new GrpcError(Code.FAILED_PRECONDITION, "the lease ended"));
  await using lab = await routerLab({ gate: { admit } });
  const token = await lab.token();
  for (const _side of ["client", "exporter"]) {
    await assert.rejects(rest(await lab.open(token)), { code: 9, message: "the lease ended" });
  }
});

Deno.test("nothing is relayed while the gate thinks", async () => {
  const verdict = Promise.withResolvers();
  await using lab = await routerLab({ gate: { admit: () => verdict.promise } });
  const token = await lab.token();
  const [a, b] = [await lab.open(token), await lab.open(token)];
  await a.send(data("early"));
  await eventually(async () => {
    assert.equal(await metric("rollcall_grpc_open_calls"), 2);
    assert.ok(await metric("rollcall_grpc_buffered_bytes") > 0);
  });
  verdict.resolve(AbortSignal.abort(new GrpcError(Code.PERMISSION_DENIED, "transferred")));
  await assert.rejects(b.next(), { code: Code.PERMISSION_DENIED });
});

Deno.test("the end of access cuts that tunnel alone, with the gate's status", async () => {
  await using lab = await routerLab();
  const [cut, kept] = [await pair(lab), await pair(lab)];
  lab.admitted[0].access.abort(new GrpcError(Code.PERMISSION_DENIED, "transferred"));
  for (const end of [cut.a, cut.b]) await assert.rejects(rest(end), { message: "transferred" });
  await kept.b.send(data("still here"));
  assert.equal(await next(kept.a), "0:still here");
});

Deno.test("a clean cut in the middle of a message delivers whole messages only", async () => {
  await using lab = await routerLab();
  const token = await lab.token();
  const [a, b] = [await rawSide(lab, token), await rawSide(lab, token)];
  const whole = frame(randomBytes(MIB));
  a.stream.write(Buffer.concat([whole, whole.subarray(0, 1000)]));
  await eventually(() => assert.ok(b.stream.readableLength > 0));
  lab.admitted[0].access.abort(new GrpcError(Code.OK, ""));
  const { status, body } = await b.result();
  assert.deepEqual([status.code, body.equals(whole)], [Code.OK, true]);
});

Deno.test("a side waits as long as its token lasts, and a tunnel outlives the token", async () => {
  await using lab = await routerLab();
  const [lonely, slow] = [await lab.token(), await lab.token()];
  const [waiter, a] = [await lab.open(lonely), await lab.open(slow)];
  await asked(lab, 2);
  lab.clock.advance(29 * MINUTE);
  const b = await lab.open(slow);
  await eventually(() => assert.equal(lab.router.tunnels, 1));
  lab.clock.advance(MINUTE);
  await assert.rejects(rest(waiter), { code: Code.DEADLINE_EXCEEDED });
  await a.send(data("later"));
  assert.equal(await next(b), "0:later");
});

Deno.test("a lease's oldest waiter gives way, and its tunnels are capped", async () => {
  await using lab = await routerLab({ limits: { waitingPerLease: 1, tunnelsPerLease: 2 } });
  const stale = await lab.open(await lab.token());
  await asked(lab, 1);
  await pair(lab);
  await assert.rejects(rest(stale), { code: Code.RESOURCE_EXHAUSTED });
  await pair(lab);
  await assert.rejects(rest(await lab.open(await lab.token())), /a lease can have 2 tunnels/);
  await pair(lab, { leaseUid: "another" });
});

Deno.test("the router tells which leases have a paired tunnel", async () => {
  await using lab = await routerLab();
  const seen = [];
  const { router } = lab;
  using _ = router.onChange(() => seen.push(`${router.tunnels} ${[...router.leasesInUse()]}`));
  await lab.open(await lab.token({ leaseUid: "waiting" }));
  const tunnels = [];
  for (const leaseUid of ["a", "a", "b"]) tunnels.push(await pair(lab, { leaseUid }));
  const gauge = (state) => metric("rollcall_router_tunnels", { state });
  assert.deepEqual([await gauge("paired"), await gauge("waiting")], [3, 1]);
  for (const { a, b } of tunnels) await Promise.all([rest(a.end()), rest(b.end())]);
  assert.deepEqual(seen, ["1 a", "2 a", "3 a,b", "2 a,b", "1 b", "0 "]);
});

Deno.test("a drain pairs what was dialled and waits for it, but not for a peer who never comes", async () => {
  await using lab = await routerLab();
  const token = await lab.token();
  const a = await lab.open(token);
  await lab.open(await lab.token());
  await asked(lab, 2);
  let drained = false;
  const draining = lab.router.drain(NEVER).then(() => drained = true);
  const b = await lab.open(token);
  await eventually(() => assert.equal(lab.router.tunnels, 1));
  lab.clock.advance(5 * SECOND);
  await a.send(data("still open"));
  assert.deepEqual([await next(b), drained], ["0:still open", false]);
  await lab.router.drain(AbortSignal.timeout(1));
  await Promise.all([rest(a.end()), rest(b.end()), draining]);
});

Deno.test("a side that has left does not hold up the server's drain", async () => {
  await using lab = await routerLab();
  await leave(await rawSide(lab, await lab.token()));
  await asked(lab, 1);
  await lab.drain(Infinity);
  assert.equal(lab.admitted[0].watch.aborted, true);
});
