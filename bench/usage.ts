/** `rollcall usage` over a long history, in its own process. */
import assert from "node:assert/strict";
import { DAY, MINUTE, SECOND } from "../lib/base/clock.ts";
import { readIfPresent } from "../lib/base/files.ts";
import { NEVER, sleep } from "../lib/base/signal.ts";
import { Lease } from "../lib/gen/jumpstarter.ts";
import { testCluster } from "../tests/support/cluster.ts";
import { startRollcall } from "../tests/support/command.ts";
import { writeHistory } from "../tests/support/history.ts";

export interface UsageFigures {
  readonly leases: number;
  /** As many as there are leases in the worst case, where each had a pool member of its own. */
  readonly rows: number;
  readonly seconds: number;
  readonly peakResidentMiB: number;
}

/** Loading the history takes far longer than the report does. */
export async function usageReport({ leases = 100_000, boards = 5000 } = {}): Promise<UsageFigures> {
  const cluster = await testCluster();
  const namespace = await cluster.namespace();
  const now = Date.now();
  await writeHistory(
    cluster.kube.api(Lease, namespace),
    Array.from({ length: leases }, (_, n) => {
      const began = now - DAY - 28 * DAY * n / leases;
      return {
        name: crypto.randomUUID(),
        client: `client-${n % 50}`,
        board: `board-${n % boards}`,
        labels: { board: `kind-${n % boards % 20}`, site: "rack" },
        asked: began - n % 600 * SECOND,
        began,
        ended: began + 20 * MINUTE,
      };
    }),
  );

  const started = performance.now();
  const where = [`--kubeconfig=${cluster.kubeconfig}`, `--namespace=${namespace}`];
  await using report = startRollcall(["usage", ...where, "--output=json"]);
  let peakKiB = 0;
  while (report.running) {
    const status = await readIfPresent(`/proc/${report.pid}/status`).catch(() => "");
    peakKiB = Math.max(peakKiB, Number(/^VmHWM:\s*(\d+)/m.exec(status ?? "")?.[1] ?? 0));
    await sleep(20, NEVER);
  }
  const seconds = (performance.now() - started) / SECOND;
  const { success, stdout, stderr } = await report.finished();
  assert.ok(success, stderr);
  const { rows, total } = JSON.parse(stdout);
  assert.equal(total.leases, leases);
  assert.ok(peakKiB > 0, "memory is read from /proc, so this needs Linux");
  return { leases, rows: rows.length, seconds, peakResidentMiB: peakKiB / 1024 };
}
