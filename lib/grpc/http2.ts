/** What server and client both need in order to use Deno's node:http2 safely. */
import { constants, type Http2Session, type Http2Stream, type Settings } from "node:http2";
import type { Readable } from "node:stream";
import { setImmediate } from "node:timers";
import { KIB, MIB } from "./framing.ts";

/** The default of 64 KiB lets through about 1 MB/s on a link with a round trip of 40 ms. */
const WINDOW = 8 * MIB;

export const SETTINGS: Settings = {
  initialWindowSize: WINDOW,
  maxFrameSize: MIB,
  maxHeaderListSize: 64 * KIB,
  enablePush: false,
};

/** The connection has a window of its own, which `SETTINGS` does not reach. */
export function widenWindow(session: Http2Session): void {
  session.setLocalWindowSize(2 * WINDOW);
}

/**
 * Deno closes a session from inside nghttp2's handling of a GOAWAY frame, which then goes on in
 * freed memory and kills the process. One turn of the event loop later it is safe.
 */
export function deferTeardown(session: Http2Session): void {
  session.close = closeLater;
  session.destroy = destroyLater;
}

function closeLater(this: Http2Session, callback?: () => void): void {
  setImmediate(() => Object.getPrototypeOf(this).close.call(this, callback));
}

function destroyLater(this: Http2Session, error?: Error, code?: number): void {
  setImmediate(() => Object.getPrototypeOf(this).destroy.call(this, error, code));
}

/** Whether the end of input has arrived. `readableEnded` tells only once all before it is read. */
export function endHasArrived(stream: Readable): boolean {
  return Reflect.get(stream, "_readableState").ended;
}

/** Resets the stream after one turn, in which Deno sends any trailers that are due. */
export function reset(stream: Http2Stream, code: number): void {
  setImmediate(() => {
    stream.close(code);
    stream.destroy();
  });
}

/** After the whole response, tells a peer that is still sending to stop. */
export function stopInput(stream: Http2Stream): void {
  if (!endHasArrived(stream)) reset(stream, constants.NGHTTP2_NO_ERROR);
}

/** What a stream's buffer takes of memory, where a flood of tiny pieces outweighs its bytes. */
export function weigh(bytes: number, stream: object, side: "readable" | "writable"): number {
  return bytes === 0 ? 0 : bytes + 256 * (Reflect.get(stream, `${side}Buffer`)?.length ?? 0);
}

/** For `error` events, when the `close` that follows says all that matters. */
export function ignore(): void {}
