import assert from "node:assert/strict";
import { registry } from "../../lib/base/metrics.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { eventually } from "../support/wait.ts";
import { HEALTHY, World } from "./support/world.ts";

const both = (reason) => ({ Ready: `False ${reason}`, Converged: `False ${reason}` });

function behave({ listeners }, behavior) {
  for (const listener of listeners) listener.behavior = behavior;
}

Deno.test("a cluster whose coordinators fail", async (t) => {
  await using world = await World.open();
  const db = await world.settled();
  const { double } = db;

  for (const behavior of ["closed", "frozen", "silent", "garbage"]) {
    await t.step(`is unreachable while their ports are ${behavior}, and recovers`, async () => {
      world.clock.patience = 200;
      behave(double, behavior);
      const { status } = await db.shows({
        ...both("CoordinatorUnreachable"),
        main: "instance_0",
        coordinators: 3,
      });
      assert.deepEqual(status.members.map(({ health }) => health), Array(5).fill("unknown"));
      await db.routes("rw", ["db-data-0"]);
      behave(double, "normal");
      world.clock.patience = 60_000;
      await db.shows(HEALTHY);
      await eventually(() => assert.equal(double.connections, 0));
    });
  }

  await t.step("quotes their complaint about the licence", async () => {
    double.licensed = false;
    await db.shows(both("CoordinatorUnreachable"));
    await db.says("Ready", /coordinator_0: Access to high availability requires an enterprise/);
    double.licensed = true;
    await db.shows(HEALTHY);
  });

  await t.step("is not Ready while only the leader is out of reach", async () => {
    double.listeners[0].behavior = "closed";
    await db.shows(both("CoordinatorUnreachable"));
    await db.says("Ready", /The leader, coordinator_0, does not answer/);
    double.leader = 1;
    await db.shows(HEALTHY);
    double.listeners[0].behavior = "normal";
  });

  await t.step("has no leader without a quorum, and recovers", async () => {
    double.quorum = false;
    await db.shows({ ...both("NoCoordinatorLeader"), main: "instance_0" });
    double.quorum = true;
    await db.shows(HEALTHY);
    assert.deepEqual(double.received, []);
  });

  await t.step("sends nothing to one that came back blank, with or without a quorum", async () => {
    double.wiped.add(0);
    double.quorum = false;
    double.instances.delete("instance_1");
    await db.shows(both("NoCoordinatorLeader"));
    await db.passes(2);
    double.quorum = true;
    await db.shows(HEALTHY);
    await db.passes(2);
    assert.deepEqual(double.received.map(({ coordinator }) => coordinator), [1]);
    assert.deepEqual(db.history, ["REGISTER INSTANCE instance_1"]);
  });

  await t.step("has its lag in the metrics until it is deleted", async () => {
    const metric = () => registry.getSingleMetricAsString(LAG);
    const LAG = "rollcall_memgraph_replication_lag_transactions";
    double.behind.set("instance_1", 7);
    await eventually(async () => assert.match(await metric(), /name="db",member="instance_1"\} 7/));
    await db.api.delete("db", NEVER);
    await eventually(async () => assert.doesNotMatch(await metric(), /name="db"/));
  });
});

for (const [version, legacy] of [["3.13", false], ["3.12", true]]) {
  Deno.test(`a failover is followed and never forced, as Memgraph ${version} shows it`, async () => {
    await using world = await World.open();
    const db = await world.settled();
    const { double } = db;
    await db.routes("rw", ["db-data-0"]);
    await db.routes("ro", ["db-data-1"]);

    double.legacy = legacy;
    double.down.add("instance_0");
    await db.shows({ Ready: "False NoMainElected", Converged: HEALTHY.Converged, main: undefined });
    await db.routes("rw", []);
    await db.passes(2);
    world.kubelet.fail(({ metadata }) => metadata.name === "db-data-0");
    await db.shows(both("WorkloadsNotReady"));

    double.failOver();
    await db.shows({
      Ready: HEALTHY.Ready,
      Converged: "False WorkloadsNotReady",
      main: "instance_1",
    });
    await db.says("Converged", /db-data-0$/);
    await db.routes("rw", ["db-data-1"]);
    await db.routes("ro", []);

    world.kubelet.fail(() => false);
    await db.shows({ ...HEALTHY, main: "instance_1" });
    await db.routes("ro", ["db-data-0"]);
    assert.deepEqual(double.received, []);
    await eventually(async () => assert.deepEqual((await db.events()).slice(6), ["Failover"]));
  });
}

Deno.test("a silent cluster does not delay another", async () => {
  await using world = await World.open();
  const [silent, other] = [await world.subject("silent"), await world.subject("other")];
  behave(silent.double, "silent");
  world.clock.patience = Infinity;
  const operator = await world.operate();
  await silent.create();
  await eventually(() => assert.ok(silent.double.connections > 0));
  await other.create();
  await other.shows(HEALTHY);
  assert.ok(silent.double.connections > 0);
  await operator.stop();
  await eventually(() => assert.equal(silent.double.connections, 0));
});
