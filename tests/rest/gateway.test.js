import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { metadataOf } from "../support/actors.ts";
import { Faults } from "../support/faults.ts";
import { startLab } from "../support/lab.ts";
import { startProvider } from "../support/sso.js";

Deno.test("ClientService is served as REST", async (t) => {
  await using provider = await startProvider();
  const faults = new Faults();
  const config = {
    authentication: { jwt: [provider.authenticator()] },
    hiddenLabels: { keys: ["serial"] },
  };
  await using lab = await startLab({ config, wrapTransport: faults.wrap });
  const [dev, ci] = await Promise.all(["dev", "ci"].map((name) => lab.enrol("Client", name)));
  const bench = await lab.exporter("bench", { board: "mock", serial: "42" });
  await lab.enrol("Exporter", "spare", { board: "other" });
  const parent = `namespaces/${lab.namespace}`;
  const trust = { caCerts: [lab.ca] };
  const http2 = lab.use(Deno.createHttpClient({ ...trust, http1: false }));
  const http1 = lab.use(Deno.createHttpClient({ ...trust, http2: false }));

  /** `route` is such as `GET leases`, within the lab's namespace unless its path starts with `/`. */
  async function send(route, { json, body = JSON.stringify(json), as = dev, ...more } = {}) {
    const [method, path] = route.split(" ");
    const url = new URL(path, `https://${lab.endpoint}/v1/${parent}/`);
    const init = { method, body, headers: metadataOf(as), client: http2, ...more };
    const response = await fetch(url, init);
    return { status: response.status, headers: response.headers, body: await response.json() };
  }

  async function call(route, options) {
    const { status, body } = await send(route, options);
    assert.equal(status, 200, body.message);
    return body;
  }

  const namesIn = (items = []) => items.map(({ name }) => name.split("/").at(-1));
  const request = { selector: "board=mock", duration: "3600s" };

  await t.step("an exporter reads as proto3 JSON, over HTTP/2 and HTTP/1.1", async () => {
    for (const client of [http2, http1]) {
      assert.deepEqual(await call("GET exporters/bench", { client }), {
        name: `${parent}/exporters/bench`,
        labels: { board: "mock" },
        online: true,
        status: "EXPORTER_STATUS_AVAILABLE",
        enabled: true,
      });
    }
  });

  await t.step("query parameters filter and page, in either spelling", async () => {
    const { exporters } = await call("GET exporters?filter=board%3Dmock&show_hidden_labels=true");
    assert.deepEqual(exporters.map(({ labels }) => labels), [{ board: "mock", serial: "42" }]);
    const first = await call("GET exporters?pageSize=1");
    const last = await call(`GET exporters?page_size=1&pageToken=${first.nextPageToken}`);
    assert.deepEqual([namesIn(first.exporters), namesIn(last.exporters)], [["bench"], ["spare"]]);
    assert.equal(last.nextPageToken, undefined);
  });

  await t.step("a lease is taken, extended, transferred and released", async () => {
    const json = { ...request, tags: { team: "qa" }, exporter_name: "bench" };
    const lease = await call("POST leases?leaseId=nightly", { json });
    assert.deepEqual(
      [lease.name, lease.exporter, lease.duration, lease.conditions.at(-1).type],
      [`${parent}/leases/nightly`, `${parent}/exporters/bench`, "3600s", "Ready"],
    );
    assert.match(lease.effectiveBeginTime, /^\d{4}-\d\d-\d\dT[\d:.]+Z$/);
    assert.deepEqual(namesIn((await call("GET leases?tagFilter=team%3Dqa")).leases), ["nightly"]);

    const change = { name: `${parent}/leases/another`, duration: "7200s" };
    await call("PATCH leases/nightly?updateMask=duration", { json: change });
    await call("PATCH leases/nightly", { json: { client: `${parent}/clients/ci` } });
    const changed = await call("GET leases/nightly");
    assert.deepEqual([changed.duration, changed.client], ["7200s", `${parent}/clients/ci`]);

    assert.deepEqual(await call("DELETE leases/nightly", { as: ci }), {});
    assert.deepEqual(await call("GET leases"), {});
    assert.deepEqual(namesIn((await call("GET leases?onlyActive=false")).leases), ["nightly"]);
  });

  await t.step("a body as editors save it reads like a clean one", async () => {
    const context = { author: "Zoë" };
    const text = JSON.stringify({ ...request, context }, null, 2).replaceAll("\n", "\r\n");
    const lease = await call("POST leases", { body: `\ufeff${text}\r\n` });
    assert.deepEqual(lease.context, context);
  });

  await lab.clients.create(
    { metadata: { name: "tester" }, spec: { username: "sso:tester" } },
    NEVER,
  );
  const tester = { ...dev, name: "tester", token: await provider.login("tester") };
  const nested = `{"tags":${"[".repeat(30_000)}${"]".repeat(30_000)}}`;
  const refusals = [
    ["no token", "GET leases", { headers: {} }, 401, /missing authorization/],
    ["a bad token", "GET leases", { as: { ...dev, token: "x" } }, 401, /no issuer/],
    ["another's token", "GET leases", { as: { ...dev, token: ci.token } }, 403, /denied/],
    ["an exporter", "GET leases", { as: bench.account }, 400, /kind mismatch/],
    ["another namespace", "GET /v1/namespaces/other/leases", {}, 403, /namespace mismatch/],
    ["another's lease", "DELETE leases/nightly", {}, 403, /another client's/],
    ["a second release", "DELETE leases/nightly", { as: ci }, 400, /already been released/],
    ["a rotation under single sign-on", "POST rotate-token", { as: tester }, 400, /no token/],
    ["a missing lease", "GET leases/none", {}, 404, /"none" not found/],
    ["a missing exporter", "GET exporters/none", {}, 404, /"none" not found/],
    ["a name with a percent sign", "GET exporters/a%25b", {}, 404, /not a valid name/],
    ["a name with a slash", "GET leases/a%2Fb", {}, 400, /invalid name/],
    ["a broken escape", "GET leases/%ff", {}, 400, /malformed % escape/],
    ["a taken name", "POST leases?leaseId=nightly", { json: request }, 409, /already exists/],
    ["an unknown route", "GET /", {}, 404, /no such route/],
    ["a wrong method", "PUT leases/nightly", {}, 405, /takes GET, PATCH, DELETE/],
    ["a bad selector", "GET exporters?filter=a%3D%3D%3Db", {}, 400, /selector/],
    ["an unknown parameter", "GET exporters?limit=1", {}, 400, /"limit".* takes pageSize/],
    ["a name in the query", "GET leases/nightly?name=x", {}, 400, /"name".* takes none/],
    ["a repeated parameter", "GET leases?pageSize=1&page_size=2", {}, 400, /twice/],
    ["a word for a number", "GET leases?pageSize=ten", {}, 400, /pageSize: invalid integer/],
    ["a word for a flag", "GET leases?onlyActive=no", {}, 400, /onlyActive: expected boolean/],
    ["an empty lease", "POST leases", {}, 400, /selector/],
    ["an unknown field", "POST leases", { json: { board: "a" } }, 400, /unknown field: "board"/],
    ["hours", "POST leases", { json: { duration: "1h" } }, 400, /such as "1800s"/],
    ["broken JSON", "POST leases", { body: "{" }, 400, /invalid body/],
    ["bytes that are not UTF-8", "POST leases", { body: Uint8Array.of(255) }, 400, /invalid body/],
    ["deep nesting", "POST leases", { body: nested }, 400, /^invalid body: .{1,201}$/],
    ["a large body", "POST leases", { body: " ".repeat(65_537) }, 413, /64 KiB/],
  ];
  for (const [what, route, options, status, message] of refusals) {
    await t.step(`${what} gets ${status}`, async () => {
      const answer = await send(route, options);
      assert.equal(answer.status, status, answer.body.message);
      assert.match(answer.body.message, message);
      assert.equal(answer.headers.get("www-authenticate"), status === 401 ? "Bearer" : null);
      assert.equal(answer.headers.has("allow"), status === 405);
    });
  }

  await t.step("an outage of the API server gets 503", async () => {
    using _ = faults.answer(/^POST .*jumpstarter\.dev.*\/leases/, 500);
    const { status, body } = await send("POST leases", { json: request });
    assert.deepEqual([status, body.code, body.status], [503, 14, "UNAVAILABLE"]);
  });

  await t.step("a rotation answers a token that no cache may keep", async () => {
    const { body: { token, expiry }, headers } = await send("POST rotate-token");
    assert.equal(headers.get("cache-control"), "no-store");
    assert.ok(Date.parse(expiry) > Date.now());
    await call("GET leases", { as: { ...dev, token } });
    assert.equal((await send("GET leases")).status, 401);
  });
});
