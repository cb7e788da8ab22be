/** Tunnels through the router: their speed and cost, and a keystroke beside a bulk transfer. */
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { fileURLToPath } from "node:url";
import { SECOND, systemClock } from "../lib/base/clock.ts";
import { ignore } from "../lib/base/errors.ts";
import { parseAddress } from "../lib/base/listen.ts";
import { runToEnd } from "../lib/base/process.ts";
import { NEVER, sleep } from "../lib/base/signal.ts";
import { TaskGroup } from "../lib/base/tasks.ts";
import type { DialResponse } from "../lib/gen/proto/jumpstarter.ts";
import { MIB } from "../lib/grpc/framing.ts";
import { enrol, TestExporter } from "../tests/support/actors.ts";
import { jmpPython } from "../tests/support/jmp.ts";
import { eventually } from "../tests/support/wait.ts";
import { alternate, type Benchmark } from "./bench.ts";
import type { Samples } from "./figures.ts";
import { type Lab, LABELS, SELECTOR } from "./lab.ts";
import { usageOf } from "./proc.ts";
import type { TypistSetup } from "./typist.ts";

/** Added on each of a tunnel's two legs. */
const ROUND_TRIP = 40;
const TRANSFER = fileURLToPath(new URL("transfer.py", import.meta.url));

export const tunnel: Benchmark = {
  measures: {
    speed: { label: "Throughput, 1 GiB", unit: "MB/s", ofPeer: { atLeast: 1 } },
    cpu: { label: "Router's CPU for each GiB", unit: "s", ofPeer: { atMost: 1 } },
    memory: { label: "Router's highest memory", unit: "MiB" },
    // Flat: far less than the 512 MiB that pass between the two halves.
    growth: { label: "Its growth, first to second half of 1 GiB", unit: "MiB", atMost: 16 },
    far: { label: "Throughput with a 40 ms round trip", unit: "MB/s", atLeast: 40 },
    key: { label: "Keystroke beside the transfer, median", unit: "ms" },
    keyTail: {
      label: "Keystroke beside the transfer, p99",
      unit: "ms",
      quantile: 0.99,
      atMost: 20,
    },
  },
  run: (bench) =>
    alternate(bench, bench.size(5, 1), async (lab) => {
      const dial = await dialler(lab);
      return async () => ({
        ...await nearTransfer(lab, dial, bench.size(1024, 64)),
        far: await farTransfer(dial, bench.size(256, 16)),
      });
    }),
};

interface Dialler {
  ticket(): Promise<DialResponse>;
  /** Sends so many MiB through a new tunnel, and gives the speed in MB/s. */
  send(ticket: DialResponse, mebibytes: number): Promise<number>;
}

async function dialler(lab: Lab): Promise<Dialler> {
  const exporter = lab.use(await TestExporter.connect(await enrol(lab, "Exporter", "a", LABELS)));
  await exporter.start({ serve: false });
  const client = await lab.client();
  const { id: leaseName } = await client.acquire(SELECTOR);
  lab.use(exporter.controller.listen({ leaseName }));
  await exporter.report("LEASE_READY");
  return {
    ticket: () => eventually(() => client.controller.dial({ leaseName })),
    async send({ routerEndpoint, routerToken }, mebibytes) {
      const env = { CA: lab.ca, TOKEN: routerToken };
      const args = [TRANSFER, routerEndpoint, `${mebibytes}`];
      const { success, stdout, stderr } = await runToEnd(await jmpPython(), args, { env }, NEVER);
      assert.ok(success, stderr);
      return mebibytes * MIB / 1e6 / Number(stdout);
    },
  };
}

async function nearTransfer(lab: Lab, dial: Dialler, mebibytes: number): Promise<Samples> {
  const { pid } = lab.plane.router;
  const [ticket, { routerEndpoint, routerToken }] = [await dial.ticket(), await dial.ticket()];
  using typist = await startTypist({ endpoint: routerEndpoint, ca: lab.ca, token: routerToken });
  const resident: number[] = [];
  await using sampling = new TaskGroup(NEVER);
  sampling.spawn(async (signal) => {
    for (; !signal.aborted; await sleep(SECOND / 10, signal)) {
      resident.push(usageOf(pid).residentMiB);
    }
  });
  const before = usageOf(pid);
  const speed = await dial.send(ticket, mebibytes);
  const after = usageOf(pid);
  const key = await typist.stop();
  const memory = Math.max(...resident);
  return {
    speed,
    cpu: (after.cpuSeconds - before.cpuSeconds) * 1024 / mebibytes,
    memory,
    growth: memory - Math.max(...resident.slice(0, Math.ceil(resident.length / 2))),
    key,
    keyTail: key,
  };
}

async function farTransfer(dial: Dialler, mebibytes: number): Promise<number> {
  const ticket = await dial.ticket();
  using link = await slowLink(ticket.routerEndpoint, ROUND_TRIP / 2);
  return await dial.send({ ...ticket, routerEndpoint: link.endpoint }, mebibytes);
}

/** A relay that holds every byte back by the delay, in each direction. */
async function slowLink(target: string, delay: number): Promise<{ endpoint: string } & Disposable> {
  const { hostname: host, port } = parseAddress(target, "endpoint");
  const listener = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ host, port, noDelay: true });
    for (const [from, to] of [[near, far], [far, near]] as const) {
      from.on("data", (chunk) => systemClock.after(delay, () => to.write(chunk)));
      from.on("error", ignore).on("close", () => to.destroy());
    }
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  return {
    endpoint: `127.0.0.1:${(listener.address() as net.AddressInfo).port}`,
    [Symbol.dispose]: () => void listener.close(),
  };
}

/** It types on a thread of its own, or it would wait behind this one's bulk data. */
async function startTypist(
  setup: TypistSetup,
): Promise<{ stop(): Promise<number[]> } & Disposable> {
  const worker = new Worker(new URL("typist.ts", import.meta.url), { type: "module" });
  const ask = (message: TypistSetup | "stop"): Promise<number[]> =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(message);
    });
  await ask(setup);
  return { stop: () => ask("stop"), [Symbol.dispose]: () => worker.terminate() };
}
