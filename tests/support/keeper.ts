/**
 * `keeper.ts DIR [PARENT]` keeps a test cluster running in the new folder DIR, until it is interrupted or the
 * parent process with that id has ended. Then it removes DIR.
 */
import { join } from "node:path";
import { messageOf } from "../../lib/base/errors.ts";
import { removeIfPresent, tryLock, writePrivate } from "../../lib/base/files.ts";
import { aborted } from "../../lib/base/signal.ts";
import { startCluster } from "../../lib/local/cluster.ts";

const [dir, parent] = Deno.args;
if (!dir) throw new Error("usage: keeper.ts DIR [PARENT]");
// The folder is removed at the end, so it must not be one that holds anything else.
await Deno.mkdir(dir, { recursive: parent !== undefined, mode: 0o700 });
using held = await tryLock(join(dir, "keeper.lock"));
if (!held) throw new Error(`${dir} has a keeper already`);
const stop = new AbortController();
for (const name of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(name, () => stop.abort());
if (parent) setInterval(() => Deno.ppid !== Number(parent) && stop.abort(), 100);

try {
  await using _cluster = await startCluster({ dir }, stop.signal);
  await writePrivate(join(dir, "outcome"), "ready");
  await aborted(stop.signal);
} catch (error) {
  await writePrivate(join(dir, "outcome"), messageOf(error));
  await aborted(stop.signal);
}
await removeIfPresent(dir);
Deno.exit();
