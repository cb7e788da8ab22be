import assert from "node:assert/strict";
import { decodeJwt, decodeProtectedHeader } from "jose";
import { DAY, HOUR } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { Secret } from "../../lib/gen/builtin.ts";
import { Client, Exporter } from "../../lib/gen/jumpstarter.ts";
import { Code } from "../../lib/grpc/mod.ts";
import { reportCredential } from "../../lib/jumpstarter/auth/expiry.ts";
import { loadRouterKey } from "../../lib/jumpstarter/auth/keys.ts";
import { secretData } from "../../lib/jumpstarter/tls/secrets.ts";
import { ownedBy } from "../../lib/kube/meta.ts";
import { TestClock } from "../support/clock.ts";
import { Faults, isWatch } from "../support/faults.ts";
import { reasonOf, Site } from "../support/identity.ts";
import { logs } from "../support/operator.ts";
import { eventually } from "../support/wait.ts";

const REVOKED = { code: Code.UNKNOWN, message: /revoked/ };
const notWatch = (request) => !isWatch(request) && !request.path.includes("/events");

Deno.test("clients and exporters get a Secret, a status and a token that signs them in", async () => {
  const site = await Site.create();
  await using identity = await site.replica({ env: { GRPC_ENDPOINT: "lab.example.com:443" } });
  for (const member of [await site.addClient("a"), await site.addExporter("a")]) {
    const { kind, metadata: { uid } } = member;
    const noun = kind.toLowerCase();
    const token = await site.tokenOf(member);
    const { iss, aud, sub, iat, exp } = decodeJwt(token);
    assert.deepEqual([iss, aud], ["https://localhost:8085", ["jumpstarter"]]);
    assert.equal(sub, `${noun}:${site.namespace}:a:${uid}`);
    assert.equal(Math.round((exp - iat) / 3600), 8760);
    assert.ok(decodeProtectedHeader(token).kid);

    const { status } = await site.api(kind === "Client" ? Client : Exporter).get("a", NEVER);
    assert.equal(status.credential.name, `a-${noun}`);
    assert.equal(status.endpoint, "lab.example.com:443");
    assert.equal(Date.parse(status.tokenExpiresAt), exp * 1000);
    assert.deepEqual(status.conditions.map((c) => [c.type, c.reason]), [[
      "TokenExpiring",
      "Valid",
    ]]);
    const secret = await site.api(Secret).get(`a-${noun}`, NEVER);
    assert.deepEqual(secret.metadata.ownerReferences, [ownedBy(member)]);
    assert.equal((await identity[noun](site.call(token, "a", kind))).metadata.uid, uid);
    assert.equal((await identity.either(site.call(token, "a", kind))).kind, kind);
  }
  assert.match((await site.event("CredentialCreated")).message, /secret=a-/);
});

Deno.test("each mistake in a call has its own refusal", async (t) => {
  const site = await Site.create();
  await using identity = await site.replica();
  const token = await site.tokenOf(await site.addClient("dev"));
  const others = await site.tokenOf(await site.addClient("ci"));
  await site.tokenOf(await site.addExporter("dev"));
  const withHeaders = (headers) => site.call(token, "dev", "Client", headers);
  const mixed = [...others.split(".").slice(0, 2), token.split(".")[2]].join(".");
  const { UNAUTHENTICATED, INVALID_ARGUMENT, UNKNOWN, PERMISSION_DENIED } = Code;
  const cases = [
    ["no header", withHeaders({ authorization: [] }), UNAUTHENTICATED, /missing authorization/],
    ["two headers", withHeaders({ authorization: ["a", "b"] }), INVALID_ARGUMENT, /multiple/],
    ["no scheme", withHeaders({ authorization: [token] }), INVALID_ARGUMENT, /malformed/],
    ["no JWT", site.call("text", "dev"), UNKNOWN, /^failed to authenticate token/],
    ["a wrong signature", site.call(mixed, "ci"), UNKNOWN, /^oidc: /],
    ["no namespace", withHeaders({ "jumpstarter-namespace": [] }), INVALID_ARGUMENT, /missing/],
    ["two kinds", withHeaders({ "jumpstarter-kind": ["a", "b"] }), INVALID_ARGUMENT, /multiple/],
    ["no name", site.call(token, ""), INVALID_ARGUMENT, /name required/],
    ["the other kind", site.call(token, "dev", "Exporter"), INVALID_ARGUMENT, /kind mismatch/],
    ["another lab", withHeaders({ "jumpstarter-namespace": ["b"] }), UNKNOWN, /is in namespace/],
    ["an unknown name", site.call(token, "x"), UNKNOWN, /^client .*\/x: .* "x" not found/],
    ["a name that is a path", site.call(token, "../ci"), UNKNOWN, /not found/],
    ["another's name", site.call(token, "ci"), PERMISSION_DENIED, /^permission denied for client/],
  ];
  for (const [mistake, call, code, message] of cases) {
    await t.step(mistake, () => assert.rejects(identity.client(call), { code, message }));
  }
  await assert.rejects(identity.exporter(site.call(token, "dev", "Exporter")), {
    code: PERMISSION_DENIED,
  });
  await identity.client(withHeaders({ authorization: [`bEARER ${token}`] }));

  const failure = logs.map((line) => JSON.parse(line))
    .find(({ msg }) => msg === "exporter authentication failed");
  assert.deepEqual([failure.level, failure.peer], ["info", "127.0.0.1"]);
  assert.ok(!logs.join().includes(token.split(".")[2]));
});

Deno.test("calls and reports cost no request, and calls go on through an outage", async () => {
  const site = await Site.create();
  const faults = new Faults();
  await using identity = await site.replica({ wrapTransport: faults.wrap });
  const token = await site.tokenOf(await site.addExporter("a"));
  const call = () => identity.exporter(site.call(token, "a", "Exporter"));
  await eventually(async () => assert.ok((await call()).status));

  faults.forget();
  await site.api(Exporter).patchStatus("a", { status: { exporterStatus: "Available" } }, NEVER);
  await eventually(async () => assert.equal((await call()).status.exporterStatus, "Available"));
  assert.deepEqual(faults.requests(notWatch), []);

  using _outage = faults.outage();
  assert.equal((await call()).metadata.name, "a");
  await assert.rejects(identity.exporter(site.call(token, "b", "Exporter")), {
    code: Code.UNAVAILABLE,
  });
});

Deno.test("a caller that keeps failing causes only a few reads", async () => {
  const site = await Site.create();
  const faults = new Faults();
  const token = await (async () => {
    await using _ = await site.replica();
    return await site.tokenOf(await site.addClient("dev"));
  })();
  const clock = new TestClock({ frozen: true });
  await using identity = await site.replica({ wrapTransport: faults.wrap, clock, leads: false });
  for (let i = 0; i < 50; i++) await assert.rejects(identity.client(site.call(token, "x")));
  assert.equal(faults.requests(/clients\/x/).length, 10);
  await identity.client(site.call(token, "dev"));
});

Deno.test("replicas that start together agree, and a restart writes nothing", async () => {
  const site = await Site.create();
  const start = () => site.replica({ leads: false });
  await using stack = new AsyncDisposableStack();
  const [a, ...rest] = (await Promise.all([site.replica(), start(), start()]))
    .map((replica) => stack.use(replica));
  const token = await site.tokenOf(await site.addClient("dev"));
  for (const other of rest) {
    assert.deepEqual(other.routerKey, a.routerKey);
    assert.deepEqual(other.certificate.current, a.certificate.current);
    await other.client(site.call(token, "dev"));
  }
  assert.deepEqual(await loadRouterKey(a.lab.runtime, NEVER), a.routerKey);
  await stack.disposeAsync();

  const faults = new Faults();
  await using _again = await site.replica({ wrapTransport: faults.wrap });
  await site.tokenOf(await site.addClient("later"));
  assert.deepEqual(faults.writes(notWatch).map((write) => write.split(site.namespace)[1]), [
    "/secrets",
    "/clients/later/status",
  ]);
});

Deno.test("a rotation revokes the old token on every replica, and ends its streams", async () => {
  const site = await Site.create();
  const faults = new Faults();
  await using a = await site.replica();
  await using b = await site.replica({ leads: false, wrapTransport: faults.wrap });
  const client = await site.addClient("dev");
  const first = await site.tokenOf(client);
  const call = site.call(first, "dev");
  await b.client(call);
  using stream = b.standing(call);

  const second = await a.rotate(await a.tokenHolder(site.call(first, "dev")), NEVER);
  assert.equal(await site.tokenOf(client), second.token);
  assert.equal(decodeJwt(second.token).exp * 1000, second.expiresAt);
  assert.match(await reasonOf(stream), /revoked/);
  for (const replica of [a, b]) await assert.rejects(replica.client(call), REVOKED);

  // The newest token works at once, even where the watch has not brought it yet.
  using _lag = faults.holdWatches();
  const third = await a.rotate(client, NEVER);
  await b.client(site.call(third.token, "dev"));
  await assert.rejects(b.client(site.call(second.token, "dev")), REVOKED);
});

const withdrawals = [
  ["deleting the Secret", (secrets) => secrets.delete("a-exporter", NEVER)],
  ["emptying the Secret", (secrets) => secrets.patch("a-exporter", { data: null }, NEVER)],
];
for (const [withdrawal, withdraw] of withdrawals) {
  Deno.test(`${withdrawal} rotates the token`, async () => {
    const site = await Site.create();
    await using identity = await site.replica();
    const exporter = await site.addExporter("a");
    const old = await site.tokenOf(exporter);
    const call = site.call(old, "a", "Exporter");
    await identity.exporter(call);
    using stream = identity.standing(call);
    await withdraw(site.api(Secret));
    await identity.exporter(site.call(await site.tokenOf(exporter, old), "a", "Exporter"));
    assert.match(await reasonOf(stream), /revoked/);
    await assert.rejects(identity.exporter(call), REVOKED);
    await site.event("TokenRotated");
  });
}

Deno.test("a stream outlives harmless edits and ends with its identity", async () => {
  const site = await Site.create();
  await site.configure({ provisioning: { enabled: true } });
  await using identity = await site.replica();
  const old = await site.tokenOf(await site.addClient("dev"));
  const call = site.call(old, "dev");
  await identity.client(call);
  using stream = identity.standing(call);

  await site.api(Client).patch("dev", { spec: { username: "sso:dev" } }, NEVER);
  await site.api(Secret).patch("dev-client", { metadata: { labels: null } }, NEVER);
  await eventually(async () => {
    assert.ok((await site.api(Secret).get("dev-client", NEVER)).metadata.labels);
  });
  assert.equal(stream.signal.aborted, false);

  await site.api(Client).delete("dev", NEVER);
  assert.match(await reasonOf(stream), /not found|revoked/);
  await eventually(() => assert.rejects(identity.client(call), /not found/));
  assert.deepEqual((await site.api(Client).list({}, NEVER)).items, []);

  const fresh = await site.tokenOf(await site.addClient("dev"), old);
  await identity.client(site.call(fresh, "dev"));
  await assert.rejects(identity.client(call), { code: Code.PERMISSION_DENIED });
});

Deno.test("a Secret with another's token is renewed, and another's Secret is left", async () => {
  const site = await Site.create();
  await using identity = await site.replica();
  const owner = await site.addClient("ci");
  const token = await site.tokenOf(owner);
  const data = secretData({ token, note: "old" });
  const secrets = site.api(Secret);
  await secrets.create({ metadata: { name: "dev-client" }, data }, NEVER);
  await identity.client(site.call(await site.tokenOf(await site.addClient("dev"), token), "dev"));
  assert.deepEqual(Object.keys((await secrets.get("dev-client", NEVER)).data), ["token"]);

  const metadata = { name: "tester-client", ownerReferences: [ownedBy(owner)] };
  await secrets.create({ metadata, data }, NEVER);
  await site.addClient("tester");
  assert.match((await site.event("CredentialConflict")).message, /belongs to Client ci/);
  assert.deepEqual((await secrets.get("tester-client", NEVER)).data, data);
});

Deno.test("a token is announced before it runs out, then refused and replaced", async () => {
  const site = await Site.create();
  await site.configure({ authentication: { internal: { tokenLifetime: "240h" } } });
  const clock = new TestClock();
  await using identity = await site.replica({ clock });
  const exporter = await site.addExporter("a");
  const old = await site.tokenOf(exporter);
  assert.match(
    (await site.event("TokenExpiringSoon")).message,
    /^Token for exporter a is expiring/,
  );
  await identity.exporter(site.call(old, "a", "Exporter"));
  clock.advance(241 * HOUR);
  await assert.rejects(identity.exporter(site.call(old, "a", "Exporter")), {
    code: Code.UNKNOWN,
    message: /token is expired/,
  });
  await identity.exporter(site.call(await site.tokenOf(exporter, old), "a", "Exporter"));
});

const countdown = [
  [31.5, "False", "Valid", 31],
  [30, "True", "ExpiresWithin30Days", 29],
  [7.5, "True", "ExpiresWithin30Days", 7],
  [0.5, "True", "ExpiresWithin7Days", 0],
];
for (const [left, status, reason, days] of countdown) {
  Deno.test(`with ${left} days left, TokenExpiring is ${reason}`, () => {
    const client = { kind: "Client", metadata: { name: "dev" } };
    const { update, wakeAt } = reportCredential(client, "lab:443", 100 * DAY, (100 - left) * DAY);
    const message = `Token expires on 1970-04-11T00:00:00Z (${days} days remaining)`;
    assert.deepEqual(update.conditions, [{ type: "TokenExpiring", status, reason, message }]);
    assert.equal(wakeAt, (100 - days) * DAY);
  });
}

Deno.test("a new CONTROLLER_KEY takes over while the previous one is still given", async () => {
  const site = await Site.create();
  const client = await site.addClient("dev");
  await using first = await site.replica({ env: { CONTROLLER_KEY: "a" } });
  const old = await site.tokenOf(client);
  await first[Symbol.asyncDispose]();

  await using both = await site.replica({
    env: { CONTROLLER_KEY: "b", PREVIOUS_CONTROLLER_KEY: "a" },
  });
  const fresh = await site.tokenOf(client, old);
  for (const token of [old, fresh]) await both.client(site.call(token, "dev"));

  await using last = await site.replica({ env: { CONTROLLER_KEY: "b" }, leads: false });
  await last.client(site.call(fresh, "dev"));
  await assert.rejects(last.client(site.call(old, "dev")), /not signed with a key/);
});

Deno.test("an empty stored key, or a missing permission, stops the start with advice", async () => {
  const site = await Site.create();
  const faults = new Faults();
  {
    using _refusal = faults.answer(/^POST .*\/secrets/, 403);
    await assert.rejects(site.replica({ wrapTransport: faults.wrap }), {
      name: "UserError",
      message: /Cannot read or create Secret jumpstarter-controller-secret .* roles/,
    });
  }
  await site.api(Secret).create({ metadata: { name: "jumpstarter-router-secret" } }, NEVER);
  await assert.rejects(site.replica(), { name: "UserError", message: /set ROUTER_KEY/ });
});
