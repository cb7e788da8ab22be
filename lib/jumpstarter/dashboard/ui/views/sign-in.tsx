import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../../base/errors.ts";
import type { SessionInfo } from "../../model/wire.ts";
import { searchOf } from "../route.ts";
import { signIn } from "../session.ts";

export function SignIn({ info: { namespace, providers, failure } }: { info: SessionInfo }): VNode {
  const [refusal, setRefusal] = useState<string>();
  const error = refusal ?? failure;
  return (
    <main class="sign-in">
      <form
        class="card"
        onSubmit={(event) => {
          event.preventDefault();
          const token = String(new FormData(event.currentTarget).get("token"));
          signIn({ token }).catch((error) => setRefusal(messageOf(error)));
        }}
      >
        <img src="/assets/icon.svg" alt="" />
        <h1>Sign in to {namespace}</h1>
        {providers.map((issuer) => (
          <a key={issuer} class="button primary" href={`/auth/start${searchOf({ issuer })}`}>
            Continue with {new URL(issuer).host}
          </a>
        ))}
        <label>
          {providers.length > 0 ? "Or a client's token" : "A client's token"}
          <input name="token" type="password" required autocomplete="off" />
        </label>
        {error && <p class="error" role="alert">{error}</p>}
        <button type="submit" class={providers.length > 0 ? undefined : "primary"}>Sign in</button>
        <p class="muted">
          The token is in your client's config; <code>jmp config client list</code>{" "}
          shows where that is.
        </p>
      </form>
    </main>
  );
}
