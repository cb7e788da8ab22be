import assert from "node:assert/strict";
import { runToEnd } from "../../lib/base/process.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { flagFile, podTemplate } from "../../lib/memgraph/model/template.ts";

const aCluster = (spec) => ({
  metadata: { name: "db", namespace: "ns" },
  spec: {
    image: {},
    secrets: {},
    clusterDomain: "cluster.local",
    storage: { coordinators: { fileLogging: true }, data: { fileLogging: false } },
    ...spec,
  },
});
const dataPod = (spec) => podTemplate(aCluster(spec), "data");
const everyPod = { "app.kubernetes.io/name": "memgraph", "app.kubernetes.io/instance": "db" };
const dataPods = { ...everyPod, "app.kubernetes.io/component": "data" };

Deno.test("a coordinator's wrapper passes its flags on, and adds its id and host", async () => {
  const [{ command, args }] = podTemplate(aCluster(), "coordinators").spec.containers;
  const [shell, ...rest] = command
    .map((word) => word.replace("/usr/lib/memgraph/memgraph", "printf '%s\\n'"));
  const env = { POD_NAME: "db-coordinator-12" };
  const { stdout } = await runToEnd(shell, [...rest, ...args], { env }, NEVER);
  assert.deepEqual(stdout.trim().split("\n"), [
    "--flag-file=/etc/memgraph-flags/memgraph.flags",
    "--bolt-port=7687",
    "--management-port=10000",
    "--metrics-port=9091",
    "--metrics-format=OpenMetrics",
    "--data-directory=/var/lib/memgraph/mg_data",
    "--log-file=/var/lib/memgraph/logs/memgraph.log",
    "--coordinator-port=12000",
    "--coordinator-id=12",
    "--coordinator-hostname=db-coordinator-12.db-coordinator.ns.svc.cluster.local",
  ]);
});

Deno.test("without file logging the log file is empty, not left out", () => {
  assert.equal(dataPod().spec.containers[0].args.at(-1), "--log-file=");
});

Deno.test("flags are merged over the defaults, sorted, and change only their role's pods", () => {
  const cluster = aCluster({
    flags: { data: { "log-level": "TRACE", "bolt-num-workers": "$(x) y" } },
  });
  assert.equal(
    flagFile(cluster, "data"),
    "--also_log_to_stderr=true\n--bolt_num_workers=$(x) y\n--log_level=TRACE\n--log_retention_days=35\n",
  );
  assert.notDeepEqual(podTemplate(cluster, "data"), dataPod());
  assert.deepEqual(podTemplate(cluster, "coordinators"), podTemplate(aCluster(), "coordinators"));
});

Deno.test("a variable's value cannot refer to the licence", () => {
  const extraEnv = { data: [{ name: "A", value: "$(MEMGRAPH_ENTERPRISE_LICENSE)" }] };
  const { value } = dataPod({ extraEnv }).spec.containers[0].env.at(-1);
  assert.equal(value, "$$(MEMGRAPH_ENTERPRISE_LICENSE)");
});

Deno.test("the operator's labels win a clash", () => {
  const podLabels = { team: "a", "app.kubernetes.io/name": "x", "memgraph.com/role": "main" };
  assert.deepEqual(dataPod({ labels: { data: { podLabels } } }).metadata.labels, {
    ...dataPods,
    team: "a",
    "app.kubernetes.io/managed-by": "rollcall",
  });
});

Deno.test("a given security context replaces the image's account", () => {
  assert.deepEqual(dataPod({ securityContext: { fsGroup: 5 } }).spec.securityContext, {
    fsGroup: 5,
    runAsNonRoot: true,
    seccompProfile: { type: "RuntimeDefault" },
  });
});

Deno.test("anti-affinity is absent unless asked for, and the user's terms follow ours", () => {
  const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  const theirs = { topologyKey: "rack" };
  const ours = (matchLabels) => ({ labelSelector: { matchLabels }, topologyKey: "zone" });
  const rules = (type, scope) =>
    dataPod({
      scheduling: {
        podAntiAffinity: { type, scope, topologyKey: "zone" },
        data: { podAntiAffinity: { [REQUIRED]: [theirs] } },
      },
    }).spec.affinity.podAntiAffinity;
  assert.equal(dataPod().spec.affinity, undefined);
  assert.deepEqual(rules("required", "cluster"), { [REQUIRED]: [ours(everyPod), theirs] });
  assert.deepEqual(rules("preferred", "role"), {
    [REQUIRED]: [theirs],
    preferredDuringSchedulingIgnoredDuringExecution: [{
      weight: 100,
      podAffinityTerm: ours(dataPods),
    }],
  });
});

Deno.test("a spread constraint without a selector counts the role's pods", () => {
  const topologySpreadConstraints = [{}, { labelSelector: {} }];
  const { spec } = dataPod({ scheduling: { data: { topologySpreadConstraints } } });
  assert.deepEqual(spec.topologySpreadConstraints, [
    { labelSelector: { matchLabels: dataPods } },
    { labelSelector: {} },
  ]);
});
