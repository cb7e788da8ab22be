import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { Faults } from "../support/faults.ts";
import { startLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

const isFree = (status) =>
  assert.deepEqual([status.leaseRef, status.handover], [undefined, undefined]);

/** Writes a lease straight to Kubernetes, as kubectl would. */
function write(lab, name, spec) {
  const base = {
    clientRef: { name: "dev" },
    selector: { matchLabels: { board: "mock" } },
    duration: "1h",
  };
  return lab.leases.create({ metadata: { name }, spec: { ...base, ...spec } }, NEVER);
}

Deno.test("a lease from request to history", async (t) => {
  await using lab = await startLab();
  const dev = await lab.client();
  const a = await lab.exporter("a");
  const stored = (id) => lab.leases.get(id, NEVER);

  await t.step("the answer to CreateLease is already the grant", async () => {
    const lease = await dev.create("board=mock", { context: { job: "7" } }, "first");
    assert.deepEqual([lease.state, lease.board, lease.effectiveEndTime], ["Ready", "a", undefined]);
    await eventually(() =>
      assert.deepEqual(a.heard.at(-1), {
        leased: true,
        leaseName: "first",
        clientName: "dev",
        context: { job: "7" },
      })
    );
    await eventually(async () =>
      assert.equal((await stored("first")).metadata.ownerReferences[0].name, "a")
    );
    assert.match(
      await lab.kubectl("get", "leases.jumpstarter.dev"),
      /NAME +ENDED +CLIENT +EXPORTER\nfirst +false +dev +a\n/,
    );
  });

  await t.step(
    "waiters hear their place and are served in order, with a pause between",
    async () => {
      const [second, third] = [await dev.create("board=mock"), await dev.create("board=mock")];
      assert.match(
        (await dev.get(third.id)).message,
        /already leased\. Place in the queue: 2 of 2\. Likely to start by 2/,
      );
      for (const [holder, next] of [["first", second.id], [second.id, third.id]]) {
        await dev.release(holder);
        await dev.until(next, "Ready");
        await eventually(() => assert.equal(a.story.at(-1), next));
      }
      await dev.release(third.id);
      await eventually(() =>
        assert.deepEqual(a.story, ["", "first", "", second.id, "", third.id, ""])
      );
    },
  );

  await t.step("an ended lease is labelled, loses its owner and stays readable", async () => {
    await eventually(async () => {
      const { labels, ownerReferences } = (await stored("first")).metadata;
      assert.deepEqual([labels["jumpstarter.dev/lease-ended"], ownerReferences], [
        "true",
        undefined,
      ]);
    });
    const lease = await dev.get("first");
    assert.deepEqual([lease.state, lease.board, typeof lease.effectiveEndTime], [
      "Ended/Released",
      "a",
      "object",
    ]);
    await assert.rejects(dev.release("first"), /has already been released/);
  });

  await t.step(
    "one that runs out unused frees its board, and tells jmp to stop waiting",
    async () => {
      const { id } = await dev.create("board=mock", { duration: { seconds: 1 } });
      const { conditions: [first] } = await dev.until(id, "Ended/Expired");
      assert.deepEqual([first.type, first.status], ["Unsatisfiable", "True"]);
      await lab.exporterStatus("a", isFree);
      await dev.release(id);
    },
  );

  await t.step("a deleted one frees its board, even for a new one of the same name", async () => {
    await write(lab, "again");
    await eventually(() => assert.equal(a.story.at(-1), "again"));
    await lab.leases.delete("again", NEVER);
    await write(lab, "again");
    await eventually(() => assert.deepEqual(a.story.slice(-3), ["again", "", "again"]));
  });

  await t.step("a stray ended label does not hide a running one", async () => {
    await lab.kubectl(
      "label",
      "leases.jumpstarter.dev",
      "again",
      "jumpstarter.dev/lease-ended=true",
    );
    await eventually(async () => assert.equal((await stored("again")).metadata.labels, undefined));
    await dev.release("again");
    await lab.exporterStatus("a", isFree);
    assert.equal(a.story.filter((name) => name === "again").length, 2);
  });

  await t.step("a missing client or a duration in days fails that lease alone", async () => {
    await write(lab, "orphan", { clientRef: { name: "gone" } });
    await write(lab, "days", { duration: "1d" });
    await write(lab, "fine");
    await dev.until("orphan", "Invalid/ClientNotFound");
    await dev.until("days", "Invalid/InvalidTime");
    await dev.until("fine", "Ready");
    await dev.release("fine");
  });

  await t.step("a board that has just died is passed over for a live one", async () => {
    const idle = await lab.exporter("0-idle");
    await idle.hangUp();
    await lab.exporterStatus("0-idle", ({ connection }) => assert.ok(connection.closed));
    await dev.release((await dev.acquire("board=mock")).id);
    assert.deepEqual(idle.story, [""]);
    assert.equal((await lab.exporterStatus("0-idle")).lastLeaseEnded, undefined);
  });

  await t.step("a policy's limit is named, and binds extensions too", async () => {
    await lab.policy("broken", { policies: [{ maximumDuration: "1d" }] });
    await lab.policy("all", { policies: [{ from: [{}], maximumDuration: "3h", priority: 2 }] });
    await eventually(async () =>
      assert.match((await lab.events("broken")).join(), /InvalidPolicy: .*"1d"/)
    );
    const refused = await eventually(async () => {
      const lease = await dev.create("board=mock", { duration: { seconds: 6 * 3600 } });
      if (lease.state !== "Unsatisfiable/DurationExceeded") await dev.release(lease.id);
      return dev.until(lease.id, "Unsatisfiable/DurationExceeded", 0);
    });
    assert.match(refused.message, /3h0m0s/);
    const { id } = await dev.acquire("board=mock");
    await assert.rejects(dev.update(id, { duration: { seconds: 4 * 3600 } }), /3h0m0s/);
    assert.equal((await dev.update(id, { duration: { seconds: 7200 } })).duration.seconds, 7200);
    const { status } = await stored(id);
    assert.deepEqual(
      [Date.parse(status.expiresAt) - Date.parse(status.beginTime), status.priority],
      [7_200_000, 2],
    );
  });
});

Deno.test("a board is handed over only when it is clean", async (t) => {
  await using lab = await startLab({ config: { exporters: { handoverTimeout: "1h" } } });
  const dev = await lab.client();
  let count = 0;

  /** A board that has heard of one lease, and another that waits for it. */
  async function contested() {
    const selector = `n=${++count}`;
    const board = await lab.exporter(`board-${count}`, { n: `${count}` }, { serve: false });
    const [first, next] = [(await dev.acquire(selector)).id, (await dev.create(selector)).id];
    await eventually(() => assert.equal(board.story.at(-1), first));
    return { board, first, next };
  }

  await t.step("after the afterLease hook that follows a release", async () => {
    const { board, first, next } = await contested();
    await board.report("LEASE_READY");
    await dev.release(first);
    await board.report("AFTER_LEASE_HOOK");
    await lab.exporterStatus(board.name, isFree);
    await dev.until(next, "Pending/NotReady");
    await board.report("AVAILABLE");
    await eventually(() => assert.deepEqual(board.story, ["", first, "", next]));
  });

  await t.step("at once when the report came before the release, as with jmp shell", async () => {
    const { board, first, next } = await contested();
    await board.report("AVAILABLE");
    assert.equal((await dev.get(next)).state, "Pending/NotAvailable");
    await dev.release(first);
    await eventually(() => assert.deepEqual(board.story, ["", first, "", next]));
  });

  await t.step("not on an Available that is left over from before the lease", async () => {
    const { board, first, next } = await contested();
    await dev.release(first);
    await eventually(() => assert.equal(board.story.at(-1), ""));
    await dev.until(next, "Pending/NotReady");
    assert.equal((await lab.exporterStatus(board.name)).handover.lease, first);
    await board.report("AVAILABLE");
    await dev.until(next, "Ready");
  });

  await t.step("not while it is away and has yet to hear of the end", async () => {
    const { board, first, next } = await contested();
    await board.report("AVAILABLE");
    await board.hangUp();
    await lab.exporterStatus(board.name, ({ connection }) => assert.ok(connection.closed));
    await dev.release(first);
    await lab.exporterStatus(board.name, ({ handover }) => assert.ok(handover));
    await board.watch({ serve: false });
    await eventually(() => assert.deepEqual(board.story, ["", first, "", next]));
  });

  await t.step(
    "with the end told again, if the stream that carried it may have been dead",
    async () => {
      const { board, first, next } = await contested();
      await board.report("AVAILABLE");
      await dev.release(first);
      await eventually(() => assert.equal(board.story.at(-1), next));
      await board.hangUp();
      await board.watch({ serve: false });
      await eventually(() => assert.deepEqual(board.story.slice(4), ["", next]));
    },
  );

  await t.step("by a deadline, if the report never comes", async () => {
    const { board, first, next } = await contested();
    await lab.configure({ exporters: { handoverTimeout: "1s" } });
    await eventually(async () =>
      assert.match((await lab.events("jumpstarter-controller")).join(), /Reloaded/)
    );
    await dev.release(first);
    await dev.until(next, "Ready");
    await eventually(async () =>
      assert.match((await lab.events(board.name)).join(), /HandoverTimedOut/)
    );
  });
});

Deno.test("a board that has heard of the end and has reported is freed in one write", async () => {
  const faults = new Faults();
  await using lab = await startLab({ wrapTransport: faults.wrap });
  const dev = await lab.client();
  const board = await lab.exporter("board", { board: "mock" }, { serve: false });
  const { id } = await dev.acquire("board=mock");
  await eventually(() => assert.equal(board.story.at(-1), id));
  await board.report("LEASE_READY");
  const clearsClaim = ({ body }) => body?.includes('"leaseRef":null');
  // So that the exporter has heard by the time of the write that lands.
  const refusal = faults.answer(clearsClaim, 500);
  await dev.release(id);
  await eventually(() => assert.equal(board.story.at(-1), ""));
  const { hits } = refusal;
  await eventually(() => assert.ok(refusal.hits > hits));
  faults.forget();
  refusal.end();
  await lab.exporterStatus(board.name, isFree);
  assert.deepEqual(faults.writes(({ body }) => body?.includes('"handover"')), []);
});

Deno.test("the scheduler against a slow or failing API server", async (t) => {
  const faults = new Faults();
  await using lab = await startLab({ wrapTransport: faults.wrap });
  const dev = await lab.client();
  const a = await lab.exporter("a");
  const CLAIM = (request) =>
    /exporters\/a\/status/.test(request.path) && /leaseVersion":"/.test(request.body);
  const GRANT = (request) =>
    /leases\/.*\/status/.test(request.path) && /"exporterRef"/.test(request.body);

  await t.step(
    "two leases made together get one board once, though watches lag by 2 s",
    async () => {
      using _ = faults.delayWatches(2000, /jumpstarter\.dev/);
      const leases = await Promise.all([dev.create("board=mock"), dev.create("board=mock")]);
      await eventually(async () => {
        const states = await Promise.all(leases.map(async ({ id }) => (await dev.get(id)).state));
        assert.deepEqual(states.sort(), ["Pending/NotAvailable", "Ready"]);
      });
      await Promise.all(leases.map(({ id }) => dev.release(id)));
      await lab.exporterStatus("a", isFree);
    },
  );

  for (const [stage, match] of [["claim", CLAIM], ["grant", GRANT]]) {
    await t.step(
      `a release that overtakes the ${stage} leaves the board free and untold`,
      async () => {
        using held = faults.hold(match);
        await write(lab, `overtaken-${stage}`);
        await eventually(() => assert.ok(held.hits > 0));
        await lab.leases.patch(`overtaken-${stage}`, { spec: { release: true } }, NEVER);
        held.end();
        assert.equal((await dev.until(`overtaken-${stage}`, "Ended/Released")).board, undefined);
        await lab.exporterStatus("a", isFree);
        assert.ok(!a.story.includes(`overtaken-${stage}`));
      },
    );

    await t.step(`a ${stage} whose answer is lost is not made twice`, async () => {
      using lost = faults.loseAnswer(match, { times: 1 });
      const { id, board } = await dev.acquire("board=mock");
      assert.deepEqual([board, lost.hits], ["a", 1]);
      await eventually(() => assert.equal(a.story.at(-1), id));
      await dev.release(id);
      await lab.exporterStatus("a", isFree);
    });
  }

  await t.step("nothing is refused because a watch is behind", async () => {
    using _ = faults.holdWatches(/exporters/);
    await lab.exporters.create({ metadata: { name: "new", labels: { age: "new" } } }, NEVER);
    await dev.until((await dev.create("age=new")).id, "Pending/Offline");
  });

  await t.step("a board that cannot be written holds up no lease", async () => {
    const b = await lab.exporter("b");
    await dev.release((await dev.acquire("", { exporterName: "b" })).id);
    await lab.exporterStatus("b", isFree);
    using _ = faults.answer(CLAIM, 500);
    await lab.exporters.patchStatus("a", { status: { lastLeaseEnded: null } }, NEVER);
    const { id, board } = await dev.acquire("board=mock");
    assert.equal(board, b.name);
    await dev.release(id);
  });

  await t.step("a waiting queue causes no writes", async () => {
    await Promise.all(Array.from({ length: 30 }, () => dev.create("age=new")));
    await eventually(async () => {
      const { items } = await lab.leases.list({ labelSelector: "age=new" }, NEVER);
      assert.ok(items.every(({ status }) => status?.conditions));
    });
    faults.forget();
    const renewals = () => faults.requests(/PATCH .*rollcall-replica/).length;
    await eventually(() => assert.ok(renewals() >= 2));
    assert.deepEqual(faults.writes(/jumpstarter\.dev.*\/leases/), []);
  });
});
