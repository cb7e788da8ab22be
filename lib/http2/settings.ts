/** The payload of a SETTINGS frame. */
import { Buffer } from "node:buffer";
import {
  DEFAULT_FRAME,
  Fault,
  LARGEST_31_BITS,
  LARGEST_FRAME,
  ProtocolError,
  Setting,
} from "./protocol.ts";

const ENTRY = 6;

const RANGES: Readonly<Record<number, readonly [least: number, most: number, Fault]>> = {
  [Setting.ENABLE_PUSH]: [0, 1, Fault.PROTOCOL],
  [Setting.INITIAL_WINDOW_SIZE]: [0, LARGEST_31_BITS, Fault.FLOW_CONTROL],
  [Setting.MAX_FRAME_SIZE]: [DEFAULT_FRAME, LARGEST_FRAME, Fault.PROTOCOL],
};

/** The last value of each setting. */
export function readSettings(payload: Buffer): Map<number, number> {
  const settings = new Map<number, number>();
  for (let at = 0; at < payload.length; at += ENTRY) {
    const [key, value] = [payload.readUInt16BE(at), payload.readUInt32BE(at + 2)];
    const [least, most, fault] = RANGES[key] ?? [0, Infinity, Fault.NONE];
    if (value < least || value > most) {
      throw new ProtocolError(fault, `setting ${key} cannot be ${value}`);
    }
    settings.set(key, value);
  }
  return settings;
}

export function writeSettings(settings: readonly (readonly [number, number])[]): Buffer {
  const payload = Buffer.alloc(settings.length * ENTRY);
  for (const [index, [key, value]] of settings.entries()) {
    payload.writeUInt16BE(key, index * ENTRY);
    payload.writeUInt32BE(value, index * ENTRY + 2);
  }
  return payload;
}
