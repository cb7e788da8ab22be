/** Whether a proof lets its bearer act as a Client or Exporter. */
import { memoize } from "../../base/collections.ts";
import type { Secret } from "../../gen/builtin.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import type { Cache } from "../../runtime/mod.ts";
import type { Settings } from "../config/mod.ts";
import type { Lab } from "../lab.ts";
import { tokenIn } from "./credentials.ts";
import { secretNameOf } from "./expiry.ts";
import { membersOf } from "./members.ts";
import { describeTarget, type Target, TokenError } from "./request.ts";
import { type Member, readToken, subjectOf } from "./tokens.ts";
import type { Proof } from "./verifier.ts";

/** The series that a Secret admits: any (undefined), one, or none (null). */
const seriesIn = memoize((secret: Secret): { readonly series?: string | null } => {
  const stored = readToken(tokenIn(secret));
  return { series: stored ? stored.series : null };
});

/** An object that is not there. The wording is the API server's. */
export class MissingError extends TokenError {
  constructor(target: Target) {
    const resource = `${target.kind.toLowerCase()}s.jumpstarter.dev`;
    super(`${describeTarget(target)}: ${resource} "${target.name.slice(0, 253)}" not found`);
  }
}

export function denied(target: Target): GrpcError {
  return new GrpcError(Code.PERMISSION_DENIED, `permission denied for ${describeTarget(target)}`);
}

export class Access {
  constructor(readonly lab: Lab, readonly settings: Settings, readonly secrets: Cache<Secret>) {}

  /** The member, if the caches are enough to let the bearer in. */
  cached(proof: Proof, target: Target): Member | undefined {
    const member = membersOf(this.lab, target.kind).get(target.name);
    if (!member || !this.#names(proof, member)) return undefined;
    if (proof.source !== "internal") return member;
    const secret = this.secrets.get(secretNameOf(member));
    return secret && !isRevoked(proof, member, secret) ? member : undefined;
  }

  /** The member, or the refusal, on fresh data. */
  async live(proof: Proof, target: Target, signal: AbortSignal): Promise<Member> {
    const member = await membersOf(this.lab, target.kind).refresh(target.name, signal);
    if (!member) throw new MissingError(target);
    if (!this.#names(proof, member)) throw denied(target);
    if (proof.source !== "internal") return member;
    if (isRevoked(proof, member, await this.secrets.refresh(secretNameOf(member), signal))) {
      throw new TokenError("oidc: verify token: it was revoked by a rotation; use the new one");
    }
    return member;
  }

  /** No provider can speak for an internal subject, and no internal token for another object. */
  #names({ username, subject }: Proof, member: Member): boolean {
    const { prefix } = this.settings.current.authentication.internal;
    const given = member.spec?.username;
    const kind = member.kind.toLowerCase();
    if (username !== undefined) return username === given && !given.startsWith(`${prefix}${kind}:`);
    if (subject === subjectOf(member)) return true;
    const [subjectKind, , name] = subject.split(":");
    return given === prefix + subject && subjectKind === kind && name === member.metadata.name;
  }
}

function isRevoked(proof: Proof, member: Member, secret: Secret | undefined): boolean {
  const series = secret ? seriesIn(secret).series : null;
  // Until its first credential is stored, a member that has moved here lives on its old token.
  if (series === null) return !!member.status?.credential?.name;
  return series !== undefined && series !== proof.series;
}
