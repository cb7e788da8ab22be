/** Checks one `JWTAuthenticator` as Kubernetes does, and turns it into a provider. */
import { X509Certificate } from "node:crypto";
import { compileClaims, type Refuse } from "./claims.ts";
import type { Provider } from "./config.ts";
import type { Authenticator } from "./schema.ts";

export async function compileProvider(given: Authenticator, refuse: Refuse): Promise<Provider> {
  const { url = "", discoveryURL, audiences, audienceMatchPolicy, certificateAuthority } =
    given.issuer;
  const bad = (key: string, problem: string): never => refuse(["issuer", key], problem);
  if (!isPlainHttps(url)) bad("url", HTTPS);
  if (discoveryURL && !isPlainHttps(discoveryURL)) bad("discoveryURL", HTTPS);
  if (audiences.length === 0 || audiences.includes("")) {
    bad("audiences", "must list the audiences to accept, such as jumpstarter-cli");
  }
  if ((audienceMatchPolicy || audiences.length > 1) && audienceMatchPolicy !== "MatchAny") {
    bad("audienceMatchPolicy", "must be MatchAny, or unset if there is one audience");
  }
  if (certificateAuthority) {
    await readAuthority(certificateAuthority).catch(() =>
      bad("certificateAuthority", "must be a PEM certificate, or the path of a file that holds one")
    );
  }
  return {
    url,
    discoveryURL: discoveryURL ?? `${url.replace(/\/$/, "")}/.well-known/openid-configuration`,
    certificateAuthority,
    audiences,
    clientId: given.clientId ?? "jumpstarter-cli",
    usernameOf: await compileClaims(given, refuse),
  };
}

const HTTPS = "must be an https URL with no user, query or fragment";

function isPlainHttps(text: string): boolean {
  const url = URL.parse(text);
  return url?.protocol === "https:" && !(url.username || url.password || url.search || url.hash);
}

/** The certificates that a `certificateAuthority` holds or points to. Throws if there are none. */
export async function readAuthority(setting: string): Promise<string[]> {
  const text = setting.includes("-----BEGIN") ? setting : await Deno.readTextFile(setting);
  const blocks = text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
  if (!blocks) throw new Error("the certificate authority holds no certificate");
  return blocks.map((block) => new X509Certificate(block.replaceAll("\r", "")).toString());
}
