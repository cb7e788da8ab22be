import { type Command, Option } from "commander";
import { clusterCommand, type ClusterFlags, examples } from "./shared.ts";

export interface UsageFlags extends ClusterFlags {
  readonly since: string;
  readonly by: string;
  readonly output: "table" | "csv" | "json";
}

export function usageCommand(): Command {
  return clusterCommand("usage")
    .description("Report leases, hours, utilisation and waiting time from lease history")
    .option("--since <length>", "how far to look back, such as 12h, 30d or 2w", "30d")
    .option("--by <what>", "exporter, client or label=KEY", "exporter")
    .addOption(
      new Option("-o, --output <format>", "what to print")
        .choices(["table", "csv", "json"]).default("table"),
    )
    .addHelpText(
      "after",
      examples(
        "rollcall usage --by label=board",
        "rollcall usage --since 7d --by client -o csv > week.csv",
      ),
    )
    .action(async (flags: UsageFlags) => (await import("./reports/usage.ts")).reportUsage(flags));
}
