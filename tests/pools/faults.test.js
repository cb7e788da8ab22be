/** Bad settings, failing members and a lagging API server, with the QEMU provisioner. */
import assert from "node:assert/strict";
import { MINUTE, SECOND } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { Namespace } from "../../lib/gen/builtin.ts";
import { conditionOf } from "../../lib/runtime/conditions.ts";
import { eventually } from "../support/wait.ts";
import { loneBed, loneSet } from "./bed.js";
import { offline, POWER, PROCESS, QEMU } from "./objects.js";

const CREATE_MEMBER = /POST .*\/exporters\?/;

Deno.test("each bad setting shows as a condition and one Warning, and makes nothing until mended", async () => {
  await using bed = await loneBed();
  await Promise.all([bed.addCa(), bed.addClass()]);
  await bed.addClass({ caBundleConfigMapRef: { name: "own-ca" } }, "own-ca");
  const selector = { matchLabels: { board: "other" } };
  const edit = (spec) => (name) => bed.editSet(spec, name);
  // deno-fmt-ignore
  const cases = [
    ["VirtualTargetClassNotFound", { virtualTargetClassName: "later" }, () => bed.addClass({}, "later")],
    ["CABundleNotFound", { virtualTargetClassName: "own-ca" }, () => bed.addCa("own-ca", "ca-bundle.crt")],
    ["InvalidParameters", { parameters: "big" }, edit({ parameters: null })],
    ["SelectorMismatch", { selector }, edit({ selector: { matchLabels: { board: "virtual" } } })],
    ["InvalidTemplate", { drivers: [POWER, POWER] }, edit({ template: { spec: { drivers: [POWER] } } })],
    ["InvalidCooldown", { scaleDownCooldown: "1d" }, edit({ scaleDownCooldown: "24h" })],
  ].map(([reason, spec, mend]) => ({ reason, spec, mend, name: reason.toLowerCase() }));
  for (const { name, spec } of cases) await bed.addSet({ minReplicas: 1, ...spec }, name);
  await bed.sets.create({ metadata: { name: "without-spec" } }, NEVER);
  await bed.start();
  for (const { name, reason } of cases) {
    const shown = reason.startsWith("Virtual")
      ? { Available: `False ${reason}` }
      : { Degraded: `True ${reason}` };
    await bed.status(shown, name);
    await bed.editSet({ minReplicas: 2 }, name);
    await bed.status(shown, name);
  }
  assert.deepEqual(bed.faults.writes(CREATE_MEMBER), []);
  for (const { name, mend } of cases) {
    await mend(name);
    await bed.status({ replicas: 2, Degraded: "False AllReplicasHealthy" }, name);
  }
  await bed.untilEvents(/ScaleUp/, 2 * cases.length);
  const warnings = (await bed.events(/^Warning/)).map((event) => event.split(" ")[1]);
  assert.deepEqual(warnings.sort(), cases.map(({ reason }) => reason).sort());
});

Deno.test("another provisioner's set is left alone, until it is plain that none serves it", async () => {
  await using bed = await loneSet({ minReplicas: 1 }, { provisioner: PROCESS });
  await bed.addSet({ virtualTargetClassName: "none" }, "witness");
  await bed.untilEvents(/VirtualTargetClassNotFound/);
  assert.deepEqual(bed.faults.writes(/test-set/), []);
  bed.clock.advance(30 * SECOND);
  await bed.status({ replicas: 0, Available: "False ProvisionerNotRunning" });
  await bed.untilEvents(/Warning ProvisionerNotRunning .*process.jumpstarter.dev/);
  await bed.classes.patch("qemu-test", { spec: { provisioner: QEMU } }, NEVER);
  await bed.status({ replicas: 1, provisioner: QEMU });
});

Deno.test("two provisioners in one process agree about a set whose class has gone", async () => {
  const args = [QEMU, PROCESS].map((name) => `--provisioner=${name}`);
  await using bed = await loneSet({ minReplicas: 1 }, {}, { args });
  const [member] = await bed.bringUp(...await bed.exactly(1));
  await bed.classes.delete("qemu-test", NEVER);
  await bed.untilEvents(/VirtualTargetClassNotFound/);
  bed.faults.forget();
  await bed.report(member, offline(bed.clock.now()));
  await bed.status({ readyReplicas: 0, podsRunning: 1, provisioner: QEMU });
  assert.equal(bed.faults.writes(/exportersets/).length, 1);
});

Deno.test("an unknown --provisioner is refused at the start", async () => {
  await using bed = await loneBed();
  await assert.rejects(bed.start({ args: ["--provisioner=qemu"] }), {
    name: "UserError",
    message: `There is no provisioner "qemu"; choose from ${QEMU}, ${PROCESS}.`,
  });
});

/** Plays the cluster's part and skips each wait, until so many rounds have failed. */
function failRounds(bed, count, play = () => {}) {
  return eventually(async () => {
    await play();
    const status = await bed.status({});
    if (status.failures?.count < count) skipWait(bed, status);
    assert.ok(status.failures?.count >= count && status.failures.retryAt);
    return status;
  });
}

function skipWait(bed, { failures }) {
  bed.clock.advance(Math.max(0, Date.parse(failures.retryAt) - bed.clock.now() || 0));
}

Deno.test("a set whose Pods the API server refuses backs off, says why once, and recovers", async () => {
  await using bed = await loneSet({ minReplicas: 3 });
  const enforce = (level) => {
    const labels = { "pod-security.kubernetes.io/enforce": level };
    return bed.cluster.kube.api(Namespace).patch(bed.namespace, { metadata: { labels } }, NEVER);
  };
  await enforce("restricted");
  for (const member of await bed.exactly(3)) await bed.issueToken(member);
  const status = await failRounds(bed, 6);
  assert.match(conditionOf(status, "Degraded").message, /violates PodSecurity/);
  assert.ok(bed.faults.writes(/POST .*\/pods/).length <= 3 * status.failures.count);

  await enforce("privileged");
  skipWait(bed, status);
  await bed.status({ podsPending: 3, failures: undefined, Degraded: "False AllReplicasHealthy" });
  await bed.untilEvents(/Recovered/);
  assert.match((await bed.untilEvents(/^Warning/))[0], /is degraded: .*violates PodSecurity/);
  assert.ok((await bed.events()).length <= 10);
  assert.equal(bed.faults.writes(CREATE_MEMBER).length, 3);
});

Deno.test("a set whose Pods fail at once tries one at a time, ever more slowly, and stays quiet", async () => {
  await using bed = await loneSet({ minReplicas: 3 });
  const state = { terminated: { exitCode: 2, message: "private output" } };
  const container = {
    name: "exporter",
    image: "x",
    imageID: "",
    ready: false,
    restartCount: 0,
    state,
  };
  const failed = { status: { phase: "Failed", containerStatuses: [container] } };
  const first = await bed.exactly(3);
  for (const member of first) await bed.issueToken(member);
  await bed.exactly(3, bed.pods);
  const status = await failRounds(bed, 6, async () => {
    for (const member of await bed.list(bed.exporters)) {
      if (!member.status) await bed.issueToken(member);
    }
    for (const { metadata } of await bed.list(bed.pods)) {
      await bed.pods.patchStatus(metadata.name, failed, NEVER);
    }
  });
  assert.match(status.failures.message, /has exited: container exporter ended with exit code 2$/);
  assert.ok(bed.faults.writes(CREATE_MEMBER).length < 3 + status.failures.count);

  const last = await bed.exactly(1, bed.exporters, first);
  skipWait(bed, status);
  await bed.bringUp(...await bed.exactly(1, bed.exporters, last));
  await bed.exactly(3);
  bed.clock.advance(6 * SECOND);
  await bed.status({ failures: undefined, Degraded: "False AllReplicasHealthy" });
  await bed.untilEvents(/Recovered/);
  assert.match((await bed.untilEvents(/^Warning/))[0], /ExporterSetDegraded .* exit code 2$/);
  assert.ok((await bed.events()).length <= 20);
});

Deno.test("a reusable member whose Pod has ended gets another Pod", async () => {
  await using bed = await loneSet({ minReplicas: 1, recycleStrategy: "InPlaceReuse" });
  const [member] = await bed.bringUp(...await bed.exactly(1));
  const pod = await bed.runPod(member, { phase: "Succeeded" });
  await bed.exactly(1, bed.pods, [pod]);
  assert.equal(bed.faults.writes(CREATE_MEMBER).length, 1);
});

Deno.test("a member that stays offline is replaced", async () => {
  await using bed = await loneSet({ minReplicas: 1, maxReplicas: 1 });
  const [member] = await bed.bringUp(...await bed.exactly(1));
  await bed.report(member, offline(bed.clock.now()));
  await bed.status({ Degraded: "True ExportersOffline" });
  bed.clock.advance(5 * MINUTE);
  await bed.exactly(1, bed.exporters, [member]);
  await bed.status({ Degraded: "True DeadlineExceeded" });
});

Deno.test("scaling to 200 makes exactly 200, though watches lag and answers are lost", async () => {
  await using bed = await loneSet({ maxReplicas: 0 });
  await bed.status({ replicas: 0 });
  const lag = bed.faults.holdWatches(/\/exporters\?/);
  using _lost = bed.faults.loseAnswer(CREATE_MEMBER, { times: 5 });
  await bed.editSet({ minReplicas: 200 });
  await bed.status({ replicas: 200 });
  lag.end();
  const [member] = await bed.exactly(200);
  await bed.bringUp(member);
  await bed.status({ replicas: 200, availableReplicas: 1 });
  assert.equal(bed.faults.writes(CREATE_MEMBER).length, 200);
});
