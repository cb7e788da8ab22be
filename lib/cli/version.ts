import { Command, Option } from "commander";
import { examples } from "./shared.ts";

/** A release takes the version of its binaries, image and chart from here. */
export const VERSION = "0.1.0";

export function versionCommand(): Command {
  return new Command("version")
    .description("Print the version of rollcall and of its runtime")
    .addOption(new Option("-o, --output <format>", "for scripts").choices(["json"]))
    .addHelpText("after", examples("rollcall version -o json"))
    .action(({ output }: { output?: "json" }) => {
      const facts = { version: VERSION, deno: Deno.version.deno, target: Deno.build.target };
      const line = `rollcall ${facts.version} (Deno ${facts.deno}, ${facts.target})`;
      console.log("%s", output ? JSON.stringify(facts, null, 2) : line);
    });
}
