/** Requests to the server, and who is signed in. */
import { SECOND } from "../../../base/clock.ts";
import { messageOf } from "../../../base/errors.ts";
import type { SessionInfo } from "../model/wire.ts";
import { Store } from "./store.ts";

/** Undefined until the server has answered. */
export const session = new Store<SessionInfo | undefined>(undefined);

/** Throws the server's reason for a refusal. A session that has run out is renewed if it can be. */
export async function send(path: string, init: RequestInit = {}): Promise<Response> {
  const attempt = (): Promise<Response> =>
    fetch(`/api/${path}`, init).catch(() => {
      throw new Error("The controller does not answer.");
    });
  let response = await attempt();
  if (response.status === 401 && path !== "session" && await renew()) response = await attempt();
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? `The server answered ${response.status}.`);
}

export async function call<T>(method: string, path: string, body?: object): Promise<T> {
  const headers = { "content-type": "application/json" };
  return (await send(path, { method, headers, body: JSON.stringify(body) })).json();
}

let renewal: Promise<boolean> | undefined;

/** One at a time, since a provider may take each refresh token only once. */
function renew(): Promise<boolean> {
  return renewal ??= call<SessionInfo>("GET", "session").then((info) => {
    session.set(
      info.client ? info : { ...info, failure: "Your session has ended; sign in again." },
    );
    return info.client !== undefined;
  }).finally(() => renewal = undefined);
}

export async function signIn(proof: { token: string } | { invitation: string }): Promise<void> {
  session.set(await call("POST", "session", proof));
}

export async function signOut(): Promise<void> {
  session.set(await call("DELETE", "session"));
}

/** Signs in with the code of a sign-in link, which is first taken out of the address. */
export async function resumeSession(): Promise<void> {
  const [, invitation] = /^#invitation=(.*)/.exec(location.hash) ?? [];
  let failure: string | undefined;
  if (invitation !== undefined) {
    location.replace("#/");
    failure = await signIn({ invitation }).then(() => undefined, messageOf);
    if (!failure) return;
  }
  try {
    session.set({ failure, ...await call<SessionInfo>("GET", "session") });
  } catch {
    setTimeout(resumeSession, 2 * SECOND);
  }
}
