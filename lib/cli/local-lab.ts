/** `rollcall local`: the embedded cluster, the operator and the sample lab in one process. */
import { join } from "node:path";
import { messageOf } from "../base/errors.ts";
import { findProgram, readIfPresent, readOrCreate, writePrivate } from "../base/files.ts";
import { cannotListen, formatAddress } from "../base/listen.ts";
import { aborted, onAbort, Scope } from "../base/signal.ts";
import { together } from "../base/tasks.ts";
import { printable } from "../base/text.ts";
import { Namespace } from "../gen/builtin.ts";
import { Kube } from "../kube/client.ts";
import { connect } from "../kube/connect.ts";
import { installCrds } from "../kube/install.ts";
import { type Cluster, startCluster } from "../local/cluster.ts";
import { claimFolder, type Folder } from "../local/folder.ts";
import { findInstalledJmp, findJmp } from "../local/jmp.ts";
import { freePort, LOOPBACK, tryPort } from "../local/ports.ts";
import {
  createSample,
  NAMESPACE,
  SAMPLE_CLIENT,
  untilWarm,
  writeClientConfig,
} from "../local/sample.ts";
import { findKubernetesTool } from "../local/tools.ts";
import { type Program, renderWelcome, shellCommand } from "../local/welcome.ts";
import { CONTROLLERS } from "./controllers.ts";
import type { LocalFlags } from "./local.ts";
import { runOperator } from "./operator.ts";
import { parseRunFlags } from "./run.ts";
import { processEnv } from "./shared.ts";

interface Lab {
  readonly folder: Folder;
  readonly cluster: Cluster;
  readonly kube: Kube;
  readonly addresses: Addresses;
  readonly programs: Programs;
  /** The code in the dashboard's sign-in link. */
  readonly invitation: string;
}

type Addresses = Readonly<Record<"grpc" | "login" | "dashboard", string>>;
type Programs = Readonly<Partial<Record<"jmp" | "kubectl", Program>>>;

/** Runs the lab until the signal aborts or a part of it fails. */
export async function runLocalLab(flags: LocalFlags, signal: AbortSignal): Promise<void> {
  await using folder = await claimFolder(flags.dir);
  const addresses = await chooseAddresses(flags.port, folder);
  console.error("Starting Kubernetes...");
  using stop = new Scope(signal);
  const finding = findPrograms(flags, stop.signal);
  const options = { dir: folder.controlPlane, namespace: NAMESPACE };
  await using cluster = await startCluster(options, stop.signal);
  using _failure = onAbort(cluster.failed, () => stop.abort(cluster.failed.reason));

  using connection = await connect({ kubeconfig: cluster.kubeconfig });
  const kube = new Kube(connection.transport);
  await installCrds(kube, stop.signal);
  await kube.api(Namespace).apply({ metadata: { name: NAMESPACE } }, stop.signal);

  const invitation = crypto.randomUUID();
  const lab = { folder, cluster, kube, addresses, programs: await finding, invitation };
  const ready = Promise.withResolvers<void>();
  const since = Date.now();
  await together(stop.signal, [
    (signal) => operate(lab, ready.resolve, signal),
    async (signal) => {
      await Promise.race([ready.promise, aborted(signal)]);
      signal.throwIfAborted();
      const clientConfig = await prepareSample(lab, flags, since, signal);
      await announce(lab, clientConfig);
    },
  ]);
  cluster.failed.throwIfAborted();
}

/** Port 0 takes the last start's port if it can, so that saved configurations go on working. */
async function chooseAddresses(wanted: number, folder: Folder): Promise<Addresses> {
  const port = wanted || freePort(Number(await readIfPresent(folder.port)));
  const problem = tryPort(port);
  if (problem) throw cannotListen({ hostname: LOOPBACK, port }, "--port", problem);
  await writePrivate(folder.port, `${port}`);
  const on = (port: number): string => formatAddress({ hostname: LOOPBACK, port });
  const beside = (usual: number): string => on(freePort(wanted && usual !== port ? usual : 0));
  return { grpc: on(port), login: beside(8086), dashboard: beside(8084) };
}

/** The lab serves without either program, so a failure is only told. */
async function findPrograms({ empty }: LocalFlags, signal: AbortSignal): Promise<Programs> {
  const find = async (
    name: string,
    finding: Promise<string | undefined>,
    consequence: (cause: string) => string,
  ): Promise<Program | undefined> => {
    const path = await finding.catch((error) => {
      if (!signal.aborted) console.error("%s", consequence(messageOf(error)));
    });
    return path ? { path, onPath: path === await findProgram(name) } : undefined;
  };
  const [jmp, kubectl] = await Promise.all([
    find(
      "jmp",
      empty ? findInstalledJmp() : findJmp(signal),
      (cause) => `The lab has no mock boards, because jmp cannot be installed: ${cause}.`,
    ),
    find("kubectl", findKubernetesTool("kubectl", signal), (cause) => cause),
  ]);
  return { jmp, kubectl };
}

function operate(lab: Lab, onReady: () => void, signal: AbortSignal): Promise<void> {
  const { cluster, addresses: { grpc, login, dashboard }, programs: { jmp } } = lab;
  const flags = parseRunFlags([
    `--kubeconfig=${cluster.kubeconfig}`,
    `--namespace=${NAMESPACE}`,
    `--controllers=${[...CONTROLLERS.keys()].join(",")}`,
    "--provisioner=process.jumpstarter.dev",
    "--provisioner=qemu.jumpstarter.dev",
    `--grpc-bind-address=${grpc}`,
    `--login-bind-address=${login}`,
    `--dashboard-bind-address=${dashboard}`,
    "--health-probe-bind-address=0",
    "--drain-timeout=1s",
    // The folder's lock does that job, and is free at once after a crash.
    "--leader-elect=false",
  ]);
  const ours = new Map([
    ["GRPC_ENDPOINT", grpc],
    ["LOGIN_ENDPOINT", login],
    ["OPERATOR_NAMESPACE", NAMESPACE],
    ["ROLLCALL_JMP", processEnv("ROLLCALL_JMP") ?? jmp?.path],
  ]);
  const shell = shellCommand(jmp, sampleConfigIn(lab.folder));
  return runOperator(
    { ...flags, dashboardInvitation: { code: lab.invitation, client: SAMPLE_CLIENT, shell } },
    { env: (name) => ours.get(name) ?? processEnv(name), onReady },
    signal,
  );
}

function sampleConfigIn({ clients }: Folder): string {
  return join(clients, `${SAMPLE_CLIENT}.yaml`);
}

/** Gives the path of the client's file, if the lab has its sample. */
async function prepareSample(
  { folder, kube, addresses, programs }: Lab,
  { empty }: LocalFlags,
  since: number,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!programs.jmp) return;
  if (empty && await readIfPresent(folder.sampled) === undefined) return;
  console.error("Starting the mock boards...");
  await readOrCreate(folder.sampled, () => createSample(kube, signal).then(() => ""));
  await Deno.mkdir(folder.clients, { recursive: true });
  const path = sampleConfigIn(folder);
  const written = await writeClientConfig(kube, path, addresses.grpc, signal);
  const problem = await untilWarm(kube, since, signal);
  if (problem) console.error("%s", `The mock boards are not up: ${printable(problem)}`);
  return written ? path : undefined;
}

async function announce(lab: Lab, clientConfig: string | undefined): Promise<void> {
  const { folder: { dir, kubeconfig, announcement }, cluster, addresses, programs } = lab;
  const signIn = clientConfig ? `#invitation=${lab.invitation}` : "";
  const dashboard = `http://${addresses.dashboard}/${signIn}`;
  const facts = { endpoint: addresses.grpc, namespace: NAMESPACE, dashboard };
  await writePrivate(kubeconfig, await Deno.readTextFile(cluster.kubeconfig));
  await writePrivate(announcement, `${JSON.stringify(facts, null, 2)}\n`);
  console.log("%s", `\n${renderWelcome({ ...facts, ...programs, dir, kubeconfig, clientConfig })}`);
}
