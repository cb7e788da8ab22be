import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { uuidV7 } from "../../lib/base/uuid.ts";
import { Code } from "../../lib/grpc/mod.ts";
import { startLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

const shortNames = (messages) => messages.map(({ name }) => name.split("/").at(-1));

async function allPages(list, field, request) {
  const pages = [];
  let pageToken = "";
  do {
    const page = await list({ ...request, pageToken });
    pages.push(shortNames(page[field]));
    pageToken = page.nextPageToken;
  } while (pageToken);
  return pages;
}

Deno.test("ClientService", async (t) => {
  await using lab = await startLab({
    config: {
      hiddenLabels: { keys: ["serial"] },
      deprecatedLabels: { keys: { old: "use board" } },
      leasePolicy: { maxTags: 2, maxWaiting: 4 },
    },
  });
  const [dev, ci] = [await lab.client(), await lab.client("ci")];
  const { parent, api } = dev;
  await lab.exporter("a", { board: "mock", serial: "1", old: "x" });
  for (const name of ["d", "c", "b"]) await lab.enrol("Exporter", name, { board: "away" });

  await t.step("exporters are listed by name and in pages, without hidden labels", async () => {
    assert.deepEqual(await allPages(api.listExporters, "exporters", { parent, pageSize: 2 }), [[
      "a",
      "b",
    ], ["c", "d"]]);
    const { exporters: [a, ...rest] } = await api.listExporters({ parent, filter: "serial>0" });
    assert.deepEqual([a.labels, a.deprecatedLabels, a.online, a.enabled, a.status, rest], [
      { board: "mock" },
      { old: "use board" },
      true,
      true,
      2,
      [],
    ]);
    const whole = await api.getExporter({ name: a.name, showHiddenLabels: true });
    assert.deepEqual(whole.labels, { board: "mock", serial: "1", old: "x" });
  });

  await t.step("a lease comes back as asked, with its selector in canonical form", async () => {
    const selector = "old, board==away,z!=2,z!=1,jumpstarter.dev/lease-ended notin (true)";
    const lease = await dev.create(selector, {
      tags: { job: "7" },
      exporterName: "",
      client: `${parent}/clients/ci`,
    });
    assert.equal(
      lease.selector,
      "board=away,jumpstarter.dev/lease-ended notin (true),old,z notin (1,2)",
    );
    assert.deepEqual([lease.client, lease.tags, lease.deprecatedLabels, lease.exporterName], [
      `${parent}/clients/dev`,
      { job: "7" },
      { old: "use board" },
      undefined,
    ]);
    const sly = await dev.create(
      "board=away,jumpstarter.dev/lease-ended=true,metadata.jumpstarter.dev/job=8",
    );
    assert.equal(sly.state, "Unsatisfiable/NoMatchingExporter");
    assert.equal(
      (await lab.leases.get(sly.id, NEVER)).metadata.labels["metadata.jumpstarter.dev/job"],
      undefined,
    );
  });

  await t.step("lists filter by label and tag, and leave history out unless asked", async () => {
    await dev.create("board=away", { tags: { job: "8" } }, "w1");
    await ci.create("board=away", {}, "w2");
    const names = async (request) =>
      shortNames((await api.listLeases({ parent, ...request })).leases);
    assert.deepEqual(await names({}), ["w1", "w2"]);
    assert.deepEqual(await names({ filter: "board=away", tagFilter: "job=8" }), ["w1"]);
    assert.equal((await names({ tagFilter: "job", onlyActive: false })).length, 2);
    const pages = await allPages(api.listLeases, "leases", {
      parent,
      pageSize: 3,
      onlyActive: false,
    });
    assert.deepEqual([pages[0].length, pages[1]], [3, ["w2"]]);
  });

  const hour = { seconds: 3600 };
  const create = (lease, leaseId) => () =>
    api.createLease({
      parent,
      leaseId,
      lease: { selector: "board=away", duration: hour, ...lease },
    });
  const refusals = [
    ["no lease", () => api.createLease({ parent }), /lease is required/],
    ["no selector", create({ selector: "" }), /one of selector or exporter_name/],
    ["a bad selector", create({ selector: "a in b" }), /selector/i],
    ["a selector over 4 KiB", create({ selector: "a=b,".repeat(2000) + "c" }), /4096 bytes/],
    ["a comparison", create({ selector: "a>1" }), /a>1|>/],
    ["no duration", create({ duration: undefined }), /duration is required/],
    ["a negative duration", create({ duration: { seconds: -60 } }), /must be positive, got -1m0s/],
    ["an endless duration", create({ duration: { seconds: 2 ** 50 } }), /292 years/],
    [
      "a begin beyond the calendar",
      create({ beginTime: { seconds: 2 ** 50 } }),
      /between the years/,
    ],
    [
      "times that disagree",
      create({ beginTime: { seconds: 4e9 }, endTime: { seconds: 4e9 + 1 } }),
      /conflicts/,
    ],
    ["too many tags", create({ tags: { a: "", b: "", c: "" } }), /too many tags/],
    ["a slash in a tag", create({ tags: { "a/b": "" } }), /tag key "a\/b"/],
    ["a long context", create({ context: { k: "v".repeat(65) } }), /values max 64 chars/],
    ["a bad name", create({}, "No/Name"), /cannot name a lease/],
    ["a name that is taken", create({}, "w1"), /already exists/],
    ["a missing lease", () => dev.get("none"), /"none" not found/],
    [
      "a missing exporter",
      () => api.getExporter({ name: `${parent}/exporters/none` }),
      /"none" not found/,
    ],
    ["a malformed name", () => api.getLease({ name: `${parent}/exporters/a` }), /invalid name/],
    [
      "another namespace",
      () => api.listLeases({ parent: "namespaces/other" }),
      /namespace mismatch/,
    ],
    ["a bad page token", () => api.listLeases({ parent, pageToken: "%" }), /invalid page token/],
    [
      "a bad token",
      () => api.listLeases({ parent }, { metadata: { authorization: "Bearer x" } }),
      /token/,
    ],
    ["another's release", () => dev.release("w2"), /DeleteLease permission denied/],
    [
      "another's extension",
      () => dev.update("w2", { duration: hour }),
      /UpdateLease permission denied/,
    ],
    [
      "a transfer before the grant",
      () => dev.update("w1", { client: `${parent}/clients/ci` }),
      /before it has an exporter/,
    ],
  ];
  for (const [what, call, message] of refusals) {
    await t.step(`${what} is refused with text that jmp shows`, async () => {
      await assert.rejects(call(), (error) => {
        assert.equal(error.code, Code.UNKNOWN);
        assert.match(error.message, message);
        assert.doesNotMatch(error.message, /expired/i);
        return true;
      });
    });
  }

  await t.step("a client's waiting leases are capped, even when asked for together", async () => {
    const results = await Promise.allSettled(
      Array.from({ length: 10 }, () => dev.create("board=away")),
    );
    assert.equal(results.filter(({ status }) => status === "fulfilled").length, 3);
    assert.match(results.at(-1).reason.message, /4 leases waiting/);
    await ci.create("board=away");
  });

  await t.step("a late grant shows in the duration, from which jmp takes the end", async () => {
    const begin = Math.floor(Date.now() / 1000) - 600;
    const lease = await ci.acquire("board=mock", { beginTime: { seconds: begin } });
    assert.equal(lease.effectiveBeginTime.seconds + lease.duration.seconds, begin + 3600);
    await assert.rejects(
      ci.update(lease.id, { beginTime: { seconds: begin + 1 }, duration: hour }),
      /already started/,
    );
    const longer = await ci.update(lease.id, { endTime: { seconds: begin + 7200 } });
    assert.equal(longer.effectiveBeginTime.seconds + longer.duration.seconds, begin + 7200);
    await ci.release(lease.id);
    await assert.rejects(ci.update(lease.id, { duration: hour }), /has ended/);
  });

  await t.step("the lease calls of old clients work, on their own leases only", async () => {
    const selector = { matchLabels: { board: "mock" } };
    const { name } = await ci.controller.requestLease({ duration: hour, selector });
    const { uid } = (await lab.exporters.get("a", NEVER)).metadata;
    await eventually(async () =>
      assert.equal((await ci.controller.getLease({ name })).exporterUuid, uid)
    );
    assert.ok((await ci.controller.listLeases()).names.includes(name));
    assert.ok(!(await dev.controller.listLeases()).names.includes(name));
    for (const call of [dev.controller.getLease, dev.controller.releaseLease]) {
      await assert.rejects(call({ name }), { code: Code.UNKNOWN, message: /permission denied/ });
    }
    for (const _ of [1, 2]) await ci.controller.releaseLease({ name });
  });
});

Deno.test("one runaway identity is slowed, and nobody else", async () => {
  await using lab = await startLab({
    config: { limits: { callsPerSecond: 1, burst: 20, streams: 3 } },
  });
  const [dev, ci] = [await lab.client(), await lab.client("ci")];
  const list = ({ api, parent }) => api.listExporters({ parent });
  const results = await Promise.allSettled(Array.from({ length: 200 }, () => list(ci)));
  const refused = results.filter(({ reason }) => reason?.code === Code.UNAVAILABLE);
  assert.ok(refused.length > 100 && refused.length <= 180);
  await list(dev);
  const a = await lab.silentExporter("a");
  for (const _ of [1, 2, 3]) await lab.use(a.controller.status()).next();
  await assert.rejects(a.controller.status().next(), { code: Code.RESOURCE_EXHAUSTED });
});

Deno.test("generated names sort by age, even within a millisecond or after a clock step", () => {
  const now = Date.now();
  const names = [...Array(5000).fill(now), now - 1000, now + 1000].map(uuidV7);
  assert.deepEqual(names.toSorted(), names);
  assert.match(names[0], /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
});
