import assert from "node:assert/strict";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { aborted } from "../../lib/base/signal.ts";
import { LARGEST_MESSAGE } from "../../lib/grpc/framing.ts";
import { eventually } from "../support/wait.ts";
import { http2Peer, openTls } from "./peers.ts";
import { metric, startServer } from "./server.ts";

async function echo(request, peer) {
  const { method, url, headers } = request;
  if (url.endsWith("/fail")) throw new Error("a detail");
  const seen = { method, url, peer, name: headers.get("x-name"), body: await request.text() };
  return Response.json(seen, { status: 201, headers: { "x-answer": "yes" } });
}

for (const [protocol, http1] of [["HTTP/1.1", true], ["HTTP/2", false]]) {
  const clientOf = ({ ca }) => Deno.createHttpClient({ caCerts: [ca], http1, http2: !http1 });

  Deno.test(`the fallback answers ${protocol} on the gRPC port`, async () => {
    await using server = await startServer({ fallback: echo });
    using client = clientOf(server);
    const url = `https://${server.endpoint}//v1/x?y=1`;
    for (const [method, body] of [["GET", undefined], ["POST", "é".repeat(100_000)]]) {
      const response = await fetch(url, { client, method, body, headers: { "x-name": "n" } });
      assert.deepEqual(
        [response.status, response.headers.get("x-answer"), await response.json()],
        [201, "yes", { method, url, peer: "127.0.0.1", name: "n", body: body ?? "" }],
      );
    }
    assert.equal((await fetch(url, { client, method: "HEAD" })).status, 201);
    const failed = await fetch(`https://${server.endpoint}/fail`, { client });
    assert.deepEqual([failed.status, await failed.text()], [500, "internal error\n"]);
    await eventually(async () => assert.equal(await metric("rollcall_grpc_open_calls"), 0));
    await server.drain(Infinity);
  });

  Deno.test(`an ${protocol} request's signal aborts when its sender leaves`, async () => {
    const [stop, left] = [new AbortController(), Promise.withResolvers()];
    await using server = await startServer({
      async fallback({ signal }) {
        stop.abort();
        left.resolve(await aborted(signal));
        return new Response();
      },
    });
    using client = clientOf(server);
    await assert.rejects(fetch(`https://${server.endpoint}/`, { client, signal: stop.signal }));
    await left.promise;
  });
}

const bodies = [["too large", LARGEST_MESSAGE + 1, 413, {}], ["unfinished", 1, 408, {
  requestTime: 300,
}]];
for (const [fault, size, status, limits] of bodies) {
  Deno.test(`a body that is ${fault} gets ${status}`, async () => {
    await using server = await startServer({ fallback: echo, limits });
    using socket = await openTls(server, undefined);
    socket.write(
      `POST / HTTP/1.1\r\nhost: a\r\ncontent-length: 9000000\r\n\r\n${"x".repeat(size)}`,
    );
    assert.match(await text(socket), new RegExp(`^HTTP/1.1 ${status}`));

    using peer = await http2Peer(server);
    const { stream } = peer.call("/", { "content-type": "text/plain" });
    stream.resume().write("x".repeat(size));
    assert.equal((await once(stream, "response"))[0][":status"], status);
    await eventually(async () => assert.equal(await metric("rollcall_grpc_open_calls"), 0));
  });
}

Deno.test("without a fallback the answer is 404, and to a malformed host 400", async () => {
  await using server = await startServer();
  for (const [host, status] of [["a", "404"], ["[", "400"]]) {
    using socket = await openTls(server, ["http/1.1"]);
    socket.write(`GET / HTTP/1.1\r\nhost: ${host}\r\nconnection: close\r\n\r\n`);
    assert.equal((await text(socket)).split(" ")[1], status);
  }
});

Deno.test("pipelined requests end with their connection", async () => {
  const answer = Promise.withResolvers();
  await using server = await startServer({
    fallback: () => answer.promise.then(() => new Response()),
    limits: { requestTime: Infinity },
  });
  using socket = await openTls(server, ["http/1.1"]);
  socket.write("GET / HTTP/1.1\r\nhost: a\r\n\r\n".repeat(5));
  await eventually(async () => assert.equal(await metric("rollcall_grpc_open_calls"), 5));
  socket.destroy();
  await eventually(async () => assert.equal(await metric("rollcall_grpc_connections"), 0));
  answer.resolve();
  await eventually(async () => assert.equal(await metric("rollcall_grpc_open_calls"), 0));
});
