import { Bell } from "../../base/channel.ts";
import { SECOND } from "../../base/clock.ts";
import { UserError } from "../../base/errors.ts";
import { logger } from "../../base/log.ts";
import { NEVER, Scope, sleep } from "../../base/signal.ts";
import { formatMicroTime } from "../../base/time.ts";
import { CoordinationLease } from "../../gen/builtin.ts";
import type { Api } from "../../kube/api.ts";
import { isForbidden, isNotFound } from "../../kube/errors.ts";
import type { Runtime } from "../../runtime/mod.ts";
import type { Router } from "../router/router.ts";
import { draftRecord } from "./records.ts";

const log = logger("replicas");

const RENEW_EVERY = 4 * SECOND;
/** How long after its last renewal a process still counts as alive. */
export const ALIVE_FOR = 10 * SECOND;

/** What a process says about itself. */
export interface Advert {
  readonly role: "controller" | "router";
  /** Where its router is reached. */
  readonly endpoint: string;
  readonly draining: boolean;
  readonly tunnels: number;
  /** The leases that have had a tunnel since the last advert, as `shortUid` gives them. */
  readonly inUse: readonly string[];
}

/** Short, so that thousands fit an annotation. A collision only spares an idle lease. */
export function shortUid(uid: string): string {
  return uid.slice(0, 8);
}

/** Publishes this process's liveness, load and use: one write every few seconds, whatever its size. */
export class Beacon {
  readonly #api: Api<CoordinationLease>;
  readonly #news = new Bell();
  #used = new Set<string>();
  #draining = false;
  #name: string | undefined;

  constructor(
    readonly runtime: Runtime,
    readonly self: Pick<Advert, "role" | "endpoint">,
    readonly router: Router,
  ) {
    // Not through the cache: hearing our own record from the watch is the proof that we can see.
    this.#api = runtime.kube.api(CoordinationLease, runtime.namespace);
  }

  /** The first advert. Others must know of a replica before it takes a stream. */
  async start(signal: AbortSignal): Promise<void> {
    await this.#publish(signal).catch((error) => {
      if (!isForbidden(error) && !isNotFound(error)) throw error;
      throw new UserError(
        `Cannot write leases.coordination.k8s.io in namespace ${this.runtime.namespace}; check ` +
          "that it exists, and grant create, patch and delete as the Helm chart's roles do.",
      );
    });
  }

  /** Tells the others to send nothing new here. */
  drain(): void {
    this.#draining = true;
    this.#news.ring();
  }

  /** Renews until aborted, then withdraws the record. */
  async run(signal: AbortSignal): Promise<void> {
    const { clock } = this.runtime;
    using _tunnels = this.router.onChange(() => {
      for (const uid of this.router.leasesInUse()) this.#used.add(uid);
      this.#news.ring();
    });
    for (let failing = false; !signal.aborted;) {
      using _renewal = clock.after(failing ? 0 : RENEW_EVERY - SECOND / 2, this.#news.ring);
      await this.#news.wait(signal);
      try {
        using attempt = new Scope(signal, RENEW_EVERY, clock);
        await this.#publish(attempt.signal);
        failing = false;
      } catch (error) {
        if (!failing && !signal.aborted) log.warn("cannot renew this replica's record", { error });
        failing = true;
      }
      await sleep(SECOND / 2, signal, clock);
    }
    using last = new Scope(NEVER, 2 * SECOND, clock);
    // If this fails the record runs out, and the leader removes it.
    if (this.#name) await this.#api.delete(this.#name, last.signal).catch(() => {});
  }

  async #publish(signal: AbortSignal): Promise<void> {
    const { identity, clock } = this.runtime;
    const inUse = [...this.#used].map(shortUid);
    this.#used = new Set(this.router.leasesInUse());
    const advert: Advert = {
      ...this.self,
      draining: this.#draining,
      tunnels: this.router.tunnels,
      inUse,
    };
    const spec = {
      holderIdentity: identity,
      leaseDurationSeconds: ALIVE_FOR / SECOND,
      renewTime: formatMicroTime(clock.now()),
    };
    const record = await this.#api.apply(draftRecord("replica", identity, advert, spec), signal);
    this.#name = record.metadata.name;
  }
}
