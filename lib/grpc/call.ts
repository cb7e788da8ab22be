import type { Buffer } from "node:buffer";
import { constants, type ServerHttp2Stream } from "node:http2";
import { SECOND, systemClock } from "../base/clock.ts";
import { logger } from "../base/log.ts";
import type { Connection, Work } from "./connection.ts";
import { messagesIn, parseTimeout } from "./framing.ts";
import { endHasArrived, reset, stopInput } from "./http2.ts";
import { Inbound } from "./inbound.ts";
import { callSeconds, callsEnded } from "./metrics.ts";
import type { Route, ServerCall } from "./service.ts";
import { Code, codeName, GrpcError, OK, statusTrailers } from "./status.ts";

const log = logger("grpc");

const HEADERS = {
  ":status": 200,
  "content-type": "application/grpc",
  "grpc-accept-encoding": "identity,gzip",
};

// Shared, because capturing a stack for each call is costly.
const CANCELLED = new GrpcError(Code.CANCELLED, "the caller has gone");
const ENDED = new GrpcError(Code.CANCELLED, "the call has ended");
const DRAINING = new GrpcError(Code.UNAVAILABLE, "the server is closing this connection");

/** One call on one HTTP/2 stream. */
export class StreamCall implements ServerCall, Work {
  readonly #connection: Connection;
  readonly #stream: ServerHttp2Stream;
  /** Names and values in turn. The parsed headers drop or join repeats. */
  readonly #headers: readonly string[];
  readonly #route: Route | undefined;
  readonly #inbound: Inbound;
  readonly #over = new AbortController();
  readonly #draining = new AbortController();
  #status: GrpcError | undefined;
  #inputComplete = false;
  /** The size of a request whose end is awaited, or of a response that is not yet taken. */
  #inHand = 0;
  #interruptWrite: ((reason: unknown) => void) | undefined;
  #timer: Disposable | undefined;

  constructor(
    connection: Connection,
    stream: ServerHttp2Stream,
    headers: readonly string[],
    readonly method: string,
    route: Route | undefined,
  ) {
    this.#connection = connection;
    this.#stream = stream;
    this.#headers = headers;
    this.#route = route;
    this.#inbound = new Inbound(stream, this.metadata("grpc-encoding")[0] === "gzip");
  }

  get label(): string {
    return this.#route?.method.path ?? "unknown";
  }

  get peer(): string {
    return this.#connection.peer;
  }

  get signal(): AbortSignal {
    return this.#over.signal;
  }

  get draining(): AbortSignal {
    return this.#draining.signal;
  }

  get halfClosed(): boolean {
    return this.#status || this.#stream.closed ? this.#inputComplete : endHasArrived(this.#stream);
  }

  get held(): number {
    return this.#inbound.held + (this.#stream.destroyed ? 0 : this.#inHand);
  }

  metadata(name: string): string[] {
    return this.#headers.filter((_, index, all) => index % 2 === 1 && all[index - 1] === name);
  }

  /** Runs the call, and resolves when both its handler and its stream are done. */
  async serve(): Promise<void> {
    const stream = this.#stream;
    const began = systemClock.monotonic();
    const closed = new Promise((resolve) => stream.on("close", resolve));
    stream.on("aborted", () => {
      // Closing is about to fake an end of input, so this is the last chance to tell.
      if (!this.#status) this.#inputComplete = endHasArrived(stream);
      if (!this.#inputComplete) queueMicrotask(() => this.#inbound.fail(CANCELLED));
      // This event comes from inside nghttp2, where listeners must not write.
      queueMicrotask(() => this.#conclude(CANCELLED));
    });
    try {
      await this.#admit().run(this);
      this.#finish(OK);
    } catch (error) {
      this.#finish(this.#statusOf(error));
    }
    if (this.#isUnary) {
      callSeconds.observe({ method: this.label }, (systemClock.monotonic() - began) / SECOND);
    }
    await closed;
    this.#timer?.[Symbol.dispose]();
  }

  open(): void {
    if (this.#stream.headersSent || this.#stream.closed) return;
    this.#stream.respond(HEADERS, { waitForTrailers: true });
  }

  read(): Promise<Buffer | undefined> {
    return this.#inbound.read();
  }

  async request(): Promise<Buffer> {
    using _deadline = this.halfClosed ? undefined : this.#expect("the request to arrive");
    const frames = await this.read();
    const [message, extra] = frames ? messagesIn(frames) : [];
    this.#inHand = message?.length ?? 0;
    if (!message || extra || await this.read()) {
      throw new GrpcError(Code.INTERNAL, "this method takes exactly one message");
    }
    this.#inHand = 0;
    this.signal.throwIfAborted();
    return message;
  }

  async write(frames: Uint8Array): Promise<void> {
    if (this.#status) throw ENDED;
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    this.#interruptWrite = reject;
    using _deadline = this.#isUnary ? this.#expect("the response to be read") : undefined;
    this.#connection.moved(this.#inHand = frames.length);
    using _turn = this.#connection.whenWritable(() => {
      if (this.#status || this.#stream.closed) return reject(ENDED);
      this.open();
      this.#stream.write(frames, (error) => error ? reject(ENDED) : resolve());
    });
    await promise;
    this.#inHand = 0;
  }

  drain(): void {
    this.#draining.abort(DRAINING);
  }

  shed(): void {
    const stuck = this.#stream.writableLength > 0;
    this.#inHand = 0;
    this.#finish(new GrpcError(Code.RESOURCE_EXHAUSTED, "too much data is waiting on this call"));
    // A status cannot overtake data that the peer does not take.
    if (stuck) reset(this.#stream, constants.NGHTTP2_ENHANCE_YOUR_CALM);
  }

  get #isUnary(): boolean {
    return this.#route?.method.kind === "unary";
  }

  /** Fails the call unless disposed in time. */
  #expect(what: string): Disposable {
    return systemClock.after(this.#connection.host.limits.requestTime, () => {
      this.#finish(new GrpcError(Code.DEADLINE_EXCEEDED, `the server gave up waiting for ${what}`));
    });
  }

  /** Checks the headers, starts the caller's deadline, and gives the route to run. */
  #admit(): Route {
    const [encoding = "identity"] = this.metadata("grpc-encoding");
    const [timeoutText] = this.metadata("grpc-timeout");
    const timeout = timeoutText === undefined ? Infinity : parseTimeout(timeoutText);
    if (!this.#route) throw new GrpcError(Code.UNIMPLEMENTED, `unknown method ${this.method}`);
    if (!this.#connection.hasRoom) {
      throw new GrpcError(Code.RESOURCE_EXHAUSTED, "too many calls are in progress");
    }
    if (encoding !== "identity" && encoding !== "gzip") {
      throw new GrpcError(Code.UNIMPLEMENTED, "the only compression supported is gzip");
    }
    if (timeout === undefined) throw new GrpcError(Code.INTERNAL, "grpc-timeout is malformed");
    if (timeout !== Infinity) {
      this.#timer = systemClock.after(timeout, () => {
        this.#finish(new GrpcError(Code.DEADLINE_EXCEEDED, "deadline exceeded"));
      });
    }
    return this.#route;
  }

  #statusOf(error: unknown): GrpcError {
    if (error instanceof GrpcError) return error;
    // What a handler throws once its call is over is only the echo of the abort.
    if (!this.#status) log.error("call failed", { method: this.label, error });
    return new GrpcError(Code.INTERNAL, "internal error");
  }

  /** Settles the outcome, once, and tells the handler. */
  #conclude(status: GrpcError): void {
    if (this.#status) return;
    this.#status = status;
    callsEnded.inc({ method: this.label, code: codeName(status.code) });
    const reason = status.code === Code.OK ? ENDED : status;
    this.#interruptWrite?.(reason);
    this.#over.abort(reason);
  }

  /** Ends the call from this side. */
  #finish(status: GrpcError): void {
    const stream = this.#stream;
    const tell = !this.#status && !stream.closed;
    this.#inputComplete = false;
    this.#inbound.fail(status.code === Code.OK ? ENDED : status);
    this.#conclude(stream.closed ? CANCELLED : status);
    if (tell) this.#sendStatus(status);
    else if (stream.aborted) stream.destroy();
  }

  #sendStatus(status: GrpcError): void {
    const stream = this.#stream;
    this.#timer?.[Symbol.dispose]();
    this.#timer = systemClock.after(this.#connection.host.limits.requestTime, () => {
      reset(stream, constants.NGHTTP2_CANCEL);
    });
    if (!stream.headersSent) {
      stream.respond({ ...HEADERS, ...statusTrailers(status) }, { endStream: true });
      return stopInput(stream);
    }
    stream.once("wantTrailers", () => {
      stream.sendTrailers(statusTrailers(status));
      stopInput(stream);
    });
    stream.end();
  }
}
