/** Requests on the gRPC port that are not gRPC, over HTTP/2 or HTTP/1.1. */
import { Buffer } from "node:buffer";
import { systemClock } from "../base/clock.ts";
import { logger } from "../base/log.ts";
import { aborted, onAbort } from "../base/signal.ts";
import type { Connection, Work } from "./connection.ts";
import type { Answer, Exchange } from "./exchange.ts";
import { LARGEST_MESSAGE } from "./framing.ts";
import { excessOf } from "./limits.ts";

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
  readonly #excess: number;
  readonly #over = new AbortController();
  /** Of the request's body, and then of the answer's. */
  #size = 0;

  constructor(
    readonly connection: Connection,
    readonly exchange: Exchange,
    readonly fallback: Fallback,
  ) {
    this.#excess = excessOf(exchange.head);
  }

  get held(): number {
    return this.#size + this.#excess;
  }

  shed(): void {
    this.#size = 0;
    this.exchange.abandon();
  }

  /** A pipelined response that is still queued hears nothing of its socket's end. */
  disconnected(): void {
    this.#over.abort();
  }

  /** Resolves when the response has gone out, or the peer has left. */
  async serve(): Promise<void> {
    const { connection, exchange } = this;
    const answer = await this.#answer().catch((error) => {
      if (error instanceof Refusal) return plainText(error.status, error.message);
      if (!this.#over.signal.aborted) log.error("request failed", { error });
      return plainText(500, "internal error");
    });
    connection.moved(this.#size = answer.body.length);
    if (this.#over.signal.aborted) return;
    using _deadline = systemClock.after(connection.host.limits.requestTime, () => this.shed());
    exchange.respond(answer);
    await aborted(this.#over.signal);
  }

  async #answer(): Promise<Answer> {
    const response = await this.fallback(this.#request(await this.#body()), this.connection.peer);
    const { status, headers } = response;
    return { status, headers, body: await response.bytes() };
  }

  async #body(): Promise<Uint8Array<ArrayBuffer>> {
    const { connection, exchange } = this;
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    let body = Buffer.alloc(0);
    let wanted = true;
    const refuse = (status: number, message: string): void => {
      wanted = false;
      reject(new Refusal(status, message));
    };
    const collect = (chunk: Buffer): void => {
      if (!wanted) return;
      const size = this.#size + chunk.length;
      if (size > LARGEST_MESSAGE) return refuse(413, "a body can be at most 4 MiB");
      if (size > body.length) body = Buffer.concat([body], Math.min(2 * size, LARGEST_MESSAGE));
      body.set(chunk, this.#size);
      this.#size = size;
    };
    if (!connection.hasRoom) refuse(503, "too many requests are in progress");
    using _gone = onAbort(this.#over.signal, () => reject(this.#over.signal.reason));
    using _deadline = systemClock.after(connection.host.limits.requestTime, () => {
      refuse(408, "the request took too long to arrive");
    });
    exchange.listen({ data: collect, end: resolve, close: () => this.#over.abort() });
    await promise;
    return body.subarray(0, this.#size);
  }

  #request(body: Uint8Array<ArrayBuffer>): Request {
    const { method, path, authority = "localhost", fields } = this.exchange.head;
    try {
      if (!path.startsWith("/")) throw new TypeError("not a path");
      return new Request(new URL(`https://${authority}`).origin + path, {
        method,
        headers: fields.map((field) => [...field]),
        body: method === "GET" || method === "HEAD" ? undefined : body,
        signal: this.#over.signal,
      });
    } catch {
      throw new Refusal(400, "the request's method, address or headers are malformed");
    }
  }
}

function plainText(status: number, text: string): Answer {
  return { status, headers: [["content-type", "text/plain"]], body: Buffer.from(`${text}\n`) };
}
