/**
 * Pools of HTTP/1.1 connections to the API server. Over HTTP/2, one unread watch or one dead
 * connection would stall every request.
 */
import { Buffer } from "node:buffer";
import type { AgentOptions } from "node:https";
import { isIP } from "node:net";
import process from "node:process";
import { UserError } from "../base/errors.ts";
import type { Certificates } from "./credentials.ts";
import type { Endpoint, Header, Profile } from "./profile.ts";
import type { KubeRequest } from "./transport.ts";

export interface Pool {
  send(request: KubeRequest, headers: Header[]): Promise<Response>;
  /** Lets requests under way finish. */
  close(): void;
}

const PROXY_VARIABLES = ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"]
  .flatMap((name) => [name, name.toLowerCase()]);

function isLoopback(server: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(server).hostname);
}

/** Whether `fetch` can do as kubectl would, which never sends loopback to an inherited proxy. */
export function suitsFetch({ server, serverName, insecure, proxy }: Endpoint): boolean {
  const diverted = !proxy && isLoopback(server) &&
    PROXY_VARIABLES.some((name) => process.env[name]);
  return !serverName && !insecure && !diverted;
}

/** Whether `fetch` refused a certificate, for its form alone, that kubectl accepts. */
export function isUnusualCertificate(complaint: string): boolean {
  return /UnsupportedCertVersion|CaUsedAsEndEntity/.test(complaint);
}

/** Once a response is collected, Deno no longer aborts its body. So each body keeps its own. */
const responses = new WeakMap<ReadableStream, Response>();

/** The usual pool, and the cheaper one. */
export function fetchPool({ server, proxy }: Endpoint, { ca, cert, key }: Certificates): Pool {
  const client = Deno.createHttpClient({
    http2: false,
    caCerts: ca ? [ca] : [],
    ...cert && key && { cert, key },
    ...proxy && { proxy: { url: proxy } },
  });
  return {
    async send({ method, path, body, signal }, headers) {
      const options = { method, headers, body, signal, client, redirect: "manual" } as const;
      const response = await fetch(server + path, options);
      if (response.body) responses.set(response.body, response);
      return response;
    },
    close: () => client.close(),
  };
}

/** The pool for what `fetch` cannot do. */
export function nodePool(profile: Profile, certificates: Certificates): Pool {
  const { server, serverName, insecure, proxy } = profile;
  // Deno would encode such a header twice, and so name somebody else.
  if (profile.headers.some(([, value]) => /[^ -~]/.test(value))) {
    throw new UserError(
      "With these TLS or proxy settings only ASCII names can be impersonated; use that user's " +
        "own credentials.",
    );
  }
  if (proxy?.startsWith("socks")) {
    throw new UserError(
      "A SOCKS proxy-url does not work with tls-server-name, insecure-skip-tls-verify or this " +
        "form of certificate; use an HTTP proxy.",
    );
  }
  const http = process.getBuiltinModule(server.startsWith("https:") ? "node:https" : "node:http");
  const { checkServerIdentity } = process.getBuiltinModule("node:tls");
  const { Readable } = process.getBuiltinModule("node:stream");
  const { Agent, request } = http as typeof import("node:https");
  const inherited = isLoopback(server) ? undefined : process.env;
  const options: AgentOptions & { proxyEnv?: object } = {
    ...certificates,
    keepAlive: true,
    rejectUnauthorized: !insecure,
    proxyEnv: proxy ? { HTTPS_PROXY: proxy, HTTP_PROXY: proxy } : inherited,
    ...serverName && {
      servername: isIP(serverName) ? "" : serverName,
      checkServerIdentity: (_, certificate) => checkServerIdentity(serverName, certificate),
    },
  };
  const agent = new Agent(options);
  return {
    send: ({ method, path, body, signal }, headers) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        const outgoing = request(server + path, { method, agent }, (incoming) => {
          answer = incoming;
          const { statusCode: status = 500, headersDistinct } = incoming;
          const empty = [204, 205, 304].includes(status);
          if (empty) incoming.resume();
          const stream = empty ? null : Readable.toWeb(incoming) as ReadableStream<Uint8Array>;
          const fields = Object.entries(headersDistinct).map(([name, all]) => [name, `${all}`]);
          resolve(new Response(stream, { status, headers: fields }));
        });
        // Not the `signal` option, which would hide the reason from whoever reads the body.
        let answer: { destroy(error: Error): void } = outgoing;
        const abort = (): void => {
          answer.destroy(signal.reason);
          reject(signal.reason);
        };
        signal.addEventListener("abort", abort);
        outgoing.on("error", reject).on("close", () => signal.removeEventListener("abort", abort));
        for (const [name, value] of headers) outgoing.appendHeader(name, value);
        if (body) outgoing.setHeader("content-length", Buffer.byteLength(body));
        outgoing.end(body);
      }),
    close() {
      agent.maxFreeSockets = 0;
      for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
    },
  };
}
