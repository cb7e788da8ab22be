/** How fast leases are granted: alone, from a long queue, and many at a time. */
import assert from "node:assert/strict";
import { MINUTE, SECOND } from "../lib/base/clock.ts";
import { ignore } from "../lib/base/errors.ts";
import { NEVER, Scope, sleep } from "../lib/base/signal.ts";
import { together } from "../lib/base/tasks.ts";
import { enrol, type TestClient } from "../tests/support/actors.ts";
import { jmpHome } from "../tests/support/jmp.ts";
import { eventually } from "../tests/support/wait.ts";
import { Baseline } from "./baseline.ts";
import { alternate, type Benchmark, inTurn, repeat, timed } from "./bench.ts";
import { copyOf } from "./cluster.ts";
import { median } from "./figures.ts";
import { type Grant, Grants } from "./grants.ts";
import { LABELS, SELECTOR } from "./lab.ts";

/** The pause for the writes that trail a release, and the length of an afterLease hook. */
const TRAIL = 30;
const HOOK = 200;

export const shell: Benchmark = {
  measures: {
    time: {
      label: "`jmp shell -- j power read`, start to exit",
      unit: "s",
      ofPeer: { atMost: 0.6 },
    },
    slowest: { label: "The slowest of those", unit: "s", quantile: 1 },
    floor: { label: "The same on a local exporter, with no control plane", unit: "s" },
  },
  run: (bench) =>
    alternate(bench, bench.size(12, 1), async (lab) => {
      const jmp = lab.use(await jmpHome());
      await jmp.addExporter(await enrol(lab, "Exporter", "board", LABELS));
      await jmp.addClient(await enrol(lab, "Client", "dev"));
      jmp.start(["run", "--exporter", "board"]);
      const read = async (...target: string[]): Promise<number> => {
        const args = ["shell", ...target, "--", "j", "power", "read"];
        return await timed(async () => assert.match(await jmp.ok(args), /voltage/)) / SECOND;
      };
      const untilFree = (): Promise<void> =>
        eventually(async () => {
          const { status } = await lab.exporters.get("board", NEVER);
          assert.ok(status?.exporterStatus === "Available" && !status.leaseRef);
        });
      await untilFree();
      return async () => {
        const time = await read("--client", "dev", "-l", SELECTOR);
        await untilFree();
        return { time, slowest: time, floor: await read("--exporter", "board") };
      };
    }),
};

export const grant: Benchmark = {
  measures: {
    bare: { label: "One bare status write", unit: "ms" },
    time: { label: "CreateLease to granted, median", unit: "ms", ofPeer: { atMost: 1 } },
    tail: {
      label: "CreateLease to granted, p99",
      unit: "ms",
      quantile: 0.99,
      ofPeer: { atMost: 1 },
    },
    writes: { label: "CreateLease to granted, median", unit: "bare writes", atMost: 6 },
    floor: { label: "Create, claim and grant alone, with no controller", unit: "ms" },
    call: { label: "GetExporter, which rollcall answers from memory", unit: "ms" },
  },
  run: (bench) =>
    alternate(bench, bench.size(7, 1), async (lab) => {
      const [board] = await lab.boards(1);
      assert.ok(board);
      const client = await lab.client();
      const grants = lab.use(await Grants.follow(lab.leases));
      const baseline = await Baseline.open(lab);
      async function once(): Promise<number> {
        using scope = new Scope(NEVER, MINUTE);
        const began = performance.now();
        const { lease } = await acquire(client, grants, scope.signal);
        const time = performance.now() - began;
        await board?.until(lease, scope.signal);
        await client.release(lease);
        await board?.until("", scope.signal);
        await sleep(TRAIL, NEVER);
        return time;
      }
      await repeat(bench.size(50, 1), once);
      return async () => {
        const bare = await baseline.bareWrites(30);
        const time = await repeat(bench.size(30, 5), once);
        const floor = await repeat(bench.size(20, 2), () => baseline.grant("create", TRAIL));
        const call = await repeat(bench.size(20, 2), async () => {
          await sleep(TRAIL, NEVER);
          const name = `${client.parent}/exporters/${board.account.name}`;
          return await timed(() => client.api.getExporter({ name }));
        });
        return { bare, time, tail: time, writes: median(time) / median(bare), floor, call };
      };
    }),
};

export const queue: Benchmark = {
  measures: {
    bare: { label: "One bare status write", unit: "ms" },
    time: { label: "Available to next grant, 2,000 waiters", unit: "ms" },
    writes: { label: "Available to next grant, 2,000 waiters", unit: "bare writes", atMost: 6 },
    floor: { label: "Report, claim and grant alone, with no controller", unit: "bare writes" },
  },
  run: (bench) =>
    inTurn(bench, async (lab) => {
      const [board] = await lab.boards(1);
      assert.ok(board);
      board.tidies = false;
      const client = await lab.client();
      const grants = lab.use(await Grants.follow(lab.leases));
      const baseline = await Baseline.open(lab);
      // Before the queue exists, since a controller that is busy with it would slow these too.
      const floor: number[] = [];
      const bare = (await repeat(bench.size(20, 1), async () => {
        floor.push(await baseline.grant("report", HOOK));
        return await baseline.bareWrites(30);
      })).flat();
      using scope = new Scope(NEVER, 5 * MINUTE);
      let { lease } = await acquire(client, grants, scope.signal);
      const { id } = await client.create(SELECTOR, {}, "the-waiter");
      const waiter = await eventually(async () => {
        const waiter = await lab.stored(lab.leases, id);
        assert.ok(waiter.status?.conditions?.length);
        return waiter;
      });
      const length = bench.size(2000, 50);
      const owners = await repeat(10, (n) => enrol(lab, "Client", `ci-${n}`));
      await lab.cluster.seed(Array.from({ length }, (_, n) => {
        const copy = copyOf(waiter, `waiter-${n}`);
        const clientRef = { name: owners[n % owners.length]?.name };
        return { ...copy, spec: { ...copy.spec, clientRef } };
      }));
      await sleep(bench.size(5, 1) * SECOND, NEVER);

      const time: number[] = [];
      using span = new Scope(NEVER, bench.size(20, 1) * SECOND);
      while (!span.signal.aborted) {
        await board.until(lease, scope.signal);
        await board.report("AFTER_LEASE_HOOK");
        await lab.leases.patch(lease, { spec: { release: true } }, NEVER);
        await board.until("", scope.signal);
        await sleep(HOOK, NEVER);
        const began = performance.now();
        [{ lease }] = await Promise.all([
          grants.next(scope.signal).finally(() => time.push(performance.now() - began)),
          board.report("AVAILABLE"),
        ]);
      }
      const unit = median(bare);
      const inWrites = (times: number[]): number[] => times.map((taken) => taken / unit);
      return { bare, time, writes: inWrites(time), floor: inWrites(floor) };
    }),
};

export const cycles: Benchmark = {
  measures: {
    rate: {
      label: "Lease cycles, 200 boards and 50 clients",
      unit: "a second",
      ofPeer: { atLeast: 3 },
    },
    doubles: { label: "Boards granted twice at once", unit: "grants", atMost: 0 },
    requests: { label: "API requests for each cycle", unit: "requests" },
    cpu: { label: "Controller's CPU for each cycle", unit: "ms" },
    serverCpu: { label: "API server's CPU for each cycle", unit: "ms" },
  },
  run: (bench) =>
    inTurn(bench, async (lab) => {
      const boards = await lab.boards(bench.size(200, 10));
      const clients = await Promise.all(
        Array.from({ length: bench.size(50, 3) }, (_, n) => lab.client(`ci-${n}`)),
      );
      const grants = lab.use(await Grants.follow(lab.leases));
      let done = 0;
      async function cycle(client: TestClient, signal: AbortSignal): Promise<void> {
        const { lease, board } = await acquire(client, grants, signal);
        // A board that was granted twice may never hear of this lease.
        using patience = new Scope(signal, 5 * SECOND);
        const ready = boards.find(({ account }) => account.name === board)
          ?.until(lease, patience.signal).then(() => 1, () => 0);
        const served = await ready ?? 0;
        await client.release(lease);
        done += served;
      }
      using load = new Scope(NEVER, 2 * MINUTE);
      const running = together(
        load.signal,
        clients.map((client) => async (signal) => {
          while (!signal.aborted) await cycle(client, signal);
        }),
      );
      running.catch(ignore);
      const window = bench.size(5, 1);
      await sleep(window * SECOND, NEVER);
      const [before, doneBefore] = [await lab.meter(), done];
      const rate = await repeat(bench.size(9, 3), async () => {
        const [from, time] = [done, await timed(() => sleep(window * SECOND, NEVER))];
        return (done - from) / time * SECOND;
      });
      const [after, count] = [await lab.meter(), done - doneBefore];
      load.abort();
      await running;
      return {
        rate,
        doubles: grants.doubles,
        requests: (after.requests - before.requests) / count,
        cpu: (after.cpuSeconds - before.cpuSeconds) * SECOND / count,
        serverCpu: (after.serverCpuSeconds - before.serverCpuSeconds) * SECOND / count,
      };
    }),
};

/** Resolves when the call has been answered and the grant is stored. */
async function acquire(client: TestClient, grants: Grants, signal: AbortSignal): Promise<Grant> {
  const id = crypto.randomUUID();
  const [grant] = await Promise.all([grants.next(signal, id), client.create(SELECTOR, {}, id)]);
  return grant;
}
