/** Pools of `jmp run` processes. */
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { readIfPresent } from "../../lib/base/files.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { parseYamlDocuments } from "../../lib/base/yaml.ts";
import { CoordinationLease } from "../../lib/gen/builtin.ts";
import { conditionOf } from "../../lib/runtime/conditions.ts";
import { accountOf, TestClient } from "../support/actors.ts";
import { jmpHome } from "../support/jmp.ts";
import { startLab } from "../support/lab.ts";
import { logs } from "../support/operator.ts";
import { descendantsOf, survivors, untilGone } from "../support/processes.ts";
import { tool } from "../support/tools.ts";
import { eventually } from "../support/wait.ts";
import { Bed } from "./bed.js";
import { PROCESS } from "./objects.js";

const SETUP = {
  controllers: "jumpstarter,exportersets",
  args: [`--provisioner=${PROCESS}`],
  env: { ROLLCALL_JMP: await tool("jmp"), PATH: "/usr/bin:/bin", OPERATOR_SECRET: "private" },
};
const EXAMPLES = new URL("../../examples/pools/", import.meta.url);

/** Waits for the exporters below a replica, and answers with them and the first one's config. */
function exportersOf({ child }) {
  return eventually(async () => {
    const processes = (await descendantsOf(child.pid))
      .filter(({ command }) => command.includes("--exporter-config"));
    assert.ok(processes.length > 0);
    return { processes, config: processes[0].command.split(" ").at(-1) };
  });
}

Deno.test("jmp shell reads the power of the example's cold pool, which then returns to zero", async () => {
  await using lab = await startLab({ ...SETUP, process: true });
  await using jmp = await jmpHome();
  const bed = new Bed(lab.cluster, lab.namespace);
  await lab.kubectl("apply", "-f", EXAMPLES.pathname + "process.yaml");
  await bed.status({ replicas: 0 }, "scratch");
  await jmp.addClient(await lab.enrol("Client", "dev"));
  const shell = jmp.ok([
    "shell",
    "--client",
    "dev",
    "-l",
    "board=scratch",
    "--",
    "j",
    "power",
    "read",
  ]);
  const { processes, config } = await exportersOf(lab.replicas[0]);
  assert.equal((await Deno.stat(config)).mode & 0o777, 0o600);
  assert.equal((await Deno.stat(dirname(config))).mode & 0o777, 0o700);
  assert.match(await shell, /voltage/);

  await bed.exactly(0);
  assert.deepEqual(await survivors(processes), []);
  assert.equal(await readIfPresent(config), undefined);
  await bed.untilEvents(/Recycle/);
  assert.deepEqual(await bed.events(/^Warning/), []);
});

Deno.test("the QEMU example is accepted and makes its warm Pods", async () => {
  await using lab = await startLab({ controllers: "jumpstarter,exportersets" });
  const bed = new Bed(lab.cluster, lab.namespace);
  await bed.allowPods();
  const [targetClass, set] = parseYamlDocuments(
    await Deno.readFile(new URL("qemu.yaml", EXAMPLES)),
    "example",
  );
  await bed.classes.create(targetClass.value, NEVER);
  await bed.sets.create(set.value, NEVER);
  await bed.status({ podsPending: 2, Degraded: "False AllReplicasHealthy" }, "qemu-x86");
});

Deno.test("a member rides out restarts during its lease, then finishes its hook before it goes", async () => {
  await using lab = await startLab({ ...SETUP, process: true });
  await using scratch = await jmpHome();
  const bed = new Bed(lab.cluster, lab.namespace);
  await bed.secrets.create({ metadata: { name: "keys" }, stringData: { API_KEY: "k" } }, NEVER);
  // The hook holds on until the test has seen the member wait for it.
  const script =
    'env > "$OUT/env"; until [ -e "$OUT/go" ]; do sleep 0.1; done; echo >> "$OUT/done"';
  const parameters = { env: { OUT: scratch.dir }, hooks: { afterLease: { script } } };
  await bed.addClass({ provisioner: PROCESS, parameters, credentialsSecretRef: { name: "keys" } });
  await bed.addSet();
  await bed.status({ replicas: 0 });
  const { id, board } = await (await lab.client()).acquire("board=virtual");

  const serving = async () => {
    await lab.exporterStatus(board, ({ endpoint, connection, exporterStatus }) => {
      assert.deepEqual([endpoint, connection?.closed ?? false, exporterStatus], [
        lab.endpoint,
        false,
        "LeaseReady",
      ]);
      assert.ok(!seen.has(connection.id));
      seen.add(connection.id);
    });
    return exportersOf(lab.replicas.at(-1));
  };
  const seen = new Set();
  const args = [...SETUP.args, "--leader-elect=false"];
  const first = await serving();
  await lab.replicas[0].stop();
  assert.deepEqual(await survivors(first.processes), []);
  assert.equal(await readIfPresent(first.config), undefined);
  await lab.addReplica({ ...SETUP, args, process: true });
  const second = await serving();
  await lab.replicas[1].child.stop("SIGKILL");
  await untilGone(second.processes);
  await lab.addReplica({ ...SETUP, args, process: true });
  const third = await serving();
  assert.equal(await readIfPresent(second.config), undefined);

  const dev = lab.use(await TestClient.connect(await accountOf(lab, "Client", "dev")));
  assert.equal((await dev.get(id)).state, "Ready");
  await dev.release(id);
  await bed.status({ exportersDisabled: 1, podsRunning: 1 });
  const env = await eventually(async () => {
    const text = await Deno.readTextFile(join(scratch.dir, "env"));
    assert.match(text, /^API_KEY=k$/m);
    return text;
  });
  assert.doesNotMatch(env, /OPERATOR_SECRET|GRPC_ENDPOINT/);
  await Deno.writeTextFile(join(scratch.dir, "go"), "");
  await bed.exactly(0);
  assert.equal(await readIfPresent(join(scratch.dir, "done")), "\n");
  assert.deepEqual(await survivors(third.processes), []);
});

Deno.test("a driver that does not exist, or a missing jmp or Secret, shows in the set's status", async () => {
  await using lab = await startLab(SETUP);
  const bed = new Bed(lab.cluster, lab.namespace);
  const degraded = (pattern, name) =>
    eventually(async () =>
      assert.match(conditionOf(await bed.status({}, name), "Degraded").message, pattern)
    );
  await bed.addClass({ provisioner: PROCESS });
  await bed.addClass({ provisioner: PROCESS, credentialsSecretRef: { name: "keys" } }, "keyed");
  await bed.addSet({ minReplicas: 1, drivers: [{ name: "power", type: "no_such.Driver" }] });
  await bed.addSet({ minReplicas: 1, virtualTargetClassName: "keyed" }, "keyed");
  await degraded(/jmp ended with exit code \d+: .*no_such/);
  await degraded(/credentials Secret keys does not exist/, "keyed");
  await bed.untilEvents(/^Warning/, 2);

  await lab.replicas[0].stop();
  await lab.addReplica({ ...SETUP, env: { PATH: "/nowhere" } });
  await bed.addSet({ minReplicas: 1 }, "other");
  await degraded(/jmp is not on the operator's PATH/, "other");
});

/** A lab whose `jmp` is a shell script, for what does not depend on the real one. */
async function scriptedLab(script) {
  const dir = await Deno.makeTempDir();
  const program = join(dir, "jmp");
  await Deno.writeTextFile(program, `#!/bin/sh\n${script}\n`, { mode: 0o700 });
  const lab = await startLab({ ...SETUP, env: { ROLLCALL_JMP: program } });
  lab.use({ [Symbol.asyncDispose]: () => Deno.remove(dir, { recursive: true }) });
  const bed = new Bed(lab.cluster, lab.namespace);
  await bed.addClass({ provisioner: PROCESS });
  await bed.addSet({ minReplicas: 1, maxReplicas: 1 });
  /** Waits for the script to run as a process other than the given one. */
  const running = (old) =>
    eventually(async () => {
      const found = (await descendantsOf(Deno.pid)).find(({ command }) =>
        command.includes(program)
      );
      assert.ok(found && found.pid !== old?.pid);
      return found;
    });
  return Object.assign(lab, { bed, running });
}

Deno.test("a token that a failing exporter prints reaches no status, Event or log", async () => {
  await using lab = await scriptedLab('echo "ValueError: $(grep token: "$3")"; exit 3');
  const [event] = await lab.bed.untilEvents(/^Warning/);
  assert.match(event, /jmp ended with exit code 3: ValueError: token: \*\*\*$/);
  assert.doesNotMatch(JSON.stringify([await lab.bed.status({}), logs]), /eyJ/);
});

Deno.test("a process restarts for a new token, and ends with its member or with the lock", async () => {
  await using lab = await scriptedLab("sleep 600 & wait");
  const { bed } = lab;
  const first = await lab.running();
  const [{ metadata: { name } }] = await bed.exactly(1);
  await bed.secrets.delete(`${name}-exporter`, NEVER);
  const second = await lab.running(first);
  await bed.exporters.delete(name, NEVER);
  await untilGone([first, second]);

  const third = await lab.running(second);
  const spec = { holderIdentity: "another-replica", leaseDurationSeconds: 600 };
  await lab.kube.api(CoordinationLease, lab.namespace)
    .patch(`exporter-set-controller-${PROCESS}`, { spec }, NEVER);
  await untilGone([third]);
});
