/** A private folder for members' files, which a later start clears away after a crash. */
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readIfPresent, removeIfPresent, tryLock } from "../../base/files.ts";
import { endOrphansOf, OWNER } from "../../base/orphans.ts";

const PREFIX = "rollcall-pool-";
/** `jmp` makes sockets some 80 bytes below this, and a socket's path has about 100 in all. */
const LONGEST_PARENT = 20;

export interface Scratch extends AsyncDisposable {
  readonly path: string;
}

export async function openScratch(): Promise<Scratch> {
  const parent = tmpdir().length > LONGEST_PARENT ? "/tmp" : tmpdir();
  await using stack = new AsyncDisposableStack();
  const path = await Deno.makeTempDir({ dir: parent, prefix: PREFIX });
  stack.use(await tryLock(join(path, "lock")));
  stack.defer(() => removeIfPresent(path));
  // Written after the lock is taken: a folder with an owner and a free lock has been abandoned.
  await Deno.writeTextFile(join(path, "owner"), OWNER);
  for await (const { name, isDirectory } of Deno.readDir(parent)) {
    // Others may be clearing the same folder, and what is left of it harms nobody.
    if (isDirectory && name.startsWith(PREFIX)) await clear(join(parent, name)).catch(() => {});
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
