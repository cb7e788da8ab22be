/** The embedded cluster's keys. They are made once, so tokens and kubeconfigs survive restarts. */
import { generateKeyPairSync, randomBytes } from "node:crypto";
import { join } from "node:path";
import { readOrCreate, writePrivate } from "../base/files.ts";
import { createAuthority, issueCertificate } from "../base/pki.ts";
import { LOOPBACK } from "./ports.ts";

export interface Credentials {
  readonly ca: string;
  /** The administrator's. */
  readonly token: string;
}

/** Writes the files that the API server and the controller manager are started with. */
export async function prepareCredentials(dir: string): Promise<Credentials> {
  // One file for key and certificate, so that a crash cannot leave one without the other.
  const pem = await readOrCreate(join(dir, "authority.pem"), async () => {
    const { key, cert } = await createAuthority("rollcall local cluster");
    return key + cert;
  });
  const [key = "", cert = ""] = pem.split(/(?=-----BEGIN CERTIFICATE)/);
  const names = [LOOPBACK, "localhost"];
  const serving = await issueCertificate({ key, cert }, { usage: "server", names });
  const token = await readOrCreate(join(dir, "token"), () => randomBytes(32).toString("hex"));
  await Promise.all([
    writePrivate(join(dir, "ca.crt"), cert),
    writePrivate(join(dir, "server.crt"), serving.cert),
    writePrivate(join(dir, "server.key"), serving.key),
    writePrivate(join(dir, "tokens.csv"), `${token},admin,1,system:masters\n`),
    readOrCreate(join(dir, "service-accounts.key"), serviceAccountKey),
  ]);
  return { ca: cert, token };
}

function serviceAccountKey(): string {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return privateKey.export({ type: "pkcs1", format: "pem" }).toString();
}

/** A kubeconfig that refers to no other file. */
export function renderKubeconfig(
  server: string,
  { ca, token }: Credentials,
  namespace: string,
): string {
  return `apiVersion: v1
kind: Config
current-context: rollcall-local
contexts:
  - name: rollcall-local
    context:
      cluster: rollcall-local
      user: rollcall-admin
      namespace: "${namespace}"
clusters:
  - name: rollcall-local
    cluster:
      server: ${server}
      certificate-authority-data: ${btoa(ca)}
users:
  - name: rollcall-admin
    user:
      token: "${token}"
`;
}
