/** Runs the operator inside the test's own process, where its clock and transport can be swapped. */
import { configureLogs } from "../../lib/base/log.ts";
import type { Seams } from "../../lib/cli/cluster.ts";
import { runOperator } from "../../lib/cli/operator.ts";
import { parseRunFlags } from "../../lib/cli/run.ts";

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

export interface OperatorSetup extends Omit<Seams, "env"> {
  readonly cluster: { readonly kubeconfig: string };
  readonly namespace: string;
  readonly controllers: string;
  /** Further flags of `rollcall run`. Listeners are off unless named here. */
  readonly args?: readonly string[];
  /** The whole environment that the operator sees. */
  readonly env?: Readonly<Record<string, string>>;
}

export interface RunningOperator extends AsyncDisposable {
  stop(): Promise<void>;
}

export function operatorArgs({ cluster, namespace, controllers, args }: OperatorSetup): string[] {
  const listeners = ["health-probe", "metrics", "login", "dashboard"];
  return [
    `--kubeconfig=${cluster.kubeconfig}`,
    `--namespace=${namespace}`,
    `--controllers=${controllers}`,
    ...listeners.map((name) => `--${name}-bind-address=0`),
    ...args ?? [],
  ];
}

/** Resolves once the operator is ready, and rejects if it cannot start. */
export async function startOperator(setup: OperatorSetup): Promise<RunningOperator> {
  const stopping = new AbortController();
  const ready = Promise.withResolvers<void>();
  const { clock, wrapTransport, env = {} } = setup;
  const running = runOperator(
    parseRunFlags(operatorArgs(setup)),
    { clock, wrapTransport, env: (name) => env[name], onReady: ready.resolve },
    stopping.signal,
  );
  await Promise.race([ready.promise, running]);
  const stop = (): Promise<void> => {
    stopping.abort();
    return running;
  };
  return { stop, [Symbol.asyncDispose]: stop };
}
