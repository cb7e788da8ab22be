/** `rollcall local`, driven as a user would: by pasting the lines that it prints. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { readIfPresent } from "../../lib/base/files.ts";
import { parseYaml, toYaml } from "../../lib/base/yaml.ts";
import { Captured, runRollcall, startRollcall } from "../support/command.ts";
import { descendantsOf, listeningAddresses, survivors, untilGone } from "../support/processes.ts";
import { tool } from "../support/tools.ts";
import { eventually } from "../support/wait.ts";

const READINGS = /voltage=.*current=/;

/** Its name has to be quoted in a shell. */
async function scratch() {
  const dir = await Deno.makeTempDir({ prefix: "rollcall's $lab " });
  return { dir, [Symbol.asyncDispose]: () => Deno.remove(dir, { recursive: true }) };
}

async function startLab(dir, flags = [], env = {}) {
  await using stack = new AsyncDisposableStack();
  const lab = stack.use(startRollcall(["local", "--dir", dir, "--port", "0", ...flags], env));
  await lab.waitFor(/Ctrl-C stops the lab/, { timeout: 600_000 });
  stack.move();
  const line = (pattern) => lab.stdout.split("\n").find((text) => pattern.test(text));
  return Object.assign(lab, {
    facts: JSON.parse(await Deno.readTextFile(join(dir, "local.json"))),
    line,
    kubectl: (args) => paste(line(/kubectl/).replace(/get exporters -w$/, args)),
  });
}

async function paste(line, env = {}) {
  const { success, stdout, stderr } = await new Captured("sh", ["-c", line], { env }).finished();
  assert.ok(success, `${line}\n${stdout}${stderr}`);
  return stdout;
}

Deno.test("the sample lab", async (t) => {
  await using folder = await scratch();
  const { dir } = folder;
  const configPath = join(dir, "clients/dev.yaml");
  const readConfig = async () => parseYaml(await Deno.readTextFile(configPath), configPath).value;
  await using first = await startLab(dir);

  await t.step("announces itself, and keeps its credentials private", async () => {
    assert.equal(first.facts.namespace, "jumpstarter");
    const { endpoint, tls } = await readConfig();
    assert.equal(endpoint, first.facts.endpoint);
    assert.equal(tls.insecure, false);
    assert.match(atob(tls.ca), /BEGIN CERTIFICATE/);
    for (const name of ["kubeconfig", "clients/dev.yaml", "control-plane"]) {
      assert.equal((await Deno.stat(join(dir, name))).mode & 0o077, 0, name);
    }
  });

  await t.step("prints a link that signs in to the dashboard, and holds no token", async () => {
    const { origin, hash } = new URL(first.facts.dashboard);
    assert.ok(first.line(/in a browser/).endsWith(first.facts.dashboard));
    assert.ok(!first.output.includes((await readConfig()).token));
    const body = JSON.stringify({ invitation: hash.replace("#invitation=", "") });
    const response = await fetch(`${origin}/api/session`, { method: "POST", body });
    assert.equal((await response.json()).client, "dev");
  });

  await t.step("listens on 127.0.0.1 alone", async () => {
    const pids = [first, ...await descendantsOf(first.pid)].map(({ pid }) => pid);
    assert.deepEqual([...await listeningAddresses(pids)], ["0100007F"]);
  });

  await t.step("reads a warm board's power while kubectl shows it leased and freed", async () => {
    await using watch = new Captured("sh", ["-c", first.line(/kubectl/)]);
    await watch.waitFor(/(warm-.* Available\b[^]*){3}/);
    assert.match(await paste(first.line(/pool=warm/)), READINGS);
    await watch.waitFor(/^(warm-\S+) .* Available\b[^]*^\1 .* LeaseReady\b[^]*^\1 .* Available\b/m);
  });

  await t.step("serves a lease from the cold pool, which then returns to zero", async () => {
    const boards = () => first.kubectl("get exporters -l pool=cold -o name");
    assert.equal(await boards(), "");
    assert.match(await paste(first.line(/pool=cold/)), READINGS);
    await eventually(async () => assert.equal(await boards(), ""), { timeout: 120_000 });
  });

  await t.step("logs nothing that would push the printed lines away", () => {
    assert.match(first.output, /Its state stays in .*\n$/);
  });

  await t.step("refuses a second start on its folder, and goes on", async () => {
    const { code, stderr } = await runRollcall(["local", "--dir", dir, "--port", "0"]);
    assert.equal(code, 1);
    assert.match(stderr, /^rollcall: Another `rollcall local` is using .* --dir\.\n$/);
    assert.ok(await readIfPresent(join(dir, "local.json")));
  });

  await first.kubectl(`scale exporterset warm --replicas=5`);
  await first.kubectl("delete exporterset cold");
  const edited = toYaml({ ...await readConfig(), shell: { use_profiles: true } });
  await Deno.writeTextFile(configPath, `\ufeff# Mine\n${edited}`.replaceAll("\n", "\r\n"));
  // With its guard killed first, the whole family is left for the next start.
  const orphans = await descendantsOf(first.pid);
  await using leftovers = new AsyncDisposableStack();
  leftovers.defer(async () => {
    for (const { pid } of await survivors(orphans)) Deno.kill(pid, "SIGKILL");
  });
  Deno.kill(orphans.find(({ command }) => command.includes("rollcall-guard")).pid, "SIGKILL");
  await first.stop("SIGKILL");
  using _taken = Deno.listen({ hostname: "127.0.0.1", port: +first.facts.endpoint.split(":")[1] });
  await using second = await startLab(dir);

  await t.step("after kill -9, ends what was left and keeps the user's edits", async () => {
    assert.deepEqual(await survivors(orphans), []);
    const columns = "custom-columns=:.metadata.name,:.spec.maxReplicas --no-headers";
    assert.match(await second.kubectl(`get exportersets -o ${columns}`), /^warm +5\n$/);
    assert.deepEqual((await readConfig()).shell, { use_profiles: true });
  });

  await t.step("works on another port, whatever proxy the user has set", async () => {
    assert.notEqual(second.facts.endpoint, first.facts.endpoint);
    const proxy = { https_proxy: `http://${first.facts.endpoint}`, no_proxy: "" };
    assert.match(await paste(second.line(/pool=warm/), proxy), READINGS);
  });

  await t.step("leaves no process behind at Ctrl-C", async () => {
    const family = await descendantsOf(second.pid);
    assert.ok(family.filter(({ command }) => /jmp run/.test(command)).length >= 6);
    assert.equal((await second.stop("SIGINT", 120_000)).code, 0);
    // The guard goes a moment after its owner.
    const isGuard = ({ command }) => command.includes("rollcall-guard");
    assert.deepEqual(await survivors(family.filter((one) => !isGuard(one))), []);
    await untilGone(family);
    assert.equal(await readIfPresent(join(dir, "local.json")), undefined);
  });
});

Deno.test("without Python, the lab says so and serves, until a part of it dies", async () => {
  await using folder = await scratch();
  const bin = join(folder.dir, "bin");
  await Deno.mkdir(bin);
  await Deno.symlink(Deno.execPath(), join(bin, "deno"));
  for (const name of ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl"]) {
    await Deno.symlink(await tool(name), join(bin, name));
  }
  const env = { PATH: bin, ROLLCALL_CACHE: join(folder.dir, "cache") };
  await using lab = await startLab(join(folder.dir, "lab"), [], env);
  assert.match(
    lab.stderr,
    /no mock boards, because jmp cannot be installed: neither uv nor Python/,
  );

  const jmp = {
    PATH: `${join(await tool("jmp"), "..")}:${Deno.env.get("PATH")}`,
    JMP_CLIENT_CONFIG_HOME: join(folder.dir, "jmp"),
  };
  await paste(lab.line(/jmp admin/), jmp);
  assert.match(await paste("jmp get exporters --client tester", jmp), /No resources found/);

  const family = await descendantsOf(lab.pid);
  Deno.kill(family.find(({ command }) => command.includes("/etcd --")).pid, "SIGKILL");
  const { code, stderr } = await lab.finished();
  assert.equal(code, 1);
  assert.match(stderr, /rollcall: etcd stopped \(signal SIGKILL\); see .*etcd\.log\.\n$/);
  await untilGone(family);
});

Deno.test("--empty adds no sample, and a plain kill -9 leaves no process", async () => {
  await using folder = await scratch();
  await using lab = await startLab(folder.dir, ["--empty"]);
  assert.equal(
    await paste(lab.line(/kubectl/).replace(/ -w$/, ",clients,exportersets -o name")),
    "",
  );
  const family = await descendantsOf(lab.pid);
  await lab.stop("SIGKILL");
  await untilGone(family);
});

Deno.test("Ctrl-C during the start ends it quietly", async () => {
  await using folder = await scratch();
  await using lab = startRollcall(["local", "--dir", folder.dir, "--port", "0", "--empty"]);
  const family = await eventually(async () => {
    const found = await descendantsOf(lab.pid);
    assert.ok(found.some(({ command }) => command.includes("kube-apiserver")));
    return found;
  });
  assert.equal((await lab.stop("SIGINT", 60_000)).code, 0);
  assert.equal(lab.output, "Starting Kubernetes...\n");
  await untilGone(family);
});

Deno.test("a bad port or folder is refused in one sentence, and nothing is lost", async () => {
  await using folder = await scratch();
  using busy = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const theirs = join(folder.dir, "kubeconfig");
  await Deno.writeTextFile(theirs, "precious");
  const lab = join(folder.dir, "lab");
  const cases = [
    [lab, busy.addr.port, /^rollcall: Cannot listen .*the port is in use.* --port\.\n$/],
    [lab, 65536, /Give a number from 0 to 65535/],
    [theirs, 0, /^rollcall: Cannot use .*Not a directory.* --dir\.\n$/],
    [folder.dir, 0, /^rollcall: Cannot use .*another cluster's kubeconfig.* --dir\.\n$/],
  ];
  for (const [dir, port, sentence] of cases) {
    const { success, stderr } = await runRollcall(["local", "--dir", dir, "--port", `${port}`]);
    assert.equal(success, false);
    assert.match(stderr, sentence);
  }
  assert.equal(await Deno.readTextFile(theirs), "precious");
});
