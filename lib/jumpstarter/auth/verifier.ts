/** From a token to what it proves. A token's signature is checked once, and remembered. */
import { type Clock, MINUTE } from "../../base/clock.ts";
import { formatTime } from "../../base/time.ts";
import type { Kube } from "../../kube/client.ts";
import type { Authentication } from "../config/config.ts";
import type { Settings } from "../config/mod.ts";
import type { Keyring } from "./keyring.ts";
import type { Issuers } from "./oidc.ts";
import { TokenError } from "./request.ts";
import { INTERNAL_ISSUER, isSignedBy, readToken, type TokenInfo } from "./tokens.ts";

export type Proof =
  & TokenInfo
  & (
    | { readonly source: "internal"; readonly username?: undefined }
    | { readonly source: "provider" | "cluster"; readonly username: string }
  );

interface Memory {
  readonly proof: Proof;
  /** The settings that it was verified under. */
  readonly under: Authentication;
  readonly until: number;
}

const REMEMBERED = 50_000;
/** A provider may withdraw a key, so its tokens are checked again this often. */
const RECHECK = 5 * MINUTE;

export class Verifier {
  readonly #memory = new Map<string, Memory>();
  #issuers: Promise<Issuers> | undefined;

  constructor(
    readonly kube: Kube,
    readonly clock: Clock,
    readonly settings: Settings,
    readonly keyring: Keyring,
  ) {}

  async verify(token: string, signal: AbortSignal): Promise<Proof> {
    const now = this.clock.now();
    const under = this.settings.current.authentication;
    let memory = this.#memory.get(token);
    if (memory?.under !== under || memory.until <= now) {
      this.#memory.delete(token);
      const proof = await this.#prove(token, under, signal);
      memory = { proof, under, until: proof.source === "internal" ? Infinity : now + RECHECK };
      this.#remember(token, memory);
    }
    checkExpiry(memory.proof, now);
    return memory.proof;
  }

  /** Throws unless whoever signed the token is still trusted. */
  checkSigner({ source, keyId, issuer }: Proof): void {
    const { jwt, k8s } = this.settings.current.authentication;
    const trusted = {
      internal: () => this.keyring.find(keyId) !== undefined,
      provider: () => jwt.some(({ url }) => url === issuer),
      cluster: () => k8s.enabled,
    };
    if (!trusted[source]()) throw unknownSigner();
  }

  async #prove(token: string, under: Authentication, signal: AbortSignal): Promise<Proof> {
    const info = readToken(token);
    if (info?.issuer === INTERNAL_ISSUER) {
      const key = this.keyring.find(info.keyId);
      if (!key || !await isSignedBy(key, token)) throw unknownSigner();
      return { ...info, source: "internal" };
    }
    if (info && (under.jwt.length > 0 || under.k8s.enabled)) {
      this.#issuers ??= import("./oidc.ts").then(({ Issuers }) => new Issuers(this.kube));
      const issuer = await (await this.#issuers).find(info.issuer, under, signal);
      if (issuer) {
        checkExpiry(info, this.clock.now());
        return { ...info, source: issuer.source, username: await issuer.verify(token, signal) };
      }
    }
    throw new TokenError("failed to authenticate token: it is from no issuer that this lab trusts");
  }

  #remember(token: string, memory: Memory): void {
    this.#memory.set(token, memory);
    if (this.#memory.size <= REMEMBERED) return;
    const [oldest = ""] = this.#memory.keys();
    this.#memory.delete(oldest);
  }
}

function unknownSigner(): TokenError {
  return new TokenError(
    "oidc: verify token: it is not signed with a key that this lab accepts; ask for a new one",
  );
}

/** jmp looks for these words, and then refreshes its token or logs in again. */
function checkExpiry({ expiresAt }: TokenInfo, now: number): void {
  if (expiresAt > now) return;
  const since = formatTime(Math.max(0, expiresAt));
  throw new TokenError(`oidc: verify token: token is expired (since ${since})`);
}
