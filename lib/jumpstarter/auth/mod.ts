/** Who is calling, and everything that takes: keys, credentials and the serving certificate. */
import { type Scope, unlessAborted } from "../../base/signal.ts";
import { together } from "../../base/tasks.ts";
import type { Secret } from "../../gen/builtin.ts";
import type { Client, Exporter } from "../../gen/jumpstarter.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import type { Cache } from "../../runtime/mod.ts";
import type { Settings } from "../config/mod.ts";
import type { Lab } from "../lab.ts";
import { ServingCertificate } from "../tls/mod.ts";
import { PublishedAuthority } from "../tls/published.ts";
import { insist } from "../tls/startup.ts";
import { Access } from "./access.ts";
import { Authenticator, type Session } from "./authenticator.ts";
import { type Credential, Credentials, credentialSecrets } from "./credentials.ts";
import { Keyring } from "./keyring.ts";
import { loadRouterKey } from "./keys.ts";
import type { MemberKind } from "./members.ts";
import type { Caller } from "./request.ts";
import { Standings } from "./standing.ts";
import type { Member } from "./tokens.ts";
import { Verifier } from "./verifier.ts";

export type { Caller };

/** The parts that need keys. */
interface Started {
  readonly routerKey: Uint8Array;
  readonly keyring: Keyring;
  readonly credentials: Credentials;
  readonly authenticator: Authenticator;
  readonly standings: Standings;
}

export class Identity {
  /** The public `host:port` of the gRPC services. */
  readonly endpoint: string;
  readonly certificate: ServingCertificate;
  readonly authority: PublishedAuthority;
  readonly #secrets: Cache<Secret>;
  readonly #sessions = new WeakMap<Caller, Session>();
  readonly #ready = Promise.withResolvers<void>();
  #parts: Started | undefined;

  /** Call it while building the controller. */
  constructor(readonly lab: Lab, readonly settings: Settings) {
    const { runtime } = lab;
    this.endpoint = runtime.env("GRPC_ENDPOINT") ?? "localhost:8082";
    this.certificate = new ServingCertificate(runtime, this.endpoint, "GRPC_ENDPOINT");
    this.authority = new PublishedAuthority(runtime, this.certificate);
    this.#secrets = credentialSecrets(runtime);
  }

  /** Loads or creates keys and certificate, once the caches are filled. */
  async start(signal: AbortSignal): Promise<void> {
    const { lab, settings } = this;
    const { runtime, clock } = lab;
    await settings.check();
    const keyring = await Keyring.open(runtime, settings, signal);
    const routerKey = await loadRouterKey(runtime, signal);
    await this.certificate.start(signal);
    await insist("publish the authority", () => this.authority.publish(signal), clock, signal);
    const verifier = new Verifier(runtime.kube, clock, settings, keyring);
    const access = new Access(lab, settings, this.#secrets);
    this.#parts = {
      routerKey,
      keyring,
      credentials: new Credentials(lab, settings, this.#secrets, keyring, this.endpoint),
      authenticator: new Authenticator(lab, settings, verifier, access),
      standings: new Standings(access, verifier),
    };
    this.#ready.resolve();
  }

  get #started(): Started {
    if (!this.#parts) throw new Error("the identity has not been started");
    return this.#parts;
  }

  /** The background work of every replica. */
  run(signal: AbortSignal): Promise<void> {
    const { keyring, standings } = this.#started;
    const parts = [keyring, standings, this.certificate];
    return together(signal, parts.map((part) => (signal) => part.run(signal)));
  }

  /** The leader's work. It may be called before `start`, and then waits for it. */
  async reconcile(signal: AbortSignal): Promise<void> {
    await unlessAborted(this.#ready.promise, signal);
    if (signal.aborted) return;
    await together(signal, [
      (signal) => this.#started.credentials.reconcile(signal),
      (signal) => this.authority.run(signal),
    ]);
  }

  get routerKey(): Uint8Array {
    return this.#started.routerKey;
  }

  async client(call: Caller): Promise<Client> {
    return await this.#authenticate(call, "Client") as Client;
  }

  async exporter(call: Caller): Promise<Exporter> {
    return await this.#authenticate(call, "Exporter") as Exporter;
  }

  either(call: Caller): Promise<Client | Exporter> {
    return this.#authenticate(call);
  }

  /** An exporter's call that carries a token alone, with the other identity headers filled in. */
  async completed(call: Caller): Promise<Caller> {
    const { kind, name } = await this.#started.authenticator.ownerOf(call);
    const assumed: Record<string, string> = {
      "jumpstarter-kind": kind,
      "jumpstarter-namespace": this.lab.namespace,
      "jumpstarter-name": name,
    };
    const metadata = (key: string): string[] => {
      const given = call.metadata(key);
      return given.length > 0 ? given : [assumed[key] ?? []].flat();
    };
    return { metadata, peer: call.peer, signal: call.signal };
  }

  /** For an authenticated call: aborts with it, or with a `GrpcError` once its caller is refused. */
  standing(call: Caller): Scope {
    return this.#started.standings.hold(this.#sessionOf(call), call.signal);
  }

  /** As `client`, for a call that asks for a token: one would outlast a single sign-on account. */
  async tokenHolder(call: Caller): Promise<Client> {
    const client = await this.client(call);
    if (this.#sessionOf(call).proof.source === "internal") return client;
    throw new GrpcError(
      Code.FAILED_PRECONDITION,
      "a single sign-on session has no token to rotate; run jmp login, or ask an administrator",
    );
  }

  /** Issues a new token and revokes all earlier ones. */
  rotate(client: Client, signal: AbortSignal): Promise<Credential> {
    return this.#started.credentials.rotate(client, signal);
  }

  async #authenticate(call: Caller, kind?: MemberKind): Promise<Member> {
    const session = await this.#started.authenticator.authenticate(call, kind);
    this.#sessions.set(call, session);
    return session.member;
  }

  #sessionOf(call: Caller): Session {
    const session = this.#sessions.get(call);
    if (!session) throw new Error("the call has not been authenticated");
    return session;
  }
}
