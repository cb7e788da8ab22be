import assert from "node:assert/strict";
import { UserError } from "../../lib/base/errors.ts";
import { endOrphansOf } from "../../lib/base/orphans.ts";
import { Child, describeExit, runToEnd } from "../../lib/base/process.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { Captured } from "../support/command.ts";
import { descendantsOf, survivors, untilGone } from "../support/processes.ts";
import { eventually } from "../support/wait.ts";

/** As `jmp run` does, it forks a worker into a session of its own. */
const FORKER = `
import os, time
if os.fork() == 0:
    os.setsid()
    print("forked", flush=True)
time.sleep(300)`;

async function startForker() {
  const child = new Captured("python3", ["-c", FORKER]);
  await child.waitFor(/forked/);
  const workers = await descendantsOf(child.pid);
  assert.equal(workers.length, 1);
  return { child, workers, [Symbol.asyncDispose]: () => child.stop() };
}

/** A program that owns a forker. Its child has a clean environment, so our own sweep misses it. */
async function startOwner() {
  const program = `
    import { OWNER } from "${import.meta.resolve("../../lib/base/orphans.ts")}";
    import { Child } from "${import.meta.resolve("../../lib/base/process.ts")}";
    const env = { PATH: Deno.env.get("PATH"), HOME: Deno.env.get("HOME") };
    const onOutput = (text) => console.log(OWNER, text);
    new Child("python3", ["-c", ${JSON.stringify(FORKER)}], { clearEnv: true, env, onOutput });`;
  const owner = new Captured(Deno.execPath(), ["eval", program]);
  const [, id] = await owner.waitFor(/(\w+) forked/);
  const family = await descendantsOf(owner.pid);
  assert.equal(family.length, 3, "a guard, a child and a worker");
  return { owner, id, family };
}

Deno.test("runToEnd() passes input, folder and environment, and gives output and status", async () => {
  const script = 'cat; echo "$PWD $GIVEN ${HOME:-none}" >&2; exit 3';
  const options = { stdin: "é".repeat(200_000), cwd: "/", clearEnv: true, env: { GIVEN: "yes" } };
  const output = await runToEnd("/bin/sh", ["-c", script], options, NEVER);
  assert.equal(output.stdout, options.stdin);
  assert.equal(output.stderr, "/ yes none\n");
  assert.equal(describeExit(output), "exit code 3");
});

Deno.test("runToEnd() stops the program when its signal aborts", async () => {
  await assert.rejects(runToEnd("sleep", ["300"], {}, AbortSignal.timeout(10)), /timeout/);
});

Deno.test("a program that does not exist is a UserError that names it", () => {
  const isClear = (error) => error instanceof UserError && /no-such-program/.test(error.message);
  assert.throws(() => new Child("no-such-program", []), isClear);
});

Deno.test("a child keeps only the end of its output", async () => {
  const child = new Child("seq", ["100000"]);
  await child.exited;
  assert.equal(child.tail.length, 8192);
  assert.equal(child.lastLine, "100000");
  child.kill("SIGKILL");
});

Deno.test("a child gets the signal it is stopped with, and SIGKILL if it stays", async () => {
  const script = 'trap "echo hup" HUP; trap "" TERM; echo up; while :; do sleep 0.05; done';
  await using child = new Captured("sh", ["-c", script]);
  await child.waitFor(/up/);
  child.kill("SIGHUP");
  await child.waitFor(/hup/);
  assert.equal(describeExit(await child.stop("SIGTERM", 50)), "signal SIGKILL");
});

Deno.test("a worker in its own session ends with its parent, and a neighbour stays", async () => {
  await using killed = await startForker();
  await using neighbour = await startForker();
  killed.child.kill("SIGKILL");
  await killed.child.exited;
  await untilGone(killed.workers);
  assert.deepEqual(await survivors(neighbour.workers), neighbour.workers);
});

Deno.test("nothing outlives an owner that is killed with SIGKILL", async () => {
  const { owner, family } = await startOwner();
  await owner.stop("SIGKILL");
  await untilGone(family);
});

Deno.test("endOrphansOf() ends what is left when the guard dies with the owner", async () => {
  const { owner, id, family } = await startOwner();
  Deno.kill(family.find(({ command }) => command.startsWith("/bin/sh")).pid, "SIGKILL");
  await owner.stop("SIGKILL");
  await endOrphansOf(""); // An empty record must match nothing.
  await eventually(async () => assert.equal((await survivors(family)).length, 2));
  await endOrphansOf(id);
  await untilGone(family);
});
