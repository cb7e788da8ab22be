/** A set and its class, checked and merged into what each member is made from. */
import { createHash } from "node:crypto";
import type { z } from "zod";
import { UserError } from "../../../base/errors.ts";
import { parseDuration } from "../../../base/time.ts";
import { toYaml } from "../../../base/yaml.ts";
import type { Exporter } from "../../../gen/jumpstarter.ts";
import type { Draft, Labels } from "../../../gen/resource.ts";
import type {
  ExporterSet,
  ExporterSetSpec,
  VirtualTargetClassSpec,
} from "../../../gen/virtualtarget.ts";
import { ownedBy } from "../../../kube/meta.ts";
import { isRecord } from "../../../kube/patch.ts";
import {
  compileSelector,
  formatSelector,
  isLabelKey,
  isLabelValue,
  matches,
  type Selector,
  SelectorError,
} from "../../../kube/selector.ts";
import { SINGLE_USE } from "../../model/names.ts";
import { SEAT, TEMPLATE_HASH } from "./names.ts";
import type { Seat } from "./seats.ts";

/** Why a set cannot make members. It becomes a condition's reason and message. */
export class Problem extends UserError {
  override name = "Problem";

  constructor(readonly reason: string, message: string) {
    super(message);
  }
}

/** The schema lets a set go without a spec, and such a set is left alone. */
export type Pool = ExporterSet & { readonly spec: ExporterSetSpec };

export function isPool(set: ExporterSet | undefined): set is Pool {
  return set?.spec !== undefined;
}

type Template = ExporterSetSpec["template"];
export type Driver = NonNullable<NonNullable<Template["spec"]>["drivers"]>[number];

export interface Recipe {
  readonly set: Pool;
  readonly targetClass: VirtualTargetClassSpec;
  readonly parameters: Readonly<Record<string, unknown>>;
  readonly images: NonNullable<ExporterSetSpec["images"]>;
  readonly drivers: readonly Driver[];
  /** Each member serves one lease, ever. */
  readonly singleUse: boolean;
  /** A used member is kept. */
  readonly retain: boolean;
  /** Changes whenever members would come out differently. It starts with the provisioner's name. */
  readonly hash: string;
}

/** What a provisioner puts in each member's exporter config. */
export interface Setup {
  readonly drivers: readonly Driver[];
  readonly hooks?: unknown;
}

/** Throws a `Problem` if no member could be made. */
export function recipeOf(set: Pool, targetClass: VirtualTargetClassSpec): Recipe {
  checkSet(set);
  const { template, recycleStrategy } = set.spec;
  const { provisioner, scheduling, credentialsSecretRef, caBundleConfigMapRef } = targetClass;
  const singleUse = recycleStrategy === "ExitAndReplace";
  const parts = {
    parameters: merge(
      parametersOf(targetClass, "class"),
      parametersOf(set.spec, "set"),
    ) as Recipe["parameters"],
    images: { ...targetClass.images, ...set.spec.images },
    drivers: template.spec?.drivers ?? [],
    singleUse,
    retain: singleUse && targetClass.reclaimPolicy === "Retain",
  };
  const rest = [template.metadata, scheduling, credentialsSecretRef, caBundleConfigMapRef];
  return { set, targetClass, ...parts, hash: `${provisioner}/${digest([parts, rest])}` };
}

export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}

/** The selector's text, or nothing for one that cannot be read. */
export function selectorText({ spec }: Pool): string {
  const selector = readSelector(spec);
  return selector instanceof SelectorError ? "" : formatSelector(selector);
}

function readSelector({ selector }: ExporterSetSpec): Selector | SelectorError {
  try {
    return compileSelector(selector);
  } catch (error) {
    if (error instanceof SelectorError) return error;
    throw error;
  }
}

function checkSet({ metadata, spec }: Pool): void {
  if (!isLabelValue(metadata.name)) {
    throw new Problem("InvalidName", "The set's name goes into a label; keep it to 63 characters");
  }
  if (!((parseDuration(spec.scaleDownCooldown) ?? -1) >= 0)) {
    const given = JSON.stringify(spec.scaleDownCooldown);
    throw new Problem("InvalidCooldown", `scaleDownCooldown ${given} is not a duration like 5m`);
  }
  const selector = readSelector(spec);
  if (selector instanceof SelectorError) throw new Problem("InvalidSelector", selector.message);
  const labels = spec.template.metadata?.labels ?? {};
  for (const [key, value] of Object.entries(labels)) {
    if (isLabelKey(key) && isLabelValue(value)) continue;
    const label = JSON.stringify(`${key}=${value}`);
    throw new Problem("InvalidTemplate", `The template's label ${label} is not a valid label`);
  }
  if (!matches(selector, labels)) {
    const text = formatSelector(selector);
    throw new Problem("SelectorMismatch", `The template's labels do not match selector ${text}`);
  }
}

function parametersOf({ parameters }: { parameters?: unknown }, owner: string): object {
  if (isRecord(parameters ?? {})) return parameters ?? {};
  throw new Problem("InvalidParameters", `The ${owner}'s parameters must be an object`);
}

/** Objects merge key by key. Any other value replaces, null included. */
function merge(base: unknown, override: unknown): unknown {
  if (!isRecord(base) || !isRecord(override)) return override;
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(override)) {
    merged.set(key, merge(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

/** The parameters as a provisioner's schema reads them. Throws a `Problem` that names the field. */
export function readParameters<T>(schema: z.ZodType<T>, { parameters }: Recipe): T {
  const { data, error } = schema.safeParse(parameters);
  if (!error) return data;
  const faults = error.issues.map(({ path, message }) =>
    `${["parameters", ...path].join(".")}: ${message}`
  );
  throw new Problem("InvalidParameters", faults.join("; "));
}

/** Drivers become keys of a map, where a repeat would silently replace the first. */
export function checkDrivers({ drivers }: Setup): void {
  for (const [name, namesakes] of Map.groupBy(drivers, ({ name }) => name)) {
    if (namesakes.length === 1) continue;
    throw new Problem("InvalidTemplate", `Two drivers are named ${JSON.stringify(name)}`);
  }
}

/** The annotations that tie a member to its recipe. */
export function stampOf({ hash, singleUse }: Recipe): Labels {
  return { [TEMPLATE_HASH]: hash, ...singleUse && { [SINGLE_USE]: "true" } };
}

export function memberDraft(recipe: Recipe, { name, number }: Seat): Draft<Exporter> {
  const { set } = recipe;
  const { labels, annotations } = set.spec.template.metadata ?? {};
  return {
    metadata: {
      name,
      // The name wins. This marks the member as one that the set made.
      generateName: `${set.metadata.name}-`,
      labels,
      annotations: { ...annotations, ...stampOf(recipe), [SEAT]: `${number}` },
      ownerReferences: [ownedBy(set)],
    },
    spec: { enabled: true },
  };
}

export interface Credentials {
  readonly token: string;
  /** In PEM. Empty means the system's trust store. */
  readonly ca: string;
}

/** The file that `jmp run` reads. */
export function exporterConfig(
  { metadata: { name, namespace }, status }: Exporter,
  { singleUse, retain }: Recipe,
  { drivers, hooks }: Setup,
  { token, ca }: Credentials,
): string {
  return toYaml({
    apiVersion: "jumpstarter.dev/v1alpha1",
    kind: "ExporterConfig",
    metadata: { name, namespace },
    endpoint: status?.endpoint,
    token,
    tls: { ca: new TextEncoder().encode(ca).toBase64() },
    export: Object.fromEntries(drivers.map(({ name, ...driver }) => [name, driver])),
    hooks,
    // A retained target is only worth keeping while it runs.
    exitOnLeaseEnd: singleUse && !retain,
  });
}
