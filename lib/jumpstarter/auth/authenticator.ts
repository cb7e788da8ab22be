/** From a call to the Client or Exporter that makes it. */
import { SECOND } from "../../base/clock.ts";
import { messageOf } from "../../base/errors.ts";
import { logger } from "../../base/log.ts";
import { counter } from "../../base/metrics.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import { isTransient } from "../../kube/errors.ts";
import { warning } from "../../runtime/conditions.ts";
import type { Settings } from "../config/mod.ts";
import type { Lab } from "../lab.ts";
import { type Access, MissingError } from "./access.ts";
import { Directory, mayClaim } from "./directory.ts";
import { type MemberKind, statusOf } from "./members.ts";
import { isServiceAccount } from "./names.ts";
import {
  bearerOf,
  type Caller,
  describeTarget,
  invalid,
  type Target,
  targetOf,
  TokenError,
} from "./request.ts";
import type { Member } from "./tokens.ts";
import type { Proof, Verifier } from "./verifier.ts";

export interface Session {
  readonly proof: Proof;
  readonly target: Target;
  readonly member: Member;
}

/** A refusal costs live reads, so a token gets only so many fresh ones each second. */
const REFUSALS = 10;

const log = logger("auth");
const failures = counter(
  "rollcall_authentication_failures_total",
  "Calls that could not be authenticated, by the kind of caller.",
  "kind",
);

export class Authenticator {
  readonly #directory: Directory;
  readonly #refusals = new WeakMap<Proof, { until: number; count: number; error: GrpcError }>();
  readonly #reported = new WeakSet<Proof>();

  constructor(
    readonly lab: Lab,
    readonly settings: Settings,
    readonly verifier: Verifier,
    readonly access: Access,
  ) {
    this.#directory = new Directory(lab);
  }

  /** Without a kind, either will do. */
  async authenticate(call: Caller, kind?: MemberKind): Promise<Session> {
    try {
      const proof = await this.verifier.verify(bearerOf(call), call.signal);
      const asked = targetOf(call);
      const target = { ...asked, name: asked.name || this.#nameOf(proof, asked.kind) };
      if (kind && kind !== target.kind) throw invalid("object kind mismatch");
      const { namespace } = this.lab;
      if (target.namespace !== namespace) {
        throw new TokenError(`${describeTarget(target)}: this lab is in namespace ${namespace}`);
      }
      const member = this.access.cached(proof, target) ??
        await this.#admit(proof, asked, target, call.signal);
      this.#reportWeakToken(proof, target.kind, member);
      return { proof, member, target: { ...target, name: member.metadata.name } };
    } catch (error) {
      if (!call.signal.aborted) noteFailure(call, kind, error);
      throw error;
    }
  }

  /** Whom a token alone stands for. It is only a claim, and for a bad token a guess. */
  async ownerOf(call: Caller): Promise<Omit<Target, "namespace">> {
    const proof = await this.verifier.verify(bearerOf(call), call.signal).catch(() => undefined);
    if (proof?.username !== undefined) {
      return { kind: "Exporter", name: this.#directory.nameOf("Exporter", proof.username) };
    }
    const [kind, , name = ""] = proof?.subject.split(":") ?? [];
    return { kind: kind === "client" ? "Client" : "Exporter", name };
  }

  #nameOf({ username }: Proof, kind: MemberKind): string {
    if (username === undefined || isServiceAccount(username)) {
      throw invalid("resource name required: set jumpstarter-name for this kind of token");
    }
    return this.#directory.nameOf(kind, username);
  }

  async #admit(proof: Proof, asked: Target, target: Target, signal: AbortSignal): Promise<Member> {
    const now = this.lab.clock.monotonic();
    const last = this.#refusals.get(proof);
    const recent = last && now < last.until ? last : undefined;
    if (recent && recent.count >= REFUSALS) throw recent.error;
    try {
      return await this.#findOrProvision(proof, asked, target, signal);
    } catch (error) {
      if (error instanceof GrpcError) {
        const { until = now + SECOND, count = 0 } = recent ?? {};
        this.#refusals.set(proof, { until, count: count + 1, error });
      }
      if (error instanceof GrpcError || signal.aborted) throw error;
      const code = isTransient(error) ? Code.UNAVAILABLE : Code.UNKNOWN;
      throw new GrpcError(code, `${describeTarget(target)}: ${messageOf(error)}`);
    }
  }

  async #findOrProvision(
    proof: Proof,
    asked: Target,
    target: Target,
    signal: AbortSignal,
  ): Promise<Member> {
    try {
      return await this.access.live(proof, target, signal);
    } catch (error) {
      if (!(error instanceof GrpcError) || proof.source === "internal") throw error;
      const { username } = proof;
      if (asked.name && !mayClaim(username, asked.name)) {
        const name = this.#directory.nameOf(target.kind, username);
        throw invalid(`resource name mismatch: use ${name}, or give no name`);
      }
      // Any pod can get a token from the cluster, so only a provider's users are provisioned.
      const provisions = this.settings.current.provisioning.enabled && target.kind === "Client" &&
        proof.source === "provider" && (error instanceof MissingError || !asked.name);
      const client = provisions && await this.#directory.provision(username, asked, signal);
      const admitted = client &&
        await this.access.live(proof, { ...target, name: client.metadata.name }, signal);
      if (!admitted) throw error;
      return admitted;
    }
  }

  /** Tells the administrator who would be locked out if the weak key were turned off. */
  #reportWeakToken(proof: Proof, kind: MemberKind, member: Member): void {
    const weak = proof.source === "internal" && proof.keyId === undefined;
    if (!weak || this.verifier.keyring.legacyMode !== "accept" || this.#reported.has(proof)) return;
    this.#reported.add(proof);
    log.warn("a token signed with the weak key is in use", { kind, name: member.metadata.name });
    const message = "A token signed with the Go controller's key is in use; hand out the new one.";
    statusOf(this.lab, kind).record(member, warning("LegacyTokenInUse", message));
  }
}

/** At info level, since a caller's mistake is no fault of the controller. */
function noteFailure(call: Caller, expected: MemberKind | undefined, error: unknown): void {
  const claimed = expected ?? call.metadata("jumpstarter-kind")[0];
  const kind = claimed === "Exporter" ? "exporter" : "client";
  failures.inc({ kind });
  log.info(`${kind} authentication failed`, { peer: call.peer, error });
}
