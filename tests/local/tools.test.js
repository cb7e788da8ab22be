/** Each lookup runs in a process whose PATH, cache and download sites the test has made. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { findProgram } from "../../lib/base/files.ts";
import { GO_ARCH } from "../../lib/local/component.ts";
import { Captured } from "../support/command.ts";
import { eventually } from "../support/wait.ts";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const KUBECTL = `/k8s/v1.34.3/bin/${Deno.build.os}/${GO_ARCH}/kubectl`;
const PROGRAM = "#!/bin/sh\necho downloaded\n";
const KUBECTL_RELEASE = { [KUBECTL]: PROGRAM, [`${KUBECTL}.sha256`]: sha256(PROGRAM) };

const info = await new Captured(Deno.execPath(), ["info", "--json"]).finished();
const DENO_DIR = JSON.parse(info.stdout).denoDir;

const FINDER = `
  import { findJmp } from "${import.meta.resolve("../../lib/local/jmp.ts")}";
  import { findKubernetesTool } from "${import.meta.resolve("../../lib/local/tools.ts")}";
  const [name] = Deno.args, { signal } = new AbortController();
  const found = name === "jmp" ? findJmp(signal) : findKubernetesTool(name, signal);
  console.log(await found.catch((error) => error.name + ": " + error.message));`;

/** A machine with nothing but a few basic commands, and a download site with these files. */
async function machine(files = {}) {
  const dir = await Deno.makeTempDir({ prefix: "rollcall machine " });
  await Deno.mkdir(join(dir, "bin"));
  for (const name of ["tar", "gzip", "mkdir"]) {
    await Deno.symlink(await findProgram(name), join(dir, "bin", name));
  }
  const requests = [];
  const site = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    requests.push(pathname);
    return new Response(await files[pathname], { status: pathname in files ? 200 : 404 });
  });
  const env = {
    DENO_DIR,
    HOME: dir,
    PATH: join(dir, "bin"),
    ROLLCALL_KUBERNETES_MIRROR: `http://127.0.0.1:${site.addr.port}/k8s`,
    ROLLCALL_ETCD_MIRROR: `http://127.0.0.1:${site.addr.port}/etcd`,
  };
  const start = (name, more) =>
    new Captured(Deno.execPath(), ["eval", FINDER, name], {
      clearEnv: true,
      env: { ...env, ...more },
    });
  return {
    dir,
    cache: join(dir, ".cache/rollcall"),
    requests,
    start,
    find: async (name, more) => (await start(name, more).finished()).stdout.trim(),
    /** Adds a program that notes its arguments and then runs the script. */
    async add(path, script = "") {
      await Deno.mkdir(dirname(join(dir, path)), { recursive: true });
      const text = `#!/bin/sh\necho "\${0##*/} $*" >> "$HOME/calls"\n${script}`;
      await Deno.writeTextFile(join(dir, path), text, { mode: 0o755 });
    },
    calls: async () => (await Deno.readTextFile(join(dir, "calls"))).trim().split("\n"),
    async [Symbol.asyncDispose]() {
      await site.shutdown();
      await Deno.remove(dir, { recursive: true });
    },
  };
}

Deno.test("a tool comes from KUBEBUILDER_ASSETS, else from PATH", async () => {
  await using m = await machine();
  for (const path of ["bin/etcd", "bin/kubectl", "assets/etcd", "bin/jmp"]) await m.add(path);
  await Deno.writeTextFile(join(m.dir, "assets/kubectl"), "not executable");
  const env = { KUBEBUILDER_ASSETS: join(m.dir, "assets") };
  assert.equal(await m.find("etcd", env), join(m.dir, "assets/etcd"));
  assert.equal(await m.find("kubectl", env), join(m.dir, "bin/kubectl"));
  assert.equal(await m.find("jmp"), join(m.dir, "bin/jmp"));
});

for (const name of ["micromamba", "mamba", "conda"]) {
  Deno.test(`${name} installs both servers from conda-forge in one step`, async () => {
    await using m = await machine();
    await m.add(`bin/${name}`, 'mkdir -p "$4/bin"');
    const folder = join(m.cache, "kubernetes-server-1.34");
    for (const tool of ["kube-apiserver", "kube-controller-manager"]) {
      assert.equal(await m.find(tool), join(folder, "bin", tool));
    }
    assert.deepEqual(await m.calls(), [
      `${name} create --yes --prefix ${folder} --override-channels -c conda-forge ` +
      "kubernetes-server=1.34",
    ]);
  });
}

Deno.test("pixi installs into a workspace of its own", async () => {
  await using m = await machine();
  const etcd = ".pixi/envs/default/bin/etcd";
  await m.add("bin/pixi", `[ $1 = add ] || mkdir -p "$4/${etcd}"`);
  const found = await Deno.realPath(await m.find("etcd"));
  assert.equal(found, await Deno.realPath(join(m.cache, "etcd", etcd)));
  assert.equal((await m.calls())[1], `pixi add --manifest-path ${m.cache}/etcd/pixi.toml etcd`);
});

Deno.test("when conda fails, two processes share one download of the release", async () => {
  await using m = await machine(KUBECTL_RELEASE);
  await m.add("bin/conda", "exit 1");
  const [first, second] = await Promise.all([1, 2].map(() => m.start("kubectl").finished()));
  assert.equal(first.stdout, second.stdout);
  assert.match(first.stderr + second.stderr, /Installing kubernetes-client-1.34 into /);
  assert.equal((await new Captured(first.stdout.trim(), []).finished()).stdout, "downloaded\n");
  assert.deepEqual(m.requests, [`${KUBECTL}.sha256`, KUBECTL]);
});

Deno.test("etcd is unpacked from its release, by its own line of the checksums", async () => {
  const files = {};
  await using m = await machine(files);
  const stem = `etcd-v3.5.21-linux-${GO_ARCH}`;
  await m.add(`${stem}/etcd`, "echo unpacked");
  const { stdout: archive } = await new Deno.Command("tar", { args: ["-cz", "-C", m.dir, stem] })
    .output();
  files[`/etcd/v3.5.21/${stem}.tar.gz`] = archive;
  files["/etcd/v3.5.21/SHA256SUMS"] = `${sha256("")}  other.zip\n${
    sha256(archive)
  }  ${stem}.tar.gz\n`;
  assert.match(await Deno.readTextFile(await m.find("etcd")), /echo unpacked/);
});

const failures = [
  ["a download that was altered", { ...KUBECTL_RELEASE, [KUBECTL]: "x" }, /published checksum/],
  ["an empty checksum", { ...KUBECTL_RELEASE, [`${KUBECTL}.sha256`]: "" }, /published checksum/],
  ["a release without a checksum", { [KUBECTL]: PROGRAM }, /kubectl.sha256 answers 404/],
];
for (const [what, files, cause] of failures) {
  Deno.test(`${what} is refused, and nothing of it is kept`, async () => {
    await using m = await machine(files);
    const said = await m.find("kubectl");
    assert.match(said, /^UserError: Cannot install kubectl \(none of micromamba.*on PATH.*\.$/);
    assert.match(said, cause);
    await assert.rejects(Deno.stat(join(m.cache, "kubernetes-client-1.34")), Deno.errors.NotFound);
  });
}

Deno.test("an installation that was killed starts afresh", async () => {
  const stalled = Promise.withResolvers();
  await using m = await machine({ ...KUBECTL_RELEASE, [KUBECTL]: stalled.promise });
  const killed = m.start("kubectl");
  await eventually(() => assert.ok(m.requests.includes(KUBECTL)));
  await killed.stop("SIGKILL");
  stalled.resolve(PROGRAM);
  assert.equal(await Deno.readTextFile(await m.find("kubectl")), PROGRAM);
});

Deno.test("uv installs jmp with its drivers, compiled", async () => {
  await using m = await machine();
  await m.add("bin/uv", '[ $1 = pip ] || mkdir -p "$5"');
  const folder = join(m.cache, "jmp-0.9.0");
  assert.equal(await m.find("jmp"), join(folder, "bin/jmp"));
  assert.equal(
    (await m.calls())[1],
    `uv pip install --compile-bytecode -p ${folder}/bin/python jumpstarter-cli==0.9.0 ` +
      "jumpstarter-driver-power==0.9.0 jumpstarter-driver-composite==0.9.0",
  );
});

Deno.test("a Python that is too old is passed over, and an installer's complaint shown", async () => {
  await using m = await machine();
  await m.add("bin/python3", "exit 1");
  assert.match(await m.find("jmp"), /^UserError: neither uv nor Python 3.11 or later/);
  await m.add("bin/python3.12", '[ $1 = -c ] || { echo "ensurepip is not available"; exit 1; }');
  assert.match(await m.find("jmp"), /python3.12 failed with exit code 1: ensurepip is not avail/);
});
