import assert from "node:assert/strict";
import { HOUR, MINUTE } from "../../lib/base/clock.ts";
import { formatTime } from "../../lib/base/time.ts";
import { DRAINING, SINGLE_USE } from "../../lib/jumpstarter/model/names.ts";
import { aLease, anExporter, aPolicy, aPool, ModelLab, NOW } from "../support/model.ts";

const a = anExporter("a");
const disabled = anExporter("a", { enabled: false });
const cleaning = anExporter("a", { status: { exporterStatus: "AfterLeaseHook" } });
const connection = { replica: "r", id: "1", since: formatTime(NOW) };
const pin = (more) => ({ selector: "", spec: { exporterRef: { name: "a" }, ...more } });
const times = (spec) => ({ spec: { duration: undefined, ...spec } });
const badSelector = { matchExpressions: [{ key: "k", operator: "Like" }] };

const cases = [
  ["gets a free board", { exporters: [a] }, {}, "a"],
  [
    "gets a board that never reports",
    { exporters: [anExporter("a", { status: { exporterStatus: undefined } })] },
    {},
    "a",
  ],
  [
    "gets the live board of two",
    { exporters: [anExporter("a", { online: false }), anExporter("b")] },
    {},
    "b",
  ],
  [
    "passes over a board whose stream has closed",
    {
      exporters: [
        anExporter("a", { status: { connection: { ...connection, closed: true } } }),
        anExporter("b"),
      ],
    },
    {},
    "b",
  ],
  [
    "passes over a board whose replica has died",
    {
      exporters: [anExporter("a", { status: { connection: { ...connection, replica: "dead" } } })],
    },
    {},
    "Pending/Offline",
  ],
  ["gets the board that it names", { exporters: [anExporter("0"), a] }, pin(), "a"],
  [
    "gets a disabled board if it allows that",
    { exporters: [disabled] },
    pin({ allowDisabled: true }),
    "a",
  ],
  [
    "never gets a draining member",
    { exporters: [anExporter("a", { enabled: false, annotations: { [DRAINING]: "true" } })] },
    pin({ allowDisabled: true }),
    "Unsatisfiable/ExporterNotFound",
  ],
  [
    "is refused an unknown name",
    {},
    pin(),
    "Unsatisfiable/ExporterNotFound",
    "Requested exporter a was not found",
  ],
  [
    "is refused a name that fails its selector",
    { exporters: [a] },
    { ...pin(), selector: "x in (b,a)" },
    "Unsatisfiable/SelectorMismatch",
    "Requested exporter a does not match selector x in (a,b)",
  ],
  [
    "is refused a disabled board by name",
    { exporters: [disabled] },
    pin(),
    "Unsatisfiable/ExporterDisabled",
    /--allow-disabled/,
  ],
  [
    "is refused when every match is disabled",
    { exporters: [disabled] },
    { spec: { allowDisabled: true } },
    "Unsatisfiable/AllDisabled",
    "All 1 exporters matching the selector are disabled",
  ],
  [
    "is refused a typo",
    { exporters: [a], pools: [aPool("p", 0, 4)] },
    { selector: "board=mokc" },
    "Unsatisfiable/NoMatchingExporter",
    "No exporter matches the selector board=mokc",
  ],
  [
    "is refused where no rule is for its client",
    {
      exporters: [a],
      policies: [
        aPolicy("", { to: "ci", description: "CI only" }, { to: "qa", description: "QA" }),
      ],
    },
    {},
    "Unsatisfiable/NoAccess",
    "While there are 1 exporters matching the selector, none of them are approved by any policy for your client. Matching policies: CI only; QA",
  ],
  [
    "is refused a board that no policy covers",
    { exporters: [a], policies: [aPolicy("other", {})] },
    {},
    "Unsatisfiable/NoAccess",
  ],
  [
    "is refused under a rule without from",
    { exporters: [a], policies: [aPolicy("", { from: undefined })] },
    {},
    "Unsatisfiable/NoAccess",
  ],
  [
    "is refused under a malformed policy",
    { exporters: [a], policies: [aPolicy("", { maximumDuration: "1d" })] },
    {},
    "Unsatisfiable/NoAccess",
  ],
  [
    "is served beside a malformed policy",
    { exporters: [a], policies: [aPolicy("board", { maximumDuration: "1d" }), aPolicy("", {})] },
    {},
    "a",
  ],
  [
    "may be exactly as long as the limit",
    { exporters: [a], policies: [aPolicy("", { maximumDuration: "1h" })] },
    {},
    "a",
  ],
  [
    "hears the limit that it exceeds",
    {
      exporters: [a],
      policies: [aPolicy("", { maximumDuration: "3h" }, { maximumDuration: "1h" })],
    },
    { length: 6 * HOUR },
    "Unsatisfiable/DurationExceeded",
    /3h0m0s/,
  ],
  [
    "cannot dodge the limit with an end time",
    { exporters: [a], policies: [aPolicy("", { maximumDuration: "3h" })] },
    times({ endTime: formatTime(NOW + 4 * HOUR) }),
    "Unsatisfiable/DurationExceeded",
  ],
  [
    "starts now when it has an end alone",
    { exporters: [a] },
    times({ endTime: formatTime(NOW + HOUR) }),
    "a",
  ],
  [
    "waits for an offline board",
    { exporters: [anExporter("b", { online: false }), anExporter("a", { online: false })] },
    {},
    "Pending/Offline",
    "While there are 2 available exporters (i.e. a), none of them are online",
  ],
  [
    "waits for a held board",
    { exporters: [a], leases: [aLease("first", { created: NOW - MINUTE })] },
    {},
    "Pending/NotAvailable",
    "There are 1 approved exporters, (i.e. a) but all of them are already leased",
  ],
  [
    "waits for a board in its hook",
    { exporters: [cleaning] },
    {},
    "Pending/NotReady",
    "There are 1 online exporters, but none are ready (still cleaning up previous lease)",
  ],
  [
    "waits for a board that has not heard of its last lease's end",
    {
      exporters: [
        anExporter("a", { status: { handover: { lease: "old", since: formatTime(NOW) } } }),
      ],
    },
    {},
    "Pending/NotReady",
  ],
  [
    "hears why its board is quarantined",
    { exporters: [anExporter("a", { quarantine: "no power" })] },
    {},
    "Pending/Quarantined",
    /a: no power/,
  ],
  [
    "waits for a pool with room",
    { pools: [aPool("p", 0, 4)] },
    {},
    "Pending/Provisioning",
    "No exporter matches yet; ExporterSet p can provision one",
  ],
  [
    "waits for a pool without a ceiling",
    { pools: [aPool("p", 9, 0)], exporters: [disabled] },
    {},
    "Pending/Provisioning",
  ],
  [
    "is refused by a pool at its ceiling",
    { pools: [aPool("p", 4, 4)] },
    {},
    "Unsatisfiable/NoMatchingExporter",
    /p is at its ceiling/,
  ],
  [
    "waits while a full pool recycles its member",
    {
      pools: [aPool("p", 1, 1)],
      exporters: [
        anExporter("a", {
          annotations: { [SINGLE_USE]: "true" },
          status: { lastLeaseEnded: formatTime(NOW) },
        }),
      ],
    },
    {},
    "Pending/Provisioning",
  ],
  [
    "is refused a pool that policy bars",
    { pools: [aPool("p", 0, 4)], policies: [aPolicy("", { to: "ci" })] },
    {},
    "Unsatisfiable/NoAccess",
  ],
  [
    "gets nothing from a pool by name",
    { pools: [aPool("p", 0, 4)] },
    pin(),
    "Unsatisfiable/ExporterNotFound",
  ],
  [
    "is invalid without a client",
    { exporters: [a] },
    { client: "ghost" },
    "Invalid/ClientNotFound",
  ],
  [
    "is invalid with an unknown operator",
    { exporters: [a] },
    { spec: { selector: badSelector } },
    "Invalid/InvalidSelector",
  ],
  [
    "is invalid with no selector and no name",
    { exporters: [a] },
    { selector: "" },
    "Invalid/InvalidSelector",
  ],
  [
    "is invalid with a duration in days",
    { exporters: [a] },
    times({ duration: "1d" }),
    "Invalid/InvalidTime",
    /"1d"/,
  ],
  [
    "is invalid with no length",
    { exporters: [a] },
    times({}),
    "Invalid/InvalidTime",
    /duration is required/,
  ],
  [
    "is invalid with a negative length",
    { exporters: [a] },
    times({ duration: "-5m" }),
    "Invalid/InvalidTime",
    "duration must be positive, got -5m0s",
  ],
  [
    "is invalid when its times disagree",
    { exporters: [a] },
    { begin: NOW, spec: { endTime: formatTime(NOW + 2 * HOUR) } },
    "Invalid/InvalidTime",
    /conflicts/,
  ],
  [
    "is refused once its window has passed",
    { exporters: [a] },
    { begin: NOW - HOUR },
    "Unsatisfiable/WindowPassed",
  ],
  [
    "is not granted once released",
    { exporters: [a] },
    { spec: { release: true } },
    "Ended/Released",
  ],
];

for (const [behavior, contents, traits, state, message] of cases) {
  Deno.test(`a lease ${behavior}`, () => {
    const lab = new ModelLab(contents).put(aLease("x", traits));
    lab.settle();
    assert.equal(lab.state("x"), state);
    assert.equal(lab.lease("x").status.ended, /^(Unsatisfiable|Invalid|Ended)/.test(state));
    if (message instanceof RegExp) assert.match(lab.message("x"), message);
    else if (message) assert.equal(lab.message("x"), message);
  });
}

const expiries = [
  ["counts from the grant", {}, NOW + HOUR],
  [
    "counts from its begin, however late the grant",
    { begin: NOW - 10 * MINUTE },
    NOW + 50 * MINUTE,
  ],
  ["ends at its end", times({ endTime: formatTime(NOW + MINUTE), duration: "1h" }), NOW + MINUTE],
];
for (const [behavior, traits, expiry] of expiries) {
  Deno.test(`a lease's time ${behavior}`, () => {
    const lab = new ModelLab({ exporters: [a], leases: [aLease("x", traits)] });
    lab.settle();
    assert.equal(lab.wakeAt, expiry);
    lab.settle(expiry);
    assert.equal(lab.state("x"), "Ended/Expired");
    assert.equal(lab.exporters.get("a").status.leaseRef, undefined);
  });
}

Deno.test("a waiter keeps its place while its board is disabled or quarantined", () => {
  const lab = new ModelLab({ exporters: [cleaning], leases: [aLease("x")] });
  lab.settle();
  lab.alter("a", { enabled: false }).settle();
  assert.equal(lab.state("x"), "Pending/Disabled");
  lab.alter("a", { quarantine: "broken" }).put(aLease("later", { created: NOW + MINUTE })).settle();
  assert.equal(lab.state("x"), "Pending/Quarantined");
  lab.put(a).settle();
  assert.equal(lab.state("x"), "a");
  assert.deepEqual(lab.lease("x").status.conditions.map(({ type }) => type), ["Ready"]);
});

Deno.test("a running lease survives whatever happens to its board and its policy", () => {
  const lab = new ModelLab({ exporters: [a], leases: [aLease("x")] });
  lab.settle();
  lab.access = new ModelLab({ policies: [aPolicy("other")] }).access;
  lab.alter("a", { online: false, enabled: false, labels: {} }).settle();
  assert.equal(lab.state("x"), "a");
});

Deno.test("a board changing hands rewrites no waiter but the next", () => {
  const leases = Array.from(
    { length: 2000 },
    (_, n) => aLease(`x${n}`, { created: NOW + n * 1000 }),
  );
  const lab = new ModelLab({ exporters: [a], leases });
  lab.settle();
  assert.deepEqual(lab.settle(), []);
  assert.equal(lab.wakeAt, NOW + HOUR);
  const steps = [
    ...lab.alter("a", { status: { exporterStatus: "AfterLeaseHook" } }).edit("x0", {
      release: true,
    }).settle(),
    ...lab.alter("a", { status: { exporterStatus: "Available" } }).settle(),
  ];
  assert.equal(lab.state("x1"), "a");
  assert.deepEqual(
    new Set(steps.flatMap(({ lease }) => lease?.metadata.name ?? [])),
    new Set(["x0", "x1"]),
  );
});

const claim = (leaseVersion, leaseUid = "uid-x") =>
  anExporter("b", { status: { leaseRef: { name: "x" }, claim: { leaseUid, leaseVersion } } });
const claims = [
  ["is finished when its lease has not moved", claim("2"), ["grant b"]],
  ["is cleared when its lease has moved on", claim("1"), ["unclaim b", "grant a"]],
  ["is read live when it is ahead of the cache", claim("3"), ["audit b", "grant a"]],
  ["is read live when it is another lease's of the same name", claim("2", "other"), [
    "audit b",
    "grant a",
  ]],
];
for (const [behavior, exporter, steps] of claims) {
  Deno.test(`a half-written claim ${behavior}`, () => {
    const lab = new ModelLab({ exporters: [a, exporter], leases: [aLease("x"), aLease("x")] });
    assert.deepEqual(
      lab.decide().plan.steps.map((s) => `${s.do} ${s.exporter.metadata.name}`),
      steps,
    );
  });
}

Deno.test("a half-written claim is undone by ending its lease first", () => {
  const lab = new ModelLab({
    exporters: [claim("1")],
    leases: [aLease("x", { begin: NOW - HOUR })],
  });
  assert.deepEqual(lab.decide().plan.steps.map((step) => step.do), ["settle"]);
  lab.settle();
  const { leaseRef, lastLeaseEnded } = lab.exporters.get("b").status;
  assert.deepEqual([leaseRef, lastLeaseEnded], [undefined, undefined]);
});

Deno.test("a running lease whose claim is missing keeps its board and gets the claim back", () => {
  const lab = new ModelLab({ exporters: [a], leases: [aLease("x")] });
  lab.settle();
  lab.put(a, aLease("y")).settle();
  assert.equal(lab.state("y"), "Pending/NotAvailable");
  assert.equal(lab.exporters.get("a").status.leaseRef.name, "x");
});
