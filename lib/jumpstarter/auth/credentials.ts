/** The Secrets that hold internal tokens: issuing, renewing and rotating. */
import { randomBytes } from "node:crypto";
import { MINUTE, SECOND } from "../../base/clock.ts";
import { logger } from "../../base/log.ts";
import { Secret } from "../../gen/builtin.ts";
import { ApiError, isConflict, isNotFound } from "../../kube/errors.ts";
import { controllerOf, ownedBy } from "../../kube/meta.ts";
import { conditionOf, normal, warning } from "../../runtime/conditions.ts";
import { type Cache, type Runtime, WorkQueue } from "../../runtime/mod.ts";
import type { Settings } from "../config/mod.ts";
import type { Lab } from "../lab.ts";
import { secretData, secretText } from "../tls/secrets.ts";
import { reportCredential, secretNameOf } from "./expiry.ts";
import type { Keyring } from "./keyring.ts";
import {
  holderOf,
  identityChanged,
  KINDS,
  type MemberKind,
  membersOf,
  statusOf,
} from "./members.ts";
import { isSignedBy, type Member, readToken, signToken, subjectOf } from "./tokens.ts";

/** On credential Secrets, so that no other Secret's data is ever cached. */
const CREDENTIAL_LABEL = "jumpstarter.dev/credential";
const ROTATION_ATTEMPTS = 8;

const log = logger("credentials");

export function credentialSecrets(runtime: Runtime): Cache<Secret> {
  return runtime.cache(Secret, runtime.namespace, { labelSelector: CREDENTIAL_LABEL });
}

export function tokenIn(secret: Secret | undefined): string {
  return secretText(secret, "token").trim();
}

export interface Credential {
  readonly token: string;
  readonly expiresAt: number;
}

/** A Secret of the right name that something else controls. */
class ForeignSecretError extends Error {}

export class Credentials {
  constructor(
    readonly lab: Lab,
    readonly settings: Settings,
    readonly secrets: Cache<Secret>,
    readonly keyring: Keyring,
    readonly endpoint: string,
  ) {}

  /** Stores a token of a new series, which revokes all before it. */
  async rotate(member: Member, signal: AbortSignal): Promise<Credential> {
    for (let attempt = 1;; attempt++) {
      const secret = await this.secrets.refresh(secretNameOf(member), signal);
      const credential = await this.#sign(member, newSeries());
      try {
        await this.#store(member, secret, credential.token, signal);
        this.#noteRotation(member);
        return credential;
      } catch (error) {
        if (!(isConflict(error) || isNotFound(error)) || attempt >= ROTATION_ATTEMPTS) throw error;
      }
    }
  }

  /** The leader's work. Its keys are the names of Secrets. */
  async reconcile(signal: AbortSignal): Promise<void> {
    const queue = new WorkQueue("credentials", this.lab.clock);
    // A new member is waited for, so it must not queue behind a fleet that is only being checked.
    const checks = new WorkQueue("credential-checks", this.lab.clock, { concurrency: 2 });
    const checkAll = (): void => {
      for (const kind of KINDS) {
        for (const member of membersOf(this.lab, kind).values()) {
          (member.status?.credential ? checks : queue).add(secretNameOf(member));
        }
      }
    };
    let signing = this.keyring.signing;
    using stack = new DisposableStack();
    stack.use(this.secrets.subscribe((_after, _before, name) => queue.add(name)));
    stack.use(this.settings.subscribe(() => {
      if (signing !== this.keyring.signing) checkAll();
      signing = this.keyring.signing;
    }));
    for (const kind of KINDS) {
      stack.use(
        membersOf(this.lab, kind).subscribe((after, before) => {
          if (after && (identityChanged(after, before) || !this.#isReported(after))) {
            queue.add(secretNameOf(after));
          }
        }),
      );
    }
    checkAll();
    const pass = (name: string, signal: AbortSignal): Promise<number> => this.#pass(name, signal);
    await Promise.all([queue.run(pass, signal), checks.run(pass, signal)]);
  }

  #isReported({ status }: Member): boolean {
    return !!status?.credential?.name && status.endpoint === this.endpoint &&
      conditionOf(status, "TokenExpiring") !== undefined;
  }

  async #pass(secretName: string, signal: AbortSignal): Promise<number> {
    const holder = holderOf(secretName);
    if (!holder) return Infinity;
    const status = statusOf(this.lab, holder.kind);
    const member = status.cache.get(holder.name);
    if (!member || member.metadata.deletionTimestamp) return Infinity;
    try {
      const expiresAt = await this.#ensure(member, signal);
      const latest = status.cache.get(holder.name);
      if (latest?.metadata.uid !== member.metadata.uid) return Infinity;
      const report = reportCredential(latest, this.endpoint, expiresAt, this.lab.clock.now());
      await status.write(latest, report.update, signal);
      return report.wakeAt;
    } catch (error) {
      if (isNotFound(error)) return Infinity;
      if (!(error instanceof ForeignSecretError)) throw error;
      log.warn("cannot issue a credential", { ...holder, error });
      status.record(member, warning("CredentialConflict", error.message));
      return this.lab.clock.now() + MINUTE;
    }
  }

  /** Sees that the member's Secret holds a good token, and answers when that runs out. */
  async #ensure(member: Member, signal: AbortSignal): Promise<number> {
    const name = secretNameOf(member);
    const secret = this.secrets.get(name) ?? await this.secrets.refresh(name, signal);
    const token = tokenIn(secret);
    const stored = readToken(token);
    const { signing } = this.keyring;
    const good = stored?.subject === subjectOf(member) && stored.expiresAt > this.lab.clock.now() &&
      await isSignedBy(signing, token);
    if (good) {
      await this.#store(member, secret, undefined, signal);
      return stored.expiresAt;
    }
    // Taking away a token that was handed out is how an administrator rotates it.
    const rotated = !stored && !!member.status?.credential?.name;
    const fresh = await this.#sign(member, rotated ? newSeries() : stored?.series);
    await this.#store(member, secret, fresh.token, signal);
    if (rotated) this.#noteRotation(member);
    return fresh.expiresAt;
  }

  async #sign(member: Member, series: string | undefined): Promise<Credential> {
    const now = this.lab.clock.now();
    const { tokenLifetime } = this.settings.current.authentication.internal;
    const expiresAt = (Math.floor(now / SECOND) + Math.ceil(tokenLifetime / SECOND)) * SECOND;
    const claims = { subject: subjectOf(member), expiresAt, series };
    return { token: await signToken(this.keyring.signing, claims, now), expiresAt };
  }

  /** Makes the Secret the member's own. A token replaces all of its data. */
  async #store(
    member: Member,
    secret: Secret | undefined,
    token: string | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const name = secretNameOf(member);
    const labels = { [CREDENTIAL_LABEL]: member.kind.toLowerCase() };
    const data = token === undefined ? undefined : secretData({ token });
    if (!secret) {
      const metadata = { name, labels, ownerReferences: [ownedBy(member)] };
      return void await this.secrets.create({ metadata, type: "Opaque", data }, signal);
    }
    // An owner with the member's name but another uid is the member before a restore.
    const owner = controllerOf(secret);
    if (owner && (owner.kind !== member.kind || owner.name !== member.metadata.name)) {
      throw new ForeignSecretError(
        `Secret ${name} belongs to ${owner.kind} ${owner.name}; remove it or choose another name.`,
      );
    }
    if (owner && owner.uid !== member.metadata.uid) await this.#confirm(member, signal);
    const adopted = owner?.uid === member.metadata.uid &&
      secret.metadata.labels?.[CREDENTIAL_LABEL] !== undefined;
    if (adopted && !data) return;
    const others = (secret.metadata.ownerReferences ?? [])
      .filter(({ controller, uid }) => !controller && uid !== member.metadata.uid);
    const dropped = Object.fromEntries(Object.keys(secret.data ?? {}).map((key) => [key, null]));
    await this.secrets.patch(secret, {
      metadata: { labels, ownerReferences: [...others, ownedBy(member)] },
      data: data && { ...dropped, ...data },
    }, signal);
  }

  /** A lagging cache may show a member that has been replaced, and the Secret is its successor's. */
  async #confirm({ kind, metadata: { name, uid } }: Member, signal: AbortSignal): Promise<void> {
    const live = await membersOf(this.lab, kind as MemberKind).refresh(name, signal);
    if (live?.metadata.uid !== uid) throw new ApiError(404, "NotFound", `${kind} ${name} has gone`);
  }

  #noteRotation(member: Member): void {
    const { kind, metadata: { name } } = member;
    log.info("token rotated", { kind, name });
    const notice = normal("TokenRotated", "A new token was issued; earlier ones are revoked.");
    statusOf(this.lab, kind as MemberKind).record(member, notice);
  }
}

function newSeries(): string {
  return randomBytes(9).toString("base64url");
}
