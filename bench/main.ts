/** `deno task bench`: prepares what needs a network, then runs the suite in a process of its own. */
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Argument, Command } from "commander";
import { messageOf, UserError } from "../lib/base/errors.ts";
import { Child } from "../lib/base/process.ts";
import { tool } from "../tests/support/tools.ts";
import { bundle, HEAP } from "../tools/bundle.ts";
import { publish } from "./report.ts";
import type { Plan } from "./suite.ts";
import { BENCHMARKS } from "./table.ts";

const SUITE = fileURLToPath(new URL("suite.ts", import.meta.url));

/** Installed first, since the suite may have no network. Helm renders the operator's account. */
const NEEDED = ["etcd", "kube-apiserver", "kubectl", "helm", "jmp"] as const;

/** Runs the command that follows it in a new network namespace, which has loopback alone. */
const ISOLATE = [
  ...["unshare", "--net", ...Deno.uid() === 0 ? [] : ["--map-root-user"]],
  ...["sh", "-c", 'ip link set lo up && exec "$@"', "sh"],
];

async function run(plan: Plan): Promise<number> {
  if (Deno.build.os !== "linux") throw new UserError("The benchmarks read /proc; use Linux.");
  for (const name of plan.peer ? ["controller", "router"] : []) {
    await Deno.stat(join(plan.peer ?? "", name)).catch(() => {
      throw new UserError(`${plan.peer} has no ${name}; name the folder of the Go binaries.`);
    });
  }
  for (const name of NEEDED) await tool(name);
  await using stack = new AsyncDisposableStack();
  // Short, since sockets are made under it.
  const scratch = await Deno.makeTempDir({ prefix: "b" });
  stack.defer(() => Deno.remove(scratch, { recursive: true }));
  let command = Deno.env.get("ROLLCALL_COMMAND");
  if (!command) await bundle(command = join(scratch, "rollcall.js"), Deno.execPath());

  // With the same heap settings, for what is measured inside the suite's own process.
  const suite = [Deno.execPath(), "run", "-A", HEAP, SUITE, JSON.stringify(plan)];
  const [program = "", ...args] = [...plan.peer ? ISOLATE : [], ...suite];
  const child = new Child(program, args, {
    env: { TMPDIR: scratch, ROLLCALL_COMMAND: command, ROLLCALL_TEST_CLUSTER: "" },
    onOutput: (text, stream) => void process[stream].write(text),
  });
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    Deno.addSignalListener(signal, () => child.kill("SIGKILL"));
  }
  return (await child.exited).code;
}

const all = Object.keys(BENCHMARKS);
const program = new Command("deno task bench")
  .description("Measures rollcall, and writes the figures into docs/performance.md.")
  .addArgument(new Argument("[names...]", "the benchmarks to run; all, if none").choices(all))
  .option("--peer <folder>", "also measure the Go `controller` and `router` in this folder")
  .option("--quick", "run at a tiny size, to check the suite; nothing is saved")
  .option("--no-save", "only print the figures")
  .option("--publish", "run nothing; redraw the tables and plots from the saved results")
  .parse(Deno.args, { from: "user" });

try {
  const { peer, quick, save, publish: redraw } = program.opts();
  const names = program.args.length > 0 ? program.args : all;
  const folder = peer && resolve(Deno.env.get("INIT_CWD") ?? "", peer);
  if (redraw) await publish(BENCHMARKS);
  else Deno.exit(await run({ names, peer: folder, quick, save }));
} catch (error) {
  console.error("%s", messageOf(error));
  Deno.exit(1);
}
