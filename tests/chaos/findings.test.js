/** Races that seeds have shown, each reduced to its steps. */
import assert from "node:assert/strict";
import { MINUTE } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { formatTime } from "../../lib/base/time.ts";
import { Secret } from "../../lib/gen/builtin.ts";
import { advance, handOver, startFeed } from "../../lib/jumpstarter/model/feed.ts";
import { ownedBy } from "../../lib/kube/meta.ts";
import { Faults } from "../support/faults.ts";
import { startLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

Deno.test("a leader that still sees a deleted exporter leaves its successor's Secret alone", async () => {
  const faults = new Faults();
  await using lab = await startLab({ wrapTransport: faults.wrap });
  const secrets = lab.kube.api(Secret, lab.namespace);
  await lab.enrol("Exporter", "a");
  await lab.exporterStatus("a", ({ exporterStatus }) => assert.equal(exporterStatus, "Offline"));
  const { uid } = (await lab.exporters.get("a", NEVER)).metadata;

  using _blind = faults.holdWatches(/\/exporters\?/);
  const held = faults.hold(/\/secrets(\/a-exporter)?(\?field|$)/);
  await lab.exporters.delete("a", NEVER);
  const successor = await lab.exporters.create({ metadata: { name: "a" } }, NEVER);
  await eventually(async () => assert.equal(await secrets.find("a-exporter", NEVER), undefined));
  const metadata = { name: "a-exporter", ownerReferences: [ownedBy(successor)] };
  await secrets.create({ metadata, stringData: { token: "from another leader" } }, NEVER);
  held.end();

  const writes = await eventually(() => {
    const writes = faults.requests(/PATCH .*\/secrets\/a-exporter/);
    assert.ok(writes.length > 0);
    return writes;
  });
  assert.deepEqual(writes.filter(({ body }) => body.includes(uid)), []);
});

const GRANTED = { exporterRef: { name: "a" } };
for (
  const [behavior, status, stored, cleared] of [
    ["is not awaited if the lease was still waiting when the stream opened", {}, {}, true],
    ["is not awaited if the lease came before the first stream", GRANTED, { claim: {} }, true],
    [
      "is awaited if an earlier stream may have told",
      GRANTED,
      { claim: {}, connection: {} },
      false,
    ],
    ["is awaited if another controller made the grant", GRANTED, {}, false],
  ]
) {
  Deno.test(`a report ${behavior}`, () => {
    const claimed = { status: { leaseRef: { name: "x" }, awaitingReport: true, ...stored } };
    const { feed } = advance(startFeed(claimed, { status }), undefined);
    const ended = {
      status: { awaitingReport: true, handover: { lease: "x", since: formatTime(0) } },
    };
    const { update } = handOver(ended, feed, { handoverTimeout: MINUTE }, 0);
    assert.equal(update !== undefined, cleared);
  });
}
