/** Fetching the keys that an issuer publishes. */
import { Buffer } from "node:buffer";
import { messageOf } from "../../base/errors.ts";
import type { Kube } from "../../kube/client.ts";
import type { Provider } from "../config/config.ts";
import { readAuthority } from "../config/provider.ts";

const LARGEST_DOCUMENT = 2 ** 20;

export interface Published {
  readonly issuer: string;
  readonly keySet: unknown;
}

interface Discovery {
  readonly issuer?: unknown;
  readonly jwks_uri?: unknown;
}

/** Throws an error that says what is wrong with the provider. */
export async function discoverProvider(
  provider: Provider,
  signal: AbortSignal,
): Promise<Published> {
  const { url, discoveryURL } = provider;
  const { issuer, jwks_uri } = await askProvider(provider, discoveryURL, signal) as Discovery;
  if (issuer !== url) {
    throw new Error(`${discoveryURL} names the issuer ${JSON.stringify(issuer)}, not ${url}`);
  }
  return { issuer, keySet: await askProvider(provider, String(jwks_uri), signal) };
}

/** Every service account may read these two paths, so no role is needed. */
export async function discoverCluster(kube: Kube, signal: AbortSignal): Promise<Published> {
  const get = <T>(path: string): Promise<T> =>
    kube.json({ method: "GET", path, headers: { accept: "*/*" }, signal });
  const { issuer } = await get<Discovery>("/.well-known/openid-configuration");
  return { issuer: String(issuer), keySet: await get("/openid/v1/jwks") };
}

/** Gets one of a provider's documents, or posts a form to it. */
export async function askProvider(
  { certificateAuthority }: Provider,
  url: string,
  signal: AbortSignal,
  form?: URLSearchParams,
): Promise<unknown> {
  const caCerts = certificateAuthority ? await readAuthority(certificateAuthority) : [];
  using client = Deno.createHttpClient({ caCerts });
  try {
    if (!url.startsWith("https://")) throw new Error("it is not https");
    const post = form && { method: "POST", body: form, redirect: "error" as const };
    const response = await fetch(url, { client, signal, ...post });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      if ((size += chunk.length) > LARGEST_DOCUMENT) throw new Error("it is larger than 1 MiB");
      chunks.push(chunk);
    }
    if (!response.ok) throw new Error(`the answer was ${response.status}`);
    if (!response.url.startsWith("https://")) throw new Error("it redirects away from https");
    return JSON.parse(Buffer.concat(chunks).toString()) ?? {};
  } catch (error) {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw new Error(`cannot fetch ${url}: ${messageOf(cause)}`);
  }
}
