/** `deno task compile [FILE]`: the bundle and a runtime as one binary, by default dist/rollcall. */
import { join } from "node:path";
import { UserError } from "../lib/base/errors.ts";
import { removeIfPresent } from "../lib/base/files.ts";
import { runToEnd } from "../lib/base/process.ts";
import { NEVER } from "../lib/base/signal.ts";
import { VERSION } from "../lib/cli/version.ts";
import { ALONE, bundle, DIST, HEAP, PERMISSIONS, runDeno, task } from "./bundle.ts";

await task(() => join(DIST, "rollcall"), async (path) => {
  const script = `${path}.js`;
  await bundle(script);
  await runDeno([
    "compile",
    "--no-check",
    HEAP,
    ...ALONE,
    ...PERMISSIONS,
    "--output",
    path,
    script,
  ]);
  // With the wrong runtime in DENORT_BIN, compiling succeeds and yields some other program.
  const { stdout } = await runToEnd(path, ["--version"], {}, NEVER);
  if (stdout.trim() === VERSION) return `Wrote ${path}`;
  await removeIfPresent(path);
  throw new UserError("The compiled program is not rollcall, and was removed; check DENORT_BIN.");
});
