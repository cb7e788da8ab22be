/** Objects as the Go controller stores them. */
import { Buffer } from "node:buffer";
import { SignJWT } from "jose";
import { NEVER } from "../../lib/base/signal.ts";
import { Secret } from "../../lib/gen/builtin.ts";
import { Client, Exporter } from "../../lib/gen/jumpstarter.ts";
import { legacyKey } from "../../lib/jumpstarter/auth/derive.ts";
import { secretData } from "../../lib/jumpstarter/tls/secrets.ts";
import { ownedBy } from "../../lib/kube/meta.ts";

export const CONTROLLER_KEY = "test";

export function goToken(subject, key = CONTROLLER_KEY) {
  return new SignJWT({ iss: "https://localhost:8085", sub: subject, aud: ["jumpstarter"] })
    .setProtectedHeader({ alg: "ES256", typ: "JWT" }).setIssuedAt().setExpirationTime("43800h")
    .sign(legacyKey(Buffer.from(key)).private);
}

/** Gives a new Client or Exporter its Secret and status, and answers its token. */
export async function issueAsGo(site, member, { key, status } = {}) {
  const { kind, metadata: { name, namespace, uid } } = member;
  const noun = kind.toLowerCase();
  const token = await goToken(`${noun}:${namespace}:${name}:${uid}`, key);
  const metadata = { name: `${name}-${noun}`, ownerReferences: [ownedBy(member)] };
  await site.api(Secret).create({ metadata, type: "Opaque", data: secretData({ token }) }, NEVER);
  await site.api(kind === "Client" ? Client : Exporter).patchStatus(name, {
    status: { credential: { name: metadata.name }, endpoint: "localhost:8082", ...status },
  }, NEVER);
  return token;
}
