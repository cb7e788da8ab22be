/** Listening addresses, and plain HTTP on them. */
import { messageOf, UserError } from "./errors.ts";
import { logger } from "./log.ts";

const log = logger("http");

export interface Address {
  /** Empty for every interface. */
  readonly hostname: string;
  readonly port: number;
}

/** Reads `host:port`, `:port` or `[v6]:port`. `setting` names the flag or variable in the error. */
export function parseAddress(text: string, setting: string): Address {
  const [, v6, host, port] = /^(?:\[([\da-fA-F:.]+)\]|([\w.-]*)):(\d{1,5})$/.exec(text) ?? [];
  if (port === undefined || Number(port) > 65535) {
    throw new UserError(`${setting} must be host:port or :port, not ${JSON.stringify(text)}.`);
  }
  return { hostname: v6 ?? host ?? "", port: Number(port) };
}

/** As `parseAddress`, where `0` turns the listener off. */
export function parseBindAddress(text: string, setting: string): Address | undefined {
  return text === "0" ? undefined : parseAddress(text, setting);
}

export function formatAddress({ hostname, port }: Address): string {
  return hostname.includes(":") ? `[${hostname}]:${port}` : `${hostname}:${port}`;
}

/** Why an address could not be bound, and which setting changes it. */
export function cannotListen(address: Address, setting: string, error: unknown): UserError {
  const text = messageOf(error);
  const cause = /EADDRINUSE|already in use/i.test(text) ? "the port is in use" : text;
  return new UserError(
    `Cannot listen on ${formatAddress(address)} (${cause}); choose another with ${setting}.`,
  );
}

export interface HttpServer extends AsyncDisposable {
  readonly port: number;
}

/** Serves until disposed. Disposal also ends open responses, such as event streams. */
export function serveHttp(
  address: Address,
  setting: string,
  handler: Deno.ServeHandler<Deno.NetAddr>,
): HttpServer {
  const stop = new AbortController();
  try {
    const server = Deno.serve({
      hostname: address.hostname || everyInterface(),
      port: address.port,
      signal: stop.signal,
      onListen() {},
      onError(error) {
        log.error("request failed", { error });
        return new Response("internal error\n", { status: 500 });
      },
    }, handler);
    return {
      port: server.addr.port,
      [Symbol.asyncDispose]() {
        stop.abort();
        return server.finished;
      },
    };
  } catch (error) {
    throw cannotListen(address, setting, error);
  }
}

/** `::` takes IPv4 too, but cannot be bound on a host without IPv6. */
function everyInterface(): string {
  try {
    Deno.listen({ hostname: "::1", port: 0 }).close();
    return "::";
  } catch {
    return "0.0.0.0";
  }
}
