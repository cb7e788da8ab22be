/** Turns what a client sends into frames of the right shape, with each header block in one piece. */
import { Buffer } from "node:buffer";
import { NOTHING } from "../base/bytes.ts";
import {
  broken,
  DEFAULT_FRAME,
  Fault,
  Flag,
  FRAME_HEADER,
  LARGEST_31_BITS,
  LARGEST_HEADERS,
  PREFACE,
  ProtocolError,
  Type,
} from "./protocol.ts";

export interface Frame {
  readonly type: number;
  readonly flags: number;
  readonly id: number;
  /** Without padding and priority. It is a view, and keeps all that was read with it alive. */
  readonly payload: Buffer;
  /** The payload's size as it was sent, which is what windows count. */
  readonly size: number;
}

interface Shape {
  /** Whether it belongs to a stream or to the connection, if it cannot be both. */
  readonly onStream?: boolean;
  readonly fits?: (size: number, flags: number) => boolean;
}

const SHAPES: Readonly<Record<number, Shape>> = {
  [Type.DATA]: { onStream: true },
  [Type.HEADERS]: { onStream: true },
  [Type.PRIORITY]: { onStream: true, fits: (size) => size === 5 },
  [Type.RST_STREAM]: { onStream: true, fits: (size) => size === 4 },
  [Type.SETTINGS]: { onStream: false, fits: (n, flags) => flags & Flag.ACK ? !n : n % 6 === 0 },
  [Type.PING]: { onStream: false, fits: (size) => size === 8 },
  [Type.GOAWAY]: { onStream: false, fits: (size) => size >= 8 },
  [Type.WINDOW_UPDATE]: { fits: (size) => size === 4 },
};

/** Past this, headers are not even unpacked, and so the connection cannot go on. */
const LARGEST_BLOCK = 2 * LARGEST_HEADERS;
const MOST_CONTINUATIONS = 64;

export class FrameReader {
  #prefaceLeft = PREFACE;
  /** The start of a frame whose end has not arrived. */
  #partial: Buffer = NOTHING;
  /** Headers that are to be continued. */
  #headers: Frame | undefined;
  #continuations = 0;

  *read(chunk: Buffer): Generator<Frame> {
    for (let rest = this.#skipPreface(chunk); rest.length > 0;) {
      const partial = this.#partial;
      const missing = lengthOf(partial.length > 0 ? partial : rest) - partial.length;
      const taken = rest.subarray(0, missing);
      rest = rest.subarray(taken.length);
      // Only a frame that is split between reads is copied.
      const whole = partial.length === 0 && taken.length === lengthOf(taken);
      const bytes = whole ? taken : Buffer.concat([partial, taken]);
      this.#partial = bytes.length < lengthOf(bytes) ? bytes : NOTHING;
      const frame = this.#partial === NOTHING && this.#joined(parse(bytes));
      if (frame) yield frame;
    }
  }

  #skipPreface(chunk: Buffer): Buffer {
    if (!this.#prefaceLeft) return chunk;
    const text = chunk.toString("latin1", 0, this.#prefaceLeft.length);
    if (!this.#prefaceLeft.startsWith(text)) throw broken("this port expected HTTP/2");
    this.#prefaceLeft = this.#prefaceLeft.slice(text.length);
    return chunk.subarray(text.length);
  }

  #joined(frame: Frame): Frame | undefined {
    const begun = this.#headers;
    if (frame.type === Type.CONTINUATION ? frame.id !== begun?.id : begun) {
      throw broken("a header block is interrupted, or has no start");
    }
    if (!begun && (frame.type !== Type.HEADERS || frame.flags & Flag.END_HEADERS)) return frame;
    const payload = Buffer.concat([begun?.payload ?? NOTHING, frame.payload]);
    this.#continuations = begun ? this.#continuations + 1 : 0;
    if (payload.length > LARGEST_BLOCK || this.#continuations > MOST_CONTINUATIONS) {
      throw new ProtocolError(Fault.ENHANCE_YOUR_CALM, "headers can be at most 64 KiB");
    }
    const headers = { ...begun ?? frame, payload };
    this.#headers = frame.flags & Flag.END_HEADERS ? undefined : headers;
    return this.#headers ? undefined : headers;
  }
}

/** The length of the frame that these bytes start, or of its header while that is incomplete. */
function lengthOf(bytes: Buffer): number {
  if (bytes.length < FRAME_HEADER) return FRAME_HEADER;
  const size = bytes.readUIntBE(0, 3);
  if (size > DEFAULT_FRAME) throw new ProtocolError(Fault.FRAME_SIZE, "a frame is too large");
  return FRAME_HEADER + size;
}

function parse(bytes: Buffer): Frame {
  const type = bytes.readUInt8(3);
  const flags = bytes.readUInt8(4);
  const id = bytes.readUInt32BE(5) & LARGEST_31_BITS;
  const size = bytes.length - FRAME_HEADER;
  const shape = SHAPES[type];
  if (type === Type.PUSH_PROMISE || shape?.onStream === (id === 0)) {
    throw broken(`a frame of type ${type} cannot be sent on stream ${id}`);
  }
  if (shape?.fits?.(size, flags) === false) {
    throw new ProtocolError(Fault.FRAME_SIZE, `a frame of type ${type} cannot have ${size} bytes`);
  }
  let start = FRAME_HEADER;
  let end = bytes.length;
  if (type <= Type.HEADERS && flags & Flag.PADDED) end -= bytes[start++] ?? 0;
  if (type === Type.HEADERS && flags & Flag.PRIORITY) start += 5;
  if (start > end) throw broken("a frame is shorter than its padding");
  return { type, flags, id, payload: bytes.subarray(start, end), size };
}
