// These hold what we rely on of Deno's TLS sockets. Run them on each new Deno, and on the compiled
// binary by setting ROLLCALL_COMMAND.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import tls from "node:tls";
import { Health, ServingStatus } from "../../lib/gen/proto/health.ts";
import { RouterService } from "../../lib/gen/proto/jumpstarter.ts";
import { tapCiphertext } from "../../lib/grpc/ciphertext.ts";
import { connect } from "../../lib/grpc/client.ts";
import { frame, KIB, MIB } from "../../lib/grpc/framing.ts";
import { Code } from "../../lib/grpc/mod.ts";
import { startLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";
import { closed, http2Peer, openTls, valveBefore } from "./peers.ts";
import { newIdentity } from "./server.ts";

/** With these, glibc spoils freed memory at once, so that using it crashes every time. */
const STRICT_MALLOC = { MALLOC_PERTURB_: "4", GLIBC_TUNABLES: "glibc.malloc.tcache_count=0" };
const { path } = RouterService.methods.stream;

let lab;
Deno.test.beforeAll(async () => void (lab = await startLab({ process: true, env: STRICT_MALLOC })));
Deno.test.afterAll(() => lab?.[Symbol.asyncDispose]());

async function routerToken() {
  const exporter = await lab.exporter("board", { board: "mock" }, { serve: false });
  const client = await lab.client();
  const { id: leaseName } = await client.acquire("board=mock");
  using _listening = exporter.controller.listen({ leaseName });
  await exporter.report("LEASE_READY");
  return (await client.controller.dial({ leaseName })).routerToken;
}

async function assertServing() {
  await using channel = await connect(lab);
  assert.equal((await channel.stub(Health).check()).status, ServingStatus.SERVING);
}

Deno.test("what a TLS socket reads is freed once it is decrypted, and arrives whole", async () => {
  const { ca, certificate } = await newIdentity();
  const server = tls.createServer(certificate).listen(0, "127.0.0.1");
  await once(server, "listening");
  const endpoint = `127.0.0.1:${server.address().port}`;
  const [[socket], client] = await Promise.all([
    once(server, "secureConnection"),
    openTls({ endpoint, ca }),
  ]);
  tapCiphertext(socket);
  const [{ receive }, reads] = [socket._handle, []];
  socket._handle.receive = (bytes) => (reads.push(bytes), receive(bytes));
  const sent = randomBytes(4 * MIB);
  const chunks = [];
  socket.on("data", (chunk) => chunks.push(chunk));
  client.write(sent);
  await eventually(() => assert.ok(Buffer.concat(chunks).equals(sent)));
  assert.ok(reads.some(({ buffer }) => buffer.detached));
  client.destroy();
  server.close();
});

Deno.test("a peer that grants a huge window and stops reading holds up its sender", async () => {
  const headers = { authorization: `Bearer ${await routerToken()}` };
  using valve = await valveBefore(lab);
  using reader = await http2Peer(valve, 1024 * MIB);
  using sender = await http2Peer(lab);
  const [incoming, { stream }] = [reader.call(path, headers), sender.call(path, headers)];
  await new Promise((resolve) => incoming.stream.end().once("response", resolve));
  valve.shut();

  // The windows and the kernel's buffers hold well under this much.
  const total = 56 * MIB;
  const chunk = frame(Buffer.alloc(256 * KIB - 5));
  let sent = 0;
  const sending = (async () => {
    for (; sent < total; sent += chunk.length) {
      await new Promise((done) => stream.write(chunk, done));
    }
    stream.end();
  })();
  for (let quiet = 0; quiet < 100;) {
    const before = sent;
    await sender.ping();
    quiet = sent === before ? quiet + 1 : 0;
  }
  assert.ok(sent < total, "the router took everything for a peer that reads nothing");

  valve.open();
  const [{ status, body }] = await Promise.all([incoming.result(), sending]);
  assert.deepEqual([status?.code, body.length], [Code.OK, total]);
});

for (const [what, code] of [["an orderly", 0], ["a failing", 2]]) {
  Deno.test(`${what} client's GOAWAY does not kill the process`, async () => {
    for (let round = 0; round < 5; round++) {
      using peer = await http2Peer(lab);
      const call = peer.call(Health.methods.check.path);
      call.stream.end(frame(new Uint8Array()));
      assert.equal((await call.result()).status.code, Code.OK);
      peer.session.goaway(code);
      await closed(peer.socket);
    }
    await assertServing();
  });
}
