import assert from "node:assert/strict";
import { join } from "node:path";
import { freePort } from "../../lib/local/ports.ts";
import { Balancer } from "../support/balancer.ts";
import { ownCluster } from "../support/cluster.ts";
import { jmpHome } from "../support/jmp.ts";
import { TestLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

Deno.test("jmp shell notices neither a rolling upgrade nor a restart of the API server", async () => {
  await using cluster = await ownCluster({ controllerManager: false });
  await using balancer = new Balancer();
  await using lab = new TestLab(cluster, await cluster.namespace());
  const port = freePort();
  await lab.configure({}, { default: { endpoint: `127.0.0.1:${port}` } });
  const addController = async () => {
    const replica = await lab.addReplica({
      process: true,
      env: { GRPC_ENDPOINT: balancer.endpoint },
    });
    balancer.backends.push(replica.port);
    return replica;
  };
  const [first, second] = await Promise.all([
    addController(),
    addController(),
    lab.addRouter({ port }),
  ]);

  await using jmp = await jmpHome();
  const { endpoint } = balancer;
  await jmp.addExporter({ ...await lab.enrol("Exporter", "a", { board: "mock" }), endpoint });
  await jmp.addClient({ ...await lab.enrol("Client", "dev"), endpoint });
  const exporter = jmp.start(["run", "--exporter", "a"]);
  await lab.exporterStatus("a", ({ connection }) => assert.ok(connection));
  const stop = join(jmp.dir, "stop");
  // Each `j` dials afresh, so every round needs the whole control plane.
  const loop = 'until test -e "$0"; do j power read && echo round || exit 1; done';
  const shell = jmp.start([
    "shell",
    "--client",
    "dev",
    "-l",
    "board=mock",
    "--",
    "sh",
    "-c",
    loop,
    stop,
  ]);
  const rounds = () => shell.stdout.match(/^round$/gm)?.length ?? 0;
  const goesOn = async () => {
    const before = rounds();
    await eventually(() => assert.ok(rounds() > before || !shell.running), { timeout: 120_000 });
    assert.ok(shell.running, shell.output);
  };

  await goesOn();
  for (const old of [first, second]) {
    await old.stop();
    await Promise.all([addController(), goesOn()]);
  }
  await cluster.restartApiServer();
  await goesOn();
  await goesOn();
  await Deno.writeTextFile(stop, "");

  assert.equal((await shell.finished()).code, 0, shell.output);
  assert.doesNotMatch(shell.output, /ERROR|Traceback/);
  assert.equal(exporter.output.match(/Registering exporter/g).length, 1, exporter.output);
  assert.doesNotMatch(exporter.output, /stream interrupted|ERROR/);
  await lab.exporterStatus("a", (status) => assert.equal(status.leaseRef, undefined));
  assert.doesNotMatch((await lab.events("a")).join(), /ExporterOffline/);
});
