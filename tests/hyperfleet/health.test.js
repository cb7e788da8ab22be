import assert from "node:assert/strict";
import { formatTime } from "../../lib/base/time.ts";
import { STALLS } from "../../lib/hyperfleet/model/reasons.ts";
import { reportRollout } from "../../lib/hyperfleet/model/rollout.ts";
import { statusUpdate } from "../../lib/hyperfleet/model/status.ts";
import { updated } from "../../lib/runtime/conditions.ts";

const NOW = Date.UTC(2030, 0, 1);
const TEMPLATE = {
  metadata: { labels: { app: "a" }, annotations: { "hyperfleet.redhat.com/config-hash": "new" } },
  spec: { containers: [{ image: "api:2" }] },
};
const DEADLINE = [{ type: "Progressing", status: "False", reason: "ProgressDeadlineExceeded" }];

/** Counts are the desired, all, updated and available replicas. */
function aDeployment([desired, replicas, updatedReplicas, availableReplicas], status) {
  return {
    kind: "Deployment",
    metadata: { generation: 2 },
    spec: { replicas: desired, selector: { matchLabels: { app: "a" } }, template: TEMPLATE },
    status: { observedGeneration: 2, replicas, updatedReplicas, availableReplicas, ...status },
  };
}

function report(deployment, pods = [], name = "api") {
  return reportRollout(name, { applied: deployment ? [deployment] : [], pods, now: NOW });
}

const brief = (conditions) => conditions.map(({ status, reason }) => `${status} ${reason}`);
const [UP, DOWN] = ["True DeploymentAvailable", "False DeploymentUnavailable"];
const [DONE, ROLLING] = ["False RolloutComplete", "True RolloutInProgress"];
const PARTLY = "False DeploymentNotReady";

const ROLLOUTS = [
  ["all four clauses hold", aDeployment([1, 1, 1, 1]), UP, DONE],
  ["only the generation lags", aDeployment([1, 1, 1, 1], { observedGeneration: 1 }), UP, ROLLING],
  ["only too few are updated", aDeployment([2, 1, 1, 1]), PARTLY, ROLLING],
  ["only too many are updated", aDeployment([1, 2, 2, 2]), UP, ROLLING],
  ["only an old pod remains, mid-surge", aDeployment([1, 2, 1, 1]), UP, ROLLING],
  ["only one of two is available", aDeployment([2, 2, 2, 1]), PARTLY, ROLLING],
  ["the one pod is lost", aDeployment([1, 1, 1]), DOWN, ROLLING],
  ["replicas is unset", aDeployment([undefined, 1, 1, 1]), UP, DONE],
  ["no replica is wanted", aDeployment([0]), UP, DONE],
  ["the Deployment has no status", { ...aDeployment([1]), status: undefined }, DOWN, ROLLING],
  ["there is no Deployment", undefined, DOWN, ROLLING],
];
for (const [when, deployment, ...expected] of ROLLOUTS) {
  Deno.test(`a component is ${expected.join(" and ")} when ${when}`, () => {
    const { conditions, image } = report(deployment);
    assert.deepEqual(brief(conditions), expected);
    assert.equal(image, expected[1] === DONE ? "api:2" : undefined);
  });
}

const aPod = (status, changes) => ({ ...TEMPLATE, status, ...changes });
const migration = (status) => ({ initContainerStatuses: [status] });
const server = (status) => ({ containerStatuses: [status] });
const waiting = (reason) => ({ state: { waiting: { reason } } });
const running = (seconds) => ({
  state: { running: { startedAt: formatTime(NOW - seconds * 1000) } },
});
const exited = (exitCode) => ({ terminated: { exitCode } });
const noImage = migration(waiting("ImagePullBackOff"));
const withMetadata = (changes) => ({ metadata: { ...TEMPLATE.metadata, ...changes } });

const PODS = [
  ["no node fits", aPod({ conditions: [{ reason: "Unschedulable" }] }), "unschedulable"],
  ["the migration's image is missing", aPod(noImage), "imagePull"],
  ["the server's image is missing", aPod(server(waiting("ErrImagePull"))), "imagePull"],
  ["the migration exits with 1", aPod(migration({ state: exited(1) })), "migration"],
  [
    "the migration tries again",
    aPod(migration({ ...running(1), lastState: exited(1) })),
    "migration",
  ],
  ["a second migration succeeds", aPod(migration({ state: exited(0), lastState: exited(1) }))],
  [
    "the server crashes",
    aPod(server({ ...waiting("CrashLoopBackOff"), lastState: exited(2) })),
    "crash",
  ],
  ["the server is unready for 30 s", aPod(server(running(30))), "database"],
  ["the server has just started", aPod(server(running(29)))],
  ["the server is ready", aPod(server({ ...running(99), ready: true, lastState: exited(2) }))],
  ["the pod has an older image", aPod(noImage, { spec: { containers: [{ image: "api:1" }] } })],
  ["the pod has an older hash", aPod(noImage, withMetadata({ annotations: {} }))],
  ["the pod is another component's", aPod(noImage, withMetadata({ labels: { app: "b" } }))],
  ["the pod is leaving", aPod(noImage, withMetadata({ deletionTimestamp: formatTime(NOW) }))],
];
for (const [when, pod, cause] of PODS) {
  Deno.test(`a stall is put down to ${cause ?? "nothing"} when ${when}`, () => {
    assert.equal(report(aDeployment([1, 2, 1, 1]), [pod]).stall, cause && STALLS[cause]);
  });
}

Deno.test("a stall is explained when pods are refused, and looked for when start-up is over", () => {
  const conditions = [{ type: "ReplicaFailure", status: "True", reason: "FailedCreate" }];
  assert.equal(report(aDeployment([1], { conditions })).stall, STALLS.refused);
  assert.equal(report(aDeployment([1, 1, 1]), [aPod(server(running(10)))]).wakeAt, NOW + 20_000);
});

const healthy = (name) => report(aDeployment([1, 1, 1, 1]), [], name);
const surging = (name) => report(aDeployment([1, 2, 1, 1]), [], name);
const halved = (name) => report(aDeployment([2, 2, 2, 1]), [], name);
const down = (name) => report(aDeployment([1]), [], name);
const late = (name) => report(aDeployment([1, 2, 1, 1], { conditions: DEADLINE }), [], name);
const lateBefore = (name) =>
  report(aDeployment([1, 2, 1, 1], { conditions: DEADLINE, observedGeneration: 1 }), [], name);

/** The status and Events after a pass, a minute and a generation later than the last. */
function pass(last, states, findings) {
  const generation = (last?.generation ?? 0) + 1;
  const now = NOW + generation * 60_000;
  const resource = { metadata: { generation }, status: last?.status };
  const reports = new Map(Object.entries(states).map(([name, state]) => [name, state(name)]));
  const collected = !findings?.failedAt;
  const update = statusUpdate(resource, { missing: [], reports, collected, ...findings }, now);
  const events = update.events.map(({ type, reason }) => `${type} ${reason}`);
  return { generation, status: updated(resource, update, now).status, events };
}

const ROLL_UPS = [
  [healthy, healthy, UP, "Every component", DONE, "Every component"],
  [healthy, down, DOWN, "Component b", ROLLING, "Component b"],
  [halved, down, PARTLY, "Component a", ROLLING, "Component a"],
  [surging, halved, PARTLY, "Component b", ROLLING, "Component a"],
];
for (const [a, b, up, upFrom, rolling, rollingFrom] of ROLL_UPS) {
  Deno.test(`${a.name} and ${b.name} components roll up to ${up} and ${rolling}`, () => {
    const [available, progressing] = pass(undefined, { a, b }).status.conditions;
    assert.deepEqual(brief([available, progressing]), [up, rolling]);
    assert.ok(available.message.startsWith(upFrom), available.message);
    assert.ok(progressing.message.startsWith(rollingFrom), progressing.message);
  });
}

const DEGRADED = [
  [
    "a missing Secret, before an error",
    late,
    { missing: ["tls"], failedAt: "apply" },
    "True ReferencedSecretMissing",
  ],
  ["an error, before a deadline", late, { failedAt: "apply" }, "True ReconcileError"],
  ["a passed deadline", late, {}, "True ProgressDeadlineExceeded"],
  ["the deadline of an older generation", lateBefore, {}, "False AsExpected"],
  ["a rollout under way", down, {}, "False AsExpected"],
];
for (const [what, api, findings, expected] of DEGRADED) {
  Deno.test(`Degraded is ${expected} for ${what}`, () => {
    assert.equal(brief(pass(undefined, { api }, findings).status.conditions).at(-1), expected);
  });
}

Deno.test("entries keep their order, and leave only when a pass is collected", () => {
  const names = ({ status }) => status.components.map(({ name }) => name);
  const first = pass(undefined, { a: healthy, b: healthy, c: healthy });
  const failed = pass(first, { b: down }, { failedAt: "apply" });
  assert.deepEqual(names(failed), ["a", "b", "c"]);
  assert.deepEqual(failed.status.components[2], first.status.components[2]);
  assert.deepEqual(names(pass(failed, { b: down, c: down })), ["b", "c"]);
});

Deno.test("a transition's time moves only when its status flips", () => {
  const { status } = pass(pass(undefined, { api: healthy }), { api: surging });
  for (const { conditions } of [status, status.components[0]]) {
    const stamps = conditions.slice(0, 2).map((c) => [c.lastTransitionTime, c.observedGeneration]);
    assert.deepEqual(stamps, [["2030-01-01T00:01:00Z", 2], ["2030-01-01T00:02:00Z", 2]]);
  }
});

Deno.test("each transition and each new cause of a stall is one Event", () => {
  const stalled = () => report(aDeployment([1, 2, 1, 1]), [aPod(noImage)]);
  const steps = [
    [down, ["Normal RolloutInProgress"]],
    [healthy, ["Normal DeploymentAvailable", "Normal RolloutComplete"]],
    [healthy, []],
    [stalled, ["Normal RolloutInProgress", "Warning RolloutStalled"]],
    [stalled, []],
    [late, ["Warning ProgressDeadlineExceeded"]],
    [down, ["Warning DeploymentUnavailable", "Normal AsExpected"]],
  ];
  let last;
  for (const [api, events] of steps) assert.deepEqual((last = pass(last, { api })).events, events);
});
