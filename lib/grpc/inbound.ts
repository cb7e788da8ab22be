import type { Buffer } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { Deframer, frame, HEADER, isCompressed, LARGEST_MESSAGE, tooLarge } from "./framing.ts";
import { Code, GrpcError } from "./status.ts";

/** The bytes of one HTTP/2 stream. */
export interface Source {
  /** The next piece, if one is here. */
  read(): Buffer | undefined;
  readonly inputEnded: boolean;
}

/** The frames that arrive on a stream, for one reader. While it does not read, the sender waits. */
export class Inbound {
  readonly #source: Source;
  readonly #gzip: boolean;
  #deframer = new Deframer();
  #failure: GrpcError | undefined;
  #wake: (() => void) | undefined;

  constructor(source: Source, gzip = false) {
    this.#source = source;
    this.#gzip = gzip;
  }

  /** The size of the unfinished message. */
  get held(): number {
    return this.#deframer.size;
  }

  /** Call whenever the source has changed. */
  wake(): void {
    this.#wake?.();
  }

  /** The next run of whole, uncompressed frames, or undefined after the last. */
  async read(): Promise<Buffer | undefined> {
    const source = this.#source;
    while (true) {
      if (this.#failure) throw this.#failure;
      const frames = this.#deframer.take();
      if (frames) return isCompressed(frames) ? this.#inflate(frames) : frames;
      const chunk = source.read();
      if (chunk) this.#deframer.push(chunk);
      else if (!source.inputEnded) await new Promise<void>((wake) => this.#wake = wake);
      else if (this.#deframer.size === 0) return undefined;
      else throw new GrpcError(Code.INTERNAL, "the stream ended in the middle of a message");
    }
  }

  /** Makes reading throw from now on, and lets go of what is unread. */
  fail(reason: GrpcError): void {
    this.#failure ??= reason;
    this.#deframer = new Deframer();
    this.wake();
    while (this.#source.read());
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
