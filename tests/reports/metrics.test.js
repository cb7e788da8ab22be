import assert from "node:assert/strict";
import { registry } from "../../lib/base/metrics.ts";
import { parseYaml } from "../../lib/base/yaml.ts";
import "../../lib/jumpstarter/pools/mod.ts";
import "../../lib/memgraph/mod.ts";
import ALERTS from "../../deploy/chart/files/alerts.yaml" with { type: "text" };
import GRAFANA from "../../deploy/chart/files/grafana.json" with { type: "json" };
import MANUAL from "../../docs/monitoring.md" with { type: "text" };
import { startDashboard } from "../dashboard/support.js";
import { ping } from "../support/actors.ts";
import { eventually } from "../support/wait.ts";

const rules = parseYaml(ALERTS, "alerts.yaml").value.groups.flatMap(({ rules }) => rules);
const queries = [
  ...rules.map(({ expr }) => expr),
  ...GRAFANA.panels.flatMap(({ targets = [] }) => targets.map(({ expr }) => expr)),
];
/** Prometheus adds these to every series. */
const TARGET_LABELS = ["job", "namespace", "pod", "app_kubernetes_io_component"];

/** The metrics and the labels that a query names. */
function namesIn(query) {
  const labels = [];
  const bare = query.replace(/"[^"]*"|\[[^\]]*\]/g, "")
    .replace(
      /\{[^}]*\}|\bby \([^)]*\)/g,
      (part) => (labels.push(...part.replace(/^by/, "").match(/\w+/g)), ""),
    );
  return { labels, metrics: bare.match(/\b[a-z]\w*\b(?!\s*\()/g) ?? [] };
}

Deno.test("metrics", async (t) => {
  await using lab = await startDashboard();
  const dev = await lab.client("dev");
  await lab.exporter("board-a", { board: "arm" });
  await lab.enrol("Exporter", "board-b", { board: "x86" });
  const first = await dev.acquire("board=arm");
  const [second] = [await dev.create("board=arm"), await dev.create("board=x86")];
  await dev.create("board=arm", { beginTime: { seconds: Math.round(Date.now() / 1000) + 86400 } });
  const have = (...lines) =>
    eventually(async () => {
      const scraped = (await lab.metrics()).split("\n");
      assert.deepEqual(lines.filter((line) => !scraped.includes(line)), []);
    });

  await t.step("count boards, leases, the queue and conditions", () =>
    have(
      'rollcall_exporters{status="leased"} 1',
      'rollcall_exporters{status="offline"} 1',
      'rollcall_exporters{status="quarantined"} 0',
      'rollcall_leases{state="running"} 1',
      'rollcall_leases{state="waiting"} 2',
      'rollcall_leases{state="booked"} 1',
      'rollcall_queue_depth{reason="NotAvailable"} 1',
      'rollcall_queue_depth{reason="Offline"} 1',
      'rollcall_conditions{kind="Exporter",type="Online",status="True"} 1',
      'rollcall_conditions{kind="Lease",type="Pending",status="True"} 3',
    ));

  await t.step("time every wait, and the grants that did not queue", async () => {
    await dev.release(first.id);
    await dev.until(second.id, "Ready");
    await have("rollcall_lease_wait_seconds_count 2", "rollcall_lease_grant_seconds_count 1");
  });

  await t.step("measure the process, and name no board, client or lease", async () => {
    await ping(await dev.tunnel(second.id));
    const scraped = await lab.metrics();
    for (
      const name of [
        "process_cpu_seconds_total",
        "process_resident_memory_bytes",
        "rollcall_router_bytes_total",
      ]
    ) {
      assert.ok(Number(new RegExp(`^${name} (.*)`, "m").exec(scraped)[1]) > 0, name);
    }
    assert.doesNotMatch(scraped, new RegExp(`board-|"dev"|${second.id}`));
  });

  await t.step("include every one that the alerts and Grafana name, with its labels", () => {
    assert.ok(queries.length > 30);
    for (const query of queries) {
      const { metrics, labels } = namesIn(query);
      assert.ok(metrics.length > 0, query);
      const known = metrics.filter((name) => name !== "up").flatMap((name) => {
        const metric = registry.getSingleMetric(name.replace(/_bucket$/, ""));
        assert.ok(metric, `${name} in ${query}`);
        assert.equal(metric.type === "histogram", name.endsWith("_bucket"), name);
        return [...metric.labelNames, ...metric.type === "histogram" ? ["le"] : []];
      });
      assert.deepEqual(
        labels.filter((label) => ![...known, ...TARGET_LABELS].includes(label)),
        [],
        query,
      );
    }
  });

  await t.step("are all in the manual, as the alerts are", async () => {
    await (await fetch(lab.url)).text();
    const names = [
      ...registry.getMetricsAsArray().map(({ name }) => name),
      ...rules.map(({ alert }) => alert),
    ];
    assert.deepEqual(names.filter((name) => !MANUAL.includes(`\`${name}\``)), []);
  });
});
