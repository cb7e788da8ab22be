import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { runToEnd } from "../lib/base/process.ts";
import { NEVER } from "../lib/base/signal.ts";

const ROOT = new URL("../", import.meta.url);
const LIB = new URL("lib/", ROOT);

/** A folder imports only itself and folders in later rows. Any folder not named is a product. */
const LAYERS = [["cli"], ["<product>", "local"], ["runtime", "grpc"], ["kube", "http2"], ["gen"], [
  "base",
]];

const PURE = [
  /\/model\//,
  /^lib\/gen\//,
  /^lib\/base\/(clock|collections|errors|text|time|yaml)\.ts$/,
  /^lib\/kube\/(errors|lines|meta|patch|selector)\.ts$/,
  /^lib\/runtime\/conditions\.ts$/,
  /^crds\//,
  /^npm:\/?(ipaddr\.js|protobufjs|yaml|zod)@/,
  /^node:(buffer|crypto|util)$/,
];

const EFFECTS =
  /\b(Deno\.\w|fetch\(|Date\.now\(|new Date\(\)|Math\.random\(|setTimeout\(|systemClock)/;

const sources = readdirSync(LIB, { recursive: true }).filter((name) => name.endsWith(".ts"));
const everything = sources.map((name) => `import "${new URL(name, LIB)}";`).join("");
const entry = `data:text/javascript,${encodeURIComponent(everything)}`;
const info = await runToEnd(Deno.execPath(), ["info", "--json", entry], { cwd: ROOT }, NEVER);
assert.ok(info.success, info.stderr);

const shorten = (specifier) => specifier.replace(ROOT.href, "");
const imports = JSON.parse(info.stdout).modules
  .filter(({ specifier }) => specifier.startsWith(LIB.href))
  .flatMap(({ specifier, dependencies = [] }) =>
    dependencies.map(({ code, type, specifier: written }) => ({
      from: shorten(specifier),
      to: shorten((code ?? type).specifier ?? written),
      typesOnly: !code,
    }))
  );

const folderOf = (path) => /^lib\/([^/]+)\//.exec(path)?.[1];
const isPure = (path) => PURE.some((pattern) => pattern.test(path));

function depthOf(folder) {
  const depth = LAYERS.findIndex((row) => row.includes(folder));
  return depth < 0 ? depthOf("<product>") : depth;
}

const rules = {
  "imports point down, so products never import each other"({ from, to }) {
    const [source, target] = [from, to].map(folderOf);
    return !target || source === target || depthOf(source) < depthOf(target);
  },
  "grpc never imports kube": ({ from, to }) => folderOf(from) !== "grpc" || folderOf(to) !== "kube",
  "the product imports no test, tool or benchmark": ({ to }) => !/^(tests|tools|bench)\//.test(to),
  "pure files import only pure files and types": ({ from, to, typesOnly }) =>
    !isPure(from) || isPure(to) || typesOnly,
};

for (const [rule, allows] of Object.entries(rules)) {
  Deno.test(rule, () => {
    assert.ok(imports.length > sources.length, "the import graph was read");
    const broken = imports.filter((one) => !allows(one));
    assert.deepEqual(broken.map(({ from, to }) => `${from} -> ${to}`), []);
  });
}

Deno.test("models use no clock, chance or I/O", () => {
  const effects = sources.filter((name) => name.includes("/model/")).flatMap((name) => {
    const [effect] = EFFECTS.exec(readFileSync(new URL(name, LIB), "utf8")) ?? [];
    return effect ? [`lib/${name}: ${effect}`] : [];
  });
  assert.deepEqual(effects, []);
});
