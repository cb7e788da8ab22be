/** What one server allows its peers. Times are milliseconds. */
import { SECOND } from "../base/clock.ts";
import type { RequestHead } from "../http2/mod.ts";
import { KIB, MIB } from "./framing.ts";

export const DEFAULT_LIMITS = {
  connections: 50_000,
  calls: 100_000,
  /** A whole lab can sit behind one proxy, so these two only keep some room for other addresses. */
  connectionsPerPeer: 40_000,
  callsPerPeer: 80_000,
  callsPerConnection: 1000,
  /** Pings, resets and the like on one connection, with no request or data between them. */
  idleFramesPerSecond: 10_000,
  /** Health watches and reflection, which anyone can hold open without credentials. */
  anonymousStreams: 1000,
  /** Memory held for unfinished requests and unread responses. The largest holder goes first. */
  bufferedBytes: 512 * MIB,
  bufferedBytesPerConnection: 64 * MIB,
  /** From accepting a connection to the end of its TLS and HTTP/2 handshakes. */
  handshakeTime: 10 * SECOND,
  /** For a request to arrive whole, and for the peer to take a unary response or a status. */
  requestTime: 30 * SECOND,
};
export type Limits = Readonly<typeof DEFAULT_LIMITS>;

/** Whatever is left out, or 0, has its default. */
export interface Keepalive {
  /** The silence after which a peer is pinged: 10 s. */
  readonly intervalTime?: number;
  /** The wait for its answer: 20 s. */
  readonly timeout?: number;
  /** The time without a call after which a connection is closed: unlimited. */
  readonly maxConnectionIdle?: number;
  /** The age at which a connection is drained: unlimited. */
  readonly maxConnectionAge?: number;
  /** The time that its calls then have to finish: unlimited. */
  readonly maxConnectionAgeGrace?: number;
}

export function withDefaults(keepalive: Keepalive): Required<Keepalive> {
  return {
    intervalTime: keepalive.intervalTime || 10 * SECOND,
    timeout: keepalive.timeout || 20 * SECOND,
    maxConnectionIdle: keepalive.maxConnectionIdle || Infinity,
    maxConnectionAge: keepalive.maxConnectionAge || Infinity,
    maxConnectionAgeGrace: keepalive.maxConnectionAgeGrace || Infinity,
  };
}

/** Something that keeps memory on a peer's behalf. */
export interface Holder {
  readonly held: number;
  /** Gives the memory up, which ends the call or connection. */
  shed(): void;
}

/** What a header takes of memory besides its text. */
const FIELD = 80;

/** What a request's headers take beyond an ordinary token and a few names. */
export function excessOf(
  { method, path, authority = "", fields }: Omit<RequestHead, "length">,
): number {
  const size = fields.reduce((sum, [name, value]) => sum + name.length + value.length + FIELD, 0);
  return Math.max(0, method.length + path.length + authority.length + size - 4 * KIB);
}

/** The largest holders, as few as leave the rest within the limit. */
export function overBudget<T extends Pick<Holder, "held">>(holders: T[], limit: number): T[] {
  let total = holders.reduce((sum, { held }) => sum + held, 0);
  if (total <= limit) return [];
  return holders.toSorted((a, b) => b.held - a.held).filter(({ held }) => {
    const over = total > limit;
    total -= held;
    return over;
  });
}
