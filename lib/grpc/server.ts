/** The gRPC server: one TLS port for gRPC, and for plain HTTP beside it. */
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import tls from "node:tls";
import { SECOND, systemClock } from "../base/clock.ts";
import { ignore } from "../base/errors.ts";
import { type Address, cannotListen } from "../base/listen.ts";
import { logger } from "../base/log.ts";
import { NEVER, Scope } from "../base/signal.ts";
import { type Stream, valuesOf } from "../http2/mod.ts";
import { withBuiltins } from "./builtin.ts";
import { StreamCall } from "./call.ts";
import type { Connection } from "./connection.ts";
import { Connections } from "./connections.ts";
import { overHttp1, overHttp2 } from "./exchange.ts";
import { type Fallback, HttpRequest } from "./fallback.ts";
import { DEFAULT_LIMITS, type Keepalive, type Limits, withDefaults } from "./limits.ts";
import type { Service } from "./service.ts";

const log = logger("grpc");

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
  const listener = net.createServer({ noDelay: true }, (socket) => {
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
function secureServer(options: GrpcOptions, connections: Connections): tls.Server {
  const { certificate: { cert, key }, services, fallback = notFound } = options;
  const routes = new Map(
    withBuiltins(services, connections.limits.anonymousStreams)
      .flatMap(({ routes }) => routes).map((route) => [route.method.path, route]),
  );

  function dispatch(connection: Connection, stream: Stream): void {
    const { method, path, fields } = stream.head;
    const [type = ""] = valuesOf(fields, "content-type");
    const work = method === "POST" && GRPC_TYPE.test(type)
      ? new StreamCall(connection, stream, routes.get(path))
      : new HttpRequest(connection, overHttp2(stream), fallback);
    track(connection, work);
  }

  const http1 = http.createServer((incoming, outgoing) => {
    const connection = connections.of(incoming.socket);
    if (!connection) return void incoming.socket.destroy();
    track(connection, new HttpRequest(connection, overHttp1(incoming, outgoing), fallback));
  });
  return tls.createServer({ cert, key, ALPNProtocols: ["h2", "http/1.1"] }, (socket) => {
    const connection = connections.of(socket);
    if (!connection) return void socket.destroy();
    connection.secured(socket);
    if (socket.alpnProtocol === "h2") {
      return connection.speakHttp2((stream) => dispatch(connection, stream));
    }
    connection.speakHttp1();
    http1.emit("connection", socket);
  });
}

const GRPC_TYPE = /^application\/grpc(\+proto)?(;|$)/;

function track(connection: Connection, work: StreamCall | HttpRequest): void {
  connection.begin(work);
  work.serve()
    .catch((error) => {
      log.error("cannot answer", { method: work.label, error });
      work.shed();
    })
    .finally(() => connection.end(work));
}
