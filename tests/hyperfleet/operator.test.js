/** The controller on a real API server, where the real Deployment controller makes the pods. */
import assert from "node:assert/strict";
import { registry } from "../../lib/base/metrics.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { TaskGroup } from "../../lib/base/tasks.ts";
import { formatTime } from "../../lib/base/time.ts";
import { openRuntime } from "../../lib/cli/cluster.ts";
import { parseRunFlags } from "../../lib/cli/run.ts";
import {
  ConfigMap,
  Deployment,
  PodDisruptionBudget,
  Role,
  RoleBinding,
  Secret,
  Service,
  ServiceAccount,
} from "../../lib/gen/builtin.ts";
import { hyperfleet } from "../../lib/hyperfleet/mod.ts";
import { resolveBundle } from "../../lib/hyperfleet/model/bundles.ts";
import { MANAGED, manifest } from "../../lib/hyperfleet/model/component.ts";
import { deploymentAvailable, rolloutComplete } from "../../lib/hyperfleet/model/reasons.ts";
import { operate } from "../../lib/runtime/mod.ts";
import { operatorArgs, startOperator } from "../support/operator.ts";
import { eventually } from "../support/wait.ts";
import {
  API,
  cluster,
  configs,
  HEALTHY,
  INSTALLING,
  messageOf,
  prepare,
  ready,
  reasons,
  SURGING,
} from "./installation.js";
import { reply } from "./issuer.js";

const SIX = [ServiceAccount, Role, RoleBinding, ConfigMap, Service, Deployment];
const FAILED_AT_ONCE = [undefined, undefined, "ReconcileError"];
const nameOf = (kind) => kind === ConfigMap ? `${API}-config` : API;
const objectsOf = (site) =>
  Promise.all(SIX.map((kind) => site.api(kind).find(nameOf(kind), NEVER)));
const unready = (name, state) => ({
  name,
  state,
  image: "",
  imageID: "",
  ready: false,
  restartCount: 0,
});
const statuses = ({ conditions }) => conditions.map(({ status }) => status);
const degraded = ([available, progressing], reason) => [available, progressing, reason];
const health = ({ conditions }) => JSON.stringify(conditions.filter((c) => c.type !== "Degraded"));

async function passes(result) {
  const { values } = await registry.getSingleMetric("rollcall_reconciles_total").get();
  return values.find(({ labels }) => labels.queue === "hyperfleet" && labels.result === result)
    ?.value ?? 0;
}

/** An operator with other bundles, and its runtime. */
async function startWith(site, bundles) {
  await using stack = new AsyncDisposableStack();
  const flags = parseRunFlags(await operatorArgs(site.setup()));
  const seams = { env: () => undefined, wrapTransport: site.faults.wrap };
  const runtime = stack.use(await openRuntime(flags, seams, NEVER));
  const controller = await hyperfleet(runtime, flags, bundles);
  stack.use(new TaskGroup(NEVER)).spawn((signal) => operate(runtime, [controller], {}, signal));
  return Object.assign(stack.move(), { runtime });
}

Deno.test("an installation becomes healthy, surges through a rotation, and loses its pod", async () => {
  await using site = await prepare();
  await site.start({ env: { RELATED_IMAGE_HYPERFLEET_API: "images.test/api:1" } });
  const { metadata: { uid } } = await site.create();
  assert.deepEqual(statuses(await site.reaches(INSTALLING)), ["False", "True", "False"]);
  const owner = { apiVersion: "hyperfleet.redhat.com/v1alpha1", kind: "HyperFleetConfig" };
  for (const { metadata } of await objectsOf(site)) {
    assert.deepEqual(metadata.ownerReferences, [
      { ...owner, name: "cluster", uid, controller: true, blockOwnerDeletion: true },
    ]);
  }
  assert.deepEqual(
    site.faults.writes(/namespaces\/test-/).slice(0, 6).map((write) => write.split("/").at(-2)),
    SIX.map(({ plural }) => plural),
  );

  const status = await site.becomesHealthy();
  assert.deepEqual(statuses(status), ["True", "False", "False"]);
  const [{ conditions, ...entry }, ...others] = status.components;
  const endpoint = `${API}.${site.namespace}.svc:8000`;
  assert.deepEqual([entry, others], [{ name: "api", image: "images.test/api:1", endpoint }, []]);
  assert.deepEqual(conditions.map(({ reason }) => reason), HEALTHY.slice(0, 2));
  assert.match(
    await cluster.kubectl(["get", "hfc"]),
    /^NAME +BUNDLE +PROFILE +AVAILABLE +PROGRESSING +DEGRADED +AGE\ncluster +cloud-capi +small +True +False +False +\d/,
  );

  await site.rolls(() => site.secret("db"));
  const second = await site.newPod();
  await site.reaches(SURGING, async () => {
    const { status } = await site.api(Deployment).get(API, NEVER);
    assert.deepEqual([status.replicas, status.updatedReplicas, status.availableReplicas], [
      2,
      1,
      1,
    ]);
  });
  await site.report(second, ready("True"));
  const rolled = await site.reaches(HEALTHY);
  assert.deepEqual((await site.pods()).map((pod) => pod.metadata.name), [second.metadata.name]);
  assert.deepEqual(rolled.conditions[0], status.conditions[0]);

  // Its start-up ends in a moment, and nothing but the clock says so.
  const state = { running: { startedAt: formatTime(Date.now() - 28_500) } };
  await site.report(second, { ...ready("False"), containerStatuses: [unready(API, state)] });
  await site.reaches(INSTALLING, (status) => {
    assert.match(messageOf(status, "Progressing"), /database is unreachable/);
  });
  await site.announces("RolloutInProgress", "RolloutComplete", "DeploymentUnavailable");
  assert.deepEqual(site.logs("error"), []);
});

Deno.test("a bad image is explained, passes its deadline, and clears with a good one", async () => {
  await using site = await prepare();
  const run = (tag) => site.start({ env: { RELATED_IMAGE_HYPERFLEET_API: `images.test/${tag}` } });
  const deadline = (progressDeadlineSeconds) =>
    site.api(Deployment).patch(API, { spec: { progressDeadlineSeconds } }, NEVER);
  await run("old");
  await site.create();
  await site.becomesHealthy();

  await run("bad");
  const state = { waiting: { reason: "ImagePullBackOff", message: "the kubelet's own words" } };
  await site.report(await site.newPod(), { initContainerStatuses: [unready("db-migrate", state)] });
  await site.reaches(SURGING, (status) => {
    const expected = "Component api is rolling out, but its image cannot be pulled.";
    assert.equal(messageOf(status, "Progressing"), expected);
  });
  await deadline(1);
  const late = await site.reaches(degraded(SURGING, "ProgressDeadlineExceeded"));
  assert.match(messageOf(late, "Degraded"), /^Component api .*: its image cannot be pulled\.$/);
  assert.equal(late.components[0].image, "images.test/old");
  await site.announces("RolloutStalled", "ProgressDeadlineExceeded");

  await deadline(600);
  await run("good");
  await site.report(await site.newPod(), ready("True"));
  assert.equal((await site.reaches(HEALTHY)).components[0].image, "images.test/good");
});

Deno.test("a larger profile adds replicas and a budget, which a small one removes", async () => {
  await using site = await prepare();
  await site.start();
  await site.create({ profile: "medium" });
  await site.report(await site.newPod(), ready("True"));
  const half = await site.reaches(["DeploymentNotReady", "RolloutInProgress", "AsExpected"]);
  assert.match(messageOf(half, "Available"), /1 of 2 replicas/);
  const budgets = site.api(PodDisruptionBudget);
  const { metadata: { labels }, spec } = await budgets.get(API, NEVER);
  assert.equal(spec.maxUnavailable, 1);
  await budgets.create({ metadata: { name: "not-ours", labels }, spec }, NEVER);

  await site.edit({ profile: "small" });
  await site.becomesHealthy();
  const { items } = await budgets.list({}, NEVER);
  assert.deepEqual(items.map(({ metadata }) => metadata.name), ["not-ours"]);
});

Deno.test("each missing Secret is Degraded until it appears, which rolls the pods", async () => {
  await using site = await prepare({ secrets: [] });
  await site.start();
  const auth = { ...site.discovery(), jwkCertSecretRef: { name: "keys" } };
  await site.create({ auth, tls: { secretRef: { name: "cert" } } });
  const misses = (roles) =>
    site.reaches(degraded(INSTALLING, "ReferencedSecretMissing"), (status) => {
      assert.equal(messageOf(status, "Degraded").split(": ")[1], `${roles}.`);
    });
  for (
    const [name, roles] of [["db", "database, tls, jwks"], ["cert", "tls, jwks"], ["keys", "jwks"]]
  ) {
    assert.equal((await misses(roles)).observedGeneration, 1);
    await site.rolls(() => site.secret(name));
  }
  await site.reaches(INSTALLING);
  await site.rolls(() => site.api(Secret).delete("keys", NEVER));
  await misses("jwks");
  await site.edit({ auth: { enabled: false } });
  await site.reaches(INSTALLING);
  assert.deepEqual([site.issuer.connections, site.logs("error")], [0, []]);
});

Deno.test("a Secret that the watch has not delivered is not called missing", async () => {
  await using site = await prepare({ secrets: [] });
  await site.start();
  using _lag = site.faults.holdWatches(/secrets/);
  using refusal = site.faults.answer(/secrets\/db/, 403);
  await site.secret("db");
  await site.create();
  assert.match(messageOf(await site.reaches(FAILED_AT_ONCE), "Degraded"), /Secrets could not be/);
  refusal.end();
  await site.reaches(INSTALLING);
  assert.ok(!site.faults.requests().some(({ body }) => body?.includes("ReferencedSecretMissing")));
});

Deno.test("onprem-agent is a ReconcileError, and nothing is applied", async () => {
  await using site = await prepare();
  await site.start();
  await site.create({ bundle: "onprem-agent" });
  const status = await site.reaches(FAILED_AT_ONCE);
  assert.deepEqual(Object.keys(status), ["conditions"]);
  assert.match(messageOf(status, "Degraded"), /bundle/);
  assert.deepEqual(site.faults.writes(/namespaces\/test-/), []);
});

Deno.test("a failed discovery leaves health and the observed generation as they were", async () => {
  await using site = await prepare({ secrets: [] });
  await site.start();
  site.issuer.answer = reply(500, "");
  await site.create({ auth: site.discovery("/a") });
  await site.reaches([undefined, undefined, "ReferencedSecretMissing"]);
  await site.secret("db");
  assert.equal((await site.reaches(FAILED_AT_ONCE)).observedGeneration, undefined);
  assert.deepEqual(site.faults.writes(/namespaces\/test-/), []);
  site.issuer.answer = undefined;
  const before = await site.becomesHealthy();

  site.issuer.answer = reply(500, "");
  await site.edit({ auth: site.discovery("/b") });
  const failed = await site.reaches(degraded(HEALTHY, "ReconcileError"));
  assert.equal(health(failed), health(before));
  assert.deepEqual(failed.components, before.components);
  assert.equal(failed.observedGeneration, 1);
  assert.equal(failed.conditions.find(({ type }) => type === "Degraded").observedGeneration, 2);

  await site.rolls(() => site.issuer.answer = undefined);
  assert.equal((await site.becomesHealthy()).observedGeneration, 2);
});

Deno.test("the last good answer outlasts an outage and a restart, and shows as stale", async () => {
  await using site = await prepare();
  const start = () => site.start({ args: ["--hyperfleet-issuer-refresh=100ms"] });
  const shows = (state) => site.reaches(INSTALLING, (s) => assert.equal(s.discovery, state));
  await start();
  await site.create({ auth: site.discovery() });
  await shows("Current");
  await site.rolls(() => site.issuer.keys += "/moved");
  const config = await site.config();
  assert.ok(config.includes(site.issuer.keys));

  site.issuer.answer = reply(500, "");
  await shows("Stale");
  await site.rolls(() => site.secret("db"));
  await site.announces("DiscoveryStale");
  await start();
  await site.rolls(() => site.secret("db"));
  await shows("Stale");
  assert.equal(await site.config(), config);
  const warnings = site.logs("warning").filter(({ logger }) => logger === "hyperfleet");
  assert.deepEqual(warnings.map((line) => line.httpStatus), [500, 500], "one for each run");

  // A request that hangs holds up no pass.
  const hanging = await new Promise((resolve) => site.issuer.answer = resolve);
  await site.rolls(() => site.secret("db"));
  site.issuer.answer = undefined;
  hanging.end();
  await shows("Current");
  await site.announces("DiscoveryRecovered");
  await site.edit({ auth: { enabled: false } });
  await shows(undefined);
  assert.deepEqual(site.logs("error"), []);
});

Deno.test("a private issuer is not dialled unless the operator allows it", async () => {
  await using site = await prepare();
  await using _operator = await startOperator({ ...site.setup(), args: [] });
  await site.create({ auth: site.discovery() });
  await site.reaches(FAILED_AT_ONCE);
  await eventually(() => assert.equal(site.logs("error")[0].cause, "address-refused"));
  assert.equal(site.issuer.connections, 0);
});

Deno.test("when a second component fails, the first is fresh and the roll-up untouched", async () => {
  await using site = await prepare();
  let conditions = [deploymentAvailable("second"), rolloutComplete("second")];
  const second = {
    name: "second",
    secrets: () => [],
    configKeys: [],
    render: ({ namespace, spec }) => [manifest(ConfigMap, {
      metadata: { name: "second", namespace, labels: MANAGED },
      data: { profile: spec.api.profile },
    })],
    report: () => ({ conditions }),
  };
  await using _operator = await startWith(site, (bundle) => [...resolveBundle(bundle), second]);
  await site.create();
  const before = await site.becomesHealthy();
  assert.deepEqual(before.components.map(({ name }) => name), ["api", "second"]);

  using refusal = site.faults.answer(/^PATCH .*configmaps\/second/, 403);
  await site.edit({ profile: "medium" });
  const failed = await site.reaches(degraded(HEALTHY, "ReconcileError"));
  assert.deepEqual(reasons(failed.components[0]), [
    "DeploymentNotReady",
    "RolloutInProgress",
    undefined,
  ]);
  assert.deepEqual(failed.components[1], before.components[1]);
  assert.deepEqual([health(failed), failed.observedGeneration], [health(before), 1]);
  const { stage, component, kind, cause, httpStatus } = await eventually(() =>
    site.logs("error")[0] ?? assert.fail("no line")
  );
  assert.deepEqual([stage, component, kind, cause, httpStatus], [
    "apply",
    "second",
    "ConfigMap",
    "Forbidden",
    403,
  ]);

  const sound = conditions;
  conditions = [];
  refusal.end();
  await site.reaches(degraded(HEALTHY, "ReconcileError"), (status) => {
    assert.match(messageOf(status, "Degraded"), /could not be rendered/);
  });
  conditions = sound;
  await site.becomesHealthy();
});

Deno.test("a failed status write is retried, and does not hide the first error", async () => {
  await using site = await prepare();
  await site.start();
  site.faults.answer(/^PATCH .*\/roles\//, 403, { times: 1 });
  site.faults.answer(/^PATCH .*cluster\/status/, 500, { times: 2 });
  await site.create();
  await site.reaches(INSTALLING);
  assert.deepEqual(
    site.logs("error").map(({ stage, cause, statusWrite }) => [stage, cause, statusWrite]),
    [
      ["apply", "Forbidden", { cause: "InternalError", httpStatus: 500 }],
      ["status", "InternalError", undefined],
    ],
  );
});

Deno.test("no Secret, URL or answer shows anywhere, and a failed pass is one log line", async () => {
  await using site = await prepare({ secrets: [] });
  // Unlike a server-side apply, this copies the value into an annotation.
  const secret = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "db" },
    stringData: { key: "marker" },
  };
  await cluster.kubectl(["apply", "-n", site.namespace, "-f-"], { stdin: JSON.stringify(secret) });
  const failures = await passes("error");
  site.issuer.answer = reply(500, "marker");
  const leak = { kind: "Status", reason: "the marker at 127.0.0.1", message: "marker" };
  const refuse = () => Promise.resolve(Response.json(leak, { status: 400 }));
  site.faults.intercept(/^PATCH .*\/services\//, refuse, { times: 1 });
  await using operator = await startWith(site, resolveBundle);
  await site.create({ auth: site.discovery("/marker") });
  await site.reaches(FAILED_AT_ONCE);
  site.issuer.answer = undefined;
  await site.reaches(INSTALLING);
  await site.announces("ReconcileError", "AsExpected");
  await operator.disposeAsync();

  const errors = site.logs("error");
  assert.equal(errors.length, await passes("error") - failures);
  assert.deepEqual(
    [errors[0], errors.at(-1)].map(({ stage, cause, httpStatus }) => [stage, cause, httpStatus]),
    [["discovery", "http-status", 500], ["apply", "http-status", 400]],
  );
  const said = site.faults.requests(/\/status|\/events/).map(({ body }) => body);
  const held = operator.runtime.caches.find(({ api }) => api.kind === Secret).get("db");
  assert.equal(held.metadata.name, "db");
  const everything = JSON.stringify([said, site.logs(), held, await registry.metrics()]);
  assert.doesNotMatch(everything, /marker|bWFya2Vy|127\.0\.0\.1|https:/);
});

Deno.test("OPERATOR_NAMESPACE holds the installation, where it is set", async () => {
  await using site = await prepare();
  await site.start({
    namespace: await cluster.namespace(),
    env: { OPERATOR_NAMESPACE: site.namespace },
    admin: true, // The chart keeps both in one namespace.
  });
  await site.create();
  await site.reaches(INSTALLING);
  assert.ok((await objectsOf(site)).every(Boolean));
});

const BAD_SETTINGS = [
  [{ args: ["--hyperfleet-issuer-allow=10.0.0.0/8,lab"] }, /takes ranges such as .*, not "lab"/],
  [{ args: ["--hyperfleet-issuer-allow=fe80::/64"] }, /cannot open link-local/],
  [{ args: [`--hyperfleet-issuer-ca=${import.meta.filename}`] }, /holds no certificate/],
  [{ args: [`--hyperfleet-issuer-ca=${import.meta.filename}.pem`] }, /give .*-ca a PEM file/],
  [{ args: ["--hyperfleet-issuer-refresh=0"] }, /takes a duration/],
  [{ env: { OPERATOR_NAMESPACE: "Not/One" } }, /check OPERATOR_NAMESPACE/],
];

Deno.test("a bad setting stops the start, and says what to do", async () => {
  await using site = await prepare({ secrets: [] });
  for (const [setup, message] of BAD_SETTINGS) {
    await assert.rejects(site.start(setup), { name: "UserError", message });
  }
});

Deno.test("a settled installation is left alone, repaired when edited, and removed", async () => {
  await using site = await prepare();
  await site.start();
  await site.create({ auth: site.discovery() });
  await site.becomesHealthy();
  await site.announces("DeploymentAvailable", "RolloutComplete");
  const snapshot = async () => [await objectsOf(site), await configs.get("cluster", NEVER)];
  const settled = await snapshot();
  const [{ metadata: pod }] = await site.pods();
  const tenPasses = async () => {
    for (let count = 0; count < 10; count++) {
      const before = await passes("success");
      await site.report({ metadata: pod }, { message: crypto.randomUUID() });
      await eventually(async () => assert.ok(await passes("success") > before));
    }
  };
  site.faults.forget();
  await site.secret("unrelated");
  await tenPasses();
  assert.deepEqual([site.faults.writes(), site.issuer.requests.length], [[], 1]);
  await site.start();
  await tenPasses();
  assert.deepEqual(await snapshot(), settled);

  const content = (
    { metadata: { labels, ownerReferences }, rules, subjects, data, spec },
  ) => [
    labels,
    ownerReferences,
    rules,
    subjects,
    data,
    spec?.selector,
    spec?.replicas,
    spec?.template,
  ];
  const restored = () =>
    eventually(async () => {
      assert.deepEqual((await objectsOf(site)).map(content), settled[0].map(content));
    });
  const edits = [
    [ServiceAccount, { metadata: { labels: null, ownerReferences: null } }],
    [Role, { rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }] }],
    [RoleBinding, { subjects: [] }],
    [ConfigMap, { data: { "config.yaml": "{}" } }],
    [Service, { spec: { selector: { "app.kubernetes.io/name": "other" } } }],
    [Deployment, { spec: { replicas: 0 } }],
  ];
  for (const [kind, patch] of edits) {
    await site.api(kind).patch(nameOf(kind), patch, NEVER);
    await restored();
  }
  for (const kind of SIX) {
    await site.api(kind).delete(nameOf(kind), NEVER);
    await restored();
  }

  await configs.delete("cluster", NEVER);
  await eventually(async () => assert.deepEqual((await objectsOf(site)).filter(Boolean), []));
  assert.ok(await site.api(Secret).find("db", NEVER));
  assert.deepEqual(site.logs("error"), []);
});
