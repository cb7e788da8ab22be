import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { CoordinationLease } from "../../lib/gen/builtin.ts";
import { chooseRouter } from "../../lib/jumpstarter/model/routers.ts";
import { Code } from "../../lib/grpc/mod.ts";
import { freePort } from "../../lib/local/ports.ts";
import { echo, ping, TestClient, TestExporter } from "../support/actors.ts";
import { TestClock } from "../support/clock.ts";
import { testCluster } from "../support/cluster.ts";
import { Faults } from "../support/faults.ts";
import { startLab, TestLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

/** The same identity, on another replica. */
async function on(lab, { endpoint }, { account }) {
  const actor = account.kind === "Client" ? TestClient : TestExporter;
  return lab.use(await actor.connect({ ...account, endpoint }));
}

async function records(lab, kind) {
  const api = lab.kube.api(CoordinationLease, lab.namespace);
  return (await api.list({ labelSelector: `jumpstarter.dev/record=${kind}` }, NEVER)).items;
}

async function emptyLab() {
  const cluster = await testCluster();
  return new TestLab(cluster, await cluster.namespace());
}

Deno.test("every replica serves every call", async (t) => {
  await using lab = await emptyLab();
  const replicas = await Promise.all([1, 2, 3].map(() => lab.addReplica()));
  const [one, two, three] = replicas;
  const [dev, board] = [await lab.client(), await lab.silentExporter("a")];
  const [dev1, dev2, dev3] = await Promise.all(replicas.map((replica) => on(lab, replica, dev)));
  const [board1, board2, board3] = await Promise.all(
    replicas.map((replica) => on(lab, replica, board)),
  );
  await board1.start({ serve: false });
  const { id } = await dev2.acquire("board=mock");
  await board3.report("LEASE_READY");
  const listen = board2.controller.listen({ leaseName: id });

  await t.step("Status, Listen and Dial can each land on a different one", async () => {
    await eventually(() => assert.deepEqual(board1.story, ["", id]));
    const tunnel = await dev3.tunnel(id);
    echo(await board2.join((await listen.next()).value)).catch(() => {});
    assert.equal(await ping(tunnel), "ping");
    tunnel.cancel();
    await eventually(async () => assert.deepEqual(await records(lab, "dial"), []));
  });

  await t.step("a Listen on another replica supersedes one that seems to be open", async () => {
    using fresh = board1.controller.listen({ leaseName: id });
    assert.equal((await listen.next()).done, true);
    for (const { controller } of [dev1, dev2, dev3]) {
      assert.deepEqual(await controller.dial({ leaseName: id }), (await fresh.next()).value);
    }
  });

  await t.step("a Dial that waits for a listener leaves no token in Kubernetes", async () => {
    const dialled = eventually(async () => (await records(lab, "dial")).reduce((first) => first));
    await board3.hangUp();
    const answer = dev2.controller.dial({ leaseName: id });
    const record = JSON.stringify(await dialled);
    using late = board3.controller.listen({ leaseName: id });
    const { routerToken } = await answer;
    assert.equal((await late.next()).value.routerToken, routerToken);
    assert.ok(!record.includes(routerToken.split(".")[2]));
  });

  await t.step("the end of an older Status stream does not unseat a newer one", async () => {
    const old = (await lab.exporterStatus("a")).connection;
    await board2.watch({ serve: false });
    const { connection } = await lab.exporterStatus("a");
    assert.notEqual(connection.replica, old.replica);
    await board1.hangUp();
    await dev1.release(id);
    await board3.report("AVAILABLE");
    await dev3.release((await dev3.acquire("board=mock")).id);
    assert.deepEqual((await lab.exporterStatus("a")).connection, connection);
  });

  await t.step(
    "one that stops ends its streams with OK, and the others go on granting",
    async () => {
      await board2.hangUp();
      const status = board1.controller.status();
      await status.next();
      await Promise.all([one.stop(), two.stop()]);
      assert.equal((await status.next()).done, true);
      await board3.watch();
      await board3.report("AVAILABLE");
      assert.equal(await ping(await dev3.tunnel((await dev3.acquire("board=mock")).id)), "ping");
      assert.equal((await records(lab, "replica")).length, 1);
      await three.stop();
    },
  );
});

Deno.test("when a replica is killed, another takes over and nobody who came back is Offline", async () => {
  await using lab = await startLab({
    process: true,
    config: { exporters: { offlineTimeout: "3s" } },
  });
  const [victim] = lab.replicas;
  const [back, gone] = [await lab.exporter("back"), await lab.exporter("gone", {})];
  const survivor = await lab.addReplica();
  const dev = await lab.client();
  Deno.kill(victim.child.pid, "SIGKILL");
  await (await on(lab, survivor, back)).watch();
  await dev.acquire("board=mock");
  await lab.exporterStatus(gone.name, (status) => assert.equal(status.exporterStatus, "Offline"));
  assert.doesNotMatch((await lab.events("back")).join(), /ExporterOffline/);
});

Deno.test("a leader that is paused in mid-grant gives no board a second holder when it wakes", async () => {
  const faults = new Faults();
  await using lab = await startLab({ wrapTransport: faults.wrap });
  await lab.addReplica();
  const [dev, board] = [await lab.client(), await lab.exporter("a")];
  const isGrant = ({ path, body }) => /leases\/.*\/status/.test(path) && /"exporterRef"/.test(body);
  // The grant is already on the wire, so neither a deadline nor the loss of the lock recalls it.
  const wake = Promise.withResolvers();
  const late = Promise.withResolvers();
  using grant = faults.intercept(isGrant, async (request, next) => {
    await wake.promise;
    const answer = await next({ ...request, signal: NEVER });
    late.resolve(answer.status);
    return answer;
  });
  const first = dev.create("board=mock", {}, "first");
  await eventually(() => assert.equal(grant.hits, 1));
  using paused = faults.hold((request) => !isGrant(request));
  await first;
  await dev.release("first");
  await dev.until("first", "Ended/Released");
  const second = await dev.acquire("board=mock");

  wake.resolve();
  assert.equal(await late.promise, 409);
  paused.end();
  await eventually(() => assert.equal(board.story.at(-1), second.id));
  await dev.release(second.id);
  await dev.acquire("board=mock");
  assert.equal(grant.hits, 1, "the old leader went on granting");
});

Deno.test("through an outage of the API server", async (t) => {
  const [faults, clock] = [new Faults(), new TestClock()];
  await using lab = await startLab({ wrapTransport: faults.wrap, clock });
  const [dev, board] = [await lab.client(), await lab.exporter("a")];
  const away = await lab.exporter("away", {});
  const { id } = await dev.acquire("board=mock");
  const tunnel = await dev.tunnel(id);
  await away.hangUp();
  await lab.exporterStatus("away", ({ connection }) => assert.ok(connection.closed));
  using outage = faults.outage();

  await t.step("streams and tunnels stay open, and Dial works, for minutes", async () => {
    for (let minute = 0; minute < 3; minute++) {
      clock.advance(60_000);
      assert.equal(await ping(tunnel), "ping");
      assert.equal(await ping(await dev.tunnel(id)), "ping");
    }
    assert.equal((await dev.get(id)).state, "Ready");
  });

  await t.step("writes fail with the code that is retried", async () => {
    await assert.rejects(board.report("AFTER_LEASE_HOOK"), { code: Code.UNAVAILABLE });
    await assert.rejects(dev.create("board=mock"), { code: Code.UNAVAILABLE });
    await assert.rejects(dev.release(id), { code: Code.UNAVAILABLE });
  });

  await t.step("afterwards everyone has their full minute to come back", async () => {
    outage.end();
    await dev.release(id);
    const next = await dev.acquire("board=mock");
    await eventually(() => assert.deepEqual(board.story, ["", id, "", next.id]));
    assert.equal((await lab.exporterStatus("away")).exporterStatus, "Available");
    await eventually(async () => {
      // Small steps, or the replica would take the jump for another outage.
      const renewals = faults.requests(/PATCH .*rollcall-replica/).length;
      clock.advance(3000);
      await eventually(() =>
        assert.ok(faults.requests(/PATCH .*rollcall-replica/).length > renewals)
      );
      assert.equal((await lab.exporterStatus("away")).exporterStatus, "Offline");
    }, { timeout: 240_000 });
    assert.doesNotMatch((await lab.events("a")).join(), /ExporterOffline/);
  });
});

Deno.test("a router that is replaced finishes its tunnels, while new ones go elsewhere", async () => {
  const ports = [freePort(), freePort()];
  const [near, far] = ports.map((port) => `127.0.0.1:${port}`);
  await using lab = await startLab({
    router: {
      near: { endpoint: near, labels: { site: "a" } },
      far: { endpoint: far },
      never: { endpoint: "127.0.0.1:1" },
    },
  });
  const [old] = await Promise.all(
    ports.map((port) => lab.addRouter({ port, args: ["--drain-timeout=5m"] })),
  );
  const dev = await lab.client();
  await lab.exporter("a", { site: "a" });
  const { id } = await dev.acquire("site=a");
  const dial = (endpoint) =>
    eventually(async () => {
      const answer = await dev.controller.dial({ leaseName: id });
      assert.equal(answer.routerEndpoint, endpoint);
      return dev.join(answer);
    });
  const flashing = await dial(near);
  assert.equal(await ping(flashing), "ping");

  old.child.kill("SIGTERM");
  const fresh = await dial(far);
  assert.deepEqual([await ping(fresh), await ping(flashing), old.child.running], [
    "ping",
    "ping",
    true,
  ]);
  flashing.cancel();
  assert.equal((await old.child.exited).code, 0);

  // A router of its own follows leases too.
  await dev.release(id);
  assert.equal((await fresh.next()).done, true);
});

const report = (endpoint, more) => ({ endpoint, live: true, draining: false, tunnels: 0, ...more });
const configured = [{ endpoint: "any" }, { endpoint: "site", labels: { site: "a" } }, {
  endpoint: "other",
  labels: { site: "b" },
}];
const choices = [
  ["whose labels describe the exporter", [
    report("any"),
    report("site", { tunnels: 9 }),
    report("other"),
  ], "site"],
  ["without labels before one with the wrong ones", [
    report("any", { tunnels: 9 }),
    report("other"),
  ], "any"],
  ["with the wrong labels before a draining or dead one", [
    report("any", { draining: true }),
    report("site", { live: false }),
    report("other"),
  ], "other"],
  ["that has replaced a dead one at its address", [
    report("any"),
    report("site", { live: false }),
    report("site"),
  ], "site"],
  ["by label when none has ever reported", [], "site"],
  [
    "that is none when all are down",
    configured.map(({ endpoint }) => report(endpoint, { live: false })),
    undefined,
  ],
];
for (const [which, reports, endpoint] of choices) {
  Deno.test(`Dial picks the router ${which}`, () => {
    assert.equal(chooseRouter(configured, reports, { site: "a", board: "mock" }), endpoint);
  });
}

Deno.test("Dial picks the least loaded of equal routers", () => {
  const reports = [report("a", { tunnels: 2 }), report("b", { tunnels: 1 })];
  assert.equal(chooseRouter([{ endpoint: "a" }, { endpoint: "b" }], reports, {}), "b");
});
