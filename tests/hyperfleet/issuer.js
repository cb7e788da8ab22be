/** An OIDC issuer on loopback, with an authority of its own. */
import { once } from "node:events";
import { createServer } from "node:https";
import { createAuthority, issueCertificate } from "../../lib/base/pki.ts";

export const authority = await createAuthority("test issuer");
const pair = await issueCertificate(authority, {
  usage: "server",
  names: ["127.0.0.1", "issuer.test"],
});

export function reply(status, body, headers) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  return (response) => response.writeHead(status, headers).end(text);
}

/** Any path is an issuer, whose keys are at `keys`. Set `answer` to say something else. */
export async function startIssuer() {
  const server = createServer(pair, (request, response) => {
    issuer.requests.push({
      path: request.url,
      headers: request.headers,
      sni: request.socket.servername,
    });
    const path = request.url.replace("/.well-known/openid-configuration", "");
    const document = { issuer: `https://${request.headers.host}${path}`, jwks_uri: issuer.keys };
    (issuer.answer ?? reply(200, document))(response);
  });
  const open = new Set();
  server.on("connection", (socket) => {
    issuer.connections++;
    open.add(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  const issuer = {
    port,
    url: `https://127.0.0.1:${port}`,
    keys: `https://127.0.0.1:${port}/keys`,
    answer: undefined,
    connections: 0,
    requests: [],
    [Symbol.dispose]() {
      server.close();
      for (const socket of open) socket.destroy();
    },
  };
  return issuer;
}
