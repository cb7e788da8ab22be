/** Files that several processes share, and that a crash must not leave half written. */
import { delimiter, resolve } from "node:path";
import { sleep } from "./signal.ts";

/** Undefined if there is no such file. */
export async function readIfPresent(path: string): Promise<string | undefined> {
  return await Deno.readTextFile(path).catch(ignoreMissingFile);
}

/** Removes a file or a whole folder. */
export async function removeIfPresent(path: string): Promise<void> {
  await Deno.remove(path, { recursive: true }).catch(ignoreMissingFile);
}

/** For `.catch`. */
export function ignoreMissingFile(error: unknown): undefined {
  if (!(error instanceof Deno.errors.NotFound)) throw error;
}

/** Replaces a file in one step. Only its owner can read it. */
export async function writePrivate(path: string, text: string): Promise<void> {
  const draft = `${path}.new`;
  await Deno.writeTextFile(draft, text, { mode: 0o600 });
  await Deno.rename(draft, path);
}

/** The file's text, which is made and stored if the file is absent. */
export async function readOrCreate(
  path: string,
  make: () => string | Promise<string>,
): Promise<string> {
  let text = await readIfPresent(path);
  if (text === undefined) await writePrivate(path, text = await make());
  return text;
}

/** Locks a file until disposed or until this process ends. Undefined if someone else holds it. */
export async function tryLock(path: string): Promise<Disposable | undefined> {
  const file = await Deno.open(path, { create: true, write: true, mode: 0o600 });
  if (await file.tryLock(true)) return file;
  file.close();
}

/** As `tryLock`, but waits its turn. */
export async function lock(path: string, signal: AbortSignal): Promise<Disposable> {
  while (true) {
    signal.throwIfAborted();
    const held = await tryLock(path);
    if (held) return held;
    await sleep(100, signal);
  }
}

export function foldersOnPath(): string[] {
  return (Deno.env.get("PATH") ?? "").split(delimiter).filter(Boolean);
}

/** The absolute path of the first executable file with this name in the folders. */
export async function findProgram(
  name: string,
  folders: readonly string[] = foldersOnPath(),
): Promise<string | undefined> {
  for (const path of folders.map((folder) => resolve(folder, name))) {
    const info = await Deno.stat(path).catch(() => undefined);
    if (info?.isFile && (info.mode ?? 0) & 0o111) return path;
  }
}
