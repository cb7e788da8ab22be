import assert from "node:assert/strict";
import { HOUR, MINUTE, SECOND } from "../../lib/base/clock.ts";
import { formatTime } from "../../lib/base/time.ts";
import { holderOf } from "../../lib/jumpstarter/model/lease.ts";
import { objectionToChange } from "../../lib/jumpstarter/model/scheduler/changes.ts";
import { describeWait, forecast } from "../../lib/jumpstarter/model/scheduler/forecast.ts";
import { aLease, anExporter, aPolicy, aPool, ModelLab, NOW } from "../support/model.ts";

const boards = (...names) => names.map((name) => anExporter(name));
const TEN = NOW + HOUR;

function settled(contents) {
  const lab = new ModelLab(contents);
  lab.settle();
  return lab;
}

const states = (lab, ...names) => names.map((name) => lab.state(name));

/** Releases each lease as soon as it has the lab's one board, and answers the order. */
function serveAll(lab) {
  const order = [];
  for (let holder; lab.settle(), holder = [...lab.exporters.values()][0].status.leaseRef;) {
    order.push(holder.name);
    lab.edit(holder.name, { release: true });
  }
  return order;
}

Deno.test("waiters are served by priority, then age, then name", () => {
  const leases = [
    aLease("c"),
    aLease("b"),
    aLease("old", { created: NOW - SECOND }),
    aLease("vip", { client: "ci", created: NOW + SECOND }),
  ];
  const policies = [aPolicy("", { priority: -1 }, { to: "ci", priority: 5 })];
  assert.deepEqual(serveAll(new ModelLab({ exporters: boards("a"), leases, policies })), [
    "vip",
    "old",
    "b",
    "c",
  ]);
});

Deno.test("a priority on one board gives no head start on another", () => {
  const exporters = [
    anExporter("a"),
    anExporter("own", { labels: { board: "mock", own: "ci" }, online: false }),
  ];
  const leases = [aLease("ci", { client: "ci" }), aLease("dev", { created: NOW - SECOND })];
  const lab = settled({
    exporters,
    leases,
    policies: [aPolicy("", {}), aPolicy("own", { to: "ci", priority: 9 })],
  });
  assert.deepEqual(states(lab, "dev", "ci"), ["a", "Pending/NotAvailable"]);
});

Deno.test("a waiter that cannot be served blocks nobody", () => {
  const exporters = [anExporter("a"), anExporter("b", { labels: { rare: "" }, online: false })];
  const lab = settled({
    exporters,
    leases: [aLease("rare", { selector: "rare", created: NOW - HOUR }), aLease("x")],
  });
  assert.equal(lab.state("x"), "a");
});

Deno.test("ten equal boards are leased in turn, the longest idle first", () => {
  const names = [..."0123456789"];
  const lab = new ModelLab({ exporters: boards(...names) });
  const used = Array.from({ length: 20 }, (_, n) => {
    lab.put(aLease(`x${n}`)).settle(NOW + n * MINUTE);
    const board = lab.state(`x${n}`);
    lab.edit(`x${n}`, { release: true }).settle();
    return board;
  });
  assert.deepEqual(used, [...names, ...names]);
});

Deno.test("a client that asks after another's 500 gets the next free board", () => {
  const flood = Array.from({ length: 500 }, (_, n) => aLease(`ci${n}`, { client: "ci" }));
  const lab = settled({ exporters: boards("a"), leases: flood });
  lab.put(aLease("x", { created: NOW + MINUTE })).settle(NOW + MINUTE);
  lab.edit("ci0", { release: true }).settle();
  assert.equal(lab.state("x"), "a");
});

Deno.test("boards that come free together go to the clients that hold least", () => {
  const of = (client, count, created) =>
    Array.from({ length: count }, (_, n) => aLease(`${client}${n}`, { client, created }));
  const lab = settled({ exporters: boards("a", "b"), leases: of("ci", 5, NOW - HOUR) });
  lab.put(...of("dev", 5, NOW), ...of("qa", 1, NOW), ...boards("c", "d", "e")).settle();
  const running = [...lab.leases.values()].filter(({ status }) => status.exporterRef);
  assert.deepEqual(running.map(({ metadata }) => metadata.name), [
    "ci0",
    "ci1",
    "dev0",
    "dev1",
    "qa0",
  ]);
});

Deno.test("a rule caps a client's leases, and a spot rule can take the overflow", () => {
  const leases = ["x", "y", "z"].map((name) => aLease(name));
  const capped = settled({
    exporters: boards("a", "b", "c"),
    leases,
    policies: [aPolicy("", { maximumLeases: 2 })],
  });
  assert.deepEqual(states(capped, "x", "y", "z"), ["a", "b", "Pending/ClientLimit"]);
  capped.edit("x", { release: true }).settle();
  assert.equal(capped.state("z"), "c");
  const policies = [aPolicy("", { maximumLeases: 2 }, { spotAccess: true })];
  const overflow = settled({ exporters: boards("a", "b", "c"), leases, policies });
  assert.deepEqual(leases.map(({ metadata }) => overflow.lease(metadata.name).status.spotAccess), [
    undefined,
    undefined,
    true,
  ]);
});

Deno.test("a waiter hears its place, the cause and the latest likely start", () => {
  const exporters = [
    anExporter("a"),
    anExporter("other", { labels: { kind: "other" }, online: false }),
  ];
  const leases = [
    aLease("ci0", { client: "ci" }),
    aLease("ci1", { client: "ci" }),
    aLease("apart", { selector: "kind" }),
  ];
  const lab = settled({ exporters, leases });
  lab.put(aLease("x", { created: NOW + SECOND, length: 30 * MINUTE })).settle();
  const waitOf = forecast(lab.decide());
  assert.equal(
    describeWait(waitOf("x")),
    "There are 1 approved exporters, (i.e. a) but all of them are already leased. Place in the queue: 1 of 2. Likely to start by 2030-01-01T10:00:00Z",
  );
  assert.deepEqual([waitOf("ci1").place, waitOf("ci1").startsBy], [2, TEN + 30 * MINUTE]);
  assert.match(
    describeWait(waitOf("apart")),
    /none of them are online\. Place in the queue: 1 of 1$/,
  );
  assert.equal(waitOf("ci0"), undefined);
});

Deno.test("a booking gets its board on time, while short leases fill the gap and long ones wait", () => {
  const lab = settled({ exporters: boards("a"), leases: [aLease("booked", { begin: TEN })] });
  assert.equal(lab.state("booked"), "Pending/Scheduled");
  assert.equal(
    lab.message("booked"),
    "The lease begins at 2030-01-01T10:00:00Z; exporter a is reserved",
  );
  lab.put(
    aLease("long", { client: "ci", length: 4 * HOUR }),
    aLease("short", { length: 59 * MINUTE }),
  ).settle();
  assert.equal(lab.state("short"), "a");
  lab.runUntil(TEN - MINUTE);
  assert.deepEqual(states(lab, "short", "long"), ["Ended/Expired", "Pending/Booked"]);
  assert.equal(forecast(lab.decide())("long").startsBy, TEN + HOUR);
  lab.runUntil(TEN);
  assert.equal(lab.state("booked"), "a");
  lab.runUntil(TEN + HOUR);
  assert.equal(lab.state("long"), "a");
});

Deno.test("a booking that cannot be had is refused at once, with the next free slot", () => {
  const lab = settled({
    exporters: boards("a"),
    leases: [aLease("held", { length: 90 * MINUTE })],
  });
  lab.put(aLease("first", { begin: TEN + HOUR }), aLease("second", { begin: TEN })).settle();
  assert.deepEqual(states(lab, "first", "second"), [
    "Pending/Scheduled",
    "Unsatisfiable/WindowUnavailable",
  ]);
  assert.match(lab.message("second"), /next free slot begins at 2030-01-01T12:00:00Z$/);
});

Deno.test("a booking is checked at once, and a pool can stand in for a board", () => {
  const leases = [
    aLease("typo", { begin: TEN, selector: "nope" }),
    aLease("pooled", { begin: TEN }),
  ];
  const lab = settled({ leases, pools: [aPool("p", 0, 1)] });
  assert.deepEqual(states(lab, "typo", "pooled"), [
    "Unsatisfiable/NoMatchingExporter",
    "Pending/Scheduled",
  ]);
  lab.runUntil(TEN);
  assert.equal(lab.state("pooled"), "Pending/Provisioning");
});

Deno.test("a booking moves when its board fails, and keeps it when there is no other", () => {
  const lab = settled({ exporters: boards("a", "b"), leases: [aLease("x", { begin: TEN })] });
  const reserved = () => lab.lease("x").status.reservedRef?.name;
  lab.alter("a", { online: false }).settle();
  assert.equal(reserved(), "b");
  lab.alter("b", { quarantine: "broken" }).settle();
  assert.equal(reserved(), "b");
  lab.alter("a", {}).runUntil(TEN);
  assert.equal(lab.state("x"), "a");
});

const changes = [
  ["an extension up to the booking", { duration: "2h" }, undefined],
  ["an extension into a booking", { duration: "2h1s" }, "Booked"],
  ["an extension past the policy's limit", { duration: "4h" }, "DurationExceeded"],
  ["a far end time", { endTime: formatTime(NOW + 9 * HOUR) }, "DurationExceeded"],
  ["an unreadable duration", { duration: "1d" }, "InvalidTime"],
  ["a transfer to an approved client", { clientRef: { name: "ci" } }, undefined],
  [
    "a transfer to a client whose limit is shorter",
    { clientRef: { name: "brief" } },
    "DurationExceeded",
  ],
  ["a transfer to a client that no rule is for", { clientRef: { name: "qa" } }, "NoAccess"],
  ["a transfer to a client that is gone", { clientRef: { name: "ghost" } }, "ClientNotFound"],
];
for (const [change, spec, reason] of changes) {
  Deno.test(`${change} is ${reason ? "refused" : "allowed"}, whether asked for or written directly`, () => {
    const policies = [
      aPolicy("", { to: "dev", maximumDuration: "3h" }, { to: "ci" }, {
        to: "brief",
        maximumDuration: "5m",
      }),
    ];
    const lab = settled({
      exporters: boards("a"),
      policies,
      leases: [aLease("x"), aLease("booked", { begin: TEN + HOUR })],
    });
    const lease = lab.lease("x");
    assert.equal(
      objectionToChange(lab.snapshot(), lease, { ...lease.spec, ...spec }, NOW)?.reason,
      reason,
    );
    lab.edit("x", spec).settle();
    const { conditions, expiresAt } = lab.lease("x").status;
    assert.equal(conditions.find(({ type }) => type === "ChangeRefused")?.reason, reason);
    assert.equal(expiresAt, formatTime(!reason && spec.duration ? TEN + HOUR : TEN));
    assert.equal(holderOf(lab.lease("x")), !reason && spec.clientRef?.name || "dev");
  });
}

Deno.test("a booking cannot be moved onto another", () => {
  const lab = settled({
    exporters: boards("a"),
    leases: [aLease("x", { begin: TEN }), aLease("y", { begin: TEN + HOUR })],
  });
  const lease = lab.lease("x");
  const objection = objectionToChange(
    lab.snapshot(),
    lease,
    { ...lease.spec, duration: "90m" },
    NOW,
  );
  assert.equal(objection.reason, "WindowUnavailable");
  lab.edit("x", { duration: "90m" }).settle();
  assert.equal(lab.lease("y").status.reservedRef?.name, "a");
});

const spotPolicy = [
  aPolicy(
    "",
    { to: "ci", spotAccess: true, spotGracePeriod: "2m" },
    { to: "qa", spotAccess: true },
    { to: "dev" },
  ),
];

Deno.test("a spot lease is evicted after its grace, for a regular waiter that has nothing else", () => {
  const leases = [aLease("s1", { client: "ci" }), aLease("s2", { client: "ci" })];
  const lab = settled({ exporters: boards("a", "b", "c"), leases, policies: spotPolicy });
  const evictions = () => ["s1", "s2"].flatMap((name) => lab.lease(name).status.evictAt ?? []);
  lab.put(aLease("first"), aLease("other-spot", { client: "qa" })).settle();
  assert.deepEqual([lab.state("first"), evictions()], ["c", []]);
  lab.put(aLease("second")).runUntil(NOW + MINUTE);
  assert.deepEqual(evictions(), [formatTime(NOW + 2 * MINUTE)]);
  lab.runUntil(NOW + 2 * MINUTE);
  assert.deepEqual(states(lab, "s1", "s2", "second", "other-spot"), [
    "Ended/Evicted",
    "b",
    "a",
    "Pending/NotAvailable",
  ]);
});

Deno.test("an eviction is called off when the waiter gets another board", () => {
  const lab = settled({
    exporters: boards("a"),
    leases: [aLease("spot", { client: "ci" })],
    policies: spotPolicy,
  });
  lab.put(aLease("x")).settle();
  assert.ok(lab.lease("spot").status.evictAt);
  lab.put(anExporter("b")).runUntil(NOW + 10 * MINUTE);
  assert.deepEqual([...states(lab, "spot", "x"), lab.lease("spot").status.evictAt], [
    "a",
    "b",
    undefined,
  ]);
});

Deno.test("nobody is evicted while a board is about to come free", () => {
  const exporters = [
    anExporter("a"),
    anExporter("b", { status: { exporterStatus: "AfterLeaseHook" } }),
  ];
  const lab = settled({
    exporters,
    leases: [aLease("spot", { client: "ci" })],
    policies: spotPolicy,
  });
  lab.put(aLease("x")).settle();
  assert.equal(lab.lease("spot").status.evictAt, undefined);
});

const idleness = [
  ["is reclaimed for a waiter", () => {}, "Ended/Idle"],
  ["is kept while nobody waits", (lab) => lab.edit("waiter", { release: true }), "a"],
  ["is kept while it has a tunnel", (lab) => lab.use.set("x", Infinity), "a"],
  ["is kept if it was used lately", (lab) => lab.use.set("x", NOW + 5 * MINUTE), "a"],
  ["is kept while its exporter is away", (lab) => lab.alter("a", { online: false }), "a"],
  [
    "is kept if its exporter was away lately",
    (lab) =>
      lab.alter("a", {
        status: { connection: { replica: "r", id: "1", since: formatTime(NOW + 5 * MINUTE) } },
      }),
    "a",
  ],
  [
    "is kept during its beforeLease hook",
    (lab) => lab.alter("a", { status: { exporterStatus: "BeforeLeaseHook" } }),
    "a",
  ],
  ["is kept unless the policy says otherwise", (lab) => lab.access = new ModelLab({}).access, "a"],
];
for (const [behavior, arrange, state] of idleness) {
  Deno.test(`a lease past its idle timeout ${behavior}`, () => {
    const lab = settled({
      exporters: boards("a"),
      leases: [aLease("x")],
      policies: [aPolicy("", { idleTimeout: "10m" })],
    });
    lab.put(aLease("waiter", { client: "ci" })).runUntil(NOW + 9 * MINUTE);
    assert.equal(lab.state("x"), "a");
    arrange(lab);
    lab.runUntil(NOW + 11 * MINUTE);
    assert.equal(lab.state("x"), state);
  });
}

const extensions = [
  ["up to the policy's limit", () => {}, NOW + 2 * HOUR],
  ["not when it is unused", (lab) => lab.use.clear(), TEN],
  ["not while someone waits", (lab) => lab.put(aLease("waiter", { client: "ci" })), TEN],
  [
    "up to a booking",
    (lab) => lab.put(aLease("booked", { begin: TEN + 25 * MINUTE })),
    TEN + 25 * MINUTE,
  ],
];
for (const [behavior, arrange, end] of extensions) {
  Deno.test(`a lease in use is extended: ${behavior}`, () => {
    const policies = [aPolicy("", { extendWhileInUse: true, maximumDuration: "2h" })];
    const lab = settled({ exporters: boards("a"), leases: [aLease("x")], policies });
    lab.use.set("x", Infinity);
    arrange(lab);
    lab.runUntil(NOW + 3 * HOUR);
    assert.equal(lab.lease("x").status.endTime, formatTime(end));
  });
}

Deno.test("a lease that is being extended still counts against a transfer to its holder", () => {
  const leases = [aLease("given", { client: "ci" }), aLease("own")];
  const lab = settled({
    exporters: boards("a", "b"),
    leases,
    policies: [aPolicy("", { maximumLeases: 1 })],
  });
  lab.edit("given", { clientRef: { name: "dev" } }).edit("own", { duration: "2h" }).settle();
  assert.equal(holderOf(lab.lease("given")), "ci");
});
