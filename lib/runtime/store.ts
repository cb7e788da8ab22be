import { Broadcast } from "../base/channel.ts";
import { MultiMap } from "../base/collections.ts";
import { logger } from "../base/log.ts";
import type { Resource } from "../gen/resource.ts";
import { compareVersions } from "../kube/meta.ts";

const log = logger("cache");

/** `before` is undefined for a new object, and `after` for one that has gone. */
export type Listener<T> = (after: T | undefined, before: T | undefined, key: string) => void;

export interface Index<T> {
  get(key: string): ReadonlySet<T>;
}

/** Stands in for an object that we know has gone while the watch still speaks of it. */
interface Tombstone {
  readonly uid: string;
  /** The last version that we saw. Nothing older may come back, under any uid. */
  readonly version: string;
  /** False if it only left the selection, and so may return. */
  readonly deleted: boolean;
}

/**
 * Objects of one kind, as last seen. Two sources feed it: the watch, in order, and answers to our
 * own requests, ahead of the watch. Neither can move an object back in time.
 */
export class Store<T extends Resource> {
  readonly #objects = new Map<string, T>();
  readonly #tombstones = new Map<string, Tombstone>();
  readonly #changes = new Broadcast<Parameters<Listener<T>>>();
  /** How far the watch has come. */
  #position = "0";

  constructor(readonly keyOf: (object: T) => string) {}

  get size(): number {
    return this.#objects.size;
  }

  get(key: string): T | undefined {
    return this.#objects.get(key);
  }

  values(): MapIterator<T> {
    return this.#objects.values();
  }

  /** Calls back on each change from now on. A listener only takes note; it never waits. */
  subscribe(listener: Listener<T>): Disposable {
    return this.#changes.subscribe((after, before, key) => tell(listener, after, before, key));
  }

  /** As `subscribe`, starting with every object there is. */
  follow(listener: Listener<T>): Disposable {
    for (const [key, object] of this.#objects) tell(listener, object, undefined, key);
    return this.subscribe(listener);
  }

  /** A lookup that stays current. Make it before subscribing, so that listeners find it so. */
  index(keysOf: (object: T) => readonly (string | undefined)[]): Index<T> {
    const index = new MultiMap<string | undefined, T>();
    this.follow((after, before) => {
      if (before) { for (const key of keysOf(before)) index.delete(key, before); }
      if (after) { for (const key of keysOf(after)) index.add(key, after); }
    });
    return index;
  }

  /** Takes in a list from the watch. */
  protected replace(items: readonly T[], version: string): void {
    // Only a restored etcd goes back, and then nothing that we hold is worth keeping.
    if (compareVersions(version, this.#position) < 0) {
      this.#tombstones.clear();
      for (const key of [...this.#objects.keys()]) this.#set(key, undefined);
    }
    const listed = new Map(items.map((item) => [this.keyOf(item), item]));
    for (const [key, tombstone] of this.#tombstones) {
      const caughtUp = compareVersions(tombstone.version, version) <= 0;
      if (caughtUp && listed.get(key)?.metadata.uid !== tombstone.uid) this.#tombstones.delete(key);
    }
    for (const [key, object] of this.#objects) {
      if (!listed.has(key) && !isAfter(object, version)) this.#set(key, undefined);
    }
    for (const item of items) this.#put(item);
    this.#position = version;
  }

  /** Takes in one event from the watch. */
  protected observe(object: T, present: boolean): void {
    const key = this.keyOf(object);
    const { uid, resourceVersion } = object.metadata;
    this.#position = resourceVersion;
    if (present) return this.#put(object);
    const tombstone = this.#tombstones.get(key);
    if (tombstone?.uid === uid && compareVersions(tombstone.version, resourceVersion) <= 0) {
      this.#tombstones.delete(key);
    }
    const known = this.get(key);
    if (known && !isAfter(known, resourceVersion)) this.#set(key, undefined);
  }

  /** Takes in an answer from the API server, unless the watch is past it already. */
  protected learn(object: T, selected: boolean): void {
    if (!isAfter(object, this.#position)) return;
    if (selected) return this.#put(object);
    const known = this.get(this.keyOf(object));
    const version = object.metadata.resourceVersion;
    if (known && !isAfter(known, version)) this.bury(known, version);
  }

  /** Drops an object ahead of the watch: deleted, or out of the selection since `version`. */
  protected bury(object: T, version?: string): void {
    const key = this.keyOf(object);
    const { uid } = object.metadata;
    const known = this.get(key)?.metadata;
    if (known?.uid !== uid) return;
    this.#tombstones.set(key, {
      uid,
      version: version ?? known.resourceVersion,
      deleted: !version,
    });
    this.#set(key, undefined);
  }

  #put(object: T): void {
    const key = this.keyOf(object);
    const tombstone = this.#tombstones.get(key);
    if (tombstone) {
      if (tombstone.deleted && tombstone.uid === object.metadata.uid) return;
      if (!isAfter(object, tombstone.version)) return;
      this.#tombstones.delete(key);
    }
    const known = this.get(key);
    if (!known || isAfter(object, known.metadata.resourceVersion)) this.#set(key, object);
  }

  #set(key: string, after: T | undefined): void {
    const before = this.get(key);
    if (after) this.#objects.set(key, after);
    else this.#objects.delete(key);
    this.#changes.send(after, before, key);
  }
}

/** One object's bad data must not end the watch that every other object depends on. */
function tell<T extends Resource>(listener: Listener<T>, ...change: Parameters<Listener<T>>): void {
  try {
    listener(...change);
  } catch (error) {
    const [after, before, key] = change;
    log.error("cannot handle a change", { kind: (after ?? before)?.kind, key, error });
  }
}

function isAfter(object: Resource, version: string): boolean {
  return compareVersions(object.metadata.resourceVersion, version) > 0;
}
