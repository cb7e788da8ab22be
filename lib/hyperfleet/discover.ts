/**
 * One OIDC discovery request. It does not use `fetch`, which would resolve the name a second time,
 * after the check, and would obey proxy variables.
 */
import { Buffer } from "node:buffer";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { Agent, type AgentOptions, type IncomingMessage, request } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { connect as connectTls, getCACertificates } from "node:tls";
import { type Clock, SECOND } from "../base/clock.ts";
import { aborted, onAbort, Scope } from "../base/signal.ts";
import { mayDial, type Range } from "./model/guard.ts";
import { DiscoveryError, documentUrl, readJwksUri } from "./model/openid.ts";

const TIMEOUT = 10 * SECOND;
/** How long one address may take while others are left to try. */
const PATIENCE = 3 * SECOND;
const LARGEST_DOCUMENT = 2 ** 20;

export interface Network {
  resolve(host: string): Promise<string[]>;
  dial(address: string, port: number, signal: AbortSignal): Promise<Socket>;
}

export interface Reach {
  /** Private ranges that may be dialled all the same. */
  readonly allowed: readonly Range[];
  /** PEM certificates to trust besides the public authorities. */
  readonly authorities: readonly string[];
  readonly network: Network;
  readonly clock: Clock;
}

export const systemNetwork: Network = {
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  async dial(host, port, signal) {
    const socket = connect({ host, port });
    try {
      await once(socket, "connect", { signal });
      return socket;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  },
};

/** Answers the issuer's `jwks_uri`, or throws a `DiscoveryError`. */
export async function discover(issuer: string, reach: Reach, signal: AbortSignal): Promise<string> {
  using scope = new Scope(signal, TIMEOUT, reach.clock);
  const exchange = get(documentUrl(issuer), reach, scope.signal);
  // A look-up in DNS cannot be interrupted.
  const body = await Promise.race([aborted(scope.signal), exchange]);
  signal.throwIfAborted();
  if (typeof body !== "string") throw new DiscoveryError("timeout");
  return readJwksUri(body, issuer);
}

async function get(url: URL, reach: Reach, signal: AbortSignal): Promise<string> {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const addresses = isIP(host) ? [host] : await reach.network.resolve(host).catch(() => []);
  if (addresses.length === 0) throw new DiscoveryError("dns");
  if (!addresses.every((address) => mayDial(address, reach.allowed))) {
    throw new DiscoveryError("address-refused");
  }
  const plain = await dialAny(addresses, Number(url.port || 443), reach, signal);
  const socket = connectTls({
    socket: plain,
    host,
    servername: isIP(host) ? undefined : host,
    ca: [...getCACertificates(), ...reach.authorities],
    rejectUnauthorized: true,
  });
  // The signal ends with the request, however that ends. Errors reach whoever waits below.
  for (const end of [socket, plain]) onAbort(signal, () => end.destroy());
  for (const end of [socket, plain]) end.on("error", () => {});
  await once(socket, "secureConnect", { signal }).catch(failAs("tls"));
  return await read(url, socket, signal).catch(failAs("connection"));
}

async function dialAny(
  addresses: readonly string[],
  port: number,
  { network, clock }: Reach,
  signal: AbortSignal,
): Promise<Socket> {
  for (const [index, address] of addresses.entries()) {
    signal.throwIfAborted();
    using attempt = new Scope(signal, index < addresses.length - 1 ? PATIENCE : Infinity, clock);
    const socket = await network.dial(address, port, attempt.signal).catch(() => undefined);
    if (socket) return socket;
  }
  throw new DiscoveryError("connection");
}

async function read(url: URL, socket: Socket, signal: AbortSignal): Promise<string> {
  const sent = request({
    // Without a `proxyEnv` of its own, it would shape the request for the environment's proxy.
    agent: Object.assign(new Agent({ proxyEnv: {} } as AgentOptions), {
      createConnection: () => socket,
    }),
    path: url.pathname + url.search,
    headers: { host: url.host, accept: "application/json" },
  }).on("error", () => {}).end();
  const [response] = await once(sent, "response", { signal }) as [IncomingMessage];
  const { statusCode: code = 0 } = response;
  if (code !== 200) {
    throw new DiscoveryError(code >= 300 && code < 400 ? "redirect" : "http-status", code);
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response) {
    if ((size += chunk.length) > LARGEST_DOCUMENT) throw new DiscoveryError("bad-document");
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function failAs(reason: DiscoveryError["reason"]): (error: unknown) => never {
  return (error) => {
    throw error instanceof DiscoveryError ? error : new DiscoveryError(reason);
  };
}
