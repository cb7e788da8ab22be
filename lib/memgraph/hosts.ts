/** Where a coordinator's Bolt port is dialled. */
import { UserError } from "../base/errors.ts";
import { type Address, parseAddress } from "../base/listen.ts";
import { PORTS } from "./model/names.ts";

export const HOSTS_VARIABLE = "ROLLCALL_MEMGRAPH_HOSTS";

/** Throws for a host that cannot be reached. */
export type Locate = (host: string) => Address;

/**
 * Reads `HOST=address:port` pairs, for an operator outside the cluster. With any given, no other
 * host is dialled: cluster names mean nothing out there, and must not reach a foreign resolver.
 */
export function parseHosts(text: string | undefined): Locate {
  if (text === undefined) return (hostname) => ({ hostname, port: PORTS.bolt });
  const addresses = new Map(text.split(/[\s,]+/).filter(Boolean).map(parseEntry));
  return (host) => {
    const address = addresses.get(host);
    if (!address) throw new Error(`${HOSTS_VARIABLE} does not list ${host}`);
    return address;
  };
}

function parseEntry(entry: string): [host: string, address: Address] {
  const [, host, target] = /^([\w.-]+)=([^:].*)$/.exec(entry) ?? [];
  if (host && target) return [host, parseAddress(target, `An address in ${HOSTS_VARIABLE}`)];
  throw new UserError(
    `${HOSTS_VARIABLE} must list HOST=address:port pairs, not ${JSON.stringify(entry)}.`,
  );
}
