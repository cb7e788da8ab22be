/** The controller alone, with the QEMU provisioner. The tests play the kubelet. */
import assert from "node:assert/strict";
import { MINUTE } from "../../lib/base/clock.ts";
import { registry } from "../../lib/base/metrics.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { formatTime } from "../../lib/base/time.ts";
import { parseYaml } from "../../lib/base/yaml.ts";
import { controllerOf, ownedBy } from "../../lib/kube/meta.ts";
import { logs } from "../support/operator.ts";
import { eventually } from "../support/wait.ts";
import { CA, loneBed, loneSet, rule } from "./bed.js";
import { condition, GUEST, names, POWER, QEMU, setSpec } from "./objects.js";

const LEASED = { leaseRef: { name: "test-lease" }, exporterStatus: "LeaseReady" };
const ended = (rest) => ({
  leaseRef: null,
  lastLeaseEnded: formatTime(Date.now()),
  exporterStatus: "Available",
  ...rest,
});
const reuse = { recycleStrategy: "InPlaceReuse" };

async function configOf(bed, { metadata }) {
  const { data } = await bed.secrets.get(`exporter-config-${metadata.name}`, NEVER);
  return parseYaml(atob(data["config.yaml"]), "config").value;
}

Deno.test("four members that precede the controller give kubectl its row and its scale", async () => {
  await using bed = await loneBed();
  await bed.addClass();
  const set = await bed.addSet({ minReplicas: 2, maxReplicas: 4, minAvailableReplicas: 1 });
  const up = (holds) => ({ conditions: [condition("Online", holds, 0)] });
  const statuses = [up(true), { ...up(true), leaseRef: LEASED.leaseRef }, up(false), up(true)];
  for (const [index, status] of statuses.entries()) {
    const metadata = {
      name: `exp-${index + 1}`,
      labels: { board: "virtual" },
      ownerReferences: [ownedBy(set)],
    };
    await bed.report(
      await bed.exporters.create({ metadata, spec: { enabled: index < 3 } }, NEVER),
      status,
    );
  }
  await bed.start({ args: [`--provisioner=${QEMU}`] });
  await bed.status({
    exportersActive: 1,
    exportersIdle: 1,
    exportersDisabled: 1,
    exportersOffline: 1,
    selector: "board=virtual",
    Available: "True MinimumReplicasAvailable",
    Progressing: "True ReplicasNotReady",
    Degraded: "True ExportersOffline",
    ScalingLimited: "False WithinLimits",
  });
  const kubectl = (...args) => bed.cluster.kubectl(["-n", bed.namespace, ...args]);
  assert.deepEqual((await kubectl("get", "exporterset", "-o", "wide")).trim().split(/\s+/), [
    ..."NAME REPLICAS READY AVAILABLE UNAVAILABLE LEASED CLASS".split(" "),
    ..."test-set 4 3 1 1 1 qemu-test".split(" "),
  ]);
  await bed.addCa();
  await kubectl("scale", "exporterset/test-set", "--replicas=3");
  assert.deepEqual(names(await bed.exactly(3)), ["exp-1", "exp-2", "exp-4"]);
});

Deno.test("a member gets a config Secret and a Pod that the API server accepts", async () => {
  const resources = { limits: { memory: "2Gi" }, requests: { memory: "1Gi" } };
  const nodeAffinity = {
    requiredDuringSchedulingIgnoredDuringExecution: {
      nodeSelectorTerms: [{ matchExpressions: [{ key: "kvm", operator: "Exists" }] }],
    },
  };
  const toleration = { key: "lab", operator: "Exists" };
  const drivers = [GUEST, { name: "power", ref: "qemu.power" }];
  const metadata = { labels: { board: "virtual" }, annotations: { team: "kernel" } };
  await using bed = await loneSet({ minReplicas: 1, template: { metadata, spec: { drivers } } }, {
    parameters: { resources: { cpu: 2, storage: "1Gi" } },
    credentialsSecretRef: { name: "registry" },
    scheduling: {
      nodeSelector: { pool: "vm" },
      nodeAffinity,
      tolerations: [toleration],
      resources,
    },
    images: { runtime: { image: "example.test/qemu:1", imagePullPolicy: "Always" } },
  }, { env: { ROLLCALL_EXPORTER_IMAGE: "example.test/jmp:2" } });
  const [member] = await bed.exactly(1);
  const { name, uid } = member.metadata;
  assert.match(name, /^test-set-\w{5}$/);
  assert.equal(member.metadata.annotations.team, "kernel");
  await bed.issueToken(member);

  const [pod] = await bed.exactly(1, bed.pods);
  const { spec } = pod;
  assert.deepEqual([pod.metadata.name, controllerOf(pod).uid], [name, uid]);
  assert.deepEqual(pod.metadata.labels, {
    board: "virtual",
    "exporterset.jumpstarter.dev/name": "test-set",
  });
  assert.deepEqual(pod.metadata.annotations, metadata.annotations);
  assert.deepEqual(
    [
      spec.restartPolicy,
      spec.automountServiceAccountToken,
      spec.nodeSelector,
      spec.affinity,
      spec.tolerations[0],
    ],
    ["Never", false, { pool: "vm" }, { nodeAffinity }, toleration],
  );
  const [copy, runtime, exporter] = [...spec.initContainers, ...spec.containers];
  assert.deepEqual(
    [copy, runtime, exporter].map((each) => `${each.name} ${each.image} ${each.imagePullPolicy}`),
    [
      "copy-jumpstarter-exec example.test/jmp:2 IfNotPresent",
      "target-runtime example.test/qemu:1 Always",
      "exporter example.test/jmp:2 IfNotPresent",
    ],
  );
  assert.deepEqual([runtime.restartPolicy, runtime.resources], ["Always", resources]);
  assert.deepEqual(exporter.envFrom, [{ secretRef: { name: "registry" } }]);
  assert.equal(exporter.command.at(-1), `${exporter.volumeMounts[1].mountPath}/config.yaml`);
  assert.equal(spec.volumes[0].emptyDir.sizeLimit, "1124Mi");
  assert.equal(spec.volumes[1].secret.secretName, `exporter-config-${name}`);

  const { export: exported, ...config } = await configOf(bed, member);
  assert.deepEqual(config, {
    apiVersion: "jumpstarter.dev/v1alpha1",
    kind: "ExporterConfig",
    metadata: { name, namespace: bed.namespace },
    endpoint: "lab.example:8082",
    token: "first-token",
    tls: { ca: btoa(CA) },
    exitOnLeaseEnd: true,
  });
  assert.deepEqual(Object.keys(exported), ["qemu", "power", "tcp"]);
  assert.deepEqual([exported.qemu.config.smp, exported.power], [2, { ref: "qemu.power" }]);
  await bed.status({
    podsPending: 1,
    Progressing: "True PodsStarting",
    Degraded: "False AllReplicasHealthy",
  });
  assert.deepEqual(await bed.untilEvents(/ScaleUp|PodCreated|Warning/, 2), [
    `Normal ScaleUp Created Exporter ${name} (awaiting credentials)`,
    `Normal PodCreated Created Pod ${name} for Exporter ${name}`,
  ]);

  await bed.issueToken(member, "second-token");
  await eventually(async () => assert.equal((await configOf(bed, member)).token, "second-token"));
  await bed.secrets.delete(`exporter-config-${name}`, NEVER);
  await eventually(() => configOf(bed, member));
  await bed.pods.delete(name, NEVER);
  await bed.exactly(1, bed.pods, [pod]);
  assert.doesNotMatch(logs.join("\n"), /first-token|second-token/);
});

Deno.test("a settled set writes nothing, for heartbeats or after a restart", async () => {
  await using bed = await loneBed();
  await Promise.all([bed.addCa(), bed.addClass(), bed.addSet({ minReplicas: 3 })]);
  const first = await bed.start();
  const members = await bed.bringUp(...await bed.exactly(3));
  await bed.status({ availableReplicas: 3, podsRunning: 3 });
  assert.match(await registry.metrics(), /rollcall_pool_members{pool="test-set",state="idle"} 3/);
  await first.stop();

  bed.faults.forget();
  const second = await bed.start();
  for (const member of members) {
    await bed.report(member, { lastSeen: formatTime(Date.now() + MINUTE) });
  }
  // The watch is in order, so this change shows that the heartbeats have been seen.
  await bed.report(members[0], LEASED);
  await bed.status({ leasedReplicas: 1 });
  await second.stop();
  assert.deepEqual(bed.faults.writes().map((write) => write.replace(/\/.*exportersets/, "")), [
    "PATCH /test-set/status",
  ]);
});

Deno.test("a used member goes after its hook, and the count drops before it does", async () => {
  await using bed = await loneSet({ minReplicas: 1, maxReplicas: 1 });
  const [member] = await bed.bringUp(...await bed.exactly(1));
  const { name } = member.metadata;
  await bed.report(member, LEASED);
  await bed.report(member, ended({ exporterStatus: "AfterLeaseHook" }));
  await bed.status({ replicas: 1, exportersDisabled: 1, podsRunning: 1 });

  const deletion = bed.faults.hold(/DELETE .*\/exporters\//);
  await bed.runPod(member, { phase: "Succeeded" });
  await eventually(() => assert.equal(deletion.hits, 1));
  assert.equal((await bed.sets.get("test-set", NEVER)).status.replicas, 0);
  deletion.end();
  await bed.exactly(1, bed.exporters, [member]);
  await bed.exactly(0, bed.pods);
  assert.deepEqual(await bed.untilEvents(/Recycle|Degraded/), [
    `Normal Recycle Deleted Exporter ${name} after its lease`,
  ]);
});

Deno.test("a member that is claimed while the set picks it for removal stays", async () => {
  await using bed = await loneSet({ minReplicas: 1, scaleDownCooldown: "0s", ...reuse });
  const [member] = await bed.bringUp(...await bed.exactly(1));
  await bed.status({ availableReplicas: 1, podsRunning: 1 });
  using _lag = bed.faults.holdWatches(/\/exporters\?/);
  await bed.report(member, LEASED);
  await bed.editSet({ minReplicas: 0 });
  await bed.status({ leasedReplicas: 1, exportersDisabled: 0, podsRunning: 1 });
  assert.equal(bed.faults.writes(/PATCH .*\/exporters\//).length, 1);
  assert.deepEqual(bed.faults.writes(/DELETE/), []);
});

Deno.test("Retain keeps a used member and its Pod until someone deletes it", async () => {
  await using bed = await loneSet({ minReplicas: 1, maxReplicas: 2 }, { reclaimPolicy: "Retain" });
  const [member] = await bed.bringUp(...await bed.exactly(1));
  await bed.report(member, ended());
  await bed.status({ replicas: 2, exportersDisabled: 1, podsRunning: 1 });
  await bed.untilEvents(/Normal Retain/);
  await bed.exporters.delete(member.metadata.name, NEVER);
  await bed.status({ replicas: 1, exportersDisabled: 0 });
});

/** Lets a cooldown pass, once the set has noted a surplus that is not yet due. */
async function coolDown(bed) {
  await eventually(() =>
    assert.ok(bed.clock.pending.some((left) => left > 4 * MINUTE && left < 6 * MINUTE))
  );
  bed.clock.advance(5 * MINUTE + 1000);
}

const GO_ROLE = [
  rule("virtualtarget.jumpstarter.dev", "exportersets virtualtargetclasses", "get list watch"),
  rule(
    "virtualtarget.jumpstarter.dev",
    "exportersets/status exportersets/scale",
    "get update patch",
  ),
  rule("jumpstarter.dev", "leases", "get list watch"),
  rule("jumpstarter.dev", "exporters", "*"),
  rule("", "configmaps", "get list watch"),
  rule("", "pods", "*"),
  rule("", "secrets", "get list watch create update patch"),
  rule("", "events", "create patch"),
];

for (const [role, rules] of [["its own role", undefined], ["the Go controller's role", GO_ROLE]]) {
  Deno.test(`a surplus shrinks by one member each cooldown, under ${role}`, async () => {
    await using bed = await loneSet({ minReplicas: 2, maxReplicas: 0, ...reuse }, {}, { rules });
    await bed.bringUp(...await bed.exactly(2));
    await bed.editSet({ minReplicas: 0 });
    await bed.status({ availableReplicas: 2 });
    const annotations = async () => (await bed.sets.get("test-set", NEVER)).metadata.annotations;
    if (!rules) {
      await eventually(async () =>
        assert.ok((await annotations())["exporterset.jumpstarter.dev/surplus-since"])
      );
    }
    await coolDown(bed);
    await bed.status({ replicas: 1, availableReplicas: 1 });
    await bed.untilEvents(/ScaleDown (Disabled Exporter \S+ for removal|Deleted Exporter \S+)$/, 2);
    await coolDown(bed);
    await bed.exactly(0);
    await eventually(async () => assert.equal(await annotations(), undefined));
    assert.equal((await bed.sets.get("test-set", NEVER)).spec.maxReplicas, 0);
  });
}

Deno.test("scaling down removes the members that are still starting first", async () => {
  await using bed = await loneSet({ minReplicas: 4 });
  const [first, , , last] = await bed.exactly(4);
  await bed.bringUp(first, last);
  await bed.status({ availableReplicas: 2 });
  await bed.editSet({ minReplicas: 0, maxReplicas: 2 });
  assert.deepEqual(names(await bed.exactly(2)), names([first, last]));
});

Deno.test("a new template replaces idle members, and leased ones when they are free", async () => {
  await using bed = await loneSet({ minReplicas: 2, maxReplicas: 2, ...reuse });
  const [idle, leased] = await bed.bringUp(...await bed.exactly(2));
  await bed.report(leased, LEASED);
  await bed.editSet({ template: setSpec({ drivers: [{ ...POWER, name: "mains" }] }).template });
  const fresh = (await bed.exactly(2, bed.exporters, [idle]))
    .find(({ metadata }) => metadata.name !== leased.metadata.name);
  await bed.bringUp(fresh);
  assert.ok((await configOf(bed, fresh)).export.mains);
  assert.ok((await configOf(bed, leased)).export.power);
  await bed.report(leased, ended());
  await bed.exactly(2, bed.exporters, [idle, leased]);
});

Deno.test("deleting a set waits for its leases, even when the class has gone first", async () => {
  await using bed = await loneSet({ minReplicas: 2 });
  const [idle, leased] = await bed.bringUp(...await bed.exactly(2));
  await bed.report(leased, LEASED);
  await bed.classes.delete("qemu-test", NEVER);
  await bed.status({ replicas: 2, podsRunning: 2, Available: "False VirtualTargetClassNotFound" });
  await bed.sets.delete("test-set", NEVER);
  await bed.exactly(1, bed.exporters, [idle]);
  await bed.status({ replicas: 1, leasedReplicas: 1 });
  await bed.report(leased, ended());
  for (const api of [bed.sets, bed.exporters, bed.pods]) await bed.exactly(0, api);
});

Deno.test("deleting a set with --cascade=orphan leaves its members alone", async () => {
  await using bed = await loneSet({ minReplicas: 1 });
  await bed.status({ replicas: 1 });
  await bed.cluster.kubectl([
    "-n",
    bed.namespace,
    "delete",
    "exporterset/test-set",
    "--cascade=orphan",
    "--wait=false",
  ]);
  await eventually(async () => {
    // Where a garbage collector runs, it then lets the set go.
    const { finalizers = ["orphan"] } = (await bed.sets.find("test-set", NEVER))?.metadata ?? {};
    assert.deepEqual(finalizers, ["orphan"]);
  });
  assert.equal((await bed.exactly(1))[0].spec.enabled, true);
});
