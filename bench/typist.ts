/** A worker that holds both ends of a tunnel, and times keystrokes until it is told to stop. */
import { NEVER, sleep } from "../lib/base/signal.ts";
import { RouterService } from "../lib/gen/proto/jumpstarter.ts";
import { connect } from "../lib/grpc/client.ts";
import { echo, ping, type TunnelEnd } from "../tests/support/actors.ts";

export interface TypistSetup {
  readonly endpoint: string;
  readonly ca: string;
  readonly token: string;
}

const port = self as unknown as MessagePort;
let typing = true;

port.onmessage = async ({ data }: MessageEvent<TypistSetup | "stop">) => {
  if (data === "stop") return void (typing = false);
  const join = async (): Promise<TunnelEnd> =>
    (await connect(data)).stub(RouterService, { authorization: `Bearer ${data.token}` }).stream();
  const keyboard = await join();
  // It ends with the worker. A failure before then is uncaught, and fails the benchmark.
  echo(await join());
  await ping(keyboard);
  const times: number[] = [];
  port.postMessage(times);
  for (; typing; await sleep(10, NEVER)) {
    const began = performance.now();
    await ping(keyboard, "k");
    times.push(performance.now() - began);
  }
  port.postMessage(times);
};
