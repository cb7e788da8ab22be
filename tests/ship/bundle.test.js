/** The bundle, built from what the Dockerfile copies, and run where no checkout or cache is. */
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { VERSION } from "../../lib/cli/version.ts";
import { CRDS } from "../../lib/gen/crds.ts";
import { objectsIn } from "../support/chart.ts";
import { Captured } from "../support/command.ts";
import { tool } from "../support/tools.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const read = (name) => readFileSync(join(ROOT, name), "utf8");

async function output(program, args, options) {
  const { success, stdout, stderr } = await new Captured(program, args, options).finished();
  assert.ok(success, stdout + stderr);
  return stdout;
}

Deno.test("the installed bundle", async (t) => {
  await using stack = new AsyncDisposableStack();
  const dir = await Deno.makeTempDir();
  stack.defer(() => Deno.remove(dir, { recursive: true }));
  const source = join(dir, "source");
  for (const [, name] of read(".dockerignore").matchAll(/^!(.*)$/gm)) {
    cpSync(join(ROOT, name), join(source, name), { recursive: true });
  }
  // Under `deno task test`, INIT_CWD would say that the command was typed in the checkout.
  const typed = { cwd: source, env: { INIT_CWD: source } };
  const installed = await output(Deno.execPath(), ["task", "install", "../my bin"], typed);

  await t.step("is not passed off as a binary when the runtime is the wrong one", async () => {
    const options = { cwd: source, env: { ...typed.env, DENORT_BIN: Deno.execPath() } };
    const { code, stderr } = await new Captured(Deno.execPath(), ["task", "compile"], options)
      .finished();
    assert.match(stderr, /is not rollcall, and was removed/);
    assert.deepEqual([code, existsSync(join(source, "dist/rollcall"))], [1, false]);
  });

  await Deno.remove(source, { recursive: true });
  await Deno.writeTextFile(join(dir, "deno.json"), "not this project's");
  const rollcall = join(dir, "my bin/rollcall");
  const alone = { cwd: dir, env: { DENO_DIR: join(dir, "cache") } };

  await t.step("says what it is", async () => {
    assert.match(installed, /Installed .*my bin\/rollcall, a script .*\nAdd .*my bin to PATH/);
    const { version, deno } = JSON.parse(await output(rollcall, ["version", "-o", "json"], alone));
    assert.deepEqual([version, deno], [VERSION, Deno.version.deno]);
    assert.match(await output(rollcall, ["--help"], alone), /Examples:\n {2}rollcall local/);
  });

  await t.step("holds the CRDs", async () => {
    const printed = await output(rollcall, ["crds"], alone);
    assert.deepEqual(objectsIn(printed), objectsIn(CRDS.join("\n---\n")));
  });

  await t.step(
    "can load each of its chunks under its permissions, and --help loads few",
    async () => {
      const probe = join(dir, "probe");
      const ending = `await require("./main.js").main(["--help"]);
      const size = (names) => names.reduce((sum, name) => sum + sources.get(name).length, 0);
      const share = size(modules.keys()) / size(sources.keys());
      sources.keys().forEach(require);
      console.log(share);`;
      const text = readFileSync(rollcall, "utf8").replace(/^Deno\.exit\(.*\n$/m, ending);
      await Deno.writeTextFile(probe, text, { mode: 0o755 });
      const share = Number((await output(probe, [], alone)).trim().split("\n").at(-1));
      assert.ok(share > 0 && share < 0.05, `--help loads ${share} of the code`);
    },
  );

  await t.step("runs a lab in which jmp shell works, and serves its dashboard", async () => {
    await using lab = new Captured(rollcall, ["local", "--port", "0"], alone);
    await lab.waitFor(/Ctrl-C stops the lab/, { timeout: 600_000 });
    const [line] = /^.*jmp shell .*pool=warm.*$/m.exec(lab.stdout);
    assert.match(await output("sh", ["-c", line], { cwd: dir }), /voltage=.*current=/);
    const script = await fetch(new URL("/assets/app.js", /http:\S+/.exec(lab.stdout)[0]));
    assert.match(await script.text(), /from ?"preact/);
    assert.ok((await lab.stop("SIGINT", 60_000)).success, lab.tail);
    assert.doesNotMatch(lab.output, /NotCapable|Requires \w+ access/);
  });
});

const WORKFLOWS = ["ci", "release"].map((name) => `.github/workflows/${name}.yaml`);

Deno.test("the workflows pass actionlint, and name tests that exist", async () => {
  await output(await tool("actionlint"), WORKFLOWS, { cwd: ROOT });
  const named = WORKFLOWS.flatMap((name) => read(name).match(/\btests\/\S+/g) ?? []);
  assert.ok(named.length > 0);
  assert.deepEqual(named.filter((path) => !existsSync(join(ROOT, path))), []);
});

Deno.test("the image, the workflows and .ci/run pin one Deno", () => {
  const pins = ["Dockerfile", ".ci/run", ...WORKFLOWS].flatMap((name) =>
    read(name).match(/(?<=deno:debian-|deno-version: |^DENO_VERSION=)\S+/gm) ?? [name]
  );
  assert.equal(new Set(pins).size, 1, pins.join());
});
