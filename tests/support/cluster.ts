/** Real API servers for tests, with every CRD in crds/ installed. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { MINUTE } from "../../lib/base/clock.ts";
import { messageOf } from "../../lib/base/errors.ts";
import {
  lock,
  readIfPresent,
  removeIfPresent,
  tryLock,
  writePrivate,
} from "../../lib/base/files.ts";
import { runToEnd } from "../../lib/base/process.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { Kube } from "../../lib/kube/client.ts";
import { connect } from "../../lib/kube/connect.ts";
import type { Transport } from "../../lib/kube/transport.ts";
import { type Cluster, type ClusterOptions, startCluster } from "../../lib/local/cluster.ts";
import { findKubernetesTool } from "../../lib/local/tools.ts";
import { eventually } from "./wait.ts";

export interface TestCluster {
  /** The path of the administrator's kubeconfig. */
  readonly kubeconfig: string;
  readonly server: string;
  readonly kube: Kube;
  readonly transport: Transport;
  /** Gives kubectl's output, or throws its complaint. */
  kubectl(args: readonly string[], options?: { stdin?: string }): Promise<string>;
  /** Creates a namespace that no other test uses, and gives its name. */
  namespace(): Promise<string>;
}

const CRDS = fileURLToPath(new URL("../../crds", import.meta.url));
const KEEPER = fileURLToPath(new URL("keeper.ts", import.meta.url));

let shared: Promise<TestCluster> | undefined;

/** The cluster that all test files of a run share: the one in ROLLCALL_TEST_CLUSTER, if set. */
export function testCluster(): Promise<TestCluster> {
  return shared ??= Promise.resolve(Deno.env.get("ROLLCALL_TEST_CLUSTER") || keptCluster())
    .then(attach);
}

/** A private cluster, for tests that stop the API server or change what is cluster-wide. */
export async function ownCluster(
  { crds = true, ...options }: Omit<ClusterOptions, "dir"> & { crds?: boolean } = {},
): Promise<TestCluster & Cluster> {
  await using stack = new AsyncDisposableStack();
  const dir = await Deno.makeTempDir({ prefix: "rollcall-cluster-" });
  stack.defer(() => Deno.remove(dir, { recursive: true }));
  const cluster = stack.use(await startCluster({ dir, ...options }, NEVER));
  const access = await attach(dir, crds);
  const running = stack.move();
  return { ...cluster, ...access, [Symbol.asyncDispose]: () => running.disposeAsync() };
}

/** Test files are isolates of one process, so the first starts a keeper that outlives them all. */
async function keptCluster(): Promise<string> {
  const dir = join(tmpdir(), `rollcall-tests-${Deno.uid()}-${Deno.pid}`);
  await Deno.mkdir(dir, { recursive: true, mode: 0o700 });
  using _turn = await lock(join(dir, "turn.lock"), NEVER);
  const vacant = await tryLock(join(dir, "keeper.lock"));
  if (vacant) {
    vacant[Symbol.dispose]();
    await removeIfPresent(join(dir, "outcome")); // A killed run may have had our process id.
    new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", KEEPER, dir, `${Deno.pid}`],
      detached: true,
      stdin: "null",
      stdout: "null",
    }).spawn().unref();
  }
  const outcome = await eventually(() => Deno.readTextFile(join(dir, "outcome")), {
    timeout: 15 * MINUTE, // It may have to install Kubernetes.
  });
  assert.ok(outcome === "ready", outcome);
  return dir;
}

async function attach(dir: string, crds = true): Promise<TestCluster> {
  const kubeconfig = join(dir, "kubeconfig");
  const { server, transport } = await connect({ kubeconfig });
  const cluster: TestCluster = {
    kubeconfig,
    server,
    transport,
    kube: new Kube(transport),
    async kubectl(args, { stdin } = {}) {
      const kubectl = await findKubernetesTool("kubectl", NEVER);
      const env = { KUBECONFIG: kubeconfig, KUBECACHEDIR: join(dir, "kubectl-cache") };
      const { success, stdout, stderr } = await runToEnd(kubectl, args, { env, stdin }, NEVER);
      if (!success) throw new Error(`kubectl ${args.join(" ")}: ${stderr.trim()}`);
      return stdout;
    },
    async namespace() {
      const name = `test-${crypto.randomUUID().slice(0, 8)}`;
      const response = await transport({
        method: "POST",
        path: "/api/v1/namespaces",
        headers: { "content-type": "application/json" },
        body: JSON.stringify({ metadata: { name } }),
        signal: NEVER,
      });
      assert.equal(response.status, 201, await response.text());
      return name;
    },
  };
  if (crds) await applyCrds(cluster, dir);
  return cluster;
}

/** Applies the files that have changed. A broken one is named, and fails only tests that need it. */
async function applyCrds({ kubectl }: TestCluster, dir: string): Promise<void> {
  using _lock = await lock(join(dir, "crds.lock"), NEVER);
  const changed = new Map<string, { record: string; digest: string }>();
  for await (const { name } of Deno.readDir(CRDS)) {
    if (!name.endsWith(".yaml")) continue;
    const path = join(CRDS, name);
    const record = join(dir, `${name}.applied`);
    const digest = createHash("sha256").update(await Deno.readFile(path)).digest("hex");
    if (await readIfPresent(record) !== digest) changed.set(path, { record, digest });
  }
  const apply = async (files: typeof changed): Promise<void> => {
    const flags = [...files.keys()].flatMap((path) => ["-f", path]);
    await kubectl(["apply", "--server-side", "--force-conflicts", ...flags]);
    await eventually(() => kubectl(["wait", "--for=condition=Established", ...flags]));
    for (const { record, digest } of files.values()) await writePrivate(record, digest);
  };
  if (changed.size === 0) return;
  await apply(changed).catch(async () => {
    for (const file of changed) {
      await apply(new Map([file])).catch((error) => {
        console.error("%s", `The API server refuses a CRD: ${messageOf(error)}`);
      });
    }
  });
}
