/** How a call ends: gRPC's status codes, and their form in trailers. */
import { cutBytes } from "../base/text.ts";

export const Code = {
  OK: 0,
  CANCELLED: 1,
  UNKNOWN: 2,
  INVALID_ARGUMENT: 3,
  DEADLINE_EXCEEDED: 4,
  NOT_FOUND: 5,
  ALREADY_EXISTS: 6,
  PERMISSION_DENIED: 7,
  RESOURCE_EXHAUSTED: 8,
  FAILED_PRECONDITION: 9,
  ABORTED: 10,
  OUT_OF_RANGE: 11,
  UNIMPLEMENTED: 12,
  INTERNAL: 13,
  UNAVAILABLE: 14,
  DATA_LOSS: 15,
  UNAUTHENTICATED: 16,
} as const;
export type Code = typeof Code[keyof typeof Code];

const NAMES = Object.keys(Code);

export function codeName(code: Code): string {
  return NAMES[code] ?? "UNKNOWN";
}

/** Ends a call with this code. The caller sees the message. */
export class GrpcError extends Error {
  override name = "GrpcError";

  constructor(readonly code: Code, message: string) {
    super(message);
  }
}

export const OK = new GrpcError(Code.OK, "");

/** Escaping can triple this, and grpcio starts to refuse metadata at 8 KiB. */
const LONGEST_MESSAGE = 2048;

export function statusTrailers({ code, message }: GrpcError): Record<string, string> {
  if (message === "") return { "grpc-status": String(code) };
  // A header value cannot start or end with a space.
  const escaped = cutBytes(message.toWellFormed(), LONGEST_MESSAGE, "…")
    .replace(/[^ -$&-~]+|^ | $/g, encodeURIComponent);
  return { "grpc-status": String(code), "grpc-message": escaped };
}

/** Undefined if the headers carry no status. */
export function readStatus(headers: Readonly<Record<string, unknown>>): GrpcError | undefined {
  const { "grpc-status": status, "grpc-message": message = "" } = headers;
  if (status === undefined) return undefined;
  if (status === "0") return OK;
  const code = Object.values(Code).find((code) => String(code) === status) ?? Code.UNKNOWN;
  try {
    return new GrpcError(code, decodeURIComponent(String(message)));
  } catch {
    return new GrpcError(code, String(message));
  }
}
