import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { PERMISSIONS } from "../../tools/bundle.ts";
import { Captured } from "../support/command.ts";

const ROOT = new URL("../..", import.meta.url);

Deno.test("the Bolt driver gets as far as connecting under the binary's permissions", async () => {
  await using stack = new AsyncDisposableStack();
  const listener = stack.use(Deno.listen({ hostname: "127.0.0.1", port: 0 }));
  const dir = await Deno.makeTempDir();
  stack.defer(() => Deno.remove(dir, { recursive: true }));
  const script = join(dir, "ask.js");
  await Deno.writeTextFile(
    script,
    `import { Bolt } from "${new URL("lib/memgraph/bolt.ts", ROOT)}";
    const bolt = new Bolt(() => (${JSON.stringify(listener.addr)}));
    await bolt.run({}, "SHOW INSTANCES", 60_000, new AbortController().signal);`,
  );
  const config = fileURLToPath(new URL("deno.json", ROOT));
  const child = stack.use(
    new Captured(Deno.execPath(), ["run", "-c", config, ...PERMISSIONS, script]),
  );
  const connected = listener.accept().then((connection) => connection.close() ?? true, () => false);
  assert.equal(await Promise.race([connected, child.exited]), true, child.output);
});
