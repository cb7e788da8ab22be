/** The numbers of HTTP/2 (RFC 9113). */

export const Type = {
  DATA: 0,
  HEADERS: 1,
  PRIORITY: 2,
  RST_STREAM: 3,
  SETTINGS: 4,
  PUSH_PROMISE: 5,
  PING: 6,
  GOAWAY: 7,
  WINDOW_UPDATE: 8,
  CONTINUATION: 9,
} as const;

export const Flag = { END_STREAM: 1, ACK: 1, END_HEADERS: 4, PADDED: 8, PRIORITY: 32 } as const;

export const Setting = {
  ENABLE_PUSH: 2,
  MAX_CONCURRENT_STREAMS: 3,
  INITIAL_WINDOW_SIZE: 4,
  MAX_FRAME_SIZE: 5,
  MAX_HEADER_LIST_SIZE: 6,
} as const;

/** Why a stream or a connection ends. */
export const Fault = {
  NONE: 0,
  PROTOCOL: 1,
  FLOW_CONTROL: 3,
  STREAM_CLOSED: 5,
  FRAME_SIZE: 6,
  REFUSED_STREAM: 7,
  CANCEL: 8,
  COMPRESSION: 9,
  ENHANCE_YOUR_CALM: 11,
} as const;
export type Fault = typeof Fault[keyof typeof Fault];

export const PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
export const FRAME_HEADER = 9;
export const DEFAULT_FRAME = 2 ** 14;
export const LARGEST_FRAME = 2 ** 24 - 1;
export const DEFAULT_WINDOW = 2 ** 16 - 1;
/** The largest window, and the mask that takes the reserved bit off a stream's id. */
export const LARGEST_31_BITS = 2 ** 31 - 1;

/** Our own limits on one request's headers. */
export const LARGEST_HEADERS = 64 * 1024;
export const MOST_HEADERS = 128;

export type Field = readonly [name: string, value: string];

/** Ends the connection. The peer is told the fault and the message. */
export class ProtocolError extends Error {
  override name = "ProtocolError";

  constructor(readonly fault: Fault, message: string) {
    super(message);
  }
}

export function broken(message: string): ProtocolError {
  return new ProtocolError(Fault.PROTOCOL, message);
}
