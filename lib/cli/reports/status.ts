/** `rollcall status`: once, or after every change. */
import process from "node:process";
import { SECOND } from "../../base/clock.ts";
import { messageOf } from "../../base/errors.ts";
import { NEVER, sleep } from "../../base/signal.ts";
import { TaskGroup } from "../../base/tasks.ts";
import { formatTime } from "../../base/time.ts";
import type { Runtime } from "../../runtime/mod.ts";
import { openRuntime } from "../cluster.ts";
import type { StatusFlags } from "../status.ts";
import { assess, type Problem, type Status } from "./assess.ts";
import { renderStatus } from "./screen.ts";
import { type Survey, survey } from "./survey.ts";
import { currentScreen, safeJson } from "./table.ts";

const PROBLEMS_FOUND = 3;
const MOST_ROWS = 20;
const TIME_FIELDS = ["from", "until", "startsBy"];

export async function reportStatus(flags: StatusFlags, signal: AbortSignal): Promise<void> {
  using runtime = await openRuntime(flags, {}, NEVER);
  await using tasks = new TaskGroup(NEVER);
  const found = await survey(runtime, tasks, flags.namespace === undefined);
  if (flags.watch) return await watch(runtime, found, flags, signal);
  const now = runtime.clock.now();
  const status = assess(found, now);
  console.log("%s", render(status, flags, now));
  if (status.problems.length > 0) Deno.exitCode = PROBLEMS_FOUND;
}

/** A terminal is redrawn as time passes. Anything else gets a new report when something changes. */
async function watch(
  runtime: Runtime,
  found: Survey,
  flags: StatusFlags,
  signal: AbortSignal,
): Promise<void> {
  const { kube, clock } = runtime;
  const redraws = Deno.stdout.isTerminal() && flags.output === "table";

  // A cache keeps what it last saw, so only asking shows that the cluster has gone.
  let outage: Problem[] = [];
  await using tasks = new TaskGroup(signal);
  tasks.spawn(async (signal) => {
    while (!signal.aborted) {
      outage = await kube.json({ method: "GET", path: "/api", signal }).then(() => [], (error) => [
        { kind: "Cluster", name: "-", message: `It does not answer (${messageOf(error)})` },
      ]);
      await sleep(5 * SECOND, signal, clock);
    }
  });

  let last = "";
  while (!signal.aborted) {
    const now = clock.now();
    const assessed = assess(found, now);
    const status = { ...assessed, problems: [...outage, ...assessed.problems] };
    const facts = JSON.stringify(status);
    if (redraws) redraw(status, flags, now);
    else if (facts !== last) {
      console.log(flags.output === "json" ? "%s" : "%s\n", render(status, flags, now));
    }
    last = facts;
    await sleep(SECOND, signal, clock);
  }
}

/** Shows as many rows of each table as the window has room for. */
function redraw(status: Status, { all }: StatusFlags, now: number): void {
  const room = (Deno.consoleSize().rows || Infinity) - 1;
  let lines: string[] = [];
  for (let most = all ? room : MOST_ROWS; most >= 1; most = Math.min(most - 1, 100)) {
    lines = renderStatus(status, currentScreen(), most, now);
    if (lines.length <= room) break;
  }
  process.stdout.write(
    `\x1b[H${lines.slice(0, room).map((line) => `${line}\x1b[K\n`).join("")}\x1b[J`,
  );
}

function render(status: Status, { output, all, watch }: StatusFlags, now: number): string {
  if (output === "table") {
    return renderStatus(status, currentScreen(), all ? Infinity : MOST_ROWS, now).join("\n");
  }
  const dated: unknown = JSON.parse(
    JSON.stringify(status),
    (key, value) =>
      TIME_FIELDS.includes(key) && typeof value === "number" ? formatTime(value) : value,
  );
  return safeJson(dated, watch ? undefined : 2);
}
