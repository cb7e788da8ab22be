import assert from "node:assert/strict";
import { isTrue } from "../../lib/runtime/conditions.ts";
import { Faults } from "../support/faults.ts";
import { startLab } from "../support/lab.ts";

Deno.test("an exporter that is back is not judged lost while its connection waits to be stored", async () => {
  const faults = new Faults();
  const config = { exporters: { offlineTimeout: "5s" } };
  await using lab = await startLab({ config, wrapTransport: faults.wrap });
  const [back, gone] = [await lab.exporter("back"), await lab.exporter("gone")];
  await back.hangUp();
  await lab.exporterStatus("back", (status) => assert.ok(status.connection.closed));
  using backlog = faults.hold(({ path, body = "" }) =>
    path.includes("/exporters/back/status") && body.includes('"closed":null')
  );
  const watching = back.watch();

  // It leaves later, so its deadline is no earlier.
  await gone.hangUp();
  await lab.exporterStatus("gone", (status) => assert.ok(!isTrue(status, "Online")));
  const waiting = await lab.exporterStatus("back");
  assert.deepEqual([waiting.connection.closed, isTrue(waiting, "Online")], [true, true]);
  backlog.end();
  await watching;
});
