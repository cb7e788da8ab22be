/** Starts either control plane as its own installer would, with the same keys and certificate. */
import { Buffer } from "node:buffer";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { UserError } from "../lib/base/errors.ts";
import { createAuthority, issueCertificate } from "../lib/base/pki.ts";
import { Child } from "../lib/base/process.ts";
import { NEVER } from "../lib/base/signal.ts";
import { ConfigMap } from "../lib/gen/builtin.ts";
import { legacyKey, type SigningKey, strongKey } from "../lib/jumpstarter/auth/derive.ts";
import { freePort, LOOPBACK } from "../lib/local/ports.ts";
import type { TestCluster } from "../tests/support/cluster.ts";
import { Captured, rollcallCommand } from "../tests/support/command.ts";
import { hasOnlyLoopback } from "./proc.ts";

export interface Plane {
  readonly endpoint: string;
  /** What its internal tokens are signed with. */
  readonly key: SigningKey;
  readonly controller: Child;
  readonly router: Child;
}

export interface Installation {
  readonly cluster: TestCluster;
  readonly namespace: string;
  readonly ca: string;
  readonly env: Readonly<Record<string, string>> & { readonly CONTROLLER_KEY: string };
}

/** The peer's ports are fixed. */
const PEER_CONTROLLER = `${LOOPBACK}:8082`;
const PEER_ROUTER = `${LOOPBACK}:8083`;

export async function install(cluster: TestCluster): Promise<Installation> {
  const namespace = await cluster.namespace();
  const authority = await createAuthority("bench");
  const { cert, key } = await issueCertificate(authority, { usage: "server", names: [LOOPBACK] });
  const dir = await Deno.makeTempDir();
  const env = {
    KUBECONFIG: cluster.kubeconfig,
    NAMESPACE: namespace,
    CONTROLLER_KEY: randomBytes(32).toString("hex"),
    ROUTER_KEY: randomBytes(32).toString("hex"),
    EXTERNAL_CERT_PEM: join(dir, "tls.crt"),
    EXTERNAL_KEY_PEM: join(dir, "tls.key"),
  };
  await Deno.writeTextFile(env.EXTERNAL_CERT_PEM, cert);
  await Deno.writeTextFile(env.EXTERNAL_KEY_PEM, key);
  return { cluster, namespace, ca: authority.cert, env };
}

/** Resolves when it says that it is ready. */
export async function startRollcall(
  { env }: Installation,
  held: AsyncDisposableStack,
): Promise<Plane> {
  const endpoint = `${LOOPBACK}:${freePort()}`;
  const [program, ...first] = rollcallCommand();
  const args = [
    ...[...first, "run", "--controllers=jumpstarter", "--drain-timeout=1s"],
    `--grpc-bind-address=${endpoint}`,
    ...["health-probe", "login", "dashboard"]
      .map((name) => `--${name}-bind-address=${LOOPBACK}:${freePort()}`),
  ];
  const child = held.use(new Captured(program, args, { env: { ...env, GRPC_ENDPOINT: endpoint } }));
  await child.waitFor(/"msg":"ready"/);
  const key = strongKey(Buffer.from(env.CONTROLLER_KEY));
  return { endpoint, key, controller: child, router: child };
}

export async function startPeer(
  { cluster, namespace, env: shared }: Installation,
  folder: string,
  held: AsyncDisposableStack,
): Promise<Plane> {
  if (!hasOnlyLoopback()) {
    throw new UserError(
      "The peer listens on all addresses; run it in a network namespace with loopback alone.",
    );
  }
  const data = {
    config: JSON.stringify({
      authentication: { internal: { prefix: "internal:" } },
      grpc: { keepalive: { minTime: "1s", permitWithoutStream: true } },
    }),
    router: JSON.stringify({ default: { endpoint: PEER_ROUTER } }),
  };
  const metadata = { name: "jumpstarter-controller" };
  await cluster.kube.api(ConfigMap, namespace).apply({ metadata, data }, NEVER);
  const env = { ...shared, GRPC_ENDPOINT: PEER_CONTROLLER, GRPC_ROUTER_ENDPOINT: PEER_ROUTER };
  const start = (name: string, ...args: string[]): Child =>
    held.use(new Child(join(folder, name), args, { env, clearEnv: true, grace: 0 }));
  return {
    endpoint: PEER_CONTROLLER,
    key: legacyKey(Buffer.from(env.CONTROLLER_KEY)),
    controller: start("controller", "--leader-elect"),
    router: start("router"),
  };
}
