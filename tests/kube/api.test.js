import assert from "node:assert/strict";
import * as fc from "fast-check";
import { NEVER } from "../../lib/base/signal.ts";
import { Secret } from "../../lib/gen/builtin.ts";
import { Kube } from "../../lib/kube/client.ts";
import { isNotFound, isTransient } from "../../lib/kube/errors.ts";
import { lines } from "../../lib/kube/lines.ts";
import { mergePatch } from "../../lib/kube/patch.ts";
import { TestClock } from "../support/clock.ts";
import { testCluster } from "../support/cluster.ts";
import { anything, Faults } from "../support/faults.ts";

async function secrets() {
  const cluster = await testCluster();
  const [faults, clock] = [new Faults(), new TestClock()];
  const kube = new Kube(faults.wrap(cluster.transport), clock);
  return { faults, clock, api: kube.api(Secret, await cluster.namespace()) };
}

Deno.test("a list in pages is one snapshot, and its items know their kind", async () => {
  const { api } = await secrets();
  for (const name of ["a", "b", "c"]) await api.create({ metadata: { name } }, NEVER);
  const pages = [];
  for await (const { items } of api.pages({ limit: 2 }, NEVER)) {
    pages.push(items.map(({ kind, metadata }) => `${kind} ${metadata.name}`));
    await api.delete("c", NEVER);
  }
  assert.deepEqual(pages, [["Secret a", "Secret b"], ["Secret c"]]);
});

Deno.test("no name can change the path or the query of a request", async () => {
  const { api } = await secrets();
  await api.create({ metadata: { name: "a" } }, NEVER);
  for (const name of ["", ".", "..", "../secrets/a", "a?x", "a#x", "%61", "a\n", "a\\", "\ud800"]) {
    await assert.rejects(api.get(name, NEVER), isNotFound, JSON.stringify(name));
  }
});

Deno.test("a patch with an unknown field fails, and its error does not quote the object", async () => {
  const { api } = await secrets();
  await api.create({ metadata: { name: "a" }, stringData: { token: "s3cret" } }, NEVER);
  await assert.rejects(api.patch("a", { bogus: 1 }, NEVER), {
    code: 422,
    message: 'the patch is invalid: strict decoding error: unknown field "bogus"',
  });
});

const odd = [
  ["a proxy's error page", () => new Response("<p>s3cret", { status: 502 }), {
    message: "the API server answered 502",
  }],
  ["a cut-off answer", () => new Response('{"data":"s3cret'), {
    message: "the answer was not JSON",
  }],
  [
    "Retry-After in the header alone",
    () => Response.json({ details: {} }, { status: 429, headers: { "retry-after": "3" } }),
    { retryAfter: 3000 },
  ],
];
for (const [what, respond, expected] of odd) {
  Deno.test(`${what} gives a plain error that is worth a retry`, async () => {
    const { api, faults } = await secrets();
    faults.intercept(anything, respond);
    await assert.rejects(api.get("a", NEVER), expected);
    await assert.rejects(api.get("a", NEVER), isTransient);
  });
}

Deno.test("a request ends at its deadline, or with the caller's own reason", async () => {
  const { api, faults, clock } = await secrets();
  faults.hold(anything);
  const stop = new AbortController();
  const [slow, stopped] = [api.get("a", NEVER), api.get("a", stop.signal)];
  stop.abort(new RangeError("enough"));
  await assert.rejects(stopped, RangeError);
  clock.advance(15_000);
  await assert.rejects(slow, { name: "UnreachableError", message: "no answer within 15 s" });
});

Deno.test("watch lines come out whole wherever the bytes are split, without a cut-off last one", async () => {
  const events = fc.array(fc.string({ unit: "binary" }).map((text) => JSON.stringify({ text })));
  const ending = fc.constantFrom("\n", "\n\n");
  const property = fc.property(
    events,
    ending,
    fc.array(fc.nat(9)),
    async (events, ending, sizes) => {
      let rest = new TextEncoder().encode(`${events.map((one) => one + ending).join("")}{"cut`);
      const chunks = sizes.map((size) => {
        const chunk = rest.subarray(0, size);
        rest = rest.subarray(size);
        return chunk;
      });
      assert.deepEqual(await Array.fromAsync(lines([...chunks, rest])), events);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

Deno.test("a watch line past 16 MiB is refused", async () => {
  const chunks = Array(17).fill(new Uint8Array(2 ** 20).fill(120));
  await assert.rejects(Array.fromAsync(lines(chunks)), /longer than 16 MiB/);
});

Deno.test("the API server turns one value into the other by their merge patch", async () => {
  const { api } = await secrets();
  const data = fc.dictionary(
    fc.constantFrom("a", "constructor", "toString"),
    fc.constantFrom("", "eA=="),
  );
  let stored = await api.create({ metadata: { name: "a" } }, NEVER);
  for (const wanted of await fc.sample(data, { seed: 1, numRuns: 20 })) {
    const patch = mergePatch(stored.data ?? {}, wanted);
    const next = await api.patch("a", { data: patch }, NEVER);
    assert.deepEqual(next.data ?? {}, { ...wanted });
    assert.equal(
      patch === undefined,
      next.metadata.resourceVersion === stored.metadata.resourceVersion,
    );
    stored = next;
  }
});
