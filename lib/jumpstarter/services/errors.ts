/** What a caller is told when something fails. */
import { UserError } from "../../base/errors.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import { ApiError, isTransient, UnreachableError } from "../../kube/errors.ts";
import { TokenError } from "../auth/request.ts";

const CODES: Readonly<Record<number, Code>> = {
  400: Code.INVALID_ARGUMENT,
  404: Code.NOT_FOUND,
  413: Code.INVALID_ARGUMENT,
  422: Code.INVALID_ARGUMENT,
};

/** A fault of the cluster is UNAVAILABLE, which is the code that exporters and `jmp` retry. */
export function toGrpcError(error: unknown): unknown {
  if (error instanceof UserError) return new GrpcError(Code.INVALID_ARGUMENT, error.message);
  if (error instanceof UnreachableError) {
    return new GrpcError(Code.UNAVAILABLE, "the Kubernetes API does not answer; try again");
  }
  if (!(error instanceof ApiError)) return error;
  if (error.reason === "AlreadyExists") return new GrpcError(Code.ALREADY_EXISTS, error.message);
  // etcd's size limit comes back as a server error, but no retry would help.
  if (/too large|larger than max/.test(error.message)) {
    return new GrpcError(
      Code.INVALID_ARGUMENT,
      "that is more than Kubernetes can store in one object",
    );
  }
  const code = CODES[error.code] ?? (isTransient(error) ? Code.UNAVAILABLE : Code.INTERNAL);
  return new GrpcError(code, error.message);
}

/** `jmp` shows the text of UNKNOWN and UNAVAILABLE, and hides that of every other code. */
export function toReadableError(error: unknown): unknown {
  const typed = toGrpcError(error);
  const hidden = typed instanceof GrpcError && typed.code !== Code.UNAVAILABLE;
  return hidden ? new GrpcError(Code.UNKNOWN, typed.message) : typed;
}

/** For callers other than `jmp`, to which a refused token is UNAUTHENTICATED. */
export function toTypedError(error: unknown): unknown {
  return error instanceof TokenError
    ? new GrpcError(Code.UNAUTHENTICATED, error.message)
    : toGrpcError(error);
}

/** As in `google.rpc.Code`. Any other is 500. */
const STATUSES: Partial<Record<Code, number>> = {
  [Code.INVALID_ARGUMENT]: 400,
  [Code.FAILED_PRECONDITION]: 400,
  [Code.UNAUTHENTICATED]: 401,
  [Code.PERMISSION_DENIED]: 403,
  [Code.NOT_FOUND]: 404,
  [Code.ALREADY_EXISTS]: 409,
  [Code.RESOURCE_EXHAUSTED]: 429,
  [Code.UNAVAILABLE]: 503,
};

export function httpStatusOf(code: Code): number {
  return STATUSES[code] ?? 500;
}

type Unary = (request: never, call: never) => Promise<unknown>;

/** The same unary handlers, with each failure translated. */
export function translating<H extends Readonly<Record<string, Unary>>>(
  translate: (error: unknown) => unknown,
  handlers: H,
): H {
  const wrap = (handler: Unary): Unary => async (request, call) => {
    try {
      return await handler(request, call);
    } catch (error) {
      throw translate(error);
    }
  };
  return Object.fromEntries(Object.entries(handlers).map(([name, h]) => [name, wrap(h)])) as H;
}

export function leaseNotFound(name: string, code: Code = Code.NOT_FOUND): GrpcError {
  return new GrpcError(
    code,
    `leases.jumpstarter.dev ${JSON.stringify(name.slice(0, 253))} not found`,
  );
}
