/** The chart's own service accounts, for operators under test, so that a missing verb fails. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { lock, readOrCreate, writePrivate } from "../../lib/base/files.ts";
import { NEVER } from "../../lib/base/signal.ts";
import { parseYaml } from "../../lib/base/yaml.ts";
import { CONTROLLERS } from "../../lib/cli/controllers.ts";
import type { Role, RoleBinding } from "../../lib/gen/builtin.ts";
import { Kube } from "../../lib/kube/client.ts";
import { connect } from "../../lib/kube/connect.ts";
import type { Transport } from "../../lib/kube/transport.ts";
import { CHART, helm, objectsIn } from "./chart.ts";
import { eventually } from "./wait.ts";

export type Rule = NonNullable<Role["rules"]>[number];
type Grant = Pick<Role, "apiVersion" | "metadata" | "rules"> & Pick<RoleBinding, "subjects"> & {
  kind: string;
};

export interface AccountSetup {
  /** The administrator's. */
  readonly cluster: { readonly kubeconfig: string };
  readonly namespace: string;
  /** Controllers, or `router`. One process that runs several gets the roles of each. */
  readonly components: readonly string[];
  /** The process's flags, on which some rules depend. */
  readonly args?: readonly string[];
  /** Changes each rule, to show what happens without it. */
  readonly editRule?: (rule: Rule) => Rule;
}

export interface Account {
  readonly kubeconfig: string;
  /** Notes each request that is refused for want of a rule, even if the operator copes. */
  watch(transport: Transport): Transport;
  readonly refused: ReadonlySet<string>;
}

const PROVISIONERS = ["qemu.jumpstarter.dev", "process.jumpstarter.dev"];

/** Stand-ins, so that one rendering serves every test. */
const HOME = "home-namespace";
const WATCHED = "watched-namespace";

export async function chartAccount(setup: AccountSetup): Promise<Account> {
  const { cluster, namespace, components, args = [], editRule = (rule) => rule } = setup;
  const flag = (name: string): string[] =>
    args.flatMap((arg, at) => {
      if (arg === name) return args[at + 1] ?? [];
      return arg.startsWith(`${name}=`) ? arg.slice(name.length + 1) : [];
    });
  const watched = flag("--watch-namespace").at(-1);
  const values = valuesFor(components, flag("--provisioner"), watched !== undefined);
  const release = `rollcall-${digest(JSON.stringify(values))}`;
  const folder = dirname(cluster.kubeconfig);
  const manifest = (await render(release, values, folder))
    .replaceAll(HOME, namespace).replaceAll(WATCHED, watched ?? "");
  const grants = objectsIn<Grant>(manifest).filter(({ metadata }) =>
    components.includes(metadata.labels?.["app.kubernetes.io/component"] ?? "")
  );
  const name = grants.find(({ kind }) => kind === "ServiceAccount")?.metadata.name ?? "";
  for (const grant of grants) {
    grant.rules &&= grant.rules.map(editRule).filter(({ verbs }) => verbs.length > 0);
    grant.subjects &&= grant.subjects.map((subject) => ({ ...subject, name }));
  }

  using connection = await connect({ kubeconfig: cluster.kubeconfig });
  const kube = new Kube(connection.transport);
  await Promise.all(grants.map((grant) => apply(kube, grant)));
  await Promise.all(grants.map((grant) => untilInForce(kube, grant, namespace, name)));
  const rules = grants.flatMap(({ rules }) => rules ?? []);
  const refused = new Set<string>();
  return {
    kubeconfig: await kubeconfigOf(cluster, namespace, name),
    refused,
    watch: (transport) => async (request) => {
      const response = await transport(request);
      if (response.status !== 403) return response;
      const lack = lackIn(rules, (await response.clone().json()).message);
      if (lack) refused.add(lack);
      return response;
    },
  };
}

/** Writes a kubeconfig with a real token of this service account, beside the administrator's. */
export async function kubeconfigOf(
  { kubeconfig }: AccountSetup["cluster"],
  namespace: string,
  name: string,
): Promise<string> {
  using connection = await connect({ kubeconfig });
  const { status: { token } } = await post<{ token: string }>(
    new Kube(connection.transport),
    `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`,
    { expirationSeconds: 24 * 3600 },
  );
  const { value } = parseYaml(await Deno.readTextFile(kubeconfig), kubeconfig);
  const config = value as { users: object[] };
  const users = config.users.map((entry) => ({ ...entry, user: { token } }));
  const path = join(dirname(kubeconfig), `account-${crypto.randomUUID()}.json`);
  await writePrivate(path, JSON.stringify({ ...config, users }));
  return path;
}

function valuesFor(components: readonly string[], given: string[], confined: boolean): object {
  const router = components.includes("router");
  const provisioners = PROVISIONERS.filter((name) => given.includes(name));
  const more: Record<string, object> = {
    jumpstarter: router ? { enabled: true } : {},
    exportersets: provisioners.length > 0 ? { provisioners } : {},
    memgraph: confined ? { watchNamespace: WATCHED } : {},
  };
  return Object.fromEntries([
    ...CONTROLLERS.keys().map((
      name,
    ) => [name, { enabled: components.includes(name), ...more[name] }]),
    ["router", router ? { replicas: 1, endpoint: "127.0.0.1:8083" } : {}],
  ]);
}

/** Runs helm once for each cluster, choice of values and state of the chart. */
async function render(release: string, values: object, folder: string): Promise<string> {
  const templates = readdirSync(join(CHART, "templates")).map((name) => `templates/${name}`);
  const sources = ["values.yaml", ...templates].map((name) => readFileSync(join(CHART, name)));
  const path = join(folder, `${release}-${digest(...sources)}.yaml`);
  const args = ["template", release, CHART, "-n", HOME, "--show-only=templates/rbac.yaml"];
  using _turn = await lock(`${path}.lock`, NEVER);
  return await readOrCreate(path, () => helm(args, { values }));
}

function digest(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex").slice(0, 8);
}

async function apply(kube: Kube, grant: Grant): Promise<void> {
  const { apiVersion, kind, metadata: { namespace } } = grant;
  const plural = `${kind.toLowerCase()}s`;
  await kube.api({ apiVersion, kind, plural, namespaced: namespace !== undefined }, namespace)
    .apply(grant, NEVER);
}

/** The authorizer learns of a role a moment after it is stored. */
async function untilInForce(kube: Kube, role: Grant, home: string, name: string): Promise<void> {
  const [rule] = role.rules ?? [];
  if (!rule) return;
  const [resource, subresource] = rule.resources?.[0]?.split("/") ?? [];
  const resourceAttributes = {
    namespace: role.metadata.namespace,
    group: rule.apiGroups?.[0],
    resource,
    subresource,
    name: rule.resourceNames?.[0],
    verb: rule.verbs[0],
  };
  const spec = { user: `system:serviceaccount:${home}:${name}`, resourceAttributes };
  await eventually(async () => {
    const path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
    assert.ok((await post<{ allowed: boolean }>(kube, path, spec)).status.allowed);
  });
}

function post<T>(kube: Kube, path: string, spec: object): Promise<{ status: T }> {
  const headers = { "content-type": "application/json" };
  const body = JSON.stringify({ spec });
  return kube.json({ method: "POST", path, headers, body, signal: NEVER });
}

/** A restarting API server refuses for a moment what the rules allow, and that is no lack. */
function lackIn(rules: readonly Rule[], refusal: string): string | undefined {
  const [lack, verb = "", resource = "", group = ""] =
    /cannot (\w+) resource "(.*?)" in API group "(.*?)"/.exec(refusal) ?? [];
  const [, name = ""] = /^\S+ "(.*?)" is forbidden/.exec(refusal) ?? [];
  const allowed = rules.some(({ verbs, resources, apiGroups, resourceNames }) =>
    verbs.includes(verb) && resources?.includes(resource) && apiGroups?.includes(group) &&
    (resourceNames?.includes(name) ?? true)
  );
  return allowed ? undefined : lack;
}
