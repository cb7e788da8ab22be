/** A real `rollcall run`, with real `jmp` processes around it. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { jmpHome } from "../support/jmp.ts";
import { startLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

export async function startScene(setup = {}) {
  await using stack = new AsyncDisposableStack();
  const lab = stack.use(await startLab({ process: true, ...setup }));
  const jmp = lab.use(await jmpHome({ env: { KUBECONFIG: lab.cluster.kubeconfig } }));
  const held = stack.move();
  return {
    lab,
    jmp,
    operator: lab.replicas[0].child,
    /** Our own client, whose name is also an alias for `jmp --client`. */
    async client(name, home = jmp) {
      const client = await lab.client(name);
      await home.addClient(client.account);
      return client;
    },
    /** A real exporter, labelled `board=NAME`, that has not been started. */
    async board(name, config, home = jmp) {
      await home.addExporter({ ...await lab.enrol("Exporter", name, { board: name }), config });
      return new Board(lab, home, name);
    },
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}

export class Board {
  constructor(lab, home, name) {
    Object.assign(this, { lab, home, name, selector: `board=${name}` });
  }

  /** Starts `jmp run`, and waits until it has heard whether it is leased. */
  async start() {
    const path = join(this.home.dir, "exporters", `${this.name}.yaml`);
    this.process = this.home.start(["run", "--exporter-config", path]);
    await this.process.waitFor(/Currently (not )?leased/);
    return this;
  }

  /** Waits until it reports this status. */
  reaches(exporterStatus) {
    return this.lab.exporterStatus(this.name, (status) => {
      assert.equal(status.exporterStatus, exporterStatus, this.process.tail);
    });
  }

  /** Waits until the next lease could have it. */
  free() {
    return this.lab.exporterStatus(this.name, (status) => {
      const { exporterStatus = "Available", leaseRef, handover } = status;
      const state = [exporterStatus, leaseRef, handover, isOnline(status)];
      assert.deepEqual(state, ["Available", undefined, undefined, true]);
    });
  }
}

export function isOnline({ conditions }) {
  return conditions.some(({ type, status }) => type === "Online" && status === "True");
}

/** Timing decides these: a hook is quicker than `jmp`'s polls, or a tunnel closes under a write. */
const RACES = /Missed \d+ status transition|stream copy interrupted/;

/** Fails on any line in which a `jmp` process complains, except those that are expected. */
export function assertCalm(output, ...expected) {
  const complaints = output.split("\n").filter((line) =>
    /\b(WARNING|ERROR|CRITICAL|Traceback)\b|Error:/.test(line) &&
    ![RACES, ...expected].some((pattern) => pattern.test(line))
  );
  assert.deepEqual(complaints, [], output);
}

/** Fails on any line of the operator's log that is not JSON, or is above the info level. */
export function assertQuiet(operator) {
  const lines = operator.output.trim().split("\n");
  assert.deepEqual(lines.filter((line) => !/^\{"ts":"[^"]+","level":"info"/.test(line)), []);
}

/** Runs `jmp shell`, which must succeed without a complaint or a poll, and gives its output. */
export async function shell(home, ...args) {
  const { success, stdout, stderr } = await home.run(["shell", ...args]);
  const output = stdout + stderr;
  assert.ok(success, output);
  assertCalm(output);
  assert.doesNotMatch(output, /Waiting for (lease|server)/);
  return output;
}

/** Runs a shell until its lease runs out, at which `jmp` hangs up on the command. */
export async function runOut(home, ...args) {
  const command = ["sh", "-c", "trap 'exit 0' HUP; while sleep 0.1; do :; done"];
  const { success, stdout, stderr } = await home.run(["shell", ...args, "--", ...command]);
  assert.ok(success, stdout + stderr);
  assertCalm(stdout + stderr);
  return stdout + stderr;
}

/** Runs a command that must fail with a message and no traceback, and gives its output. */
export async function refused(home, args, env) {
  const { success, stdout, stderr } = await home.run(args, env);
  assert.ok(!success, stdout + stderr);
  assert.doesNotMatch(stdout + stderr, /Traceback/);
  return stdout + stderr;
}

/** Holds a shell script, such as a hook, until the test lets it go on. */
export function gate({ dir }) {
  const path = join(dir, crypto.randomUUID());
  return {
    script: `touch '${path}.reached'; until [ -e '${path}' ]; do sleep 0.1; done`,
    reached: () => eventually(() => Deno.stat(`${path}.reached`), { timeout: 120_000 }),
    open: () => Deno.writeTextFile(path, ""),
  };
}

/** The name of the lease that a `jmp shell` has made for itself. */
export async function leaseOf(session) {
  return (await session.waitFor(/Acquiring lease (\S+)/))[1];
}
