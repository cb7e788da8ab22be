import { Command } from "commander";
import { examples } from "./shared.ts";

export function crdsCommand(): Command {
  return new Command("crds")
    .description("Print every CustomResourceDefinition as YAML.")
    .addHelpText(
      "after",
      examples("rollcall crds | kubectl apply --server-side --force-conflicts -f -"),
    )
    .action(async () => {
      const { CRDS } = await import("../gen/crds.ts");
      console.log("%s", CRDS.map((text) => `---\n${text.trimEnd()}`).join("\n"));
    });
}
