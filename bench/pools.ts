/** What pools cost. Each measurement starts a cluster of its own. */
import assert from "node:assert/strict";
import { MINUTE, SECOND } from "../lib/base/clock.ts";
import { NEVER, Scope, sleep } from "../lib/base/signal.ts";
import { Limiter } from "../lib/base/tasks.ts";
import { ServiceAccount } from "../lib/gen/builtin.ts";
import type { Resource } from "../lib/gen/resource.ts";
import { ExporterSet, type ExporterSetStatus } from "../lib/gen/virtualtarget.ts";
import { isFree } from "../lib/jumpstarter/model/exporter.ts";
import { PROCESS } from "../lib/jumpstarter/pools/model/process.ts";
import { QEMU } from "../lib/jumpstarter/pools/model/qemu.ts";
import type { Api } from "../lib/kube/api.ts";
import { isTrue } from "../lib/runtime/conditions.ts";
import { watch } from "../lib/runtime/watch.ts";
import { accountOf, TestExporter } from "../tests/support/actors.ts";
import { ownCluster } from "../tests/support/cluster.ts";
import { Faults } from "../tests/support/faults.ts";
import { jmpHome } from "../tests/support/jmp.ts";
import { startLab, type TestLab } from "../tests/support/lab.ts";
import { startOperator } from "../tests/support/operator.ts";
import { tool } from "../tests/support/tools.ts";
import { eventually } from "../tests/support/wait.ts";
import type { Samples } from "./figures.ts";

/**
 * Times asking an empty pool for a lease until a watch shows the grant, and starting `jmp run` by
 * hand until a watch shows its exporter free.
 */
export async function coldStart(samples: number): Promise<Samples> {
  await using cluster = await ownCluster();
  await using lab = await startLab({
    cluster,
    process: true,
    controllers: "jumpstarter,exportersets",
    args: [`--provisioner=${PROCESS}`],
    env: { ROLLCALL_JMP: await tool("jmp") },
  });
  await using jmp = await jmpHome();
  await addPool(lab, PROCESS, 0);
  const client = await lab.client();
  const grants: number[] = [];
  const startUps: number[] = [];
  // In turns, so that a change in the machine's load falls on both alike.
  for (let sample = 0; sample < samples; sample++) {
    await untilPool(lab, ({ replicas }) => replicas === 0);
    const name = `sample-${sample}`;
    const ask = (): Promise<unknown> => client.create("board=virtual", {}, name);
    grants.push(await timeUntil(lab.leases, name, ({ status }) => isTrue(status, "Ready"), ask));
    await client.release(name);
    await eventually(async () =>
      assert.equal((await lab.exporters.list({}, NEVER)).items.length, 0)
    );

    await jmp.addExporter(await lab.enrol("Exporter", name));
    await using running = new AsyncDisposableStack();
    const start = (): unknown => running.use(jmp.start(["run", "--exporter", name]));
    startUps.push(await timeUntil(lab.exporters, name, isFree, start));
    await running.disposeAsync();
    await lab.exporters.delete(name, NEVER);
  }
  const overheadMs = grants.map((time, sample) => time - (startUps[sample] ?? NaN));
  return { grantMs: grants, startUpMs: startUps, overheadMs };
}

export interface SettledPool {
  readonly members: number;
  /** From creating the set until each member has its Pod. */
  readonly fillMs: number;
  readonly seconds: number;
  /** Changes to members' `lastSeen` in that time. */
  readonly heartbeats: number;
  /** The pool controller's writes in that time, not counting its leader lock. The target is 0. */
  readonly writes: number;
}

/** Scripted exporters stand in for the Pods, which no kubelet runs. */
export async function settledPool(members = 500, seconds = 60): Promise<SettledPool> {
  await using cluster = await ownCluster();
  await using lab = await startLab({ cluster, process: true });
  const { namespace } = lab;
  await lab.kube.api(ServiceAccount, namespace).apply({ metadata: { name: "default" } }, NEVER);
  const faults = new Faults();
  const setup = { cluster, namespace, controllers: "exportersets", wrapTransport: faults.wrap };
  await using _pools = await startOperator(setup);
  await addPool(lab, QEMU, members);
  const began = performance.now();
  await untilPool(lab, ({ podsPending }) => podsPending === members);
  const fillMs = performance.now() - began;

  const limiter = new Limiter(16);
  const { items } = await lab.exporters.list({}, NEVER);
  await Promise.all(items.map(({ metadata: { name } }) =>
    limiter.run(async () => {
      await lab.use(await TestExporter.connect(await accountOf(lab, "Exporter", name))).start();
    })
  ));
  await untilPool(lab, ({ availableReplicas }) => availableReplicas === members);
  // Events are written one at a time, and trail the work that they tell of.
  do {
    faults.forget();
    await sleep(2 * SECOND, NEVER);
  } while (faults.writes(/\/events/).length > 0);

  faults.forget();
  using span = new Scope(NEVER, seconds * SECOND);
  let heartbeats = 0;
  for await (const { type } of watch(lab.exporters, {}, span.signal)) {
    if (type === "MODIFIED") heartbeats++;
  }
  return { members, fillMs, seconds, heartbeats, writes: faults.writes().length };
}

async function addPool(
  { cluster, namespace }: TestLab,
  provisioner: string,
  minReplicas: number,
): Promise<void> {
  const metadata = { name: "pool" };
  const labels = { board: "virtual" };
  const drivers = [{ name: "power", type: "jumpstarter_driver_power.driver.MockPower" }];
  const spec = {
    virtualTargetClassName: "pool",
    minReplicas,
    maxReplicas: 0,
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { drivers } },
  };
  const { apiVersion } = ExporterSet;
  const items = [
    { apiVersion, kind: "VirtualTargetClass", metadata, spec: { provisioner } },
    { apiVersion, kind: "ExporterSet", metadata, spec },
  ];
  const stdin = JSON.stringify({ apiVersion: "v1", kind: "List", items });
  await cluster.kubectl(["--namespace", namespace, "create", "-f", "-"], { stdin });
}

function untilPool(lab: TestLab, holds: (status: ExporterSetStatus) => boolean): Promise<void> {
  return eventually(async () => {
    const { status } = await lab.kube.api(ExporterSet, lab.namespace).get("pool", NEVER);
    assert.ok(status && holds(status), `the pool is at ${JSON.stringify(status)}`);
  }, { timeout: 10 * MINUTE });
}

/** The time from an act until a watch, opened before it, shows the object in the wanted state. */
async function timeUntil<T extends Resource>(
  api: Api<T>,
  name: string,
  holds: (object: T) => boolean,
  act: () => unknown,
): Promise<number> {
  using scope = new Scope(NEVER, 2 * MINUTE);
  const changes = watch(api, { fieldSelector: `metadata.name=${name}` }, scope.signal);
  await changes.next();
  const began = performance.now();
  await act();
  for await (const change of changes) {
    if ("object" in change && holds(change.object)) return performance.now() - began;
  }
  throw new Error(`${api.kind.kind} ${name} never got there`);
}
