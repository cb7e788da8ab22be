/** Carries frames between the two sides of a tunnel, without decoding them. */
import { counter } from "../../base/metrics.ts";
import { aborted } from "../../base/signal.ts";
import type { Call, Duplex } from "../../grpc/mod.ts";

const bytesRelayed = counter("rollcall_router_bytes_total", "Bytes relayed, in both directions.");

export interface Side {
  readonly duplex: Duplex;
  readonly call: Call;
}

/**
 * Resolves at the orderly end, with every frame delivered: both sides have half-closed, or one has
 * half-closed and then left, as Python does. Throws if a side's input breaks off.
 */
export async function relay(a: Side, b: Side): Promise<void> {
  const [fromA, fromB] = [pump(a.duplex, b.duplex), pump(b.duplex, a.duplex)];
  await Promise.race([
    Promise.all([fromA, fromB]),
    Promise.all([fromA, aborted(a.call.signal)]),
    Promise.all([fromB, aborted(b.call.signal)]),
  ]);
}

/** Reads only as fast as the other side takes. Frames are whole, so no end falls inside one. */
async function pump(from: Duplex, to: Duplex): Promise<void> {
  for (let frames; (frames = await from.read());) {
    const { length } = frames;
    // Whether a side that has gone ends the tunnel well or badly is for its own input to say.
    await to.write(frames).then(() => bytesRelayed.inc(length), () => {});
  }
}
