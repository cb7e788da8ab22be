/** From the bytes of CONTROLLER_KEY to P-256 signing keys. Pure. */
import { Buffer } from "node:buffer";
import { createECDH, createHash, hkdfSync } from "node:crypto";

const ORDER = 0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551n;

/** 40 bytes make the remainder's bias negligible. */
function toScalar(bytes: Uint8Array): bigint {
  return BigInt(`0x${Buffer.from(bytes.subarray(0, 40)).toString("hex")}`) % (ORDER - 1n) + 1n;
}

export function strongScalar(secret: Uint8Array): bigint {
  return toScalar(new Uint8Array(hkdfSync("sha256", secret, "rollcall", "token signing", 40)));
}

const MODULUS = 2n ** 31n - 1n;

/** Go's `math/rand` adds two cells of its state for each result; these mask the first six pairs. */
const MASKS = [
  [0xbfb2f4d968b759c3n, 0x39a00a3a31c025c6n],
  [0x3b7fc3ad0d1cd36bn, 0x7e57a19b735ef03bn],
  [0xf11bfbb3ba3e0841n, 0x74535a96cc7adfd7n],
  [0x031089e87fbab9a7n, 0xe1de048dc78b382en],
  [0x967e3cd0f12b1c5fn, 0xa8de655829aab207n],
  [0xbd640b6140802b1en, 0xfbba1e4a59b0c60cn],
] as const;

/** The Go controller's key. It passes through a 31-bit seed, so it can be found by trying them. */
export function legacyScalar(secret: Uint8Array): bigint {
  const hash = createHash("sha256").update(secret).digest().readBigInt64BE();
  let seed = (hash % MODULUS + MODULUS) % MODULUS || 89482311n;
  const next = (): bigint => seed = seed * 48271n % MODULUS;
  for (let skipped = 0; skipped < 20; skipped++) next();
  const cells = Array.from({ length: 607 }, () => next() << 40n ^ next() << 20n ^ next());
  const cell = (index: number, mask: bigint): bigint => (cells[index] ?? 0n) ^ mask;
  return toScalar(Uint8Array.from(MASKS.flatMap(([low, high], round) => {
    const word = cell(333 - round, low) + cell(606 - round, high);
    return Array.from({ length: 7 }, (_, byte) => Number(word >> BigInt(8 * byte) & 0xffn));
  })));
}

export interface SigningKey {
  /** The `kid` of its tokens. The Go controller's have none. */
  readonly id?: string;
  readonly public: { kty: "EC"; crv: "P-256"; x: string; y: string };
  readonly private: SigningKey["public"] & { d: string };
}

function toKey(scalar: bigint): SigningKey {
  const d = Buffer.from(scalar.toString(16).padStart(64, "0"), "hex");
  const curve = createECDH("prime256v1");
  curve.setPrivateKey(d);
  const point = curve.getPublicKey();
  const [x, y] = [point.toString("base64url", 1, 33), point.toString("base64url", 33)];
  const key = { kty: "EC", crv: "P-256", x, y } as const;
  return { public: key, private: { ...key, d: d.toString("base64url") } };
}

export function legacyKey(secret: Uint8Array): SigningKey {
  return toKey(legacyScalar(secret));
}

export function strongKey(secret: Uint8Array): SigningKey {
  const key = toKey(strongScalar(secret));
  return { ...key, id: createHash("sha256").update(key.public.x).digest("hex").slice(0, 12) };
}
