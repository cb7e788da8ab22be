/** Runs the operator inside the test's own process, where its clock and transport can be swapped. */
import assert from "node:assert/strict";
import { configureLogs } from "../../lib/base/log.ts";
import type { Seams } from "../../lib/cli/cluster.ts";
import { runOperator } from "../../lib/cli/operator.ts";
import { parseRunFlags } from "../../lib/cli/run.ts";
import type { Transport } from "../../lib/kube/transport.ts";
import { type Account, type AccountSetup, chartAccount } from "./accounts.ts";

/** Every line logged by this test file's operators. ROLLCALL_TEST_LOGS=1 also prints them. */
export const logs: string[] = [];

configureLogs({
  level: "debug",
  format: "json",
  write(line) {
    logs.push(line);
    if (Deno.env.get("ROLLCALL_TEST_LOGS")) console.error("%s", line);
  },
});

export interface OperatorSetup extends Omit<Seams, "env">, Pick<AccountSetup, "editRule"> {
  readonly cluster: { readonly kubeconfig: string };
  readonly namespace: string;
  readonly controllers: string;
  /** Further flags of `rollcall run`. Listeners are off unless named here. */
  readonly args?: readonly string[];
  /** The whole environment that the operator sees. */
  readonly env?: Readonly<Record<string, string>>;
  /** Runs as the cluster's administrator, and not as the chart's service account. */
  readonly admin?: boolean;
}

export interface RunningOperator extends AsyncDisposable {
  stop(): Promise<void>;
}

/** The flags of `rollcall run`, with a kubeconfig that has the chart's roles and no more. */
export async function operatorArgs(setup: OperatorSetup): Promise<string[]> {
  return argsOf(setup, await accountOf(setup));
}

async function accountOf(setup: OperatorSetup): Promise<Account | undefined> {
  if (setup.admin) return;
  return await chartAccount({ ...setup, components: setup.controllers.split(",") });
}

function argsOf(setup: OperatorSetup, account: Account | undefined): string[] {
  const { cluster, namespace, controllers, args } = setup;
  const listeners = ["health-probe", "metrics", "login", "dashboard"];
  return [
    `--kubeconfig=${(account ?? cluster).kubeconfig}`,
    `--namespace=${namespace}`,
    `--controllers=${controllers}`,
    ...listeners.map((name) => `--${name}-bind-address=0`),
    ...args ?? [],
  ];
}

/**
 * Resolves once the operator is ready, and rejects if it cannot start. Stopping it fails if the
 * chart's roles lacked anything that it asked for.
 */
export async function startOperator(setup: OperatorSetup): Promise<RunningOperator> {
  const stopping = new AbortController();
  const ready = Promise.withResolvers<void>();
  const { clock, wrapTransport: wrap = (transport) => transport, env = {} } = setup;
  const account = await accountOf(setup);
  const wrapTransport = (transport: Transport): Transport =>
    wrap(account?.watch(transport) ?? transport);
  const running = runOperator(
    parseRunFlags(argsOf(setup, account)),
    { clock, wrapTransport, env: (name) => env[name], onReady: ready.resolve },
    stopping.signal,
  );
  await Promise.race([ready.promise, running]);
  const stop = async (): Promise<void> => {
    stopping.abort();
    await running;
    assert.deepEqual([...account?.refused ?? []], [], "the chart's roles lack these");
  };
  return { stop, [Symbol.asyncDispose]: stop };
}
