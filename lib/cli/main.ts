/** The command line. A command's file only declares it, and loads the rest when it runs. */
import { Command, CommanderError } from "commander";
import { fixableIn, UserError } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import { translateGoArguments } from "./compat.ts";
import { crdsCommand } from "./crds.ts";
import { doctorCommand } from "./doctor.ts";
import { localCommand } from "./local.ts";
import { routerCommand } from "./router.ts";
import { runCommand } from "./run.ts";
import { statusCommand } from "./status.ts";
import { usageCommand } from "./usage.ts";
import { examples } from "./shared.ts";
import { VERSION, versionCommand } from "./version.ts";

const COMMANDS = [
  localCommand,
  runCommand,
  routerCommand,
  crdsCommand,
  statusCommand,
  usageCommand,
  doctorCommand,
  versionCommand,
];

const EXAMPLES = examples(
  "rollcall local                 # a lab on this machine, with mock boards",
  "rollcall crds | kubectl apply --server-side -f -",
  "rollcall run --namespace lab   # the operator, on the cluster that kubectl uses",
  "rollcall doctor -n lab         # what is wrong, and what to do about it",
  "rollcall help run              # the flags and examples of one command",
);

/** Runs one command and answers its exit code. A command may set `Deno.exitCode`. */
export async function main(given: readonly string[]): Promise<number> {
  const { args, notes } = translateGoArguments(given);
  for (const note of notes) console.error("rollcall: %s", note);
  const program = new Command("rollcall")
    .description("A Kubernetes operator for Jumpstarter labs, Memgraph and HyperFleet.")
    .version(VERSION, "-V, --version", "print the version number")
    .addHelpText("after", EXAMPLES)
    .showHelpAfterError("Add --help to see what this command takes.")
    .exitOverride();
  for (const command of COMMANDS) program.addCommand(command().copyInheritedSettings(program));
  try {
    await program.parseAsync([...args], { from: "user" });
    return Deno.exitCode;
  } catch (thrown) {
    const error = fixableIn(thrown);
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    if (!(error instanceof UserError)) throw error;
    console.error("rollcall: %s", printable(error.message));
    return 1;
  }
}
