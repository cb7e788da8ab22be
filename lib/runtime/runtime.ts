import type { Clock } from "../base/clock.ts";
import { ensure } from "../base/collections.ts";
import type { Kind, Resource } from "../gen/resource.ts";
import type { Kube } from "../kube/client.ts";
import { Cache, type CacheOptions } from "./cache.ts";
import type { Observed } from "./conditions.ts";
import { EventLog } from "./events.ts";
import { StatusWriter } from "./status.ts";

/** Reads one environment variable; empty counts as unset. */
export type Env = (name: string) => string | undefined;

/** What the controllers of one process share. */
export class Runtime {
  readonly #caches = new Map<string, unknown>();
  /** The caches of the kinds whose status this process writes. */
  readonly reported = new Set<Cache<Observed>>();
  readonly clock: Clock;
  readonly events: EventLog;

  constructor(
    readonly kube: Kube,
    /** Holds the lab and the locks. */
    readonly namespace: string,
    /** Names this replica, differently at each start. It is a valid object name. */
    readonly identity: string,
    readonly env: Env,
  ) {
    this.clock = kube.clock;
    this.events = new EventLog(kube, kube.clock);
  }

  get caches(): Cache<Resource>[] {
    return [...this.#caches.values()] as Cache<Resource>[];
  }

  /**
   * The cache of a kind in a namespace, or everywhere. Those who ask for the same share one watch.
   * Ask while building the controller: caches are started together, before it runs.
   */
  cache<T extends Resource>(
    kind: Kind<T>,
    namespace: string | undefined,
    options: CacheOptions = {},
  ): Cache<T> {
    const key = JSON.stringify([kind, namespace, Object.entries(options).sort()]);
    const make = (): Cache<T> => new Cache(this.kube.api(kind, namespace), options);
    return ensure(this.#caches, key, make) as Cache<T>;
  }

  /** The status writer for a cache. `source` names the controller in its Events. */
  status<T extends Observed>(cache: Cache<T>, source: string): StatusWriter<T> {
    this.reported.add(cache as unknown as Cache<Observed>);
    return new StatusWriter(cache, this.events.recorder(source), this.clock);
  }
}

/** A controller, built but not yet running. */
export interface Controller {
  /** Names its leader lock; absent if it has nothing to lead. */
  readonly lock?: string;
  /**
   * Runs on every replica once the caches are filled. It calls `ready` when it takes requests,
   * and drains before it returns; the leader's work and the caches go on until then.
   */
  serve?(ready: () => void, signal: AbortSignal): Promise<void>;
  /**
   * Runs while this replica leads. It starts afresh each term, so it makes its own queues.
   * `contested` says whether an earlier leader may still have a write in hand.
   */
  lead?(signal: AbortSignal, contested: () => boolean): Promise<void>;
}
