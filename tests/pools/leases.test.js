/** Pools beside the jumpstarter controller, with scripted exporters in place of their Pods. */
import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { accountOf, TestExporter } from "../support/actors.ts";
import { Faults } from "../support/faults.ts";
import { startLab } from "../support/lab.ts";
import { Bed } from "./bed.js";
import { names } from "./objects.js";

async function openPools(targetClass) {
  const faults = new Faults();
  const lab = await startLab({
    controllers: "jumpstarter,exportersets",
    wrapTransport: faults.wrap,
  });
  const bed = new Bed(lab.cluster, lab.namespace);
  await Promise.all([bed.allowPods(), bed.addClass(targetClass)]);
  return Object.assign(lab, {
    bed,
    dev: await lab.client("dev", { team: "kernel" }),
    created: () => faults.writes(/POST .*\/exporters\?/).length,
    async addSet(spec, name) {
      await bed.addSet(spec, name);
      await bed.status({ replicas: 0 }, name);
    },
    async boot({ metadata }) {
      const account = await accountOf(lab, "Exporter", metadata.name);
      return lab.use(await TestExporter.connect(account)).start();
    },
  });
}

Deno.test("a lease makes exactly one member of an empty pool, which serves no other", async () => {
  await using lab = await openPools();
  const { bed, dev } = lab;
  await lab.addSet({ maxReplicas: 1 });
  const first = await dev.create("board=virtual");
  const { message } = await dev.until(first.id, "Pending/Provisioning");
  assert.match(message, /^No exporter matches yet; ExporterSet test-set can provision one/);
  const [member] = await bed.exactly(1);
  await lab.boot(member);
  assert.equal((await dev.until(first.id, "Ready")).board, member.metadata.name);
  assert.equal(lab.created(), 1);

  await dev.release(first.id);
  const second = await dev.create("board=virtual");
  const [next] = await bed.exactly(1, bed.exporters, [member]);
  await lab.boot(next);
  assert.equal((await dev.until(second.id, "Ready")).board, next.metadata.name);
  await dev.release(second.id);
  await bed.exactly(0);
  await bed.status({ replicas: 0, Available: "True NoReplicasRequired" });
  assert.equal(lab.created(), 2);
  assert.deepEqual(await bed.events(/Degraded/), []);
});

Deno.test("twenty leases make twenty members before any is up, and more stop at the ceiling", async () => {
  await using lab = await openPools({ bindingMode: "WaitForFirstConsumer" });
  const { bed, dev } = lab;
  await lab.addSet({ minReplicas: 2, maxReplicas: 21 });
  const ask = (length) => Promise.all(Array.from({ length }, () => dev.create("board=virtual")));
  await ask(20);
  await bed.status({ replicas: 20, podsPending: 20, ScalingLimited: "False WithinLimits" });
  assert.equal(lab.created(), 20);
  await ask(3);
  await bed.status({ replicas: 21, ScalingLimited: "True AtMaxReplicas" });
  assert.equal(lab.created(), 21);
});

Deno.test("a lease that no pool could serve fails at once and makes nothing", async () => {
  await using lab = await openPools();
  const { bed, dev } = lab;
  await lab.addSet({ board: "empty" }, "empty");
  await bed.addSet({ board: "full", minReplicas: 1, maxReplicas: 1 }, "full");
  const [member] = await bed.exactly(1);
  await bed.exporters.patch(
    member.metadata.name,
    { metadata: { labels: { board: "relabelled" } } },
    NEVER,
  );
  await bed.status({ replicas: 1 }, "full");
  for (const selector of ["board=emtpy", "board=full"]) {
    await dev.until((await dev.create(selector)).id, "Unsatisfiable/NoMatchingExporter");
  }
  assert.equal(lab.created(), 1);
});

Deno.test("a lease grows one pool that policy allows, and a pinned or booked lease grows none", async () => {
  await using lab = await openPools();
  const { bed, dev } = lab;
  await lab.policy("open", {
    exporterSelector: { matchExpressions: [{ key: "board", operator: "NotIn", values: ["a"] }] },
    policies: [{ from: [{ clientSelector: { matchLabels: { team: "kernel" } } }] }],
  });
  for (const board of ["a", "b", "c"]) await lab.addSet({ board }, board);
  await lab.enrol("Exporter", "bench");
  await dev.until((await dev.create("", { exporterName: "bench" })).id, "Pending/Offline");
  const beginTime = { seconds: Math.round(Date.now() / 1000) + 3600 };
  await dev.until((await dev.create("board", { beginTime })).id, "Pending/Scheduled");

  const { id } = await dev.create("board");
  const [member] = await bed.exactly(2);
  assert.match(names([member])[0], /^b-/);
  await lab.boot(member);
  await dev.until(id, "Ready");
  await bed.status({ leasedReplicas: 1 }, "b");
  assert.equal(lab.created(), 1);
});

Deno.test("a retained member is granted only to a lease that names it", async () => {
  await using lab = await openPools({ reclaimPolicy: "Retain" });
  const { bed, dev } = lab;
  await lab.addSet();
  const { id } = await dev.create("board=virtual");
  const { name } = await lab.boot((await bed.exactly(1))[0]);
  await dev.until(id, "Ready");
  await dev.release(id);
  await dev.create("board=virtual");
  await bed.status({ replicas: 2, exportersDisabled: 1, leasedReplicas: 0 });
  assert.equal((await dev.acquire("", { exporterName: name, allowDisabled: true })).board, name);
});
