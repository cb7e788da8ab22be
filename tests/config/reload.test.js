import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { ConfigMap } from "../../lib/gen/builtin.ts";
import { CONFIG_MAP } from "../../lib/jumpstarter/config/mod.ts";
import { Site } from "../support/identity.ts";
import { logs } from "../support/operator.ts";
import { eventually } from "../support/wait.ts";

Deno.test("edits apply live, and a bad edit or a deletion keeps the last good one", async () => {
  const site = await Site.create();
  await using identity = await site.replica();
  const { settings } = identity;
  const heard = [];
  using _ = settings.subscribe(({ maxTags }) => heard.push(maxTags));
  await site.configure("leasePolicy: {maxTags: 3}");
  await eventually(() => assert.equal(settings.current.maxTags, 3));

  await site.configure("leasePolicy:\n  maxTags: 4\n  maxTag: 4");
  const { type, message, involvedObject } = await site.event("InvalidConfiguration");
  assert.deepEqual([type, involvedObject.name], ["Warning", CONFIG_MAP]);
  assert.match(message, /key config, line 3: leasePolicy.maxTag is not a known key/);
  assert.match(logs.join(), /line 3: leasePolicy.maxTag/);
  await site.api(ConfigMap).delete(CONFIG_MAP, NEVER);
  await eventually(() => assert.match(logs.join(), /the ConfigMap is gone/));
  assert.equal(settings.current.maxTags, 3);

  await site.configure("leasePolicy: {maxTags: 5}");
  await eventually(() => assert.deepEqual(heard, [3, 5]));
});

Deno.test("a bad first configuration stops the start", async () => {
  const site = await Site.create();
  await site.configure("", { router: "default: lab:443" });
  await assert.rejects(site.replica(), {
    name: "UserError",
    message: /^ConfigMap jumpstarter-controller, key router, line 1: default must be a map/,
  });
});
