/** An operator, a namespace and an issuer for one test, which plays the user and the kubelet. */
import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { ConfigMap, Deployment, KubeEvent, Pod, Secret } from "../../lib/gen/builtin.ts";
import { HyperFleetConfig } from "../../lib/gen/hyperfleet.ts";
import { ignoreNotFound } from "../../lib/kube/errors.ts";
import { testCluster } from "../support/cluster.ts";
import { Faults } from "../support/faults.ts";
import { holdHyperFleetConfig } from "../support/hyperfleet.ts";
import { logs, startOperator } from "../support/operator.ts";
import { eventually } from "../support/wait.ts";
import { authority, startIssuer } from "./issuer.js";

export const cluster = await testCluster();
export const configs = cluster.kube.api(HyperFleetConfig);
export const API = "hyperfleet-api";

/** Available, Progressing and Degraded, by reason. */
export const INSTALLING = ["DeploymentUnavailable", "RolloutInProgress", "AsExpected"];
export const SURGING = ["DeploymentAvailable", "RolloutInProgress", "AsExpected"];
export const HEALTHY = ["DeploymentAvailable", "RolloutComplete", "AsExpected"];

export const reasons = (status) =>
  ["Available", "Progressing", "Degraded"]
    .map((type) => status?.conditions?.find((condition) => condition.type === type)?.reason);
export const messageOf = (status, type) => status.conditions.find((c) => c.type === type).message;
export const ready = (status) => ({ phase: "Running", conditions: [{ type: "Ready", status }] });

/** Makes the Secrets and leaves the operator stopped. */
export async function prepare({ secrets = ["db"] } = {}) {
  await using stack = new AsyncDisposableStack();
  stack.use(await holdHyperFleetConfig(cluster));
  const namespace = await cluster.namespace();
  const issuer = stack.use(await startIssuer());
  const ca = await Deno.makeTempFile();
  stack.defer(() => Deno.remove(ca));
  await Deno.writeTextFile(ca, `\ufeff# The issuer's\n${authority.cert}`.replaceAll("\n", "\r\n"));
  const api = (kind) => cluster.kube.api(kind, namespace);
  const faults = new Faults();
  const firstLine = logs.length;
  let operator;
  stack.defer(() => operator?.stop());

  const site = {
    namespace,
    issuer,
    faults,
    api,
    setup: ({ args = [], ...more } = {}) => ({
      cluster,
      namespace,
      controllers: "hyperfleet",
      wrapTransport: faults.wrap,
      args: ["--hyperfleet-issuer-allow=127.0.0.1", `--hyperfleet-issuer-ca=${ca}`, ...args],
      ...more,
    }),
    /** Starts the operator, in place of any that runs. */
    async start(more) {
      await operator?.stop();
      operator = await startOperator(site.setup(more));
    },
    stop: () => operator.stop(),
    create({ bundle = "cloud-capi", ...changes } = {}) {
      const api = { database: { secretRef: { name: "db" } }, auth: { enabled: false }, ...changes };
      return configs.create({ metadata: { name: "cluster" }, spec: { bundle, api } }, NEVER);
    },
    edit: (api) => configs.patch("cluster", { spec: { api } }, NEVER),
    discovery: (path = "") => ({ enabled: true, issuer: issuer.url + path, audience: "fleet" }),
    /** Creates or rotates. */
    secret: (name) =>
      api(Secret).apply({ metadata: { name }, stringData: { key: crypto.randomUUID() } }, NEVER),
    /** Waits for these reasons, and for the check to pass; answers the status. */
    reaches: (expected, check) =>
      eventually(async () => {
        const { status } = await configs.get("cluster", NEVER);
        assert.deepEqual(reasons(status), expected);
        await check?.(status);
        return status;
      }),
    async hash() {
      const { template } = (await api(Deployment).get(API, NEVER)).spec;
      return template.metadata.annotations["hyperfleet.redhat.com/config-hash"];
    },
    /** Makes a change, and waits for the pods to be rolled. */
    async rolls(change) {
      const before = await site.hash();
      await change();
      await eventually(async () => assert.notEqual(await site.hash(), before));
    },
    config: async () => (await api(ConfigMap).get(`${API}-config`, NEVER)).data["config.yaml"],
    pods: async () => (await api(Pod).list({}, NEVER)).items,
    report: ({ metadata }, status) => api(Pod).patchStatus(metadata.name, { status }, NEVER),
    /** Waits for a pod that has never reported. */
    newPod: () =>
      eventually(async () => {
        const fresh = ({ status }) => !status.conditions && !status.initContainerStatuses;
        return (await site.pods()).find(fresh) ?? assert.fail("no new pod");
      }),
    /** Readies pods as they come, until the current generation is live. */
    becomesHealthy: () =>
      eventually(async () => {
        for (const pod of await site.pods()) {
          await site.report(pod, ready("True")).catch(ignoreNotFound);
        }
        const { metadata, status } = await configs.get("cluster", NEVER);
        assert.deepEqual(reasons(status), HEALTHY);
        assert.equal(status.observedGeneration, metadata.generation);
        return status;
      }),
    async events() {
      const { uid } = (await configs.get("cluster", NEVER)).metadata;
      const query = { fieldSelector: `involvedObject.uid=${uid}` };
      return (await cluster.kube.api(KubeEvent, "default").list(query, NEVER)).items;
    },
    announces: (...expected) =>
      eventually(async () => {
        const seen = (await site.events()).map(({ reason }) => reason);
        assert.deepEqual(expected.filter((reason) => !seen.includes(reason)), []);
      }),
    logs: (level) =>
      logs.slice(firstLine).map((line) => JSON.parse(line))
        .filter((line) => !level || line.level === level),
  };
  for (const name of secrets) await site.secret(name);
  const owned = stack.move();
  return Object.assign(site, { [Symbol.asyncDispose]: () => owned.disposeAsync() });
}
