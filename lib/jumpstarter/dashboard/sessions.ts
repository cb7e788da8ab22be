/** Who is looking: a bearer token for scripts, and a sealed cookie for browsers. */
import { createHash, timingSafeEqual } from "node:crypto";
import { type Context, Hono } from "hono";
import { DAY, MINUTE } from "../../base/clock.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { Secret } from "../../gen/builtin.ts";
import type { Client } from "../../gen/jumpstarter.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import type { Caller } from "../auth/mod.ts";
import { INTERNAL_ISSUER, readToken } from "../auth/tokens.ts";
import type { Provider } from "../config/config.ts";
import type { Deps } from "../services/deps.ts";
import { SealedCookie } from "./cookies.ts";
import { publicUrl } from "./guard.ts";
import { type Bindings, readFields } from "./http.ts";
import type { Site } from "./mod.ts";
import type { SessionInfo } from "./model/wire.ts";
import { type Attempt, beginSignIn, type Grant, redeemCode, renewGrant } from "./sso.ts";

export interface Visitor {
  readonly call: Caller;
  readonly client: Client;
}

interface Session {
  readonly token: string;
  readonly renewal?: { readonly issuer: string; readonly refresh: string };
}

export class Sessions {
  readonly #session: SealedCookie<Session>;
  readonly #attempt: SealedCookie<Attempt>;
  /** Why the last single sign-on failed. In the address, anyone could put words in our mouth. */
  readonly #failure: SealedCookie<string>;

  constructor(readonly deps: Deps, readonly site: Site, readonly signal: AbortSignal) {
    this.#session = new SealedCookie(deps.identity, "session", 7 * DAY, "Strict");
    // The provider's redirect comes from another site, and would not carry a strict cookie.
    this.#attempt = new SealedCookie(deps.identity, "attempt", 10 * MINUTE, "Lax");
    this.#failure = new SealedCookie(deps.identity, "failure", MINUTE, "Strict");
  }

  /** Throws UNAUTHENTICATED for whoever gRPC would not let in. */
  async visitor(context: Context): Promise<Visitor> {
    const bearer = /^bearer (.*)$/i.exec(context.req.header("authorization") ?? "")?.[1];
    const token = bearer ?? (await this.#session.read(context))?.token;
    if (token === undefined) {
      throw signedOut("Sign in, or send a client's token as a bearer token.");
    }
    return this.#admit(context, token);
  }

  routes(): Hono<Bindings> {
    return new Hono<Bindings>()
      .get("/api/session", async (context) => {
        const visitor = await this.visitor(context).catch(ignoreSignedOut);
        const failure = await this.#failure.read(context);
        this.#failure.clear(context);
        const renewed = visitor ?? await this.#renew(context).catch(ignoreSignedOut);
        return context.json({ ...this.#info(renewed), failure });
      })
      .post("/api/session", async (context) => {
        const { token = "", invitation } = await readFields(context, "token", "invitation");
        const tokens = [invitation === undefined ? token.trim() : await this.#redeem(invitation)];
        return context.json(this.#info(await this.#open(context, { tokens })));
      })
      .delete("/api/session", (context) => {
        this.#session.clear(context);
        return context.json(this.#info());
      })
      .get("/auth/start", (context) => this.#detour(context, () => this.#start(context)))
      .get("/auth/callback", (context) => this.#detour(context, () => this.#finish(context)));
  }

  /** Answers the invited client's token. */
  async #redeem(code: string): Promise<string> {
    const { invitation } = this.site;
    const { clients, runtime, namespace } = this.deps.lab;
    const valid = invitation && timingSafeEqual(sha256(code), sha256(invitation.code));
    const name = valid && clients.get(invitation.client)?.status?.credential?.name;
    const secret = name
      ? await runtime.kube.api(Secret, namespace).find(name, this.signal)
      : undefined;
    if (secret?.data?.token) return atob(secret.data.token);
    throw signedOut(
      "That link is no longer valid; use the one that `rollcall local` printed last.",
    );
  }

  async #start(context: Context): Promise<string> {
    const provider = this.#provider(context.req.query("issuer"));
    const redirect = new URL("auth/callback", publicUrl(context)).href;
    const { attempt, url } = await beginSignIn(provider, redirect, this.signal);
    await this.#attempt.write(context, attempt);
    return url;
  }

  async #finish(context: Context): Promise<string> {
    const { code, state, iss, error = "no code" } = context.req.query();
    const attempt = await this.#attempt.read(context);
    if (!attempt || attempt.state !== state || (iss ?? attempt.issuer) !== attempt.issuer) {
      throw new UserError("That sign-in took too long, or began elsewhere; try again.");
    }
    this.#attempt.clear(context);
    if (!code) throw new UserError(`The provider refused the sign-in (${error.slice(0, 80)}).`);
    const grant = await redeemCode(this.#provider(attempt.issuer), attempt, code, this.signal);
    await this.#open(context, grant, attempt.issuer);
    return "/";
  }

  /** A step of single sign-on. It ends in a redirect even if it fails, and the page says why. */
  async #detour(context: Context, step: () => Promise<string>): Promise<Response> {
    try {
      return context.redirect(await step(), 303);
    } catch (error) {
      if (!(error instanceof UserError || error instanceof GrpcError)) throw error;
      await this.#failure.write(context, messageOf(error));
      return context.redirect("/", 303);
    }
  }

  /** Trades a provider's refresh token for a new session, if there is one and it still works. */
  async #renew(context: Context): Promise<Visitor | undefined> {
    const { renewal } = await this.#session.read(context) ?? {};
    if (!renewal) return undefined;
    try {
      const grant = await renewGrant(this.#provider(renewal.issuer), renewal.refresh, this.signal);
      return await this.#open(context, grant, renewal.issuer);
    } catch (error) {
      throw error instanceof UserError ? signedOut(error.message) : error;
    }
  }

  async #open(context: Context, { tokens, refresh }: Grant, issuer?: string): Promise<Visitor> {
    let refusal: unknown = signedOut("The provider gave no token.");
    for (const token of tokens) {
      const visitor = await this.#admit(context, token).catch((error) => void (refusal = error));
      if (!visitor) continue;
      const renewal = issuer && refresh ? { issuer, refresh } : undefined;
      await this.#session.write(context, { token, renewal });
      return visitor;
    }
    throw refusal;
  }

  async #admit(context: Context, token: string): Promise<Visitor> {
    const { lab, door } = this.deps;
    const info = readToken(token);
    if (!info) {
      throw signedOut("That is not a token; copy the value of `token` from a client's config.");
    }
    const [kind, , name] = info.issuer === INTERNAL_ISSUER ? info.subject.split(":") : [];
    if (kind === "exporter") throw signedOut("That is an exporter's token; use a client's.");
    const metadata = new Map([
      ["authorization", [`Bearer ${token}`]],
      ["jumpstarter-kind", ["Client"]],
      ["jumpstarter-namespace", [lab.namespace]],
      ["jumpstarter-name", [context.req.header("jumpstarter-name") ?? name ?? ""]],
    ]);
    const call: Caller = {
      metadata: (key) => metadata.get(key) ?? [],
      peer: context.env.peer,
      signal: this.signal,
    };
    try {
      return { call, client: await door.client(call) };
    } catch (error) {
      const refused = error instanceof GrpcError && error.code !== Code.UNAVAILABLE;
      throw refused ? signedOut(error.message) : error;
    }
  }

  #provider(issuer: string | undefined): Provider {
    const provider = this.deps.settings.current.authentication.jwt.find(({ url }) =>
      url === issuer
    );
    if (!provider) throw new UserError("This lab has no such provider; choose another.");
    return provider;
  }

  #info(visitor?: Visitor): SessionInfo {
    const { lab, settings } = this.deps;
    const providers = settings.current.authentication.jwt.map(({ url }) => url);
    const client = visitor?.client.metadata.name;
    const { invitation } = this.site;
    const shell = invitation && invitation.client === client ? invitation.shell : "jmp shell";
    return { namespace: lab.namespace, client, shell, providers };
  }
}

function sha256(text: string): Uint8Array {
  return createHash("sha256").update(text).digest();
}

function signedOut(message: string): GrpcError {
  return new GrpcError(Code.UNAUTHENTICATED, message);
}

function ignoreSignedOut(error: unknown): undefined {
  if (!(error instanceof GrpcError && error.code === Code.UNAUTHENTICATED)) throw error;
}
