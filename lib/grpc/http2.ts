/** What a client needs in order to use Deno's node:http2 safely and at speed. */
import type { Http2Session, Settings } from "node:http2";
import type { Readable } from "node:stream";
import { setImmediate } from "node:timers";
import { KIB, MIB } from "./framing.ts";
import type { Source } from "./inbound.ts";

export { ignore } from "../base/errors.ts";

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

export function sourceOf(stream: Readable): Source {
  return {
    read: () => stream.read(Math.min(stream.readableLength, 256 * KIB)) ?? undefined,
    // `readableEnded` tells only once all before the end is read.
    get inputEnded(): boolean {
      return Reflect.get(stream, "_readableState").ended;
    },
  };
}
