/** Peers below the level of the gRPC client, which can do what it would not. */
import { Buffer } from "node:buffer";
import { once } from "node:events";
import http2 from "node:http2";
import net from "node:net";
import tls from "node:tls";
import { parseAddress } from "../../lib/base/listen.ts";
import { deferTeardown, ignore } from "../../lib/grpc/http2.ts";
import { type GrpcError, readStatus } from "../../lib/grpc/status.ts";

export interface Target {
  readonly endpoint: string;
  readonly ca: string;
}

export async function openTls(
  { endpoint, ca }: Target,
  protocols: string[] | undefined,
): Promise<tls.TLSSocket & Disposable> {
  const { hostname: host, port } = parseAddress(endpoint, "endpoint");
  const socket = tls.connect({ host, port, ca, ALPNProtocols: protocols }).on("error", ignore);
  await once(socket, "secureConnect");
  return Object.assign(socket, { [Symbol.dispose]: () => void socket.destroy() });
}

/** Unlike `once`, an error on the way does not reject. */
export function closed(emitter: NodeJS.EventEmitter): Promise<void> {
  return new Promise((resolve) => emitter.once("close", resolve));
}

export interface Valve extends Target, Disposable {
  /** Stops reading from the server. A paused TLS socket would go on reading, into its own memory. */
  shut(): void;
  open(): void;
}

/** A TCP relay for one connection. */
export async function valveBefore({ endpoint, ca }: Target): Promise<Valve> {
  const { hostname: host, port } = parseAddress(endpoint, "endpoint");
  const far = net.connect({ host, port, noDelay: true }).on("error", ignore);
  const listener = net.createServer({ noDelay: true }, (near) => {
    near.on("error", ignore).pipe(far);
    far.on("data", (chunk) => near.write(chunk)).on("close", () => near.destroy());
  }).listen(0, "127.0.0.1");
  await once(listener, "listening");
  return {
    endpoint: `127.0.0.1:${(listener.address() as net.AddressInfo).port}`,
    ca,
    shut: () => void far.pause(),
    open: () => void far.resume(),
    [Symbol.dispose]() {
      listener.close();
      far.destroy();
    },
  };
}

export interface RawCall {
  readonly stream: http2.ClientHttp2Stream;
  /** Reads to the end. The status is undefined if the stream was reset. */
  result(): Promise<{ status: GrpcError | undefined; body: Buffer }>;
}

export interface Http2Peer extends Disposable {
  readonly socket: tls.TLSSocket;
  readonly session: http2.ClientHttp2Session;
  call(path: string, headers?: http2.OutgoingHttpHeaders): RawCall;
  /** One round trip. */
  ping(): Promise<void>;
}

/** Sends any bytes as a call's body. It grants the server `window` bytes. */
export async function http2Peer(target: Target, window = 65535): Promise<Http2Peer> {
  const socket = await openTls(target, ["h2"]);
  const session = http2.connect(`https://${target.endpoint}`, {
    createConnection: () => socket,
    settings: { initialWindowSize: window },
    maxSessionMemory: 1000,
  }).on("error", ignore);
  deferTeardown(session);
  session.setLocalWindowSize(window);
  await once(session, "remoteSettings");
  return {
    socket,
    session,
    call(path, headers) {
      const grpc = { ":method": "POST", ":path": path, "content-type": "application/grpc" };
      const stream = session.request({ ...grpc, ...headers }).on("error", ignore);
      const over = closed(stream);
      let status: GrpcError | undefined;
      for (const event of ["response", "trailers"]) {
        stream.on(event, (headers) => status ??= readStatus(headers));
      }
      return {
        stream,
        async result() {
          const chunks: Buffer[] = [];
          stream.on("data", (chunk: Buffer) => chunks.push(chunk));
          await over;
          return { status, body: Buffer.concat(chunks) };
        },
      };
    },
    ping: () =>
      new Promise((resolve, reject) => session.ping((error) => error ? reject(error) : resolve())),
    [Symbol.dispose]: () => void socket.destroy(),
  };
}

/** The header of a gRPC frame, true or not. */
export function frameHeader(flag: number, length: number): Buffer {
  const header = Buffer.alloc(5, flag);
  header.writeUInt32BE(length, 1);
  return header;
}
