import { MINUTE } from "../base/clock.ts";
import { UserError } from "../base/errors.ts";
import { sleep } from "../base/signal.ts";
import { parseYaml } from "../base/yaml.ts";
import { CustomResourceDefinition } from "../gen/builtin.ts";
import { CRDS } from "../gen/crds.ts";
import type { Kube } from "./client.ts";

/** Installs or updates every CRD, and waits until the API server serves them. */
export async function installCrds(kube: Kube, signal: AbortSignal): Promise<void> {
  const api = kube.api(CustomResourceDefinition);
  const deadline = kube.clock.monotonic() + MINUTE;
  await Promise.all(CRDS.map(async (text) => {
    let crd = await api.apply(parseYaml(text, "a CRD").value as CustomResourceDefinition, signal);
    const { name } = crd.metadata;
    while (!isEstablished(crd)) {
      if (kube.clock.monotonic() > deadline) {
        throw new UserError(`The CRD ${name} is not served; see \`kubectl describe crd ${name}\`.`);
      }
      await sleep(50, signal, kube.clock);
      crd = await api.get(name, signal);
    }
  }));
}

function isEstablished({ status }: CustomResourceDefinition): boolean {
  return !!status?.conditions?.some((one) => one.type === "Established" && one.status === "True");
}
