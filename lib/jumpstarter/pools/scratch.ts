/** A private folder for members' files, which a later start clears away after a crash. */
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readIfPresent, removeIfPresent, tryLock } from "../../base/files.ts";
import { endOrphansOf, OWNER } from "../../base/orphans.ts";

const PREFIX = "rollcall-pool-";

export interface Scratch extends AsyncDisposable {
  readonly path: string;
}

/** It is in the temporary folder because `jmp` makes sockets in it, whose paths must be short. */
export async function openScratch(): Promise<Scratch> {
  await using stack = new AsyncDisposableStack();
  const path = await Deno.makeTempDir({ dir: tmpdir(), prefix: PREFIX });
  stack.use(await tryLock(join(path, "lock")));
  stack.defer(() => removeIfPresent(path));
  // Written after the lock is taken: a folder with an owner and a free lock has been abandoned.
  await Deno.writeTextFile(join(path, "owner"), OWNER);
  for await (const { name, isDirectory } of Deno.readDir(tmpdir())) {
    // Others may be clearing the same folder, and what is left of it harms nobody.
    if (isDirectory && name.startsWith(PREFIX)) await clear(join(tmpdir(), name)).catch(() => {});
  }
  const owned = stack.move();
  return { path, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

async function clear(path: string): Promise<void> {
  if ((await Deno.lstat(path)).uid !== Deno.uid()) return;
  const owner = await readIfPresent(join(path, "owner"));
  using abandoned = owner ? await tryLock(join(path, "lock")) : undefined;
  if (!owner || !abandoned) return;
  await endOrphansOf(owner);
  await removeIfPresent(path);
}
