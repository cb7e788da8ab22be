/** A release's life on a cluster of its own. The test plays the kubelet, and runs the real command. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { NEVER } from "../../lib/base/signal.ts";
import { ConfigMap, Pod, Secret } from "../../lib/gen/builtin.ts";
import { CRDS } from "../../lib/gen/crds.ts";
import { freePort } from "../../lib/local/ports.ts";
import { kubeconfigOf } from "../support/accounts.ts";
import { ping, TestClient } from "../support/actors.ts";
import { CHART, helm, objectsIn } from "../support/chart.ts";
import { ownCluster } from "../support/cluster.ts";
import { runRollcall, startRollcall } from "../support/command.ts";
import { TestLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

const EXAMPLES = fileURLToPath(new URL("../../examples", import.meta.url));
const INDEX = "apps.kubernetes.io/pod-index";

/** Runs a component's newest pod as its spec says, with its listeners moved to loopback. */
async function runPod(lab, selector, port) {
  const { metadata, spec } = await eventually(async () => {
    const labelSelector = `app.kubernetes.io/component=${selector}`;
    const { items } = await lab.kube.api(Pod, lab.namespace).list({ labelSelector }, NEVER);
    return items.at(-1) ?? assert.fail(`no pod of ${selector}`);
  });
  const [{ args, env: variables }] = spec.containers;
  const env = {
    KUBECONFIG: await kubeconfigOf(lab.cluster, lab.namespace, spec.serviceAccountName),
  };
  for (const { name, value, valueFrom } of variables) {
    env[name] = value?.replace(/\$\((\w+)\)/g, (_, other) => env[other]) ??
      metadata.labels[/\['(.*)'\]/.exec(valueFrom.fieldRef.fieldPath)[1]];
  }
  const off = ["health-probe", "metrics", ...args[0] === "run" ? ["login", "dashboard"] : []];
  const listeners = off.map((name) => `--${name}-bind-address=0`);
  const grpc = [`--grpc-bind-address=127.0.0.1:${port}`, "--drain-timeout=1s"];
  const process = lab.use(startRollcall([...args, ...listeners, ...grpc], env));
  await process.waitFor(/"msg":"ready"/);
  return process;
}

Deno.test("a release of the packaged chart", async (t) => {
  await using cluster = await ownCluster({
    crds: false,
    apiServerFlags: ["--enable-admission-plugins=OwnerReferencesPermissionEnforcement"],
  });
  const { kubectl, kubeconfig } = cluster;
  await using lab = new TestLab(cluster, "lab");
  const folder = join(kubeconfig, "..");
  await helm(["package", CHART, "--version=1.2.3", "--app-version=1.2.3", "--destination", folder]);
  const chart = join(folder, "rollcall-1.2.3.tgz");
  const release = (verb, values, ...flags) =>
    helm([verb, "rollcall", ...values ? [chart] : [], "-n", "lab", ...flags], {
      kubeconfig,
      values,
    });
  const listed = async (kinds, ...flags) =>
    JSON.parse(await lab.kubectl("get", kinds, "-o", "json", ...flags)).items;
  const port = freePort();
  const endpoint = `127.0.0.1:${port}`;
  lab.replicas.push({ endpoint });
  const lasting = async () => [
    ...(await listed("crds,clients,exporters")).map(({ metadata }) => metadata.uid),
    ...(await lab.kube.api(Secret, "lab").list({ labelSelector: "owner!=helm" }, NEVER)).items
      .map(({ metadata, data }) => [metadata.uid, data]),
  ];
  let account;

  await t.step("installs with default values, and brings the CRDs of crds/", async () => {
    assert.match(
      await release("install", {}, "--create-namespace"),
      /rollcall-grpc\.lab\.svc:8082/,
    );
    assert.equal((await listed("crds")).length, CRDS.length);
    assert.deepEqual(
      objectsIn(await helm(["show", "crds", chart])),
      objectsIn(CRDS.join("\n---\n")),
    );
    const pods = await eventually(async () => {
      const pods = await listed("pods");
      assert.equal(pods.length, 2);
      return pods;
    });
    for (const { spec } of pods) assert.equal(spec.containers[0].image, "rollcall:1.2.3");
  });

  await t.step("takes every example", async () => {
    const files = readdirSync(EXAMPLES, { recursive: true }).filter((name) =>
      name.endsWith(".yaml")
    );
    assert.ok(files.some((name) => name.startsWith("lab/")));
    const flags = ["-n", await cluster.namespace(), "-R", "-f", EXAMPLES];
    const applied = await kubectl(["apply", "--server-side", "--validate=strict", ...flags]);
    assert.ok(applied.trim().split("\n").length >= files.length, applied);
  });

  let routerPort = 2;
  while (routerPort % 10 > 1) routerPort = freePort();
  const routed = {
    jumpstarter: { endpoint, replicas: 2 },
    router: { replicas: 2, endpoint: `127.0.0.1:${Math.floor(routerPort / 10)}{i}` },
    memgraph: { enabled: true },
    hyperfleet: { enabled: true },
  };
  // No kubelet ever reports a pod ready, so the old ones would stay.
  const replacePods = () => lab.kubectl("delete", "replicasets,pods", "--all", "--wait=false");

  await t.step(
    "upgrades to routers, and its pods carry a session on their own accounts",
    async () => {
      const stdin = await helm(["show", "crds", chart]);
      await kubectl(["apply", "--server-side", "--force-conflicts", "-f", "-"], { stdin });
      await release("upgrade", routed);
      await replacePods();
      const processes = await Promise.all([
        runPod(lab, "jumpstarter", port),
        runPod(lab, `router,${INDEX}=${routerPort % 10}`, routerPort),
      ]);
      const published = await lab.kube.api(ConfigMap, "lab").get(
        "jumpstarter-service-ca-cert",
        NEVER,
      );
      lab.ca = published.data["ca.crt"];
      await lab.kubectl("apply", "-f", join(EXAMPLES, "lab/policy.yaml"));
      account = await lab.enrol("Client", "dev", { team: "firmware" });
      {
        await using dev = await TestClient.connect(account);
        await using _board = await lab.exporter("a", { board: "rpi4" });
        const { id } = await dev.acquire("board=rpi4");
        assert.equal(await ping(await dev.tunnel(id)), "ping");
        await dev.release(id);
      }
      const flags = [
        `--kubeconfig=${kubeconfig}`,
        "-n",
        "lab",
        "--service-account=rollcall-jumpstarter",
      ];
      assert.match((await runRollcall(["doctor", ...flags])).stdout, /may run the controller/);
      for (const process of processes) {
        assert.ok((await process.stop()).success);
        assert.doesNotMatch(process.output, /forbidden/);
      }
    },
  );

  const before = await lasting();

  await t.step(
    "goes back to one pod, and uninstalls, without losing a resource or a key",
    async () => {
      await release("upgrade", { jumpstarter: { endpoint } });
      await release("uninstall");
      const kinds =
        "deployments,statefulsets,services,configmaps,roles,clusterroles,clusterrolebindings";
      assert.deepEqual(await listed(kinds, "-A", "-l", "app.kubernetes.io/name=rollcall"), []);
      assert.ok(before.length > CRDS.length + 6);
      assert.deepEqual(await lasting(), before);
    },
  );

  await t.step("installs again, and a saved configuration still works", async () => {
    await eventually(async () => assert.deepEqual(await listed("pods"), []));
    await release("install", { jumpstarter: { endpoint } });
    await runPod(lab, "jumpstarter", port);
    await using dev = await TestClient.connect(account);
    const { exporters } = await dev.api.listExporters({ parent: "namespaces/lab" });
    assert.equal(exporters.length, 1);
    assert.deepEqual(await lasting(), before);
  });
});
