import { useLayoutEffect, useState } from "preact/hooks";

/** A value that components can follow. */
export class Store<T> extends EventTarget {
  #value: T;

  constructor(value: T) {
    super();
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set(value: T): void {
    this.#value = value;
    this.dispatchEvent(new Event("change"));
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, show] = useState(store.value);
  useLayoutEffect(() => {
    const refresh = (): void => show(store.value);
    store.addEventListener("change", refresh);
    return () => store.removeEventListener("change", refresh);
  }, [store]);
  return store.value;
}
