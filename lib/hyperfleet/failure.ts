/** What the log may say of a failure. An error's own text can hold URLs, addresses and bodies. */
import { DescribedError } from "../base/errors.ts";
import type { Fields } from "../base/log.ts";
import { ApiError, UnreachableError } from "../kube/errors.ts";
import { DiscoveryError } from "./model/openid.ts";
import type { Stage } from "./model/reasons.ts";

/** Where in a pass something happens. */
export interface Place {
  readonly stage: Stage | "status";
  readonly component?: string;
  readonly kind?: string;
}

/** A fault of the bundle or of a component, which its one-word reason describes in full. */
export class Defect extends Error {
  override name = "Defect";

  constructor(readonly reason: "unsupported-bundle" | "unsupported-kind" | "empty-report") {
    super(reason);
  }
}

export function causeOf(error: unknown): Fields {
  if (error instanceof Defect) return { cause: error.reason };
  if (error instanceof UnreachableError) return { cause: "unreachable" };
  if (!(error instanceof ApiError || error instanceof DiscoveryError)) return { cause: "internal" };
  // An admission webhook may put any text in the place of a reason.
  const cause = /^[a-z-]{1,40}$/i.test(error.reason) ? error.reason : "http-status";
  return { cause, httpStatus: error.code };
}

export function describe(place: Place, error: unknown, more?: Fields): DescribedError {
  const fields = { ...place, ...causeOf(error), ...more };
  return new DescribedError(`the ${place.stage} stage failed`, fields);
}
