/** Which addresses discovery may dial. Whoever edits the resource chooses the URL. */
import ipaddr from "ipaddr.js";

type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Range = readonly [network: Address, bits: number];

/** No setting opens these: clouds hand out their nodes' credentials there. */
const LINK_LOCAL = ranges("169.254.0.0/16", "fe80::/10");
const HOLDS_IPV4 = ranges("::ffff:0:0/96", "64:ff9b::/96");
const UNICAST = ranges("0.0.0.0/0", "2000::/3");
const SPECIAL = ranges(
  "0.0.0.0/8",
  "10.0.0.0/8",
  "100.64.0.0/10",
  "127.0.0.0/8",
  "172.16.0.0/12",
  "192.0.0.0/24",
  "192.0.2.0/24",
  "192.88.99.0/24",
  "192.168.0.0/16",
  "198.18.0.0/15",
  "198.51.100.0/24",
  "203.0.113.0/24",
  "224.0.0.0/4",
  "240.0.0.0/4",
  "2001::/23",
  "2001:db8::/32",
  "2002::/16",
  "3fff::/20",
);

/** True for a public address, and for one in a range that the administrator allows. */
export function mayDial(text: string, allowed: readonly Range[] = []): boolean {
  const given = parseAddress(text);
  if (!given) return false;
  const address = within(given, HOLDS_IPV4)
    ? ipaddr.fromByteArray(given.toByteArray().slice(12))
    : given;
  if (within(address, LINK_LOCAL)) return false;
  return within(address, allowed) || (within(address, UNICAST) && !within(address, SPECIAL));
}

/** Reads `address/bits`, or one address. Undefined for anything else. */
export function parseRange(text: string): Range | undefined {
  const [, network = "", bits] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const address = parseAddress(network);
  if (!address) return undefined;
  const width = address.toByteArray().length * 8;
  const length = Number(bits ?? width);
  return length <= width ? [address, length] : undefined;
}

export function isLinkLocal([network, bits]: Range): boolean {
  return within(network, LINK_LOCAL.filter(([, width]) => width <= bits));
}

/** Takes only spellings that every parser reads alike: no octal, no zone, no `::1.2.3.4`. */
function parseAddress(text: string): Address | undefined {
  const dotted = /[^:]*\.[^:]*$/.exec(text)?.[0];
  if (dotted && (!ipaddr.IPv4.isValidFourPartDecimal(dotted) || text === `::${dotted}`)) return;
  if (text === dotted) return ipaddr.IPv4.parse(text);
  return !text.includes("%") && ipaddr.IPv6.isValid(text) ? ipaddr.IPv6.parse(text) : undefined;
}

function within(address: Address, ranges: readonly Range[]): boolean {
  return ranges.some(([network, bits]) =>
    network.kind() === address.kind() && address.match(network, bits)
  );
}

function ranges(...texts: string[]): Range[] {
  return texts.map((text) => ipaddr.parseCIDR(text));
}
