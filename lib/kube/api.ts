import { MINUTE, SECOND } from "../base/clock.ts";
import type { Draft, Kind, Resource } from "../gen/resource.ts";
import type { Kube } from "./client.ts";
import { ApiError, type Failure, ignoreNotFound, toApiError } from "./errors.ts";
import type { Patch } from "./patch.ts";
import type { KubeRequest } from "./transport.ts";

export interface Selection {
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
  /** Leaves everything but `metadata` on the server. */
  readonly metadataOnly?: boolean;
}

export interface ListOptions extends Selection {
  readonly limit?: number;
  readonly continue?: string;
  /** `0` accepts the API server's own cache, which is quick but may lag. */
  readonly resourceVersion?: string;
}

export interface Page<T> {
  readonly items: T[];
  readonly metadata: {
    readonly resourceVersion: string;
    readonly continue?: string;
    readonly remainingItemCount?: number;
  };
}

export interface WatchEvent<T> {
  readonly type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  readonly object: T;
}

export interface Preconditions {
  readonly uid?: string;
  readonly resourceVersion?: string;
}

type Query = Readonly<Record<string, string | number | boolean | undefined>>;

const PAGE_SIZE = 500;
const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
const MERGE_PATCH = "application/merge-patch+json";
/** A field that the installed CRD lacks must fail the write, or it would be retried for ever. */
const WRITE: Query = { fieldManager: "rollcall", fieldValidation: "Strict" };

/** Where an API group and version is served. */
export function groupPath(apiVersion: string): string {
  return apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`;
}

/** One kind on the API server. Every read here is live. */
export class Api<T extends Resource> {
  constructor(readonly kube: Kube, readonly kind: Kind<T>, readonly namespace?: string) {}

  in(namespace: string | undefined): Api<T> {
    return this.kube.api(this.kind, namespace ?? this.namespace);
  }

  async get(name: string, signal: AbortSignal, { metadataOnly }: Selection = {}): Promise<T> {
    const headers = accept(metadataOnly, "PartialObjectMetadata");
    const path = this.#path(name);
    return this.#tidy(await this.kube.json({ method: "GET", path, headers, signal }));
  }

  /** As `get`, with undefined for a missing object. */
  find(name: string, signal: AbortSignal, selection?: Selection): Promise<T | undefined> {
    return this.get(name, signal, selection).catch(ignoreNotFound);
  }

  async page({ metadataOnly, ...query }: ListOptions, signal: AbortSignal): Promise<Page<T>> {
    const path = this.#path() + search(query);
    const headers = accept(metadataOnly, "PartialObjectMetadataList");
    const page = await this.kube.json<Page<T>>({ method: "GET", path, headers, signal }, MINUTE);
    return { metadata: page.metadata, items: (page.items ?? []).map((item) => this.#tidy(item)) };
  }

  /** Yields one consistent list, a page at a time. */
  async *pages(options: ListOptions, signal: AbortSignal): AsyncGenerator<Page<T>> {
    let query: ListOptions = { limit: PAGE_SIZE, ...options };
    do {
      const page = await this.page(query, signal);
      yield page;
      query = { ...query, resourceVersion: undefined, continue: page.metadata.continue };
    } while (query.continue);
  }

  async list(options: ListOptions, signal: AbortSignal): Promise<Page<T>> {
    const pages = await Array.fromAsync(this.pages(options, signal));
    const resourceVersion = pages[0]?.metadata.resourceVersion ?? "";
    return { items: pages.flatMap((page) => page.items), metadata: { resourceVersion } };
  }

  /** Yields changes for about a minute. It throws on an ERROR event, and if it outstays that. */
  async *watch(
    { metadataOnly, ...selection }: Selection & { readonly resourceVersion: string },
    signal: AbortSignal,
  ): AsyncGenerator<WatchEvent<T>> {
    const timeoutSeconds = 35 + Math.floor(Math.random() * 10);
    const query = { ...selection, watch: true, allowWatchBookmarks: true, timeoutSeconds };
    const headers = accept(metadataOnly, "PartialObjectMetadata");
    const events = this.kube.jsonLines<WatchEvent<T> | { type: "ERROR"; object: Failure }>(
      { method: "GET", path: this.#path() + search(query), headers, signal },
      (timeoutSeconds + 5) * SECOND,
    );
    for await (const event of events) {
      if (event.type === "ERROR") throw toApiError(event.object);
      yield { type: event.type, object: this.#tidy(event.object) };
    }
  }

  create(draft: Draft<T>, signal: AbortSignal): Promise<T> {
    const path = this.#path() + search(WRITE);
    return this.#write("POST", path, "application/json", this.#typed(draft), signal);
  }

  /** Server-side apply, taking over any field that another writer holds. */
  async apply(draft: Draft<T>, signal: AbortSignal): Promise<T> {
    const path = this.#path(draft.metadata.name ?? "") + search({ ...WRITE, force: true });
    const type = "application/apply-patch+yaml";
    return await this.#write("PATCH", path, type, this.#typed(draft), signal);
  }

  /** A merge patch. With `metadata.resourceVersion` in it, it is conditional. */
  async patch(name: string, patch: Patch<T>, signal: AbortSignal): Promise<T> {
    return await this.#write("PATCH", this.#path(name) + search(WRITE), MERGE_PATCH, patch, signal);
  }

  async patchStatus(name: string, patch: Patch<T>, signal: AbortSignal): Promise<T> {
    const path = `${this.#path(name)}/status${search(WRITE)}`;
    return await this.#write("PATCH", path, MERGE_PATCH, patch, signal);
  }

  /** Answers with the object's last state where the server gives it. Missing is no error. */
  async delete(
    name: string,
    signal: AbortSignal,
    preconditions?: Preconditions,
  ): Promise<T | undefined> {
    const answer = await this.kube.json<T>({
      method: "DELETE",
      path: this.#path(name),
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ preconditions, propagationPolicy: "Background" }),
      signal,
    }).catch(ignoreNotFound);
    return answer?.kind === this.kind.kind ? this.#tidy(answer) : undefined;
  }

  async #write(
    method: KubeRequest["method"],
    path: string,
    type: string,
    body: unknown,
    signal: AbortSignal,
  ): Promise<T> {
    const headers = { "content-type": type };
    return this.#tidy(
      await this.kube.json({ method, path, headers, body: JSON.stringify(body), signal }),
    );
  }

  #path(name?: string): string {
    const scope = this.namespace === undefined ? "" : `/namespaces/${segment(this.namespace)}`;
    const collection = `${groupPath(this.kind.apiVersion)}${scope}/${this.kind.plural}`;
    return name === undefined ? collection : `${collection}/${segment(name)}`;
  }

  #typed(draft: Draft<T>): object {
    return { apiVersion: this.kind.apiVersion, kind: this.kind.kind, ...draft };
  }

  /** Lists leave out each item's type, and `managedFields` is a third of an object's memory. */
  #tidy(object: T): T {
    object.apiVersion = this.kind.apiVersion;
    object.kind = this.kind.kind;
    Object.assign(object.metadata, { managedFields: undefined });
    // kubectl's copy of the object would carry a Secret's values into its metadata.
    Reflect.deleteProperty(object.metadata.annotations ?? {}, LAST_APPLIED);
    return object;
  }
}

/** Names come from callers, so none may change the shape of a path. */
function segment(name: string): string {
  if (/^\.{0,2}$|[/%]/.test(name) || name.length > 253) {
    throw new ApiError(404, "NotFound", `${JSON.stringify(name.slice(0, 64))} is not a valid name`);
  }
  return encodeURIComponent(name.toWellFormed());
}

function search(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return `?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

function accept(metadataOnly: boolean | undefined, as: string): Record<string, string> {
  return { accept: `application/json${metadataOnly ? `;as=${as};g=meta.k8s.io;v=v1` : ""}` };
}
