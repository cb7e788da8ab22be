/** The service behind `jmp login`. It needs no credentials, and hands out none. */
import { Buffer } from "node:buffer";
import { type HttpServer, parseBindAddress, serveHttp } from "../../base/listen.ts";
import type { Identity } from "../auth/mod.ts";
import { type LoginConfig, loginPage } from "./page.ts";

const DEFAULT_ADDRESS = ":8086";

const HEADERS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };
const PAGE_HEADERS = {
  ...HEADERS,
  "content-type": "text/html; charset=utf-8",
  "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'",
};

/** Serves on the flag's address, or LOGIN_SERVICE_PORT's while the flag is at its default. */
export function serveLogin(identity: Identity, flag: string): HttpServer | undefined {
  const port = flag === DEFAULT_ADDRESS && identity.lab.runtime.env("LOGIN_SERVICE_PORT");
  const [text, setting] = port
    ? [port.includes(":") ? port : `:${port}`, "LOGIN_SERVICE_PORT"]
    : [flag, "--login-bind-address"];
  const address = parseBindAddress(text, setting);
  return address && serveHttp(address, setting, (request) => answer(identity, request));
}

function answer(identity: Identity, request: Request): Response {
  if (!["GET", "HEAD"].includes(request.method)) {
    return new Response("method not allowed", { status: 405, headers: { allow: "GET, HEAD" } });
  }
  const url = URL.parse(request.url);
  switch (url?.pathname) {
    case "/healthz":
      return new Response("ok");
    case "/v1/auth/config":
      return Response.json(loginConfig(identity), { headers: HEADERS });
    case "/": {
      const address = identity.lab.runtime.env("LOGIN_ENDPOINT") ?? url.host;
      return new Response(loginPage(loginConfig(identity), address), { headers: PAGE_HEADERS });
    }
    default:
      return new Response("not found", { status: 404 });
  }
}

function loginConfig({ lab, settings, endpoint, authority }: Identity): LoginConfig {
  const { env } = lab.runtime;
  const oidc = settings.current.authentication.jwt
    .map(({ url, clientId, audiences }) => ({ issuer: url, clientId, audiences }));
  const bundle = env("CA_BUNDLE_PEM") ?? authority.bundle;
  return {
    grpcEndpoint: endpoint,
    routerEndpoint: env("GRPC_ROUTER_ENDPOINT"),
    namespace: lab.namespace,
    caBundle: Buffer.from(bundle).toString("base64") || undefined,
    oidc: oidc.length > 0 ? oidc : undefined,
  };
}
