import type { Command } from "commander";
import type { PortFlags } from "../jumpstarter/port.ts";
import { examples, serve, serverCommand, type ServerFlags } from "./shared.ts";

export function routerCommand(): Command {
  return serverCommand("router")
    .description("Run a router alone; list GRPC_ROUTER_ENDPOINT in the ConfigMap's router map")
    .option("--grpc-bind-address <address>", "where tunnels arrive, over TLS", ":8083")
    .option("--drain-timeout <duration>", "how long open tunnels may finish at a stop", "10m")
    .addHelpText(
      "after",
      examples(
        "GRPC_ROUTER_ENDPOINT=router-0.lab.example.com:8083 rollcall router --namespace lab",
      ),
    )
    .action((flags: ServerFlags & PortFlags) =>
      serve(flags, async (signal) => (await import("./operator.ts")).runRouter(flags, {}, signal))
    );
}
