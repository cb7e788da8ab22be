/** Where a cluster is and who we are there, and how a kubeconfig's entries say so. */
import { Buffer } from "node:buffer";
import type { Section } from "./section.ts";

/** Text that is given outright, or kept in a file that may be replaced. */
export type Source = { readonly text: string } | { readonly file: string };

export type Header = [name: string, value: string];

export interface Endpoint {
  /** Without a trailing slash. It may have a path, as Rancher's do. */
  readonly server: string;
  readonly ca?: Source;
  readonly serverName?: string;
  readonly insecure?: boolean;
  readonly proxy?: string;
}

export interface Plugin {
  readonly apiVersion: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly installHint?: string;
  /** Present if the plugin asks to be told about the cluster. */
  readonly clusterInfo?: { readonly config: unknown };
}

export interface Identity {
  readonly token?: Source;
  readonly cert?: Source;
  readonly key?: Source;
  readonly plugin?: Plugin;
  /** Sent with every request. */
  readonly headers: readonly Header[];
}

export interface Profile extends Endpoint, Identity {
  readonly namespace: string;
}

export function profileOf(context: Section, cluster: Section, user: Section): Profile {
  const endpoint = endpointOf(cluster);
  // As in kubectl, credentials never travel without TLS.
  const secure = endpoint.server.startsWith("https:");
  const { headers, ...identity } = secure ? identityOf(user, cluster) : { headers: [] };
  const plain: Header[] = cluster.flag("disable-compression")
    ? [["accept-encoding", "identity"]]
    : [];
  return {
    ...endpoint,
    ...identity,
    headers: [...headers, ...impersonation(user), ...plain],
    namespace: context.text("namespace") ?? "default",
  };
}

function endpointOf(cluster: Section): Endpoint {
  const address = cluster.required("server").trim();
  const url = URL.parse(address.includes("://") ? address : `https://${address}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    cluster.refuse("server", "server must be a URL such as https://host:6443");
  }
  const proxy = cluster.text("proxy-url");
  if (proxy && !/^(https?|socks5h?):$/.test(URL.parse(proxy)?.protocol ?? "")) {
    cluster.refuse("proxy-url", "proxy-url must be an http://, https:// or socks5:// URL");
  }
  const ca = pemSource(cluster, "certificate-authority");
  const insecure = cluster.flag("insecure-skip-tls-verify");
  if (ca && insecure) {
    cluster.refuse(
      "insecure-skip-tls-verify",
      "insecure-skip-tls-verify contradicts the certificate authority; remove one of them",
    );
  }
  const server = url.origin + url.pathname.replace(/\/+$/, "");
  return { server, ca, insecure, proxy, serverName: cluster.text("tls-server-name") };
}

function identityOf(user: Section, cluster: Section): Identity {
  if (user.has("auth-provider")) {
    user.refuse(
      "auth-provider",
      "auth-provider is not supported; replace it with an exec plugin (such as kubelogin or " +
        "gke-gcloud-auth-plugin) or a token",
    );
  }
  const cert = pemSource(user, "client-certificate");
  const key = pemSource(user, "client-key");
  if (cert && !key) user.refuse("client-key", "the client certificate has no key; add client-key");
  const [file, text] = [user.filePath("tokenFile"), user.text("token")];
  const token = file ? { file } : text ? { text } : undefined;
  const username = user.text("username");
  if (username && token) user.refuse("username", "a user has a token or a password; remove one");
  const login = Buffer.from(`${username}:${user.text("password") ?? ""}`).toString("base64");
  const headers: Header[] = username ? [["authorization", `Basic ${login}`]] : [];
  // As in kubectl, stored credentials come before a plugin.
  const asks = user.has("exec") && !token && !cert && !username;
  const plugin = asks ? pluginOf(user.map("exec"), cluster) : undefined;
  return { token, cert, key: cert && key, plugin, headers };
}

function pemSource(section: Section, key: string): Source | undefined {
  const [data, file] = [section.text(`${key}-data`), section.filePath(key)];
  if (data === undefined) return file === undefined ? undefined : { file };
  const text = Buffer.from(data, "base64").toString();
  if (text.includes("-----BEGIN ")) return { text };
  return section.refuse(
    `${key}-data`,
    `${key}-data must be a PEM file in base64; \`kubectl config view --raw --flatten\` writes it so`,
  );
}

const PLUGIN_VERSION = /^client\.authentication\.k8s\.io\/v1(beta1)?$/;

function pluginOf(exec: Section, cluster: Section): Plugin {
  const apiVersion = exec.required("apiVersion");
  if (!PLUGIN_VERSION.test(apiVersion)) {
    exec.refuse("apiVersion", "apiVersion must be client.authentication.k8s.io/v1 or v1beta1");
  }
  if (exec.text("interactiveMode") === "Always") {
    exec.refuse(
      "interactiveMode",
      "the plugin needs a terminal, which rollcall cannot give it; use IfAvailable or a token",
    );
  }
  const command = exec.required("command");
  const variables = exec.maps("env").map((one) => [one.required("name"), one.text("value") ?? ""]);
  const config = cluster.maps("extensions")
    .find((one) => one.text("name") === "client.authentication.k8s.io/exec")?.map("extension")
    .value;
  return {
    apiVersion,
    command: /[/\\]/.test(command) && exec.filePath("command") || command,
    args: exec.texts("args"),
    env: Object.fromEntries(variables),
    installHint: exec.text("installHint"),
    clusterInfo: exec.flag("provideClusterInfo") ? { config } : undefined,
  };
}

function impersonation(user: Section): Header[] {
  const header = (key: string, name: string, value: string): Header => {
    if (/\p{Cc}/u.test(value)) user.refuse(key, `${key} holds a control character; remove it`);
    // A header carries bytes, one to a character.
    return [`impersonate-${name}`, Buffer.from(value).toString("latin1")];
  };
  const [name, uid, extra] = [user.text("as"), user.text("as-uid"), user.map("as-user-extra")];
  const details = [
    ...uid ? [header("as-uid", "uid", uid)] : [],
    ...user.texts("as-groups").map((group) => header("as-groups", "group", group)),
    ...extra.keys().flatMap((key) =>
      extra.texts(key).map((value) => header("as-user-extra", `extra-${escapeName(key)}`, value))
    ),
  ];
  if (name) return [header("as", "user", name), ...details];
  if (details.length > 0) user.refuse("as", 'impersonation needs a user name; add "as"');
  return [];
}

/** The API server undoes this after it has put the header's name in lower case. */
function escapeName(key: string): string {
  return key.replace(
    /[^a-z0-9.-]+/g,
    (run) => Buffer.from(run).toString("hex").replace(/../g, "%$&"),
  );
}
