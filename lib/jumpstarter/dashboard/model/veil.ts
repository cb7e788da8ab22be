import type { Labels } from "../../../gen/resource.ts";
import type { LabConfig } from "../../config/config.ts";

/** Takes out the labels that a viewer is not to see. */
export type Veil = (labels: Labels | undefined) => Labels;

/** Hides what `jmp get exporters` hides. */
export function veilOf({ hiddenLabels, deprecatedLabels }: LabConfig): Veil {
  const isShown = ([key]: [string, string]): boolean =>
    !hiddenLabels.has(key) && !deprecatedLabels.has(key);
  return hiddenLabels.size + deprecatedLabels.size === 0
    ? (labels = {}) => labels
    : (labels = {}) => Object.fromEntries(Object.entries(labels).filter(isShown));
}
