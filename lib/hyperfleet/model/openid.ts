/** OIDC discovery as values: when it is needed, what to ask for, and what an answer must hold. */
import type { HyperFleetConfigSpec } from "../../gen/hyperfleet.ts";
import { isRecord } from "../../kube/patch.ts";

type Cause =
  | "address-refused"
  | "dns"
  | "connection"
  | "tls"
  | "timeout"
  | "redirect"
  | "http-status"
  | "bad-document"
  | "issuer-mismatch";

/** Holds the class of a failure and nothing that the issuer, DNS or the socket said. */
export class DiscoveryError extends Error {
  override name = "DiscoveryError";

  constructor(readonly reason: Cause, readonly code?: number) {
    super(reason);
  }
}

const LONGEST_URL = 2048;

/** The issuer whose keys must be discovered, if there is one. */
export function issuerToDiscover({ api: { auth } }: HyperFleetConfigSpec): string | undefined {
  return auth.enabled && !auth.jwkCertSecretRef ? auth.issuer : undefined;
}

export function documentUrl(issuer: string): URL {
  const url = URL.parse(`${withoutSlash(issuer)}/.well-known/openid-configuration`);
  // The API server's parser accepts host names that cannot exist.
  if (!url) throw new DiscoveryError("dns");
  return url;
}

export function readJwksUri(body: string, issuer: string): string {
  const document = parseJson(body);
  if (!isRecord(document) || typeof document.issuer !== "string") {
    throw new DiscoveryError("bad-document");
  }
  if (withoutSlash(document.issuer) !== withoutSlash(issuer)) {
    throw new DiscoveryError("issuer-mismatch");
  }
  if (!isKeysUrl(document.jwks_uri)) throw new DiscoveryError("bad-document");
  return document.jwks_uri;
}

/** Stricter than `URL` alone, which repairs text that the API would refuse to start with. */
export function isKeysUrl(value: unknown): value is string {
  return typeof value === "string" && value.length <= LONGEST_URL &&
    /^https:\/\/(?!\/)[^\s\p{Cc}\\]+$/iu.test(value) && URL.canParse(value);
}

function withoutSlash(url: string): string {
  return url.replace(/\/$/, "");
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
