/** Generates lib/gen/proto/ from proto/: codecs, types, service descriptors and reflection data. */
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import protobuf from "protobufjs";
import pbjs from "protobufjs-cli/pbjs.js";
import { describeFiles } from "./proto-descriptors.ts";
import { typeModules } from "./proto-types.ts";

const SOURCE = fileURLToPath(new URL("../../proto/", import.meta.url));
const HEADER = "// Generated from proto/ by `deno task gen`. Do not edit.\n";
const LEFT_OUT = ["create", "verify", "convert", "delimited", "typeurl", "comments", "service"];

/** The contents of each generated file, by its path in the repository. */
export async function generateProto(): Promise<Map<string, string>> {
  const files = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".proto")).sort();
  const root = load(files, { keepCase: false });
  const descriptors = describeFiles(load(files, { keepCase: true }), SOURCE);
  const { modules, declarations } = typeModules(root);
  const code = new Map([
    ...modules,
    ["codecs.js", await staticCode(files)],
    ["codecs.d.ts", declarations],
  ]);
  return new Map([
    ...code.entries().map(([name, text]) => [`lib/gen/proto/${name}`, HEADER + text] as const),
    ["lib/gen/proto/descriptors.json", JSON.stringify(descriptors, null, 2)],
    ["lib/gen/proto/schema.json", JSON.stringify(root.toJSON())],
  ]);
}

function load(files: string[], options: protobuf.IParseOptions): protobuf.Root {
  const root = new protobuf.Root();
  root.resolvePath = (_importer, target) => SOURCE + target;
  root.loadSync(files, options).resolveAll();
  return root;
}

async function staticCode(files: string[]): Promise<string> {
  const code = await promisify(pbjs.main)([
    ...["--target", "static-module", "--wrap", "esm", "--path", SOURCE],
    ...LEFT_OUT.map((part) => `--no-${part}`),
    ...files.map((file) => SOURCE + file),
  ]);
  const body = String(code).replace(/^\/\*eslint.*\n/, "");
  // Formatting this code never settles: each pass changes the last.
  const pragmas = [
    "deno-fmt-ignore-file",
    "deno-lint-ignore-file",
    '@ts-self-types="./codecs.d.ts"',
  ];
  return pragmas.map((pragma) => `// ${pragma}\n`).join("") + body;
}
