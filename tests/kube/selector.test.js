import assert from "node:assert/strict";
import * as fc from "fast-check";
import { NEVER } from "../../lib/base/signal.ts";
import { Secret } from "../../lib/gen/builtin.ts";
import {
  compileSelector,
  formatSelector,
  isLabelKey,
  isLabelValue,
  isObjectName,
  matches,
  matchesFields,
  parseSelector,
  SelectorError,
  toLabelSelector,
} from "../../lib/kube/selector.ts";
import { testCluster } from "../support/cluster.ts";

const canonical = [
  [" \t", ""],
  ["site == a , board=rpi4", "board=rpi4,site=a"],
  ["k in(b,a,b),!j,l notin ( x )", "!j,k in (a,b),l notin (x)"],
  ["a=,b!=,c in (),d in (x,)", "a=,b!=,c in (),d in (,x)"],
  ["in in (in),notin", "in in (in),notin"],
  ["example.com/cores>2,ram<8", "example.com/cores>2,ram<8"],
];
for (const [text, expected] of canonical) {
  Deno.test(`the selector "${text}" is written "${expected}"`, () => {
    assert.equal(formatSelector(parseSelector(text)), expected);
  });
}

const stored = (text) => toLabelSelector(parseSelector(text));
const compiled = (expression) => compileSelector({ matchExpressions: [expression] });
const refusals = [
  [parseSelector, "a=b,", /needs a label key after ","/],
  [parseSelector, "=b", /needs a label key at its start, not "="/],
  [parseSelector, "a=b c=d", /needs a comma after "b", not "c"/],
  [parseSelector, "a is b", /needs an operator/],
  [parseSelector, "a in b", /values in parentheses/],
  [parseSelector, "a in (b", /needs "," or "\)" after "b"/],
  [parseSelector, "a>1.5", /needs a whole number/],
  [parseSelector, "board:rpi4", /"board:rpi4" is not a label key/],
  [parseSelector, "a=\x1b[2J", /^" \[2J" is not a label value/],
  [parseSelector, `${"a,".repeat(2048)}a`, /longer than 4096 bytes/],
  [stored, "a=1,a=2", /use "a in \(1,2\)"/],
  [stored, "a>1", /only in filters/],
  [compiled, { key: "a", operator: "constructor" }, /not a selector operator/],
  [compiled, { key: "a", operator: "In", values: [] }, /needs at least one value/],
  [compiled, { key: "a", operator: "Exists", values: ["b"] }, /takes no values/],
  [compiled, { key: "a b", operator: "Exists" }, /not a label key/],
];
for (const [read, input, message] of refusals) {
  Deno.test(`the selector ${JSON.stringify(input).slice(0, 50)} is refused with its cause`, () => {
    assert.throws(() => read(input), { name: "SelectorError", message });
  });
}

Deno.test("a stored selector merges inequalities, and leaves out what is empty", () => {
  assert.deepEqual(stored(""), {});
  assert.deepEqual(stored("constructor==x,constructor=x,b!=2,b!=1,!c"), {
    matchLabels: { constructor: "x" },
    matchExpressions: [
      { key: "c", operator: "DoesNotExist" },
      { key: "b", operator: "NotIn", values: ["1", "2"] },
    ],
  });
});

Deno.test("field selectors compare paths as text", () => {
  const pod = { metadata: { name: "a" }, spec: { hostNetwork: true } };
  const selectors = ["", "metadata.name==a,spec.hostNetwork=true", "status.phase=", "spec.x!=y"];
  for (const selector of selectors) assert.ok(matchesFields(selector, pod), selector);
  assert.ok(!matchesFields("metadata.name=a,metadata.name!=a", pod));
});

const key = fc.constantFrom("a", "b", "in", "constructor", "example.com/a");
const value = fc.constantFrom("", "x", "notin", "1", "02", "10", "9223372036854775808");
const labels = fc.dictionary(key, value, { noNullPrototype: true });
const term = fc.oneof(
  fc.tuple(fc.constantFrom("", "!"), key),
  fc.tuple(key, fc.constantFrom("=", "==", " != ", ">", "<"), value),
  fc.tuple(
    key,
    fc.constantFrom(" in (", " notin("),
    fc.array(value, { maxLength: 2 }),
    fc.constant(")"),
  ),
).map((parts) => parts.join(""));
const wellFormed = fc.array(term, { maxLength: 3 }).map(String);
const symbol = fc.constantFrom(..."=!<>(), ", " in ", "-", "/", "A.b_c");
const soup = fc.array(fc.oneof(key, value, symbol, symbol), { maxLength: 6 })
  .map((parts) => parts.join(""));

function attempt(read) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof SelectorError)) throw error;
  }
}

Deno.test("any text is refused, or means the same once written out or stored", async () => {
  const text = fc.oneof(wellFormed, soup, fc.string({ unit: "binary" }));
  const property = fc.property(text, labels, (text, labels) => {
    const selector = attempt(() => parseSelector(text));
    if (!selector) return;
    const written = formatSelector(selector);
    assert.equal(formatSelector(parseSelector(written)), written);
    const object = attempt(() => toLabelSelector(selector));
    for (const same of [parseSelector(written), object ? compileSelector(object) : selector]) {
      assert.equal(matches(same, labels), matches(selector, labels));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

Deno.test("selectors accept and pick what the API server does", async () => {
  const cluster = await testCluster();
  const api = cluster.kube.api(Secret, await cluster.namespace());
  const drafts = await fc.sample(labels, { seed: 1, numRuns: 20 });
  const objects = await Promise.all(
    drafts.map((labels, index) =>
      api.create({ metadata: { name: `${index + 10}`, labels } }, NEVER)
    ),
  );
  const names = (list) => list?.map(({ metadata }) => metadata.name);
  const property = fc.property(fc.oneof(wellFormed, soup), async (labelSelector) => {
    const theirs = await api.list({ labelSelector, metadataOnly: true }, NEVER)
      .catch((error) => assert.equal(error.code, 400));
    const selector = attempt(() => parseSelector(labelSelector));
    const ours = selector && objects.filter(({ metadata }) => matches(selector, metadata.labels));
    assert.deepEqual(names(ours), names(theirs?.items));
  });
  await fc.assert(property, { seed: 1, numRuns: 250 });
});

Deno.test("names, label keys and label values are valid where the API server says so", async () => {
  const cluster = await testCluster();
  const path = `/api/v1/namespaces/${await cluster.namespace()}/secrets?dryRun=All`;
  const accepts = (metadata) =>
    cluster.kube.json({
      method: "POST",
      path,
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ metadata: { name: "a", ...metadata } }),
      signal: NEVER,
    }).then(() => true, (error) => assert.equal(error.code, 422) ?? false);
  const long = [63, 64, 253, 254].map((length) => "a".repeat(length));
  const short = [
    "",
    "A",
    "a_b",
    "a.b-c",
    "-a",
    "a.",
    "a..b",
    "a.-b",
    "é",
    "a\n",
    "a/b/c",
    "/a",
    "a/",
  ];
  for (const text of [...short, ...long, ...[...long, "A", "a.b"].map((one) => `${one}/B`)]) {
    const forms = [{ name: text }, { labels: { [text]: "" } }, { labels: { a: text } }];
    const ours = [isObjectName(text), isLabelKey(text), isLabelValue(text)];
    assert.deepEqual(ours, await Promise.all(forms.map(accepts)), text);
  }
});
