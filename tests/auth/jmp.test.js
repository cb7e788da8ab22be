import assert from "node:assert/strict";
import { join } from "node:path";
import { NEVER } from "../../lib/base/signal.ts";
import { parseYaml } from "../../lib/base/yaml.ts";
import { discoverCluster } from "../../lib/jumpstarter/auth/discovery.ts";
import { freePort } from "../../lib/local/ports.ts";
import { isTrue } from "../../lib/runtime/conditions.ts";
import { accountOf, TestClient } from "../support/actors.ts";
import { testCluster } from "../support/cluster.ts";
import { jmpHome } from "../support/jmp.ts";
import { startLab } from "../support/lab.ts";
import { PASSWORD, startProvider } from "../support/sso.js";

Deno.test("the real jmp works with single sign-on", async (t) => {
  const cluster = await testCluster();
  const { keySet } = await discoverCluster(cluster.kube, NEVER);
  await using provider = await startProvider({ clusterKeys: keySet });
  const login = `127.0.0.1:${freePort()}`;
  await using lab = await startLab({
    config: {
      authentication: { jwt: [provider.authenticator()] },
      provisioning: { enabled: true },
    },
    args: [`--login-bind-address=${login}`],
  });
  const { namespace } = lab;
  await using jmp = await jmpHome({ env: { KUBECONFIG: cluster.kubeconfig } });
  const trust = { SSL_CERT_FILE: join(jmp.dir, "provider.pem") };
  await Deno.writeTextFile(trust.SSL_CERT_FILE, provider.ca);

  /** Runs a command line in which no argument holds a space. */
  const ok = (line, ...more) => jmp.ok([...line.split(" "), ...more], trust);
  const admin = (line) => ok(`admin ${line} -n ${namespace}`);
  const saved = async (path) => parseYaml(await Deno.readFile(join(jmp.dir, path)), path).value;
  const password = (name) => `--username ${name} --password ${PASSWORD} --nointeractive`;
  const account = `sso:system:serviceaccount:${namespace}:ci`;
  await lab.kubectl("create", "serviceaccount", "ci");
  const exchange = `--token ${(await lab.kubectl("create", "token", "ci")).trim()} ` +
    "--connector-id kubernetes --nointeractive";

  await t.step("the login page shows the command", async () => {
    const page = await (await fetch(`http://${login}/`)).text();
    assert.ok(page.includes("Jumpstarter") && page.includes(`jmp login NAME@${login}`));
  });

  await t.step("an administrator creates clients and exporters with usernames", async () => {
    await Promise.all([
      admin("create client dev --oidc-username sso:dev --nointeractive"),
      admin("create exporter by-password --oidc-username sso:by-password -l a=b --nointeractive"),
      admin("create client tester --save --unsafe --nointeractive"),
    ]);
    assert.equal((await lab.clients.get("dev", NEVER)).spec.username, "sso:dev");
    const spec = { username: account };
    await lab.clients.create({ metadata: { name: "ci" }, spec }, NEVER);
    await lab.exporters.create({ metadata: { name: "by-account" }, spec }, NEVER);
  });

  await t.step("jmp login name@host stores the authority and sets the default", async () => {
    await ok(`login dev@http://${login} -k --unsafe ${password("dev")}`);
    const { tls, endpoint, metadata } = await saved("clients/dev.yaml");
    assert.deepEqual([atob(tls.ca), endpoint], [lab.ca, lab.endpoint]);
    assert.deepEqual(metadata, { namespace, name: "dev" });
    assert.equal((await saved("config.yaml")).config["current-client"], "dev");
    assert.match(await ok("get exporters"), /by-password/);
  });

  const direct = `--endpoint ${lab.endpoint} --namespace ${namespace} --issuer ${provider.url}`;

  await t.step("a client logs in by exchanging a service-account token", async () => {
    await ok(`login --client ci --name ci ${direct} -k --unsafe ${exchange}`);
    const [exporters, clients] = await Promise.all([
      ok("get exporters --client ci"),
      ok("config client list"),
    ]);
    assert.match(exporters, /by-account/);
    for (const name of ["ci", "dev", "tester"]) assert.match(clients, new RegExp(`\\b${name}\\b`));
  });

  await t.step("exporters with each kind of credential come online", async () => {
    const stale = await provider.login("nobody");
    const logins = { "by-password": password("by-password"), "by-account": exchange };
    await Promise.all(
      Object.entries(logins).map(async ([name, grant]) => {
        // A new login writes no drivers, so the file is there first, with a token to replace.
        await jmp.addExporter({ ...await accountOf(lab, "Exporter", name), token: stale });
        await ok(`login --exporter ${name} ${grant}`);
      }),
    );
    await jmp.addExporter(await lab.enrol("Exporter", "by-token"));
    const names = [...Object.keys(logins), "by-token"];
    await Promise.all(names.map((name) => {
      const exporter = jmp.start(["run", "--exporter", name]);
      return lab.exporterStatus(
        name,
        (status) => assert.ok(isTrue(status, "Online"), exporter.tail),
      );
    }));
  });

  await t.step("a new user logs in with no name, is provisioned and uses a board", async () => {
    await ok(`login http://${login} --client lab -k --unsafe ${password("New.User")} --name`, "");
    assert.match(
      await ok("shell --client lab -l a=b --acquisition-timeout 1m -- j power read"),
      /voltage/,
    );
    assert.equal((await lab.clients.get("new-user", NEVER)).spec.username, "sso:New.User");
  });

  await t.step("each rotation gives a new token that works, and revokes the last", async () => {
    const tester = await accountOf(lab, "Client", "tester");
    const list = async (token) => {
      await using client = await TestClient.connect({ ...tester, token });
      await client.api.listExporters({ parent: client.parent });
    };
    let last = tester.token;
    for (
      const line of [
        `admin rotate client tester --save -n ${namespace}`,
        "auth rotate --client tester",
      ]
    ) {
      await ok(line);
      const { token } = await saved("clients/tester.yaml");
      await list(token);
      await assert.rejects(list(last), /revoked/);
      last = token;
    }
    const [status, unknown, sso] = await Promise.all([
      ok("auth status --client tester"),
      jmp.run(["admin", "rotate", "client", "nobody", "-n", namespace]),
      jmp.run(["auth", "rotate", "--client", "dev"]),
    ]);
    assert.match(status, /Valid/);
    assert.equal(unknown.success, false);
    assert.match(sso.stderr, /no token to rotate/);
  });
});
