/** `deno task install [FOLDER]`: the bundle as the command `rollcall`, which needs this Deno. */
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { foldersOnPath } from "../lib/base/files.ts";
import { bundle, task } from "./bundle.ts";

const isOnPath = (folder: string): boolean =>
  foldersOnPath().some((entry) => resolve(entry) === folder);

function usualFolder(): string {
  const [local, deno] = [join(homedir(), ".local/bin"), join(homedir(), ".deno/bin")];
  return [local, deno].find(isOnPath) ?? local;
}

await task(usualFolder, async (folder) => {
  const path = join(folder, "rollcall");
  // By its full path, because a Deno that npx fetched is on no later PATH.
  await bundle(path, `'${Deno.execPath().replace(/['\\]/g, "\\$&")}'`);
  const done = `Installed ${path}, a script that runs on ${Deno.execPath()}.`;
  return isOnPath(folder) ? done : `${done}\nAdd ${folder} to PATH.`;
});
