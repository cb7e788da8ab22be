import assert from "node:assert/strict";
import { decodeProtectedHeader } from "jose";
import { NEVER } from "../../lib/base/signal.ts";
import { Secret } from "../../lib/gen/builtin.ts";
import { Client } from "../../lib/gen/jumpstarter.ts";
import { LEGACY_SECRET } from "../../lib/jumpstarter/auth/keyring.ts";
import { subjectOf } from "../../lib/jumpstarter/auth/tokens.ts";
import { secretData, secretText } from "../../lib/jumpstarter/tls/secrets.ts";
import { CONTROLLER_KEY, goToken, issueAsGo } from "../support/go-lab.js";
import { reasonOf, Site } from "../support/identity.ts";
import { logs } from "../support/operator.ts";
import { eventually } from "../support/wait.ts";

const env = { CONTROLLER_KEY };
const UNTRUSTED = /not signed with a key that this lab accepts/;
const isWeak = (token) => decodeProtectedHeader(token).kid === undefined;
const setMode = (site, legacyKey) =>
  site.configure({ authentication: { internal: { legacyKey } } });

Deno.test("a new installation never honours the weak key, even if it turns up later", async () => {
  const site = await Site.create();
  await using first = await site.replica({ env, leads: false });
  const client = await site.addClient("dev");
  const weak = await issueAsGo(site, client);
  await using second = await site.replica({ env });
  for (const identity of [first, second]) {
    await assert.rejects(identity.client(site.call(weak, "dev")), UNTRUSTED);
  }
  assert.ok(!isWeak(await site.tokenOf(client, weak)));
});

Deno.test("the key of a Go controller that had none is never honoured", async () => {
  const site = await Site.create();
  const weak = await issueAsGo(site, await site.addClient("dev"), { key: "" });
  await using identity = await site.replica();
  await assert.rejects(identity.client(site.call(weak, "dev")), UNTRUSTED);
  assert.match(logs.join(), /signed the stored tokens with another key/);
});

Deno.test("the key is found in the installer's Secret, byte for byte", async () => {
  const site = await Site.create();
  const key = " clé\n";
  const metadata = { name: "jumpstarter-controller-secret" };
  await site.api(Secret).create({ metadata, data: secretData({ key }) }, NEVER);
  const token = await issueAsGo(site, await site.addClient("dev"), { key });
  await using identity = await site.replica();
  await identity.client(site.call(token, "dev"));
});

Deno.test("a lab goes from the weak key to the strong one in steps", async (t) => {
  const site = await Site.create();
  const dev = await site.addClient("dev");
  const stored = await issueAsGo(site, dev);
  const earlier = await goToken(subjectOf(dev));
  await using identity = await site.replica({ env });
  const ci = await site.addClient("ci");
  let rotated, strong;

  await t.step("at first every token stays, and new ones can go back", async () => {
    await eventually(async () => {
      assert.ok((await site.api(Client).get("dev", NEVER)).status.tokenExpiresAt);
    });
    assert.equal(await site.tokenOf(dev), stored);
    for (const token of [stored, earlier]) await identity.client(site.call(token, "dev"));
    const issued = await site.tokenOf(ci);
    rotated = (await identity.rotate(ci, NEVER)).token;
    assert.ok(isWeak(issued) && isWeak(rotated));
    await assert.rejects(identity.client(site.call(issued, "ci")), /revoked/);
  });

  await t.step("accept stores strong tokens, and names who still uses weak ones", async () => {
    await setMode(site, "accept");
    strong = await site.tokenOf(dev, stored);
    assert.ok(!isWeak(strong) && !isWeak(await site.tokenOf(ci, rotated)));
    await identity.client(site.call(rotated, "ci"));
    assert.equal((await site.event("LegacyTokenInUse")).involvedObject.name, "ci");
  });

  await t.step("off ends the weak tokens, on open streams too", async () => {
    const calls = [stored, strong].map((token) => site.call(token, "dev"));
    for (const call of calls) await identity.client(call);
    const [weakStream, strongStream] = calls.map((call) => identity.standing(call));
    await setMode(site, "off");
    assert.match(await reasonOf(weakStream), UNTRUSTED);
    await assert.rejects(identity.client(calls[0]), UNTRUSTED);
    assert.equal(strongStream.signal.aborted, false);
  });

  await t.step("losing the setting does not bring the weak key back", async () => {
    await eventually(async () => {
      assert.equal(secretText(await site.api(Secret).get(LEGACY_SECRET, NEVER), "mode"), "off");
    });
    await site.configure("");
    await using later = await site.replica({ env, leads: false });
    await assert.rejects(later.client(site.call(stored, "dev")), UNTRUSTED);
  });
});

Deno.test("objects moved from another cluster keep their tokens until rotated", async () => {
  const site = await Site.create();
  await site.configure({ authentication: { internal: { legacyKey: "sign", prefix: "lab:" } } });
  const dev = await site.addClient("dev", undefined, {
    "jumpstarter.dev/migrated-namespace": "old",
    "jumpstarter.dev/migrated-uid": "1",
  });
  await site.addClient("ci", "lab:client:old:ci:2");
  const call = site.call(await goToken("client:old:dev:1"), "dev");
  await using standby = await site.replica({ env, leads: false });
  await standby.client(call);
  await standby.client(site.call(await goToken("client:old:ci:2"), "ci"));

  await using identity = await site.replica({ env });
  const stored = await site.tokenOf(dev);
  await identity.client(call);
  await site.api(Secret).delete("dev-client", NEVER);
  await site.tokenOf(dev, stored);
  await eventually(() => assert.rejects(identity.client(call), /revoked/));
});
