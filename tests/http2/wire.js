/** A session with no network, and a client that writes its frames by hand. */
import { Buffer } from "node:buffer";
import { Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { encodeHeaders } from "../../lib/http2/hpack.ts";
import { Flag, PREFACE, Type } from "../../lib/http2/protocol.ts";
import { Session } from "../../lib/http2/session.ts";
import { writeSettings } from "../../lib/http2/settings.ts";

export function raw(type, flags, id, payload = []) {
  const header = Buffer.from([0, 0, 0, type, flags, 0, 0, 0, 0]);
  header.writeUIntBE(payload.length, 0, 3);
  header.writeUInt32BE(id, 5);
  return Buffer.concat([header, Buffer.from(payload)]);
}

export function number(type, id, value) {
  const payload = Buffer.alloc(4);
  payload.writeUInt32BE(value);
  return raw(type, 0, id, payload);
}

export const POST = [[":method", "POST"], [":scheme", "https"], [":path", "/"]];
export const block = (fields = POST) => encodeHeaders(fields, false);
export const request = (id, fields = POST, flags = 0) =>
  raw(Type.HEADERS, Flag.END_HEADERS | flags, id, block(fields));
export const data = (id, bytes, flags = 0) => raw(Type.DATA, flags, id, bytes);
export const settings = (...pairs) => raw(Type.SETTINGS, 0, 0, writeSettings(pairs));
export const GREETING = Buffer.concat([Buffer.from(PREFACE), settings()]);

export function openWire({ greet = true, ...limits } = {}) {
  let written = Buffer.alloc(0);
  const socket = new Writable({
    write(chunk, _, done) {
      written = Buffer.concat([written, chunk]);
      done();
    },
  });
  const defaults = { callsPerConnection: 10, idleFramesPerSecond: 1000 };
  const session = new Session(socket, { ...defaults, ...limits });
  if (greet) session.receive(GREETING);
  return {
    session,
    socket,
    send: (...frames) => session.receive(Buffer.concat(frames)),
    /** The frames of these types that have gone out since the last look. */
    async sent(...types) {
      await setImmediate();
      const frames = [];
      while (written.length > 0) {
        const end = 9 + written.readUIntBE(0, 3);
        const [type, flags, id] = [written[3], written[4], written.readUInt32BE(5)];
        if (types.includes(type)) {
          frames.push({ type, flags, id, payload: written.subarray(9, end) });
        }
        written = written.subarray(end);
      }
      return frames;
    },
  };
}

export function readAll(stream) {
  const pieces = [];
  for (let piece; (piece = stream.read());) pieces.push(piece);
  return Buffer.concat(pieces);
}
