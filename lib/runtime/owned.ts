/** Objects that a controller keeps in the shape it wants, on behalf of an owner. */
import type { Draft, Resource } from "../gen/resource.ts";
import { controllerOf } from "../kube/meta.ts";
import { sameJson } from "../kube/patch.ts";
import type { Cache } from "./cache.ts";

/** Applies drafts of one kind. Make it once, beside its cache, which must select every draft. */
export class Owned<T extends Resource> {
  /** The draft that a cached version of an object is known to meet. */
  readonly #met = new WeakMap<T, Draft<T>>();

  constructor(readonly cache: Cache<T>) {
    cache.subscribe((after, before) => {
      const draft = before && this.#met.get(before);
      if (draft) this.#carry(draft, before, after);
    });
  }

  /**
   * Server-side applies the draft, and answers the object as it now is. Nothing is sent if this
   * process has applied the same draft and the object has not been edited or deleted since.
   */
  async apply(draft: Draft<T>, signal: AbortSignal): Promise<T> {
    const key = this.cache.keyOf({ metadata: draft.metadata } as T);
    const known = this.cache.get(key);
    if (known && sameJson(this.#met.get(known), draft)) return known;
    const stored = await this.cache.apply(draft, signal);
    this.#carry(draft, stored, this.cache.get(key));
    return stored;
  }

  /** Notes that a later version meets the draft too, unless it has drifted. */
  #carry(draft: Draft<T>, met: T, later: T | undefined): void {
    if (!later) return;
    // Where only metadata is cached, any new version may hide an edit.
    const unchanged = met.metadata.resourceVersion === later.metadata.resourceVersion ||
      (!this.cache.options.metadataOnly && sameJson(shape(met, draft), shape(later, draft)));
    if (unchanged) this.#met.set(later, draft);
  }
}

/** What an apply could change: no status, and none of the labels or annotations of others. */
function shape(object: Resource, { metadata: ours }: Draft<Resource>): object {
  const { uid, ownerReferences, labels, annotations } = object.metadata;
  const metadata = {
    uid,
    ownerReferences,
    labels: Object.keys(ours.labels ?? {}).map((key) => labels?.[key]),
    annotations: Object.keys(ours.annotations ?? {}).map((key) => annotations?.[key]),
  };
  return { ...object, metadata, status: undefined };
}

/** The key that a cache has for this name in the neighbour's namespace. */
export function keyBeside<T extends Resource>(
  cache: Cache<T>,
  neighbour: Resource,
  name: string,
): string {
  return cache.keyOf({ metadata: { namespace: neighbour.metadata.namespace, name } } as T);
}

/** Calls back with the key, in `owners`, of whichever one controls an object that has changed. */
export function onOwnedChange<T extends Resource, O extends Resource>(
  objects: Cache<T>,
  owners: Cache<O>,
  listener: (ownerKey: string) => void,
): Disposable {
  const { apiVersion, kind } = owners.api.kind;
  return objects.subscribe((after, before) => {
    // The old version counts too: an edit may have removed the reference.
    for (const object of [before, after]) {
      const owner = object && controllerOf(object);
      if (!object || owner?.apiVersion !== apiVersion || owner.kind !== kind) continue;
      listener(keyBeside(owners, object, owner.name));
    }
  });
}
