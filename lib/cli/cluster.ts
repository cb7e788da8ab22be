import type { Clock } from "../base/clock.ts";
import { messageOf, UserError } from "../base/errors.ts";
import { Kube } from "../kube/client.ts";
import { connect } from "../kube/connect.ts";
import { ApiError } from "../kube/errors.ts";
import { isObjectName } from "../kube/selector.ts";
import type { Transport } from "../kube/transport.ts";
import { type Env, Runtime } from "../runtime/mod.ts";
import { type ClusterFlags, processEnv } from "./shared.ts";

/** What a program that embeds rollcall, or a test, may put in place of the real thing. */
export interface Seams {
  readonly env?: Env;
  readonly clock?: Clock;
  readonly wrapTransport?: (transport: Transport) => Transport;
}

/** Connects as the flags say, and makes sure that the cluster answers. Dispose of it when done. */
export async function openRuntime(
  flags: ClusterFlags,
  { env = processEnv, clock, wrapTransport = (transport) => transport }: Seams,
  signal: AbortSignal,
): Promise<Runtime & Disposable> {
  using stack = new DisposableStack();
  const connection = stack.use(await connect({ kubeconfig: flags.kubeconfig, env, signal }));
  const namespace = flags.namespace ?? env("NAMESPACE") ?? connection.namespace;
  if (!isObjectName(namespace)) {
    throw new UserError(`${JSON.stringify(namespace)} is not a namespace name; check --namespace.`);
  }
  const kube = new Kube(wrapTransport(connection.transport), clock);
  await kube.json({ method: "GET", path: "/api", signal }).catch((error) => {
    throw error instanceof UserError ? error : cannotReach(connection.server, error);
  });
  const owned = stack.move();
  const runtime = new Runtime(kube, namespace, replicaName(env), env);
  return Object.assign(runtime, { [Symbol.dispose]: () => owned.dispose() });
}

function cannotReach(server: string, error: unknown): UserError {
  return new UserError(
    error instanceof ApiError && [401, 403].includes(error.code)
      ? `The cluster at ${server} refuses these credentials; log in again or fix the kubeconfig.`
      : `Cannot reach the cluster at ${server} (${messageOf(error)}); check the kubeconfig, or ` +
        "try `rollcall local`, which needs no cluster.",
  );
}

/** A pod's host name is its own name, which tells an administrator where to look. */
function replicaName(env: Env): string {
  const host = (env("HOSTNAME") ?? "").toLowerCase().match(/[a-z0-9]+/g)?.join("-") ?? "rollcall";
  return `${host.slice(0, 54)}-${crypto.randomUUID().slice(0, 8)}`;
}
