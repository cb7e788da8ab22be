/** A serving certificate from the lab's own authority. Replicas share both through Secrets. */
import { createHash } from "node:crypto";
import { DAY, HOUR } from "../../base/clock.ts";
import { UserError } from "../../base/errors.ts";
import { logger } from "../../base/log.ts";
import type { KeyPair } from "../../base/pki.ts";
import { Secret } from "../../gen/builtin.ts";
import type { Draft, Labels } from "../../gen/resource.ts";
import { isConflict } from "../../kube/errors.ts";
import type { Cache, Runtime } from "../../runtime/mod.ts";
import type { Source } from "./mod.ts";
import { certificateOf, renewalTime } from "./pairs.ts";
import { secretData, secretText } from "./secrets.ts";

export const AUTHORITY_SECRET = "rollcall-ca";
export const AUTHORITY_NAME = "rollcall lab authority";

/** Every user's saved configuration holds it, so it has to outlive the lab. */
const AUTHORITY_LIFETIME = 20 * 365 * DAY;
const LIFETIME = 365 * DAY;
/** For `kubectl port-forward`. */
const LOOPBACK = ["localhost", "127.0.0.1"];

const log = logger("tls");

export class IssuedCertificate implements Source {
  readonly #hosts: readonly string[];
  /** Named for its hosts, so that processes with different endpoints leave each other alone. */
  readonly #name: string;
  readonly #authorities: Cache<Secret>;
  readonly #certificates: Cache<Secret>;

  constructor(readonly runtime: Runtime, hosts: readonly string[]) {
    this.#hosts = [...new Set([...hosts, ...LOOPBACK])];
    const digest = createHash("sha256").update(this.#hosts.toSorted().join()).digest("hex");
    this.#name = `rollcall-tls-${digest.slice(0, 10)}`;
    const watch = (name: string): Cache<Secret> =>
      runtime.cache(Secret, runtime.namespace, { fieldSelector: `metadata.name=${name}` });
    this.#authorities = watch(AUTHORITY_SECRET);
    this.#certificates = watch(this.#name);
  }

  get triggers(): readonly Cache<Secret>[] {
    return [this.#authorities, this.#certificates];
  }

  async load(signal: AbortSignal): ReturnType<Source["load"]> {
    const { clock } = this.runtime;
    const authority = await this.#authority(signal);
    let stored = this.#certificates.get(this.#name);
    if (renewalTime(pairIn(stored), authority, this.#hosts) <= clock.now()) {
      stored = await this.#issue(stored, signal);
    }
    const pair = pairIn(stored);
    return { pair, authority: authority.cert, wakeAt: renewalTime(pair, authority, this.#hosts) };
  }

  async #authority(signal: AbortSignal): Promise<KeyPair> {
    const stored = this.#authorities.get(AUTHORITY_SECRET) ?? await this.#createAuthority(signal);
    const pair = pairIn(stored);
    const expiry = Date.parse(certificateOf(pair)?.validTo ?? "");
    if (expiry > this.runtime.clock.now()) return pair;
    throw new UserError(
      `Secret ${AUTHORITY_SECRET} holds no valid certificate and key; restore it, or delete it ` +
        "to get a new authority, which every user will have to trust anew.",
    );
  }

  async #createAuthority(signal: AbortSignal): Promise<Secret> {
    const { createAuthority } = await import("../../base/pki.ts");
    const pair = await createAuthority(AUTHORITY_NAME, this.#validity(AUTHORITY_LIFETIME));
    return await create(this.#authorities, AUTHORITY_SECRET, pair, signal);
  }

  async #issue(stored: Secret | undefined, signal: AbortSignal): Promise<Secret> {
    // Another replica may have replaced the authority, and the certificate with it.
    await this.#authorities.refresh(AUTHORITY_SECRET, signal);
    const authority = await this.#authority(signal);
    const { issueCertificate } = await import("../../base/pki.ts");
    const request = { usage: "server", names: this.#hosts, ...this.#validity(LIFETIME) } as const;
    const { cert, key } = await issueCertificate(authority, request);
    // In its insecure mode, jmp trusts the chain that it is shown, which so must reach the root.
    const pair = { cert: cert + authority.cert, key };
    const written = stored
      ? await this.#certificates.patch(stored, { data: dataOf(pair) }, signal)
      : await create(this.#certificates, this.#name, pair, signal);
    log.info("issued a serving certificate", { secret: this.#name, hosts: this.#hosts });
    return written;
  }

  #validity(lifetime: number): { notBefore: number; notAfter: number } {
    const now = this.runtime.clock.now();
    return { notBefore: now - HOUR, notAfter: now + lifetime };
  }
}

function pairIn(secret: Secret | undefined): KeyPair {
  return { cert: secretText(secret, "tls.crt"), key: secretText(secret, "tls.key") };
}

function dataOf({ cert, key }: KeyPair): Labels {
  return secretData({ "tls.crt": cert, "tls.key": key });
}

/** If another replica was first, the cache holds its Secret by the time this throws. */
async function create(
  secrets: Cache<Secret>,
  name: string,
  pair: KeyPair,
  signal: AbortSignal,
): Promise<Secret> {
  const draft: Draft<Secret> = {
    metadata: { name },
    type: "kubernetes.io/tls",
    data: dataOf(pair),
  };
  try {
    return await secrets.create(draft, signal);
  } catch (error) {
    if (isConflict(error)) await secrets.refresh(name, signal);
    throw error;
  }
}
