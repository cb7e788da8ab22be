import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runToEnd } from "../../lib/base/process.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { parseYamlDocuments } from "../../lib/base/yaml.ts";
import { testCluster } from "../support/cluster.ts";
import { runRollcall } from "../support/command.ts";
import { scratch } from "./support.js";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

function generate(cwd, ...args) {
  const script = [`--config=${inRepository("deno.json")}`, inRepository("tools/gen.ts")];
  return runToEnd(Deno.execPath(), ["run", "-A", ...script, ...args], { cwd }, NEVER);
}

Deno.test("`rollcall crds` prints every CRD, and kubectl reads them as rollcall does", async () => {
  const { stdout: stdin } = await runRollcall(["crds"]);
  const ours = parseYamlDocuments(stdin, "the output").map(({ value }) => value);
  const files = readdirSync(inRepository("crds")).filter((name) => name.endsWith(".yaml")).sort();
  assert.deepEqual(ours.map(({ metadata }) => `${metadata.name}.yaml`), files);

  const { kubectl } = await testCluster();
  const flags = ["--dry-run=client", "--validate=false", '-o=jsonpath={.spec}{"\\n"}', "-f-"];
  const theirs = (await kubectl(["create", ...flags], { stdin })).trim().split("\n");
  assert.deepEqual(theirs.map((line) => JSON.parse(line)), ours.map(({ spec }) => spec));
  // Plain `kubectl apply` keeps a copy in an annotation.
  for (const spec of theirs) assert.ok(spec.length < 250_000);
});

Deno.test("`gen --check` names stale, missing and left-over files, and `gen` mends them", async () => {
  using files = scratch();
  for (const path of ["deno.json", "crds/clients.jumpstarter.dev.yaml", "lib/gen/resource.ts"]) {
    cpSync(inRepository(path), join(files.dir, path));
  }
  files.write("lib/gen/crds.ts", "");
  const leftOver = files.write(
    "lib/gen/old.ts",
    readFileSync(inRepository("lib/gen/crds.ts"), "utf8"),
  );
  const { code, stderr } = await generate(files.dir, "--check", "crds");
  assert.deepEqual([code, existsSync(leftOver)], [1, true]);
  assert.match(stderr, /crds.ts is stale, .*jumpstarter.ts is missing, .*old.ts is left over/);

  assert.equal((await generate(files.dir, "crds")).code, 0);
  const written = readdirSync(join(files.dir, "lib/gen")).sort();
  assert.deepEqual(written, ["crds.ts", "jumpstarter.ts", "resource.ts"]);
  const types = readFileSync(join(files.dir, "lib/gen/jumpstarter.ts"), "utf8");
  assert.match(types, /interface Client extends Resource/);
  assert.match(types, /credential\?: \{\s+name: string;/, "a field with a default is present");
});
