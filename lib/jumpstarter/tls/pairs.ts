/** Judging certificates and their keys. Pure. */
import { createPrivateKey, createPublicKey, X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import { UserError } from "../../base/errors.ts";
import type { KeyPair } from "../../base/pki.ts";

/** The host of a public `host:port`. `setting` names the variable in the error. */
export function hostOf(endpoint: string, setting: string): string {
  const [, v6, host] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d{1,5})?$/i.exec(endpoint) ?? [];
  const found = v6 ?? host;
  if (found) return found.toLowerCase();
  throw new UserError(
    `${setting} must be the host:port that users connect to, not ${JSON.stringify(endpoint)}.`,
  );
}

/** The first certificate of a pair; undefined unless it is readable and the key is its own. */
export function certificateOf({ cert, key }: KeyPair): X509Certificate | undefined {
  try {
    const certificate = new X509Certificate(cert);
    const format = { type: "spki", format: "pem" } as const;
    const own = createPublicKey(createPrivateKey(key)).export(format);
    return certificate.publicKey.export(format) === own ? certificate : undefined;
  } catch {
    return undefined;
  }
}

export function covers(certificate: X509Certificate, host: string): boolean {
  return (isIP(host) ? certificate.checkIP(host) : certificate.checkHost(host)) !== undefined;
}

/** When a certificate of our own must be replaced: two thirds through its life, or at once. */
export function renewalTime(pair: KeyPair, authority: KeyPair, hosts: readonly string[]): number {
  const certificate = certificateOf(pair);
  const fits = certificate && pair.cert.endsWith(authority.cert) &&
    hosts.every((host) => covers(certificate, host));
  if (!fits) return -Infinity;
  const [from, to] = [Date.parse(certificate.validFrom), Date.parse(certificate.validTo)];
  return from + (to - from) * 2 / 3;
}
