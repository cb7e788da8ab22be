/** Handlers as async functions and generators, and how each kind runs on a call. */
import type { Buffer } from "node:buffer";
import type { Codec, Init, Method, ServiceDescriptor } from "../gen/rpc.ts";
import { frame } from "./framing.ts";
import { Code, GrpcError } from "./status.ts";

export interface Call {
  /** `/package.Service/Method` */
  readonly method: string;
  /** Every value sent under this lower-case name. */
  metadata(name: string): string[];
  /** The IP address at the other end of the connection. */
  readonly peer: string;
  /** Aborts when the call is over, as by cancellation, its deadline or a lost connection. */
  readonly signal: AbortSignal;
  /** Aborts when the caller should move on: a long stream then returns, which ends it with OK. */
  readonly draining: AbortSignal;
}

/** Both directions of a call, in runs of whole frames. It takes one reader and one writer. */
export interface Duplex {
  /** Undefined after the caller's half-close. Throws if the call broke off before that. */
  read(): Promise<Buffer | undefined>;
  /**
   * Resolves when the frames are on their way, and throws if the call is over. Frames that came
   * from `read` can be written once: their memory is then freed.
   */
  write(frames: Uint8Array): Promise<void>;
  /** Whether all of the caller's input is here. It can then be read even after a cancellation. */
  readonly halfClosed: boolean;
}

/** A call, as the server hands it to a route. */
export interface ServerCall extends Call, Duplex {
  /** Sends the response headers without waiting for a message. */
  open(): void;
  /** The one message of a request that is not a stream. */
  request(): Promise<Buffer>;
}

type Handler<M> = M extends Method<"unary", infer Request, infer Response>
  ? (request: Request, call: Call) => Init<Response> | Promise<Init<Response>>
  : M extends Method<"stream", infer Request, infer Response>
    ? (request: Request, call: Call) => AsyncIterable<Init<Response>>
  : (duplex: Duplex, call: Call) => Promise<void>;

export type Handlers<D extends ServiceDescriptor> = {
  readonly [Name in keyof D["methods"]]?: Handler<D["methods"][Name]>;
};

export interface Route {
  readonly method: Method;
  /** The call ends with OK when this resolves. */
  run(call: ServerCall): Promise<void>;
}

export interface Service {
  readonly name: string;
  readonly routes: readonly Route[];
}

/** Methods without a handler answer UNIMPLEMENTED. */
export function implement<D extends ServiceDescriptor>(
  { name, methods }: D,
  handlers: NoInfer<Handlers<D>>,
): Service {
  const routes = Object.entries(methods).flatMap(([key, method]) => {
    const handler = (handlers as Record<string, AnyHandler | undefined>)[key]?.bind(handlers);
    return handler ? [{ method, run: (call: ServerCall) => run(method, handler, call) }] : [];
  });
  return { name, routes };
}

type AnyHandler = (input: unknown, call: Call) => unknown;

async function run(method: Method, handler: AnyHandler, call: ServerCall): Promise<void> {
  if (method.kind === "duplex") {
    call.open();
    await handler(call, call);
    return;
  }
  const result = handler(decodeRequest(method.request, await call.request()), call);
  if (method.kind === "unary") return call.write(encodeFrame(method.response, await result));
  call.open();
  for await (const response of result as AsyncIterable<unknown>) {
    await call.write(encodeFrame(method.response, response));
  }
}

export function encodeFrame<T>(codec: Codec<T>, message: T | Init<T>): Buffer {
  return frame(codec.encode(message as Init<T>));
}

/** Requests are decoded before anyone is authenticated, and two bytes can make an object. */
const MOST_FIELDS = 250_000;

export function decodeRequest<T>(codec: Codec<T>, message: Uint8Array): T {
  let fields = 0;
  try {
    return codec.decode(message, () => {
      if (++fields <= MOST_FIELDS) return;
      throw new GrpcError(Code.RESOURCE_EXHAUSTED, `a request can have ${MOST_FIELDS} fields`);
    });
  } catch (error) {
    if (error instanceof GrpcError) throw error;
    throw new GrpcError(Code.INTERNAL, "the request is not a protobuf message of this method");
  }
}
