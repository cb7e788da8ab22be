/** `deno task test [files and flags of deno test]`: installs the tools, then runs the suite. */
import { join } from "node:path";
import process from "node:process";
import { messageOf } from "../lib/base/errors.ts";
import { readIfPresent } from "../lib/base/files.ts";
import { Child } from "../lib/base/process.ts";
import { NEVER, onAbort, Scope } from "../lib/base/signal.ts";
import { Limiter } from "../lib/base/tasks.ts";
import { TOOLS } from "../tests/support/tools.ts";

/** A tool that cannot be installed is named here, and fails the tests that need it. */
async function installTools(): Promise<void> {
  const limiter = new Limiter(2);
  await Promise.all(
    Object.entries(TOOLS).map(([name, find]) =>
      limiter.run(find).catch((error) => console.error("%s", `No ${name}: ${messageOf(error)}`))
    ),
  );
}

/** Counts a JUnit report's tests. One that was skipped has not passed. */
function tally(report: string): { passed: number; failed: number } {
  const count = (tag: RegExp): number => report.match(tag)?.length ?? 0;
  const failed = count(/<(failure|error)\b/g);
  return { passed: count(/<testcase\b/g) - failed - count(/<skipped\b/g), failed };
}

async function runSuite(): Promise<number> {
  await using stack = new AsyncDisposableStack();
  // The tests' temporary files go here, so that an interrupted run leaves none behind. The name
  // is short because Unix sockets go below it, and their paths end at about 100 bytes.
  const scratch = join("/tmp", `rc-${crypto.randomUUID().slice(0, 6)}`);
  await Deno.mkdir(scratch, { mode: 0o700 });
  stack.defer(() => Deno.remove(scratch, { recursive: true }));
  const report = join(scratch, "report.xml");
  const interrupt = stack.use(new Scope(NEVER));
  for (const name of ["SIGINT", "SIGTERM"] as const) {
    Deno.addSignalListener(name, () => interrupt.abort());
  }

  const args = ["test", "-A", "--parallel", `--junit-path=${report}`, ...Deno.args];
  const suite = new Child(Deno.execPath(), args, {
    env: { DENO_JOBS: Deno.env.get("DENO_JOBS") ?? "2", TMPDIR: scratch },
    onOutput: (text, stream) => process[stream].write(text),
  });
  stack.use(onAbort(interrupt.signal, () => suite.stop("SIGINT")));
  const { success } = await suite.exited;

  const { passed, failed } = tally(await readIfPresent(report) ?? "");
  // A file that does not load fails the run without failing a test.
  console.log(`${passed} passed, ${success ? failed : Math.max(failed, 1)} failed`);
  return success ? 0 : 1;
}

await installTools();
Deno.exitCode = await runSuite();
