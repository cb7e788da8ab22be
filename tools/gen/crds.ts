/** Types and descriptors from crds/: one file per API group, and one that holds every CRD's text. */
import { UserError } from "../../lib/base/errors.ts";
import { parseYaml } from "../../lib/base/yaml.ts";
import type { CustomResourceDefinition } from "../../lib/gen/builtin.ts";
import { BANNER, declareKind, declareType, moduleOf, type Schema } from "./typescript.ts";

/** The first label of the group in `<plural>.<group>.yaml`. */
function groupOf(file: string): string {
  return file.split(".")[1] ?? "";
}

/** Generates the groups with these first labels, or all of them. */
export async function generateCrds(only: string[]): Promise<Map<string, string>> {
  const entries = await Array.fromAsync(Deno.readDir("crds"));
  const files = entries.map(({ name }) => name).filter((name) => name.endsWith(".yaml")).sort();
  const groups = Map.groupBy(files, groupOf);
  const output = new Map([["lib/gen/crds.ts", textModule(files)]]);
  for (const group of only.length > 0 ? only : groups.keys()) {
    const members = groups.get(group);
    if (!members) {
      throw new UserError(`No CRD is in group ${group}; choose from ${[...groups.keys()]}.`);
    }
    output.set(`lib/gen/${group}.ts`, moduleOf(await Promise.all(members.map(declareCrd))));
  }
  return output;
}

function textModule(files: string[]): string {
  const names = files.map((file) => file.split(".")[0]);
  const imports = files.map((file, index) =>
    `import ${names[index]} from "../../crds/${file}" with { type: "text" };`
  );
  return `${BANNER}\n${imports.join("\n")}

    /** The YAML of every CustomResourceDefinition. */
    export const CRDS: readonly string[] = [${names}];`;
}

/** The API server fills in defaults, so a reader always finds those fields. */
function requireDefaults(schema: Schema): Schema {
  const defaulted = Object.entries(schema.properties ?? {})
    .filter(([, field]) => field.default !== undefined)
    .map(([name]) => name);
  return { ...schema, required: [...schema.required ?? [], ...defaulted] };
}

async function declareCrd(file: string): Promise<string> {
  const path = `crds/${file}`;
  const { spec } = parseYaml(await Deno.readFile(path), path).value as CustomResourceDefinition;
  const { group, scope, versions, names: { kind, plural } } = spec;
  if (file !== `${plural}.${group}.yaml`) {
    throw new UserError(`Rename ${path} to ${plural}.${group}.yaml.`);
  }
  const version = versions.find(({ storage }) => storage);
  const schema = version?.schema?.openAPIV3Schema as Schema | undefined;
  if (!version || !schema) throw new UserError(`Give ${path} a stored version with a schema.`);

  const properties = { ...schema.properties };
  const parts: Promise<string>[] = [];
  for (const [field, name] of [["spec", `${kind}Spec`], ["status", `${kind}Status`]] as const) {
    const part = properties[field];
    if (!part) continue;
    parts.push(declareType(name, part, requireDefaults));
    properties[field] = { tsType: name, default: part.default };
  }
  const apiVersion = `${group}/${version.name}`;
  const descriptor = { apiVersion, kind, plural, namespaced: scope === "Namespaced" };
  const whole = declareKind(kind, descriptor, { ...schema, properties }, requireDefaults);
  return (await Promise.all([whole, ...parts])).join("\n\n");
}
