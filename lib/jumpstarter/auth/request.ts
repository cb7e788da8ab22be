/** What a call says about who is making it. */
import { type Call, Code, GrpcError } from "../../grpc/mod.ts";
import { KINDS, type MemberKind } from "./members.ts";

export type Caller = Pick<Call, "metadata" | "peer" | "signal">;

/** The object that a caller claims to be. */
export interface Target {
  readonly kind: MemberKind;
  readonly namespace: string;
  /** Empty if the caller leaves it to its username. */
  readonly name: string;
}

/** A token that does not sign its bearer in. jmp shows the message of no other code. */
export class TokenError extends GrpcError {
  constructor(message: string) {
    super(Code.UNKNOWN, message);
  }
}

export function invalid(message: string): GrpcError {
  return new GrpcError(Code.INVALID_ARGUMENT, message);
}

export function bearerOf(call: Caller): string {
  const [header, ...more] = call.metadata("authorization");
  if (header === undefined) {
    throw new GrpcError(Code.UNAUTHENTICATED, "missing authorization header");
  }
  if (more.length > 0) throw invalid("multiple authorization headers");
  if (!/^bearer /i.test(header)) throw invalid("malformed authorization header");
  return header.slice("bearer ".length).trim();
}

export function targetOf(call: Caller): Target {
  const one = (key: string, fallback?: string): string => {
    const [value = fallback, ...more] = call.metadata(key);
    if (value === undefined) throw invalid(`missing metadata: ${key}`);
    if (more.length > 0) throw invalid(`multiple metadata: ${key}`);
    return value;
  };
  const namespace = one("jumpstarter-namespace");
  const given = one("jumpstarter-kind");
  const kind = KINDS.find((kind) => kind === given);
  if (!kind) throw invalid("object kind mismatch: jumpstarter-kind must be Client or Exporter");
  return { kind, namespace, name: one("jumpstarter-name", "") };
}

/** As errors name it. The caller chose the text, so it is kept short. */
export function describeTarget({ kind, namespace, name }: Target): string {
  return `${kind.toLowerCase()} ${namespace.slice(0, 63)}/${name.slice(0, 253)}`;
}
