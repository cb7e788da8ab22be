import assert from "node:assert/strict";
import * as fc from "fast-check";
import { decide } from "../../lib/memgraph/model/decide.ts";
import { memberOf } from "../../lib/memgraph/model/names.ts";
import { plan } from "../../lib/memgraph/model/plan.ts";
import { rollStep } from "../../lib/memgraph/model/roll.ts";
import { seatsOf } from "../../lib/memgraph/model/seats.ts";
import { chooseAnswer, readLag, readView } from "../../lib/memgraph/model/view.ts";

/**
 * Members are written `c0` and `i0`, followed by what is special about them: a role, `down`,
 * `behind`, `absent` (no row), `unready`, `terminating`, `old` or `retiring`.
 */
function situation(text, extra = {}) {
  const members = text.split(", ").map((entry) => {
    const [id, ...words] = entry.split(" ");
    const role = id[0] === "c" ? "coordinators" : "data";
    return { role, ordinal: Number(id[1]), is: (word) => words.includes(word) };
  });
  const declared = (role) => members.filter((m) => m.role === role && !m.is("retiring")).length;
  const cluster = {
    metadata: { name: "db", namespace: "ns", annotations: extra.annotations },
    spec: {
      clusterDomain: "x",
      coordinators: declared("coordinators"),
      dataInstances: declared("data"),
    },
    status: extra.status,
  };
  const seats = members.map(({ role, ordinal, is }) => {
    const member = memberOf(cluster, role, ordinal);
    return {
      ...member,
      is,
      retiring: is("retiring"),
      ready: !is("unready") && !is("terminating"),
      revision: is("old") ? "outdated" : "current",
      pod: {
        metadata: { name: member.podName, deletionTimestamp: is("terminating") || undefined },
      },
    };
  });
  const view = readView(
    seats.filter(({ is }) => !is("absent")).map(({ name, host, role, is }) => ({
      name,
      bolt_server: `${host}:7687`,
      health: is("down") ? "down" : "up",
      role: ["leader", "main", "unknown"].find(is) ?? (role === "data" ? "replica" : "follower"),
    })),
  );
  const lag = new Map(seats.map(({ name, is }) => [name, is("behind") ? 1 : 0]));
  const leader = seats.find(({ is }) => is("leader"));
  return { cluster, seats, view, lag, leader, answers: [{ view }], inheritedClaims: [], ...extra };
}

const RAFT = "c0 leader, c1, c2";
const describe = (step) =>
  step.summary ?? `${step.from.name} -> ${step.candidates.map(({ name }) => name)}`;

const plans = [
  ["is empty when all is registered", `${RAFT}, i0 main, i1`, []],
  ["leaves a MAIN that is down to the coordinators", `${RAFT}, i0 main down, i1`, []],
  ["promotes nobody beside a role that is unknown", `${RAFT}, i0 unknown down, i1`, []],
  ["promotes the lowest that is up", `${RAFT}, i0 down, i1, i2`, [
    "SET INSTANCE instance_1 TO MAIN",
  ]],
  ["promotes the first when none is up", `${RAFT}, i0 down, i1 down`, [
    "SET INSTANCE instance_0 TO MAIN",
  ]],
  ["never registers a retiring member", `${RAFT}, i0 main, i1 retiring absent`, []],
  [
    "hands over only to survivors that are up and caught up",
    `${RAFT}, i0 down, i1 behind, i2, i3 retiring main, i4 retiring`,
    [
      "instance_3 -> instance_2",
      "UNREGISTER INSTANCE instance_3",
      "UNREGISTER INSTANCE instance_4",
    ],
  ],
  [
    "yields last",
    "c0, c1, c2, c3 retiring leader, c4 retiring, i0 main, i1 absent",
    ["REGISTER INSTANCE instance_1", "REMOVE COORDINATOR 4", "YIELD LEADERSHIP"],
  ],
];
for (const [behavior, text, steps] of plans) {
  Deno.test(`plan() ${behavior}`, () => {
    assert.deepEqual(plan(situation(text)).steps.map(describe), steps);
  });
}

Deno.test("plan() asks about old claims only while no data instance is registered", () => {
  const asks = (text) => Boolean(plan(situation(text, { inheritedClaims: ["old"] })).question);
  assert.equal(asks(`${RAFT}, i0 absent, i1 absent`), true);
  assert.equal(asks(`${RAFT}, i0 main, i1 absent`), false);
});

const rolls = [
  ["waits for a terminating pod", `${RAFT}, i0 main old, i1 old terminating`, "WorkloadsNotReady"],
  [
    "takes no data pod beside a failed coordinator",
    "c0 leader, c1, c2 unready, i0 main old, i1 old",
    "WorkloadsNotReady",
  ],
  ["takes no replica during a failover", `${RAFT}, i0 main down old, i1 old`, "WorkloadsNotReady"],
  [
    "waits until a restarted replica is seen up",
    `${RAFT}, i0 main old, i1 old, i2 down`,
    "WorkloadsNotReady",
  ],
  [
    "finds no survivor in a replica that is down",
    `${RAFT}, i0 main old, i1 down`,
    "NoCaughtUpSurvivor",
  ],
  ["needs only one survivor for the MAIN", `${RAFT}, i0 main old, i1 behind, i2`, "db-data-0"],
  [
    "waits until a restarted coordinator is seen up",
    "c0 leader old, c1 old, c2 down, i0 main",
    "WorkloadsNotReady",
  ],
  [
    "replaces a broken pod ahead of every gate",
    "c0 old unready, c1 old, c2 old, i0 old",
    "db-coordinator-0",
  ],
];
for (const [behavior, text, outcome] of rolls) {
  Deno.test(`rollStep() ${behavior}`, () => {
    const { restart, reason } = rollStep(situation(text));
    assert.equal(restart?.podName ?? reason, outcome);
  });
}

const paused = { annotations: { "memgraph.com/paused": "true" } };
const decisions = [
  ["registers before it restarts", `${RAFT}, i0 main old, i1 old absent`, {}, "command"],
  [
    "commands past the pod a roll took",
    `${RAFT}, i0 main old, i1 unready, i2 absent`,
    {},
    "command",
  ],
  ["sends nothing past any other unready pod", `${RAFT}, i0 main, i1 unready, i2 absent`, {}],
  ["shrinks once the members have gone", `${RAFT}, i0 main, i1 retiring absent`, {}, "shrink"],
  ["does not shrink for an empty plan", `${RAFT}, i0 behind, i1 retiring main`, {}],
  ["does not shrink without a view", `${RAFT}, i0, i1 retiring absent`, { view: undefined }],
  ["restarts nothing while paused", `${RAFT}, i0 main, i1 old unready`, paused],
  ["does nothing after a refused apply", `${RAFT}, i0 main, i1 absent`, { refusal: "no" }],
];
for (const [behavior, text, extra, kind] of decisions) {
  Deno.test(`decide() ${behavior}`, () => {
    assert.equal(decide(situation(text, extra)).action?.kind, kind);
  });
}

Deno.test("decide() looks again soonest when an election is near", () => {
  const delays = ["i0 main, i1", "i0 main, i1 unready", "i0 main unready, i1", "i0 main down, i1"]
    .map((text) => decide(situation(`${RAFT}, ${text}`)).lookAgainIn);
  assert.deepEqual(delays, [30_000, 10_000, 2000, 2000]);
});

Deno.test("decide() cuts messages at 1024 characters", () => {
  const { status } = decide(situation(`${RAFT}, i0 main`, { refusal: "x".repeat(5000) }));
  assert.equal(status.conditions[0].message.length, 1024);
});

Deno.test("decide() never endangers the MAIN or a second pod, whatever the status claims", async () => {
  const quirk = (word) => fc.constantFrom("", "", "", "", ` ${word}`);
  const quirks = fc.tuple(...["down", "behind", "unready", "old", "old"].map(quirk));
  const members = fc.array(quirks.map((words) => words.join("")), { minLength: 6, maxLength: 6 });
  const kinds = new Set();
  const property = fc.property(members, fc.nat(3), fc.nat(2), (words, main, retiring) => {
    const text = words.map((quirks, n) =>
      n < 3
        ? `c${n}${n === 1 ? " leader" : ""}${quirks}`
        : `i${n - 3}${n - 3 === main ? " main" : ""}${n > 5 - retiring ? " retiring" : ""}${quirks}`
    ).join(", ");
    const { seats } = situation(text);
    const { action } = decide(situation(text));
    kinds.add(action?.kind);
    const status = { main: "instance_2", lastMain: "instance_2", dataInstances: 0 };
    assert.equal(
      JSON.stringify(decide(situation(text, { status })).action),
      JSON.stringify(action),
    );

    const victim = seats.find(({ podName }) => podName === action?.pod?.metadata.name);
    if (victim?.ready) assert.ok(seats.every(({ ready, retiring }) => ready && !retiring));
    if (victim?.ready && victim.is("main")) {
      const heirs = seats.filter(({ role, is }) =>
        role === "data" && !["main", "down", "behind"].some(is)
      );
      assert.ok(heirs.length > 0);
    }
    if (main < 3) assert.ok(!action?.steps?.some(({ summary }) => summary?.startsWith("SET")));
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
  assert.ok(kinds.has("restart") && kinds.has("command"));
});

/** `blank`, `empty`, `failed`, or the leader's id and how many members are registered. */
function answer(text, id) {
  const from = { name: `coordinator_${id}` };
  if (text === "failed") return { from, failure: "no" };
  if (text === "empty") return { from, view: readView([]) };
  if (text === "blank") {
    return { from, view: readView([{ ...from, bolt_server: "", role: "leader" }]) };
  }
  const [leader, length] = text.split("/").map(Number);
  const row = (_, n) => ({
    name: `coordinator_${n}`,
    bolt_server: "x",
    role: n === leader ? "leader" : "follower",
  });
  return { from, view: readView(Array.from({ length }, row)) };
}

const choices = [
  ["a blank answer when all are", ["blank", "blank", "blank"], "coordinator_0"],
  ["no blank answer beside a failure", ["blank", "blank", "failed"]],
  ["no blank answer while a pod is not asked", ["blank", "blank"]],
  ["no blank answer beside a lost quorum", ["blank", "empty", "empty"]],
  ["the fullest view", ["0/1", "1/3", "1/3"], "coordinator_1"],
  ["no view that names no leader", ["9/3", "1/2", "empty"], "coordinator_1"],
  ["no view whose leader has been wiped", ["blank", "0/3", "0/3"]],
];
for (const [behavior, texts, from] of choices) {
  Deno.test(`chooseAnswer() takes ${behavior}`, () => {
    assert.equal(chooseAnswer(texts.map(answer), 3)?.from.name, from);
  });
}

Deno.test("readView() refuses rows without names, and more than 500", () => {
  assert.throws(() => readView([{ name: 1, bolt_server: "" }]), /lacks a proper name/);
  assert.throws(() => readView(Array(501).fill({ name: "a", bolt_server: "" })), /more than 500/);
});

Deno.test("readLag() gives zero only when every database says so", () => {
  const behind = (num_txns_behind_main) => ({ num_txns_behind_main });
  const rows = Object.entries({
    level: { a: behind(0), b: behind(0) },
    trailing: { a: behind(0), b: behind(3) },
    ahead: { a: behind(-2) },
    uncounted: { a: behind(0), b: {} },
    empty: {},
    absent: null,
  }).map(([instance_name, data_info]) => ({ instance_name, data_info }));
  assert.deepEqual(Object.fromEntries(readLag(rows)), { level: 0, trailing: 3, ahead: 2 });
});

Deno.test("seatsOf() trusts no terminating or foreign pod, and no stale revision", () => {
  const { cluster } = situation("i0, i1, i2");
  const pod = (uid, deletionTimestamp) => ({
    metadata: {
      deletionTimestamp,
      ownerReferences: [{ controller: true, uid }],
      labels: { "controller-revision-hash": "a" },
    },
    status: { conditions: [{ type: "Ready", status: "True" }] },
  });
  const pods = {
    "db-data-0": pod("set"),
    "db-data-1": pod("set", "now"),
    "db-data-2": pod("other"),
  };
  const seats = (observedGeneration) => {
    const status = { observedGeneration, updateRevision: "b" };
    const data = { metadata: { uid: "set", generation: 2 }, status };
    return seatsOf(cluster, { data }, (name) => pods[name]).map((s) => `${s.ready} ${s.revision}`);
  };
  assert.deepEqual(seats(2), ["true outdated", "false outdated", "false unknown"]);
  assert.deepEqual(seats(1), ["true unknown", "false unknown", "false unknown"]);
});
