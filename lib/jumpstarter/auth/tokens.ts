/** Internal tokens. Pure. */
import { decodeProtectedHeader } from "jose/decode/protected_header";
import { compactVerify } from "jose/jws/compact/verify";
import { decodeJwt } from "jose/jwt/decode";
import { SignJWT } from "jose/jwt/sign";
import { SECOND } from "../../base/clock.ts";
import type { Client, Exporter } from "../../gen/jumpstarter.ts";
import type { SigningKey } from "./derive.ts";

/** Fixed text, whatever the deployment; nothing listens there. */
export const INTERNAL_ISSUER = "https://localhost:8085";
const AUDIENCE = "jumpstarter";

const MIGRATED_NAMESPACE = "jumpstarter.dev/migrated-namespace";
const MIGRATED_UID = "jumpstarter.dev/migrated-uid";

export type Member = Client | Exporter;

export function subjectOf({ kind, metadata }: Member): string {
  const namespace = metadata.annotations?.[MIGRATED_NAMESPACE] || metadata.namespace;
  const uid = metadata.annotations?.[MIGRATED_UID] || metadata.uid;
  return `${kind.toLowerCase()}:${namespace}:${metadata.name}:${uid}`;
}

/** What a token says of itself. */
export interface TokenInfo {
  readonly issuer: string;
  readonly keyId?: string;
  readonly subject: string;
  /** Infinite if it has no expiry. */
  readonly expiresAt: number;
  /**
   * Set afresh by each rotation, and kept by any other reissue. Once the stored token has one,
   * tokens without that same one are revoked.
   */
  readonly series?: string;
}

/** Reads a JWT without verifying it. Undefined for anything else. */
export function readToken(token: string): TokenInfo | undefined {
  try {
    const { iss, sub, exp, series } = decodeJwt(token);
    const { kid } = decodeProtectedHeader(token);
    return {
      issuer: String(iss),
      keyId: kid,
      subject: String(sub),
      expiresAt: typeof exp === "number" ? exp * SECOND : Infinity,
      series: typeof series === "string" ? series : undefined,
    };
  } catch {
    return undefined;
  }
}

export function signToken(
  key: SigningKey,
  { subject, expiresAt, series }: Pick<TokenInfo, "subject" | "expiresAt" | "series">,
  now: number,
): Promise<string> {
  return new SignJWT({ series })
    .setProtectedHeader({ alg: "ES256", typ: "JWT", kid: key.id })
    .setIssuer(INTERNAL_ISSUER)
    .setSubject(subject)
    .setAudience([AUDIENCE])
    .setIssuedAt(Math.floor(now / SECOND))
    .setExpirationTime(Math.ceil(expiresAt / SECOND))
    .setJti(crypto.randomUUID())
    .sign(key.private);
}

/** Checks signature, issuer and audience. Expiry is for the caller, who may remember the rest. */
export async function isSignedBy(key: SigningKey, token: string): Promise<boolean> {
  try {
    await compactVerify(token, key.public, { algorithms: ["ES256"] });
    const { iss, aud } = decodeJwt(token);
    return iss === INTERNAL_ISSUER && [aud].flat().includes(AUDIENCE);
  } catch {
    return false;
  }
}
