/** Other tests show that the chart's roles are enough. These show that they are in force. */
import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { Secret } from "../../lib/gen/builtin.ts";
import { Kube } from "../../lib/kube/client.ts";
import { connect } from "../../lib/kube/connect.ts";
import { chartAccount } from "../support/accounts.ts";
import { testCluster } from "../support/cluster.ts";
import { startLab } from "../support/lab.ts";
import { startOperator } from "../support/operator.ts";

const cluster = await testCluster();

const without = (verb, resource) => (rule) =>
  rule.resources.includes(resource)
    ? { ...rule, verbs: rule.verbs.filter((granted) => granted !== verb) }
    : rule;

const READS = { jumpstarter: "exporters", exportersets: "pods", memgraph: "statefulsets" };
for (const [controllers, resource] of Object.entries(READS)) {
  Deno.test(`${controllers} does not start once its role cannot list ${resource}`, async () => {
    const namespace = await cluster.namespace();
    const args = [`--watch-namespace=${namespace}`, "--grpc-bind-address=127.0.0.1:0"];
    const editRule = without("list", resource);
    await assert.rejects(startOperator({ cluster, namespace, controllers, args, editRule }), {
      message: new RegExp(`may not list ${resource} `),
    });
  });
}

Deno.test("a missing verb fails a test even where the operator carries on without it", async () => {
  const lab = await startLab({ editRule: without("delete", "leases") });
  await assert.rejects(
    lab[Symbol.asyncDispose](),
    /cannot delete resource "leases" in API group "coordination\.k8s\.io"/,
  );
});

Deno.test("a router reads its own key, and no token nor the key that signs tokens", async () => {
  await using lab = await startLab();
  await lab.enrol("Client", "dev");
  const { namespace } = lab;
  using connection = await connect(
    await chartAccount({ cluster, namespace, components: ["router"] }),
  );
  const secrets = new Kube(connection.transport).api(Secret, namespace);
  assert.ok((await secrets.get("jumpstarter-router-secret", NEVER)).data.key);
  for (const name of ["jumpstarter-controller-secret", "dev-client"]) {
    await assert.rejects(secrets.get(name, NEVER), { code: 403 });
  }
  await assert.rejects(secrets.list({}, NEVER), { code: 403 });
});
