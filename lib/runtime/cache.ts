import { UserError } from "../base/errors.ts";
import { logger } from "../base/log.ts";
import { counter } from "../base/metrics.ts";
import type { Draft, Resource } from "../gen/resource.ts";
import type { Api } from "../kube/api.ts";
import { isConflict, isForbidden, isNotFound, retryAfter } from "../kube/errors.ts";
import type { Patch } from "../kube/patch.ts";
import { matches, matchesFields, parseSelector, type Selector } from "../kube/selector.ts";
import { Store } from "./store.ts";
import { Turns } from "./turns.ts";
import { watch, type WatchOptions } from "./watch.ts";

const log = logger("cache");
const interruptions = counter(
  "rollcall_watch_interruptions_total",
  "Watches that failed and were opened again.",
  "kind",
);

export interface CacheOptions extends WatchOptions {
  /** An absent CRD or a refused read means "none", and is tried again quietly. */
  readonly optional?: boolean;
}

/**
 * A store that a watch keeps filled. Plain reads come from memory, and `refresh` and `api` are
 * live. Writes made through it show in it at once. Keys are names, or `namespace/name` in a cache
 * that spans namespaces.
 */
export class Cache<T extends Resource> extends Store<T> {
  readonly #filled = Promise.withResolvers<void>();
  readonly #selector: Selector;
  readonly #turns = new Turns<T>();
  #listed = false;

  constructor(readonly api: Api<T>, readonly options: CacheOptions = {}) {
    const spans = api.kind.namespaced && api.namespace === undefined;
    super(({ metadata: { namespace, name } }) => spans ? `${namespace}/${name}` : name);
    this.#selector = parseSelector(options.labelSelector ?? "");
  }

  /** Resolves after the first list. */
  get filled(): Promise<void> {
    return this.#filled.promise;
  }

  /** False while an optional kind cannot be listed. */
  get readable(): boolean {
    return this.#listed;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { optional, ...selection } = this.options;
    const { kind } = this.api.kind;
    let failing = false;
    let watched = false;
    for await (const change of watch(this.api, selection, signal)) {
      if (change.type === "INTERRUPTED") {
        const { error } = change;
        const refused = !this.#listed && (isForbidden(error) || isNotFound(error));
        if (refused && !optional) throw this.#cannotList(error);
        // Later on, a restarting API server refuses for a moment what it will allow again.
        if (!watched && !optional && isForbidden(error)) throw this.#cannotList(error, "watch");
        if (!this.#listed && optional) this.#filled.resolve();
        if (refused) continue;
        interruptions.inc({ kind });
        // A server that has just got the CRD asks for a moment to fill its own cache.
        const level = !this.#listed && retryAfter(error) > 0 ? "info" : "warn";
        if (!failing) log[level]("watch interrupted; retrying", { kind, error });
      } else if (change.type === "SNAPSHOT") {
        this.replace(change.items, change.resourceVersion);
        this.#listed = true;
        this.#filled.resolve();
      } else if (change.type !== "BOOKMARK") {
        this.observe(change.object, change.type !== "DELETED");
      }
      failing = change.type === "INTERRUPTED";
      watched ||= this.#listed && change.type !== "SNAPSHOT";
    }
  }

  /** Reads one object live, whether or not the cache selects it, and takes note. */
  async refresh(key: string, signal: AbortSignal): Promise<T | undefined> {
    const known = this.get(key);
    const spans = this.api.kind.namespaced && this.api.namespace === undefined;
    const [name = "", namespace] = spans ? key.split("/").reverse() : [key];
    const object = await this.api.in(namespace).find(name, signal, this.options);
    if (object) return this.#fold(object);
    if (known) this.bury(known);
  }

  /** Reads live every object that the label selector picks, and takes note of gains and losses. */
  async refreshAll(labelSelector: string, signal: AbortSignal): Promise<void> {
    const { fieldSelector, metadataOnly } = this.options;
    const { items } = await this.api.list({ labelSelector, fieldSelector, metadataOnly }, signal);
    const listed = new Set(items.map((item) => this.keyOf(this.#fold(item))));
    const selector = parseSelector(labelSelector);
    const missing = this.values().filter((object) =>
      !listed.has(this.keyOf(object)) && matches(selector, object.metadata.labels)
    );
    for (const object of [...missing]) await this.refresh(this.keyOf(object), signal);
  }

  async create(draft: Draft<T>, signal: AbortSignal): Promise<T> {
    return this.#fold(await this.api.in(draft.metadata.namespace).create(draft, signal));
  }

  async apply(draft: Draft<T>, signal: AbortSignal): Promise<T> {
    return this.#fold(await this.api.in(draft.metadata.namespace).apply(draft, signal));
  }

  /** A merge patch that lands only on this version of the object. */
  patch(object: T, patch: Patch<T>, signal: AbortSignal): Promise<T> {
    return this.#patch("patch", object, patch, signal);
  }

  /** For the status writer; controllers go through that. */
  patchStatus(object: T, patch: Patch<T>, signal: AbortSignal): Promise<T> {
    return this.#patch("patchStatus", object, patch, signal);
  }

  /** Deletes this version of the object, and no later one. */
  async delete(object: T, signal: AbortSignal): Promise<void> {
    const { name, namespace, uid, resourceVersion } = object.metadata;
    const request = this.api.in(namespace).delete(name, signal, { uid, resourceVersion });
    const last = await this.#conditional(object, request, signal);
    if (last?.metadata.deletionTimestamp) this.#fold(last);
    else this.bury(object);
  }

  #patch(
    verb: "patch" | "patchStatus",
    object: T,
    patch: Patch<Resource>,
    signal: AbortSignal,
  ): Promise<T> {
    const { name, namespace, resourceVersion } = object.metadata;
    const body = { ...patch, metadata: { ...patch.metadata, resourceVersion } } as Patch<T>;
    return this.#turns.take(object, async () => {
      const request = this.api.in(namespace)[verb](name, body, signal);
      return this.#fold(await this.#conditional(object, request, signal));
    }, signal);
  }

  /** Catches up after a refusal, so that the retry does not depend on a watch that may lag. */
  async #conditional<R>(object: T, request: Promise<R>, signal: AbortSignal): Promise<R> {
    try {
      return await request;
    } catch (error) {
      const key = this.keyOf(object);
      const stale = this.get(key)?.metadata.resourceVersion === object.metadata.resourceVersion;
      if (stale && isNotFound(error)) this.bury(object);
      if (stale && isConflict(error)) await this.refresh(key, signal).catch(() => {});
      throw error;
    }
  }

  #fold(object: T): T {
    const { apiVersion, kind, metadata } = object;
    const kept = this.options.metadataOnly ? { apiVersion, kind, metadata } as T : object;
    const selected = matches(this.#selector, metadata.labels) &&
      matchesFields(this.options.fieldSelector ?? "", object);
    this.learn(kept, selected);
    return object;
  }

  #cannotList(error: unknown, verb = "list"): UserError {
    const { kind: { plural, apiVersion }, namespace } = this.api;
    const where = namespace === undefined ? "across the cluster" : `in namespace ${namespace}`;
    return new UserError(
      isNotFound(error)
        ? `The cluster has no CRD for ${plural} (${apiVersion}); install it with ${INSTALL_CRDS}.`
        : `This account may not ${verb} ${plural} (${apiVersion}) ${where}; grant it get, list and ` +
          "watch, as the Helm chart's roles do.",
    );
  }
}

export const INSTALL_CRDS = "`rollcall crds | kubectl apply --server-side --force-conflicts -f -`";
