import assert from "node:assert/strict";
import { judge } from "../../lib/jumpstarter/pools/model/member.ts";
import { boundsOf } from "../../lib/jumpstarter/pools/model/plan.ts";
import { statusOf } from "../../lib/jumpstarter/pools/model/status.ts";
import { updated } from "../../lib/runtime/conditions.ts";
import { aClass, aMember, aSet, condition, NOW, online } from "./objects.js";

function report(set, members, rest) {
  return statusOf({ set, bounds: boundsOf(set, aClass()), members, unmet: 0, ...rest });
}

const summary = ({ conditions }) =>
  conditions.map(({ type, status, reason, message }) => `${type} ${status} ${reason}: ${message}`);

Deno.test("a set of hand-made members goes through every condition, with an Event for each flip", () => {
  const up = { conditions: [condition("Online", true)] };
  const it = "ExporterSet test-set";
  // deno-fmt-ignore
  const steps = [
    [{}, []],
    [{ 1: {} }, [
      `Normal ExporterSetProgressing ${it} is progressing: 0 pending pods, 1 unavailable replicas`,
      `Warning ExporterSetDegraded ${it} is degraded: 0 failed pods, 1 unavailable replicas`,
    ]],
    [{ 2: {}, 3: {}, 4: { enabled: false } }, [`Warning ScalingLimited ${it} scaling limited at 4 replicas`]],
    [{ 1: up }, [`Normal ScalingUnlimited ${it} scaling no longer limited`]],
    [{ 2: { ...up, leaseRef: { name: "test-lease" } } }, [`Normal ExporterSetAvailable ${it} is available: 2 ready replicas`]],
    [{ 3: { conditions: [condition("Online", false)] }, 4: { ...up, enabled: false } }, []],
    [{ 3: { phase: "Pending" } }, [`Normal ExporterSetRecovered ${it} recovered: all replicas healthy`]],
    [{ 3: { phase: "Failed" } }, [`Warning ExporterSetDegraded ${it} is degraded: 1 failed pods, 1 unavailable replicas`]],
    [{ 3: up }, [
      `Normal ExporterSetSettled ${it} finished progressing: all replicas ready`,
      `Normal ExporterSetRecovered ${it} recovered: all replicas healthy`,
    ]],
    [{ 1: { enabled: false }, 3: { enabled: false }, 4: { enabled: false } }, [
      `Warning ExporterSetUnavailable ${it} is unavailable: 1/2 replicas ready`,
      `Warning ScalingLimited ${it} scaling limited at 4 replicas`,
    ]],
  ];
  let set = aSet({ minReplicas: 2, minAvailableReplicas: 1 });
  const members = {};
  const statuses = steps.map(([changes, events]) => {
    for (const [number, { enabled, phase, ...status }] of Object.entries(changes)) {
      const exporter = { metadata: { name: `exp-${number}` }, spec: { enabled }, status };
      const watch = { now: NOW, since: NOW, launching: true };
      members[number] = judge(exporter, phase && { phase, since: NOW }, watch);
    }
    const update = report(set, Object.values(members));
    assert.deepEqual(update.events.map((event) => Object.values(event).join(" ")), events);
    set = updated(set, update, NOW);
    return set.status;
  });
  assert.deepEqual(summary(statuses[2]), [
    "Available False MinimumReplicasUnavailable: 0/4 replicas ready, need 2",
    "Progressing True ReplicasNotReady: 3 replica(s) not yet ready",
    "Degraded True ExportersOffline: 3 exporter(s) not ready with no pending pods",
    "ScalingLimited True AtMaxReplicas: Cannot scale beyond 4 replicas; 0 available, need 1",
  ]);
  assert.deepEqual(summary(statuses[6]), [
    "Available True MinimumReplicasAvailable: 3/2 replicas ready",
    "Progressing True PodsStarting: 1 pod(s) pending",
    "Degraded False AllReplicasHealthy: No degraded replicas",
    "ScalingLimited False WithinLimits: Scaling is not constrained",
  ]);
  assert.equal(summary(statuses[7])[2], "Degraded True PodsFailing: 1 pod(s) in Failed state");
});

Deno.test("an empty set is available, with every counter written and an empty selector as no text", () => {
  const update = report(aSet({ selector: {} }), []);
  assert.equal(Object.values(update.fields).filter((value) => value === 0).length, 13);
  assert.equal(update.fields.selector, "");
  assert.deepEqual(summary(update).slice(0, 2), [
    "Available True NoReplicasRequired: No minimum replicas configured",
    "Progressing False AllReplicasReady: All replicas are ready",
  ]);
});

Deno.test("Pods are counted by phase", () => {
  const phases = ["Pending", "Running", "Running", "Failed", "Succeeded", "Unknown", null];
  const { fields } = report(aSet(), phases.map((phase) => aMember("a", { phase })));
  const { podsPending, podsRunning, podsFailed, podsUnknown } = fields;
  assert.deepEqual([podsPending, podsRunning, podsFailed, podsUnknown], [1, 2, 1, 2]);
});

Deno.test("an ordinary start does not degrade a set", () => {
  const members = [aMember("a"), aMember("b", { phase: null })];
  assert.match(summary(report(aSet(), members))[2], /^Degraded False/);
});

Deno.test("leases that wait at the ceiling limit a set", () => {
  const members = [aMember("a", { ...online(), leaseRef: { name: "l" } })];
  assert.equal(
    summary(report(aSet({ maxReplicas: 1 }), members, { unmet: 2 }))[3],
    "ScalingLimited True AtMaxReplicas: Cannot scale beyond 1 replicas; 2 lease(s) waiting",
  );
});
