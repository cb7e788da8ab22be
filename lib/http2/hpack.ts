/** Header compression (RFC 7541). Requests may use all of it, and answers use none. */
import { Buffer } from "node:buffer";
import { decodeHuffman } from "./huffman.ts";
import { Fault, type Field, LARGEST_HEADERS, MOST_HEADERS, ProtocolError } from "./protocol.ts";

const TABLE_SIZE = 4096;

const named = (names: string): Field[] => names.split(" ").map((name) => [name, ""]);
const valued = (name: string, ...values: string[]): Field[] => values.map((text) => [name, text]);

const STATIC_TABLE: readonly Field[] = [
  ...named(":authority"),
  ...valued(":method", "GET", "POST"),
  ...valued(":path", "/", "/index.html"),
  ...valued(":scheme", "http", "https"),
  ...valued(":status", "200", "204", "206", "304", "400", "404", "500"),
  ...named("accept-charset"),
  ...valued("accept-encoding", "gzip, deflate"),
  ...named(
    "accept-language accept-ranges accept access-control-allow-origin age allow authorization " +
      "cache-control content-disposition content-encoding content-language content-length " +
      "content-location content-range content-type cookie date etag expect expires from host " +
      "if-match if-modified-since if-none-match if-range if-unmodified-since last-modified link " +
      "location max-forwards proxy-authenticate proxy-authorization range referer refresh " +
      "retry-after server set-cookie strict-transport-security transfer-encoding user-agent " +
      "vary via www-authenticate",
  ),
];

function sizeOf([name, value]: Field): number {
  return name.length + value.length + 32;
}

function malformed(what: string): ProtocolError {
  return new ProtocolError(Fault.COMPRESSION, `the headers have ${what}`);
}

/** Unpacks one connection's header blocks, each of which can refer to those before it. */
export class HeaderDecoder {
  /** Newest first. */
  readonly #table: Field[] = [];
  #size = 0;
  #capacity = TABLE_SIZE;

  /** Undefined past a limit. They are read to the end even so, for the table's sake. */
  decode(block: Buffer): Field[] | undefined {
    const cursor = new Cursor(block);
    const fields: Field[] = [];
    let size = 0;
    for (let first; (first = cursor.peek()) !== undefined;) {
      if (first >> 5 === 1) {
        if (size > 0) throw malformed("a table size after a field");
        this.#resize(cursor.integer(5));
        continue;
      }
      const field = first & 0x80 ? this.#lookUp(cursor.integer(7)) : this.#literal(cursor, first);
      size += sizeOf(field);
      if (fields.length <= MOST_HEADERS) fields.push(field);
    }
    return size <= LARGEST_HEADERS && fields.length <= MOST_HEADERS ? fields : undefined;
  }

  #literal(cursor: Cursor, first: number): Field {
    const remembered = first & 0x40;
    const index = cursor.integer(remembered ? 6 : 4);
    const field: Field = [index === 0 ? cursor.text() : this.#lookUp(index)[0], cursor.text()];
    if (remembered) {
      this.#table.unshift(field);
      this.#size += sizeOf(field);
      this.#resize(this.#capacity);
    }
    return field;
  }

  #lookUp(index: number): Field {
    const field = STATIC_TABLE[index - 1] ?? this.#table[index - 1 - STATIC_TABLE.length];
    if (!field) throw malformed("an unknown index");
    return field;
  }

  #resize(capacity: number): void {
    if (capacity > TABLE_SIZE) throw malformed("too large a table");
    this.#capacity = capacity;
    while (this.#size > capacity) this.#size -= sizeOf(this.#table.pop() as Field);
  }
}

class Cursor {
  #at = 0;

  constructor(readonly block: Buffer) {}

  peek(): number | undefined {
    return this.block[this.#at];
  }

  /** It starts in the low bits of one byte, and goes on in further bytes if it fills those. */
  integer(bits: number): number {
    const full = (1 << bits) - 1;
    let value = this.#byte() & full;
    if (value < full) return value;
    for (let scale = 1; scale <= 128 ** 4; scale *= 128) {
      const byte = this.#byte();
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw malformed("too long a number");
  }

  text(): string {
    const packed = (this.peek() ?? 0) & 0x80;
    const length = this.integer(7);
    const bytes = this.block.subarray(this.#at, this.#at += length);
    if (bytes.length < length) throw malformed("no end");
    return packed ? decodeHuffman(bytes) : bytes.toString("latin1");
  }

  #byte(): number {
    const byte = this.block[this.#at++];
    if (byte === undefined) throw malformed("no end");
    return byte;
  }
}

/** With `first`, it begins by giving up our table, so that no later setting concerns it. */
export function encodeHeaders(fields: Iterable<Field>, first: boolean): Buffer {
  let block = first ? "\x20" : "";
  for (const [name, value] of fields) block += `\0${counted(name)}${counted(value)}`;
  return Buffer.from(block, "latin1");
}

function counted(text: string): string {
  if (text.length < 0x7f) return String.fromCharCode(text.length) + text;
  const bytes = [0x7f];
  let rest = text.length - 0x7f;
  for (; rest >= 0x80; rest >>= 7) bytes.push(rest & 0x7f | 0x80);
  return String.fromCharCode(...bytes, rest) + text;
}
