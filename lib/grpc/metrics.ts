import { counter, gauge, histogram, REQUEST_BUCKETS } from "../base/metrics.ts";

export const callsEnded = counter(
  "rollcall_grpc_calls_total",
  "Calls that have ended.",
  "method",
  "code",
);
export const callSeconds = histogram(
  "rollcall_grpc_call_duration_seconds",
  "Time taken by unary calls.",
  REQUEST_BUCKETS,
  "method",
);
export const callsOpen = gauge("rollcall_grpc_open_calls", "Calls in progress.", "method");
export const connectionsOpen = gauge("rollcall_grpc_connections", "Open connections.");
export const connectionsDropped = counter(
  "rollcall_grpc_dropped_connections_total",
  "Connections that the server refused or cut.",
  "reason",
);
export const bytesBuffered = gauge(
  "rollcall_grpc_buffered_bytes",
  "Memory held for unfinished requests and unread responses.",
);
