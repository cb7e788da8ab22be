/** Real Chromium, driven by Playwright. */
import { chromium } from "playwright-core";
import { MINUTE } from "../../lib/base/clock.ts";
import { tool } from "../support/tools.ts";

export async function startBrowser() {
  return chromium.launch({
    executablePath: await tool("chromium"),
    timeout: 3 * MINUTE,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--no-proxy-server",
    ],
  });
}

/** A page in a profile of its own. `page.faults` has its exceptions and policy violations. */
export async function openPage(browser, options = {}) {
  const context = await browser.newContext({ locale: "en-GB", ...options });
  context.setDefaultTimeout(2 * MINUTE);
  const page = await context.newPage();
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.stack));
  page.on("console", (message) => {
    if (/Content Security|Trusted/i.test(message.text())) page.faults.push(message.text());
  });
  return page;
}

export async function signIn(page, url, { account }) {
  await page.goto(url);
  await page.getByLabel("A client's token").fill(account.token);
  await page.keyboard.press("Enter");
  await page.getByText("Live", { exact: true }).waitFor();
}
