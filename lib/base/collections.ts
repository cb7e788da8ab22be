const NONE: ReadonlySet<never> = new Set();

/** Sets of values by key. A key goes with its last value. */
export class MultiMap<K, V> {
  readonly #sets = new Map<K, Set<V>>();

  get(key: K): ReadonlySet<V> {
    return this.#sets.get(key) ?? NONE;
  }

  keys(): MapIterator<K> {
    return this.#sets.keys();
  }

  add(key: K, value: V): void {
    ensure(this.#sets, key, () => new Set()).add(value);
  }

  delete(key: K, value: V): void {
    const set = this.#sets.get(key);
    if (set?.delete(value) && set.size === 0) this.#sets.delete(key);
  }

  /** Adds the value until the result is disposed. */
  hold(key: K, value: V): Disposable {
    this.add(key, value);
    return { [Symbol.dispose]: () => this.delete(key, value) };
  }
}

interface MapLike<K, V> {
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The value under the key, made and stored on first use. */
export function ensure<K, V>(map: MapLike<K, V>, key: K, make: (key: K) => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, value = make(key));
  return value;
}

/** Remembers a pure function's result for as long as its immutable argument lives. */
export function memoize<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => ensure(results, key, compute);
}

/** Orders text by code unit, as Kubernetes orders names, whatever the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
