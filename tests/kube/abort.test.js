import assert from "node:assert/strict";
import { runToEnd } from "../../lib/base/process.ts";
import { NEVER } from "../../lib/base/signal.ts";

/** Runs in a process of its own, because only a start-up flag exposes the collector. */
const SCRIPT = `
  import { fetchPool } from "${import.meta.resolve("../../lib/kube/http.ts")}";
  const endless = new ReadableStream({ start: (stream) => stream.enqueue(new Uint8Array(1)) });
  const { addr } = Deno.serve({ hostname: "127.0.0.1", port: 0 }, () => new Response(endless));
  const pool = fetchPool({ server: "http://127.0.0.1:" + addr.port }, {});
  const stop = new AbortController();
  const request = { method: "GET", path: "/", signal: stop.signal };
  const end = (outcome) => (console.log(outcome), Deno.exit());
  pool.send(request, []).then(({ body }) => body).then(async (body) => {
    setTimeout(() => (gc(), stop.abort()));
    setTimeout(end, 20_000, "hangs");
    for await (const _ of body);
  }).catch(({ name }) => end(name));
`;

Deno.test("an abort still ends a watch's body after a garbage collection", async () => {
  const args = ["eval", "--v8-flags=--expose-gc", SCRIPT];
  const options = { env: { NO_PROXY: "127.0.0.1" } };
  const { stdout, stderr } = await runToEnd(Deno.execPath(), args, options, NEVER);
  assert.equal(stdout.trim(), "AbortError", stderr);
});
