import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { connect } from "node:tls";
import { DAY } from "../../lib/base/clock.ts";
import { createAuthority, issueCertificate, readCertificate } from "../../lib/base/pki.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { ConfigMap, Secret } from "../../lib/gen/builtin.ts";
import { serveLogin } from "../../lib/jumpstarter/login/mod.ts";
import { certificateOf, covers } from "../../lib/jumpstarter/tls/pairs.ts";
import { CA_CONFIG_MAP } from "../../lib/jumpstarter/tls/published.ts";
import { TestClock } from "../support/clock.ts";
import { Faults } from "../support/faults.ts";
import { Site } from "../support/identity.ts";
import { startLab } from "../support/lab.ts";
import { logs } from "../support/operator.ts";
import { eventually } from "../support/wait.ts";

const published = async (site) =>
  (await site.api(ConfigMap).get(CA_CONFIG_MAP, NEVER)).data["ca.crt"];
const publish = (site, pem) =>
  site.api(ConfigMap).apply({ metadata: { name: CA_CONFIG_MAP }, data: { "ca.crt": pem } }, NEVER);

for (const [endpoint, host] of [["Lab.example.com:443", "lab.example.com"], ["[::1]:1", "::1"]]) {
  Deno.test(`the certificate for ${endpoint} covers it, under the published authority`, async () => {
    const site = await Site.create();
    const env = { GRPC_ENDPOINT: endpoint, GRPC_ROUTER_ENDPOINT: "192.0.2.1:8083" };
    await using identity = await site.replica({ env });
    const certificate = certificateOf(identity.certificate.current);
    assert.deepEqual([host, "192.0.2.1", "x"].map((h) => covers(certificate, h)), [
      true,
      true,
      false,
    ]);
    assert.equal(await published(site), identity.certificate.authority);
  });
}

Deno.test("an endpoint that is a URL stops the start", async () => {
  await assert.rejects((await Site.create()).replica({ env: { GRPC_ENDPOINT: "https://lab" } }), {
    name: "UserError",
    message: /GRPC_ENDPOINT must be the host:port/,
  });
});

Deno.test("our certificate renews itself under the same authority, on every replica", async () => {
  const site = await Site.create();
  const clock = new TestClock();
  await using a = await site.replica({ clock });
  await using b = await site.replica({ leads: false });
  const { current: old, authority } = a.certificate;
  const heard = [];
  using _ = b.certificate.subscribe((pair) => heard.push(pair));
  await eventually(() => assert.ok(clock.pending.some((left) => left > 200 * DAY)));
  clock.advance(250 * DAY);
  await eventually(() => assert.deepEqual(heard, [a.certificate.current]));
  assert.ok(
    readCertificate(heard[0].cert).notAfter > readCertificate(old.cert).notAfter + 249 * DAY,
  );
  assert.equal(await published(site), authority);
});

Deno.test("deleting the authority gives a new one, which is served and published", async () => {
  const site = await Site.create();
  await using identity = await site.replica();
  const old = identity.certificate.authority;
  await site.api(Secret).delete("rollcall-ca", NEVER);
  await eventually(async () => assert.notEqual(await published(site), old));
  assert.ok(identity.certificate.current.cert.endsWith(await published(site)));
});

Deno.test("an empty ca.crt is filled, and someone else's is left with a warning", async () => {
  const site = await Site.create();
  await publish(site, "");
  await using identity = await site.replica();
  assert.equal(await published(site), identity.certificate.authority);
  const { cert } = await createAuthority("another");
  await publish(site, cert);
  assert.match((await site.event("ForeignAuthority")).message, /add tls.crt of Secret rollcall-ca/);
  assert.equal(await published(site), cert);
});

Deno.test("a role that may not publish the authority does not stop the start", async () => {
  const faults = new Faults();
  using _refusal = faults.answer(/^POST .*\/configmaps/, 403);
  await using _identity = await (await Site.create()).replica({ wrapTransport: faults.wrap });
  assert.match(logs.join(), /cannot publish the authority/);
});

Deno.test("a renewed certificate is served without a restart, and streams stay open", async () => {
  await using lab = await startLab();
  const exporter = await lab.exporter("a");
  const client = await lab.client();
  const served = async () => {
    const socket = connect({ host: "127.0.0.1", port: lab.replicas[0].port, ca: lab.ca });
    await once(socket, "secureConnect");
    const { serialNumber } = socket.getPeerCertificate();
    socket.destroy();
    return serialNumber;
  };
  const old = await served();
  const secrets = lab.kube.api(Secret, lab.namespace);
  const { items } = await secrets.list({}, NEVER);
  const name = items.map(({ metadata }) => metadata.name).find((name) =>
    /^rollcall-tls/.test(name)
  );
  await secrets.delete(name, NEVER);
  await eventually(async () => assert.notEqual(await served(), old));
  const lease = await client.acquire("board=mock");
  await eventually(() => assert.deepEqual(exporter.story, ["", lease.id]));
});

Deno.test("external files are served, reloaded, and kept while they do not match", async () => {
  const site = await Site.create();
  await (await site.replica())[Symbol.asyncDispose]();
  await using stack = new AsyncDisposableStack();
  const dir = await Deno.makeTempDir();
  stack.defer(() => Deno.remove(dir, { recursive: true }));
  const env = { EXTERNAL_CERT_PEM: join(dir, "tls.crt"), EXTERNAL_KEY_PEM: join(dir, "tls.key") };
  await assert.rejects(site.replica({ env }), /Cannot read EXTERNAL_CERT_PEM/);

  const authority = await createAuthority("another");
  const issue = () => issueCertificate(authority, { usage: "server", names: ["localhost"] });
  const [first, second] = [await issue(), await issue()];
  await Deno.writeTextFile(env.EXTERNAL_CERT_PEM, `\ufeff${first.cert.replaceAll("\n", "\r\n")}`);
  await Deno.writeTextFile(env.EXTERNAL_KEY_PEM, first.key);
  const identity = stack.use(await site.replica({ env }));
  assert.deepEqual(identity.certificate.current, first);
  assert.equal(await published(site), "", "our authority no longer vouches for anything");

  await Deno.writeTextFile(env.EXTERNAL_CERT_PEM, second.cert);
  await eventually(() => assert.match(logs.join(), /a PEM certificate and its own/));
  assert.deepEqual(identity.certificate.current, first);
  await Deno.writeTextFile(env.EXTERNAL_KEY_PEM, second.key);
  await eventually(() => assert.deepEqual(identity.certificate.current, second));
  await identity[Symbol.asyncDispose]();

  // The files' authority is published if it is given, and follows a change of it.
  for (const { cert } of [authority, await createAuthority("next")]) {
    await using _ = await site.replica({ env: { ...env, CA_BUNDLE_PEM: cert } });
    assert.equal(await published(site), cert);
  }
});

Deno.test("a key is matched to its certificate in the forms that cert-manager writes", async () => {
  const x509 = await import("@peculiar/x509");
  const kinds = [
    ["rsa", { modulusLength: 2048 }, "pkcs1", { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" }],
    ["ec", { namedCurve: "P-256" }, "sec1", {
      name: "ECDSA",
      namedCurve: "P-256",
      hash: "SHA-256",
    }],
  ];
  for (const [kind, options, type, algorithm] of kinds) {
    const { publicKey, privateKey } = generateKeyPairSync(kind, options);
    const load = (key, use) =>
      crypto.subtle.importKey("jwk", key.export({ format: "jwk" }), algorithm, true, [use]);
    const cert = await x509.X509CertificateGenerator.createSelfSigned({
      name: "CN=lab",
      signingAlgorithm: algorithm,
      keys: {
        publicKey: await load(publicKey, "verify"),
        privateKey: await load(privateKey, "sign"),
      },
    });
    const key = privateKey.export({ type, format: "pem" });
    assert.ok(certificateOf({ cert: cert.toString("pem"), key }), type);
  }
});

Deno.test("the login service describes the lab, and shows settings as text", async () => {
  const site = await Site.create();
  const env = { LOGIN_SERVICE_PORT: "127.0.0.1:0", LOGIN_ENDPOINT: "login.example.com/<b>" };
  await using identity = await site.replica({ env });
  await using server = serveLogin(identity, ":8086");
  const get = (path, init) => fetch(`http://127.0.0.1:${server.port}${path}`, init);
  const config = async () => await (await get("/v1/auth/config")).json();
  const lab = {
    grpcEndpoint: "localhost:8082",
    namespace: site.namespace,
    caBundle: btoa(identity.certificate.authority),
  };
  assert.deepEqual(await config(), lab);
  assert.equal(await (await get("/healthz")).text(), "ok");
  assert.equal((await get("/other")).status, 404);
  assert.equal((await get("/", { method: "POST" })).status, 405);

  const issuer = { url: "https://sso.example.com", audiences: ["lab"] };
  const claimMappings = { username: { claim: "sub", prefix: "" } };
  await site.configure({ authentication: { jwt: [{ issuer, claimMappings, clientId: "lab" }] } });
  const oidc = [{ issuer: issuer.url, clientId: "lab", audiences: ["lab"] }];
  await eventually(async () => assert.deepEqual(await config(), { ...lab, oidc }));
  assert.match(
    await (await get("/")).text(),
    /Jumpstarter[^]*jmp login NAME@login.example.com\/&lt;b/,
  );
  assert.equal(serveLogin(identity, "0"), undefined);
});
