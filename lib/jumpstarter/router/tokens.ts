/** Router tokens: what Dial hands to both ends of a tunnel. */
import { errors, jwtVerify, SignJWT } from "jose";
import { MINUTE, SECOND } from "../../base/clock.ts";
import { Code, GrpcError } from "../../grpc/status.ts";

const ISSUER = "https://jumpstarter.dev/stream";
const AUDIENCE = "https://jumpstarter.dev/router";

/** How long a ticket can be used to open its tunnel, which then outlives it. */
export const TICKET_LIFETIME = 30 * MINUTE;
/** How far the clock of a router can be behind that of the controller. */
export const CLOCK_SKEW = MINUTE;

/** The right to one tunnel, for as long as the holder has the lease. */
export interface Ticket {
  /** The two calls that name the same stream are joined. */
  readonly stream: string;
  readonly namespace: string;
  readonly lease: string;
  readonly leaseUid: string;
  /** The name of the Client that dialled. */
  readonly holder: string;
  /** In milliseconds since the epoch. */
  readonly issuedAt: number;
}

/** One ticket always gives the same token, so replicas can pass on tickets in place of tokens. */
export function signTicket(key: Uint8Array, ticket: Ticket): Promise<string> {
  const { stream, namespace, lease, leaseUid, holder, issuedAt } = ticket;
  return new SignJWT({
    iss: ISSUER,
    aud: [AUDIENCE],
    sub: stream,
    iat: issuedAt / SECOND,
    nbf: Math.floor(issuedAt / SECOND),
    exp: Math.ceil((issuedAt + TICKET_LIFETIME) / SECOND),
    namespace,
    lease,
    leaseUid,
    holder,
  }).setProtectedHeader({ alg: "HS256", typ: "JWT" }).sign(key);
}

/** Throws UNAUTHENTICATED unless the token is a ticket, signed with the key and valid now. */
export async function verifyTicket(key: Uint8Array, token: string, now: number): Promise<Ticket> {
  const { payload } = await jwtVerify(token, key, {
    algorithms: ["HS256", "HS384", "HS512"],
    issuer: ISSUER,
    audience: AUDIENCE,
    requiredClaims: ["exp", "iat"],
    currentDate: new Date(now),
    clockTolerance: CLOCK_SKEW / SECOND,
  }).catch((error) => {
    throw refusal(error instanceof errors.JWTExpired ? "is expired" : "is not valid");
  });
  const issuedAt = Math.round(Number(payload.iat) * SECOND);
  if (now >= issuedAt + TICKET_LIFETIME) throw refusal("is expired");
  if (issuedAt > now + CLOCK_SKEW) throw refusal("is not valid");
  const claim = (name: string): string => {
    const value = payload[name];
    if (typeof value !== "string" || value === "") throw refusal("names no lease");
    return value;
  };
  return {
    stream: claim("sub"),
    namespace: claim("namespace"),
    lease: claim("lease"),
    leaseUid: claim("leaseUid"),
    holder: claim("holder"),
    issuedAt,
  };
}

function refusal(fault: string): GrpcError {
  return new GrpcError(Code.UNAUTHENTICATED, `the router token ${fault}`);
}
