import { type Command, Option } from "commander";
import { clusterCommand, type ClusterFlags, examples, stopSignal } from "./shared.ts";

export interface StatusFlags extends ClusterFlags {
  readonly watch?: boolean;
  readonly all?: boolean;
  readonly output: "table" | "json";
}

export function statusCommand(): Command {
  return clusterCommand("status")
    .description("Show problems, boards, the queue, pools, Memgraph and HyperFleet")
    .option("-w, --watch", "keep the screen current until Ctrl-C")
    .option("--all", "show every row, and not only the first 20 of each table")
    .addOption(
      new Option("-o, --output <format>", "what to print").choices(["table", "json"]).default(
        "table",
      ),
    )
    .addHelpText(
      "after",
      "\nExit code: 0 if all is well, 3 if there are problems, 1 if it cannot tell.",
    )
    .addHelpText(
      "after",
      examples("rollcall status -n lab --watch", "rollcall status -o json | jq .problems"),
    )
    .action(async (flags: StatusFlags) => {
      const signal = flags.watch ? stopSignal() : new AbortController().signal;
      await (await import("./reports/status.ts")).reportStatus(flags, signal);
    });
}
