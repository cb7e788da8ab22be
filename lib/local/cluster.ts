/** A Kubernetes control plane without nodes, on loopback, with all its state in one folder. */
import { get } from "node:https";
import { join, resolve } from "node:path";
import { MINUTE, SECOND } from "../base/clock.ts";
import { UserError } from "../base/errors.ts";
import { readIfPresent, removeIfPresent, writePrivate } from "../base/files.ts";
import { Scope, sleep } from "../base/signal.ts";
import { Component } from "./component.ts";
import { type Credentials, prepareCredentials, renderKubeconfig } from "./credentials.ts";
import { freePort, LOOPBACK } from "./ports.ts";
import { findKubernetesTool } from "./tools.ts";

export interface ClusterOptions {
  readonly dir: string;
  /** Without it there is no garbage collection, and no Deployment makes Pods. Default: true. */
  readonly controllerManager?: boolean;
  /** The kubeconfig's default namespace. It is not created. */
  readonly namespace?: string;
  /** More flags for kube-apiserver. */
  readonly apiServerFlags?: readonly string[];
}

export interface Cluster extends AsyncDisposable {
  /** The path of the administrator's kubeconfig. */
  readonly kubeconfig: string;
  readonly server: string;
  /** Aborts, with a `UserError` as its reason, when a program ends without being asked to. */
  readonly failed: AbortSignal;
  /** Kills the API server, as a crash would. */
  stopApiServer(): Promise<void>;
  /** Starts it again on the same port, and waits until it is ready. */
  startApiServer(): Promise<void>;
  restartApiServer(): Promise<void>;
}

// etcd has no password, so it listens on sockets in the private folder and on no port. It wants
// the form of host:port, and takes that as a file name in its working directory.
const ETCD_CLIENT = "localhost:2379";
const ETCD_PEER = "localhost:2380";

const ETCD_FLAGS = [
  "--data-dir=etcd",
  `--listen-client-urls=unix://${ETCD_CLIENT}`,
  `--advertise-client-urls=unix://${ETCD_CLIENT}`,
  `--listen-peer-urls=unix://${ETCD_PEER}`,
  `--initial-advertise-peer-urls=unix://${ETCD_PEER}`,
  `--initial-cluster=default=unix://${ETCD_PEER}`,
  "--enable-grpc-gateway=false",
  // A lone member waits out one election before it serves.
  "--heartbeat-interval=50",
  "--election-timeout=250",
];

const API_SERVER_FLAGS = [
  `--etcd-servers=unix://${ETCD_CLIENT}`,
  `--bind-address=${LOOPBACK}`,
  `--advertise-address=${LOOPBACK}`,
  "--endpoint-reconciler-type=none",
  "--service-cluster-ip-range=10.0.0.0/16",
  "--tls-cert-file=server.crt",
  "--tls-private-key-file=server.key",
  "--client-ca-file=ca.crt",
  "--token-auth-file=tokens.csv",
  "--authorization-mode=RBAC",
  "--allow-privileged=true",
  "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
  "--service-account-key-file=service-accounts.key",
  "--service-account-signing-key-file=service-accounts.key",
];

const CONTROLLER_MANAGER_FLAGS = [
  "--kubeconfig=kubeconfig",
  "--secure-port=0",
  `--bind-address=${LOOPBACK}`,
  "--leader-elect=false",
  "--root-ca-file=ca.crt",
  "--service-account-private-key-file=service-accounts.key",
  "--kube-api-qps=200",
  "--kube-api-burst=400",
  "--controllers=garbagecollector,namespace,serviceaccount,serviceaccount-token," +
  "root-ca-cert-publisher,clusterrole-aggregation,deployment,replicaset,statefulset",
];

const START_TIMEOUT = 3 * MINUTE;

/** Resolves once the API server is ready. The signal covers starts; only disposal stops it. */
export async function startCluster(options: ClusterOptions, signal: AbortSignal): Promise<Cluster> {
  const { controllerManager = true, namespace = "default", apiServerFlags = [] } = options;
  const dir = resolve(options.dir);
  const etcd = await findKubernetesTool("etcd", signal);
  const apiServer = await findKubernetesTool("kube-apiserver", signal);
  const manager = controllerManager && await findKubernetesTool("kube-controller-manager", signal);
  await Deno.mkdir(dir, { recursive: true });
  await Deno.chmod(dir, 0o700);

  await using stack = new AsyncDisposableStack();
  const failure = new AbortController();
  const start = (program: string, flags: readonly string[], grace: number): Component =>
    stack.use(new Component(program, flags, { dir, grace, failure }));

  for (const socket of [ETCD_CLIENT, ETCD_PEER]) await removeIfPresent(join(dir, socket));
  start(etcd, ETCD_FLAGS, 5 * SECOND);
  const credentials = await prepareCredentials(dir);
  const port = freePort(Number(await readIfPresent(join(dir, "port"))));
  await writePrivate(join(dir, "port"), `${port}`);
  const server = `https://${LOOPBACK}:${port}`;
  const kubeconfig = join(dir, "kubeconfig");
  await writePrivate(kubeconfig, renderKubeconfig(server, credentials, namespace));

  // These two keep nothing, and a graceful end would wait a minute for every open watch.
  const api = start(
    apiServer,
    [...API_SERVER_FLAGS, `--secure-port=${port}`, ...apiServerFlags],
    0,
  );
  const ready = (): Promise<void> => untilReady(server, credentials, failure.signal, signal);
  await ready();
  if (manager) start(manager, CONTROLLER_MANAGER_FLAGS, 0);

  const running = stack.move();
  return {
    kubeconfig,
    server,
    failed: failure.signal,
    stopApiServer: () => api.stop(),
    async startApiServer() {
      api.start();
      await ready();
    },
    async restartApiServer() {
      await api.stop();
      api.start();
      await ready();
    },
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}

async function untilReady(
  server: string,
  { ca, token }: Credentials,
  failed: AbortSignal,
  signal: AbortSignal,
): Promise<void> {
  using deadline = new Scope(signal, START_TIMEOUT);
  // Not fetch, which would send this through HTTPS_PROXY.
  const answers = (path: string): Promise<boolean> =>
    new Promise((resolve) => {
      const headers = { authorization: `Bearer ${token}` };
      get(server + path, { ca, headers, agent: false, signal: deadline.signal }, (response) => {
        response.on("close", () => resolve(response.statusCode === 200)).resume();
      }).on("error", () => resolve(false));
    });
  for (const path of ["/readyz", "/api/v1/namespaces/default"]) {
    while (!await answers(path)) {
      signal.throwIfAborted();
      failed.throwIfAborted();
      if (deadline.signal.aborted) {
        throw new UserError("kube-apiserver did not become ready; see kube-apiserver.log.");
      }
      await sleep(100, deadline.signal);
    }
  }
}
