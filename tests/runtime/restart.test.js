import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { NEVER } from "../../lib/base/signal.ts";
import { TaskGroup } from "../../lib/base/tasks.ts";
import { Client } from "../../lib/gen/jumpstarter.ts";
import { Kube } from "../../lib/kube/client.ts";
import { isTransient } from "../../lib/kube/errors.ts";
import { installCrds } from "../../lib/kube/install.ts";
import { Cache } from "../../lib/runtime/cache.ts";
import { ownCluster } from "../support/cluster.ts";
import { Faults, isWatch } from "../support/faults.ts";
import { eventually } from "../support/wait.ts";
import { named } from "./support.js";

Deno.test("a fresh cluster takes the CRDs, and a cache outlives its API server's crash", async () => {
  await using cluster = await ownCluster({ crds: false, controllerManager: false });
  await installCrds(cluster.kube, NEVER);
  const direct = cluster.kube.api(Client, "default");
  await direct.create(named("gone"), NEVER);

  const faults = new Faults();
  const cache = new Cache(new Kube(faults.wrap(cluster.transport)).api(Client, "default"));
  await using tasks = new TaskGroup(NEVER);
  tasks.spawn((signal) => cache.run(signal));
  await eventually(() => assert.equal(faults.openWatches(), 1));

  // The new API server's history starts after these changes, so it answers the old watch with 410.
  faults.silenceWatches();
  await direct.delete("gone", NEVER);
  await direct.create(named("new"), NEVER);
  await cluster.stopApiServer();
  faults.cutWatches();
  await assert.rejects(direct.get("new", NEVER), isTransient);
  await cluster.startApiServer();
  await eventually(() => assert.ok(cache.get("new") && !cache.get("gone")));
  assert.ok(faults.requests((request) => !isWatch(request)).length > 1, "it listed again");

  await cluster.kubectl(["apply", "-f", fileURLToPath(new URL("../../crds", import.meta.url))]);
});
