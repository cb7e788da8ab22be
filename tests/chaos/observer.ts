/**
 * Judges every stored step of a lab, from watches of its own that no fault touches. It reads the
 * objects' fields itself, so that a wrong rule in the product cannot excuse the product.
 */
import { Broadcast } from "../../lib/base/channel.ts";
import { Pod } from "../../lib/gen/builtin.ts";
import { Exporter, Lease } from "../../lib/gen/jumpstarter.ts";
import type { Kind, Resource } from "../../lib/gen/resource.ts";
import type { Kube } from "../../lib/kube/client.ts";
import { watch } from "../../lib/runtime/watch.ts";
import type { Fleet } from "./fleet.ts";

/** One lease's time on a board, in etcd revisions, which order the changes of all kinds. */
export interface Tenure {
  readonly lease: string;
  readonly board: string;
  readonly from: number;
  to: number;
}

export const revisionOf = ({ metadata }: Resource): number => Number(metadata.resourceVersion);

export function isMember({ metadata }: Resource): boolean {
  return metadata.labels?.board === "virtual";
}

export class Observer {
  readonly leases = new Map<string, Lease>();
  readonly exporters = new Map<string, Exporter>();
  readonly pods = new Map<string, Pod>();
  readonly podChanges = new Broadcast<[pod: Pod, present: boolean]>();
  /** By the lease's uid. */
  readonly tenures = new Map<string, Tenure>();
  ceiling = 0;
  readonly #removals: { what: string; board: string; at: number }[] = [];
  readonly #listed = new Set<string>();
  #playing = false;

  constructor(readonly fleet: Fleet, readonly kube: Kube, readonly namespace: string) {}

  /** Call it while the namespace is empty. */
  start(signal: AbortSignal): Promise<void> {
    this.#follow(Lease, this.leases, (lease, present) => this.#lease(lease, present));
    this.#follow(Exporter, this.exporters, (...step) => this.#exporter(...step));
    this.#follow(Pod, this.pods, (pod, present) => {
      if (!present || pod.metadata.deletionTimestamp) this.#removed(pod);
      this.podChanges.send(pod, present);
    });
    return this.fleet.until("the observer cannot list", () => this.#listed.size === 3, signal);
  }

  /** Call it as a seed begins. */
  forget(): void {
    this.#playing = true;
    this.tenures.clear();
    this.#removals.length = 0;
  }

  tenureOf(lease: string): Tenure | undefined {
    return this.tenures.values().find((tenure) => tenure.lease === lease);
  }

  /** Watches of two kinds run apart, so this is asked once both have caught up. */
  checkRemovals(): void {
    for (const { what, board, at } of this.#removals) {
      const tenure = this.tenures.values().find((t) =>
        t.board === board && t.from < at && at < t.to
      );
      if (tenure) this.fleet.violate(`leased member removed: ${what} ${board}, in ${tenure.lease}`);
    }
  }

  #follow<T extends Resource>(
    kind: Kind<T>,
    objects: Map<string, T>,
    judge: (object: T, present: boolean, before: T | undefined) => void,
  ): void {
    const see = (object: T, present: boolean): void => {
      const before = objects.get(object.metadata.name);
      if (present) objects.set(object.metadata.name, object);
      else objects.delete(object.metadata.name);
      judge(object, present, before);
      this.fleet.time.stir();
    };
    this.fleet.spawn(async (signal) => {
      for await (const change of watch(this.kube.api(kind, this.namespace), {}, signal)) {
        if (change.type === "SNAPSHOT") {
          // The first watch of a new CRD can expire at once, before there is anything to judge.
          if (this.#playing) throw new Error(`the observer has missed changes of ${kind.plural}`);
          this.#listed.add(kind.plural);
          for (const object of change.items) see(object, true);
        } else if ("object" in change && change.type !== "BOOKMARK") {
          see(change.object, change.type !== "DELETED");
        }
      }
    });
  }

  #lease(lease: Lease, present: boolean): void {
    const { metadata: { name, uid }, spec, status } = lease;
    const board = status?.exporterRef?.name;
    const runs = present && board !== undefined && !status?.ended;
    const tenure = this.tenures.get(uid);
    const reason = status?.conditions?.at(-1)?.reason;
    if (status?.ended && !board && !spec?.release) {
      this.fleet.violate(`satisfiable lease refused: ${name}, as ${reason}`);
    }
    if (reason === "ExporterDeleted") this.fleet.violate(`leased member removed: ${board}`);
    if (tenure && (tenure.board !== board || (runs && tenure.to < Infinity))) {
      this.fleet.violate(`granted twice: ${name} had ${tenure.board}, and now has ${board}`);
    }
    if (tenure && !runs) tenure.to = Math.min(tenure.to, revisionOf(lease));
    if (tenure || !runs) return;
    const rival = this.tenures.values().find((t) => t.board === board && t.to === Infinity);
    if (rival) this.fleet.violate(`double grant: ${board} is held by ${rival.lease} and ${name}`);
    this.tenures.set(uid, { lease: name, board, from: revisionOf(lease), to: Infinity });
  }

  #exporter(exporter: Exporter, present: boolean, before: Exporter | undefined): void {
    const { metadata: { name }, status } = exporter;
    const [was, is] = [before?.status?.leaseRef?.name, status?.leaseRef?.name];
    if (was && is && was !== is) {
      this.fleet.violate(`no unleased state stored: ${name} went from ${was} to ${is}`);
    }
    if (!present) this.#removed(exporter);
    if (!present && is) this.fleet.violate(`leased member removed: ${name}, claimed by ${is}`);
    const members = [...this.exporters.values()].filter(isMember).length;
    if (!before && members > this.ceiling) {
      this.fleet.violate(`pool above its ceiling: ${members} members, of ${this.ceiling} at most`);
    }
  }

  #removed(object: Pod | Exporter): void {
    this.#removals.push({ what: object.kind, board: object.metadata.name, at: revisionOf(object) });
  }
}
