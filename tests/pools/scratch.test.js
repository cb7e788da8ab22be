import assert from "node:assert/strict";
import { join } from "node:path";
import { runToEnd } from "../../lib/base/process.ts";
import { NEVER } from "../../lib/base/signal.ts";

const POOLS = new URL("../../lib/jumpstarter/pools/", import.meta.url);

Deno.test("jmp's socket fits in a member's folder, however long TMPDIR is", async () => {
  const TMPDIR = await Deno.makeTempDir({ prefix: "as-long-as-the-temporary-folder-of-macos-" });
  const script = `
    import { writeConfig } from "${POOLS}exporter-process.ts";
    import { openScratch } from "${POOLS}scratch.ts";
    await using scratch = await openScratch();
    console.log(await writeConfig(scratch.path, ""));`;
  const { stdout, stderr } = await runToEnd(
    Deno.execPath(),
    ["eval", script],
    { env: { TMPDIR } },
    NEVER,
  );
  await Deno.remove(TMPDIR, { recursive: true });
  assert.match(stdout, /config\.yaml\n$/, stderr);
  const socket = join(stdout.trim(), "..", "jumpstarter-12345678", "socket");
  assert.ok(socket.length <= 103, socket);
});
