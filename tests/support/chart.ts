/** The Helm chart, through the real helm. */
import { fileURLToPath } from "node:url";
import { runToEnd } from "../../lib/base/process.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { parseYamlDocuments } from "../../lib/base/yaml.ts";
import type { Resource } from "../../lib/gen/resource.ts";
import { tool } from "./tools.ts";

export const CHART: string = fileURLToPath(new URL("../../deploy/chart", import.meta.url));

/** Gives helm's output, or throws its complaint. It sees no cluster but the one named. */
export async function helm(
  args: readonly string[],
  { values, kubeconfig = "/dev/null" }: { values?: object; kubeconfig?: string } = {},
): Promise<string> {
  const { success, stdout, stderr } = await runToEnd(
    await tool("helm"),
    values ? [...args, "--values=-"] : args,
    { env: { KUBECONFIG: kubeconfig }, stdin: values && JSON.stringify(values) },
    NEVER,
  );
  if (!success) throw new Error(stderr.replace(/^.*symbolic link.*\n/gm, "").trim());
  return stdout;
}

export function objectsIn<T = Resource>(yaml: string): T[] {
  return parseYamlDocuments(yaml, "the manifest").flatMap(({ value }) => value ? [value as T] : []);
}
