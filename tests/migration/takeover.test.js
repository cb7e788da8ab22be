import assert from "node:assert/strict";
import { HOUR, MINUTE } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { formatMicroTime, formatTime } from "../../lib/base/time.ts";
import { CoordinationLease } from "../../lib/gen/builtin.ts";
import { ownedBy } from "../../lib/kube/meta.ts";
import { freePort } from "../../lib/local/ports.ts";
import { accountOf, ping, TestClient, TestExporter } from "../support/actors.ts";
import { startRollcall } from "../support/command.ts";
import { CONTROLLER_KEY, issueAsGo } from "../support/go-lab.js";
import { Site } from "../support/identity.ts";
import { TestLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

const LOCK = "a38b78e7.jumpstarter.dev";

/** As the Go controller's installer writes it. */
const CONFIG = `authentication:
  internal:
    prefix: 'internal:'
    tokenLifetime: 43800h0m0s
  jwt: []
  k8s: {}
deprecatedLabels: {}
grpc:
  keepalive:
    minTime: 1s
    permitWithoutStream: true
hiddenLabels: {}
leasePolicy: {}
provisioning:
  enabled: false
`;

/** A client that has held exporter `a` for ten minutes. */
async function storeAsGo(site, lab) {
  const begun = formatTime(Date.now() - 10 * MINUTE);
  const holds = (type, reason, message = "") => (
    { type, status: "True", reason, message, observedGeneration: 1, lastTransitionTime: begun }
  );
  await site.configure(CONFIG, { router: "{}\n" });
  const labels = { board: "mock" };
  const exporter = await lab.exporters.create({ metadata: { name: "a", labels }, spec: {} }, NEVER);
  const tokens = {
    Client: await issueAsGo(site, await site.addClient("dev")),
    Exporter: await issueAsGo(site, exporter, {
      status: {
        conditions: [holds("Registered", "Register"), holds("Online", "Seen")],
        devices: [{ uuid: crypto.randomUUID(), labels: { "jumpstarter.dev/name": "power" } }],
        exporterStatus: "LeaseReady",
        lastSeen: formatTime(Date.now()),
        leaseRef: { name: "running" },
      },
    }),
  };
  await lab.leases.create({
    metadata: { name: "running", labels, ownerReferences: [ownedBy(exporter)] },
    spec: { clientRef: { name: "dev" }, duration: "1h0m0s", selector: { matchLabels: labels } },
  }, NEVER);
  await lab.leases.patchStatus("running", {
    status: {
      beginTime: begun,
      conditions: [holds("Ready", "Ready", "An exporter has been acquired for the client")],
      ended: false,
      exporterRef: { name: "a" },
    },
  }, NEVER);
  return { tokens, begun };
}

/** A kubeconfig with no more rights than the Go controller's installer grants. */
async function goAccount(lab) {
  const kinds = ["clients", "exporters", "leases", "exporteraccesspolicies"];
  const [read, write] = [["get", "list", "watch"], ["create", "update", "patch", "delete"]];
  const rules = [
    ["", ["configmaps"], read],
    ["", ["secrets"], [...read, ...write]],
    ["", ["events"], ["create", "patch"]],
    ["jumpstarter.dev", kinds, [...read, ...write]],
    ["jumpstarter.dev", kinds.map((kind) => `${kind}/status`), ["get", "update", "patch"]],
    ["jumpstarter.dev", kinds.map((kind) => `${kind}/finalizers`), ["update"]],
    ["coordination.k8s.io", ["leases"], [...read, ...write]],
  ].map(([group, resources, verbs]) => ({ apiGroups: [group], resources, verbs }));
  const head = { apiVersion: "rbac.authorization.k8s.io/v1", metadata: { name: "go" } };
  const stdin = JSON.stringify({ ...head, kind: "Role", rules });
  await lab.cluster.kubectl(["-n", lab.namespace, "create", "-f-"], { stdin });
  await lab.kubectl("create", "serviceaccount", "go");
  await lab.kubectl(
    "create",
    "rolebinding",
    "go",
    "--role=go",
    `--serviceaccount=${lab.namespace}:go`,
  );
  const config = JSON.parse(await lab.kubectl("config", "view", "--flatten", "-o=json"));
  config.users[0].user = { token: (await lab.kubectl("create", "token", "go")).trim() };
  const path = await Deno.makeTempFile();
  lab.use({ [Symbol.asyncDispose]: () => Deno.remove(path) });
  await Deno.writeTextFile(path, JSON.stringify(config));
  return path;
}

Deno.test("rollcall takes over a Go lab with its flags, role, lock, tokens and running lease", async () => {
  const site = await Site.create();
  const { namespace, cluster } = site;
  await using lab = new TestLab(cluster, namespace);
  const { tokens, begun } = await storeAsGo(site, lab);
  const locks = site.api(CoordinationLease);
  const renewTime = formatMicroTime(Date.now());
  const spec = { holderIdentity: "go_1", leaseDurationSeconds: HOUR / 1000, renewTime };
  await locks.create({ metadata: { name: LOCK }, spec }, NEVER);

  const kubeconfig = await goAccount(lab);
  const endpoint = `127.0.0.1:${freePort()}`;
  const rollcall = lab.use(startRollcall([
    ...["--leader-elect", "--health-probe-bind-address=0", "-metrics-bind-address=0"],
    ...["-zap-log-level", "info", "-zap-devel", "-kubeconfig", kubeconfig],
    ...[`--grpc-bind-address=${endpoint}`, "--drain-timeout=1s"],
    "--dashboard-bind-address=0",
  ], {
    NAMESPACE: namespace,
    CONTROLLER_KEY,
    GRPC_ENDPOINT: endpoint,
    LOGIN_SERVICE_PORT: "127.0.0.1:0",
  }));
  await rollcall.waitFor(/"msg":"ready"/);

  const account = (kind, name) => ({ kind, name, namespace, endpoint, token: tokens[kind] });
  const exporter = await lab.use(await TestExporter.connect(account("Exporter", "a"))).watch();
  const client = lab.use(await TestClient.connect(account("Client", "dev")));
  assert.equal(await ping(await client.tunnel("running")), "ping");
  const next = await client.create("board=mock");
  assert.equal((await lab.clients.get("dev", NEVER)).status.endpoint, "localhost:8082");
  assert.equal((await locks.get(LOCK, NEVER)).spec.holderIdentity, "go_1");

  await locks.patch(LOCK, { spec: { holderIdentity: "", leaseDurationSeconds: 1 } }, NEVER);
  await eventually(async () => {
    assert.equal((await lab.clients.get("dev", NEVER)).status.endpoint, endpoint);
  });
  await lab.exporterStatus("a", (status) => assert.equal(status.endpoint, endpoint));
  await eventually(async () => assert.match((await client.get(next.id)).state, /^Pending/));
  assert.equal((await accountOf(lab, "Client", "dev")).token, tokens.Client);
  assert.equal((await accountOf(lab, "Exporter", "a")).token, tokens.Exporter);
  assert.equal((await lab.leases.get("running", NEVER)).status.beginTime, begun);
  assert.equal(await ping(await client.tunnel("running")), "ping");
  assert.deepEqual(exporter.story, ["running"]);

  await client.release("running");
  await client.until(next.id, "Ready");
});
