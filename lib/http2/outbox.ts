/** All that one connection sends: frames joined into few writes, and streams' data in turns. */
import { Buffer } from "node:buffer";
import { nextTick } from "node:process";
import type { Duplex } from "node:stream";
import { allocate, NOTHING, release } from "../base/bytes.ts";
import { encodeHeaders } from "./hpack.ts";
import { DEFAULT_FRAME, DEFAULT_WINDOW, type Field, Flag, FRAME_HEADER, Type } from "./protocol.ts";

/** Data fills a write up to this. The rest stays with its stream, where others can overtake it. */
const BATCH = 256 * 1024;
/** Room for the small frames that tend to follow a large one. */
const SLACK = 256;

export interface Sender {
  /** Queues at most so many bytes of data, and answers whether it could send more. */
  sendSome(most: number): boolean;
}

export class Outbox {
  /** How much data the peer takes on the connection. */
  window = DEFAULT_WINDOW;
  largestFrame = DEFAULT_FRAME;
  /** How many frames of data it has sent. */
  dataFrames = 0;
  /** Frames are copied in, since a view would keep alive memory that nobody counts. */
  #buffer = NOTHING;
  #size = 0;
  /** Whether a write is due or under way. One at a time, so a peer that stops reading stops us. */
  #busy = false;
  #ending = false;
  #sentHeaders = false;
  #turns: Set<Sender> | undefined;

  constructor(readonly socket: Duplex) {}

  /** The memory taken by what the peer has not read. */
  get held(): number {
    return this.#buffer.length + this.socket.writableLength;
  }

  frame(type: number, flags: number, id: number, payload: Uint8Array): void {
    if (this.#ending || this.socket.destroyed) return;
    const buffer = this.#makeRoom(FRAME_HEADER + payload.length);
    let at = buffer.writeUIntBE(payload.length, this.#size, 3);
    buffer[at++] = type;
    buffer[at++] = flags;
    buffer.set(payload, buffer.writeUInt32BE(id, at));
    this.#size += FRAME_HEADER + payload.length;
    this.#flushSoon();
  }

  data(id: number, bytes: Uint8Array, last = false): void {
    this.window -= bytes.length;
    this.dataFrames++;
    this.frame(Type.DATA, last ? Flag.END_STREAM : 0, id, bytes);
  }

  /** A frame whose payload is one number. */
  number(type: number, id: number, value: number): void {
    const payload = Buffer.allocUnsafe(4);
    payload.writeUInt32BE(value);
    this.frame(type, 0, id, payload);
  }

  headers(id: number, fields: Iterable<Field>, last: boolean): void {
    const block = encodeHeaders(fields, !this.#sentHeaders);
    this.#sentHeaders = true;
    for (let start = 0; start < block.length; start += DEFAULT_FRAME) {
      const piece = block.subarray(start, start + DEFAULT_FRAME);
      const done = start + piece.length === block.length ? Flag.END_HEADERS : 0;
      if (start > 0) this.frame(Type.CONTINUATION, done, id, piece);
      else this.frame(Type.HEADERS, done | (last ? Flag.END_STREAM : 0), id, piece);
    }
  }

  enlist(sender: Sender): void {
    (this.#turns ??= new Set()).add(sender);
    this.fill();
  }

  withdraw(sender: Sender): void {
    this.#turns?.delete(sender);
  }

  /** Takes one frame from each sender in turn, for as long as there is room. */
  fill(): void {
    const turns = this.#turns;
    for (const sender of turns ?? []) {
      if (this.window <= 0 || this.#size >= BATCH) return;
      turns?.delete(sender);
      if (sender.sendSome(Math.min(this.window, this.largestFrame, BATCH))) turns?.add(sender);
    }
  }

  /** Closes our side of the socket after what is queued. */
  end(): void {
    this.#ending = true;
    this.#flushSoon();
  }

  #makeRoom(bytes: number): Buffer {
    const old = this.#buffer;
    if (this.#size + bytes <= old.length) return old;
    this.#buffer = allocate(this.#size + Math.max(bytes + SLACK, this.#size));
    this.#buffer.set(old.subarray(0, this.#size));
    release(old);
    return this.#buffer;
  }

  /** After the promises now settling, so that a whole answer leaves in one write. */
  #flushSoon(): void {
    if (this.#busy) return;
    this.#busy = true;
    queueMicrotask(() => nextTick(() => this.#flush()));
  }

  #flush(): void {
    const { socket } = this;
    const bytes = this.#buffer.subarray(0, this.#size);
    this.#buffer = NOTHING;
    this.#size = 0;
    if (!socket.writable) return;
    if (this.#ending) return void socket.end(bytes);
    socket.write(bytes, () => {
      release(bytes);
      this.#busy = false;
      if (this.#size > 0 || this.#ending) this.#flushSoon();
    });
    this.fill();
  }
}
