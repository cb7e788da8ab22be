/** ClientService over HTTP and JSON, on the gRPC port. It is loaded by the first such request. */
import { UserError } from "../../base/errors.ts";
import { Code, codeName, GrpcError } from "../../grpc/mod.ts";
import type { Caller } from "../auth/mod.ts";
import type { ClientHandlers } from "./client-service.ts";
import { httpStatusOf, toTypedError } from "./errors.ts";
import { type MethodName, readRequest, writeResponse } from "./rest-json.ts";

const LARGEST_BODY = 64 * 1024;

/** By what follows `/v1/namespaces/NAMESPACE/`, and by HTTP method. */
const ROUTES: Readonly<Record<string, Readonly<Record<string, MethodName>>>> = {
  "exporters": { GET: "listExporters" },
  "exporters/*": { GET: "getExporter" },
  "leases": { GET: "listLeases", POST: "createLease" },
  "leases/*": { GET: "getLease", PATCH: "updateLease", DELETE: "deleteLease" },
  "rotate-token": { POST: "rotateToken" },
};

const HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

type Handler = (request: unknown, call: Caller) => Promise<unknown>;

export async function answerRest(
  handlers: ClientHandlers,
  request: Request,
  peer: string,
): Promise<Response> {
  const { pathname, searchParams: query } = new URL(request.url);
  const [, parent, collection, name] =
    /^\/v1\/(namespaces\/[^/]+)\/(exporters|leases|rotate-token)(\/[^/]+)?$/.exec(pathname) ?? [];
  const routes = ROUTES[`${collection}${name ? "/*" : ""}`];
  if (!parent || !routes) {
    return refuse(Code.NOT_FOUND, "no such route; try /v1/namespaces/NAMESPACE/exporters");
  }
  const method = Object.entries(routes).find(([verb]) => verb === request.method)?.[1];
  if (!method) {
    const allow = Object.keys(routes).join(", ");
    return refuse(Code.UNIMPLEMENTED, `this route takes ${allow}`, 405, { allow });
  }
  const body = await request.bytes();
  if (body.length > LARGEST_BODY) {
    return refuse(Code.RESOURCE_EXHAUSTED, "a body can be at most 64 KiB", 413);
  }
  try {
    const target = decodePath(name ? `${parent}/${collection}${name}` : parent);
    const message = readRequest(method, { target, query, body });
    const answer = await (handlers[method] as Handler)(message, callerOf(request, peer));
    return Response.json(writeResponse(method, answer), { headers: HEADERS });
  } catch (error) {
    const typed = toTypedError(error);
    if (typed instanceof GrpcError) return refuse(typed.code, typed.message);
    throw error;
  }
}

function callerOf({ headers, signal }: Request, peer: string): Caller {
  return { peer, signal, metadata: (name) => [headers.get(name) ?? []].flat() };
}

function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    throw new UserError("the path has a malformed % escape");
  }
}

function refuse(
  code: Code,
  message: string,
  status = httpStatusOf(code),
  more: Readonly<Record<string, string>> = status === 401 ? { "www-authenticate": "Bearer" } : {},
): Response {
  const headers = { ...HEADERS, ...more };
  return Response.json({ code, status: codeName(code), message }, { status, headers });
}
