import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseYaml } from "../../lib/base/yaml.ts";
import { appliedJwksUri } from "../../lib/hyperfleet/model/api-config.ts";
import { resolveBundle } from "../../lib/hyperfleet/model/bundles.ts";
import { renderHashed } from "../../lib/hyperfleet/model/hash.ts";

const [api] = resolveBundle("cloud-capi");
const ISSUER = "https://issuer.test";
const KEYS = "https://issuer.test/keys";
const DISCOVERED = { enabled: true, issuer: ISSUER, audience: "fleet" };
const FROM_SECRET = { ...DISCOVERED, jwkCertSecretRef: { name: "keys" } };
const OFF = { ...FROM_SECRET, enabled: false };
const TLS = { secretRef: { name: "cert" } };

function specOf(changes) {
  const database = { secretRef: { name: "db" } };
  return {
    bundle: "cloud-capi",
    api: { database, auth: DISCOVERED, profile: "small", ...changes },
  };
}

/** By kind, as they would be sent. */
function render(changes, { versions = { db: "1" }, ...inputs } = {}) {
  const all = { spec: specOf(changes), namespace: "fleet", jwksUri: KEYS, ...inputs };
  const manifests = renderHashed(api, all, new Map(Object.entries(versions)));
  return Object.fromEntries(JSON.parse(JSON.stringify(manifests)).map((m) => [m.kind, m]));
}

const configOf = ({ ConfigMap }) => parseYaml(ConfigMap.data["config.yaml"], "config.yaml").value;
const podOf = ({ Deployment }) => Deployment.spec.template.spec;
const hashOf = ({ Deployment }) =>
  Deployment.spec.template.metadata.annotations["hyperfleet.redhat.com/config-hash"];

const SIX = ["ServiceAccount", "Role", "RoleBinding", "ConfigMap", "Service", "Deployment"];
const SELECTOR = {
  "app.kubernetes.io/name": "hyperfleet-api",
  "app.kubernetes.io/instance": "cluster",
  "app.kubernetes.io/component": "api",
};

Deno.test("cloud-capi is the API with five entities, and onprem-agent is nothing yet", () => {
  assert.deepEqual(resolveBundle("cloud-capi").map(({ name }) => name), ["api"]);
  assert.equal(resolveBundle("onprem-agent"), undefined);
  const expected = `
    - { kind: Cluster, plural: clusters, spec_schema_name: ClusterSpec, require_spec_schema: true,
        required_adapters: [validation, dns, pullsecret, hypershift],
        name_min_len: 3, name_max_len: 53 }
    - { kind: NodePool, plural: nodepools, spec_schema_name: NodePoolSpec, require_spec_schema: true,
        required_adapters: [validation, hypershift], name_min_len: 3, name_max_len: 15,
        parent_kind: Cluster, on_parent_delete: cascade }
    - { kind: Channel, plural: channels, spec_schema_name: ChannelSpec }
    - { kind: Version, plural: versions, spec_schema_name: VersionSpec,
        parent_kind: Channel, on_parent_delete: restrict }
    - { kind: WifConfig, plural: wifconfigs, spec_schema_name: WifConfigSpec }`;
  assert.deepEqual(configOf(render()).entities, parseYaml(expected, "expected").value);
});

const issuerWith = (keys) => ({
  enabled: true,
  configs: [{ issuer_url: ISSUER, audience: "fleet", ...keys }],
});
const AUTH = [
  ["auth off", OFF, { enabled: false }, {}],
  ["discovery", DISCOVERED, issuerWith({ jwk_cert_url: KEYS }), {}],
  [
    "a JWKS Secret",
    FROM_SECRET,
    issuerWith({ jwk_cert_file: "/etc/hyperfleet-secrets/jwks/jwks.json" }),
    { jwks: "keys" },
  ],
];

for (const [mode, auth, jwt, jwksSecret] of AUTH) {
  for (const tls of [undefined, TLS]) {
    Deno.test(`the API renders six objects for ${mode}, ${tls ? "with" : "without"} TLS`, () => {
      const objects = render({ auth, tls });
      assert.deepEqual(Object.keys(objects), SIX);
      const { entities: _, ...config } = configOf(objects);
      const files = {
        enabled: true,
        cert_file: "/etc/hyperfleet-secrets/tls/tls.crt",
        key_file: "/etc/hyperfleet-secrets/tls/tls.key",
      };
      assert.deepEqual(config, {
        server: { host: "0.0.0.0", port: 8000, jwt, ...tls && { tls: files } },
        health: { host: "0.0.0.0", port: 8080 },
        metrics: { host: "0.0.0.0", port: 9090 },
      });
      const secrets = Object.entries({ database: "db", ...tls && { tls: "cert" }, ...jwksSecret });
      assert.deepEqual(api.secrets(specOf({ auth, tls })).map(Object.values), secrets);
      const { volumes, containers, initContainers } = podOf(objects);
      for (const { volumeMounts } of [...initContainers, ...containers]) {
        const mounted = volumeMounts.map(({ name, mountPath, readOnly = false }) => {
          const { secret, configMap, emptyDir } = volumes.find((volume) => volume.name === name);
          return [mountPath, secret?.secretName ?? configMap?.name ?? emptyDir, readOnly];
        });
        assert.deepEqual(mounted, [
          ["/etc/hyperfleet", "hyperfleet-api-config", true],
          ["/tmp", {}, false],
          ...secrets.map(([role, name]) => [`/etc/hyperfleet-secrets/${role}`, name, true]),
        ]);
        assert.equal(volumes.length, mounted.length);
      }
    });
  }
}

Deno.test("the objects are named, labelled and tied to one another", () => {
  const objects = render();
  const labels = {
    ...SELECTOR,
    "app.kubernetes.io/part-of": "hyperfleet",
    "app.kubernetes.io/managed-by": "rollcall",
  };
  for (const { kind, metadata } of Object.values(objects)) {
    const name = kind === "ConfigMap" ? "hyperfleet-api-config" : "hyperfleet-api";
    assert.deepEqual(metadata, { name, namespace: "fleet", labels });
  }
  const { Role, RoleBinding, Service, Deployment } = objects;
  assert.deepEqual(Role.rules, []);
  assert.deepEqual([RoleBinding.roleRef.kind, RoleBinding.roleRef.name], [
    "Role",
    "hyperfleet-api",
  ]);
  assert.deepEqual(RoleBinding.subjects, [
    { kind: "ServiceAccount", name: "hyperfleet-api", namespace: "fleet" },
  ]);
  assert.deepEqual(Service.spec, {
    type: "ClusterIP",
    selector: SELECTOR,
    ports: [["http", 8000], ["health", 8080], ["metrics", 9090]]
      .map(([name, port]) => ({ name, port, targetPort: name, protocol: "TCP" })),
  });
  assert.deepEqual(Deployment.spec.selector, { matchLabels: SELECTOR });
  assert.deepEqual(Deployment.spec.template.metadata.labels, labels);
  assert.deepEqual(Deployment.spec.strategy.rollingUpdate, { maxSurge: 1, maxUnavailable: 0 });
});

Deno.test("the pod migrates, then serves, with no privilege and only paths in its env", () => {
  const { initContainers: [migrate], containers: [serve], volumes: _, ...pod } = podOf(render());
  assert.deepEqual(pod, {
    serviceAccountName: "hyperfleet-api",
    automountServiceAccountToken: false,
    terminationGracePeriodSeconds: 70,
    securityContext: { runAsNonRoot: true },
  });
  const file = (name, key) => ({
    name: `HYPERFLEET_DATABASE_${name}_FILE`,
    value: `/etc/hyperfleet-secrets/database/db.${key}`,
  });
  const shared = {
    image: "quay.io/redhat-services-prod/hyperfleet-tenant/hyperfleet/hyperfleet-api:0.4.0",
    imagePullPolicy: "Always",
    workingDir: "/app",
    env: [
      { name: "HYPERFLEET_CONFIG", value: "/etc/hyperfleet/config.yaml" },
      file("HOST", "host"),
      file("PORT", "port"),
      file("NAME", "name"),
      file("USERNAME", "user"),
      file("PASSWORD", "password"),
    ],
    volumeMounts: serve.volumeMounts,
    resources: serve.resources,
    securityContext: {
      readOnlyRootFilesystem: true,
      allowPrivilegeEscalation: false,
      capabilities: { drop: ["ALL"] },
      seccompProfile: { type: "RuntimeDefault" },
    },
  };
  const probe = (path, initialDelaySeconds, periodSeconds, timeoutSeconds) => ({
    httpGet: { path, port: "health" },
    initialDelaySeconds,
    periodSeconds,
    timeoutSeconds,
    failureThreshold: 3,
  });
  const command = ["/app/hyperfleet-api", "migrate"];
  assert.deepEqual(migrate, { ...shared, name: "db-migrate", command });
  assert.deepEqual(serve, {
    ...shared,
    name: "hyperfleet-api",
    args: ["serve"],
    ports: [["http", 8000], ["health", 8080], ["metrics", 9090]]
      .map(([name, containerPort]) => ({ name, containerPort, protocol: "TCP" })),
    livenessProbe: probe("/healthz", 15, 20, 5),
    readinessProbe: probe("/readyz", 5, 5, 3),
  });
});

const PROFILES = [
  ["small", 1, "100m 128Mi 500m 512Mi"],
  ["medium", 2, "250m 256Mi 1 1Gi"],
  ["large", 3, "500m 512Mi 2 2Gi"],
];
for (const [profile, replicas, resources] of PROFILES) {
  Deno.test(`profile ${profile} runs ${replicas}, spread and budgeted if that is several`, () => {
    const objects = render({ profile });
    const { containers: [{ resources: { requests, limits } }], topologySpreadConstraints } = podOf(
      objects,
    );
    assert.equal(objects.Deployment.spec.replicas, replicas);
    assert.equal([requests.cpu, requests.memory, limits.cpu, limits.memory].join(" "), resources);
    const selector = replicas > 1 ? { matchLabels: SELECTOR } : undefined;
    assert.deepEqual(objects.PodDisruptionBudget?.spec.selector, selector);
    assert.deepEqual(topologySpreadConstraints?.[0].labelSelector, selector);
  });
}

Deno.test("any audience stays one value", async () => {
  const examples = [
    'a "b"\n  enabled: false\n# c',
    "on",
    " \n",
    "\ta\nb",
    "a\u2028b: c",
    "a\u0085b",
  ];
  const property = fc.property(fc.string({ unit: "binary", minLength: 1 }), (audience) => {
    const objects = render({ auth: { ...DISCOVERED, audience } });
    assert.deepEqual(configOf(objects).server.jwt, issuerWith({ jwk_cert_url: KEYS, audience }));
    // The API's reader takes these for line breaks, or refuses them.
    assert.doesNotMatch(objects.ConfigMap.data["config.yaml"], /[\x7f-\x9f\u2028\u2029]| \t/);
  });
  await fc.assert(property, { seed: 1, numRuns: 50, examples: examples.map((text) => [text]) });
});

const HASHES = [
  ["a rotated Secret", true, {}, { versions: { db: "2" } }],
  ["a Secret that vanishes", true, {}, { versions: {} }],
  ["another issuer", true, { auth: { ...DISCOVERED, issuer: "https://other.test" } }],
  ["a new jwks_uri", true, {}, { jwksUri: `${KEYS}/2` }],
  ["an unrelated Secret", false, {}, { versions: { db: "1", other: "7" } }],
  ["the same inputs", false],
];
for (const [what, changes, ...args] of HASHES) {
  Deno.test(`the config hash ${changes ? "changes" : "stays"} with ${what}`, () => {
    assert.match(hashOf(render(...args)), /^[\da-f]{64}$/);
    assert.equal(hashOf(render(...args)) !== hashOf(render()), changes);
  });
}

Deno.test("the config hash tells roles apart, and ignores a JWKS Secret while auth is off", () => {
  const hash = (changes, versions) => hashOf(render(changes, { versions }));
  const [secure, open] = [{ tls: TLS }, { auth: OFF }];
  assert.notEqual(hash(secure, { db: "1", cert: "23" }), hash(secure, { db: "23", cert: "1" }));
  assert.equal(hash(open, { db: "1", keys: "2" }), hash(open, { db: "1" }));
});

Deno.test("a discovered URL is recovered only from a sound ConfigMap for the same issuer", () => {
  assert.equal(appliedJwksUri(render().ConfigMap, ISSUER), KEYS);
  assert.equal(appliedJwksUri(render().ConfigMap, "https://other.test"), undefined);
  const useless = [
    undefined,
    render({ auth: FROM_SECRET }).ConfigMap,
    render({}, { jwksUri: "http://issuer.test/keys" }).ConfigMap,
    ...["", "a: [", "server: 1"].map((text) => ({ data: { "config.yaml": text } })),
  ];
  for (const configMap of useless) assert.equal(appliedJwksUri(configMap, ISSUER), undefined);
});
