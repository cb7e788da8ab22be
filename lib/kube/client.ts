import { type Clock, SECOND, systemClock } from "../base/clock.ts";
import { messageOf } from "../base/errors.ts";
import { counter } from "../base/metrics.ts";
import { Scope } from "../base/signal.ts";
import type { Kind, Resource } from "../gen/resource.ts";
import { Api } from "./api.ts";
import { ApiError, type Failure, toApiError, UnreachableError } from "./errors.ts";
import { lines } from "./lines.ts";
import type { KubeRequest, Transport } from "./transport.ts";

const requests = counter(
  "rollcall_kube_requests_total",
  "Requests to the Kubernetes API, by method and HTTP status.",
  "method",
  "code",
);

const REQUEST_TIMEOUT = 15 * SECOND;

/** One cluster. Every request has a deadline, since a dead connection looks like a slow one. */
export class Kube {
  constructor(readonly transport: Transport, readonly clock: Clock = systemClock) {}

  /** Without a namespace, lists and watches of a namespaced kind cover the whole cluster. */
  api<T extends Resource>(kind: Kind<T>, namespace?: string): Api<T> {
    return new Api(this, kind, kind.namespaced ? namespace : undefined);
  }

  /** Sends a request and reads its JSON answer. */
  async json<T>(request: KubeRequest, timeout = REQUEST_TIMEOUT): Promise<T> {
    using scope = new Scope(request.signal, timeout, this.clock);
    try {
      return await (await this.#send({ ...request, signal: scope.signal })).json();
    } catch (error) {
      throw explain(error, request.signal);
    }
  }

  /** Sends a request and yields its answer, one JSON value a line. */
  async *jsonLines<T>(request: KubeRequest, timeout: number): AsyncGenerator<T> {
    using scope = new Scope(request.signal, timeout, this.clock);
    try {
      const { body } = await this.#send({ ...request, signal: scope.signal });
      if (body) { for await (const line of lines(body)) yield JSON.parse(line); }
    } catch (error) {
      throw explain(error, request.signal);
    }
  }

  async #send(request: KubeRequest): Promise<Response> {
    const response = await this.transport(request);
    requests.inc({ method: request.method, code: response.status });
    if (response.ok) return response;
    // A proxy in between answers with a page of its own.
    const failure: Failure | undefined = await response.json().catch(() => undefined);
    const retryAfterSeconds = Number(response.headers.get("retry-after")) ||
      failure?.details?.retryAfterSeconds;
    throw toApiError({ ...failure, details: { retryAfterSeconds }, code: response.status });
  }
}

function explain(error: unknown, signal: AbortSignal): unknown {
  if (error instanceof ApiError || signal.aborted) return error;
  // The parser's message quotes the text, which may be a Secret.
  if (error instanceof SyntaxError) return new UnreachableError("the answer was not JSON");
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  return new UnreachableError(messageOf(cause));
}
