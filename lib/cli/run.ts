import type { Command } from "commander";
import type { DashboardFlags } from "../jumpstarter/dashboard/mod.ts";
import { examples, serve, serverCommand, type ServerFlags } from "./shared.ts";

export interface RunFlags extends ServerFlags, DashboardFlags {
  readonly controllers?: string;
  readonly watchNamespace?: string;
  readonly provisioner?: readonly string[];
  readonly grpcBindAddress: string;
  readonly loginBindAddress: string;
  readonly drainTimeout: string;
  readonly hyperfleetIssuerAllow?: readonly string[];
  readonly hyperfleetIssuerCa?: string;
  readonly hyperfleetIssuerRefresh: string;
  readonly leaderElect: boolean | string;
}

export function runCommand(): Command {
  return serverCommand("run")
    .description("Run the operator against a cluster")
    .option(
      "--controllers <names>",
      "any of jumpstarter, exportersets, memgraph, hyperfleet; else those whose CRDs are installed",
    )
    .option("--watch-namespace <name>", "where MemgraphClusters are watched; else everywhere")
    .option(
      "--provisioner <name>",
      "a class of pool to serve; repeatable (default: qemu.jumpstarter.dev)",
      (name: string, names: string[] = []) => [...names, name],
    )
    .option("--grpc-bind-address <address>", "exporters, clients and the router, over TLS", ":8082")
    .option("--login-bind-address <address>", "the service behind `jmp login`; 0 is off", ":8086")
    .option("--dashboard-bind-address <address>", "the dashboard; 0 is off", "127.0.0.1:8084")
    .option(
      "--dashboard-host <name>",
      "a host name that the dashboard answers to, besides localhost; repeatable",
      (name: string, names: string[] = []) => [...names, name],
    )
    .option("--drain-timeout <duration>", "how long open tunnels may finish at a stop", "20s")
    .option(
      "--hyperfleet-issuer-allow <ranges>",
      "private addresses that OIDC discovery may dial, such as 10.20.0.0/16; repeatable",
      (ranges: string, all: string[] = []) => [...all, ranges],
    )
    .option("--hyperfleet-issuer-ca <file>", "further authorities that OIDC discovery trusts (PEM)")
    .option("--hyperfleet-issuer-refresh <duration>", "how often OIDC discovery runs again", "5m")
    .option("--leader-elect [bool]", "false acts without taking the leader locks", true)
    .addHelpText(
      "after",
      examples(
        "rollcall run --namespace lab",
        "GRPC_ENDPOINT=lab.example.com:8082 rollcall run --controllers=jumpstarter,exportersets",
        "rollcall run --controllers=memgraph --metrics-bind-address=:8080",
      ),
    )
    .action((flags: RunFlags) =>
      serve(flags, async (signal) => (await import("./operator.ts")).runOperator(flags, {}, signal))
    );
}

/** The flags as `run` would read these arguments, for running the operator inside a program. */
export function parseRunFlags(args: readonly string[]): RunFlags {
  return runCommand().exitOverride().action(() => {}).parse([...args], { from: "user" }).opts();
}
