import assert from "node:assert/strict";
import { join } from "node:path";
import { parseYaml } from "../../lib/base/yaml.ts";
import { TestClient } from "../support/actors.ts";
import { eventually } from "../support/wait.ts";
import { assertCalm, assertQuiet, Board, refused, shell, startScene } from "./scene.js";

Deno.test("an administrator runs a lab with jmp admin", async (t) => {
  await using scene = await startScene();
  const { lab, jmp, operator } = scene;
  const inLab = (...args) => ["admin", ...args, "--namespace", lab.namespace];
  const admin = (...args) => jmp.ok(inLab(...args));
  const pathOf = (kind, name) => join(jmp.dir, kind, `${name}.yaml`);
  const saved = async (kind, name) =>
    parseYaml(await Deno.readTextFile(pathOf(kind, name)), name).value;
  const board = new Board(lab, jmp, "bench");
  const tokens = [];

  await t.step("clients and exporters are created, and their saved configs listed", async () => {
    const create = (...args) => admin("create", ...args, "--save", "--nointeractive");
    const allow = ["--allow", "jumpstarter_driver_*"];
    await create("client", "dev", ...allow);
    await Promise.all([
      create("client", "tester", ...allow, "--oidc-username", "sso:tester"),
      create("exporter", "bench", "--label", board.selector),
      create("exporter", "spare", "--label", "board=spare", "--oidc-username", "sso:spare"),
    ]);
    const files = { dev: "clients", tester: "clients", bench: "exporters", spare: "exporters" };
    for (const [name, kind] of Object.entries(files)) {
      const { endpoint, tls } = await saved(kind, name);
      assert.deepEqual([endpoint, tls.insecure, atob(tls.ca)], [lab.endpoint, false, lab.ca]);
    }
    const list = (kind) => jmp.ok(["config", kind, "list"]);
    const [clients, exporters] = await Promise.all([list("client"), list("exporter")]);
    for (const name of ["dev", "tester"]) assert.match(clients, new RegExp(`\\b${name}\\b`));
    for (const name of ["bench", "spare"]) assert.match(exporters, new RegExp(`\\b${name}\\b`));
  });

  await t.step("the saved configs carry a session over verified TLS", async () => {
    const power = { type: "jumpstarter_driver_power.driver.MockPower" };
    const config = { ...await saved("exporters", "bench"), export: { power } };
    await Deno.writeTextFile(pathOf("exporters", "bench"), JSON.stringify(config));
    await board.start();
    const output = await shell(jmp, "--selector", board.selector, "--", "j", "power", "read");
    assert.match(output, /voltage/i);
    await board.free();
  });

  await t.step("a client works from environment variables alone", async () => {
    const output = await jmp.ok(["get", "exporters", "--with", "online,status"], {
      JMP_CLIENT_CONFIG_HOME: join(jmp.dir, "empty"),
      JMP_NAMESPACE: lab.namespace,
      JMP_NAME: "tester",
      JMP_ENDPOINT: lab.endpoint,
      JMP_TOKEN: (await saved("clients", "tester")).token,
      JMP_DRIVERS_ALLOW: "UNSAFE",
      JMP_GRPC_INSECURE: "1",
    });
    assert.match(output, /bench +yes +AVAILABLE +board=bench/);
    assert.match(output, /spare +no +OFFLINE +board=spare/);
  });

  await t.step("each rotation gives a new token that works, and revokes the last", async () => {
    const signIn = async (token) => {
      const { namespace, endpoint, ca } = lab;
      const account = { kind: "Client", name: "dev", namespace, endpoint, ca, token };
      await using client = await TestClient.connect(account);
      await client.api.listLeases({ parent: client.parent });
    };
    tokens.push((await saved("clients", "dev")).token);
    for (const command of [inLab("rotate", "client", "dev", "--save"), ["auth", "rotate"]]) {
      await jmp.ok(command);
      const { token } = await saved("clients", "dev");
      await signIn(token);
      await assert.rejects(signIn(tokens.at(-1)), /revoked by a rotation/);
      tokens.push(token);
    }
    const [status, unknown] = await Promise.all([
      jmp.ok(["auth", "status"]),
      refused(jmp, inLab("rotate", "client", "nobody")),
    ]);
    assert.match(status, /Status: Valid/);
    assert.match(unknown, /"nobody" not found/);
  });

  await t.step("a failed sign-in is explained, and logged with its peer and no token", async () => {
    const { namespace, endpoint, ca } = lab;
    await jmp.addClient({ name: "dev", namespace, endpoint, ca, token: tokens[0] });
    const before = operator.output.length;
    assert.match(await refused(jmp, ["get", "leases"]), /revoked by a rotation; use the new one/);
    await eventually(() => {
      const line = /"msg":"client authentication failed","peer":"127\.0\.0\.1"/;
      assert.match(operator.output.slice(before), line);
    });
    for (const part of tokens.flatMap((token) => token.split(".").slice(1))) {
      assert.ok(!operator.output.includes(part));
    }
  });

  await t.step("all three kinds are listed, leases in every state", async () => {
    const ci = await lab.client("ci");
    const running = await ci.acquire(board.selector);
    const waiting = await ci.create(board.selector);
    const impossible = await ci.create("board=none");
    const [clients, exporters, leases] = await Promise.all([
      admin("get", "client"),
      admin("get", "exporter", "--devices"),
      admin("get", "lease"),
    ]);
    for (const name of ["ci", "dev", "tester"]) {
      assert.match(clients, new RegExp(`^ *${name} `, "m"));
    }
    assert.match(exporters, /bench .*jumpstarter_driver_power/);
    for (const { id } of [running, waiting, impossible]) assert.ok(leases.includes(id), leases);
    for (const { id } of [waiting, running]) await ci.release(id);
    await board.free();
  });

  await t.step("an exporter that is stopped goes offline without a complaint", async () => {
    await board.process.stop();
    await board.reaches("Offline");
    assertCalm(board.process.output);
  });

  await t.step("deleted clients and exporters take their Secrets along", async () => {
    await Promise.all([
      admin("delete", "client", "tester", "--delete", "--nointeractive"),
      admin("delete", "exporter", "bench", "--delete", "--nointeractive"),
    ]);
    await eventually(async () => {
      const secrets = await lab.kubectl("get", "secrets", "--output=name");
      const left = secrets.match(/\w+-(client|exporter)$/gm);
      assert.deepEqual(left, ["ci-client", "dev-client", "spare-exporter"]);
    });
    assertQuiet(operator);
  });
});
