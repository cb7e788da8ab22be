import assert from "node:assert/strict";
import { freePort, tryPort } from "../../lib/local/ports.ts";
import { Captured } from "../support/command.ts";

const PORTS = new URL("../../lib/local/ports.ts", import.meta.url).href;

// Were they picked at random alone, 500 ports would hold about a dozen repeats.
Deno.test("a free port is given out once, in this process and beside it", async () => {
  const ours = Array.from({ length: 250 }, () => freePort());
  const script = `import { freePort } from ${JSON.stringify(PORTS)};
    console.log(Array.from({ length: 250 }, () => freePort()).join() + ".");`;
  await using other = new Captured(Deno.execPath(), ["eval", script]);
  const [, theirs] = await other.waitFor(/([\d,]+)\./);
  assert.equal(new Set([...ours, ...theirs.split(",").map(Number)]).size, 500);
  assert.equal(tryPort(ours[0]), undefined);
});
