import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { NEVER } from "../../lib/base/signal.ts";
import { MemgraphCluster } from "../../lib/gen/memgraph.ts";
import { testCluster } from "../support/cluster.ts";

const cluster = await testCluster();
const namespace = await cluster.namespace();
const api = cluster.kube.api(MemgraphCluster, namespace);
const create = (spec, name) =>
  api.create({ metadata: name ? { name } : { generateName: "db-" }, spec }, NEVER);
const data = (storage) => ({ storage: { data: storage } });
const flags = (data) => ({ flags: { data } });
const env = (name) => ({ extraEnv: { coordinators: [{ name, value: "1" }] } });

Deno.test("an empty spec gets every default", async () => {
  const claim = { libPVCSize: "10Gi", libStorageAccessMode: "ReadWriteOnce", fileLogging: true };
  assert.deepEqual((await create({})).spec, {
    coordinators: 3,
    dataInstances: 2,
    image: {
      repository: "docker.io/memgraph/memgraph",
      tag: "3.13.0-relwithdebinfo",
      pullPolicy: "IfNotPresent",
    },
    secrets: {
      name: "memgraph-secrets",
      licenseKey: "MEMGRAPH_ENTERPRISE_LICENSE",
      organizationKey: "MEMGRAPH_ORGANIZATION_NAME",
    },
    storage: { retentionPolicy: "Retain", coordinators: claim, data: claim },
    clusterDomain: "cluster.local",
    readinessProbe: { failureThreshold: 20, timeoutSeconds: 10, periodSeconds: 5 },
  });
});

const rejected = [
  ["one coordinator", { coordinators: 1 }, /greater than or equal to 3/],
  ["four coordinators", { coordinators: 4 }, /must be odd/],
  ["no data instance", { dataInstances: 0 }, /greater than or equal to 1/],
  ["a hundred data instances", { dataInstances: 100 }, /less than or equal to 99/],
  ["a tag in the repository", { image: { repository: "a/b:3" } }, /set image.tag/],
  ["a digest in the repository", { image: { repository: "a/b@sha256" } }, /digest/],
  ["a malformed tag", { image: { tag: "-x" } }, /image.tag/],
  ["equal Secret keys", { secrets: { licenseKey: "k", organizationKey: "k" } }, /must differ/],
  ["a size that is no quantity", data({ libPVCSize: "10GB" }), /such as 10Gi/],
  ["a size of zero", data({ libPVCSize: 0 }), /above zero/],
  ["a pinned flag", flags({ "bolt-port": "1" }), /the operator pins/],
  ["a pinned flag with underscores", flags({ coordinator_id: "1" }), /the operator pins/],
  ["the licence as a flag", flags({ license_key: "x" }), /belong in the Secret/],
  ["one flag in two spellings", flags({ "log-level": "A", log_level: "B" }), /appears twice/],
  ["a flag with leading dashes", flags({ "--log-level": "A" }), /without leading dashes/],
  ["a line break in a flag's name", flags({ "a\n--bolt-port": "1" }), /flag's name/],
  ["a line break in a flag's value", flags({ a: "1\n--bolt-port=1" }), /one line/],
  ["the licence as a variable", env("MEMGRAPH_ENTERPRISE_LICENSE"), /belongs in spec.secrets/],
  ["a variable that overrides HA flags", env("MEMGRAPH_COORDINATOR_ID"), /ignore its high-avail/],
  ["a field that is not supported", { tls: {} }, /unknown field "spec.tls"/],
  ["a name of 41 characters", {}, /at most 40/, "a".repeat(41)],
  ["a name that starts with a digit", {}, /starting with a letter/, "1db"],
  ["a name with a dot", {}, /letters, digits and hyphens/, "a.b"],
];
for (const [what, spec, message, name] of rejected) {
  Deno.test(`the schema rejects ${what}`, () => assert.rejects(create(spec, name), message));
}

const frozen = [
  ["a changed storage class", { libStorageClassName: "a" }, data({ libStorageClassName: "b" })],
  ["a removed storage class", { libStorageClassName: "a" }, { storage: null }],
  ["an empty storage class where there was none", {}, data({ libStorageClassName: "" })],
  ["a smaller claim", {}, data({ libPVCSize: "9Gi" })],
  ["a larger claim", {}, data({ libPVCSize: "11Gi" })],
  ["another access mode", {}, data({ libStorageAccessMode: "ReadWriteMany" })],
  ["another cluster domain", {}, { clusterDomain: "example.com" }],
];
for (const [what, storage, spec] of frozen) {
  Deno.test(`the schema rejects ${what}`, async () => {
    const { metadata } = await create(data(storage));
    await assert.rejects(api.patch(metadata.name, { spec }, NEVER), /cannot be (set, )?changed/);
  });
}

Deno.test("the schema accepts a registry's port, 128 flags and a respelled size", async () => {
  const many = Object.fromEntries(Array.from({ length: 128 }, (_, n) => [`flag-${n}`, "1"]));
  const name = "a".repeat(40);
  await create({ image: { repository: "example.com:5000/memgraph" }, ...flags(many) }, name);
  const { spec } = await api.patch(name, { spec: data({ libPVCSize: "10240Mi" }) }, NEVER);
  assert.equal(spec.storage.data.libPVCSize, "10240Mi");
});

Deno.test("the examples are valid", async () => {
  const folder = fileURLToPath(new URL("../../examples/memgraph", import.meta.url));
  const output = await cluster.kubectl([
    "apply",
    "-n",
    namespace,
    "--dry-run=server",
    "-f",
    folder,
  ]);
  assert.equal(output.match(/^memgraphcluster/gm).length, 2);
});
