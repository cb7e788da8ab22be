import assert from "node:assert/strict";
import { dirname } from "node:path";
import { CRDS } from "../../lib/gen/crds.ts";
import { ownCluster, testCluster } from "../support/cluster.ts";
import { descendantsOf, survivors } from "../support/processes.ts";
import { eventually } from "../support/wait.ts";

Deno.test("the tests' cluster serves every CRD, enforces RBAC and collects garbage", async () => {
  const { kubectl, namespace } = await testCluster();
  const served = await kubectl(["get", "crds", "-o", "name"]);
  for (const crd of CRDS) assert.ok(served.includes(crd.match(/^ {2}name: (.*)$/m)[1]));

  const scope = ["-n", await namespace()];
  await kubectl([...scope, "create", "serviceaccount", "tester"]);
  const token = (await kubectl([...scope, "create", "token", "tester"])).trim();
  await assert.rejects(kubectl([...scope, "--token", token, "get", "secrets"]), /Forbidden/);

  await kubectl([...scope, "create", "deployment", "web", "--image=web"]);
  const pods = () => kubectl([...scope, "get", "pods", "-o", "name"]);
  await eventually(async () => assert.match(await pods(), /^pod\/web-/));
  await kubectl([...scope, "delete", "deployment", "web"]);
  await eventually(async () => assert.equal(await pods(), ""));
});

Deno.test("a private cluster's API server stops and starts again with its data", async () => {
  await using cluster = await ownCluster({ controllerManager: false, crds: false });
  const programs = (await descendantsOf(Deno.pid))
    .filter(({ command }) => command.includes(`--secure-port=${new URL(cluster.server).port}`));
  assert.equal(programs.length, 1);
  assert.equal((await Deno.stat(dirname(cluster.kubeconfig))).mode & 0o777, 0o700);

  const get = ["get", "namespace", await cluster.namespace()];
  await cluster.stopApiServer();
  assert.deepEqual(await survivors(programs), []);
  await cluster.startApiServer();
  assert.match(await cluster.kubectl(get), /Active/);
  assert.equal(cluster.failed.aborted, false);
});
