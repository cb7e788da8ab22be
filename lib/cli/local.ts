import { Command, InvalidArgumentError } from "commander";
import { examples, logLevelOption, type ServerFlags, stopSignal } from "./shared.ts";

export interface LocalFlags extends Pick<ServerFlags, "logLevel"> {
  readonly dir: string;
  readonly port: number;
  readonly empty?: boolean;
}

export function localCommand(): Command {
  return new Command("local")
    .description("Run a whole lab on this machine, with its own Kubernetes and mock boards")
    .option("--dir <folder>", "where the lab's state stays between starts", ".rollcall")
    .option("--port <number>", "the gRPC port; 0 picks free ports for everything", parsePort, 8082)
    .option("--empty", "add no sample lab")
    .addOption(logLevelOption().default("warning"))
    .addHelpText("after", examples("rollcall local", "rollcall local --dir lab --port 0 --empty"))
    .action(async (flags: LocalFlags) => {
      const signal = stopSignal();
      const { configureLogs } = await import("../base/log.ts");
      configureLogs({ level: flags.logLevel, format: "text" });
      const { runLocalLab } = await import("./local-lab.ts");
      await runLocalLab(flags, signal).catch((error) => {
        if (!signal.aborted) throw error;
      });
    });
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}
