import assert from "node:assert/strict";
import { MINUTE, SECOND } from "../../lib/base/clock.ts";
import { formatTime } from "../../lib/base/time.ts";
import { DRAINING } from "../../lib/jumpstarter/model/names.ts";
import { credit } from "../../lib/jumpstarter/pools/model/demand.ts";
import { afterAttempt, review } from "../../lib/jumpstarter/pools/model/failures.ts";
import { judge } from "../../lib/jumpstarter/pools/model/member.ts";
import { TEMPLATE_HASH } from "../../lib/jumpstarter/pools/model/names.ts";
import { plan } from "../../lib/jumpstarter/pools/model/plan.ts";
import { recipeOf, stampOf } from "../../lib/jumpstarter/pools/model/recipe.ts";
import {
  aClass,
  aMember,
  anExporter,
  aSet,
  condition,
  names,
  NOW,
  offline,
  online,
  PROCESS,
  QEMU,
} from "./objects.js";

const idle = online();
const leased = { ...idle, leaseRef: { name: "l" }, exporterStatus: "LeaseReady" };
const used = { ...idle, lastLeaseEnded: formatTime(NOW) };
const inHook = { ...used, exporterStatus: "AfterLeaseHook" };
const draining = { enabled: false, annotations: { [DRAINING]: "true" } };
const outdated = { annotations: { [TEMPLATE_HASH]: `${QEMU}/old` } };
const reuse = { recycleStrategy: "InPlaceReuse" };
const deleted = { deletionTimestamp: formatTime(NOW) };
const due = { failures: { count: 1, retryAt: formatTime(NOW) } };
const waiting = { failures: { count: 1, retryAt: formatTime(NOW + SECOND) } };
const probing = { failures: { count: 1 } };

/** The plan's steps as `step:member`, leaving out the upkeep of workloads that exist. */
function stepsFor({ spec, targetClass, metadata, failures, demand = 0, now = NOW }, members) {
  const recipe = recipeOf(aSet(spec), aClass(targetClass));
  const run = {
    reason: "MemberExited",
    message: "",
    time: formatTime(NOW),
    templateHash: recipe.hash,
  };
  const set = aSet(spec, {
    ...metadata,
    status: { failures: failures && { ...run, ...failures } },
  });
  const judged = Object.entries(members).map(([name, { annotations, ...rest }]) =>
    aMember(name, { ...rest, now, annotations: { ...stampOf(recipe), ...annotations } })
  );
  const steps = plan(
    { set, targetClass: recipe.targetClass, recipe, members: judged, demand },
    now,
  );
  const lists = { ...steps, run: steps.run.filter(({ workload }) => !workload) };
  return [
    ...["retain", "drain", "retire", "remove", "restart", "run"]
      .flatMap((step) => names(lists[step]).map((name) => `${step}:${name}`)),
    ...steps.create > 0 ? [`create:${steps.create}`] : [],
  ].join(" ");
}

// deno-fmt-ignore
const cases = [
  ["starts a workload once there are credentials", { demand: 2 }, { a: { phase: null }, b: { phase: null, credential: undefined } }, "run:a"],
  ["retires a member after its one lease", {}, { a: used }, "drain:a"],
  ["takes a clean exit for the end of that lease", {}, { a: { ...offline(), phase: "Succeeded" } }, "drain:a"],
  ["keeps a reusable member after a lease", { spec: reuse }, { a: used }, ""],
  ["keeps a used member under Retain, and makes another", { spec: { minReplicas: 1 }, targetClass: { reclaimPolicy: "Retain" } }, { a: used }, "retain:a create:1"],
  ["ignores the minimums under WaitForFirstConsumer", { spec: { minReplicas: 2, minAvailableReplicas: 2 }, targetClass: { bindingMode: "WaitForFirstConsumer" }, demand: 1 }, {}, "create:1"],
  ["waits for a draining member's afterLease hook", {}, { a: { ...inHook, ...draining } }, "retire:a"],
  ["waits for a draining member to hear that its lease is over", {}, { a: { ...used, ...draining, handover: { lease: "l" } } }, "retire:a"],
  ["gives up on a hook at its deadline", { now: NOW + 10 * MINUTE }, { a: { ...inHook, ...draining } }, "remove:a"],
  ["does not wait for a hook whose process has gone", {}, { a: { ...inHook, ...draining, phase: "Failed" } }, "remove:a"],
  ["removes a draining member that is clean", {}, { a: { ...used, ...draining } }, "remove:a"],
  ["never removes a leased member", { spec: { maxReplicas: 1 }, ...due }, { a: { ...leased, ...draining }, b: { ...leased, ...outdated }, c: { ...leased, phase: "Failed" } }, ""],
  ["leaves a member that an administrator disabled", { now: NOW + 60 * MINUTE }, { a: { ...offline(), ...outdated, enabled: false } }, ""],
  ["replaces an outdated idle member", { spec: { minReplicas: 2 } }, { a: { ...idle, ...outdated }, b: idle }, "drain:a create:1"],
  ["brings back a leased member's workload, even during a wait", waiting, { a: { ...leased, ...outdated, phase: null }, b: { phase: null } }, "run:a"],
  ["starts nothing for another provisioner's member", {}, { a: { ...leased, phase: null, annotations: { [TEMPLATE_HASH]: `${PROCESS}/old` } } }, ""],
  ["leaves a failed member in view at first", { spec: { minReplicas: 2 } }, { a: { phase: "Failed" } }, ""],
  ["replaces a failed member after the wait", due, { a: { phase: "Failed" } }, "drain:a"],
  ["starts a reusable member's workload again", { spec: reuse, ...due }, { a: { phase: "Succeeded" }, b: { ...leased, phase: "Failed" } }, "restart:a restart:b"],
  ["replaces a reusable member that keeps failing", { spec: reuse, failures: { ...due.failures, count: 3 } }, { a: { phase: "Failed" } }, "drain:a"],
  ["tries one member after a failure", { spec: { minReplicas: 3 }, ...probing }, {}, "create:1"],
  ["tries no second while the first starts", { spec: { minReplicas: 3 }, ...probing }, { a: {}, b: { phase: null } }, ""],
  ["tries the rest once one is online", { spec: { minReplicas: 3 }, ...probing }, { a: idle }, "create:2"],
  ["tries a changed template at once", { spec: { minReplicas: 3 }, failures: { ...waiting.failures, templateHash: "old" } }, {}, "create:3"],
  ["drains all but leased members of a deleted set, whatever it retains", { spec: { minReplicas: 4 }, metadata: deleted, targetClass: { reclaimPolicy: "Retain" } }, { a: idle, b: leased, c: used }, "drain:a drain:c"],
];
for (const [behavior, situation, members, steps] of cases) {
  Deno.test(`plan() ${behavior}`, () => assert.equal(stepsFor(situation, members), steps));
}

Deno.test("plan() changes nothing while the class is missing", () => {
  const members = [aMember("a", { ...used, ...draining }), aMember("b", idle)];
  const steps = plan({ set: aSet({ minReplicas: 4 }), members, demand: 1 }, NOW);
  assert.deepEqual([steps.create, steps.drain, steps.remove, steps.run], [0, [], [], []]);
});

const quarantined = { ...idle, conditions: [...idle.conditions, condition("Quarantined", true)] };
// deno-fmt-ignore
const deadlines = [
  ["starting", 10, { phase: "Pending", cause: "ImagePullBackOff" }, "Exporter a is still starting after 10m0s: ImagePullBackOff"],
  ["starting", 10, { phase: null, credential: undefined }, "Exporter a is still starting after 10m0s: it has no credentials; check that the jumpstarter controller runs"],
  ["offline", 5, offline(), "Exporter a is still offline after 5m0s"],
  ["cleaning", 10, inHook, "Exporter a is still cleaning after 10m0s"],
];
for (const [state, minutes, member, message] of deadlines) {
  Deno.test(`judge() fails a member with "${message}"`, () => {
    const deadline = NOW + minutes * MINUTE;
    const before = aMember("a", { ...member, now: deadline - 1 });
    assert.deepEqual([before.state, before.deadline], [state, deadline]);
    assert.equal(aMember("a", { ...member, now: deadline }).failure.message, message);
  });
}

Deno.test("judge() fails a quarantined member at once", () => {
  assert.equal(aMember("a", quarantined).failure.reason, "MemberQuarantined");
});

Deno.test("judge() runs no deadline from before the leader took over, or while launches are held", () => {
  const now = NOW + 60 * MINUTE;
  const exporter = anExporter("a", offline());
  assert.equal(judge(exporter, undefined, { now, since: now, launching: true }).state, "starting");
  assert.equal(judge(exporter, undefined, { now, since: 0, launching: false }).state, "starting");
  assert.equal(judge(exporter, undefined, { now, since: 0, launching: true }).state, "failed");
});

Deno.test("review() doubles the wait with each round, up to five minutes", () => {
  const failed = [aMember("a", { phase: "Failed" }), aMember("b", { phase: "Failed" })];
  const waits = [];
  for (let now = NOW, failures; waits.length < 10;) {
    const round = review(failures, failed, "hash", now);
    assert.deepEqual(review(round.failures, failed, "hash", now + 1), round);
    waits.push((round.wakeAt - now) / SECOND);
    now = round.wakeAt;
    assert.deepEqual(review(round.failures, failed, "hash", now).due, failed);
    ({ failures } = review(round.failures, [], "hash", now));
  }
  assert.deepEqual(waits, [2, 4, 8, 16, 32, 64, 128, 256, 300, 300]);
});

Deno.test("review() ends a run when a new member stays online, or nothing is left to try", () => {
  const run = { count: 2, reason: "MemberExited", time: formatTime(NOW), templateHash: "hash" };
  const stands = (members, after) =>
    review(run, members, "hash", NOW + after).failures !== undefined;
  const older = aMember("old", { ...online(NOW - MINUTE), created: NOW - MINUTE });
  assert.equal(stands([aMember("a", idle)], 4 * SECOND), true);
  assert.equal(stands([aMember("a", idle)], 5 * SECOND), false);
  assert.equal(stands([older], 9 * MINUTE), true);
  assert.equal(stands([older], 10 * MINUTE), false);
  assert.equal(stands([aMember("a")], 10 * MINUTE), true);
});

Deno.test("afterAttempt() counts refusals by round, and forgets them at the first success", () => {
  const first = afterAttempt(undefined, "no", "hash", NOW);
  assert.equal(afterAttempt(first, "no", "hash", NOW), first);
  assert.equal(afterAttempt(first, undefined, "hash", NOW), first);
  const { failures: retrying } = review(first, [], "hash", NOW + MINUTE);
  assert.equal(afterAttempt(retrying, "no", "hash", NOW).count, 2);
  assert.equal(afterAttempt(retrying, undefined, "hash", NOW), undefined);
});

const served = { provisioner: QEMU };
const misconfigured = { ...served, conditions: [condition("Degraded", true)] };
// deno-fmt-ignore
const shares = [
  ["credits a lease to one set only", 1, [[], served], [[], served], "1/0 0/0"],
  ["prefers a set whose member is already starting", 1, [[], served], [[{}], served], "0/0 1/0"],
  ["spills over into the next set", 3, [[leased], served], [[], served], "1/0 2/0"],
  ["counts what no set has room for", 3, [[leased, leased], served], [[leased], served], "2/2 1/0"],
  ["passes over a set that is backing off", 1, [[{}], { ...served, ...waiting }], [[], served], "0/0 1/0"],
  ["passes over a misconfigured set", 1, [[], misconfigured], [[], served], "0/0 1/0"],
  ["passes over a set that no provisioner has taken up", 1, [[], undefined], [[], served], "0/0 1/0"],
  ["falls back on a troubled set", 1, [[], misconfigured], [[leased, leased], served], "1/0 0/0"],
];
for (const [behavior, count, a, b, expected] of shares) {
  Deno.test(`credit() ${behavior}`, () => {
    const leases = Array.from({ length: count }, (_, index) => anExporter(`lease${index}`));
    const suppliers = Object.entries({ b, a }).map(([name, [members, status]]) => ({
      set: aSet({ maxReplicas: 2 }, { name, status }),
      members: members.map((member) => anExporter("m", member)),
    }));
    const result = [...credit(leases, suppliers, () => true).values()];
    assert.equal(result.map(({ leases, unmet }) => `${leases}/${unmet}`).join(" "), expected);
  });
}
