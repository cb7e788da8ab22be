/** Signing in at a configured provider: OAuth's authorization code flow, with PKCE. */
import { createHash, randomBytes } from "node:crypto";
import { SECOND } from "../../base/clock.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { Scope } from "../../base/signal.ts";
import { askProvider } from "../auth/discovery.ts";
import type { Provider } from "../config/config.ts";

/** What must be remembered while the browser is at the provider. */
export interface Attempt {
  readonly issuer: string;
  readonly state: string;
  readonly verifier: string;
  readonly redirect: string;
}

export interface Grant {
  /** Providers differ in which token names the configured audience, so each is tried. */
  readonly tokens: readonly string[];
  readonly refresh?: string;
}

type Document = Readonly<Record<string, unknown>>;

const TIMEOUT = 15 * SECOND;
/** Asked for where the provider has them, since usernames are made from their claims. */
const SCOPES = ["profile", "email", "groups"];

/** Answers where to send the browser. */
export async function beginSignIn(
  provider: Provider,
  redirect: string,
  signal: AbortSignal,
): Promise<{ attempt: Attempt; url: string }> {
  const { authorization_endpoint, scopes_supported } = await ask(
    provider,
    provider.discoveryURL,
    signal,
  );
  const url = URL.parse(String(authorization_endpoint));
  if (url?.protocol !== "https:") {
    throw new UserError(`${provider.url} offers no sign-in for browsers; use a token.`);
  }
  const attempt = { issuer: provider.url, state: secret(), verifier: secret(), redirect };
  const offered = Array.isArray(scopes_supported) ? scopes_supported : ["profile"];
  const query = {
    response_type: "code",
    client_id: provider.clientId,
    redirect_uri: redirect,
    scope: ["openid", ...SCOPES.filter((scope) => offered.includes(scope))].join(" "),
    state: attempt.state,
    code_challenge: createHash("sha256").update(attempt.verifier).digest("base64url"),
    code_challenge_method: "S256",
  };
  for (const [key, value] of Object.entries(query)) url.searchParams.set(key, value);
  return { attempt, url: url.href };
}

export function redeemCode(
  provider: Provider,
  { verifier, redirect }: Attempt,
  code: string,
  signal: AbortSignal,
): Promise<Grant> {
  const form = { code, code_verifier: verifier, redirect_uri: redirect };
  return requestGrant(provider, { grant_type: "authorization_code", ...form }, signal);
}

export async function renewGrant(
  provider: Provider,
  refresh: string,
  signal: AbortSignal,
): Promise<Grant> {
  const form = { grant_type: "refresh_token", refresh_token: refresh };
  const grant = await requestGrant(provider, form, signal);
  return { ...grant, refresh: grant.refresh ?? refresh };
}

async function requestGrant(
  provider: Provider,
  form: Record<string, string>,
  signal: AbortSignal,
): Promise<Grant> {
  const { token_endpoint } = await ask(provider, provider.discoveryURL, signal);
  const body = new URLSearchParams({ ...form, client_id: provider.clientId });
  const answer = await ask(provider, String(token_endpoint), signal, body);
  const { access_token, id_token, refresh_token } = answer;
  return {
    tokens: [access_token, id_token].filter((token) => typeof token === "string"),
    refresh: typeof refresh_token === "string" ? refresh_token : undefined,
  };
}

async function ask(
  provider: Provider,
  url: string,
  signal: AbortSignal,
  form?: URLSearchParams,
): Promise<Document> {
  using scope = new Scope(signal, TIMEOUT);
  try {
    return await askProvider(provider, url, scope.signal, form) as Document;
  } catch (error) {
    throw new UserError(`Single sign-on failed (${messageOf(error)}); try again.`);
  }
}

function secret(): string {
  return randomBytes(32).toString("base64url");
}
