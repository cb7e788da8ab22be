import type { Exporter } from "../../gen/jumpstarter.ts";
import type { Labels, ObjectMeta } from "../../gen/resource.ts";
import { mergePatch, type Patch } from "../../kube/patch.ts";
import { isLabelKey, isLabelValue } from "../../kube/selector.ts";
import { EXPORTER_PREFIX, REGISTERED_LABELS } from "./names.ts";

const NAME_LABEL = `${EXPORTER_PREFIX}name`;
const MOST_LABELS = 64;

/**
 * Replaces the labels that the exporter's last registration set with those that it sends now. It
 * cannot touch a label that an administrator set, nor take another exporter's name.
 */
export function relabel({ metadata }: Exporter, sent: Labels): Patch<ObjectMeta> | undefined {
  const { labels = {}, annotations = {} } = metadata;
  const previous = new Set(annotations[REGISTERED_LABELS]?.split(","));
  const kept = Object.entries(labels).filter(([key]) => !previous.has(key));
  const accepted = Object.entries(sent).filter(([key, value]) =>
    key.startsWith(EXPORTER_PREFIX) && isLabelKey(key) && isLabelValue(value) &&
    (previous.has(key) || labels[key] === undefined) &&
    (key !== NAME_LABEL || value === metadata.name)
  ).sort().slice(0, MOST_LABELS);
  const { [REGISTERED_LABELS]: _, ...others } = annotations;
  const keys = accepted.map(([key]) => key).join();
  return mergePatch<Partial<ObjectMeta>>({ labels, annotations }, {
    labels: Object.fromEntries([...kept, ...accepted]),
    annotations: keys ? { ...others, [REGISTERED_LABELS]: keys } : others,
  });
}
