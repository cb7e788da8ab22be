import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { formatTime } from "../../lib/base/time.ts";
import { PersistentVolumeClaim, Service } from "../../lib/gen/builtin.ts";
import { eventually } from "../support/wait.ts";
import { HEALTHY, World } from "./support/world.ts";

const BOOTSTRAP = [
  "ADD COORDINATOR 0",
  "ADD COORDINATOR 1",
  "ADD COORDINATOR 2",
  "REGISTER INSTANCE instance_0",
  "REGISTER INSTANCE instance_1",
  "SET INSTANCE instance_0 TO MAIN",
];

/** `Ready/Converged` of each status written since the requests were last forgotten. */
function reasonsWritten({ faults }) {
  return faults.requests(/^PATCH .*memgraphclusters.*status/)
    .map(({ body }) => JSON.parse(body).status.conditions)
    .filter(Boolean)
    .map(([ready, converged]) => `${ready.reason}/${converged.reason}`);
}

Deno.test("a new cluster", async (t) => {
  await using world = await World.open();
  const db = await world.subject();
  const { double } = db;
  await world.operate();
  const { spec } = await db.create();

  await t.step("is founded by three ADDs, two REGISTERs and one SET", async () => {
    await db.shows({
      ...HEALTHY,
      main: "instance_0",
      coordinators: 3,
      dataInstances: 2,
      members: [
        { name: "coordinator_0", role: "leader", health: "up" },
        { name: "coordinator_1", role: "follower", health: "up" },
        { name: "coordinator_2", role: "follower", health: "up" },
        { name: "instance_0", role: "main", health: "up", caughtUp: true },
        { name: "instance_1", role: "replica", health: "up", caughtUp: true },
      ],
    });
    assert.deepEqual(db.history, BOOTSTRAP);
    assert.equal(double.received.length, 6);
    const host = `db-data-1.db-data.${world.namespace}.svc.cluster.local`;
    assert.equal(
      double.received[4].statement,
      `REGISTER INSTANCE instance_1 WITH CONFIG {"bolt_server": "${host}:7687", ` +
        `"management_server": "${host}:10000", "replication_server": "${host}:20000"}`,
    );
    assert.deepEqual([...new Set(reasonsWritten(world))], [
      "WorkloadsNotReady/WorkloadsNotReady",
      "NoMainElected/RegistrationInProgress",
      "MainElected/AllInstancesRegistered",
    ]);
    await eventually(async () =>
      assert.deepEqual(await db.events(), [
        ...Array(3).fill("CoordinatorAdded"),
        ...Array(2).fill("InstanceRegistered"),
        "MainPromoted",
      ])
    );
  });

  await t.step("shows in six columns of kubectl", async () => {
    const table = await world.cluster.kubectl(["get", "mgc", "-n", world.namespace]);
    const [head, row] = table.split("\n").map((line) => line.split(/ +/));
    assert.deepEqual(head, ["NAME", "COORDINATORS", "DATA", "MAIN", "READY", "CONVERGED", "AGE"]);
    assert.deepEqual(row.slice(0, -1), ["db", "3", "2", "instance_0", "True", "True"]);
  });

  await t.step("sends no command and no request but watches in ten settled passes", async () => {
    const before = await db.read();
    db.history.length = 0;
    world.faults.forget();
    await db.passes(10);
    assert.deepEqual(db.history, []);
    assert.deepEqual(world.faults.requests(/^(?!.*watch=true)/), []);
    assert.deepEqual(await db.read(), before);
    assert.deepEqual([before.spec, before.metadata.generation], [spec, 1]);
    await eventually(() => assert.equal(double.connections, 0));
  });

  await t.step("corrects a forged status.main, and does nothing else about it", async () => {
    world.faults.forget();
    await db.api.patchStatus("db", { status: { main: "instance_1" } }, NEVER);
    await db.shows({ ...HEALTHY, main: "instance_0" });
    assert.deepEqual(db.history, []);
    assert.deepEqual(world.faults.writes(/^(?!.*memgraphclusters\/db\/status)/), []);
  });

  await t.step("registers a vanished replica again, and stays Ready", async () => {
    world.faults.forget();
    double.instances.delete("instance_1");
    await eventually(() =>
      assert.deepEqual(reasonsWritten(world), [
        "MainElected/RegistrationInProgress",
        "MainElected/AllInstancesRegistered",
      ])
    );
    assert.deepEqual(db.history.splice(0), ["REGISTER INSTANCE instance_1"]);
  });

  await t.step("corrects Bolt addresses", async () => {
    double.coordinators.set(1, "elsewhere:1");
    double.instances.get("instance_0").bolt = "elsewhere:2";
    await db.passes(3);
    assert.deepEqual(db.history.splice(0), [
      "UPDATE CONFIG FOR COORDINATOR 1",
      "UPDATE CONFIG FOR INSTANCE instance_0",
    ]);
  });

  await t.step("reports a refused command once, however often it is retried", async () => {
    double.refuses = /REGISTER/;
    double.instances.delete("instance_1");
    const failed = {
      Ready: HEALTHY.Ready,
      Converged: "False RegistrationFailed",
      dataInstances: 1,
    };
    const before = await db.shows(failed);
    await db.says("Converged", /^REGISTER INSTANCE instance_1 failed: Writing to Raft log failed/);
    await db.passes(3);
    assert.deepEqual(await db.read(), before);
    await eventually(async () => assert.ok((await db.events()).includes("RegistrationFailed")));
    double.refuses = undefined;
    await db.shows(HEALTHY);
    db.history.length = 0;
  });

  await t.step("leaves an instance that was registered by hand alone", async () => {
    double.instances.set("analytics", { bolt: "elsewhere:7687", role: "replica" });
    await db.passes(2);
    const { status } = await db.shows({ ...HEALTHY, dataInstances: 2 });
    assert.ok(status.members.some(({ name }) => name === "analytics"));
    assert.deepEqual(db.history, []);
  });

  await t.step("is observed but not changed while paused", async () => {
    await db.annotate("memgraph.com/paused", "true");
    await db.shows({ Ready: HEALTHY.Ready, Converged: "False Paused" });
    await world.api(Service).delete("db-ro", NEVER);
    double.main = undefined;
    await db.shows({ Ready: "False NoMainElected" });
    await db.passes(2);
    double.main = "instance_1";
    await db.edit({ dataInstances: 3 });
    await db.shows({ main: "instance_1", Converged: "False Paused", observedGeneration: 1 });
    await db.routes("rw", ["db-data-1"]);
    assert.deepEqual(db.history, []);
    assert.equal(await world.api(Service).find("db-ro", NEVER), undefined);

    await db.annotate("memgraph.com/paused", null);
    await db.shows({ ...HEALTHY, dataInstances: 3, observedGeneration: 2 });
    await db.routes("ro", ["db-data-0", "db-data-2"]);
  });
});

Deno.test("an operator that is stopped after each command ends the same, unrefused", async () => {
  await using world = await World.open();
  const db = await world.subject();
  await db.create();
  for (let sent = 1; sent <= BOOTSTRAP.length; sent++) {
    const started = world.operate();
    db.double.onCommand = () => started.then((operator) => operator.stop());
    await eventually(() => assert.ok(db.history.length >= sent));
    await (await started).stop();
    assert.deepEqual(db.history, BOOTSTRAP.slice(0, sent));
  }
  await world.operate();
  await db.shows({ ...HEALTHY, main: "instance_0" });
  assert.equal(db.double.received.length, BOOTSTRAP.length);
});

Deno.test("data from before the resource waits until the user names its MAIN", async () => {
  await using world = await World.open();
  const db = await world.subject();
  const { metadata } = await world.api(PersistentVolumeClaim).create({
    metadata: { name: "lib-storage-db-data-1" },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "10Gi" } } },
  }, NEVER);
  await world.operate();
  await eventually(() => assert.ok(formatTime(Date.now()) > metadata.creationTimestamp));
  await db.create();
  await db.shows({ Ready: "False NoMainElected", Converged: "False MainChoiceRequired" });
  await db.says("Converged", /memgraph.com\/first-main. Older claims: lib-storage-db-data-1$/);
  await db.annotate("memgraph.com/first-main", "db-data-1");
  await db.says("Converged", /must name a declared data instance.*"db-data-1"/);
  assert.deepEqual(db.double.received, []);
  await db.annotate("memgraph.com/first-main", "instance_1");
  await db.shows({ ...HEALTHY, main: "instance_1" });
  assert.deepEqual(db.history, BOOTSTRAP.with(-1, "SET INSTANCE instance_1 TO MAIN"));
});
