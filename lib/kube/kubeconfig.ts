/** Finds the cluster to talk to, by kubectl's rules. */
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { readIfPresent } from "../base/files.ts";
import { formatAddress } from "../base/listen.ts";
import { parseYaml } from "../base/yaml.ts";
import { readUserFile } from "./files.ts";
import { isRecord } from "./patch.ts";
import { type Profile, profileOf } from "./profile.ts";
import { Section } from "./section.ts";

export interface Whereabouts {
  /** The value of `--kubeconfig`. */
  readonly kubeconfig?: string;
  readonly env: (name: string) => string | undefined;
  /** Where a pod finds its service account. */
  readonly serviceAccountDir?: string;
}

const SERVICE_ACCOUNT_DIR = "/var/run/secrets/kubernetes.io/serviceaccount";

/** Tries `--kubeconfig`, `KUBECONFIG`, the pod's service account, then `~/.kube/config`. */
export async function findProfile(whereabouts: Whereabouts): Promise<Profile> {
  const { kubeconfig, env, serviceAccountDir = SERVICE_ACCOUNT_DIR } = whereabouts;
  if (kubeconfig) return await readKubeconfigs([kubeconfig]);

  const listed = env("KUBECONFIG");
  if (listed) {
    const files = listed.split(delimiter).filter((file) => existsSync(file));
    if (files.length > 0) return await readKubeconfigs(files);
    throw new UserError(`KUBECONFIG names no file that exists (${listed}); correct or unset it.`);
  }

  const hostname = env("KUBERNETES_SERVICE_HOST");
  if (hostname && existsSync(join(serviceAccountDir, "token"))) {
    const port = Number(env("KUBERNETES_SERVICE_PORT") || 443);
    return await inCluster(`https://${formatAddress({ hostname, port })}`, serviceAccountDir);
  }

  const home = env("HOME") || env("USERPROFILE");
  const usual = home && join(home, ".kube", "config");
  if (usual && existsSync(usual)) return await readKubeconfigs([usual]);
  throw new UserError(
    hostname
      ? "This pod has no service account token; set automountServiceAccountToken to true."
      : "No cluster is configured; pass --kubeconfig, set KUBECONFIG, or try `rollcall local`.",
  );
}

async function inCluster(server: string, dir: string): Promise<Profile> {
  return {
    server,
    ca: { file: join(dir, "ca.crt") },
    token: { file: join(dir, "token") },
    headers: [],
    namespace: (await readIfPresent(join(dir, "namespace")))?.trim() || "default",
  };
}

/** Of several files, the first that sets the current context, or has an entry of a name, wins. */
async function readKubeconfigs(files: string[]): Promise<Profile> {
  const configs: Section[] = [];
  for (const file of files) configs.push(await readKubeconfig(resolve(file)));

  const entry = (kind: string, from: Section, key: string): Section => {
    const name = from.required(key);
    for (const config of configs) {
      const [found, again] = config.maps(`${kind}s`).filter((one) => one.text("name") === name);
      again?.refuse("name", `a second ${kind} has this name; remove or rename one`);
      if (found) return found.map(kind);
    }
    return from.refuse(key, `there is no ${kind} ${JSON.stringify(name)}; add it or name another`);
  };

  const chooser = configs.find((config) => config.has("current-context"));
  if (!chooser) {
    throw new UserError(
      `No current-context is set in ${files.join(", ")}; ` +
        "choose one with `kubectl config use-context`.",
    );
  }
  const context = entry("context", chooser, "current-context");
  const user = context.has("user") ? entry("user", context, "user") : context.map("user");
  return profileOf(context, entry("cluster", context, "cluster"), user);
}

async function readKubeconfig(file: string): Promise<Section> {
  const document = parseYaml(await readUserFile(file, "the kubeconfig"), file);
  const { value = {} } = document;
  const config = new Section(file, document);
  if (isRecord(value) && (value.kind ?? "Config") === "Config") return config;
  return config.refuse(
    "kind",
    "this is not a kubeconfig (kind: Config); name the one kubectl uses",
  );
}
