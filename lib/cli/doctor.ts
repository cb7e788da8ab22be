import { type Command, Option } from "commander";
import { NEVER } from "../base/signal.ts";
import type { DoctorOptions } from "../jumpstarter/doctor/mod.ts";
import { clusterCommand, type ClusterFlags, examples } from "./shared.ts";

interface DoctorFlags extends ClusterFlags, DoctorOptions {
  readonly output?: "json";
}

export function doctorCommand(): Command {
  return clusterCommand("doctor")
    .description("Check a Jumpstarter lab, and say how to fix what is wrong")
    .option("--service-account <name>", "check this account's permissions; else your own")
    .option("--endpoint <host:port>", "connect here; else where the controllers advertise")
    .addOption(new Option("-o, --output <format>", "for scripts").choices(["json"]))
    .addHelpText(
      "after",
      "\nIt changes nothing. The exit code is 1 if any finding is an error.\n" + examples(
        "rollcall doctor --namespace lab --service-account rollcall",
        "rollcall doctor -o json",
      ),
    )
    .action(async (flags: DoctorFlags) => {
      const { openRuntime } = await import("./cluster.ts");
      const { examine, formatReport } = await import("../jumpstarter/doctor/mod.ts");
      using runtime = await openRuntime(flags, {}, NEVER);
      const report = await examine(runtime, flags, NEVER);
      console.log("%s", flags.output ? JSON.stringify(report, null, 2) : formatReport(report));
      if (!report.ok) Deno.exitCode = 1;
    });
}
