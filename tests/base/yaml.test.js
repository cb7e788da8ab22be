import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { parseYaml, parseYamlDocuments, toYaml } from "../../lib/base/yaml.ts";
import { testCluster } from "../support/cluster.ts";

const CLEAN = "name: é\ntext: |\n  one\n  two\n";
const utf16 = (text) => Buffer.from(text, "utf16le");
const savedForms = {
  "a BOM and CRLF": Buffer.from(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`),
  "a BOM in text": `\ufeff${CLEAN}`,
  "CR alone": CLEAN.replaceAll("\n", "\r"),
  "UTF-16": utf16(`\ufeff${CLEAN}`),
  "UTF-16 without a BOM": utf16(CLEAN),
  "big-endian UTF-16": utf16(`\ufeff${CLEAN}`).swap16(),
  "comments and blank documents": `# top\n---\n---\n${CLEAN}# end\n...\n---\n`,
};
for (const [form, input] of Object.entries(savedForms)) {
  Deno.test(`YAML with ${form} reads like a clean file`, () => {
    assert.deepEqual(parseYaml(input, "file").value, { name: "é", text: "one\ntwo\n" });
  });
}

Deno.test("blank input has no value, and documents keep the file's line numbers", () => {
  assert.equal(parseYaml("# nothing\n", "file").value, undefined);
  const documents = parseYamlDocuments("a: 1\n---\n\n---\n\ufeffb: 2\n", "file");
  assert.deepEqual(documents.map((one) => [one.value, one.lineOf([])]), [[{ a: 1 }, 1], [
    { b: 2 },
    5,
  ]]);
});

Deno.test("merge keys work, and lineOf() follows a path as far as it goes", () => {
  const { value, lineOf } = parseYaml(
    "base: &base\n  a: 1\nlist:\n  - x\n  - <<: *base\n    b: 2\n  - *base\n",
    "file",
  );
  assert.deepEqual(value.list, ["x", { a: 1, b: 2 }, { a: 1 }]);
  const paths = [["list"], ["list", 1, "b"], ["list", 2, "a"], ["list", 0, "no"], ["list", 9], [
    "no",
  ]];
  assert.deepEqual(paths.map(lineOf), [3, 6, 2, 4, 3, 1]);
});

const bomb = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`);
const refusals = [
  ["a tab", "a:\n\tb: s3cret\n", /line 2: it is indented with a tab/],
  ["an open quote", 'a: 1\nb: "s3cret', /line 2: a quote/],
  ["a colon in a value", "a: 1\nb: s3cret: x\n", /line 2: a value holds ": "/],
  ["a repeated key", "s3cret: 1\ns3cret: 2\n", /line 2: a key appears twice/],
  ["a value that looks like a tag", "a: !s3cret\n", /line 1: .*put it in quotes/],
  ["a value that looks like an alias", "a: 1\nb: *s3cret\n", /line 2: .*names no anchor/],
  ["a template left unfilled", "a: {{ s3cret }}\n", /line 1: a key is not plain text/],
  ["stray text", "a: 'x' s3cret\n", /line 1: this is not valid YAML/],
  ["a second document", "a: 1\n---\nb: s3cret\n", /line 3: a second YAML document/],
  ["a circle", "a: &s3cret [*s3cret]\n", /refers to what contains it/],
  ["an alias bomb", ["k0: &k0 s3cret", ...bomb].join("\n"), /aliases expand too far/],
  ["too many aliases", `- &a x\n${"- *a\n".repeat(1001)}`, /line 1002: .*more than 1000 aliases/],
  ["deep brackets", "[".repeat(1e6), /more than 100 levels/],
  ["deep lists", "- ".repeat(1e5), /more than 100 levels/],
  ["too much text", "#".repeat(2 ** 21 + 1), /larger than 2 MiB/],
  ["Latin-1", Buffer.from("a: é s3cret", "latin1"), /save it as UTF-8/],
];
for (const [what, input, message] of refusals) {
  Deno.test(`YAML with ${what} is refused without being quoted`, () => {
    assert.throws(() => parseYaml(input, "file"), (error) => {
      assert.match(error.message, message);
      return error.name === "UserError" && /^file(?!.*s3cret).*$/.test(error.message);
    });
  });
}

Deno.test("toYaml() writes any text so that kubectl and our own reader get it back", async () => {
  const words = ["on", "n", "~", "010", "0o7", "1_000", "1e3", "1:20", "2026-01-01", "<<", "="];
  const unit = fc.constantFrom(
    ..."a \n\n\t\r\0#:-'\"\\\x7f\x85\xa0\u2028\u2029\ufeff\uffff😀",
    "---",
  );
  const plainUnit = fc.constantFrom(..."a \n\t#", "---", "...");
  const text = fc.oneof(fc.string(), fc.string({ unit }), fc.string({ unit: plainUnit }));
  const texts = [...words, ...await fc.sample(text, { seed: 1, numRuns: 1000 })];
  const data = Object.fromEntries(texts.map((text) => [text, text]));
  const object = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" }, data };
  const stdin = toYaml(object);
  assert.deepEqual(parseYaml(stdin, "file").value, object);
  const { kubectl } = await testCluster();
  const echo = await kubectl(["label", "--local", "-f-", "a=b", "-o=json"], { stdin });
  assert.deepEqual(JSON.parse(echo).data, data);
});
