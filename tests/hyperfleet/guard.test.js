/** The address check, as a pure function: nothing here opens a connection. */
import assert from "node:assert/strict";
import { mayDial, parseRange } from "../../lib/hyperfleet/model/guard.ts";

/** The public address below, both ends of a refused range, and the public address above. */
const IPV4 = [
  [undefined, "0.0.0.0", "0.255.255.255", "1.0.0.0"],
  ["9.255.255.255", "10.0.0.0", "10.255.255.255", "11.0.0.0"],
  ["100.63.255.255", "100.64.0.0", "100.127.255.255", "100.128.0.0"],
  ["126.255.255.255", "127.0.0.0", "127.255.255.255", "128.0.0.0"],
  ["169.253.255.255", "169.254.0.0", "169.254.255.255", "169.255.0.0"],
  ["172.15.255.255", "172.16.0.0", "172.31.255.255", "172.32.0.0"],
  ["191.255.255.255", "192.0.0.0", "192.0.0.255", "192.0.1.0"],
  ["192.0.1.255", "192.0.2.0", "192.0.2.255", "192.0.3.0"],
  ["192.88.98.255", "192.88.99.0", "192.88.99.255", "192.88.100.0"],
  ["192.167.255.255", "192.168.0.0", "192.168.255.255", "192.169.0.0"],
  ["198.17.255.255", "198.18.0.0", "198.19.255.255", "198.20.0.0"],
  ["198.51.99.255", "198.51.100.0", "198.51.100.255", "198.51.101.0"],
  ["203.0.112.255", "203.0.113.0", "203.0.113.255", "203.0.114.0"],
  ["223.255.255.255", "224.0.0.0", "239.255.255.255", undefined],
  [undefined, "240.0.0.0", "255.255.255.255", undefined],
];

const last = (head) => [...head.split(":"), ...Array(8).fill("ffff")].slice(0, 8).join(":");

const IPV6 = [
  [undefined, "::", last("1fff"), "2000::"],
  [last("2000"), "2001::", last("2001:1ff"), "2001:200::"],
  [last("2001:db7"), "2001:db8::", last("2001:db8"), "2001:db9::"],
  [last("2001"), "2002::", last("2002"), "2003::"],
  [last("3ffe"), "3fff::", last("3fff:fff"), "3fff:1000::"],
  [last("3fff"), "4000::", last("ffff"), undefined],
];

/** An IPv4 address, mapped and behind NAT64, each dotted and in hexadecimal. */
function forms(address) {
  const [a, b, c, d] = address.split(".").map(Number);
  const hex = `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`;
  return [address, ...["::ffff:", "64:ff9b::"].flatMap((head) => [head + address, head + hex])];
}

for (const [rows, spell] of [[IPV4, forms], [IPV6, (address) => [address]]]) {
  for (const [below, first, end, above] of rows) {
    Deno.test(`the guard refuses ${first} to ${end}, and passes the public neighbours`, () => {
      assert.deepEqual([first, end].flatMap(spell).filter((text) => mayDial(text)), []);
      const neighbours = [below, above].filter(Boolean).flatMap(spell);
      assert.deepEqual(neighbours.filter((text) => !mayDial(text)), []);
    });
  }
}

Deno.test("the guard refuses local IPv6, and whatever is not plainly an address", () => {
  const local = ["::1", "fc00::1", "fe80::1", "ff02::1", "64:ff9b:1::1.0.0.0", "::1.0.0.0"];
  const odd = ["", "issuer.test", "1.0.0", "01.0.0.0", "0x1.0.0.0", "16777216", "256.0.0.0"];
  const decorated = ["2003::1%eth0", "[2003::1]", " 1.0.0.0", "1.0.0.0/8", "::ffff:01.0.0.0"];
  assert.deepEqual([...local, ...odd, ...decorated].filter((text) => mayDial(text)), []);
});

Deno.test("an allowed range opens its own addresses and no others", () => {
  const allowed = ["10.20.0.0/16", "192.168.1.7", "fd12::/64"].map(parseRange);
  const inside = [...forms("10.20.0.0"), "10.20.255.255", "192.168.1.7", "fd12::9", "1.0.0.0"];
  const outside = [...forms("10.21.0.0"), "10.19.255.255", "192.168.1.8", "fd12:0:0:1::"];
  assert.deepEqual([...inside, ...outside].filter((text) => mayDial(text, allowed)), inside);
});

Deno.test("link-local addresses stay refused when everything is allowed", () => {
  const allowed = ["0.0.0.0/0", "::/0"].map(parseRange);
  const linkLocal = [...forms("169.254.0.0"), ...forms("169.254.255.255"), "fe80::", last("febf")];
  assert.deepEqual([...linkLocal, "fd12::1"].filter((text) => mayDial(text, allowed)), ["fd12::1"]);
});

Deno.test("parseRange() refuses what is not a range", () => {
  const texts = ["", "10.0.0.0/33", "::/129", "10/8", "10.0.0.0/", "10.0.0.0/-1", "lab.test/8"];
  assert.deepEqual(texts.filter(parseRange), []);
});
