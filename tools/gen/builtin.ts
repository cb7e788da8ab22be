/** Types and descriptors of the built-in kinds that rollcall uses, from an API server's OpenAPI. */
import { MINUTE } from "../../lib/base/clock.ts";
import { compareText } from "../../lib/base/collections.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { groupPath } from "../../lib/kube/api.ts";
import { Kube } from "../../lib/kube/client.ts";
import { connect } from "../../lib/kube/connect.ts";
import { startCluster } from "../../lib/local/cluster.ts";
import { declareKind, declareType, moduleOf, type Schema } from "./typescript.ts";

const KINDS: Readonly<Record<string, string[]>> = {
  "v1": [
    "ConfigMap",
    "Event",
    "Namespace",
    "PersistentVolumeClaim",
    "Pod",
    "Secret",
    "Service",
    "ServiceAccount",
  ],
  "apiextensions.k8s.io/v1": ["CustomResourceDefinition"],
  "apps/v1": ["Deployment", "ReplicaSet", "StatefulSet"],
  "authorization.k8s.io/v1": ["SelfSubjectAccessReview"],
  "coordination.k8s.io/v1": ["Lease"],
  "policy/v1": ["PodDisruptionBudget"],
  "rbac.authorization.k8s.io/v1": ["Role", "RoleBinding"],
};

/** These would clash with the web's Event and Jumpstarter's Lease. */
const RENAMED: Readonly<Record<string, string>> = {
  Event: "KubeEvent",
  Lease: "CoordinationLease",
  LeaseSpec: "CoordinationLeaseSpec",
};

const REPLACED: Readonly<Record<string, string>> = {
  IntOrString: "number | string",
  JSONSchemaProps: "Record<string, unknown>",
  MicroTime: "string",
  ObjectMeta: "Partial<ObjectMeta>",
  Quantity: "number | string",
  Time: "string",
};

interface Definition extends Schema {
  "x-kubernetes-group-version-kind"?: { kind: string }[];
}

interface Answers {
  components: { schemas: Record<string, Definition> };
  resources: { name: string; kind: string; namespaced: boolean }[];
}

function shortName(id: string): string {
  const name = id.slice(id.lastIndexOf(".") + 1);
  return RENAMED[name] ?? name;
}

export async function generateBuiltin(): Promise<Map<string, string>> {
  await using stack = new AsyncDisposableStack();
  const dir = await Deno.makeTempDir({ prefix: "rollcall-gen-" });
  stack.defer(() => Deno.remove(dir, { recursive: true }));
  const { kubeconfig } = stack.use(await startCluster({ dir, controllerManager: false }, NEVER));
  const kube = new Kube(stack.use(await connect({ kubeconfig })).transport);
  const get = (path: string): Promise<Answers> =>
    kube.json({ method: "GET", path, signal: NEVER }, MINUTE);

  const declared = new Map<string, string>();
  for (const [apiVersion, kinds] of Object.entries(KINDS)) {
    const path = groupPath(apiVersion);
    const [{ resources }, { components }] = [await get(path), await get(`/openapi/v3${path}`)];
    for await (const [name, text] of declare(apiVersion, kinds, { resources, components })) {
      if ((declared.get(name) ?? text) !== text) throw new Error(`two types are named ${name}`);
      declared.set(name, text);
    }
  }
  const sorted = [...declared].sort(([a], [b]) => compareText(a, b)).map(([, text]) => text);
  return new Map([["lib/gen/builtin.ts", moduleOf(sorted)]]);
}

/** Declares the kinds of one API group, then whatever they refer to. */
async function* declare(
  apiVersion: string,
  kinds: string[],
  { resources, components: { schemas } }: Answers,
): AsyncGenerator<[name: string, text: string]> {
  const referred = new Set<string>();
  const adapt = (schema: Schema): Schema => {
    const id = (schema.allOf?.[0] ?? schema).$ref?.split("/").at(-1);
    // Newer servers add to enumerations, so they stay plain text.
    if (id === undefined) return { ...schema, enum: undefined };
    const name = shortName(id);
    if (name in REPLACED) return { tsType: REPLACED[name] };
    if (schemas[id]?.["x-kubernetes-group-version-kind"]) return { tsType: `Draft<${name}>` };
    referred.add(id);
    return { tsType: name };
  };
  for (const kind of kinds) {
    const served = resources.find((one) => one.kind === kind && !one.name.includes("/"));
    const schema = Object.values(schemas)
      .find((one) => one["x-kubernetes-group-version-kind"]?.[0]?.kind === kind);
    if (!served || !schema) throw new Error(`the API server does not serve ${kind}`);
    const descriptor = { apiVersion, kind, plural: served.name, namespaced: served.namespaced };
    yield [shortName(kind), await declareKind(shortName(kind), descriptor, schema, adapt)];
  }
  for (const id of referred) {
    yield [shortName(id), await declareType(shortName(id), schemas[id] ?? {}, adapt)];
  }
}
