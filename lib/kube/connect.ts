import { parseYaml } from "../base/yaml.ts";
import type { Connection } from "./transport.ts";

export interface ConnectOptions {
  readonly kubeconfig?: string;
  readonly env?: (name: string) => string | undefined;
}

type Entries<K extends string> = Record<K, Record<string, string>>[];

/** Connects to the first cluster of a kubeconfig. */
export async function connect(options: ConnectOptions = {}): Promise<Connection> {
  const { env = Deno.env.get, kubeconfig = env("KUBECONFIG") ?? "" } = options;
  const config = parseYaml(await Deno.readFile(kubeconfig), kubeconfig).value as {
    clusters: Entries<"cluster">;
    users: Entries<"user">;
    contexts: Entries<"context">;
  };
  const { server = "", "certificate-authority-data": ca = "" } = config.clusters[0]?.cluster ?? {};
  const authorization = `Bearer ${config.users[0]?.user.token}`;
  const client = Deno.createHttpClient({ caCerts: [atob(ca)], http2: false });
  return {
    server,
    namespace: config.contexts[0]?.context.namespace ?? "default",
    transport: ({ path, headers, ...init }) =>
      fetch(server + path, { ...init, client, headers: { ...headers, authorization } }),
    [Symbol.dispose]: () => client.close(),
  };
}
