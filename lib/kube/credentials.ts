/** The secrets of a profile, read afresh whenever they may have changed. */
import { createPrivateKey, X509Certificate } from "node:crypto";
import { type Clock, MINUTE } from "../base/clock.ts";
import { UserError } from "../base/errors.ts";
import { logger } from "../base/log.ts";
import { readUserFile } from "./files.ts";
import { sameJson } from "./patch.ts";
import { type Issued, runPlugin } from "./plugin.ts";
import type { Profile, Source } from "./profile.ts";

const log = logger("kube");

/** All in PEM. */
export interface Certificates {
  readonly ca?: string;
  readonly cert?: string;
  readonly key?: string;
}

export interface Credentials {
  readonly token?: string;
  readonly certificates: Certificates;
}

/** The kubelet replaces a token with at least two minutes to spare. */
const REREAD_EVERY = MINUTE;

/** `current` and its `certificates` stay the same objects until their content changes. */
export class CredentialStore {
  #current: Credentials = { certificates: {} };
  #issued: Issued | undefined;
  #readAt = -Infinity;
  #renewal: Promise<void> | undefined;
  #loaded = false;

  constructor(readonly profile: Profile, readonly clock: Clock, readonly signal: AbortSignal) {}

  get current(): Credentials {
    return this.#current;
  }

  get stale(): boolean {
    return this.clock.monotonic() - this.#readAt >= REREAD_EVERY || this.#expired;
  }

  /** Has the files read again before the next request. */
  doubt(): void {
    this.#readAt = -Infinity;
  }

  /** Takes note that the API server refused these, unless they have been replaced since. */
  refused(credentials: Credentials): void {
    if (credentials !== this.#current) return;
    this.#issued = undefined;
    this.doubt();
  }

  /** All who ask meanwhile share one reading, and one run of the plugin. */
  renew(): Promise<void> {
    return this.#renewal ??= this.#renew().finally(() => this.#renewal = undefined);
  }

  get #expired(): boolean {
    return this.profile.plugin !== undefined && this.clock.now() >= (this.#issued?.expiresAt ?? 0);
  }

  async #renew(): Promise<void> {
    try {
      const { token, certificates } = await this.#read();
      if (!sameJson(certificates, this.#current.certificates)) {
        checkCertificates(certificates);
        this.#current = { token, certificates };
      } else if (token !== this.#current.token) {
        this.#current = { ...this.#current, token };
      }
      this.#loaded = true;
    } catch (error) {
      // Files are often caught half replaced, while what we hold is still good.
      if (!this.#loaded || this.#expired) throw error;
      log.warn("cannot read new credentials; keeping the old ones", { error });
    }
    this.#readAt = this.clock.monotonic();
  }

  async #read(): Promise<Credentials> {
    const { profile, profile: { plugin } } = this;
    const ca = await read(profile.ca, "the certificate authority");
    if (plugin && this.#expired) {
      this.#issued = await runPlugin(plugin, { ...profile, ca }, this.clock, this.signal);
    }
    const { token, cert, key } = this.#issued ?? {
      token: await read(profile.token, "the token"),
      cert: await read(profile.cert, "the client certificate"),
      key: await read(profile.key, "the client key"),
    };
    // The error for a bad header would quote it.
    if (token !== undefined && !/^[ -~]+$/.test(token)) {
      throw new UserError("The Kubernetes token is not one line of ASCII text; copy it again.");
    }
    return { token, certificates: { ca, cert, key } };
  }
}

async function read(source: Source | undefined, what: string): Promise<string | undefined> {
  if (source === undefined) return undefined;
  const text = "text" in source
    ? source.text
    : new TextDecoder().decode(await readUserFile(source.file, what));
  return text.trim();
}

function checkCertificates({ ca, cert, key = "" }: Certificates): void {
  const check = <T>(parse: () => T, problem: string): T => {
    try {
      const parsed = parse();
      if (parsed) return parsed;
    } catch {
      // The parser's own message says nothing of what to do.
    }
    throw new UserError(`${problem}; get a new kubeconfig from the cluster's administrator.`);
  };
  if (ca !== undefined) {
    check(() => new X509Certificate(ca), "The certificate authority is not a PEM certificate");
  }
  if (cert === undefined) return;
  const own = check(() => new X509Certificate(cert), "The client certificate is not in PEM");
  const secret = check(() => createPrivateKey(key), "The client key is not an unencrypted PEM key");
  check(() => own.checkPrivateKey(secret), "The client key does not fit the client certificate");
}
