import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:https";
import { DAY, HOUR } from "../../lib/base/clock.ts";
import { createAuthority, issueCertificate } from "../../lib/base/pki.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { formatMicroTime } from "../../lib/base/time.ts";
import * as builtin from "../../lib/gen/builtin.ts";
import { serveGrpc } from "../../lib/grpc/mod.ts";
import { examine, formatReport } from "../../lib/jumpstarter/doctor/mod.ts";
import { NEEDS } from "../../lib/jumpstarter/doctor/permissions.ts";
import { draftRecord } from "../../lib/jumpstarter/replicas/records.ts";
import { Kube } from "../../lib/kube/client.ts";
import { connect } from "../../lib/kube/connect.ts";
import { Runtime } from "../../lib/runtime/mod.ts";
import { chartAccount } from "../support/accounts.ts";
import { ping } from "../support/actors.ts";
import { testCluster } from "../support/cluster.ts";
import { runRollcall } from "../support/command.ts";
import { Faults, isWrite } from "../support/faults.ts";
import { startLab, TestLab } from "../support/lab.ts";
import { logs } from "../support/operator.ts";
import { startProvider } from "../support/sso.js";
import { eventually } from "../support/wait.ts";

const cluster = await testCluster();
const authority = await createAuthority("doctor's tests");

/** A namespace in which nothing runs. */
async function emptyLab() {
  return new TestLab(cluster, await cluster.namespace());
}

function put({ namespace }, kind, name, content) {
  return cluster.kube.api(builtin[kind], namespace)
    .apply({ metadata: { name }, ...content }, NEVER);
}

function diagnose({ namespace }, { wrap = (transport) => transport, env = {}, ...options } = {}) {
  const kube = new Kube(wrap(cluster.transport));
  return examine(new Runtime(kube, namespace, "doctor", (name) => env[name]), options, NEVER);
}

/** Asserts one check's findings, each as `level Reason`, and gives their text. */
async function expect(lab, check, expected, options) {
  const findings = (await diagnose(lab, options)).findings.filter((one) => one.check === check);
  const text = formatReport({ ...lab, findings });
  assert.deepEqual(findings.map(({ level, reason }) => `${level} ${reason}`), expected, text);
  for (const { level, fix } of findings) assert.equal(!fix, level === "ok");
  return text;
}

/** Creates the service account `operator`, and gives a transport that acts as it. */
async function grant(lab, needs) {
  const rules = needs.map(([group, resource, verbs, name]) => ({
    apiGroups: [group],
    resources: [resource],
    resourceNames: name && [name],
    verbs,
  }));
  await put(lab, "ServiceAccount", "operator");
  await put(lab, "Role", "operator", { rules });
  await put(lab, "RoleBinding", "operator", {
    roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "Role", name: "operator" },
    subjects: [{ kind: "ServiceAccount", name: "operator", namespace: lab.namespace }],
  });
  const user = { "impersonate-user": `system:serviceaccount:${lab.namespace}:operator` };
  return (transport) => (request) =>
    transport({ ...request, headers: { ...request.headers, ...user } });
}

function advertise({ namespace }, role, endpoint, { age = 0, draining = false } = {}) {
  const id = crypto.randomUUID();
  // Ahead of the clock, so that it stays fresh however slow the machine is.
  const spec = { holderIdentity: id, renewTime: formatMicroTime(Date.now() + HOUR - age) };
  const record = draftRecord("replica", id, { role, endpoint, draining }, spec);
  return cluster.kube.api(builtin.CoordinationLease, namespace).apply(record, NEVER);
}

function certify(request) {
  return issueCertificate(authority, { usage: "server", names: ["127.0.0.1"], ...request });
}

/** A gRPC server that has nothing but a health service. */
async function serve(lab, request) {
  const address = { hostname: "127.0.0.1", port: 0 };
  const certificate = await certify(request);
  const { port } = lab.use(await serveGrpc({ address, setting: "", certificate, services: [] }));
  return `127.0.0.1:${port}`;
}

async function serveHttps(lab, handle) {
  const server = createServer(await certify(), handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  lab.use({ [Symbol.dispose]: () => server.close().closeAllConnections() });
  return { server, endpoint: `127.0.0.1:${server.address().port}` };
}

Deno.test("a sound lab", async (t) => {
  await using provider = await startProvider();
  const site = await emptyLab();
  const wrapTransport = await grant(site, NEEDS);
  await eventually(() => expect(site, "permissions", ["ok Allowed"], { wrap: wrapTransport }));
  const config = { authentication: { k8s: { enabled: true }, jwt: [provider.authenticator()] } };
  await using lab = await startLab({
    namespace: site.namespace,
    admin: true,
    wrapTransport,
    config,
  });
  const router = await lab.addRouter();
  await lab.configure(config, { main: { endpoint: router.endpoint } });
  const args = ["doctor", `--kubeconfig=${cluster.kubeconfig}`, "-n", lab.namespace];

  await t.step("runs on the permissions that doctor asks for", async () => {
    const [dev] = await Promise.all([lab.client("dev"), lab.exporter("bench")]);
    const { id } = await dev.acquire("board=mock");
    assert.equal(await ping(await dev.tunnel(id)), "ping");
    await dev.release(id);
    await dev.api.rotateToken({ parent: dev.parent });
    assert.deepEqual(logs.filter((line) => /forbidden/i.test(line)), []);
  });

  await t.step("passes every check, and no secret is printed", async () => {
    const { code, stdout, stderr } = await runRollcall([
      ...args,
      "--service-account=operator",
      "--output=json",
    ]);
    assert.deepEqual([code, stderr], [0, ""], stdout);
    const { ok, findings } = JSON.parse(stdout);
    assert.deepEqual([ok, ...findings.map(({ check, reason }) => `${check} ${reason}`)], [
      true,
      ...["crds Installed", "permissions Allowed", "configuration Valid"],
      ...["endpoint Running", "endpoint Serving", "routers Serving"],
      ...["issuers Discovered", "issuers Discovered", "keys SoundKey", "keys SoundKey"],
    ]);
    const { items } = await lab.kube.api(builtin.Secret, lab.namespace).list({}, NEVER);
    for (const value of items.flatMap(({ data }) => Object.values(data))) {
      if (value.length > 16) assert.ok(!stdout.includes(value) && !stdout.includes(atob(value)));
    }
  });

  await t.step("is not written to", async () => {
    const faults = new Faults();
    await diagnose(lab, { wrap: faults.wrap });
    const writes = faults.requests(isWrite).map(({ path }) => path.split("?")[0]);
    const review = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
    assert.deepEqual([...new Set(writes)], [review]);
  });

  await t.step("fails the command once something is wrong, with the fix", async () => {
    const { code, stdout } = await runRollcall([...args, "--service-account=nobody"]);
    assert.equal(code, 1);
    assert.match(stdout, /^error +permissions +Service account nobody does not exist\.\n +Fix: /m);
    assert.match(stdout, /^1 error and 0 warnings in namespace test-/m);
  });
});

Deno.test("the Helm chart's account has every permission, and may run every check", async () => {
  const { namespace } = await emptyLab();
  const { kubeconfig } = await chartAccount({ cluster, namespace, components: ["jumpstarter"] });
  using connection = await connect({ kubeconfig });
  const { findings } = await diagnose({ namespace }, { wrap: () => connection.transport });
  const problems = findings.filter(({ level }) => level !== "ok").map(({ reason }) => reason);
  assert.deepEqual(problems, ["NoController", "KeyNotFound", "KeyNotFound"]);
});

Deno.test("a missing CRD is named", async () => {
  const faults = new Faults();
  using _ = faults.answer(/^GET \/apis\/jumpstarter\.dev\/v1alpha1$/, 404);
  const text = await expect(await emptyLab(), "crds", ["error CrdMismatch"], { wrap: faults.wrap });
  assert.match(text, /exporters\.jumpstarter\.dev is not installed[^]*rollcall crds/);
});

Deno.test("missing permissions are named, and what they hide is not judged", async () => {
  const lab = await emptyLab();
  const wrap = await grant(
    lab,
    NEEDS.map((need) => need[1] === "secrets" ? ["", "secrets", ["list", "watch"]] : need),
  );
  for (const options of [{ wrap }, { serviceAccount: "operator" }]) {
    const missing = ["error MissingPermission"];
    const text = await eventually(() => expect(lab, "permissions", missing, options));
    assert.match(text, /resources: \[secrets\], verbs: \[get, create, patch\]/);
  }
  await expect(lab, "keys", ["warning NotChecked"], { wrap });
  await expect(lab, "permissions", ["error NoServiceAccount"], { serviceAccount: "nobody" });
});

Deno.test("the configuration is judged", async (t) => {
  const lab = await emptyLab();
  const issuer = { url: "https://sso.example", audiences: ["a"], certificateAuthority: "/no/file" };
  const claimMappings = { username: { claim: "sub", prefix: "" } };
  const cases = [
    ["error InvalidConfiguration", [{ colour: "red" }], /line 1: colour/],
    ["warning ConfigurationIgnored", [{}, { idle: {} }], /idle has no endpoint/],
    ["warning AuthorityNotRead", [{ authentication: { jwt: [{ issuer, claimMappings }] } }], /pod/],
  ];
  for (const [finding, keys, message] of cases) {
    await t.step(finding, async () => {
      await lab.configure(...keys);
      assert.match(await expect(lab, "configuration", [finding]), message);
    });
  }
});

Deno.test("the endpoint is judged as jmp would", async (t) => {
  await using lab = await emptyLab();
  const publish = (ca) =>
    put(lab, "ConfigMap", "jumpstarter-service-ca-cert", { data: { "ca.crt": ca } });
  const sound = await serve(lab);

  await t.step("a controller that is long gone or leaving does not count", async () => {
    await advertise(lab, "controller", sound, { age: 2 * HOUR });
    await advertise(lab, "controller", sound, { draining: true });
    await expect(lab, "endpoint", ["error NoController"]);
  });

  await advertise(lab, "controller", sound);
  await t.step("an authority that is not published, or is another", async () => {
    await expect(lab, "endpoint", ["ok Running", "warning NoAuthority"]);
    await publish((await createAuthority("another")).cert);
    await expect(lab, "endpoint", ["ok Running", "error Untrusted"]);
  });

  await publish(authority.cert);
  const lasting = (from, to) => ({ notBefore: Date.now() + from, notAfter: Date.now() + to });
  const [web, dropping] = [await serveHttps(lab), await serveHttps(lab)];
  dropping.server.prependListener("connection", (socket) => socket.destroy());
  const cases = [
    ["another name", await serve(lab, { names: ["lab.example"] }), ["error WrongName"]],
    ["an expired certificate", await serve(lab, lasting(-DAY, -HOUR)), ["error Expired"]],
    ["an early certificate", await serve(lab, lasting(HOUR, DAY)), ["error NotYetValid"]],
    [
      "an overdue renewal",
      await serve(lab, lasting(-80 * DAY, 10 * DAY)),
      ["warning Expiring", "ok Serving"],
    ],
    ["a short-lived certificate", await serve(lab, lasting(-HOUR, DAY)), ["ok Serving"]],
    ["a web server", web.endpoint, ["error NotServing"]],
    ["a port that hangs up", dropping.endpoint, ["error Unreachable"]],
    ["a URL", `https://${sound}`, ["error BadEndpoint"]],
  ];
  for (const [what, endpoint, findings] of cases) {
    await t.step(what, async () => {
      await expect(lab, "endpoint", ["ok Running", ...findings], { endpoint });
    });
  }

  await t.step("the default endpoint", async () => {
    await advertise(lab, "controller", "localhost:8082");
    await expect(lab, "endpoint", ["warning DefaultEndpoint", "ok Serving"], { endpoint: sound });
  });
});

Deno.test("routers are compared with the router map", async () => {
  await using lab = await emptyLab();
  const endpoint = await serve(lab);
  await advertise(lab, "controller", endpoint);
  await expect(lab, "routers", ["ok BuiltIn"]);
  await advertise(lab, "controller", endpoint);
  await expect(lab, "routers", ["error SharedAddress"]);
  await advertise(lab, "router", await serve(lab));
  await lab.configure({}, { main: { endpoint: await serve(lab) } });
  const findings = ["warning SilentRouter", "warning UnlistedRouter", "error NotServing"];
  await expect(lab, "routers", findings);
});

Deno.test("an issuer must answer, and publish a key", async () => {
  await using lab = await emptyLab();
  await expect(lab, "issuers", ["ok InternalOnly"]);
  await using provider = await startProvider();
  provider.down = true;
  const { endpoint } = await serveHttps(lab, (_, response) => {
    response.end(JSON.stringify({ issuer: url, jwks_uri: url, keys: [] }));
  });
  const url = `https://${endpoint}`;
  const issuer = { url, audiences: ["a"], certificateAuthority: authority.cert };
  const jwt = [provider.authenticator(), provider.authenticator({ issuer }, "other:")];
  await lab.configure({ authentication: { jwt } });
  const text = await expect(lab, "issuers", ["error DiscoveryFailed", "error NoIssuerKeys"]);
  assert.match(text, /the answer was 503/);
});

Deno.test("weak keys are found, and not shown", async () => {
  const lab = await emptyLab();
  await put(lab, "Secret", "jumpstarter-controller-secret", { data: { key: btoa("changeme") } });
  await put(lab, "Secret", "rollcall-legacy-key", { data: { mode: btoa("sign") } });
  const weak = ["error ShortKey", "warning KeyNotFound", "warning LegacyKey"];
  const text = await expect(lab, "keys", weak);
  assert.match(text, /signs new tokens/);
  assert.doesNotMatch(text, /changeme/);

  const env = { CONTROLLER_KEY: "k".repeat(16), ROUTER_KEY: "k".repeat(15) };
  const given = ["ok SoundKey", "error ShortKey"];
  await lab.configure({ authentication: { internal: { legacyKey: "accept" } } });
  assert.match(await expect(lab, "keys", [...given, "warning LegacyKey"], { env }), /accepted/);
  await lab.configure({ authentication: { internal: { legacyKey: "off" } } });
  await expect(lab, "keys", given, { env });
});

Deno.test("text from the cluster cannot drive the terminal", () => {
  const findings = [{ check: "keys", level: "error", message: "a\u001b[2J\nok", fix: "b\r" }];
  assert.doesNotMatch(formatReport({ namespace: "lab", findings }), /^ok|[^\P{Cc}\n]/mu);
});
