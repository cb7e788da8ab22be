/** Tokens from outside: single sign-on providers, and the cluster's own service accounts. */
import { createLocalJWKSet } from "jose/jwks/local";
import { jwtVerify } from "jose/jwt/verify";
import type { JSONWebKeySet } from "jose";
import { type Clock, MINUTE, SECOND } from "../../base/clock.ts";
import { ensure } from "../../base/collections.ts";
import { messageOf } from "../../base/errors.ts";
import { logger } from "../../base/log.ts";
import { NEVER, Scope, unlessAborted } from "../../base/signal.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import type { Kube } from "../../kube/client.ts";
import type { Authentication, Claims, Provider } from "../config/config.ts";
import { discoverCluster, discoverProvider, type Published } from "./discovery.ts";
import { TokenError } from "./request.ts";

const ALGORITHMS = ["RS", "PS", "ES"].flatMap((kind) => [256, 384, 512].map((bits) => kind + bits));
/** Keys are fetched again at this age, and for an unknown key after the shorter pause. */
const FRESH = 10 * MINUTE;
const PAUSE = SECOND;
const FETCH_TIMEOUT = 10 * SECOND;
/** For an issuer whose clock is ahead. Expiry gets none. */
const LEEWAY = 5 * MINUTE;

const log = logger("oidc");

export interface Issuer {
  readonly source: "provider" | "cluster";
  /** Answers the username. */
  verify(token: string, signal: AbortSignal): Promise<string>;
}

interface Keys {
  readonly issuer: string;
  readonly lookUp: ReturnType<typeof createLocalJWKSet>;
}

/** One issuer's keys. The last ones fetched stay in use while it cannot be reached. */
class KeySource {
  #keys: Keys | undefined;
  #failure: unknown;
  #askedAt = -Infinity;
  #fetching: Promise<void> | undefined;

  constructor(
    readonly name: string,
    readonly discover: (signal: AbortSignal) => Promise<Published>,
    readonly clock: Clock,
  ) {}

  /** With `renew`, for a token that the known keys do not verify. */
  async keys(renew: boolean, signal: AbortSignal): Promise<Keys> {
    const age = this.clock.monotonic() - this.#askedAt;
    const needed = renew || !this.#keys;
    if (age >= (needed || this.#failure ? PAUSE : FRESH)) this.#fetching ??= this.#fetch();
    // Nobody waits for an issuer that is known to be down, unless there is no other way.
    if (this.#fetching && (needed || !this.#failure)) {
      await unlessAborted(this.#fetching, signal);
      signal.throwIfAborted();
    }
    if (this.#keys && !(renew && this.#failure)) return this.#keys;
    throw new GrpcError(
      Code.UNAVAILABLE,
      `oidc: cannot get the keys of ${this.name}; the controller's log says why`,
    );
  }

  /** Callers share it, so no one caller's signal may end it. */
  async #fetch(): Promise<void> {
    using scope = new Scope(NEVER, FETCH_TIMEOUT, this.clock);
    try {
      const { issuer, keySet } = await this.discover(scope.signal);
      this.#keys = { issuer, lookUp: createLocalJWKSet(keySet as JSONWebKeySet) };
      this.#failure = undefined;
    } catch (error) {
      if (!this.#failure) log.warn("cannot get an issuer's keys", { issuer: this.name, error });
      this.#failure = error;
    }
    this.#askedAt = this.clock.monotonic();
    this.#fetching = undefined;
  }
}

export class Issuers {
  /** By what they were fetched with, so that they outlive an unrelated change of settings. */
  readonly #sources = new Map<string, KeySource>();
  readonly #cluster: KeySource;

  constructor(readonly kube: Kube) {
    this.#cluster = new KeySource("the cluster", (s) => discoverCluster(kube, s), kube.clock);
  }

  /** The trusted issuer with this URL, if there is one. */
  async find(
    url: string,
    { jwt, k8s }: Authentication,
    signal: AbortSignal,
  ): Promise<Issuer | undefined> {
    const provider = jwt.find((provider) => provider.url === url);
    if (provider) return this.#issuer("provider", this.#sourceOf(provider), provider);
    if (!k8s.enabled || (await this.#cluster.keys(false, signal)).issuer !== url) return undefined;
    const usernameOf = ({ sub }: Claims): string => k8s.prefix + sub;
    return this.#issuer("cluster", this.#cluster, { audiences: k8s.audiences, usernameOf });
  }

  #sourceOf(provider: Provider): KeySource {
    const { url, discoveryURL, certificateAuthority } = provider;
    return ensure(
      this.#sources,
      JSON.stringify([url, discoveryURL, certificateAuthority]),
      () => new KeySource(url, (signal) => discoverProvider(provider, signal), this.kube.clock),
    );
  }

  #issuer(
    source: Issuer["source"],
    keySource: KeySource,
    { audiences, usernameOf }: Pick<Provider, "audiences" | "usernameOf">,
  ): Issuer {
    const attempt = async (token: string, renew: boolean, signal: AbortSignal): Promise<Claims> => {
      const keys = await keySource.keys(renew, signal);
      return await verifyWith(keys, token, audiences, this.kube.clock.now());
    };
    return {
      source,
      async verify(token, signal) {
        try {
          return usernameOf(
            await attempt(token, false, signal).catch((error) => {
              if (!WRONG_KEY.includes(error?.code)) throw error;
              return attempt(token, true, signal);
            }),
          );
        } catch (error) {
          if (error instanceof GrpcError || signal.aborted) throw error;
          throw new TokenError(`oidc: verify token: ${messageOf(error)}`);
        }
      },
    };
  }
}

const WRONG_KEY = ["ERR_JWKS_NO_MATCHING_KEY", "ERR_JWS_SIGNATURE_VERIFICATION_FAILED"];

async function verifyWith(
  { issuer, lookUp }: Keys,
  token: string,
  audiences: readonly string[],
  now: number,
): Promise<Claims> {
  const options = {
    issuer,
    audience: [...audiences],
    algorithms: ALGORITHMS,
    requiredClaims: ["exp"],
    currentDate: new Date(now),
    clockTolerance: LEEWAY / SECOND,
  };
  try {
    return (await jwtVerify(token, lookUp, options)).payload;
  } catch (error) {
    // A token that names no key may be from any of several.
    if ((error as { code?: string }).code !== "ERR_JWKS_MULTIPLE_MATCHING_KEYS") throw error;
    const keys = await Array.fromAsync(error as AsyncIterable<CryptoKey>);
    const results = keys.map((key) => jwtVerify(token, key, options));
    return (await Promise.any(results).catch(({ errors }) => Promise.reject(errors[0]))).payload;
  }
}
