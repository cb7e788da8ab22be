/** The gRPC server: one TLS port for gRPC, and for plain HTTP beside it. */
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import http2, { type IncomingHttpHeaders, type ServerHttp2Stream } from "node:http2";
import net from "node:net";
import { SECOND, systemClock } from "../base/clock.ts";
import { type Address, cannotListen } from "../base/listen.ts";
import { logger } from "../base/log.ts";
import { NEVER, Scope } from "../base/signal.ts";
import { withBuiltins } from "./builtin.ts";
import { StreamCall } from "./call.ts";
import type { Connection, Work } from "./connection.ts";
import { Connections } from "./connections.ts";
import { type Fallback, HttpRequest } from "./fallback.ts";
import { MIB } from "./framing.ts";
import { deferTeardown, ignore, SETTINGS } from "./http2.ts";
import { DEFAULT_LIMITS, type Keepalive, type Limits, withDefaults } from "./limits.ts";
import type { Service } from "./service.ts";

const log = logger("grpc");

/** Deno sends no pings after a peer's GOAWAY, so TCP has to notice if that peer then dies. */
const TCP = { noDelay: true, keepAlive: true, keepAliveInitialDelay: 60 * SECOND };

/** How long handlers get to notice that their connections were cut. */
const LAST_WORDS = 2 * SECOND;

/** In PEM. `cert` can be a chain. */
export interface Certificate {
  readonly cert: string;
  readonly key: string;
}

export interface GrpcOptions {
  readonly address: Address;
  /** The flag that sets the address, for the error when it cannot be bound. */
  readonly setting: string;
  readonly certificate: Certificate;
  readonly services: readonly Service[];
  readonly fallback?: Fallback;
  readonly keepalive?: Keepalive;
  readonly limits?: Partial<Limits>;
}

/** Disposal drains with no grace. */
export interface GrpcServer extends AsyncDisposable {
  readonly port: number;
  /** Applies to new connections. */
  setCertificate(certificate: Certificate): void;
  /** Applies to open connections too. */
  setKeepalive(keepalive: Keepalive): void;
  /** Stops accepting, sends GOAWAY, aborts `draining`, and cuts what is left after the grace. */
  drain(grace: number): Promise<void>;
}

export async function serveGrpc(options: GrpcOptions): Promise<GrpcServer> {
  const { address, setting, keepalive = {}, limits } = options;
  const connections = new Connections({ ...DEFAULT_LIMITS, ...limits }, withDefaults(keepalive));
  const secure = secureServer(options, connections);
  // Listening apart from the TLS server lets a connection be refused before its handshake.
  const listener = net.createServer(TCP, (socket) => {
    socket.on("error", ignore);
    if (connections.accept(socket)) secure.emit("connection", socket);
    else socket.destroy();
  });
  try {
    listener.listen({ host: address.hostname || undefined, port: address.port, backlog: 4096 });
    await once(listener, "listening");
  } catch (error) {
    throw cannotListen(address, setting, error);
  }
  listener.on("error", (error) => log.warn("cannot accept a connection", { error }));

  const running = new Scope(NEVER);
  const watching = connections.watch(running.signal);
  const graceOver = new Scope(NEVER);
  let stopped: Promise<void> | undefined;

  async function stop(): Promise<void> {
    listener.close();
    connections.retire();
    await connections.emptied(graceOver.signal);
    connections.drop();
    using lastWords = new Scope(NEVER, LAST_WORDS);
    await connections.emptied(lastWords.signal);
    running.abort();
    await watching;
  }

  async function drain(grace: number): Promise<void> {
    using _grace = systemClock.after(grace, () => graceOver.abort());
    await (stopped ??= stop());
  }

  return {
    port: (listener.address() as net.AddressInfo).port,
    setCertificate: ({ cert, key }) => secure.setSecureContext({ cert, key }),
    setKeepalive: (keepalive) => void (connections.keepalive = withDefaults(keepalive)),
    drain,
    [Symbol.asyncDispose]: () => drain(0),
  };
}

function notFound(): Response {
  return new Response("this port serves gRPC\n", { status: 404 });
}

/** Does TLS and HTTP on the sockets that it is handed. */
function secureServer(options: GrpcOptions, connections: Connections): http2.Http2SecureServer {
  const { certificate: { cert, key }, services, fallback = notFound } = options;
  const { anonymousStreams, callsPerConnection, bufferedBytesPerConnection } = connections.limits;
  const routes = new Map(
    withBuiltins(services, anonymousStreams)
      .flatMap(({ routes }) => routes).map((route) => [route.method.path, route]),
  );
  const server = http2.createSecureServer({
    cert,
    key,
    allowHTTP1: true,
    settings: { ...SETTINGS, maxConcurrentStreams: callsPerConnection },
    // Above our own limit, which can tell the guilty call from the others.
    maxSessionMemory: Math.ceil(2 * bufferedBytesPerConnection / MIB),
  });

  function dispatch(
    connection: Connection,
    stream: ServerHttp2Stream,
    headers: IncomingHttpHeaders,
    raw: string[],
  ): void {
    stream.on("error", ignore);
    if (stream.closed) return;
    if (headers[":method"] === "POST" && GRPC_TYPE.test(headers["content-type"] ?? "")) {
      const path = headers[":path"] ?? "";
      const call = new StreamCall(connection, stream, raw, path, routes.get(path));
      return track(connection, call, () => call.serve());
    }
    const incoming = new http2.Http2ServerRequest(stream, headers, {}, raw);
    const request = new HttpRequest(connection, incoming, new http2.Http2ServerResponse(stream));
    track(connection, request, () => request.serve(fallback));
  }

  // Otherwise, listening for HTTP/1.1 requests would take over the HTTP/2 streams as well.
  server.removeAllListeners("newListener");
  server.on("request", (incoming: unknown, outgoing: unknown) => {
    const { socket } = incoming as IncomingMessage;
    const connection = connections.of(socket);
    if (!connection) return void socket.destroy();
    const request = new HttpRequest(
      connection,
      incoming as IncomingMessage,
      outgoing as ServerResponse,
    );
    track(connection, request, () => request.serve(fallback));
  });
  server.prependListener("secureConnection", (socket) => connections.of(socket)?.secured(socket));
  server.on("session", (session) => {
    deferTeardown(session);
    const connection = connections.of(session.socket);
    if (!connection) return session.destroy();
    connection.speakHttp2(session);
    session.on("stream", (stream, headers, _flags, raw: string[] = []) => {
      dispatch(connection, stream, headers, raw);
    });
  });
  return server;
}

const GRPC_TYPE = /^application\/grpc(\+proto)?(;|$)/;

function track(connection: Connection, work: Work, serve: () => Promise<void>): void {
  connection.begin(work);
  serve()
    .catch((error) => {
      log.error("cannot answer", { method: work.label, error });
      work.shed();
    })
    .finally(() => connection.end(work));
}
