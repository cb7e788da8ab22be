/** As much of PackStream and Bolt's chunking as a coordinator needs. */
import { Buffer } from "node:buffer";

export interface Message {
  readonly tag: number;
  readonly fields: readonly unknown[];
}

/** The markers of a sized type: for sizes below 16, and the first of those with a length. */
const TEXT = [0x80, 0xd0] as const;
const LIST = [0x90, 0xd4] as const;
const MAP = [0xa0, 0xd8] as const;

function header([tiny, sized]: readonly [number, number], size: number): Buffer {
  return Buffer.from(size < 16 ? [tiny + size] : [sized + 1, size >> 8, size & 0xff]);
}

function pack(value: unknown): Buffer {
  if (value === null || value === undefined) return Buffer.from([0xc0]);
  if (typeof value === "boolean") return Buffer.from([value ? 0xc3 : 0xc2]);
  if (typeof value === "number") {
    const bytes = Buffer.alloc(9, 0xcb);
    bytes.writeBigInt64BE(BigInt(value), 1);
    return bytes;
  }
  if (typeof value === "string") {
    return Buffer.concat([header(TEXT, Buffer.byteLength(value)), Buffer.from(value)]);
  }
  if (Array.isArray(value)) return Buffer.concat([header(LIST, value.length), ...value.map(pack)]);
  const entries = Object.entries(value);
  return Buffer.concat([header(MAP, entries.length), ...entries.flat().map(pack)]);
}

/** One chunk and the end mark. */
export function encode(tag: number, ...fields: unknown[]): Buffer {
  const body = Buffer.concat([Buffer.from([0xb0 + fields.length, tag]), ...fields.map(pack)]);
  return Buffer.concat([
    Buffer.from([body.length >> 8, body.length & 0xff]),
    body,
    Buffer.alloc(2),
  ]);
}

export function decode(bytes: Buffer): Message {
  let offset = 2;
  const take = (size: number): Buffer => bytes.subarray(offset, offset += size);
  const many = <T>(length: number, one: () => T): T[] => Array.from({ length }, one);
  const value = (): unknown => {
    const marker = take(1).readUInt8();
    if (marker < 0x80 || marker >= 0xf0) return marker << 24 >> 24;
    if (marker === 0xc0) return null;
    if (marker === 0xc2 || marker === 0xc3) return marker === 0xc3;
    if (marker === 0xcb) return Number(take(8).readBigInt64BE());
    const width = 2 ** (marker & 3);
    if (marker >= 0xc8 && marker < 0xcb) return take(width).readIntBE(0, width);
    const is = ([tiny, sized]: readonly [number, number]): boolean =>
      (marker & 0xf0) === tiny || (marker & 0xfc) === sized;
    const size = marker < 0xc0 ? marker & 0x0f : take(width).readUIntBE(0, width);
    if (is(TEXT)) return take(size).toString();
    if (is(LIST)) return many(size, value);
    if (is(MAP)) return Object.fromEntries(many(size, () => [value(), value()]));
    throw new Error(`unexpected PackStream marker ${marker.toString(16)}`);
  };
  return { tag: bytes.readUInt8(1), fields: many(bytes.readUInt8(0) & 0x0f, value) };
}

/** Splits the first whole message from what has arrived. */
export function dechunk(input: Buffer): { body: Buffer; rest: Buffer } | undefined {
  const chunks: Buffer[] = [];
  for (let offset = 0; offset + 2 <= input.length;) {
    const size = input.readUInt16BE(offset);
    chunks.push(input.subarray(offset + 2, offset += 2 + size));
    if (size === 0) return { body: Buffer.concat(chunks), rest: input.subarray(offset) };
  }
}
