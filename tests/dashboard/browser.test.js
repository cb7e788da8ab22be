import assert from "node:assert/strict";
import { join } from "node:path";
import { HOUR } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { TestClock } from "../support/clock.ts";
import { jmpHome } from "../support/jmp.ts";
import { logs } from "../support/operator.ts";
import { eventually } from "../support/wait.ts";
import { openPage, signIn, startBrowser } from "./browser.js";
import { FIRST_TOKEN_LIFETIME, startProvider } from "./provider.js";
import { startDashboard } from "./support.js";

const MARKUP = `<img src=x onerror="document.title='owned'"><b>bold</b>`;

Deno.test("the dashboard in Chromium", async (t) => {
  await using provider = await startProvider();
  const clock = new TestClock();
  await using lab = await startDashboard({ config: provider.config, clock });
  await using browser = await startBrowser();
  await using jmp = await jmpHome();
  provider.admit(`${lab.url}/auth/callback`);
  const [dev, ci] = [await lab.client("dev"), await lab.client("ci")];
  const page = await openPage(browser, { permissions: ["clipboard-read", "clipboard-write"] });
  const row = (text) => page.getByRole("row").filter({ hasText: text });
  const shows = (locator, pattern) => locator.filter({ hasText: pattern }).first().waitFor();
  const visit = (view) => page.getByRole("navigation").getByRole("link", { name: view }).click();
  const mine = page.getByRole("region", { name: "Your leases" });

  await t.step("asks for a token, and says what is wrong with a bad one", async () => {
    await page.goto(lab.url);
    await page.getByLabel("A client's token").fill("nonsense");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("alert"), /not a token/);
    await signIn(page, lab.url, dev);
  });

  await t.step("explains each view of an empty lab", async () => {
    for (
      const [view, text] of [
        ["Queue", "Nobody is waiting"],
        ["Pools", "This lab has no pools"],
        ["Timeline", "Nothing to show yet"],
        ["Usage", "No leases in this period"],
        ["Boards", "This lab has no boards yet"],
      ]
    ) {
      await visit(view);
      await page.getByRole("heading", { name: text }).waitFor();
    }
  });

  await t.step("watches a real jmp shell take a real board and release it", async () => {
    await jmp.addExporter(await lab.enrol("Exporter", "real", { board: "real" }));
    await Promise.all([ci, dev].map(({ account }) => jmp.addClient(account)));
    jmp.start(["run", "--exporter", "real"]);
    const done = join(jmp.dir, "done");
    const hold = ["sh", "-c", 'until [ -e "$0" ]; do sleep 0.1; done', done];
    await shows(row("real"), /Free/);
    const shell = jmp.start(["shell", "--client", "ci", "-l", "board=real", "--", ...hold]);
    await shows(row("real"), /Leased.*ci(30m|29m)/);
    await Deno.writeTextFile(done, "");
    assert.equal((await shell.finished()).code, 0, shell.output);
    await shows(row("real"), /Free/);
  });

  await t.step("takes a board by keyboard, and its copied command works", async () => {
    await page.getByRole("button", { name: "Take real" }).press("Enter");
    await page.getByLabel("Duration").fill("soon");
    await page.keyboard.press("Enter");
    await shows(page.getByRole("dialog").getByRole("alert"), /such as 30m/);
    await page.getByLabel("Duration").fill("2h");
    await page.keyboard.press("Enter");
    await shows(row("real"), /Leased.*devyou(2h|1h 5\dm)/);
    await mine.getByRole("button", { name: "Copy" }).click();
    await shows(page.getByRole("status"), /Copied/);
    const [, ...args] = (await page.evaluate(() => navigator.clipboard.readText())).split(" ");
    assert.match(await jmp.ok([...args, "--client", "dev", "--", "j", "power", "read"]), /voltage/);
  });

  await t.step("extends the lease, shows who waits behind it, and releases it", async () => {
    await mine.getByRole("button", { name: "Extend 30m" }).click();
    await shows(mine, /2h (30|2\d)m left/);
    const { id } = await ci.create("board=real");
    await visit("Queue");
    await shows(row("ci"), /1 of 1.*within 2h.*already leased/);
    await ci.release(id);
    await visit("Boards");
    await mine.getByRole("button", { name: "Release" }).click();
    await shows(row("real"), /Free/);
  });

  await t.step("filters by selector and by name, and explains a bad selector", async () => {
    const names = () => page.getByRole("rowheader").allTextContents();
    await lab.exporter("arm-10", { board: "arm" });
    await lab.exporter("arm-9", { board: "arm" });
    await page.keyboard.press("/");
    await page.keyboard.type("board in (arm");
    await shows(page.getByRole("alert"), /selector/);
    await page.keyboard.type(")");
    await eventually(async () => assert.deepEqual(await names(), ["arm-9", "arm-10"]));
    await page.getByRole("searchbox").fill("rea");
    await eventually(async () => assert.deepEqual(await names(), ["real"]));
  });

  await t.step("shows a board's conditions and Events, with its words as text", async () => {
    const hookFailures = { count: 3, current: true, message: MARKUP };
    await lab.exporters.patchStatus("arm-9", { status: { hookFailures } }, NEVER);
    await visit("Boards");
    await shows(row("arm-9"), MARKUP);
    await page.getByRole("link", { name: "arm-9" }).click();
    await shows(page.getByRole("region", { name: "Conditions" }), /Quarantined: True.*<b>bold/);
    await shows(page.getByRole("region", { name: "Events" }), /ExporterQuarantined.*<b>bold/);
    assert.equal(await page.locator("main img, main b").count(), 0);
  });

  await t.step("draws past, running and booked leases, and the charts", async () => {
    await ci.acquire("", { exporterName: "arm-10" });
    const beginTime = { seconds: Math.round((Date.now() + 2 * HOUR) / 1000) };
    await dev.create("board=real", { beginTime });
    await visit("Timeline");
    for (const name of [/^ci, past/, /^dev, past/, /^ci, running/, /^dev, booked/]) {
      await page.getByRole("img", { name }).waitFor();
    }
    await visit("Usage");
    await page.getByLabel("Group by").selectOption("label=board");
    await shows(row(/^real/), /^real2/);
    assert.equal(await page.locator("figure canvas").count(), 2);
  });

  await t.step("fits a phone, and keeps the chosen theme", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    for (const view of ["Boards", "Queue", "Pools", "Timeline", "Usage"]) {
      await visit(view);
      await page.getByRole("heading", { name: view, level: 1 }).waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, view);
    }
    await page.getByRole("button", { name: "Switch to the dark theme" }).click();
    await page.reload();
    await page.getByRole("button", { name: "Switch to the light theme" }).waitFor();
  });

  await t.step("signs in at a provider, and renews a token that has run out", async () => {
    const other = await openPage(browser, { ignoreHTTPSErrors: true });
    await other.goto(`${lab.url}/auth/callback?code=stolen&state=guessed`);
    await shows(other.getByRole("alert"), /began elsewhere/);
    await other.getByRole("link", { name: /Continue with/ }).click();
    await other.getByText("Live", { exact: true }).waitFor();
    assert.equal(await other.locator(".me").textContent(), "tester");
    assert.equal(other.url(), `${lab.url}/`);

    clock.advance(FIRST_TOKEN_LIFETIME);
    await other.getByRole("button", { name: "Take real" }).click();
    await other.keyboard.press("Enter");
    await shows(other.getByRole("status"), /real is yours/);
    assert.deepEqual(provider.grants, ["authorization_code", "refresh_token"]);
    assert.deepEqual(other.faults, []);
    await other.close();
  });

  await t.step("says when it is cut off, and comes back with another replica", async () => {
    await visit("Boards");
    await lab.replicas[0].stop();
    await shows(page.getByRole("alert"), /does not answer.*as of/);
    await row("arm-10").waitFor();
    await lab.exporters.delete("arm-10", NEVER);
    await lab.addReplica({ args: lab.listeners, port: lab.replicas[0].port });
    await page.getByText("Live", { exact: true }).waitFor();
    await row("arm-10").waitFor({ state: "detached" });
  });

  await t.step(
    "keeps the token out of cookies and logs, and leaves when it is revoked",
    async () => {
      const { token } = dev.account;
      const cookies = await page.context().cookies();
      assert.ok(cookies.length > 0 && cookies.every(({ httpOnly }) => httpOnly));
      assert.ok(!JSON.stringify([cookies, logs]).includes(token));
      await lab.clients.delete("dev", NEVER);
      await shows(page.getByRole("alert"), /session has ended/);
    },
  );

  assert.deepEqual(page.faults, []);
});
