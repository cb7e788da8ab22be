import assert from "node:assert/strict";
import { eventually } from "../support/wait.ts";
import { HEALTHY, World } from "./support/world.ts";

Deno.test("a cluster that is scaled", async (t) => {
  await using world = await World.open();
  const db = await world.settled({}, 5);
  const { double, history } = db;

  async function grow(spec) {
    history.length = 0;
    await db.edit(spec);
    await db.shows({ ...HEALTHY, ...spec });
  }

  await t.step("registers its new members", async () => {
    await grow({ coordinators: 5, dataInstances: 3 });
    assert.deepEqual(history.splice(0), [
      "ADD COORDINATOR 3",
      "ADD COORDINATOR 4",
      "REGISTER INSTANCE instance_2",
    ]);
  });

  await t.step("retires its MAIN and its leader before their pods go", async () => {
    double.main = "instance_2";
    double.leader = 3;
    double.behind.set("instance_0", 1);
    await db.shows({ main: "instance_2" });
    await db.edit({ coordinators: 3, dataInstances: 2 });
    await db.shows({ ...HEALTHY, main: "instance_1", coordinators: 3, dataInstances: 2 });
    await eventually(() => assert.equal(history.length, 9));
    assert.deepEqual([...history.slice(0, 6), ...history.slice(6).sort()], [
      "DEMOTE INSTANCE instance_2",
      "SET INSTANCE instance_1 TO MAIN",
      "UNREGISTER INSTANCE instance_2",
      "REMOVE COORDINATOR 4",
      "YIELD LEADERSHIP",
      "REMOVE COORDINATOR 3",
      "DELETE db-coordinator-3",
      "DELETE db-coordinator-4",
      "DELETE db-data-2",
    ]);
    assert.deepEqual(double.received.filter(({ refusal }) => refusal), []);
    const written = world.faults.requests(/memgraphclusters.*status/).map(({ body }) => body)
      .join();
    assert.match(written, /LeadershipTransferInProgress.*RetirementInProgress/);
    await eventually(async () =>
      assert.deepEqual((await db.events()).slice(9), [
        "Failover", // The test's own doing, above.
        "MainDemoted",
        "MainPromoted",
        "InstanceUnregistered",
        "CoordinatorRemoved",
        "LeadershipYielded",
        "CoordinatorRemoved",
        "StatefulSetShrunk",
        "StatefulSetShrunk",
      ])
    );
  });

  await t.step(
    "keeps a retiring MAIN while every survivor lags, and retires the rest",
    async () => {
      await grow({ dataInstances: 4 });
      history.length = 0;
      double.main = "instance_2";
      double.behind.set("instance_1", -1);
      await db.edit({ dataInstances: 2 });
      await db.shows({ Ready: HEALTHY.Ready, Converged: "False NoCaughtUpSurvivor" });
      await db.passes(3);
      assert.deepEqual(history.splice(0), ["UNREGISTER INSTANCE instance_3"]);
    },
  );

  await t.step("restores the old MAIN when every promotion is refused", async () => {
    double.received.length = 0;
    double.refuses = /SET INSTANCE instance_[01]/;
    double.behind.clear();
    await db.shows({ Ready: HEALTHY.Ready, Converged: "False RegistrationFailed" });
    assert.deepEqual(double.received.slice(0, 4).map(({ statement }) => statement), [
      "DEMOTE INSTANCE instance_2",
      "SET INSTANCE instance_0 TO MAIN",
      "SET INSTANCE instance_1 TO MAIN",
      "SET INSTANCE instance_2 TO MAIN",
    ]);
    await eventually(async () => assert.ok((await db.events()).includes("MainPromotionRefused")));
    assert.ok(!history.some((entry) => /UNREGISTER|DELETE/.test(entry)));
  });

  await t.step("promotes the next survivor when the first is refused", async () => {
    double.refuses = /SET INSTANCE instance_0/;
    await db.shows({ ...HEALTHY, main: "instance_1" });
    await db.routes("rw", ["db-data-1"]);
  });

  await t.step("takes back a growth whose pods never started", async () => {
    await eventually(() => assert.equal(world.kubelet.pods.size, 5));
    history.length = 0;
    world.kubelet.fail(({ metadata }) => metadata.name === "db-data-2");
    await db.edit({ dataInstances: 3 });
    await eventually(() => assert.equal(world.kubelet.pods.size, 6));
    await db.edit({ dataInstances: 2 });
    await db.shows(HEALTHY);
    await eventually(() => assert.deepEqual(history, ["DELETE db-data-2"]));
  });
});
