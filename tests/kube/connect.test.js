import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createPrivateKey, sign, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { HOUR, MINUTE } from "../../lib/base/clock.ts";
import { createAuthority, issueCertificate } from "../../lib/base/pki.ts";
import { runToEnd } from "../../lib/base/process.ts";
import { NEVER, Scope } from "../../lib/base/signal.ts";
import { formatTime } from "../../lib/base/time.ts";
import { ConfigMap, ServiceAccount } from "../../lib/gen/builtin.ts";
import { Kube } from "../../lib/kube/client.ts";
import { connect } from "../../lib/kube/connect.ts";
import { TestClock } from "../support/clock.ts";
import { testCluster } from "../support/cluster.ts";
import { eventually } from "../support/wait.ts";
import { aKubeconfig, scratch, startRelay, whoAmI } from "./support.js";

const { server, kubeconfig, kube, namespace: newNamespace } = await testCluster();
const namespace = await newNamespace();
const clusterFile = (name) => Deno.readTextFileSync(join(dirname(kubeconfig), name));
const [key, ca] = clusterFile("authority.pem").split(/(?=-----BEGIN CERTIFICATE)/);
const token = clusterFile("token");
const trusted = { server, "certificate-authority-data": btoa(ca) };

const certificateFor = (commonName) =>
  issueCertificate({ key, cert: ca }, { usage: "client", commonName });

async function tokenFor(name) {
  await kube.api(ServiceAccount, namespace).apply({ metadata: { name } }, NEVER);
  const { status } = await kube.json({
    method: "POST",
    path: `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`,
    headers: { "content-type": "application/json" },
    body: "{}",
    signal: NEVER,
  });
  return status.token;
}

function open(files, { cluster, user = { token }, ...options } = {}) {
  const config = aKubeconfig({ cluster: { ...trusted, ...cluster }, user });
  return connect({ kubeconfig: files.write("config", config), ...options });
}

const nameOf = async (connection) => (await whoAmI(connection)).username.split(":").at(-1);

/** `tls-server-name` is one of the things that need the second kind of pool. */
const POOLS = { "usually": {}, "with tls-server-name": { "tls-server-name": "localhost" } };

for (const [how, settings] of Object.entries(POOLS)) {
  Deno.test(`client certificates are read again when they are replaced, ${how}`, async () => {
    using files = scratch();
    const clock = new TestClock();
    const [ci, dev] = [await certificateFor("ci"), await certificateFor("dev")];
    const sec1 = createPrivateKey(ci.key).export({ type: "sec1", format: "pem" });
    files.write("tls/crt", `\ufeff${ci.cert + ca}`.replaceAll("\n", "\r\n"));
    files.write("tls/key", sec1);
    const user = { "client-certificate": "tls/crt", "client-key": "tls/key" };
    using connection = await open(files, { cluster: settings, user, clock });
    assert.equal(await nameOf(connection), "ci");

    files.write("tls/crt", dev.cert);
    clock.advance(MINUTE);
    assert.equal(await nameOf(connection), "ci", "half a pair is not used");
    await assert.rejects(open(files, { user }), /key does not fit/);
    files.write("tls/key", dev.key);
    clock.advance(MINUTE);
    assert.equal(await nameOf(connection), "dev");
  });

  Deno.test(`every impersonation field reaches the API server, ${how}`, async () => {
    using files = scratch();
    const extra = { "example.com/Reason": ["a, b", "c"] };
    const username = how === "usually" ? "tëster" : "tester";
    const user = { token, "as": username, "as-uid": "7", "as-groups": ["ci", "a, b"] };
    using connection = await open(files, {
      cluster: settings,
      user: { ...user, "as-user-extra": extra },
    });
    assert.deepEqual(await whoAmI(connection), {
      username,
      uid: "7",
      groups: ["ci", "a, b", "system:authenticated"],
      extra,
    });
  });

  Deno.test(`dead connections are given up after one timeout, ${how}`, async () => {
    using files = scratch();
    using relay = await startRelay(server);
    const cluster = { ...settings, server: `https://${relay.address}` };
    using connection = await open(files, { cluster });
    const clock = new TestClock();
    const api = new Kube(connection.transport, clock).api(ConfigMap, await newNamespace());
    const { metadata } = await api.list({}, NEVER);
    using scope = new Scope(NEVER);
    const fieldSelector = "metadata.name=a";
    const events = api.watch({ ...metadata, fieldSelector }, scope.signal);
    await api.create({ metadata: { name: "a" }, data: { text: "é😀" } }, NEVER);
    assert.deepEqual((await events.next()).value.object.data, { text: "é😀" });
    await Promise.all([1, 2, 3].map(() => api.get("a", NEVER)));
    const opened = relay.connections;
    await api.get("a", NEVER);
    assert.equal(relay.connections, opened, "connections are kept");

    relay.freeze();
    const silent = events.next();
    clock.advance(MINUTE);
    await assert.rejects(silent, { name: "UnreachableError", message: /no answer within/ });
    assert.equal((await api.get("a", NEVER)).metadata.name, "a");
  });

  Deno.test(`proxy-url tunnels through an HTTP proxy with its password, ${how}`, async () => {
    using files = scratch();
    let asked;
    let answer = "200 OK";
    using proxy = await startRelay(server, async (socket) => {
      asked = String(await once(socket, "data"));
      socket.write(`HTTP/1.1 ${answer}\r\n\r\n`);
    });
    const cluster = { ...settings, "proxy-url": `http://dev:s3%40cret@${proxy.address}` };
    using connection = await open(files, { cluster });
    assert.equal(await nameOf(connection), "admin");
    assert.ok(asked.startsWith(`CONNECT ${new URL(server).host} `));
    assert.ok(asked.includes(`Basic ${btoa("dev:s3@cret")}`), asked);

    answer = "407 Proxy Authentication Required";
    using refused = await open(files, { cluster });
    await assert.rejects(whoAmI(refused), ({ message }) => {
      assert.doesNotMatch(message, /cret/);
      return /proxy|tunnel/i.test(message);
    });
  });

  Deno.test(`a wrong authority is explained, and a new one is picked up, ${how}`, async () => {
    using files = scratch();
    files.write("ca", (await createAuthority("another")).cert);
    const cluster = {
      ...settings,
      "certificate-authority-data": "",
      "certificate-authority": "ca",
    };
    using connection = await open(files, { cluster });
    await assert.rejects(whoAmI(connection), /unknown authority; put the cluster's CA/);
    files.write("ca", ca);
    assert.equal(await nameOf(connection), "admin");
  });
}

Deno.test("a pod's token is read again each minute, and at once when it is refused", async () => {
  using files = scratch();
  const clock = new TestClock();
  const { hostname, port } = new URL(server);
  const variables = { KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port };
  files.write("ca.crt", ca);
  files.write("token", "revoked");
  const env = (name) => variables[name];
  using connection = await connect({ env, serviceAccountDir: files.dir, clock });
  await assert.rejects(whoAmI(connection), { code: 401, reason: "Unauthorized" });
  files.write("token", `${await tokenFor("ci")}\n`);
  assert.equal(await nameOf(connection), "ci");
  files.write("token", await tokenFor("dev"));
  assert.equal(await nameOf(connection), "ci");
  clock.advance(MINUTE);
  assert.equal(await nameOf(connection), "dev");
  Deno.removeSync(join(files.dir, "token"));
  clock.advance(MINUTE);
  assert.equal(await nameOf(connection), "dev");
});

const apiVersion = "client.authentication.k8s.io/v1";

/** A plugin that prints the file `answer`, and notes how it was called in `calls`. */
function aPlugin(files, script = 'echo "$KUBERNETES_EXEC_INFO" >>"$1/calls"; cat "$1/$FILE"') {
  files.write("bin/login", `#!/bin/sh\n${script}\n`, 0o700);
  const env = [{ name: "FILE", value: "answer" }];
  return {
    user: {
      exec: {
        apiVersion,
        command: "./bin/login",
        args: [files.dir],
        env,
        provideClusterInfo: true,
      },
    },
    answer: (status) => files.write("answer", JSON.stringify({ apiVersion, status })),
    calls: () => Deno.readTextFileSync(join(files.dir, "calls")).trim().split("\n").map(JSON.parse),
  };
}

Deno.test("a plugin runs once per expiry or refusal, however many requests wait", async () => {
  using files = scratch();
  const clock = new TestClock();
  const { user, answer, calls } = aPlugin(files);
  const extensions = [{ name: "client.authentication.k8s.io/exec", extension: { audience: "a" } }];
  answer({ token: "revoked" });
  using connection = await open(files, { cluster: { extensions }, user, clock });
  const names =
    async () => [...new Set(await Promise.all([1, 2, 3].map(() => nameOf(connection))))];
  const [{ kind, spec: { interactive, cluster } }] = calls();
  assert.deepEqual([kind, interactive, cluster.server], ["ExecCredential", false, server]);
  assert.deepEqual(cluster.config, { audience: "a" });
  assert.equal(atob(cluster["certificate-authority-data"]), ca.trim());

  answer({ token: await tokenFor("ci"), expirationTimestamp: formatTime(clock.now() + HOUR) });
  assert.deepEqual([await names(), calls().length], [["ci"], 2]);
  const { cert, key } = await certificateFor("dev");
  answer({ clientCertificateData: cert, clientKeyData: key });
  clock.advance(HOUR / 2);
  assert.deepEqual([await names(), calls().length], [["ci"], 2]);
  clock.advance(HOUR);
  assert.deepEqual([await names(), calls().length], [["dev"], 3]);
});

const brokenPlugins = [
  ["fails", "echo s3cret; echo s3cret >&2; exit 3", /login failed \(3\); run `kubectl version`/],
  ["prints something else", "echo s3cret", /printed no ExecCredential/],
  ["prints no credential", `echo '{"apiVersion":"${apiVersion}","status":{}}'`, /printed no/],
  ["prints without end", "exec yes s3cret", /login failed/],
];
for (const [what, script, message] of brokenPlugins) {
  Deno.test(`a plugin that ${what} is named, and its output is not`, async () => {
    using files = scratch();
    await assert.rejects(open(files, aPlugin(files, script)), (error) => {
      assert.match(error.message, message);
      return error.name === "UserError" && !error.message.includes("s3cret");
    });
  });
}

Deno.test("a plugin that is not installed shows its hint", async () => {
  using files = scratch();
  const user = { exec: { apiVersion, command: "./gone", installHint: "Run:\n  get gone\n" } };
  await assert.rejects(open(files, { user }), /was not found; install it \(Run: get gone\)\./);
});

Deno.test("a plugin that hangs is killed after a minute", async () => {
  using files = scratch();
  const clock = new TestClock();
  const { user } = aPlugin(files, 'echo $$ >"$1/pid"; exec sleep 600');
  const refused = assert.rejects(open(files, { user, clock }), /did not finish within a minute/);
  const pid = await eventually(() => JSON.parse(Deno.readTextFileSync(join(files.dir, "pid"))));
  clock.advance(MINUTE);
  await refused;
  await eventually(() => assert.throws(() => Deno.kill(pid, 0), Deno.errors.NotFound));
});

Deno.test("the wait for a plugin ends on abort, even if its child holds the output open", async () => {
  using files = scratch();
  const stop = new AbortController();
  const { user } = aPlugin(files, 'sleep 600 & echo "[$$,$!]" >"$1/pids"');
  const refused = assert.rejects(open(files, { user, signal: stop.signal }), RangeError);
  const [plugin, child] = await eventually(() =>
    JSON.parse(Deno.readTextFileSync(join(files.dir, "pids")))
  );
  using _child = { [Symbol.dispose]: () => Deno.kill(child) };
  await eventually(() => assert.throws(() => Deno.kill(plugin, 0)));
  stop.abort(new RangeError("enough"));
  await refused;
});

Deno.test("the server's name is checked against tls-server-name, or not at all if insecure", async () => {
  using files = scratch();
  using wrong = await open(files, { cluster: { "tls-server-name": "other.test" } });
  await assert.rejects(whoAmI(wrong), /is for other names/);
  using address = await open(files, { cluster: { "tls-server-name": "127.0.0.1" } });
  assert.equal(await nameOf(address), "admin");
  const cluster = { "certificate-authority-data": "", "insecure-skip-tls-verify": true };
  using insecure = await open(files, { cluster });
  assert.equal(await nameOf(insecure), "admin");
});

Deno.test("proxy-url tunnels through a SOCKS5 proxy", async () => {
  using files = scratch();
  using proxy = await startRelay(server, async (socket) => {
    for (const reply of [[5, 0], [5, 0, 0, 1, 0, 0, 0, 0, 0, 0]]) {
      await once(socket, "data");
      socket.write(Buffer.from(reply));
    }
  });
  using connection = await open(files, { cluster: { "proxy-url": `socks5://${proxy.address}` } });
  assert.deepEqual([await nameOf(connection), proxy.connections], ["admin", 1]);
});

Deno.test("HTTPS_PROXY carries requests for other hosts, and never those for loopback", async () => {
  using files = scratch();
  const asked = [];
  using proxy = await startRelay(server, async (socket) => {
    asked.push(String(await once(socket, "data")).split(" ")[1]);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
  });
  const clusters = [
    {},
    { server: "https://a.test:6443" },
    { "server": "https://b.test:6443", "tls-server-name": "localhost" },
  ];
  const configs = clusters.map((cluster, index) =>
    files.write(`${index}`, aKubeconfig({ cluster: { ...trusted, ...cluster }, user: { token } }))
  );
  const script = `
    import { connect } from "${import.meta.resolve("../../lib/kube/connect.ts")}";
    for (const kubeconfig of Deno.args) {
      using connection = await connect({ kubeconfig });
      const request = { method: "GET", path: "/api", signal: new AbortController().signal };
      const answer = connection.transport(request);
      console.log(await answer.then((r) => r.text().then(() => r.statusText + r.status), String));
    }`;
  const address = `http://${proxy.address}`;
  const env = { HTTPS_PROXY: address, https_proxy: address, NO_PROXY: "", no_proxy: "" };
  const { stdout, stderr } = await runToEnd(
    Deno.execPath(),
    ["eval", script, ...configs],
    { env },
    NEVER,
  );
  assert.match(stdout, /^\w*200\n.*is for other names.*\n\w*200\n$/, stdout + stderr);
  assert.deepEqual(asked, ["a.test:6443", "b.test:6443"]);
});

/** The members of a DER sequence, each with its tag and length. */
function members(der) {
  const headerOf = (bytes) => bytes[1] < 128 ? 2 : bytes[1] - 126;
  const found = [];
  for (let rest = der.subarray(headerOf(der)); rest.length > 0;) {
    const header = headerOf(rest);
    const end = header + (header === 2 ? rest[1] : rest.readUIntBE(2, header - 2));
    found.push(rest.subarray(0, end));
    rest = rest.subarray(end);
  }
  return found;
}

function encode(tag, ...parts) {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [129, length] : [130, length >> 8, length];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

/** Signs a certificate again, with its fields changed. */
function reissue(pem, signingKey, change) {
  const [fields, algorithm] = members(new X509Certificate(pem).raw);
  const signed = encode(0x30, ...change(members(fields)));
  const signature = encode(0x03, Buffer.of(0), sign("sha256", signed, signingKey));
  const lines = encode(0x30, signed, algorithm, signature).toString("base64").match(/.{1,64}/g);
  return ["-----BEGIN CERTIFICATE-----", ...lines, "-----END CERTIFICATE-----\n"].join("\n");
}

Deno.test("an X.509 v1 client certificate, as `openssl x509 -req` writes it, signs in", async () => {
  using files = scratch();
  const pair = await certificateFor("tester");
  const old = reissue(pair.cert, key, (fields) => fields.slice(1, -1));
  const user = { "client-certificate-data": btoa(old), "client-key-data": btoa(pair.key) };
  using connection = await open(files, { user });
  assert.equal(await nameOf(connection), "tester");
});

Deno.test("a server that presents its authority as its own certificate is trusted", async () => {
  using files = scratch();
  const authority = await createAuthority("localhost");
  const named = await issueCertificate(authority, { usage: "server", names: ["127.0.0.1"] });
  const extensionsOf = (fields) => members(members(fields.at(-1))[0]);
  const names = extensionsOf(members(members(new X509Certificate(named.cert).raw)[0])).at(-1);
  const cert = reissue(authority.cert, authority.key, (fields) => [
    ...fields.slice(0, -1),
    encode(0xa3, encode(0x30, ...extensionsOf(fields), names)),
  ]);
  await using own = Deno.serve(
    { hostname: "127.0.0.1", port: 0, cert, key: authority.key, onListen() {} },
    () => Response.json({ status: { userInfo: { username: "dev" } } }),
  );
  const address = `https://127.0.0.1:${own.addr.port}`;
  using connection = await open(files, {
    cluster: { "server": address, "certificate-authority-data": btoa(cert) },
  });
  assert.equal(await nameOf(connection), "dev");
  using stranger = await open(files, { cluster: { server: address } });
  await assert.rejects(whoAmI(stranger), /unknown authority/);
});
