/** The server's side of HTTP/2, over any socket. It has no push and no priorities. */
export { Fault, type Field, ProtocolError } from "./protocol.ts";
export { type RequestHead, valuesOf } from "./request.ts";
export { Session } from "./session.ts";
export type { Stream } from "./stream.ts";
