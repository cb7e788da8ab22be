import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { toYaml } from "../../lib/base/yaml.ts";
import { connect } from "../../lib/kube/connect.ts";
import { findProfile } from "../../lib/kube/kubeconfig.ts";
import { aKubeconfig, scratch } from "./support.js";

const envOf = (variables) => (name) => variables[name];
const at = (host) => aKubeconfig({ cluster: { server: `https://${host}` } });

Deno.test("the flag comes first, then KUBECONFIG, the pod's account and the home folder", async () => {
  using files = scratch();
  files.write(".kube/config", at("home"));
  files.write("account/token", "t");
  files.write("account/namespace", "lab\n");
  const variables = {
    HOME: files.dir,
    KUBECONFIG: files.write("listed", at("listed")),
    KUBERNETES_SERVICE_HOST: "fd00::1",
    KUBERNETES_SERVICE_PORT: "6443",
  };
  const find = async (kubeconfig) => {
    const serviceAccountDir = join(files.dir, "account");
    const found = await findProfile({ kubeconfig, env: envOf(variables), serviceAccountDir });
    return [found.server, found.namespace];
  };
  assert.deepEqual(await find(files.write("flag", at("flag"))), ["https://flag", "default"]);
  assert.deepEqual(await find(), ["https://listed", "default"]);
  delete variables.KUBECONFIG;
  assert.deepEqual(await find(), ["https://[fd00::1]:6443", "lab"]);
  Deno.removeSync(join(files.dir, "account/token"));
  assert.deepEqual(await find(), ["https://home", "default"]);
  delete variables.HOME;
  await assert.rejects(find(), /automountServiceAccountToken/);
  delete variables.KUBERNETES_SERVICE_HOST;
  await assert.rejects(find(), /No cluster is configured/);
  variables.KUBECONFIG = join(files.dir, "typo");
  await assert.rejects(find(), /KUBECONFIG names no file that exists/);
});

Deno.test("in a KUBECONFIG list the first entry wins whole, with paths from its own file", async () => {
  using files = scratch();
  const list = [
    "",
    join(files.dir, "missing"),
    files.write("empty", "# nothing yet\n"),
    files.write("a/config", {
      "current-context": "",
      "clusters": null,
      "users": [{ name: "dev", user: { tokenFile: "../keys/token" } }],
    }),
    files.write("b/config", {
      "current-context": "lab",
      "clusters": [{ name: "lab", cluster: { "server": "b:6443", "certificate-authority": "ca" } }],
    }),
    files.write("c/config", {
      ...aKubeconfig({ user: { as: "tester" }, namespace: "boards" }),
      "current-context": "other",
    }),
  ];
  const profile = await findProfile({ env: envOf({ KUBECONFIG: list.join(delimiter) }) });
  assert.equal(profile.server, "https://b:6443");
  assert.equal(profile.namespace, "boards");
  assert.deepEqual(profile.ca, { file: join(files.dir, "b/ca") });
  assert.deepEqual(profile.token, { file: join(files.dir, "keys/token") });
  assert.deepEqual(profile.headers, []);
});

const PLUGIN = { apiVersion: "client.authentication.k8s.io/v1", command: "login" };

const readings = [
  ["keeps a server's path", { cluster: { server: "https://h/k8s/c-1/" } }, {
    server: "https://h/k8s/c-1",
  }],
  ["sends no token without TLS", { cluster: { server: "http://h" }, user: { token: "t" } }, {
    token: undefined,
  }],
  ["reads YAML 1.1 booleans", { cluster: { "insecure-skip-tls-verify": "yes" } }, {
    insecure: true,
  }],
  ["prefers a stored token to a plugin", { user: { token: "t", exec: PLUGIN } }, {
    token: { text: "t" },
    plugin: undefined,
  }],
  ["sends a password as basic authentication", { user: { username: "dev", password: "pw" } }, {
    headers: [["authorization", `Basic ${btoa("dev:pw")}`]],
  }],
  ["turns compression off", { cluster: { "disable-compression": true } }, {
    headers: [["accept-encoding", "identity"]],
  }],
];
for (const [behavior, parts, expected] of readings) {
  Deno.test(`the kubeconfig reader ${behavior}`, async () => {
    using files = scratch();
    const profile = await findProfile({ kubeconfig: files.write("config", aKubeconfig(parts)) });
    for (const [key, value] of Object.entries(expected)) assert.deepEqual(profile[key], value);
  });
}

const SECRET = "s3cr3t";
const FAKE_PEM = btoa(`-----BEGIN CERTIFICATE-----\n${SECRET}\n-----END CERTIFICATE-----\n`);
const plain = aKubeconfig({ user: { token: SECRET } });
const withUser = (user) => aKubeconfig({ user });
const withCluster = (cluster) => aKubeconfig({ cluster });

const refusals = [
  ["an empty file", "", /No current-context is set/],
  ["a bare token", SECRET, /is not a kubeconfig/],
  ["another kind of object", { kind: "Secret" }, /is not a kubeconfig/],
  ["broken YAML", `users:\n  - token: "${SECRET}\n`, /line 3: a quote/],
  ["an unknown context", { ...plain, "current-context": "x" }, /line 3: there is no context "x"/],
  ["an unknown user", { ...plain, users: [] }, /line 8: there is no user "dev"/],
  ["two users of one name", { ...plain, users: [...plain.users, ...plain.users] }, /second user/],
  ["a map for a list", { ...plain, clusters: { lab: SECRET } }, /clusters must be a list/],
  ["text for a map", withUser(SECRET), /user must be a map/],
  ["a number for text", toYaml(plain).replace(SECRET, "0123"), /token must be text/],
  ["no server", withCluster({ server: "" }), /server is missing/],
  ["a password in the server", withCluster({ server: `https://a:${SECRET}@h` }), /must be a URL/],
  ["a strange proxy", withCluster({ "proxy-url": `ftp://a:${SECRET}@h` }), /proxy-url must be/],
  ["data that is no PEM", withUser({ "client-key-data": SECRET }), /PEM file in base64/],
  ["a damaged authority", withCluster({ "certificate-authority-data": FAKE_PEM }), /not a PEM/],
  ["a certificate alone", withUser({ "client-certificate-data": FAKE_PEM }), /add client-key/],
  ["a missing file", withUser({ tokenFile: "gone" }), /the token at .*gone: there is no such file/],
  ["a folder for a file", withUser({ tokenFile: "." }), /it is a folder/],
  ["a token of two lines", withUser({ token: `${SECRET}\nmore` }), /not one line/],
  ["a file past the limit", `# ${"x".repeat(2 ** 21)}`, /larger than 2 MiB/],
  ["auth-provider", withUser({ "auth-provider": { name: "oidc" } }), /replace it with an exec/],
  ["groups without a user", withUser({ "as-groups": ["ci"] }), /impersonation needs a user/],
  ["a line break in a header", withUser({ as: "dev\r\nx: y" }), /control character/],
  ["an old plugin", withUser({ exec: { ...PLUGIN, apiVersion: "v1alpha1" } }), /v1 or v1beta1/],
  ["a plugin that prompts", withUser({ exec: { ...PLUGIN, interactiveMode: "Always" } }), /termin/],
  [
    "an authority that is not to be used",
    withCluster({ "certificate-authority": "ca", "insecure-skip-tls-verify": true }),
    /remove one of them/,
  ],
  [
    "a name that would arrive garbled",
    aKubeconfig({ cluster: { "tls-server-name": "h" }, user: { as: "tëster" } }),
    /only ASCII names/,
  ],
  [
    "SOCKS with another server name",
    withCluster({ "proxy-url": "socks5://127.0.0.1:1", "tls-server-name": "h" }),
    /use an HTTP proxy/,
  ],
];
for (const [what, content, message] of refusals) {
  Deno.test(`connect() explains ${what} in one line, and quotes no secret`, async () => {
    using files = scratch();
    await assert.rejects(connect({ kubeconfig: files.write("config", content) }), (error) => {
      assert.equal(error.name, "UserError");
      assert.match(error.message, message);
      assert.doesNotMatch(error.message, new RegExp(`${SECRET}|\n`));
      return true;
    });
  });
}
