/** What a cluster serves, learned from documents that every signed-in account may read. */
import { SECOND } from "../base/clock.ts";
import { sleep } from "../base/signal.ts";
import { parseYaml } from "../base/yaml.ts";
import { CRDS } from "../gen/crds.ts";
import type { Kind, Resource } from "../gen/resource.ts";
import { groupPath } from "./api.ts";
import type { Kube } from "./client.ts";
import { ignoreNotFound } from "./errors.ts";

interface Schema {
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly items?: Schema;
}

export async function isServed(
  kube: Kube,
  { apiVersion, plural }: Kind<Resource>,
  signal: AbortSignal,
): Promise<boolean> {
  const path = groupPath(apiVersion);
  const group = await kube.json<{ resources: { name: string }[] }>({ method: "GET", path, signal })
    .catch(ignoreNotFound);
  return group?.resources.some(({ name }) => name === plural) ?? false;
}

/** Says which CRD is missing or lacks a field of ours, if any. The kinds share one API group. */
export async function checkCrds(
  kube: Kube,
  kinds: readonly Kind<Resource>[],
  signal: AbortSignal,
): Promise<string | undefined> {
  // Discovery trails a `kubectl apply` by a moment.
  for (let looks = 1;; looks++) {
    const problem = await findProblem(kube, kinds, signal);
    if (!problem || looks === 3) return problem;
    await sleep(SECOND / 2, signal, kube.clock);
  }
}

async function findProblem(
  kube: Kube,
  kinds: readonly Kind<Resource>[],
  signal: AbortSignal,
): Promise<string | undefined> {
  const path = `/openapi/v3${groupPath(kinds[0]?.apiVersion ?? "")}`;
  type Document = { components?: { schemas?: Record<string, Schema> } };
  // Without this document, an outdated CRD still shows in the first write that it refuses.
  const document = await kube.json<Document>({ method: "GET", path, signal }).catch(() => {});
  for (const kind of kinds) {
    const [group = "", version] = kind.apiVersion.split("/");
    const name = `${kind.plural}.${group}`;
    if (!await isServed(kube, kind, signal)) return `The CRD ${name} is not installed`;
    const id = [...group.split(".").reverse(), version, kind.kind].join(".");
    const served = document?.components?.schemas?.[id];
    const [missing] = served ? missingFields(ourSchema(name), served, "") : [];
    if (missing) return `The CRD ${name} is older than this rollcall (it lacks ${missing})`;
  }
}

function ourSchema(name: string): Schema {
  const text = CRDS.find((crd) => crd.includes(`name: ${name}\n`)) ?? "";
  type Crd = { spec: { versions: { schema: { openAPIV3Schema: Schema } }[] } } | undefined;
  return (parseYaml(text, name).value as Crd)?.spec.versions[0]?.schema.openAPIV3Schema ?? {};
}

function* missingFields(ours: Schema, served: Schema, path: string): Generator<string> {
  if (ours.items && served.items) yield* missingFields(ours.items, served.items, `${path}[]`);
  for (const [name, schema] of Object.entries(ours.properties ?? {})) {
    const theirs = served.properties?.[name];
    if (!theirs) yield `${path}.${name}`;
    else if (name !== "metadata") yield* missingFields(schema, theirs, `${path}.${name}`);
  }
}
