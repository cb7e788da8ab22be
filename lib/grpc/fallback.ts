/** Requests on the gRPC port that are not gRPC, over HTTP/2 or HTTP/1.1. */
import { Buffer } from "node:buffer";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Http2ServerRequest, Http2ServerResponse } from "node:http2";
import { systemClock } from "../base/clock.ts";
import { logger } from "../base/log.ts";
import { aborted, onAbort } from "../base/signal.ts";
import type { Connection, Work } from "./connection.ts";
import { LARGEST_MESSAGE } from "./framing.ts";
import { ignore, stopInput } from "./http2.ts";

const log = logger("grpc");

/** `peer` is an IP address. The response is sent whole, so it cannot be an endless stream. */
export type Fallback = (request: Request, peer: string) => Response | Promise<Response>;

/** Ends a request with a status of the server's own. */
class Refusal extends Error {
  constructor(readonly status: number, message: string) {
    super(message);
  }
}

export class HttpRequest implements Work {
  readonly label = "http";
  readonly #over = new AbortController();
  held = 0;

  constructor(
    readonly connection: Connection,
    readonly incoming: IncomingMessage | Http2ServerRequest,
    readonly outgoing: ServerResponse | Http2ServerResponse,
  ) {}

  shed(): void {
    this.held = 0;
    queueMicrotask(() => this.outgoing.destroy());
  }

  /** A pipelined response that is still queued hears nothing of its socket's end. */
  disconnected(): void {
    this.#over.abort();
  }

  /** Resolves when the response has gone out, or the peer has left. */
  async serve(fallback: Fallback): Promise<void> {
    const { connection, incoming, outgoing } = this;
    outgoing.once("close", () => this.#over.abort());
    incoming.on("error", ignore);
    const { status, headers, body } = await this.#answer(fallback).catch((error) => {
      if (error instanceof Refusal) return plainText(error.status, error.message);
      if (!this.#over.signal.aborted) log.error("request failed", { error });
      return plainText(500, "internal error");
    });
    connection.moved(this.held = body.length);
    using _deadline = systemClock.after(connection.host.limits.requestTime, () => this.shed());
    using _turn = connection.whenWritable(() => {
      if (this.#over.signal.aborted) return;
      outgoing.statusCode = status;
      for (const [name, value] of headers) outgoing.appendHeader(name, value);
      // The rest of a refused body is never read.
      if ("stream" in incoming) {
        incoming.stream.once("wantTrailers", () => stopInput(incoming.stream));
      } else if (!incoming.complete) outgoing.setHeader("connection", "close");
      outgoing.end(body);
    });
    await aborted(this.#over.signal);
  }

  async #answer(fallback: Fallback): Promise<Answer> {
    if (!this.connection.hasRoom) throw new Refusal(503, "too many requests are in progress");
    const response = await fallback(this.#request(await this.#body()), this.connection.peer);
    const { status, headers } = response;
    return { status, headers, body: await response.bytes() };
  }

  async #body(): Promise<Uint8Array<ArrayBuffer>> {
    const { connection, incoming } = this;
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    let body = Buffer.alloc(0);
    const collect = (chunk: Buffer): void => {
      const size = this.held + chunk.length;
      if (size > LARGEST_MESSAGE) return reject(new Refusal(413, "a body can be at most 4 MiB"));
      if (size > body.length) body = Buffer.concat([body], Math.min(2 * size, LARGEST_MESSAGE));
      body.set(chunk, this.held);
      this.held = size;
      // The connection itself counts what arrives over HTTP/2.
      if (!("stream" in incoming)) connection.moved(chunk.length);
    };
    using _gone = onAbort(this.#over.signal, () => reject(this.#over.signal.reason));
    using _deadline = systemClock.after(connection.host.limits.requestTime, () => {
      reject(new Refusal(408, "the request took too long to arrive"));
    });
    incoming.on("data", collect);
    incoming.once("end", () => incoming.aborted ? this.#over.abort() : resolve());
    await promise.finally(() => incoming.off("data", collect));
    return body.subarray(0, this.held);
  }

  #request(body: Uint8Array<ArrayBuffer>): Request {
    const { method = "GET", url, headers, rawHeaders } = this.incoming;
    try {
      const { origin } = new URL(`https://${headers[":authority"] ?? headers.host ?? "localhost"}`);
      if (!url?.startsWith("/")) throw new TypeError("not a path");
      return new Request(origin + url, {
        method,
        headers: rawHeaders.flatMap((name, index) =>
          index % 2 === 1 || name.startsWith(":") ? [] : [[name, rawHeaders[index + 1] ?? ""]]
        ),
        body: method === "GET" || method === "HEAD" ? undefined : body,
        signal: this.#over.signal,
      });
    } catch {
      throw new Refusal(400, "the request's method, address or headers are malformed");
    }
  }
}

interface Answer {
  readonly status: number;
  readonly headers: Iterable<[string, string]>;
  readonly body: Uint8Array;
}

function plainText(status: number, text: string): Answer {
  return { status, headers: [["content-type", "text/plain"]], body: Buffer.from(`${text}\n`) };
}
