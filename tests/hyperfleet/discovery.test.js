/** Every connection here goes to the test's own loopback server, whatever address is asked for. */
import assert from "node:assert/strict";
import { systemClock } from "../../lib/base/clock.ts";
import { runToEnd } from "../../lib/base/process.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { discover, systemNetwork } from "../../lib/hyperfleet/discover.ts";
import { parseRange } from "../../lib/hyperfleet/model/guard.ts";
import { eventually } from "../support/wait.ts";
import { authority, reply, startIssuer } from "./issuer.js";

const MIB = 2 ** 20;

function reach(overrides) {
  return {
    allowed: [parseRange("127.0.0.1")],
    authorities: [authority.cert],
    network: systemNetwork,
    clock: systemClock,
    ...overrides,
  };
}

/** Resolves to each list in turn, and records what is dialled while reaching only the issuer. */
function stubNetwork(issuer, answers, dead = []) {
  const network = {
    resolved: 0,
    dialled: [],
    resolve: () => Promise.resolve(answers[network.resolved++]),
    dial(address, port, signal) {
      network.dialled.push(`${address} ${port}`);
      if (dead.includes(address)) return Promise.reject(new Error(`no route to ${address}`));
      return systemNetwork.dial("127.0.0.1", issuer.port, signal);
    },
  };
  return network;
}

const document = ({ url, keys }, changes) => ({ issuer: url, jwks_uri: keys, ...changes });
const padded = (issuer, size) => reply(200, JSON.stringify(document(issuer)).padEnd(size));
const keysAt = (jwks_uri) => (issuer) => reply(200, document(issuer, { jwks_uri }));

const FAILURES = [
  ["a redirect", ({ url }) => reply(302, "", { location: `${url}/moved` }), "redirect", 302],
  ["a server error", (issuer) => reply(500, document(issuer)), "http-status", 500],
  ["a success other than 200", (issuer) => reply(203, document(issuer)), "http-status", 203],
  ["text that is not JSON", () => reply(200, "<html>"), "bad-document"],
  ["JSON that is no object", () => reply(200, "null"), "bad-document"],
  ["a body over 1 MiB", (issuer) => padded(issuer, MIB + 1), "bad-document"],
  ["a body that never ends", () => (r) => r.write(" ".repeat(2 * MIB)), "bad-document"],
  ["another issuer", (i) => reply(200, document(i, { issuer: `${i.url}/b` })), "issuer-mismatch"],
  ["two more slashes", (i) => reply(200, document(i, { issuer: `${i.url}//` })), "issuer-mismatch"],
  ["no jwks_uri", keysAt(undefined), "bad-document"],
  ["an http jwks_uri", keysAt("http://issuer.test/keys"), "bad-document"],
  ["a jwks_uri without a host", keysAt("https:///keys"), "bad-document"],
  ["a jwks_uri with a line break", keysAt("https://issuer.test/a\nb"), "bad-document"],
  ["a jwks_uri that is a list", keysAt(["https://issuer.test/keys"]), "bad-document"],
  ["a hang-up before the answer", () => (r) => r.socket.destroy(), "connection"],
  ["a hang-up within the answer", () => (r) => r.write("{", () => r.socket.end()), "connection"],
  ["an answer that is not HTTP", () => (r) => r.socket.end("hello\r\n\r\n"), "connection"],
];

for (const [what, answer, reason, code] of FAILURES) {
  Deno.test(`discovery fails on ${what}`, async () => {
    using issuer = await startIssuer();
    issuer.answer = answer(issuer);
    await assert.rejects(discover(issuer.url, reach(), NEVER), { reason, code, message: reason });
    assert.equal(issuer.requests.length, 1);
  });
}

Deno.test("discovery asks for JSON at the well-known path, trailing slash or not", async () => {
  using issuer = await startIssuer();
  for (const [configured, stated] of [["", ""], ["/", ""], ["", "/"], ["/", "/"]]) {
    issuer.answer = reply(200, document(issuer, { issuer: `${issuer.url}/realm${stated}` }));
    assert.equal(await discover(`${issuer.url}/realm${configured}`, reach(), NEVER), issuer.keys);
    const { path, headers } = issuer.requests.pop();
    assert.equal(path, "/realm/.well-known/openid-configuration");
    assert.equal(headers.accept, "application/json");
  }
});

Deno.test("discovery reads a document of exactly 1 MiB, and one with a BOM", async () => {
  using issuer = await startIssuer();
  const withBom = reply(200, `\ufeff${JSON.stringify(document(issuer))}\r\n`);
  for (issuer.answer of [padded(issuer, MIB), withBom]) {
    assert.equal(await discover(issuer.url, reach(), NEVER), issuer.keys);
  }
});

Deno.test("discovery gives up after 10 s in all, and hangs up", async () => {
  using issuer = await startIssuer();
  const timers = new Map();
  const clock = {
    ...systemClock,
    after: (delay, fire) => (timers.set(delay, fire), { [Symbol.dispose]() {} }),
  };
  let closed = false;
  issuer.answer = (response) => {
    response.on("close", () => closed = true).write("{", () => timers.get(10_000)());
  };
  await assert.rejects(discover(issuer.url, reach({ clock }), NEVER), { reason: "timeout" });
  await eventually(() => assert.ok(closed));

  const network = { resolve: () => new Promise(() => queueMicrotask(timers.get(10_000))) };
  const silentDns = discover("https://issuer.test", reach({ clock, network }), NEVER);
  await assert.rejects(silentDns, { reason: "timeout" });
});

Deno.test("discovery refuses an untrusted certificate, and one for another name", async () => {
  using issuer = await startIssuer();
  const network = stubNetwork(issuer, [["1.0.0.1"]]);
  await assert.rejects(discover(issuer.url, reach({ authorities: [] }), NEVER), { reason: "tls" });
  for (const url of ["https://other.test", "https://1.0.0.1"]) {
    await assert.rejects(discover(url, reach({ network }), NEVER), { reason: "tls" });
  }
  assert.deepEqual(issuer.requests, []);
});

Deno.test("a name is resolved once, and dialled only at the address that was checked", async () => {
  using issuer = await startIssuer();
  const network = stubNetwork(issuer, [["1.0.0.1"], ["10.0.0.1"]]);
  const guarded = reach({ network, allowed: [] });
  assert.equal(await discover("https://issuer.test", guarded, NEVER), issuer.keys);
  assert.deepEqual([network.resolved, network.dialled], [1, ["1.0.0.1 443"]]);
  const [{ headers, sni }] = issuer.requests;
  assert.deepEqual([headers.host, sni], ["issuer.test", "issuer.test"]);

  const again = discover("https://issuer.test", guarded, NEVER);
  await assert.rejects(again, { reason: "address-refused" });
  assert.deepEqual(network.dialled, ["1.0.0.1 443"]);
});

Deno.test("discovery tries the next checked address when one is dead", async () => {
  using issuer = await startIssuer();
  const network = stubNetwork(issuer, [["2003::1", "1.0.0.1"], ["2003::1"]], ["2003::1"]);
  const ask = () => discover("https://issuer.test:8443", reach({ network }), NEVER);
  assert.equal(await ask(), issuer.keys);
  assert.deepEqual(network.dialled, ["2003::1 8443", "1.0.0.1 8443"]);
  await assert.rejects(ask(), { reason: "connection", message: "connection" });
});

const UNDIALLED = [
  ["one private answer among public ones", "issuer.test", ["1.0.0.1", "10.0.0.1"]],
  ["an answer that is no address", "issuer.test", ["1.0.0.1", "elsewhere.test"]],
  ["a private address in the URL", "10.0.0.1"],
  ["a private address spelt as one number", "167772161"],
  ["a mapped private address in the URL", "[::ffff:10.0.0.1]"],
  ["a name without addresses", "issuer.test", [], "dns"],
  ["a name that cannot exist", "a<b", [], "dns"],
];

for (const [what, host, answer, reason = "address-refused"] of UNDIALLED) {
  Deno.test(`nothing is dialled for ${what}`, async () => {
    using issuer = await startIssuer();
    const network = stubNetwork(issuer, [answer]);
    await assert.rejects(discover(`https://${host}`, reach({ network }), NEVER), { reason });
    assert.deepEqual(network.dialled, []);
  });
}

Deno.test("without an allow-list the loopback server sees no connection", async () => {
  using issuer = await startIssuer();
  const network = { ...stubNetwork(issuer), resolve: systemNetwork.resolve };
  const refused = { reason: "address-refused" };
  await assert.rejects(discover(issuer.url, reach({ allowed: [] }), NEVER), refused);
  const byName = `https://localhost:${issuer.port}`;
  await assert.rejects(discover(byName, reach({ allowed: [], network }), NEVER), refused);
  await discover(issuer.url, reach(), NEVER);
  assert.equal(issuer.connections, 1, "only the allowed request connected");
});

Deno.test("proxy variables change neither the route nor the request", async () => {
  using proxy = await startIssuer();
  const address = `http://127.0.0.1:${proxy.port}`;
  const env = { NODE_USE_ENV_PROXY: "1", NO_PROXY: "", no_proxy: "" };
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY"]) env[name] = env[name.toLowerCase()] = address;
  // In a process of its own, since test files share their environment.
  const args = ["test", "-A", "--no-check", "--filter=well-known path", import.meta.filename];
  const { stdout } = await runToEnd(
    Deno.execPath(),
    args,
    { env: { ...env, NO_COLOR: "1" } },
    NEVER,
  );
  assert.match(stdout, /1 passed \| 0 failed/);
  assert.equal(proxy.connections, 0);
});
