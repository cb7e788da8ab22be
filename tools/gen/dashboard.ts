/** Bundles the dashboard's own code for the browser. Its libraries are served as published. */
import { runToEnd } from "../../lib/base/process.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { BANNER } from "./typescript.ts";

const ENTRY = "lib/jumpstarter/dashboard/ui/main.ts";
const LIBRARIES = ["preact", "preact/hooks", "preact/jsx-runtime", "uplot"];

export async function generateDashboard(): Promise<Map<string, string>> {
  const externals = LIBRARIES.map((name) => `--external=${name}`);
  const args = ["bundle", "--quiet", "--platform=browser", ...externals, ENTRY];
  const { success, stdout, stderr } = await runToEnd(Deno.execPath(), args, {}, NEVER);
  if (!success) throw new Error(`cannot bundle ${ENTRY}: ${stderr}`);
  const text = `// deno-lint-ignore-file\n${BANNER}\n${stdout.replaceAll("/* @__PURE__ */ ", "")}`;
  return new Map([["lib/gen/dashboard/app.js", text]]);
}
