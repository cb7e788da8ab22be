/** What a component is: pure functions from the resource to objects, and from objects to health. */
import type { Pod } from "../../gen/builtin.ts";
import type { HyperFleetConfigSpec } from "../../gen/hyperfleet.ts";
import type { Draft, Kind, Labels, Resource } from "../../gen/resource.ts";
import type { Verdict } from "../../runtime/conditions.ts";

export interface Component {
  readonly name: string;
  /** The Secrets that its pods consume. */
  secrets(spec: HyperFleetConfigSpec): SecretUse[];
  /** The keys of its own ConfigMaps that its pods consume. */
  readonly configKeys: readonly ConfigKey[];
  /** Its objects, in the order to apply them. */
  render(inputs: Inputs): Manifest[];
  report(observed: Observed): Report;
}

/** Answers a bundle's components in order, or undefined if it cannot be installed. */
export type Bundles = (bundle: HyperFleetConfigSpec["bundle"]) => readonly Component[] | undefined;

export interface SecretUse {
  /** Stands for the Secret wherever its name must not show. */
  readonly role: string;
  readonly name: string;
}

export interface ConfigKey {
  readonly configMap: string;
  readonly key: string;
}

/** What the operator's own settings decide. */
export interface Site {
  readonly namespace: string;
  readonly apiImage?: string;
}

export interface Inputs extends Site {
  readonly spec: HyperFleetConfigSpec;
  /** Where the issuer publishes its keys, if discovery is in use. */
  readonly jwksUri?: string;
}

export type Manifest<T extends Resource = Resource> = Draft<T> & {
  readonly kind: string;
  readonly metadata: { readonly name: string };
};

export interface Observed {
  /** Its objects, as the apply returned them. */
  readonly applied: readonly Resource[];
  /** The pods of the whole installation. They only explain; they never decide a status. */
  readonly pods: readonly Pod[];
  readonly now: number;
}

export interface Report {
  /** Available and Progressing. */
  readonly conditions: readonly Verdict[];
  readonly deadlineExceeded?: boolean;
  /** Why its rollout does not advance, in fixed words. */
  readonly stall?: string;
  /** Set once a rollout of this image is complete. */
  readonly image?: string;
  readonly endpoint?: string;
  /** When time alone would change this report. */
  readonly wakeAt?: number;
}

/** On every object and pod of the installation; the operator's watches select by them. */
export const MANAGED: Labels = {
  "app.kubernetes.io/part-of": "hyperfleet",
  "app.kubernetes.io/managed-by": "rollcall",
};

export function manifest<T extends Resource>(
  { kind }: Kind<T>,
  draft: Draft<T> & { metadata: { name: string } },
): Manifest<T> {
  return { kind, ...draft };
}

/** A filter that narrows to one kind. */
export function ofKind<T extends Resource>(
  { kind }: Kind<T>,
): <O extends { readonly kind: string }>(object: O) => object is O & T {
  return <O extends { readonly kind: string }>(object: O): object is O & T => object.kind === kind;
}
