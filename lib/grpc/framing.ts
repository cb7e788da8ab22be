/** gRPC's frames: a flag for compression, a length in four bytes, and the message. */
import { Buffer } from "node:buffer";
import { join, release } from "../base/bytes.ts";
import { HOUR, MINUTE, SECOND } from "../base/clock.ts";
import { Code, GrpcError } from "./status.ts";

export const KIB = 1024;
export const MIB = 1024 * KIB;
export const LARGEST_MESSAGE = 4 * MIB;
export const HEADER = 5;

/** Chunks below this size are joined on arrival, since each costs far more than its bytes. */
const SMALL_CHUNK = 2 * KIB;

export function tooLarge(): GrpcError {
  return new GrpcError(Code.RESOURCE_EXHAUSTED, "a message can be at most 4 MiB");
}

export function frame(message: Uint8Array): Buffer {
  if (message.length > LARGEST_MESSAGE) throw tooLarge();
  const bytes = Buffer.allocUnsafe(HEADER + message.length);
  bytes[0] = 0;
  bytes.writeUInt32BE(message.length, 1);
  bytes.set(message, HEADER);
  return bytes;
}

/** The messages in a run of whole frames. */
export function* messagesIn(frames: Buffer): Generator<Buffer> {
  for (let start = 0; start < frames.length;) {
    const end = start + HEADER + frames.readUInt32BE(start + 1);
    yield frames.subarray(start + HEADER, end);
    start = end;
  }
}

export function isCompressed(frames: Buffer): boolean {
  return frames[0] === 1;
}

/** Finds whole frames in bytes that arrive in arbitrary pieces. */
export class Deframer {
  #chunks: Buffer[] = [];
  #size = 0;
  /** With fewer bytes than this, there is nothing new to find. */
  #needed = HEADER;

  get size(): number {
    return this.#size;
  }

  push(chunk: Buffer): void {
    const last = this.#chunks.at(-1);
    if (last && last.length + chunk.length < SMALL_CHUNK) {
      this.#chunks[this.#chunks.length - 1] = Buffer.concat([last, chunk]);
    } else this.#chunks.push(chunk);
    this.#size += chunk.length;
  }

  /**
   * Takes out the next run of whole frames; a compressed frame comes alone. A bad header throws as
   * soon as it is next, without waiting for its message.
   */
  take(): Buffer | undefined {
    if (this.#size < this.#needed) return undefined;
    const [first, second] = this.#chunks;
    const bytes = first && !second ? first : join(this.#chunks);
    if (second) this.#chunks.splice(0, Infinity, bytes).forEach(release);
    let end = 0;
    this.#needed = HEADER;
    while (end + HEADER <= bytes.length) {
      const flag = bytes.readUInt8(end);
      const length = bytes.readUInt32BE(end + 1);
      if (end > 0 && (flag > 0 || length > LARGEST_MESSAGE)) break;
      if (flag > 1) throw new GrpcError(Code.INTERNAL, "the bytes sent are not a gRPC message");
      if (length > LARGEST_MESSAGE) throw tooLarge();
      if (end + HEADER + length > bytes.length) {
        this.#needed = HEADER + length;
        break;
      }
      end += HEADER + length;
      if (flag === 1) break;
    }
    if (end === 0) return undefined;
    const [frames, rest] = [bytes.subarray(0, end), bytes.subarray(end)];
    this.#size = rest.length;
    // The two must not share memory, so the shorter is copied.
    this.#chunks = rest.length === 0 ? [] : [rest.length <= end ? join([rest]) : rest];
    return rest.length <= end ? frames : join([frames]);
  }
}

const TIMEOUT_UNITS: Readonly<Record<string, number>> = {
  H: HOUR,
  M: MINUTE,
  S: SECOND,
  m: 1,
  u: 1e-3,
  n: 1e-6,
};

/** The milliseconds in a `grpc-timeout` header. Undefined if it is malformed. */
export function parseTimeout(text: string): number | undefined {
  const unit = TIMEOUT_UNITS[text.slice(-1)];
  return unit && /^\d{1,8}.$/.test(text) ? Number(text.slice(0, -1)) * unit : undefined;
}
