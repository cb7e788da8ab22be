/** Reading and writing object metadata. */
import { compareText } from "../base/collections.ts";
import type { OwnerReference, Resource } from "../gen/resource.ts";

/** The reference by which garbage collection removes an object together with this owner. */
export function ownedBy({ apiVersion, kind, metadata: { name, uid } }: Resource): OwnerReference {
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}

export function controllerOf(object: Resource): OwnerReference | undefined {
  return object.metadata.ownerReferences?.find((owner) => owner.controller);
}

export function byName(a: Resource, b: Resource): number {
  return compareText(a.metadata.name, b.metadata.name);
}

/** Orders two `resourceVersion`s of one kind: they are decimal numbers of any length. */
export function compareVersions(a: string, b: string): number {
  return a.length - b.length || compareText(a, b);
}
