/** A small gRPC client: one connection, with no retries and no reconnecting. */
import { once } from "node:events";
import http2, { type ClientHttp2Session, type ClientHttp2Stream, constants } from "node:http2";
import { isIP } from "node:net";
import tls from "node:tls";
import { SECOND, systemClock } from "../base/clock.ts";
import { messageOf } from "../base/errors.ts";
import { parseAddress } from "../base/listen.ts";
import { NEVER, onAbort, Scope } from "../base/signal.ts";
import type { Init, Method, ServiceDescriptor } from "../gen/rpc.ts";
import { messagesIn } from "./framing.ts";
import { deferTeardown, ignore, SETTINGS, sourceOf, widenWindow } from "./http2.ts";
import { Inbound } from "./inbound.ts";
import { encodeFrame } from "./service.ts";
import { Code, GrpcError, OK, readStatus } from "./status.ts";

const CONNECT_TIME = 30 * SECOND;

export interface ConnectOptions {
  /** `host:port` */
  readonly endpoint: string;
  /** The authority to trust, in PEM, in place of the system's. */
  readonly ca?: string;
  /** The name that the certificate must carry, if not the endpoint's. */
  readonly servername?: string;
  /** Accepts any certificate. */
  readonly insecure?: boolean;
  /** Gives up connecting. It has no hold on the channel afterwards. */
  readonly signal?: AbortSignal;
}

export type Metadata = Readonly<Record<string, string | string[]>>;

export interface CallOptions {
  /** Cancels the call. */
  readonly signal?: AbortSignal;
  /** The call's deadline, in milliseconds from now. */
  readonly timeout?: number;
  /** Added to the stub's. */
  readonly metadata?: Metadata;
}

type Caller<M> = M extends Method<"unary", infer Request, infer Response>
  ? (request?: Init<Request>, options?: CallOptions) => Promise<Response>
  : M extends Method<"stream", infer Request, infer Response>
    ? (request?: Init<Request>, options?: CallOptions) => ClientCall<never, Response>
  : M extends Method<"duplex", infer Request, infer Response>
    ? (options?: CallOptions) => ClientCall<Request, Response>
  : never;

export type Stub<D extends ServiceDescriptor> = {
  readonly [Name in keyof D["methods"]]: Caller<D["methods"][Name]>;
};

/** Disposal drops the connection, with any calls on it. */
export interface Channel extends AsyncDisposable {
  stub<D extends ServiceDescriptor>(service: D, metadata?: Metadata): Stub<D>;
  /** Resolves when the connection has ended, whichever side ended it. */
  readonly closed: Promise<void>;
}

/** Throws UNAVAILABLE if the endpoint cannot be reached or trusted. */
export async function connect(options: ConnectOptions): Promise<Channel> {
  const { endpoint, ca, insecure, signal = NEVER } = options;
  const { hostname: host, port } = parseAddress(endpoint, "The endpoint");
  const { servername = isIP(host) ? undefined : host } = options;
  const socket = tls.connect({
    ...{ host, port, servername, ca },
    ALPNProtocols: ["h2"],
    rejectUnauthorized: !insecure,
  }).on("error", ignore);
  const closed = new Promise<void>((resolve) => socket.once("close", () => resolve()));
  using scope = new Scope(signal, CONNECT_TIME);
  try {
    await once(socket, "secureConnect", { signal: scope.signal });
    if (socket.alpnProtocol !== "h2") throw new Error("it does not speak HTTP/2");
  } catch (error) {
    socket.destroy();
    const cause = messageOf(scope.signal.reason ?? error);
    throw new GrpcError(Code.UNAVAILABLE, `cannot connect to ${endpoint}: ${cause}`);
  }
  const session = http2.connect(`https://${endpoint}`, {
    createConnection: () => socket,
    settings: SETTINGS,
  }).on("error", ignore);
  deferTeardown(session);
  widenWindow(session);
  return {
    stub<D extends ServiceDescriptor>({ methods }: D, metadata: Metadata = {}): Stub<D> {
      const callers = Object.entries(methods)
        .map(([name, method]) => [name, caller(session, method, metadata)]);
      return Object.fromEntries(callers);
    },
    closed,
    [Symbol.asyncDispose](): Promise<void> {
      socket.destroy();
      return closed;
    },
  };
}

function caller(session: ClientHttp2Session, method: Method, metadata: Metadata): unknown {
  const start = (options: CallOptions = {}): ClientCall<unknown, unknown> =>
    new ClientCall(session, method, { ...options, metadata: { ...metadata, ...options.metadata } });
  if (method.kind === "duplex") return start;
  const ask = (request = {}, options?: CallOptions): ClientCall<unknown, unknown> =>
    start(options).end(request);
  if (method.kind === "stream") return ask;
  return async (request = {}, options?: CallOptions): Promise<unknown> => {
    const [response, extra] = await Array.fromAsync(ask(request, options));
    if (response && !extra) return response;
    throw new GrpcError(Code.INTERNAL, "the server did not send exactly one message");
  };
}

const CANCELLED = new GrpcError(Code.CANCELLED, "the call was cancelled");

/**
 * A call in progress. Iterating yields its responses and throws any status but OK; leaving the loop
 * or disposing cancels it.
 */
export class ClientCall<Request, Response> implements AsyncIterable<Response>, Disposable {
  readonly #method: Method<unknown, Request, Response>;
  readonly #stream: ClientHttp2Stream;
  readonly #inbound: Inbound;
  /** `close()` on the stream would half-close it first, and so pass for an orderly end. */
  readonly #reset = new AbortController();
  readonly #status = Promise.withResolvers<GrpcError>();
  #responses: AsyncGenerator<Response, void> | undefined;
  #sending: Set<() => void> | undefined;

  constructor(
    session: ClientHttp2Session,
    method: Method<unknown, Request, Response>,
    { signal, timeout = Infinity, metadata }: CallOptions,
  ) {
    if (session.closed || session.destroyed) {
      throw new GrpcError(Code.UNAVAILABLE, "the connection is closed");
    }
    this.#method = method;
    const stream = this.#stream = session.request({
      ":method": "POST",
      ":path": method.path,
      "content-type": "application/grpc",
      te: "trailers",
      ...timeout < 1e8 && { "grpc-timeout": `${Math.ceil(timeout)}m` },
      ...metadata,
    }, { signal: this.#reset.signal });
    this.#inbound = new Inbound(sourceOf(stream));
    const wake = (): void => this.#inbound.wake();
    stream.on("readable", wake).on("close", wake);
    const listener = signal && onAbort(signal, () => this.cancel());
    const timer = systemClock.after(timeout, () => {
      this.cancel(new GrpcError(Code.DEADLINE_EXCEEDED, "deadline exceeded"));
    });
    const settle = (headers: http2.IncomingHttpHeaders): void => {
      const status = readStatus(headers);
      if (status) this.#status.resolve(status);
      else if (!String(headers["content-type"]).startsWith("application/grpc")) {
        this.cancel(new GrpcError(Code.UNKNOWN, `HTTP ${headers[":status"]} is no gRPC answer`));
      }
    };
    stream.on("response", settle).on("trailers", settle).on("error", ignore).on("close", () => {
      const calm = stream.rstCode === constants.NGHTTP2_ENHANCE_YOUR_CALM;
      const code = calm ? Code.RESOURCE_EXHAUSTED : Code.UNAVAILABLE;
      this.#status.resolve(new GrpcError(code, "the call broke off without a status"));
    });
    this.#status.promise.then(() => {
      listener?.[Symbol.dispose]();
      timer[Symbol.dispose]();
      for (const giveUp of this.#sending ?? []) giveUp();
    });
  }

  /** Resolves when the message is on its way, or the call is over; reading tells which. */
  async send(message: Init<Request>): Promise<void> {
    const bytes = encodeFrame(this.#method.request, message);
    if (!this.#stream.writable) return;
    const { promise, resolve } = Promise.withResolvers<void>();
    (this.#sending ??= new Set()).add(resolve);
    this.#stream.write(bytes, () => resolve());
    await promise;
    this.#sending.delete(resolve);
  }

  /** Half-closes the call, after one last message if given. */
  end(message?: Init<Request>): this {
    try {
      this.#stream.end(message && encodeFrame(this.#method.request, message));
    } catch (error) {
      this.cancel();
      throw error;
    }
    return this;
  }

  cancel(reason: GrpcError = CANCELLED): void {
    this.#status.resolve(reason);
    this.#inbound.fail(reason);
    this.#reset.abort();
  }

  next(): Promise<IteratorResult<Response, void>> {
    return this[Symbol.asyncIterator]().next();
  }

  [Symbol.asyncIterator](): AsyncGenerator<Response, void> {
    return this.#responses ??= this.#read();
  }

  [Symbol.dispose](): void {
    if (!this.#stream.closed) this.cancel();
  }

  async *#read(): AsyncGenerator<Response, void> {
    using _call = this;
    try {
      for (let frames; (frames = await this.#inbound.read());) {
        for (const message of messagesIn(frames)) yield this.#method.response.decode(message);
      }
    } catch (error) {
      // When a connection drops in the middle of a message, that is the cause to report.
      if (!this.#stream.destroyed || await this.#status.promise === OK) throw error;
    }
    const status = await this.#status.promise;
    if (status.code !== Code.OK) throw status;
  }
}
