import assert from "node:assert/strict";
import { DAY, HOUR, MINUTE } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { Lease } from "../../lib/gen/jumpstarter.ts";
import { scanLeases } from "../../lib/jumpstarter/history/scan.ts";
import { Kube } from "../../lib/kube/client.ts";
import { testCluster } from "../support/cluster.ts";
import { runRollcall } from "../support/command.ts";
import { Faults } from "../support/faults.ts";
import { writeHistory } from "../support/history.ts";
import { startLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

const now = Math.floor(Date.now() / 1000) * 1000;
const stint = (name, ago, more) => ({
  name,
  client: "ci",
  board: "a",
  labels: { board: "arm" },
  asked: now - ago - MINUTE,
  began: now - ago,
  ended: now - ago + 6 * HOUR,
  ...more,
});

Deno.test("stored history", async (t) => {
  const cluster = await testCluster();
  const namespace = await cluster.namespace();
  const usage = (...args) =>
    runRollcall(["usage", `--kubeconfig=${cluster.kubeconfig}`, "-n", namespace, ...args]);
  await cluster.kubectl(["create", "-n", namespace, "-f", "-"], {
    stdin: JSON.stringify({
      apiVersion: Lease.apiVersion,
      kind: "Exporter",
      metadata: { name: "a", labels: { board: "arm" } },
    }),
  });
  await writeHistory(cluster.kube.api(Lease, namespace), [
    stint("l1", 40 * DAY),
    stint("l2", 3 * DAY),
    stint("l3", 20 * HOUR),
    stint("l4", 10 * HOUR, {
      client: "=cmd|'/c calc'!A1\x1b[2J",
      board: "gone",
      labels: { board: "x86" },
    }),
    stint("l5", 10 * HOUR, { board: undefined }),
  ]);

  await t.step("is an aligned table of the last 30 days", async () => {
    const { code, stdout } = await usage();
    assert.equal(code, 0);
    assert.deepEqual(stdout.split("\n"), [
      "EXPORTER  LEASES  HOURS  UTILISATION  MEDIAN WAIT  P95 WAIT  LONGEST WAIT  UNSERVED",
      "a              2   12.0           2%           1m        1m            1m         0",
      "gone           1    6.0            -           1m        1m            1m         0",
      "(none)         0    0.0            -            -         -             -         1",
      "TOTAL          3   18.0           2%           1m        1m            1m         1",
      "",
    ]);
  });

  await t.step("is grouped by the labels that a board had, as JSON", async () => {
    const { rows } = JSON.parse(
      (await usage("--since=1d", "--by=label=board", "-o", "json")).stdout,
    );
    assert.deepEqual(
      rows.map(({ name, hours, utilisation, unserved }) => [name, hours, utilisation, unserved]),
      [["arm", 6, 0.25, 1], ["x86", 6, null, 0]],
    );
  });

  await t.step("is CSV that a spreadsheet does not run", async () => {
    assert.deepEqual((await usage("--since=1d", "--by=client", "-o", "csv")).stdout.split("\n"), [
      "client,leases,hours,utilisation,waitMedianSeconds,waitP95Seconds,waitMaxSeconds,unserved",
      "'=cmd|'/c calc'!A1 [2J,1,6,0.2,60,60,60,0",
      "ci,1,6,0.2,60,60,60,1",
      "",
    ]);
  });

  await t.step("is not read for a bad flag", async () => {
    const { code, stderr } = await usage("--by=label=a b");
    assert.equal(code, 1);
    assert.match(stderr, /^rollcall: --by must be exporter, client or label=KEY/);
  });

  await t.step("is read exactly once, even if the API server forgets the list", async () => {
    const faults = new Faults();
    const transport = faults.wrap(cluster.transport);
    const paged = (request) =>
      transport({ ...request, path: request.path.replace("limit=500", "limit=2") });
    const read = async () => {
      const batches = await Array.fromAsync(
        scanLeases(new Kube(paged).api(Lease, namespace), "", NEVER),
      );
      return batches.map((
        { leases, read, total },
      ) => [leases.map(({ metadata }) => metadata.name).join(), read, total]);
    };
    using once = faults.answer(/continue=/, 410, { times: 1 });
    assert.deepEqual(await read(), [["l1,l2", 2, 5], ["l3,l4", 4, 5], ["l5", 5, 5]]);
    assert.equal(once.hits, 1);
    using _always = faults.answer(/continue=/, 410, { times: Infinity });
    await assert.rejects(read, { code: 410 });
  });

  await t.step("is kept until a retention is set, and then only the old is deleted", async () => {
    await using lab = await startLab({ namespace });
    await lab.exporter("b", { board: "live" });
    const running = await (await lab.client("dev")).acquire("board=live");
    const names = async () =>
      (await lab.leases.list({}, NEVER)).items.map(({ metadata }) => metadata.name);
    assert.deepEqual(await names(), [running.id, "l1", "l2", "l3", "l4", "l5"]);
    await lab.configure({ leasePolicy: { retention: "48h" } });
    await eventually(async () => assert.deepEqual(await names(), [running.id, "l3", "l4", "l5"]));
    await lab.configure({ leasePolicy: { retention: "1s" } });
    await eventually(async () => assert.deepEqual(await names(), [running.id]));
    await lab.leases.patch(running.id, { spec: { release: true } }, NEVER);
    await eventually(async () => assert.deepEqual(await names(), []));
  });
});
