/** Tunnels through `rollcall run` in its own process. Linux only, since it reads /proc. */
import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { SECOND, systemClock } from "../lib/base/clock.ts";
import { parseAddress } from "../lib/base/listen.ts";
import { NEVER, sleep } from "../lib/base/signal.ts";
import { TaskGroup } from "../lib/base/tasks.ts";
import { KIB, MIB } from "../lib/grpc/framing.ts";
import { ignore } from "../lib/grpc/http2.ts";
import type { TunnelEnd } from "../tests/support/actors.ts";
import { startLab } from "../tests/support/lab.ts";
import type { TypistSetup } from "./typist.ts";

export interface TunnelFigures {
  readonly megabytesPerSecond: number;
  readonly cpuSecondsPerGiB: number;
  /** The highest of the first and of the second half of the transfer. */
  readonly residentMiB: readonly number[];
  /** A byte there and back on another tunnel, during the transfer. */
  readonly keystrokeMs: { readonly median: number; readonly p99: number };
}

/** One transfer in messages of 64 KiB. `roundTrip` is added on each of the two legs. */
export async function tunnelTransfer(
  { mebibytes = 1024, roundTrip = 0 } = {},
): Promise<TunnelFigures> {
  await using lab = await startLab({ process: true });
  const pid = lab.replicas[0]?.child?.pid;
  const exporter = await lab.exporter("board", { board: "mock" }, { serve: false });
  const client = await lab.client();
  const { id: leaseName } = await client.acquire("board=mock");
  using _listening = exporter.controller.listen({ leaseName });
  await exporter.report("LEASE_READY");
  const dial = async (): Promise<string> =>
    (await client.controller.dial({ leaseName })).routerToken;

  using link = roundTrip > 0 ? await slowLink(lab.endpoint, roundTrip / 2) : undefined;
  const ticket = { routerEndpoint: link?.endpoint ?? lab.endpoint, routerToken: await dial() };
  const [from, to] = [await client.join(ticket), await exporter.join(ticket)];
  using typist = await startTypist({ endpoint: lab.endpoint, ca: lab.ca, token: await dial() });

  const resident: number[] = [];
  await using sampling = new TaskGroup(NEVER);
  sampling.spawn(async (signal) => {
    for (; !signal.aborted; await sleep(SECOND / 10, signal)) resident.push(usage(pid).residentMiB);
  });
  const [before, began] = [usage(pid), performance.now()];
  await transfer(from, to, mebibytes * MIB);
  const [after, seconds] = [usage(pid), (performance.now() - began) / SECOND];

  const times = (await typist.stop()).sort((a, b) => a - b);
  const quantile = (share: number): number => times[Math.floor(times.length * share)] ?? NaN;
  const half = Math.ceil(resident.length / 2);
  return {
    megabytesPerSecond: mebibytes * MIB / 1e6 / seconds,
    cpuSecondsPerGiB: (after.cpuSeconds - before.cpuSeconds) * 1024 / mebibytes,
    residentMiB: [Math.max(...resident.slice(0, half)), Math.max(...resident.slice(half))],
    keystrokeMs: { median: quantile(0.5), p99: quantile(0.99) },
  };
}

async function transfer(from: TunnelEnd, to: TunnelEnd, bytes: number): Promise<void> {
  const payload = new Uint8Array(64 * KIB);
  let received = 0;
  async function send(): Promise<void> {
    // One message for each turn of the event loop would measure the sender.
    for (let sent = 0; sent < bytes; sent += 4 * payload.length) {
      await Promise.all([1, 2, 3, 4].map(() => from.send({ payload })));
    }
    from.end();
  }
  async function receive(): Promise<void> {
    for await (const frame of to.end()) received += frame.payload.length;
  }
  await Promise.all([send(), receive()]);
  assert.equal(received, bytes);
}

/** /proc counts CPU in hundredths of a second. */
function usage(pid: number | undefined): { cpuSeconds: number; residentMiB: number } {
  const fields = Deno.readTextFileSync(`/proc/${pid}/stat`).replace(/^.*\) /, "").split(" ");
  const [, kibibytes] = /VmRSS:\s+(\d+)/.exec(Deno.readTextFileSync(`/proc/${pid}/status`)) ?? [];
  return {
    cpuSeconds: (Number(fields[11]) + Number(fields[12])) / 100,
    residentMiB: Number(kibibytes) / KIB,
  };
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
