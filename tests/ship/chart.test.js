/** What `helm template` renders, and what it refuses. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { NEVER } from "../../lib/base/signal.ts";
import { parseYaml } from "../../lib/base/yaml.ts";
import { Namespace, Pod, ServiceAccount } from "../../lib/gen/builtin.ts";
import { parseConfig } from "../../lib/jumpstarter/config/parse.ts";
import { CHART, helm, objectsIn } from "../support/chart.ts";
import { testCluster } from "../support/cluster.ts";

async function render(values, { namespace = "lab", apis = [] } = {}) {
  const flags = apis.map((api) => `--api-versions=${api}`);
  const text = await helm(["template", "rollcall", CHART, "-n", namespace, ...flags], { values });
  const objects = objectsIn(text);
  const all = (kind) => objects.filter((object) => object.kind === kind);
  const one = (kind, name) => all(kind).find(({ metadata }) => metadata.name === name);
  const workload = (name) =>
    one(name === "router" ? "StatefulSet" : "Deployment", `rollcall-${name}`);
  const pod = (name) => workload(name).spec.template.spec;
  const env = (name) =>
    Object.fromEntries(pod(name).containers[0].env.map((v) => [v.name, v.value ?? v.valueFrom]));
  return { text, objects, all, one, workload, pod, env };
}

async function configOf(chart) {
  const { data } = chart.one("ConfigMap", "jumpstarter-controller");
  const { config, warnings } = await parseConfig(data, "the chart");
  assert.deepEqual(warnings, []);
  return config;
}

const domain = "lab.example.com";
const router = { replicas: 2 };
const gateway = { parentRefs: [{ name: "tls" }], loginParentRefs: [{ name: "https" }] };

Deno.test("by default one pod is controller and router, and no right leaves the namespace", async () => {
  const chart = await render({});
  assert.deepEqual(chart.workload("jumpstarter").spec.strategy, { type: "Recreate" });
  assert.equal(chart.env("jumpstarter").GRPC_ENDPOINT, "rollcall-grpc.lab.svc:8082");
  assert.deepEqual((await configOf(chart)).routers, []);
  assert.deepEqual(chart.objects.filter(({ metadata }) => metadata.namespace !== "lab"), []);
  assert.deepEqual([...chart.all("Secret"), ...chart.all("PodDisruptionBudget")], []);
});

for (const name of ["jumpstarter", "exportersets", "memgraph", "hyperfleet"]) {
  Deno.test(`${name} can be the only controller`, async () => {
    const off = { enabled: false };
    const chart = await render({ jumpstarter: off, exportersets: off, [name]: { enabled: true } });
    const names = (kind) => chart.all(kind).map(({ metadata }) => metadata.name);
    assert.deepEqual(names("Deployment"), [`rollcall-${name}`]);
    assert.deepEqual(names("ServiceAccount"), [chart.pod(name).serviceAccountName]);
    assert.deepEqual(chart.pod(name).containers[0].args.slice(0, 2), [
      "run",
      `--controllers=${name}`,
    ]);
    assert.equal(names("ConfigMap").length, name === "jumpstarter" ? 1 : 0);
  });
}

Deno.test("each router has one pod at its address, reachable while it drains", async () => {
  const chart = await render({
    jumpstarter: {
      replicas: 2,
      config: { limits: { burst: 2000000 }, hiddenLabels: { keys: ["on"] } },
    },
    router: { ...router, labels: [{ site: "no" }] },
  });
  const { routers, limits } = await configOf(chart);
  assert.equal(limits.burst, 2000000);
  assert.deepEqual(routers[0].labels, { site: "no" });
  for (const i of [0, 1]) {
    const { spec } = chart.one("Service", `rollcall-router-${i}`);
    assert.equal(spec.selector["statefulset.kubernetes.io/pod-name"], `rollcall-router-${i}`);
    assert.equal(spec.publishNotReadyAddresses, true);
    assert.equal(routers[i].endpoint, `rollcall-router-${i}.lab.svc:8083`);
  }
  for (const [name, seconds] of [["router", 600], ["jumpstarter", 20]]) {
    const { terminationGracePeriodSeconds: grace, containers: [{ args, lifecycle }] } = chart.pod(
      name,
    );
    assert.ok(args.includes(`--drain-timeout=${seconds}s`));
    assert.ok(grace > seconds + (lifecycle?.preStop.sleep.seconds ?? 0));
    assert.equal(chart.one("PodDisruptionBudget", `rollcall-${name}`).spec.maxUnavailable, 1);
  }
  assert.ok(chart.pod("jumpstarter").containers[0].lifecycle.preStop.sleep.seconds > 0);
  assert.equal(chart.workload("jumpstarter").spec.strategy.rollingUpdate.maxUnavailable, 0);
});

const routeOf = {
  Ingress: ({ metadata, spec: { rules: [{ host, http }] } }) => [
    host,
    http.paths[0].backend.service.name,
    metadata.annotations?.["nginx.ingress.kubernetes.io/ssl-passthrough"] === "true",
  ],
  Route: ({ spec }) => [spec.host, spec.to.name, spec.tls.termination === "passthrough"],
  TLSRoute: ({ spec }) => [spec.hostnames[0], spec.rules[0].backendRefs[0].name, true],
  HTTPRoute: ({ spec }) => [spec.hostnames[0], spec.rules[0].backendRefs[0].name, false],
};

const exposures = [
  ["a domain", {}, [], ["Ingress"], [443, 443, 443]],
  ["a domain on OpenShift", {}, ["route.openshift.io/v1"], ["Route"], [443, 443, 443]],
  ["Gateway", { type: "Gateway", gateway }, [], ["TLSRoute", "HTTPRoute"], [443, 443, 443]],
  ["LoadBalancer", { type: "LoadBalancer" }, [], [], [8082, 8083, 8083]],
  ["NodePort", { type: "NodePort" }, [], [], [30010, 30020, 30021]],
];
for (const [what, expose, apis, kinds, ports] of exposures) {
  Deno.test(`with ${what}, each address that is handed out leads to its Service`, async () => {
    const chart = await render({ router, expose: { domain, ...expose } }, { apis });
    const labels = ["grpc", "router-0", "router-1"];
    const routers = (await configOf(chart)).routers.map(({ endpoint }) => endpoint);
    assert.deepEqual(
      [chart.env("jumpstarter").GRPC_ENDPOINT, ...routers],
      labels.map((label, at) => `${label}.${domain}:${ports[at]}`),
    );
    assert.equal(
      chart.env("router").GRPC_ROUTER_ENDPOINT.replaceAll("$(ROUTER_INDEX)", 1),
      routers[1],
    );
    const routes = Object.entries(routeOf).flatMap(([kind, read]) => chart.all(kind).map(read));
    const routed = kinds.length > 0 ? [...labels, "login"] : [];
    assert.deepEqual(
      routes.sort(),
      routed.sort().map((label) => [`${label}.${domain}`, `rollcall-${label}`, label !== "login"]),
    );
    assert.deepEqual(Object.keys(routeOf).filter((kind) => chart.all(kind).length > 0), kinds);
    if (kinds.length > 0) return;
    const services = labels.map((label) => chart.one("Service", `rollcall-${label}`).spec);
    assert.deepEqual(
      services.map(({ type, ports: [{ port, nodePort }] }) => [type, nodePort ?? port]),
      ports.map((port) => [expose.type, port]),
    );
    assert.equal(chart.one("Service", "rollcall-login").spec.type, undefined);
  });
}

Deno.test("cert-manager's certificate covers every host, and routers lose the authority", async () => {
  const issuerRef = { kind: "ClusterIssuer", name: "public" };
  const outside = await render({
    router,
    jumpstarter: { endpoint: "192.0.2.1:8082" },
    expose: { domain, type: "LoadBalancer" },
    tls: { certManager: { enabled: true, issuerRef } },
  });
  const [{ spec }, ...others] = [...outside.all("Certificate"), ...outside.all("Issuer")];
  assert.deepEqual(
    [spec.dnsNames, spec.ipAddresses, spec.issuerRef, others],
    [[`router-0.${domain}`, `router-1.${domain}`], ["192.0.2.1"], issuerRef, []],
  );
  for (const name of ["jumpstarter", "router"]) {
    assert.equal(outside.pod(name).volumes.at(-1).secret.secretName, spec.secretName);
    assert.equal(outside.env(name).EXTERNAL_CERT_PEM, "/tls/tls.crt");
  }
  assert.doesNotMatch(JSON.stringify(outside.one("Role", "rollcall-router")), /rollcall-ca/);

  const own = await render({ tls: { certManager: { enabled: true } } });
  const issuer = own.one("Issuer", own.one("Certificate", "rollcall-serving").spec.issuerRef.name);
  const authority = own.one("Certificate", issuer.spec.ca.secretName);
  assert.equal(authority.metadata.annotations["helm.sh/resource-policy"], "keep");
  assert.ok(own.one("Issuer", authority.spec.issuerRef.name).spec.selfSigned);
  assert.equal(own.env("jumpstarter").CA_BUNDLE_PEM.secretKeyRef.name, "rollcall-serving");
});

Deno.test("the alerts and the Grafana dashboard arrive unchanged", async () => {
  const on = { enabled: true, labels: { release: "prometheus" } };
  const chart = await render({
    metrics: { serviceMonitor: on, prometheusRule: on, grafanaDashboard: on },
  });
  const file = (name) => Deno.readTextFile(join(CHART, "files", name));
  const [rule, monitor, map, service] = ["PrometheusRule", "ServiceMonitor", "ConfigMap", "Service"]
    .map((kind) => chart.one(kind, "rollcall-metrics"));
  assert.deepEqual(rule.spec, parseYaml(await file("alerts.yaml"), "alerts.yaml").value);
  assert.equal(map.data["rollcall.json"], await file("grafana.json"));
  assert.partialDeepStrictEqual(service.metadata.labels, monitor.spec.selector.matchLabels);
  assert.equal(monitor.spec.endpoints[0].port, service.spec.ports[0].name);
  for (const { metadata } of [rule, monitor, map]) {
    assert.equal(metadata.labels.release, "prometheus");
  }
});

Deno.test("the API server takes every object, and every pod under restricted security", async () => {
  const { kube, kubectl, namespace: fresh } = await testCluster();
  const namespace = await fresh();
  const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
  await kube.api(Namespace).patch(namespace, { metadata: { labels } }, NEVER);
  const digest = `sha256:${"0".repeat(64)}`;
  const chart = await render({
    image: { digest, pullSecrets: ["registry"] },
    jumpstarter: { replicas: 2, nodeSelector: { pool: "lab" } },
    router,
    memgraph: { enabled: true },
    hyperfleet: { enabled: true, extraArgs: ["--hyperfleet-issuer-allow=10.0.0.0/8"] },
    pods: {
      nodeSelector: { zone: "a" },
      podLabels: { "team": "true", "app.kubernetes.io/name": "other" },
      podAnnotations: { note: 'a: "b"\n{{ c }}' },
      tolerations: [{ operator: "Exists" }],
      extraEnv: [{ name: "NO_PROXY", value: "*" }],
      extraVolumes: [{ name: "more", emptyDir: {} }],
      extraVolumeMounts: [{ name: "more", mountPath: "/more" }],
    },
    expose: { domain, ingress: { className: "nginx", loginTlsSecret: "login" } },
    tls: { existingSecret: "serving" },
  }, { namespace });
  await kubectl(["create", "--dry-run=server", "--validate=strict", "-f", "-"], {
    stdin: chart.text,
  });
  assert.deepEqual(chart.pod("jumpstarter").nodeSelector, { pool: "lab" });
  assert.deepEqual(chart.pod("router").nodeSelector, { zone: "a" });
  const workloads = [...chart.all("Deployment"), ...chart.all("StatefulSet")];
  assert.equal(workloads.length, 5);
  for (const { metadata: { name }, spec: { template: { spec } } } of workloads) {
    await kube.api(ServiceAccount, namespace).create({ metadata: { name } }, NEVER);
    const pod = await kube.api(Pod, namespace).create({ metadata: { name }, spec }, NEVER);
    const [{ image, securityContext }] = pod.spec.containers;
    assert.deepEqual([image, securityContext.readOnlyRootFilesystem], [`rollcall@${digest}`, true]);
  }
});

const mistakes = [
  [
    { jumpstarter: { replicas: 2 } },
    /more than one controller needs routers; set router\.replicas/,
  ],
  [
    { jumpstarter: { enabled: false }, exportersets: { enabled: false } },
    /Every controller is off/,
  ],
  [{ jumpstarter: { enabled: false }, router }, /Routers serve a lab/],
  [{ router: { ...router, endpoint: "r.test:443" } }, /put \{i\} in router\.endpoint/],
  [{ router: { ...router, endpoint: "r.test:44{i}" }, expose: { domain } }, /would share r\.test;/],
  [{ router, jumpstarter: { endpoint: "lab.test:443" } }, /must reach the routers too/],
  [{ router: { labels: [{ site: "a" }] } }, /more entries than there are routers/],
  [{ jumpstarter: { endpoint: "https://lab.test" } }, /jumpstarter\.endpoint must be host:port/],
  [{ router: { ...router, endpoint: "r.test:9999{i}" } }, /router\.endpoint must be host:port/],
  [{ jumpstarter: { endpoint: "192.0.2.1:443" }, expose: { domain } }, /routes by host name/],
  [{ jumpstarter: { existingConfigMap: true, config: { grpc: {} } } }, /leaves .* unused/],
  [{ expose: { domain: "https://lab.test" } }, /expose\.domain must be a lower-case name/],
  [{ expose: { type: "Ingress" } }, /needs the address that users dial/],
  [{ expose: { type: "Gateway", domain } }, /name it in expose\.gateway\.parentRefs/],
  [{ router, expose: { type: "NodePort", domain, nodePorts: { routers: 30011 } } }, /in 0, and/],
  [{ router, expose: { type: "NodePort", domain, nodePorts: { grpc: 30021 } } }, /node port 30021/],
  [{ tls: { existingSecret: "mine", certManager: { enabled: true } } }, /can have one source/],
  [{ metrics: { enabled: false, serviceMonitor: { enabled: true } } }, /set metrics\.enabled/],
  [{ fullnameOverride: "1lab" }, /must start with a letter/],
  [{ jumpstarter: { replica: 2 } }, /jumpstarter.*'?replica'? .*not allowed/],
  [{ router: { replicas: "two" } }, /router.replicas.*integer/],
  [{ expose: { type: "ingress" } }, /expose.type.*one of.*Ingress/],
];
for (const [values, message] of mistakes) {
  Deno.test(`${JSON.stringify(values)} is refused with its cause`, async () => {
    await assert.rejects(render(values), { message });
  });
}
