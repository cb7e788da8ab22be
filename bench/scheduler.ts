/** How long the pure scheduler takes for one decision. No cluster is involved. */
import assert from "node:assert/strict";
import { HOUR, SECOND } from "../lib/base/clock.ts";
import type { Exporter, Lease } from "../lib/gen/jumpstarter.ts";
import { schedule } from "../lib/jumpstarter/model/scheduler/schedule.ts";
import { aLease, anExporter, aPolicy, ModelLab, NOW } from "../tests/support/model.ts";

const KINDS = 50;
const CLIENTS = 199;

/**
 * A full lab of 50 kinds of board and 199 clients under two priorities, in which one board in a
 * hundred has just come free. Objects were seen before, as they are in a running operator.
 */
export function decisionTime(exporters: number, waiters: number, rounds: number): number[] {
  const board = (n: number, online: boolean): Exporter =>
    anExporter(`board-${n}`, { labels: { kind: `k${n % KINDS}`, rack: `r${n % 7}` }, online });
  const lease = (n: number): Lease =>
    aLease(`lease-${n}`, {
      client: `c${n % CLIENTS}`,
      selector: `kind=k${n % KINDS}`,
      created: NOW - HOUR + Math.floor(n / 100) * SECOND,
    });
  const isSpare = (n: number): boolean => n % 101 === 0;
  const lab = new ModelLab({
    exporters: Array.from({ length: exporters }, (_, n) => board(n, !isSpare(n))),
    leases: Array.from({ length: exporters + waiters }, (_, n) => lease(n)),
    policies: [aPolicy("", { maximumDuration: "8h" }, { to: "c1", priority: 1 })],
  });
  lab.settle();
  for (let n = 0; n < exporters; n++) if (isSpare(n)) lab.put(board(n, true));
  const snapshot = lab.snapshot();
  const grants = schedule(snapshot, NOW).plan.steps.filter((step) => step.do === "grant").length;
  assert.ok(grants > 0, "the decision has nothing to decide");
  // The first half warms the compiler up.
  return Array.from({ length: rounds * 2 }, () => {
    const started = performance.now();
    schedule(snapshot, NOW);
    return performance.now() - started;
  }).slice(rounds);
}
