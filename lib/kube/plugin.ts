/** Credential plugins: programs such as `aws eks get-token` that print an ExecCredential. */
import { Buffer } from "node:buffer";
import { type Clock, MINUTE } from "../base/clock.ts";
import { UserError } from "../base/errors.ts";
import { Scope } from "../base/signal.ts";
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
  using deadline = new Scope(signal, DEADLINE, clock);
  const output = await new Promise<string>((resolve, reject) => {
    const options = { env, signal: deadline.signal, killSignal: "SIGKILL" } as const;
    execFile(command, args, options, (error, stdout) => {
      if (!error) resolve(stdout);
      else if (signal.aborted) reject(signal.reason);
      else if (deadline.signal.aborted) reject(failed(plugin, "did not finish within a minute"));
      else if (error.code === "ENOENT") reject(notInstalled(plugin));
      else reject(failed(plugin, `failed (${error.code ?? error.signal})`));
    }).stdin?.on("error", () => {}).end();
  });
  const issued = readAnswer(output, apiVersion);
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
