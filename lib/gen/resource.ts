/** What every generated type and descriptor is built on. This file alone is not generated. */

export type Labels = Readonly<Record<string, string>>;

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
}

/** The metadata of a stored object. */
export interface ObjectMeta {
  name: string;
  namespace?: string;
  uid: string;
  resourceVersion: string;
  creationTimestamp: string;
  generation?: number;
  generateName?: string;
  deletionTimestamp?: string;
  labels?: Labels;
  annotations?: Labels;
  ownerReferences?: OwnerReference[];
  finalizers?: string[];
}

export interface Resource {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
}

/** An object before the API server has stored it. */
export type Draft<T extends Resource> =
  & Omit<T, keyof Resource | "status">
  & { metadata: Partial<ObjectMeta> };

/** Where a kind is served. Each has its type's name: `kube.api(Pod)` is an `Api<Pod>`. */
export interface Kind<T extends Resource> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** Never set; it carries the type. */
  readonly type?: T;
}
