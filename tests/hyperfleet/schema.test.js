import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { HyperFleetConfig } from "../../lib/gen/hyperfleet.ts";
import { PROFILES } from "../../lib/hyperfleet/model/profiles.ts";
import { testCluster } from "../support/cluster.ts";
import { holdHyperFleetConfig } from "../support/hyperfleet.ts";

const cluster = await testCluster();
const configs = cluster.kube.api(HyperFleetConfig);
const ON = { issuer: "https://issuer.test", audience: "fleet" };
const database = (name) => ({ database: { secretRef: { name } } });

function draft({ name = "cluster", bundle = "cloud-capi", ...api } = {}) {
  const spec = { bundle, api: { ...database("db"), auth: { enabled: false }, ...api } };
  return {
    apiVersion: HyperFleetConfig.apiVersion,
    kind: "HyperFleetConfig",
    metadata: { name },
    spec,
  };
}

/** Nothing is stored, so no operator acts on it. */
function dryRun(changes) {
  return cluster.kube.json({
    method: "POST",
    path: "/apis/hyperfleet.redhat.com/v1alpha1/hyperfleetconfigs?dryRun=All",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(draft(changes)),
    signal: NEVER,
  });
}

const REJECTED = [
  ["another name", { name: "second" }, /its name must be "cluster"/],
  ["an unknown bundle", { bundle: "edge" }, /spec\.bundle: Unsupported/],
  ["an unknown profile", { profile: "huge" }, /profile: Unsupported/],
  ["no auth", { auth: undefined }, /spec\.api\.auth: Required/],
  ["no database Secret", { database: {} }, /database\.secretRef: Required/],
  ["auth without an issuer", { auth: { audience: "fleet" } }, /issuer and audience are required/],
  ["auth without an audience", { auth: { issuer: ON.issuer } }, /issuer and audience are required/],
  ["an empty audience", { auth: { ...ON, audience: "" } }, /auth\.audience/],
  ["an http issuer", { auth: { ...ON, issuer: "http://issuer.test" } }, /https URL/],
  ["an issuer without a host", { auth: { ...ON, issuer: "https:///realm" } }, /https URL/],
  ["an issuer that is no URL", { auth: { ...ON, issuer: "issuer" } }, /https URL/],
  ["a bad issuer with auth off", { auth: { enabled: false, issuer: "https://:1" } }, /https URL/],
  ["a bad Secret name", database("Bad_Name"), /secretRef\.name/],
  ["a long Secret name", database("a".repeat(254)), /secretRef\.name/],
  ["a bad JWKS Secret name", { auth: { ...ON, jwkCertSecretRef: { name: "a/b" } } }, /Ref\.name/],
  ["tls without a Secret", { tls: {} }, /tls\.secretRef: Required/],
];
for (const [what, changes, message] of REJECTED) {
  Deno.test(`the schema rejects ${what}`, async () => {
    await assert.rejects(dryRun(changes), { code: 422, message });
  });
}

Deno.test("the schema fills in defaults, and takes every bundle and profile", async () => {
  await using _turn = await holdHyperFleetConfig(cluster);
  const { api } = (await dryRun({ auth: ON })).spec;
  assert.deepEqual([api.auth.enabled, api.profile], [true, "small"]);
  for (const bundle of ["cloud-capi", "onprem-agent"]) {
    for (const profile of Object.keys(PROFILES)) {
      const { spec } = await dryRun({ bundle, profile });
      assert.deepEqual(spec, draft({ bundle, profile }).spec);
    }
  }
});

Deno.test("there is one resource, and its bundle cannot change", async () => {
  await using _turn = await holdHyperFleetConfig(cluster);
  await configs.create(draft(), NEVER);
  await assert.rejects(configs.create(draft(), NEVER), { reason: "AlreadyExists" });
  const change = configs.patch("cluster", { spec: { bundle: "onprem-agent" } }, NEVER);
  await assert.rejects(change, /bundle is immutable/);
});

Deno.test("the API server accepts the examples", async () => {
  await using _turn = await holdHyperFleetConfig(cluster);
  const folder = `${import.meta.dirname}/../../examples/hyperfleet`;
  const output = await cluster.kubectl(["create", "--dry-run=server", "-o=name", "-f", folder]);
  assert.equal(output.match(/^hyperfleetconfig\./gm).length, 2);
});
