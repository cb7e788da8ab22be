import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { ExporterStatus } from "../../lib/gen/proto/jumpstarter.ts";
import { Code } from "../../lib/grpc/mod.ts";
import { conditionOf } from "../../lib/runtime/conditions.ts";
import { metadataOf } from "../support/actors.ts";
import { startLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

const said = (status, type) => {
  const { status: holds, reason, message } = conditionOf(status, type) ?? {};
  return `${holds}/${reason}: ${message}`;
};

Deno.test("what exporters report", async (t) => {
  await using lab = await startLab();
  const stored = async (name) => (await lab.exporters.get(name, NEVER)).status;
  const a = await lab.silentExporter("a");

  await t.step(
    "one that has never called is Offline, with its credential and endpoint",
    async () => {
      const status = await lab.exporterStatus(
        "a",
        (s) => assert.equal(s.exporterStatus, "Offline"),
      );
      assert.equal(said(status, "Online"), "False/Seen: Never seen");
      assert.equal(said(status, "Registered"), "False/Unregister: ");
      assert.deepEqual([status.credential.name, status.endpoint], ["a-exporter", lab.endpoint]);
    },
  );

  const reports = [
    [ExporterStatus.AVAILABLE, "Available", true],
    [ExporterStatus.OFFLINE, "Offline", false],
    [ExporterStatus.BEFORE_LEASE_HOOK, "BeforeLeaseHook", true],
    [ExporterStatus.UNSPECIFIED, "Unspecified", false],
    [ExporterStatus.LEASE_READY, "LeaseReady", true],
    [99, "Unspecified", false],
    [ExporterStatus.AFTER_LEASE_HOOK, "AfterLeaseHook", true],
    [ExporterStatus.BEFORE_LEASE_HOOK_FAILED, "BeforeLeaseHookFailed", true],
    [ExporterStatus.AFTER_LEASE_HOOK_FAILED, "AfterLeaseHookFailed", true],
  ];
  for (const [number, name, online] of reports) {
    await t.step(`status ${number} is stored as ${name} before the call returns`, async () => {
      const before = Date.now() - 1000;
      await a.controller.reportStatus({ status: number, message: `<${name}> é` });
      const status = await stored("a");
      assert.deepEqual([status.exporterStatus, status.statusMessage], [name, `<${name}> é`]);
      assert.ok(Date.parse(status.lastSeen) >= before);
      assert.equal(
        said(status, "Online"),
        online
          ? `True/StatusReported: Exporter reported status: ${name}`
          : `False/Offline: <${name}> é`,
      );
    });
  }

  await t.step(
    "a message is cut at 4 KiB between characters, and an absent one clears it",
    async () => {
      await a.report("AVAILABLE", "x" + "é".repeat(5000));
      assert.equal((await stored("a")).statusMessage, "x" + "é".repeat(2047));
      await a.controller.reportStatus({ status: ExporterStatus.AVAILABLE });
      assert.equal((await stored("a")).statusMessage, undefined);
    },
  );

  await t.step("kubectl shows the status, and the message when wide", async () => {
    await a.report("LEASE_READY", "flashing");
    assert.match(await lab.kubectl("get", "exporters"), /^NAME +ENABLED +STATUS\n/);
    assert.match(await lab.kubectl("get", "exporters", "-owide"), /\na +\S* +LeaseReady +flashing/);
  });

  await t.step("one exporter cannot report for another", async () => {
    const b = await lab.silentExporter("b");
    const metadata = metadataOf({ ...b.account, name: "a" });
    await assert.rejects(b.controller.reportStatus({ status: 1 }, { metadata }), {
      code: Code.PERMISSION_DENIED,
    });
    assert.equal((await stored("a")).exporterStatus, "LeaseReady");
  });

  await t.step("a registration replaces its own labels and leaves an administrator's", async () => {
    const labels = async () => (await lab.exporters.get("a", NEVER)).metadata.labels;
    await lab.kubectl("label", "exporter", "a", "jumpstarter.dev/rack=7");
    const sent = {
      "jumpstarter.dev/rack": "1",
      "jumpstarter.dev/os": "x",
      "jumpstarter.dev/name": "b",
      board: "gold",
    };
    const { uuid } = await a.controller.register({
      labels: sent,
      reports: [{ uuid: "1" }, { uuid: "2", parentUuid: "1" }],
    });
    assert.equal(uuid, (await lab.exporters.get("a", NEVER)).metadata.uid);
    assert.deepEqual((await stored("a")).devices, [{ uuid: "1", labels: {} }, {
      uuid: "2",
      parent_uuid: "1",
      labels: {},
    }]);
    assert.deepEqual(await labels(), {
      board: "mock",
      "jumpstarter.dev/rack": "7",
      "jumpstarter.dev/os": "x",
    });
    await a.controller.register({
      labels: { "jumpstarter.dev/name": "a" },
      reports: [{ uuid: "1" }],
    });
    assert.deepEqual(await labels(), {
      board: "mock",
      "jumpstarter.dev/rack": "7",
      "jumpstarter.dev/name": "a",
    });
  });

  await t.step(
    "1,000 devices are the most, and too large a registration is not retried",
    async () => {
      const reports = (length, labels) =>
        Array.from({ length }, (_, n) => ({ uuid: `${n}`, labels }));
      const refused = { code: Code.INVALID_ARGUMENT };
      await assert.rejects(a.controller.register({ reports: reports(1001) }), {
        ...refused,
        message: /1000 devices/,
      });
      await assert.rejects(
        a.controller.register({ reports: reports(200, { k: "v".repeat(10_000) }) }),
        refused,
      );
      await a.controller.register({ reports: reports(1000) });
      assert.equal((await stored("a")).devices.length, 1000);
    },
  );

  await t.step("unregistering shows at once, and each transition has its Event", async () => {
    const c = await lab.exporter("c");
    await c.controller.unregister({});
    const status = await stored("c");
    assert.equal(said(status, "Online"), "False/Offline: Exporter unregistered");
    assert.deepEqual([status.devices, said(status, "Registered")], [
      undefined,
      "False/Unregister: ",
    ]);
    await eventually(async () => {
      const reasons = (await lab.events("c")).map((event) => event.split(":")[0]).filter((r) =>
        r.startsWith("Exporter")
      );
      assert.deepEqual(reasons, [
        "ExporterRegistered",
        "ExporterOnline",
        "ExporterOffline",
        "ExporterUnregistered",
      ]);
    });
  });
});

Deno.test("exporters that come and go", async (t) => {
  await using lab = await startLab({ config: { exporters: { offlineTimeout: "2s" } } });
  const online = (name, expected) =>
    lab.exporterStatus(name, (s) => assert.match(said(s, "Online"), expected));
  const steady = await lab.exporter("steady", {});

  await t.step(
    "one that never reports is online while connected, and again after an absence",
    async () => {
      const old = await lab.silentExporter("old");
      await online("old", /Never seen/);
      await old.controller.register({ reports: [{ uuid: "1" }] });
      await old.watch({ serve: false });
      await online("old", /^True\/Seen/);
      await old.hangUp();
      const lost = await online("old", /^False\/Seen: Last seen more than 2s ago/);
      assert.equal(lost.statusMessage, "Connection lost - last seen more than 2s ago");
      await old.watch({ serve: false });
      assert.equal((await online("old", /^True/)).exporterStatus, undefined);
      const dev = await lab.client();
      for (const _ of [1, 2]) await dev.release((await dev.acquire("board=mock")).id);
    },
  );

  await t.step(
    "one that drops out mid-lease warns its holder, and comes back as it was",
    async () => {
      const board = await lab.exporter("board", { kind: "flaky" });
      const ci = await lab.client("ci");
      const { id } = await ci.acquire("kind=flaky");
      await lab.exporterStatus("board", (s) => assert.equal(s.exporterStatus, "LeaseReady"));
      await board.hangUp();
      await online("board", /^False/);
      await assert.rejects(ci.controller.dial({ leaseName: id }), {
        code: Code.FAILED_PRECONDITION,
        message: "exporter is offline",
      });
      await eventually(async () => assert.match((await lab.events(id)).join(), /ExporterOffline/));
      await board.watch({ serve: false });
      assert.equal((await online("board", /^True/)).exporterStatus, "LeaseReady");
      assert.deepEqual(board.story, ["", id, id]);
    },
  );

  await t.step("one that stayed connected was never offline", async () => {
    assert.doesNotMatch((await lab.events(steady.name)).join(), /ExporterOffline/);
    await online("steady", /^True/);
  });
});

Deno.test("quarantine", async (t) => {
  await using lab = await startLab({
    config: { quarantine: { hookFailures: 2, stuckTimeout: "2s", coolOff: "0s" } },
  });
  const dev = await lab.client();
  const quarantined = (name, expected) =>
    lab.exporterStatus(name, (s) => assert.match(said(s, "Quarantined"), expected));
  const clear = (name) =>
    lab.kubectl("annotate", "exporter", name, "jumpstarter.dev/clear-quarantine=true");

  /** One lease, in which the exporter makes these reports and then gives the lease back. */
  async function serve(board, ...reports) {
    const { id } = await dev.acquire(`name=${board.name}`);
    for (const status of reports) await board.report(status, "no power");
    await board.controller.releaseLease({ name: id });
    await dev.until(id, "Ended/Released");
  }

  await t.step(
    "hooks that fail lease after lease take a board out, and waiters hear why",
    async () => {
      const a = await lab.exporter("a", { name: "a" }, { serve: false });
      await serve(a, "BEFORE_LEASE_HOOK_FAILED", "AFTER_LEASE_HOOK_FAILED", "AVAILABLE");
      await serve(a, "LEASE_READY", "AVAILABLE");
      await serve(a, "BEFORE_LEASE_HOOK_FAILED", "AVAILABLE");
      await serve(a, "BEFORE_LEASE_HOOK_FAILED", "AVAILABLE");
      await quarantined("a", /^True\/HookFailures: A hook failed in 2 leases in a row: no power/);
      const { id } = await dev.create("name=a");
      assert.match((await dev.until(id, "Pending/Quarantined")).message, /no power/);
      await eventually(async () =>
        assert.match((await lab.events("a")).join(), /ExporterQuarantined/)
      );
      await clear("a");
      await dev.until(id, "Ready");
      await eventually(async () =>
        assert.equal((await lab.exporters.get("a", NEVER)).metadata.annotations, undefined)
      );
    },
  );

  const b = await lab.exporter("b", { name: "b" }, { serve: false });
  const recoveries = [
    ["restarts", () => b.hangUp().then(() => b.start({ serve: false })), "Recovered"],
    ["is cleared", () => clear("b"), "Cleared"],
    [
      "has cooled off",
      () => lab.configure({ quarantine: { stuckTimeout: "2s", coolOff: "1s" } }),
      "CooledOff",
    ],
  ];
  for (const [when, recover, reason] of recoveries) {
    await t.step(
      `a board whose last report was lost is marked stuck, until it ${when}`,
      async () => {
        await serve(b, "LEASE_READY", "AFTER_LEASE_HOOK");
        await quarantined("b", /^True\/Stuck: It has been in AfterLeaseHook for over 2s/);
        await recover();
        assert.equal(
          (await quarantined("b", new RegExp(`^False/${reason}`))).exporterStatus,
          "Available",
        );
      },
    );
  }
});
