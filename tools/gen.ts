/** `deno task gen [--check] [builtin] [dashboard] [proto] [crds [GROUP...]]` writes lib/gen. */
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, extname } from "node:path";
import { UserError } from "../lib/base/errors.ts";
import { BANNER } from "./gen/typescript.ts";

type Files = Map<string, string>;

interface Generator {
  /** Whether a file in lib/gen is this generator's to remove. */
  owns(path: string): boolean;
  generate(groups: string[]): Promise<Files>;
}

const GENERATORS: Readonly<Record<string, Generator>> = {
  builtin: {
    owns: () => false,
    generate: async () => (await import("./gen/builtin.ts")).generateBuiltin(),
  },
  crds: {
    owns: (path) =>
      dirname(path) === "lib/gen" && path !== "lib/gen/builtin.ts" &&
      Deno.readTextFileSync(path).startsWith(BANNER),
    generate: async (groups) => (await import("./gen/crds.ts")).generateCrds(groups),
  },
  dashboard: {
    owns: (path) => path.startsWith("lib/gen/dashboard/"),
    generate: async () => (await import("./gen/dashboard.ts")).generateDashboard(),
  },
  proto: {
    owns: (path) => path.startsWith("lib/gen/proto/"),
    generate: async () => (await import("./gen/proto.ts")).generateProto(),
  },
};

async function format(path: string, text: string): Promise<string> {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["fmt", `--ext=${extname(path).slice(1)}`, "-"],
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const [{ success, stdout }] = await Promise.all([
    child.output(),
    new Blob([text]).stream().pipeTo(child.stdin),
  ]);
  if (!success) throw new Error(`the text generated for ${path} does not parse`);
  return new TextDecoder().decode(stdout);
}

function filesOnDisk(): string[] {
  return readdirSync("lib/gen", { recursive: true, encoding: "utf8" })
    .map((name) => `lib/gen/${name.replaceAll("\\", "/")}`)
    .filter((path) => statSync(path).isFile());
}

/** Yields each path that is not as it should be, with its right text unless it is left over. */
async function* differences(
  { owns, generate }: Generator,
  groups: string[],
): AsyncGenerator<{ path: string; problem: string; text?: string }> {
  const files = await generate(groups);
  for (const [path, raw] of files) {
    const text = await format(path, raw);
    if (!existsSync(path)) yield { path, problem: "missing", text };
    else if (text !== await Deno.readTextFile(path)) yield { path, problem: "stale", text };
  }
  if (groups.length > 0) return;
  for (const path of filesOnDisk()) {
    if (owns(path) && !files.has(path)) yield { path, problem: "left over" };
  }
}

async function main(args: string[]): Promise<void> {
  const check = args.includes("--check");
  const names = args.filter((arg) => Object.hasOwn(GENERATORS, arg));
  const groups = args.filter((arg) => arg !== "--check" && !names.includes(arg));
  if (groups.length > 0 && !names.includes("crds")) {
    throw new UserError(
      "Usage: deno task gen [--check] [builtin] [dashboard] [proto] [crds [GROUP...]]",
    );
  }
  const problems: string[] = [];
  for (const [name, generator] of Object.entries(GENERATORS)) {
    if (names.length > 0 && !names.includes(name)) continue;
    const filter = name === "crds" ? groups.map((group) => group.replace(/\..*/, "")) : [];
    for await (const { path, problem, text } of differences(generator, filter)) {
      problems.push(`${path} is ${problem}`);
      if (check) continue;
      await Deno.mkdir(dirname(path), { recursive: true });
      await (text === undefined ? Deno.remove(path) : Deno.writeTextFile(path, text));
      console.log(text === undefined ? "Removed" : "Wrote", path);
    }
  }
  if (check && problems.length > 0) {
    throw new UserError(`${problems.join(", ")}; run \`deno task gen\`.`);
  }
}

try {
  await main(Deno.args);
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(error.message);
  Deno.exitCode = 1;
}
