/** Keeps other sites out: they can neither pose as this one nor write through a visitor's browser. */
import { isIP } from "node:net";
import type { Context, MiddlewareHandler } from "hono";
import type { Site } from "./mod.ts";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const EVERY_INTERFACE = ["", "0.0.0.0", "::"];

export function guard(site: Site, importMapHash: string): MiddlewareHandler {
  const headers = {
    "content-security-policy": [
      "default-src 'none'",
      `script-src 'self' 'sha256-${importMapHash}'`,
      "style-src 'self'",
      "img-src 'self'",
      "connect-src 'self'",
      "base-uri 'none'",
      "form-action 'none'",
      "frame-ancestors 'none'",
      "require-trusted-types-for 'script'",
    ].join("; "),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
  };
  return async (context, next) => {
    const refusal = refusalOf(site, context.req.raw);
    if (refusal) context.res = context.json({ error: refusal }, 403);
    else await next();
    for (const [name, value] of Object.entries(headers)) context.res.headers.set(name, value);
    if (!context.res.headers.has("cache-control")) {
      context.res.headers.set("cache-control", "no-store");
    }
  };
}

function refusalOf(site: Site, { method, url, headers }: Request): string | undefined {
  const { hostname = "", host } = URL.parse(url) ?? {};
  if (!isOurs(site, hostname)) {
    return "The dashboard does not answer to this host name; allow it with --dashboard-host.";
  }
  if (method === "GET" || method === "HEAD") return undefined;
  // Browsers send the first to secure origins only, and scripts send neither.
  const relation = headers.get("sec-fetch-site");
  const origin = headers.get("origin");
  const foreign = (relation !== null && relation !== "same-origin") ||
    (origin !== null && URL.parse(origin)?.host !== host);
  return foreign ? "The dashboard takes no writes from another site." : undefined;
}

/** Another site can point its own name at us, but cannot make a browser send an address. */
function isOurs({ address, hosts }: Site, hostname: string): boolean {
  const bare = hostname.replace(/^\[|\]$/g, "");
  return LOOPBACK.includes(hostname) || hosts.includes(hostname) ||
    (EVERY_INTERFACE.includes(address.hostname) ? isIP(bare) > 0 : bare === address.hostname);
}

/** The dashboard's address as the browser sees it, which is HTTPS behind an ingress. */
export function publicUrl({ req }: Context): URL {
  const secure = req.header("x-forwarded-proto")?.split(",")[0]?.trim() === "https";
  return new URL(`${secure ? "https" : "http"}://${new URL(req.url).host}/`);
}
