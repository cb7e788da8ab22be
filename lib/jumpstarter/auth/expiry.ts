/** What a Client's or Exporter's status says of its credential. Pure. */
import { DAY } from "../../base/clock.ts";
import { formatTime } from "../../base/time.ts";
import {
  isTrue,
  normal,
  type Notice,
  type StatusUpdate,
  type Verdict,
  verdict,
  warning,
} from "../../runtime/conditions.ts";
import type { Member } from "./tokens.ts";

export function secretNameOf({ kind, metadata }: Member): string {
  return `${metadata.name}-${kind.toLowerCase()}`;
}

/** An expired token is replaced, so none is ever reported. */
function tokenExpiring(expiresAt: number, now: number): Verdict {
  const left = expiresAt - now;
  const within = [7, 30].find((days) => left <= days * DAY);
  return verdict(
    "TokenExpiring",
    within !== undefined,
    within ? `ExpiresWithin${within}Days` : "Valid",
    `Token expires on ${formatTime(expiresAt)} (${daysLeft(left)} days remaining)`,
  );
}

/** Rounded down, with a whole number of days counting as just begun. */
function daysLeft(left: number): number {
  return Math.max(0, Math.ceil(left / DAY) - 1);
}

export interface CredentialReport {
  readonly update: StatusUpdate<Member>;
  /** When the count of days changes, and in the end when the token runs out. */
  readonly wakeAt: number;
}

export function reportCredential(
  member: Member,
  endpoint: string,
  expiresAt: number,
  now: number,
): CredentialReport {
  const { kind, metadata: { name }, status } = member;
  const noun = kind.toLowerCase();
  const secret = secretNameOf(member);
  const events: Notice[] = status?.credential?.name ? [] : [
    normal("CredentialCreated", `Credential secret created for ${noun}: secret=${secret}`),
  ];
  // The rest of an Exporter's status is another reconciler's, and its generation with it.
  const update = { events, observed: kind === "Client" };
  const fields = { credential: { name: secret }, endpoint };
  if (expiresAt === Infinity) return { update: { ...update, fields }, wakeAt: Infinity };

  const tokenExpiresAt = formatTime(expiresAt);
  const expiring = tokenExpiring(expiresAt, now);
  if (expiring.status === "True" && !isTrue(status, expiring.type)) {
    const message = `Token for ${noun} ${name} is expiring soon: expires=${tokenExpiresAt}`;
    events.push(warning("TokenExpiringSoon", message));
  }
  return {
    update: { ...update, fields: { ...fields, tokenExpiresAt }, conditions: [expiring] },
    wakeAt: expiresAt - daysLeft(expiresAt - now) * DAY,
  };
}
