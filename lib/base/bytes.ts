/**
 * Large buffers that are freed as soon as they are done with. V8 answers a steady flow of dead ones
 * with full collections, many a second, each as slow as the whole heap is large.
 */
import { Buffer } from "node:buffer";

/** Smaller ones are not worth it, and may share their memory with others. */
const LARGE = 16 * 1024;

export const NOTHING: Buffer = Buffer.alloc(0);

const ours = new WeakSet<ArrayBufferLike>();

/** A buffer that its last holder may `release`. */
export function allocate(size: number): Buffer {
  const bytes = Buffer.allocUnsafe(size);
  if (fills(bytes)) ours.add(bytes.buffer);
  return bytes;
}

/** A copy of the pieces in one such buffer. */
export function join(pieces: readonly Uint8Array[]): Buffer {
  const bytes = allocate(pieces.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

/** Frees what `allocate` made, and so empties every view of it. Other buffers are left alone. */
export function release({ buffer }: Uint8Array): void {
  if (ours.delete(buffer)) (buffer as ArrayBuffer).transfer(0);
}

/** Frees what a socket has read, unless it shares its memory. */
export function releaseRead(chunk: Uint8Array): void {
  if (fills(chunk)) (chunk.buffer as ArrayBuffer).transfer(0);
}

function fills({ length, buffer }: Uint8Array): boolean {
  return length >= LARGE && length === buffer.byteLength;
}
