import type { Buffer } from "node:buffer";
import { SECOND, systemClock } from "../base/clock.ts";
import { logger } from "../base/log.ts";
import { Fault, type Field, type Stream, valuesOf } from "../http2/mod.ts";
import type { Connection, Work } from "./connection.ts";
import { messagesIn, parseTimeout } from "./framing.ts";
import { Inbound } from "./inbound.ts";
import { excessOf } from "./limits.ts";
import { callSeconds, callsEnded } from "./metrics.ts";
import type { Route, ServerCall } from "./service.ts";
import { Code, codeName, GrpcError, OK, statusTrailers } from "./status.ts";

const log = logger("grpc");

const HEADERS: readonly Field[] = [
  [":status", "200"],
  ["content-type", "application/grpc"],
  ["grpc-accept-encoding", "identity,gzip"],
];

// Shared, because capturing a stack for each call is costly.
const CANCELLED = new GrpcError(Code.CANCELLED, "the caller has gone");
const ENDED = new GrpcError(Code.CANCELLED, "the call has ended");
const DRAINING = new GrpcError(Code.UNAVAILABLE, "the server is closing this connection");

/** One call on one HTTP/2 stream. */
export class StreamCall implements ServerCall, Work {
  readonly #connection: Connection;
  readonly #stream: Stream;
  readonly #route: Route | undefined;
  readonly #inbound: Inbound;
  readonly #excess: number;
  readonly #over = new AbortController();
  readonly #draining = new AbortController();
  #status: GrpcError | undefined;
  /** Whether this side has ended the call, and so thrown away what was unread. */
  #finished = false;
  /** The size of a request whose end is awaited. */
  #inHand = 0;
  #interruptWrite: ((reason: unknown) => void) | undefined;
  #timer: Disposable | undefined;

  constructor(connection: Connection, stream: Stream, route: Route | undefined) {
    this.#connection = connection;
    this.#stream = stream;
    this.#route = route;
    this.#excess = excessOf(stream.head);
    this.#inbound = new Inbound(stream, this.metadata("grpc-encoding")[0] === "gzip");
  }

  get method(): string {
    return this.#stream.head.path;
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
    return this.#stream.inputEnded && !this.#finished;
  }

  get held(): number {
    return this.#excess + this.#inbound.held + this.#inHand + this.#stream.held;
  }

  metadata(name: string): string[] {
    return valuesOf(this.#stream.head.fields, name);
  }

  /** Runs the call, and resolves when both its handler and its stream are done. */
  async serve(): Promise<void> {
    const stream = this.#stream;
    const began = systemClock.monotonic();
    const closed = Promise.withResolvers<void>();
    stream.onChange = () => {
      this.#inbound.wake();
      if (!stream.closed) return;
      if (!stream.inputEnded) this.#inbound.fail(CANCELLED);
      this.#conclude(CANCELLED);
      closed.resolve();
    };
    stream.onChange();
    try {
      await this.#admit().run(this);
      this.#finish(OK);
    } catch (error) {
      this.#finish(this.#statusOf(error));
    }
    if (this.#isUnary) {
      callSeconds.observe({ method: this.label }, (systemClock.monotonic() - began) / SECOND);
    }
    this.#timer?.[Symbol.dispose]();
    if (stream.closed) return;
    const { requestTime } = this.#connection.host.limits;
    using _deadline = systemClock.after(requestTime, () => stream.reset(Fault.CANCEL));
    await closed.promise;
  }

  open(): void {
    this.#stream.respond(HEADERS);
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
    this.open();
    const { length } = frames;
    this.#stream.write(frames, resolve);
    this.#connection.moved(length);
    const waits = this.#isUnary && this.#stream.writing;
    using _deadline = waits ? this.#expect("the response to be read") : undefined;
    await promise;
  }

  drain(): void {
    this.#draining.abort(DRAINING);
  }

  shed(): void {
    this.#inHand = 0;
    this.#finish(new GrpcError(Code.RESOURCE_EXHAUSTED, "too much data is waiting on this call"));
    // A status cannot overtake data that the peer does not take.
    this.#stream.reset(Fault.ENHANCE_YOUR_CALM);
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
    const tell = !this.#status;
    this.#finished = true;
    this.#inbound.fail(status.code === Code.OK ? ENDED : status);
    this.#conclude(status);
    if (!tell) return;
    const trailers = Object.entries(statusTrailers(status));
    if (stream.answered) stream.end(trailers);
    else stream.respond([...HEADERS, ...trailers], true);
  }
}
