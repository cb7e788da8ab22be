import assert from "node:assert/strict";
import { eventually } from "../support/wait.ts";
import { HEALTHY, World } from "./support/world.ts";

const runs = (tag) => (pod) => pod.spec.containers[0].image.endsWith(`:${tag}`);
const deletions = (role, ...ordinals) => ordinals.map((n) => `DELETE db-${role}-${n}`);

Deno.test("a new image", async (t) => {
  await using world = await World.open();
  const db = await world.settled({ dataInstances: 3 });
  const { double, history } = db;
  const { kubelet } = world;

  async function rolled(tag) {
    await db.shows(HEALTHY);
    await eventually(() => assert.equal([...kubelet.pods.values()].filter(runs(tag)).length, 6));
    return history.splice(0);
  }

  async function waits(reason, ...deleted) {
    await eventually(() => assert.deepEqual(history, deleted));
    await db.shows({ Updated: `False ${reason}` });
    await db.passes(2);
    await db.shows({ Updated: `False ${reason}` });
    assert.deepEqual(history, deleted);
  }

  for (const [n, order] of [[0, [2, 1, 0]], [1, [2, 0, 1]], [2, [1, 0, 2]]]) {
    await t.step(`reaches the MAIN and the leader last when they have ordinal ${n}`, async () => {
      double.main = `instance_${n}`;
      double.leader = n;
      await db.edit({ image: { tag: `v${n}` } });
      assert.deepEqual(await rolled(`v${n}`), [
        ...deletions("data", ...order),
        ...deletions("coordinator", ...order),
      ]);
      assert.equal(db.mostDown, 1);
    });
  }

  await t.step("waits at every gate, and says why", async () => {
    double.main = "instance_0";
    double.leader = 0;
    double.legacy = true;
    double.down.add("instance_0");
    await db.edit({ image: { tag: "gated" } });
    await waits("NoMainElected");

    kubelet.fail(runs("gated"));
    double.down.clear();
    await waits("WorkloadsNotReady", ...deletions("data", 2));
    await db.shows({ Ready: HEALTHY.Ready, Converged: HEALTHY.Converged });

    double.behind.set("instance_2", 5);
    kubelet.fail((pod) => runs("gated")(pod) && pod.metadata.name !== "db-data-2");
    await waits("WaitingForCatchUp", ...deletions("data", 2));

    double.behind.clear();
    await waits("WorkloadsNotReady", ...deletions("data", 2, 1));
    double.behind.set("instance_1", 5).set("instance_2", 5);
    kubelet.fail((pod) => runs("gated")(pod) && pod.metadata.name === "db-data-0");
    await waits("NoCaughtUpSurvivor", ...deletions("data", 2, 1));

    double.behind.clear();
    await waits("WorkloadsNotReady", ...deletions("data", 2, 1, 0));
    double.quorum = false;
    kubelet.fail(() => false);
    await waits("NoCoordinatorLeader", ...deletions("data", 2, 1, 0));

    double.quorum = true;
    assert.deepEqual((await rolled("gated")).slice(3), deletions("coordinator", 2, 1, 0));
    assert.deepEqual(double.received, []);
  });

  await t.step("is taken back in the middle of a roll", async () => {
    double.main = "instance_0";
    double.behind.set("instance_2", 5);
    await db.edit({ image: { tag: "regretted" } });
    await waits("WaitingForCatchUp", ...deletions("data", 2));
    await db.edit({ image: { tag: "gated" } });
    assert.deepEqual(await rolled("gated"), deletions("data", 2, 2));
  });

  await t.step("that never starts costs one replica, and is taken back", async () => {
    kubelet.fail(runs("bad"));
    await db.edit({ image: { tag: "bad" } });
    await waits("WorkloadsNotReady", ...deletions("data", 2));
    await db.edit({ image: { tag: "gated" } });
    assert.deepEqual(await rolled("gated"), deletions("data", 2, 2));
    assert.equal(db.mostDown, 1);
  });
});

Deno.test("a single instance recovers from a bad first image, and restarts for a flag", async () => {
  await using world = await World.open();
  const db = await world.subject();
  world.kubelet.fail(runs("bad"));
  await world.operate();
  await db.create({ dataInstances: 1, image: { tag: "bad" } });
  await eventually(() => assert.equal(world.kubelet.pods.size, 4));
  await db.edit({ image: { tag: "good" } });
  await db.shows(HEALTHY);

  db.history.length = 0;
  world.faults.forget();
  await db.edit({ flags: { data: { "log-level": "DEBUG" } } });
  await db.shows({ ...HEALTHY, main: "instance_0" });
  await eventually(() => assert.deepEqual(db.history, deletions("data", 0)));
  const requests = world.faults.requests(/^DELETE|memgraphclusters.*status/);
  const deletion = requests.findIndex(({ method }) => method === "DELETE");
  assert.match(requests[deletion - 1].body, /RollingRestartInProgress.*there is an outage/);
  assert.ok(JSON.parse(requests[deletion].body).preconditions.uid);
});
