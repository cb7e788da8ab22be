import type { Buffer } from "node:buffer";
import type { Readable } from "node:stream";
import { gunzipSync } from "node:zlib";
import {
  Deframer,
  frame,
  HEADER,
  isCompressed,
  KIB,
  LARGEST_MESSAGE,
  tooLarge,
} from "./framing.ts";
import { endHasArrived, weigh } from "./http2.ts";
import { Code, GrpcError } from "./status.ts";

/** Enough to spread the cost of a write, and too little to keep other calls waiting. */
const BATCH = 256 * KIB;

/** The frames that arrive on a stream, for one reader. While it does not read, the sender waits. */
export class Inbound {
  readonly #stream: Readable;
  readonly #gzip: boolean;
  #deframer = new Deframer();
  #failure: GrpcError | undefined;
  #wake: (() => void) | undefined;

  constructor(stream: Readable, gzip = false) {
    this.#stream = stream;
    this.#gzip = gzip;
    const wake = (): void => this.#wake?.();
    stream.on("readable", wake).on("close", wake);
  }

  /** The memory taken by what has arrived and is not yet read. */
  get held(): number {
    return this.#deframer.size + weigh(this.#stream.readableLength, this.#stream, "readable");
  }

  /** The next run of whole, uncompressed frames, or undefined after the last. */
  async read(): Promise<Buffer | undefined> {
    const stream = this.#stream;
    while (true) {
      if (this.#failure) throw this.#failure;
      const frames = this.#deframer.take();
      if (frames) return isCompressed(frames) ? this.#inflate(frames) : frames;
      const chunk = stream.read(Math.min(stream.readableLength, BATCH));
      if (chunk) this.#deframer.push(chunk);
      else if (!endHasArrived(stream)) await new Promise<void>((wake) => this.#wake = wake);
      else if (this.#deframer.size === 0) return undefined;
      else throw new GrpcError(Code.INTERNAL, "the stream ended in the middle of a message");
    }
  }

  /** Makes reading throw from now on, and lets go of what is unread. */
  fail(reason: GrpcError): void {
    this.#failure ??= reason;
    this.#deframer = new Deframer();
    this.#wake?.();
    while (this.#stream.read() !== null);
  }

  #inflate(compressed: Buffer): Buffer {
    if (!this.#gzip) {
      throw new GrpcError(Code.INTERNAL, "a message is compressed, but no grpc-encoding says how");
    }
    try {
      return frame(gunzipSync(compressed.subarray(HEADER), { maxOutputLength: LARGEST_MESSAGE }));
    } catch (error) {
      if (error instanceof RangeError) throw tooLarge();
      throw new GrpcError(Code.INTERNAL, "a message is not valid gzip");
    }
  }
}
