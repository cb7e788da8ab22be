/** Flags and habits that several commands have. */
import { Command, Option } from "commander";
import type { Env } from "../runtime/mod.ts";

export interface ClusterFlags {
  readonly kubeconfig?: string;
  readonly namespace?: string;
}

/** A command that talks to a cluster. */
export function clusterCommand(name: string): Command {
  return new Command(name)
    .option("--kubeconfig <file>", "else KUBECONFIG, the pod's account or ~/.kube/config")
    .option("-n, --namespace <name>", "else NAMESPACE, or the pod's or the context's");
}

export interface ServerFlags extends ClusterFlags {
  readonly healthProbeBindAddress: string;
  readonly metricsBindAddress: string;
  readonly logLevel: "debug" | "info" | "warning" | "error";
  readonly logFormat?: "json" | "text";
}

/** A command that runs until it is stopped. */
export function serverCommand(name: string): Command {
  return clusterCommand(name)
    .option("--health-probe-bind-address <address>", "/healthz and /readyz; 0 is off", ":8081")
    .option("--metrics-bind-address <address>", "/metrics; 0 is off", "0")
    .addOption(logLevelOption().default("info"))
    .addOption(
      new Option("--log-format <format>", "text on a terminal, else json").choices([
        "json",
        "text",
      ]),
    );
}

export function logLevelOption(): Option {
  return new Option("--log-level <level>", "the least that is logged")
    .choices(["debug", "info", "warning", "error"]);
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

export const processEnv: Env = (name) => Deno.env.get(name) || undefined;

/** Aborts at the first SIGINT or SIGTERM. A second one ends the process at once. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"] as const) {
    Deno.addSignalListener(name, () => stop.signal.aborted ? Deno.exit(130) : stop.abort());
  }
  return stop.signal;
}

/** The action of a `serverCommand`: turns logs on, and runs until a signal stops it. */
export async function serve(
  flags: ServerFlags,
  run: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const signal = stopSignal();
  const { configureLogs } = await import("../base/log.ts");
  configureLogs({ level: flags.logLevel, format: flags.logFormat });
  await run(signal);
}
