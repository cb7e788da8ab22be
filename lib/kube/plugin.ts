/** Credential plugins: programs such as `aws eks get-token` that print an ExecCredential. */
import { Buffer } from "node:buffer";
import { type Clock, MINUTE } from "../base/clock.ts";
import { UserError } from "../base/errors.ts";
import { onAbort, Scope } from "../base/signal.ts";
import { printable } from "../base/text.ts";
import { parseTime } from "../base/time.ts";
import type { Endpoint, Plugin } from "./profile.ts";

export interface Issued {
  readonly token?: string;
  readonly cert?: string;
  readonly key?: string;
  readonly expiresAt: number;
}

const DEADLINE = MINUTE;

/** Its output appears in no error, since either stream may hold a token. */
export async function runPlugin(
  plugin: Plugin,
  cluster: Omit<Endpoint, "ca"> & { readonly ca?: string },
  clock: Clock,
  signal: AbortSignal,
): Promise<Issued> {
  const { apiVersion, command, args, clusterInfo } = plugin;
  const info = clusterInfo && {
    "server": cluster.server,
    "tls-server-name": cluster.serverName,
    "insecure-skip-tls-verify": cluster.insecure,
    "certificate-authority-data": cluster.ca && Buffer.from(cluster.ca).toString("base64"),
    "proxy-url": cluster.proxy,
    "config": clusterInfo.config,
  };
  const request = {
    apiVersion,
    kind: "ExecCredential",
    spec: { interactive: false, cluster: info },
  };
  const env = {
    ...Deno.env.toObject(),
    ...plugin.env,
    KUBERNETES_EXEC_INFO: JSON.stringify(request),
  };

  const { execFile } = await import("node:child_process");
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const child = execFile(command, args, { env }, (error, stdout) => {
    if (!error) resolve(stdout);
    else if (error.code === "ENOENT") reject(notInstalled(plugin));
    else reject(failed(plugin, `failed (${error.code ?? error.signal})`));
  });
  child.stdin?.on("error", () => {}).end();
  using deadline = new Scope(signal, DEADLINE, clock);
  using _listener = onAbort(deadline.signal, () => {
    reject(signal.reason ?? failed(plugin, "did not finish within a minute"));
    child.kill("SIGKILL");
    // Something that it started may hold the pipes open.
    for (const pipe of child.stdio) pipe?.destroy();
  });
  const issued = readAnswer(await promise, apiVersion);
  if (!issued) throw failed(plugin, `printed no ExecCredential of ${apiVersion}`);
  return issued;
}

function readAnswer(output: string, apiVersion: string): Issued | undefined {
  try {
    const answer = JSON.parse(output.trim());
    const text = (field: string): string | undefined => answer.status[field]?.trim() || undefined;
    const [token, cert, key] = ["token", "clientCertificateData", "clientKeyData"].map(text);
    if (answer.apiVersion !== apiVersion || !(token || cert) || !cert !== !key) return undefined;
    return { token, cert, key, expiresAt: parseTime(text("expirationTimestamp")) ?? Infinity };
  } catch {
    return undefined;
  }
}

function failed({ command }: Plugin, problem: string): UserError {
  return new UserError(
    `The credential plugin ${command} ${problem}; run \`kubectl version\` to sign in or see why.`,
  );
}

function notInstalled({ command, installHint }: Plugin): UserError {
  const hint = installHint && ` (${printable(installHint).replace(/ +/g, " ").trim()})`;
  return new UserError(`The credential plugin ${command} was not found; install it${hint ?? ""}.`);
}
