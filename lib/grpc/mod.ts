/** Serving gRPC. The client is in `client.ts`, which servers need not load. */
export type { Fallback } from "./fallback.ts";
export type { Keepalive, Limits } from "./limits.ts";
export { type Certificate, type GrpcOptions, type GrpcServer, serveGrpc } from "./server.ts";
export { type Call, type Duplex, type Handlers, implement, type Service } from "./service.ts";
export { Code, codeName, GrpcError } from "./status.ts";
