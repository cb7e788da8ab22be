/** Carries frames between the two sides of a tunnel, without decoding them. */
import { SECOND } from "../../base/clock.ts";
import { counter } from "../../base/metrics.ts";
import { aborted, sleep } from "../../base/signal.ts";
import { FrameType, RouterService } from "../../gen/proto/jumpstarter.ts";
import type { Call, Duplex } from "../../grpc/mod.ts";
import { encodeFrame } from "../../grpc/service.ts";

const bytesRelayed = counter("rollcall_router_bytes_total", "Bytes relayed, in both directions.");

/** Python logs a warning if its call ends before it has closed its own side. */
const TIME_TO_CLOSE = SECOND / 2;

const GOAWAY = encodeFrame(RouterService.methods.stream.response, { frameType: FrameType.GOAWAY });

export interface Side {
  readonly duplex: Duplex;
  readonly call: Call;
}

/** Whether it has gone without a half-close, as `jmp shell` does at every exit. */
export function hasVanished({ call, duplex }: Side): boolean {
  return call.signal.aborted && !duplex.halfClosed;
}

/**
 * Resolves when both inputs have ended, or one side has left and the other has had time to close.
 * All that came before a half-close has then been delivered. Throws at a malformed frame.
 */
export async function relay(a: Side, b: Side, signal: AbortSignal): Promise<void> {
  const [fromA, fromB] = [pump(a, b.duplex), pump(b, a.duplex)];
  const departure = async (side: Side, delivery: Promise<void>): Promise<void> => {
    await aborted(side.call.signal);
    if (!hasVanished(side)) await delivery;
    await sleep(TIME_TO_CLOSE, signal);
  };
  await Promise.race([Promise.all([fromA, fromB]), departure(a, fromA), departure(b, fromB)]);
}

/** Reads only as fast as the other side takes. Frames are whole, so no end falls inside one. */
async function pump(from: Side, to: Duplex): Promise<void> {
  try {
    for (let frames; (frames = await from.duplex.read());) {
      const { length } = frames;
      // Whether a side that has gone ends the tunnel well or badly is for its own input to say.
      await to.write(frames).then(() => bytesRelayed.inc(length), () => {});
    }
  } catch (error) {
    if (!hasVanished(from)) throw error;
    // On this Python closes its local socket, which it leaves hanging after an error.
    await to.write(GOAWAY).catch(() => {});
  }
}
