/** How a request to the API server fails. */

/** The API server answered with a refusal. */
export class ApiError extends Error {
  override name = "ApiError";

  constructor(
    readonly code: number,
    /** Kubernetes' one-word cause, such as `AlreadyExists`. */
    readonly reason: string,
    message: string,
    /** How long the server asked us to wait, in milliseconds. */
    readonly retryAfter = 0,
  ) {
    super(message);
  }
}

/** No answer came. A write that fails this way may have landed. */
export class UnreachableError extends Error {
  override name = "UnreachableError";
}

/** The parts of a `Status` object that matter here. */
export interface Failure {
  readonly code?: number;
  readonly reason?: string;
  readonly message?: string;
  readonly details?: { readonly retryAfterSeconds?: number };
}

export function toApiError({ code = 500, reason = "", message, details }: Failure): ApiError {
  const retryAfter = (details?.retryAfterSeconds ?? 0) * 1000;
  // A patch that cannot be decoded is quoted with the whole object, which may be a Secret.
  const text = typeof message === "string"
    ? message.replace(/^.*? patch: Invalid value: ".*": /s, "the patch is invalid: ")
    : `the API server answered ${code}`;
  return new ApiError(code, reason, text, retryAfter);
}

function hasCode(code: number): (error: unknown) => boolean {
  return (error) => error instanceof ApiError && error.code === code;
}

export const isForbidden = hasCode(403);
export const isNotFound = hasCode(404);
/** A stale `resourceVersion`, or a name that is taken. */
export const isConflict = hasCode(409);
export const isGone = hasCode(410);

/** Whether the same request may succeed later: the fault is the cluster's, not the request's. */
export function isTransient(error: unknown): boolean {
  return error instanceof UnreachableError ||
    (error instanceof ApiError && (error.code >= 500 || [401, 409, 429].includes(error.code)));
}

export function retryAfter(error: unknown): number {
  return error instanceof ApiError ? error.retryAfter : 0;
}

/** For `.catch`: a missing object is a result, and anything else stays an error. */
export function ignoreNotFound(error: unknown): undefined {
  if (!isNotFound(error)) throw error;
}
