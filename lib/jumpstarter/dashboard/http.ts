/** Reading requests and answering failures, the same way on every route. */
import type { Context } from "hono";
import { UserError } from "../../base/errors.ts";
import { logger } from "../../base/log.ts";
import { GrpcError } from "../../grpc/mod.ts";
import { isRecord } from "../../kube/patch.ts";
import { httpStatusOf, toTypedError } from "../services/errors.ts";

export interface Bindings {
  Bindings: { readonly peer: string };
}

const log = logger("dashboard");

const LARGEST_BODY = 16 * 1024;

/** Reads a JSON object of strings. A field that is not named is a mistake, and is refused. */
export async function readFields<K extends string>(
  { req }: Context,
  ...names: K[]
): Promise<Partial<Record<K, string>>> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of req.raw.body ?? []) {
    if ((size += chunk.length) > LARGEST_BODY) throw new UserError("Send 16 KiB at most.");
    chunks.push(chunk);
  }
  const body: unknown = await new Response(new Blob(chunks)).json().catch(() => {});
  const isField = ([key, value]: [string, unknown]): boolean =>
    names.includes(key as K) && typeof value === "string";
  if (isRecord(body) && Object.entries(body).every(isField)) return body as Record<K, string>;
  throw new UserError(`Send a JSON object with text in any of: ${names.join(", ")}.`);
}

export function answerFailure(thrown: unknown): Response {
  const error = toTypedError(thrown);
  if (!(error instanceof GrpcError)) {
    log.error("request failed", { error });
    return Response.json({ error: "Something went wrong; see the controller's log." }, {
      status: 500,
    });
  }
  const status = httpStatusOf(error.code);
  const headers = status === 401 ? { "www-authenticate": "Bearer" } : undefined;
  return Response.json({ error: error.message }, { status, headers });
}
