// deno-fmt-ignore-file -- It would indent the commands that people copy.
/** The page that tells a person how to log in. Pure. */
import { html } from "hono/html";

/** What `jmp login` asks for. */
export interface LoginConfig {
  readonly grpcEndpoint: string;
  readonly routerEndpoint?: string;
  readonly namespace: string;
  /** Base64 of the PEM. */
  readonly caBundle?: string;
  readonly oidc?: readonly { issuer: string; clientId: string; audiences: readonly string[] }[];
}

export function loginPage({ grpcEndpoint, namespace, oidc }: LoginConfig, address: string): string {
  const [provider] = oidc ?? [];
  const steps = provider
    ? html`<p>Run this, with your client's name in place of NAME:</p>
<pre>jmp login NAME@${address}</pre>
<p>It signs you in at ${provider.issuer}. If you have no name yet, leave it to the lab:</p>
<pre>jmp login ${address} --client lab --name ""</pre>`
    : html`<p>This lab has no single sign-on yet. Once it has, you will log in with:</p>
<pre>jmp login NAME@${address}</pre>
<p>Until then, ask an administrator for the file that this command writes:</p>
<pre>jmp admin create client NAME -n ${namespace} --out NAME.yaml</pre>`;
  return String(html`<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Log in to Jumpstarter</title>
<style>
  :root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }
  main { max-width: 44rem; margin: 3rem auto; padding: 0 1rem; overflow-wrap: anywhere }
  pre { padding: 0.75rem 1rem; background: #8882; white-space: pre-wrap; user-select: all }
</style>
<main>
<h1>Log in to Jumpstarter</h1>
${steps}
<p>The lab is in namespace <code>${namespace}</code>, at <code>${grpcEndpoint}</code>.</p>
</main>
</html>
`);
}
