/** Certificates, on @peculiar/x509: ECDSA P-256 keys, all in PEM. Costly to load. */
import "reflect-metadata";
import * as x509 from "@peculiar/x509";
import { isIP } from "node:net";
import { DAY, HOUR } from "./clock.ts";

export interface KeyPair {
  readonly cert: string;
  /** PKCS #8. */
  readonly key: string;
}

export interface Validity {
  readonly notBefore: number;
  readonly notAfter: number;
}

export interface CertificateRequest extends Partial<Validity> {
  readonly usage: "server" | "client";
  /** Host names and IP addresses. */
  readonly names?: readonly string[];
  /** A Kubernetes client's user. */
  readonly commonName?: string;
  /** A Kubernetes client's groups. */
  readonly organizations?: readonly string[];
}

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

/** A self-signed authority, by default for ten years. */
export async function createAuthority(
  commonName: string,
  validity: Partial<Validity> = {},
): Promise<KeyPair> {
  const keys = await generateKeys();
  const { keyCertSign, cRLSign, digitalSignature } = x509.KeyUsageFlags;
  const cert = await x509.X509CertificateGenerator.createSelfSigned({
    ...datesOf(validity, 3650 * DAY),
    name: [{ CN: [commonName] }],
    keys,
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(keyCertSign | cRLSign | digitalSignature, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return await toPem(cert, keys);
}

/** A new key and its certificate, by default for a year. The authority is one of our own. */
export async function issueCertificate(
  authority: KeyPair,
  request: CertificateRequest,
): Promise<KeyPair> {
  const { usage, names = [], commonName = `rollcall ${usage}`, organizations = [] } = request;
  const issuer = new x509.X509Certificate(authority.cert);
  const issuerKey = x509.PemConverter.decodeFirst(authority.key);
  const keys = await generateKeys();
  const altNames = names.map((value) => ({ type: isIP(value) ? "ip" : "dns", value } as const));
  const cert = await x509.X509CertificateGenerator.create({
    ...datesOf(request, 365 * DAY),
    subject: [...organizations.map((name) => ({ O: [name] })), { CN: [commonName] }],
    issuer: issuer.subjectName,
    publicKey: keys.publicKey,
    signingKey: await crypto.subtle.importKey("pkcs8", issuerKey, ALGORITHM, false, ["sign"]),
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage[`${usage}Auth`]]),
      await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey),
      ...altNames.length > 0 ? [new x509.SubjectAlternativeNameExtension(altNames)] : [],
    ],
  });
  return await toPem(cert, keys);
}

/** The host names, addresses and validity of a PEM's first certificate. Throws if it has none. */
export function readCertificate(pem: string): Validity & { readonly names: readonly string[] } {
  const cert = new x509.X509Certificate(pem);
  const altNames = cert.getExtension(x509.SubjectAlternativeNameExtension)?.names.items ?? [];
  return {
    names: altNames.filter(({ type }) => type === "dns" || type === "ip").map(({ value }) => value),
    notBefore: cert.notBefore.getTime(),
    notAfter: cert.notAfter.getTime(),
  };
}

function generateKeys(): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
}

/** Starts an hour ago, for peers whose clocks are behind. */
function datesOf(validity: Partial<Validity>, lifetime: number): Record<keyof Validity, Date> {
  const { notBefore = Date.now() - HOUR, notAfter = Date.now() + lifetime } = validity;
  return { notBefore: new Date(notBefore), notAfter: new Date(notAfter) };
}

async function toPem(cert: x509.X509Certificate, keys: CryptoKeyPair): Promise<KeyPair> {
  const key = await crypto.subtle.exportKey("pkcs8", keys.privateKey);
  return {
    cert: `${cert.toString("pem")}\n`,
    key: `${x509.PemConverter.encode(key, "PRIVATE KEY")}\n`,
  };
}
