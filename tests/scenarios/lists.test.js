import assert from "node:assert/strict";
import { startLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

Deno.test("what is put into a lab comes back", async (t) => {
  await using lab = await startLab({ process: true });
  const dev = await lab.client("dev");
  const { parent } = dev;

  await t.step("ten exporters and ten leases from kubectl, at five a page", async () => {
    const names = Array.from({ length: 10 }, (_, index) => `item-${index}`);
    const apiVersion = "jumpstarter.dev/v1alpha1";
    const labels = { batch: "paged" };
    const spec = { clientRef: { name: "dev" }, duration: "1h", selector: { matchLabels: labels } };
    const apply = (kind, more) => {
      const items = names.map((name) => ({
        apiVersion,
        kind,
        metadata: { name, labels },
        ...more,
      }));
      const stdin = JSON.stringify({ apiVersion: "v1", kind: "List", items });
      return lab.cluster.kubectl(["apply", "-n", lab.namespace, "-f", "-"], { stdin });
    };
    await apply("Exporter");
    await apply("Lease", { spec });
    const lists = [
      ["exporters", dev.api.listExporters, {}],
      ["leases", dev.api.listLeases, {}],
      ["leases", dev.api.listLeases, { onlyActive: false }],
    ];
    for (const [collection, list, more] of lists) {
      await eventually(async () => {
        const pages = [];
        let pageToken = "";
        do {
          const page = await list({
            parent,
            filter: "batch=paged",
            pageSize: 5,
            pageToken,
            ...more,
          });
          pages.push(page[collection].map(({ name }) => name.split("/").at(-1)));
          pageToken = page.nextPageToken;
        } while (pageToken);
        assert.deepEqual(pages, [names.slice(0, 5), names.slice(5)]);
      });
    }
  });

  await t.step("a lease's context, to its client and to its exporter", async () => {
    const exporter = await lab.exporter("bench");
    const context = { "build": "nightly #42", "commit": "é=1,2", "empty": "" };
    const lease = await dev.acquire("board=mock", { context });
    const { leases } = await dev.api.listLeases({ parent, filter: "board=mock" });
    const told = await eventually(() => exporter.heard.find(({ leased }) => leased).context);
    const contexts = [lease.context, (await dev.get(lease.id)).context, leases[0].context, told];
    assert.deepEqual(contexts, Array(4).fill(context));
  });
});
