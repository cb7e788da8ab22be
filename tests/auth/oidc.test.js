import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { SignJWT, UnsecuredJWT } from "jose";
import { MINUTE, SECOND } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { Secret } from "../../lib/gen/builtin.ts";
import { Client, Lease } from "../../lib/gen/jumpstarter.ts";
import { Code } from "../../lib/grpc/mod.ts";
import { namesFor } from "../../lib/jumpstarter/auth/names.ts";
import { subjectOf } from "../../lib/jumpstarter/auth/tokens.ts";
import { TestClock } from "../support/clock.ts";
import { ownCluster } from "../support/cluster.ts";
import { reasonOf, Site } from "../support/identity.ts";
import { logs } from "../support/operator.ts";
import { startProvider } from "../support/sso.js";
import { eventually } from "../support/wait.ts";

/** A lab that trusts a provider of its own. */
async function setUp({ provisioning = false, clock, more, prefix } = {}) {
  const stack = new AsyncDisposableStack();
  const provider = stack.use(await startProvider());
  const site = await Site.create();
  await site.configure({
    authentication: { jwt: [provider.authenticator(more, prefix)] },
    provisioning: { enabled: provisioning },
  });
  const identity = stack.use(await site.replica({ clock }));
  const nameOf = async (token, name = "", kind = "Client") =>
    (await identity.either(site.call(token, name, kind))).metadata.name;
  return Object.assign(stack, { provider, site, identity, nameOf });
}

const derived = [
  ["dex:Dev.Ops@example.com", "dev-ops-example-com"],
  ["tester", "tester"],
  ["a:b:--c--", "b-c"],
  [`sso:${"a".repeat(62)}.b`, "a".repeat(62)],
];
for (const [username, name] of derived) {
  Deno.test(`the username ${username} gives the name ${name}`, () => {
    assert.equal(namesFor(username)[0], name);
  });
}

Deno.test("a username with no Latin letter still gets a name", () => {
  assert.match(namesFor("sso:測試").join(), /^user-[0-9a-f]{10}$/);
});

Deno.test("a user acts as the objects that have their username, and as no other", async () => {
  await using lab = await setUp();
  const { provider, site, identity, nameOf } = lab;
  await site.addClient("dev", "sso:dev");
  await site.addClient("oidc-sso-ci-1a2b3c", "sso:ci");
  await site.addClient("tester");
  await site.addExporter("bench", "sso:bench");
  const [dev, ci, tester, bench, other] = await Promise.all(
    ["dev", "ci", "tester", "bench", "other"].map(provider.login),
  );
  assert.deepEqual([await nameOf(dev), await nameOf(dev, "dev")], ["dev", "dev"]);
  assert.equal(await nameOf(ci, "oidc-sso-ci-1a2b3c"), "oidc-sso-ci-1a2b3c");
  assert.equal(await nameOf(ci), "oidc-sso-ci-1a2b3c");
  assert.equal(await nameOf(bench, "", "Exporter"), "bench");
  await assert.rejects(nameOf(ci, "dev"), { code: Code.INVALID_ARGUMENT, message: /mismatch/ });
  await assert.rejects(nameOf(tester), { code: Code.PERMISSION_DENIED });
  await assert.rejects(nameOf(other), { code: Code.UNKNOWN, message: /"other" not found/ });
  await assert.rejects(identity.tokenHolder(site.call(dev, "")), /no token to rotate/);
});

Deno.test("a token is checked for issuer, audience, times, algorithm and rules", async (t) => {
  const claimValidationRules = [{ expression: "!has(claims.guest)", message: "no guests" }];
  await using lab = await setUp({ more: { claimValidationRules } });
  const { provider, site, nameOf } = lab;
  await site.addClient("dev", "sso:dev");
  const now = Date.now() / 1000;
  const sign = (claims, header) => provider.sign({ name: "dev", ...claims }, header);
  const claims = { iss: provider.url, aud: "jumpstarter-cli", exp: now + 600, name: "dev" };
  assert.equal(await nameOf(await sign({ aud: ["x", "jumpstarter-cli"], nbf: now + 60 })), "dev");
  assert.equal(await nameOf(await sign({}, { kid: undefined })), "dev");
  const hmac = new SignJWT(claims).setProtectedHeader({ alg: "HS256" }).sign(new Uint8Array(32));
  const cases = [
    ["another issuer", sign({ iss: "https://other.example.com" }), /^failed to authenticate/],
    ["another audience", sign({ aud: "x" }), /^oidc: .*"aud"/],
    ["a past expiry", sign({ exp: now - 1 }), /^oidc: .*token is expired/],
    ["an absurd expiry", sign({ exp: -1e300 }), /^oidc: .*token is expired/],
    ["no expiry", sign({ exp: undefined }), /^oidc: .*"exp"/],
    ["a later start", sign({ nbf: now + 3000 }), /^oidc: .*"nbf"/],
    ["an unknown key", sign({}, { kid: "x" }), /^oidc: .*no applicable key/],
    ["a shared-secret signature", hmac, /^oidc: .*"alg"/],
    ["no signature", new UnsecuredJWT(claims).encode(), /^oidc: /],
    ["a broken rule", sign({ guest: true }), /^oidc: .*no guests/],
  ];
  for (const [fault, token, message] of cases) {
    await t.step(fault, async () => {
      await assert.rejects(nameOf(await token), { code: Code.UNKNOWN, message });
    });
  }
});

Deno.test("a provider with no prefix cannot speak for an internal subject", async () => {
  await using lab = await setUp({ prefix: "" });
  const username = `internal:${subjectOf(await lab.site.addClient("dev"))}`;
  const token = await lab.provider.login(username);
  await assert.rejects(lab.nameOf(token, "dev"), /mismatch/);
  await lab.site.api(Client).patch("dev", { spec: { username } }, NEVER);
  await assert.rejects(lab.nameOf(token, "dev"), /mismatch/);
});

Deno.test("keys follow the provider's rotation and outlast its outage", async () => {
  const clock = new TestClock();
  await using lab = await setUp({ clock });
  const { provider, site, nameOf } = lab;
  await site.addClient("dev", "sso:dev");
  const first = await provider.login("dev");
  provider.down = true;
  await assert.rejects(nameOf(first), { code: Code.UNAVAILABLE });
  assert.match(logs.join(), /openid-configuration: the answer was 503/);
  provider.down = false;
  clock.advance(2 * SECOND);
  assert.equal(await nameOf(first), "dev");

  provider.rotateKey();
  const second = await provider.login("dev");
  clock.advance(2 * SECOND);
  assert.equal(await nameOf(second), "dev");
  const requests = provider.requests;
  assert.equal(await nameOf(await provider.sign({ name: "dev" })), "dev");
  assert.equal(provider.requests, requests);

  clock.advance(6 * MINUTE);
  await assert.rejects(nameOf(first), /no applicable key/);
  provider.down = true;
  clock.advance(20 * MINUTE);
  assert.equal(await nameOf(second), "dev");
});

Deno.test("a provider whose certificate is not trusted signs nobody in", async () => {
  await using lab = await setUp();
  const { provider, site, nameOf } = lab;
  await site.addClient("dev", "sso:dev");
  const token = await provider.login("dev");
  const untrusted = provider.authenticator();
  delete untrusted.issuer.certificateAuthority;
  await site.configure({ authentication: { jwt: [untrusted] } });
  await eventually(() => assert.rejects(nameOf(token), { code: Code.UNAVAILABLE }));
});

Deno.test("a stream ends when its username or its provider is taken away", async () => {
  await using lab = await setUp();
  const { provider, site, identity } = lab;
  const open = async (name) => {
    await site.addClient(name, `sso:${name}`);
    const call = site.call(await provider.login(name), name);
    await identity.client(call);
    return identity.standing(call);
  };
  using dev = await open("dev");
  using ci = await open("ci");
  await site.api(Client).patch("dev", { spec: { username: null } }, NEVER);
  assert.match(await reasonOf(dev), /permission denied/);
  assert.equal(ci.signal.aborted, false);
  await site.configure("");
  assert.match(await reasonOf(ci), /not signed with a key that this lab accepts/);
});

Deno.test("provisioning gives each user one Client, and nobody another's", async (t) => {
  await using lab = await setUp({ provisioning: true });
  const { provider, site, nameOf } = lab;
  const as = async (username, ...rest) => nameOf(await provider.login(username), ...rest);

  await t.step("first calls that race all succeed", async () => {
    const names = await Promise.all([1, 2, 3, 4].map(() => as("dev.ops")));
    assert.deepEqual(new Set(names), new Set(["dev-ops"]));
    const { spec, metadata } = await site.api(Client).get("dev-ops", NEVER);
    assert.deepEqual([spec, metadata.labels], [{ username: "sso:dev.ops" }, undefined]);
  });
  await t.step("a second user of the same name gets another", async () => {
    await assert.rejects(as("Dev_Ops", "dev-ops"), { code: Code.PERMISSION_DENIED });
    assert.match(await as("Dev_Ops"), /^dev-ops-[0-9a-f]{10}$/);
    assert.equal(await as("Dev_Ops"), await as("Dev_Ops"));
  });
  await t.step("a name brings no Secret and no lease with it", async () => {
    await site.api(Secret).create({ metadata: { name: "sso-client" } }, NEVER);
    assert.match(await as("sso"), /^sso-[0-9a-f]{10}$/);
    const spec = { clientRef: { name: "gone" }, exporterRef: { name: "a" }, duration: "1h" };
    await site.api(Lease).create({ metadata: { name: "left" }, spec }, NEVER);
    await eventually(() => assert.ok(lab.identity.lab.leases.get("left")));
    assert.match(await as("gone"), /^gone-[0-9a-f]{10}$/);
  });
  await t.step("a service account picks its name, once", async () => {
    const account = "system:serviceaccount:ci:runner";
    await assert.rejects(as(account), /name required/);
    await assert.rejects(as(account, "Not A Name"), /not a valid object name/);
    assert.equal(await as(account, "ci"), "ci");
    await assert.rejects(as(account, "ci-2"), /not found/);
  });
  await t.step("exporters, and names that are not the user's, are never made", async () => {
    await assert.rejects(as("bench", "", "Exporter"), /not found/);
    await assert.rejects(as("tester", "admin"), /resource name mismatch: use tester/);
    assert.equal((await site.api(Client).list({}, NEVER)).items.length, 5);
  });
});

async function serviceAccountToken({ cluster, namespace }, ...flags) {
  const create = (...args) => cluster.kubectl(["-n", namespace, "create", ...args]);
  await create("serviceaccount", "ci", "--dry-run=client", "-o=json")
    .then((stdin) => cluster.kubectl(["apply", "-f-"], { stdin }));
  return (await create("token", "ci", ...flags)).trim();
}

Deno.test("k8s.enabled admits the cluster's service accounts, for our audience only", async () => {
  const site = await Site.create();
  await using identity = await site.replica();
  await site.addClient("ci", `kubernetes:system:serviceaccount:${site.namespace}:ci`);
  const call = site.call(await serviceAccountToken(site, "--audience=jumpstarter"), "ci");
  await assert.rejects(identity.client(call), /failed to authenticate token/);
  await site.configure({ authentication: { k8s: { enabled: true } } });
  await eventually(() => identity.client(call));
  await assert.rejects(identity.client(site.call(await serviceAccountToken(site), "ci")), /"aud"/);
});

Deno.test("the API server's issuer can be listed as a provider", async () => {
  await using cluster = await ownCluster();
  const site = await Site.create(cluster);
  await cluster.kubectl([
    ...["create", "clusterrolebinding", "discovery", "--group=system:unauthenticated"],
    "--clusterrole=system:service-account-issuer-discovery",
  ]);
  const issuer = {
    url: "https://kubernetes.default.svc.cluster.local",
    discoveryURL: `${cluster.server}/.well-known/openid-configuration`,
    certificateAuthority: join(dirname(cluster.kubeconfig), "ca.crt"),
    audiences: ["lab"],
  };
  const claimMappings = { username: { claim: "sub", prefix: "k8s:" } };
  await site.configure({ authentication: { jwt: [{ issuer, claimMappings }] } });
  await using identity = await site.replica();
  await site.addExporter("a", `k8s:system:serviceaccount:${site.namespace}:ci`);
  const call = site.call(await serviceAccountToken(site, "--audience=lab"), "a", "Exporter");
  assert.equal((await eventually(() => identity.exporter(call))).metadata.name, "a");
});
