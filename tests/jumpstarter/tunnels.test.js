import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { Code } from "../../lib/grpc/mod.ts";
import { echo, ping, TestClient, TestExporter } from "../support/actors.ts";
import { startLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

Deno.test("Dial, Listen and how long access lasts", async (t) => {
  await using lab = await startLab();
  const [dev, ci] = [await lab.client(), await lab.client("ci")];
  let count = 0;

  /** A lease on a new board, which does nothing unless told. */
  async function leased(client = dev) {
    const board = await lab.exporter(`board-${++count}`, { n: `${count}` }, { serve: false });
    const { id } = await client.acquire(`n=${count}`);
    return { board, id, dial: (who = client) => who.controller.dial({ leaseName: id }) };
  }

  /** The same, with a tunnel that the board echoes. */
  async function connected(client = dev) {
    const lease = await leased(client);
    await lease.board.report("LEASE_READY");
    const listen = lease.board.controller.listen({ leaseName: lease.id });
    const tunnel = await client.join(await lease.dial());
    echo(await lease.board.join((await listen.next()).value)).catch(() => {});
    assert.equal(await ping(tunnel), "ping");
    return { ...lease, tunnel };
  }

  await t.step(
    "Dial waits for the report and for the listener, and both get one token",
    async () => {
      const { board, id, dial } = await leased();
      const dials = Promise.all(Array.from({ length: 20 }, () => dial()));
      await board.report("BEFORE_LEASE_HOOK");
      const heard = [];
      for await (const invitation of board.controller.listen({ leaseName: id })) {
        if (heard.push(invitation) === 20) break;
      }
      const tokens = (list) => list.map(({ routerToken }) => routerToken).sort();
      assert.deepEqual(tokens(await dials), tokens(heard));
      assert.deepEqual([new Set(tokens(heard)).size, heard[0].routerEndpoint], [20, lab.endpoint]);
    },
  );

  await t.step(
    "a new Listen takes over, and the old one ends with OK without unseating it",
    async () => {
      const { board, id, dial } = await leased();
      await board.report("LEASE_READY");
      const old = board.controller.listen({ leaseName: id });
      assert.deepEqual(await dial(), (await old.next()).value);
      using fresh = board.controller.listen({ leaseName: id });
      assert.equal((await old.next()).done, true);
      assert.deepEqual(await dial(), (await fresh.next()).value);
    },
  );

  await t.step("refusals are the ones that jmp acts on", async () => {
    const { board, id, dial } = await leased();
    const unknown = (message) => ({ code: Code.UNKNOWN, message });
    await assert.rejects(dial(ci), unknown("permission denied"));
    await assert.rejects(dev.controller.dial({}), unknown("empty lease name"));
    await assert.rejects(dev.controller.dial({ leaseName: "../x" }), unknown(/not found/));
    const waiter = await dev.create(`n=${count}`);
    await assert.rejects(
      dev.controller.dial({ leaseName: waiter.id }),
      unknown("lease not active"),
    );
    const stranger = await lab.silentExporter("stranger", {});
    await assert.rejects(
      stranger.controller.listen({ leaseName: id }).next(),
      unknown("permission denied"),
    );
    await assert.rejects(stranger.controller.releaseLease({ name: id }), {
      code: Code.FAILED_PRECONDITION,
    });
    await assert.rejects(stranger.controller.releaseLease({ name: "none" }), {
      code: Code.NOT_FOUND,
    });
    await board.report("BEFORE_LEASE_HOOK_FAILED");
    await assert.rejects(dial(), {
      code: Code.FAILED_PRECONDITION,
      message: "exporter beforeLease hook failed",
    });
    await board.controller.reportStatus({ status: 6, releaseLease: true });
    await assert.rejects(dial(), unknown("lease not active"));
  });

  await t.step("a Dial that waits is refused as soon as the lease ends", async () => {
    const { id, dial } = await leased();
    const refused = assert.rejects(dial(), /lease not active/);
    await dev.release(id);
    await refused;
  });

  await t.step("a tunnel carries the afterLease hook, and is cut when that is done", async () => {
    const { board, id, tunnel, dial } = await connected();
    const unused = await dial();
    await dev.release(id);
    await board.report("AFTER_LEASE_HOOK");
    assert.equal(await ping(tunnel), "ping");
    await assert.rejects((await dev.join(unused)).next(), { code: Code.PERMISSION_DENIED });
    await board.report("AVAILABLE");
    assert.equal((await tunnel.next()).done, true);
  });

  await t.step("a transfer cuts the old holder off, and tells the exporter", async () => {
    const { board, id, tunnel, dial } = await connected();
    await assert.rejects(ci.update(id, { client: `${ci.parent}/clients/ci` }), /permission denied/);
    await assert.rejects(dev.update(id, { client: `${dev.parent}/clients/nobody` }), /not found/);
    await dev.update(id, { client: `${dev.parent}/clients/ci` });
    await assert.rejects(tunnel.next(), { code: Code.PERMISSION_DENIED });
    await assert.rejects(dial(dev), /permission denied/);
    await assert.rejects(dev.release(id), /permission denied/);
    await dial(ci);
    await eventually(() =>
      assert.deepEqual(board.heard.map(({ clientName }) => clientName), [undefined, "dev", "ci"])
    );
  });

  await t.step("a stray ended label cuts no tunnel, and a later transfer still does", async () => {
    const { id, tunnel } = await connected();
    const label = "jumpstarter.dev/lease-ended";
    await lab.leases.patch(id, { metadata: { labels: { [label]: "true" } } }, NEVER);
    await eventually(async () =>
      assert.ok(!(await lab.leases.get(id, NEVER)).metadata.labels?.[label])
    );
    assert.equal(await ping(tunnel), "ping");
    await dev.update(id, { client: `${dev.parent}/clients/ci` });
    await assert.rejects(tunnel.next(), { code: Code.PERMISSION_DENIED });
  });

  await t.step("deleting the client cuts its tunnels", async () => {
    const { tunnel } = await connected(await lab.client("leaver"));
    await lab.clients.delete("leaver", NEVER);
    await assert.rejects(tunnel.next(), { code: Code.PERMISSION_DENIED });
  });

  await t.step("an exporter that restarts in mid-lease serves its holder again", async () => {
    const board = await lab.exporter("restarts", { restarts: "" });
    const { id } = await dev.acquire("restarts");
    assert.equal(await ping(await dev.tunnel(id)), "ping");
    await board.report("OFFLINE");
    await board.controller.unregister({});
    await board.hangUp();
    await board.start();
    assert.equal(await ping(await dev.tunnel(id)), "ping");
  });
});

Deno.test("leases that follow use", async (t) => {
  await using lab = await startLab();
  const [dev, ci] = [await lab.client(), await lab.client("ci", { spot: "yes" })];
  const policy = (name, ...policies) =>
    lab.policy(name, { exporterSelector: { matchLabels: { name } }, policies });
  await policy("idle", { from: [{}], idleTimeout: "2s" });
  await policy("busy", { from: [{}], extendWhileInUse: true, maximumDuration: "20s" });
  await policy(
    "spot",
    { from: [{}], spotAccess: true, spotGracePeriod: "1s" },
    {
      from: [{ clientSelector: { matchExpressions: [{ key: "spot", operator: "DoesNotExist" }] } }],
    },
  );
  for (const name of ["idle", "busy", "spot"]) await lab.exporter(name, { name });

  await t.step("one in use is kept; one that is never used goes to the next waiter", async () => {
    const used = await dev.acquire("name=idle");
    const tunnel = await dev.tunnel(used.id);
    await ping(tunnel);
    const [abandoned, next] = [await ci.create("name=idle"), await dev.create("name=idle")];
    await eventually(async () =>
      assert.ok((await dev.get(used.id)).effectiveDuration.seconds >= 5)
    );
    assert.equal((await dev.get(used.id)).state, "Ready");
    tunnel.cancel();
    await dev.until(next.id, "Ready");
    await dev.until(used.id, "Ended/Idle");
    await ci.until(abandoned.id, "Ended/Idle");
  });

  await t.step("one in use is extended, and jmp can see that", async () => {
    const { id } = await dev.acquire("name=busy", { duration: { seconds: 6 } });
    await ping(await dev.tunnel(id));
    await eventually(async () => assert.ok((await dev.get(id)).duration.seconds >= 12));
  });

  await t.step("a spot lease makes way for a regular one, and says why", async () => {
    const spot = await ci.acquire("name=spot");
    await dev.acquire("name=spot");
    const { conditions: [shown] } = await ci.until(spot.id, "Ended/Evicted");
    assert.match(shown.message, /evicted, since a regular one had nothing else/);
  });

  await t.step("a booking survives a restart, and gets its board on time", async () => {
    await policy("booked", { from: [{}] });
    const { account } = await lab.exporter("booked", { name: "booked" });
    const begin = Math.ceil(Date.now() / 1000) + 3600;
    const { id } = await dev.create("name=booked", { beginTime: { seconds: begin } });
    await dev.until(id, "Pending/Scheduled");
    await lab.replicas[0].stop();
    await lab.addReplica();
    await using again = await TestClient.connect({ ...dev.account, endpoint: lab.endpoint });
    await using board = await TestExporter.connect({ ...account, endpoint: lab.endpoint });
    await board.watch();
    const clash = await again.create("name=booked", { beginTime: { seconds: begin + 60 } });
    assert.match(
      (await again.until(clash.id, "Unsatisfiable/WindowUnavailable")).message,
      /next free slot/,
    );
    await again.update(id, { beginTime: { seconds: Math.ceil(Date.now() / 1000) + 2 } });
    assert.equal((await again.until(id, "Ready")).board, board.name);
  });
});
