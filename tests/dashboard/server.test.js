import assert from "node:assert/strict";
import { get } from "node:http";
import { DAY, HOUR, MINUTE } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { ExporterSet } from "../../lib/gen/virtualtarget.ts";
import { writeHistory } from "../support/history.ts";
import { eventually } from "../support/wait.ts";
import { startDashboard } from "./support.js";

/** The status of a GET with this Host header, which `fetch` will not send. */
function statusFor(url, host) {
  return new Promise((resolve, reject) => {
    get(
      url,
      { headers: { host }, agent: false },
      (response) => resolve(response.resume().statusCode),
    )
      .on("error", reject);
  });
}

Deno.test("the dashboard's server", async (t) => {
  await using lab = await startDashboard({
    args: ["--dashboard-host=Lab.example.com"],
    config: { hiddenLabels: { keys: ["secret"] } },
  });
  const [dev, ci] = [await lab.client("dev"), await lab.client("ci")];
  const board = await lab.exporter("a", { board: "arm", secret: "hush" });
  const post = (path, body, headers) =>
    fetch(`${lab.url}/api/${path}`, { method: "POST", headers, body: JSON.stringify(body) });
  const viewers = async () => /^rollcall_dashboard_viewers (\d+)/m.exec(await lab.metrics())?.[1];

  await t.step(
    "serves a page that loads nothing from elsewhere, under a strict policy",
    async () => {
      const response = await fetch(lab.url);
      const policy = response.headers.get("content-security-policy");
      assert.match(policy, /default-src 'none'.*frame-ancestors 'none'/);
      assert.doesNotMatch(policy, /unsafe|\*|https?:/);
      assert.equal(response.headers.get("referrer-policy"), "no-referrer");
      const page = await response.text();
      assert.doesNotMatch(page, /\/\//);
      for (const [path] of page.matchAll(/\/assets\/[\w./-]+/g)) {
        const { status, headers } = await fetch(lab.url + path, { method: "HEAD" });
        assert.equal(status, 200, path);
        const again = await fetch(lab.url + path, {
          headers: { "if-none-match": headers.get("etag") },
        });
        assert.equal(again.status, 304, path);
      }
    },
  );

  await t.step("answers to its own host names only", async () => {
    const hosts = {
      "localhost:9": 200,
      "lab.example.com": 200,
      "other.example.com": 403,
      "lab.example.com.example.org": 403,
      "localhost.example.org": 403,
    };
    for (const [host, status] of Object.entries(hosts)) {
      assert.equal(await statusFor(lab.url, host), status, host);
    }
  });

  await t.step("gives no data without a client's token", async () => {
    const forged = { account: { token: `${dev.account.token.slice(0, -8)}AAAAAAAA` } };
    for (const path of ["events", "usage", "timeline", "boards/a"]) {
      assert.equal((await fetch(`${lab.url}/api/${path}`)).status, 401, path);
      for (const who of [forged, board]) {
        assert.equal((await lab.ask(who, "GET", path)).status, 401);
      }
    }
    assert.equal((await post("leases", { exporter: "a", duration: "1h" })).status, 401);
    assert.equal((await post("session", { invitation: "" })).status, 401);
  });

  await t.step("takes a signed-in browser's writes from its own pages only", async () => {
    const opened = await post("session", { token: ` ${dev.account.token}\r\n` }, {
      "x-forwarded-proto": "https",
    });
    const [line] = opened.headers.getSetCookie();
    assert.match(line, /HttpOnly; Secure; SameSite=Strict/);
    const cookie = line.split(";")[0];
    const attempt = async (headers) => (await post("leases", {}, { cookie, ...headers })).status;
    assert.equal(await attempt({ origin: lab.url, "sec-fetch-site": "same-origin" }), 400);
    assert.equal(await attempt({ origin: "https://example.org" }), 403);
    assert.equal(await attempt({ origin: "http://127.0.0.1:1" }), 403);
    assert.equal(await attempt({ origin: "null" }), 403);
    assert.equal(await attempt({ "sec-fetch-site": "same-site" }), 403);
    assert.equal(await attempt({ cookie: `${cookie.slice(0, -4)}AAAA` }), 401);
  });

  await t.step("refuses bad input with its cause", async () => {
    const cases = [
      ["POST", "leases", { exporter: "a" }, 400, /duration must be/],
      ["POST", "leases", { duration: "1h" }, 400, /selector or exporter_name/],
      ["POST", "leases", { selector: "a in (", duration: "1h" }, 400, /selector/],
      ["POST", "leases", { selector: "board=none", duration: "1h" }, 400, /exporter/i],
      ["POST", "leases", { exporter: "a", duration: "1h", beginTime: "5" }, 400, /beginTime/],
      ["POST", "leases", { exporter: "a", duration: 5 }, 400, /JSON object/],
      ["POST", "leases", { selector: "x".repeat(20_000) }, 400, /16 KiB/],
      ["DELETE", "leases/none", undefined, 404, /not found/],
      ["GET", "boards/none", undefined, 404, /no board/],
      ["GET", "usage?since=31d", undefined, 400, /30 days/],
      ["GET", "usage?by=colour", undefined, 400, /label=KEY/],
      ["GET", "timeline?page=-1", undefined, 400, /page/],
    ];
    for (const [method, path, body, status, cause] of cases) {
      const answer = await lab.ask(dev, method, path, body);
      assert.equal(answer.status, status, `${path}: ${answer.error}`);
      assert.match(answer.error, cause);
    }
  });

  await t.step("streams what changes, and applies gRPC's rules to leases", async () => {
    await lab.policy("short", {
      exporterSelector: {},
      policies: [{ from: [{ clientSelector: {} }], maximumDuration: "2h" }],
    });
    await lab.exporter("b", { board: "x86" });
    using viewer = await lab.watch(ci);
    await viewer.until(({ boards }) => assert.equal(boards.b?.state, "free"));
    await eventually(async () => {
      const { status, name } = await lab.ask(dev, "POST", "leases", {
        exporter: "b",
        duration: "3h",
      });
      if (name) await dev.release(name);
      assert.equal(status, 400);
    });
    await viewer.until(({ boards, leases }) =>
      assert.deepEqual([boards.b.state, leases], ["free", {}])
    );
    viewer.updates.length = 0;

    const { name } = await lab.ask(dev, "POST", "leases", {
      selector: "board=arm",
      duration: "1h",
    });
    const waiter = await ci.create("board=arm");
    await viewer.until(({ boards, leases }) => {
      assert.deepEqual([boards.a.state, boards.a.lease?.client], ["leased", "dev"]);
      assert.deepEqual([leases[waiter.id]?.place, leases[waiter.id].reason], [1, "NotAvailable"]);
    });
    assert.ok(viewer.updates.every(({ boards }) => boards.set.every(({ name }) => name === "a")));

    const path = `leases/${name}`;
    assert.equal((await lab.ask(ci, "DELETE", path)).status, 403);
    assert.equal((await lab.ask(ci, "PATCH", path, { duration: "90m" })).status, 403);
    assert.equal((await lab.ask(dev, "PATCH", path, { duration: "3h" })).status, 400);
    assert.equal((await lab.ask(dev, "PATCH", path, { duration: "90m" })).status, 200);
    await viewer.until(({ leases }) => assert.equal(leases[name].duration, 90 * MINUTE));
    assert.equal((await lab.ask(dev, "DELETE", path)).status, 200);
    await viewer.until(({ boards, leases }) => {
      assert.deepEqual([boards.a.lease?.client, leases[name]], ["ci", undefined]);
    });
  });

  await t.step("keeps hidden labels out of every answer", async () => {
    const labels = { board: "pooled", secret: "hush" };
    const spec = {
      virtualTargetClassName: "none",
      selector: {},
      template: { metadata: { labels } },
    };
    await lab.kube.api(ExporterSet, lab.namespace).create({
      metadata: { name: "set" },
      spec: { ...spec, selector: { matchLabels: { board: "pooled" } } },
    }, NEVER);
    using viewer = await lab.watch(dev);
    await viewer.until(({ pools }) => assert.deepEqual(pools.set?.labels, { board: "pooled" }));
    assert.deepEqual(viewer.boards.a.labels, { board: "arm" });
    const { rows } = await lab.ask(dev, "GET", "usage?by=label=secret");
    assert.deepEqual(rows.map(({ name }) => name), ["(none)"]);
    for (const filter of ["secret%3Dhush", "hush"]) {
      assert.equal((await lab.ask(dev, "GET", `timeline?filter=${filter}`)).count, 0);
    }
    assert.equal((await lab.ask(dev, "GET", "timeline?filter=board%3Darm")).count, 1);
  });

  await t.step("ends a stream whose token is rotated, and keeps nothing of a viewer", async () => {
    using viewer = await lab.watch(dev);
    await eventually(async () => assert.equal(await viewers(), "1"));
    await dev.api.rotateToken({ parent: dev.parent });
    await viewer.until(({ ended }) => assert.ok(ended));
    await eventually(async () => assert.equal(await viewers(), "0"));
  });
});

Deno.test("the dashboard reads stored history once, and lists boards that have gone", async () => {
  await using lab = await startDashboard();
  const dev = await lab.client("dev");
  await lab.enrol("Exporter", "z", { board: "arm" });
  const now = Math.floor(Date.now() / 1000) * 1000;
  const stint = (name, board, began) => ({
    name,
    client: "ci",
    board,
    labels: { board: "arm" },
    asked: began - MINUTE,
    began,
    ended: began + 6 * HOUR,
  });
  await writeHistory(lab.leases, [
    stint("old", "z", now - 3 * DAY),
    stint("new", "z", now - 7 * HOUR),
    stint("other", "gone", now - 9 * HOUR),
  ]);
  const ask = (path) =>
    eventually(async () => {
      const answer = await lab.ask(dev, "GET", path);
      assert.equal(answer.progress, undefined);
      return answer;
    });
  const { lanes } = await ask("timeline?since=1d");
  assert.deepEqual(lanes.map(({ board, past }) => [board, past.map(({ name }) => name)]), [["z", [
    "new",
  ]], ["gone", ["other"]]]);
  await lab.leases.delete("new", NEVER);
  const { total, series } = await ask("usage?since=1d&filter=z");
  assert.deepEqual([total.hours, total.utilisation, total.waitMedianSeconds], [6, 0.25, 60]);
  assert.deepEqual([series.utilisation[0], Math.round(series.utilisation[50])], [0, 1]);
});
