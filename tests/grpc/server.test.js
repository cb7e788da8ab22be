import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { configureLogs } from "../../lib/base/log.ts";
import { aborted } from "../../lib/base/signal.ts";
import { Health, ServingStatus } from "../../lib/gen/proto/health.ts";
import { ControllerService } from "../../lib/gen/proto/jumpstarter.ts";
import { connect } from "../../lib/grpc/client.ts";
import { frame } from "../../lib/grpc/framing.ts";
import { Code } from "../../lib/grpc/mod.ts";
import { eventually } from "../support/wait.ts";
import { closed, http2Peer, openTls } from "./peers.ts";
import { metric, newIdentity, serveController, startServer } from "./server.ts";

const dropped = (reason) => metric("rollcall_grpc_dropped_connections_total", { reason });

/** Status yields once, then waits for the signal of this name. */
const statusUntil = (name) => ({
  async *status(_, call) {
    yield {};
    await aborted(call[name]);
  },
});

async function openStatus(stub) {
  const call = stub.status();
  await call.next();
  return call;
}

Deno.test("a busy port is one sentence that names the flag", async () => {
  await using first = await startServer();
  await assert.rejects(startServer({ address: { hostname: "127.0.0.1", port: first.port } }), {
    name: "UserError",
    message: /the port is in use.*--grpc-bind-address/,
  });
});

Deno.test("a new certificate serves new connections, while open streams carry on", async () => {
  await using server = await serveController();
  const { ca, certificate } = await newIdentity();
  server.setCertificate(certificate);
  await assert.rejects(connect(server), { code: Code.UNAVAILABLE, message: /cannot connect/ });
  for (const trust of [{ ca }, { insecure: true }]) {
    await using channel = await connect({ endpoint: server.endpoint, ...trust });
    assert.equal((await channel.stub(Health).check()).status, ServingStatus.SERVING);
  }
  await assert.rejects(connect({ ...server, ca, servername: "other.test" }), /cannot connect/);
  assert.equal((await server.stub.dial({ leaseName: "old" })).routerToken, "old");
});

Deno.test("health knows the server and its services, and tells watchers of a drain", async () => {
  await using server = await serveController();
  const health = server.channel.stub(Health);
  assert.deepEqual(await health.check({ service: ControllerService.name }), { status: 1 });
  await assert.rejects(health.check({ service: "other" }), { code: Code.NOT_FOUND });
  const watch = health.watch();
  assert.equal((await watch.next()).value.status, ServingStatus.SERVING);
  await server.drain(Infinity);
  assert.deepEqual(await Array.fromAsync(watch), [{ status: ServingStatus.NOT_SERVING }]);
});

Deno.test("a drain sends GOAWAY before streams end with OK, and lets a call finish", async () => {
  const [started, answer] = [Promise.withResolvers(), Promise.withResolvers()];
  await using server = await serveController({
    ...statusUntil("draining"),
    dial: () => (started.resolve(), answer.promise),
  });
  using peer = await http2Peer(server);
  const events = [];
  peer.session.once("goaway", () => events.push("goaway"));
  const { stream } = peer.call(ControllerService.methods.status.path);
  stream.on("trailers", (trailers) => events.push(trailers["grpc-status"]));
  stream.end(frame(new Uint8Array()));
  const dialled = server.stub.dial();
  await Promise.all([started.promise, once(stream, "data")]);

  const drained = server.drain(Infinity);
  await closed(stream);
  assert.deepEqual(events, ["goaway", "0"]);
  await assert.rejects(connect(server), { code: Code.UNAVAILABLE });
  answer.resolve({ routerToken: "late" });
  assert.equal((await dialled).routerToken, "late");
  await drained;
});

Deno.test("a drain cuts what outlasts its grace, as UNAVAILABLE", async () => {
  await using server = await serveController(statusUntil("signal"));
  const call = await openStatus(server.stub);
  await server.drain(20);
  await assert.rejects(call.next(), { code: Code.UNAVAILABLE });
});

Deno.test("a peer that stops answering pings is dropped, and one that answers is kept", async () => {
  await using server = await serveController(statusUntil("signal"));
  using alive = await http2Peer(server);
  using dead = await http2Peer(server);
  const before = await dropped("keepalive");
  let pings = 0;
  alive.session.on("ping", () => pings++);
  dead.socket.pause();
  server.setKeepalive({ intervalTime: 1, timeout: 1200 });
  await eventually(async () => assert.equal(await dropped("keepalive"), before + 1));
  await alive.ping();
  assert.ok(pings > 1);
  await closed(dead.socket.resume());
});

Deno.test("a client can ping as often as it likes, with no call open", async () => {
  await using server = await startServer();
  using peer = await http2Peer(server);
  for (let count = 0; count < 200; count++) await peer.ping();
  assert.equal(peer.session.closed, false);
});

Deno.test("maxConnectionIdle closes an idle connection, but none with a silent stream", async () => {
  await using server = await serveController(statusUntil("draining"));
  await openStatus(server.stub);
  await using idle = await connect(server);
  server.setKeepalive({ maxConnectionIdle: 1 });
  await idle.closed;
  await server.stub.dial();
  assert.equal(
    await metric("rollcall_grpc_open_calls", {
      method: "/jumpstarter.v1.ControllerService/Status",
    }),
    1,
  );
});

Deno.test("maxConnectionAge ends streams with OK, and its grace cuts the rest", async () => {
  await using server = await serveController({
    ...statusUntil("draining"),
    listen: statusUntil("signal").status,
  });
  const stubborn = server.stub.listen();
  await stubborn.next();
  const polite = await openStatus(server.stub);
  server.setKeepalive({ maxConnectionAge: 1 });
  assert.equal((await polite.next()).done, true);
  server.setKeepalive({ maxConnectionAge: 1, maxConnectionAgeGrace: 1 });
  await assert.rejects(stubborn.next(), { code: Code.UNAVAILABLE });
});

Deno.test("a connection that does not finish its handshakes is closed", async () => {
  await using server = await startServer({ limits: { handshakeTime: 1500 } });
  const silent = net.connect(server.port, "127.0.0.1");
  const dripping = net.connect(server.port, "127.0.0.1").on("error", () => {});
  dripping.write(Uint8Array.of(22, 3, 1, 16, 0));
  const drip = setInterval(() => dripping.write(Uint8Array.of(1)), 100);
  const ends = [silent, dripping].map((socket) => closed(socket.resume()));
  for (const protocols of [["h2"], ["http/1.1"], undefined]) {
    ends.push(closed((await openTls(server, protocols)).resume()));
  }
  await Promise.all(ends);
  clearInterval(drip);
  await eventually(async () => assert.equal(await metric("rollcall_grpc_connections"), 0));
});

Deno.test("bare handshakes and garbage leave no trace", async () => {
  const lines = [];
  configureLogs({ level: "info", write: (line) => lines.push(line) });
  await using server = await serveController();
  for (const protocols of [["h2"], ["http/1.1"], undefined]) {
    (await openTls(server, protocols)).destroy();
    await closed((await openTls(server, protocols)).end("\0garbage\r\n\r\n".repeat(9)).resume());
  }
  await closed(net.connect(server.port, "127.0.0.1").end("GET / HTTP/1.1\r\n\r\n").resume());
  await eventually(async () => assert.equal(await metric("rollcall_grpc_connections"), 1));
  assert.equal((await server.stub.dial({ leaseName: "a" })).routerToken, "a");
  assert.deepEqual(lines, []);
});
