/** The annotation that rolls a component's pods when what they consume changes. */
import { createHash } from "node:crypto";
import { compareText } from "../../base/collections.ts";
import { ConfigMap, Deployment } from "../../gen/builtin.ts";
import { type Component, type Inputs, type Manifest, ofKind } from "./component.ts";

export const CONFIG_HASH = "hyperfleet.redhat.com/config-hash";

/** Each referenced Secret's `resourceVersion` by its name; undefined for one that is missing. */
export type SecretVersions = ReadonlyMap<string, string | undefined>;

/**
 * Renders a component with the hash on its pod templates. Secrets enter by version, not by value:
 * many more accounts can read a pod than a Secret, and they could test guesses against the hash.
 */
export function renderHashed(
  component: Component,
  inputs: Inputs,
  versions: SecretVersions,
): Manifest[] {
  const manifests = component.render(inputs);
  const configMaps = manifests.filter(ofKind(ConfigMap));
  const configuration = component.configKeys.map(({ configMap, key }) =>
    configMaps.find(({ metadata }) => metadata.name === configMap)?.data?.[key] ?? ""
  );
  const secrets = component.secrets(inputs.spec)
    .toSorted((a, b) => compareText(a.role, b.role))
    .flatMap(({ role, name }) => {
      const version = versions.get(name);
      return [role, version === undefined ? "absent" : "present", version ?? ""];
    });
  const hash = digest([...configuration, ...secrets]);
  return manifests.map((manifest) => stamped(manifest, hash));
}

/** Each field follows its length, so that no two lists of fields read alike. */
function digest(fields: readonly string[]): string {
  const hash = createHash("sha256");
  for (const field of fields) hash.update(`${field.length}:${field}`);
  return hash.digest("hex");
}

function stamped(manifest: Manifest, hash: string): Manifest | Manifest<Deployment> {
  if (!ofKind(Deployment)(manifest) || !manifest.spec) return manifest;
  const { spec, spec: { template } } = manifest;
  const annotations = { ...template.metadata?.annotations, [CONFIG_HASH]: hash };
  const metadata = { ...template.metadata, annotations };
  return { ...manifest, spec: { ...spec, template: { ...template, metadata } } };
}
