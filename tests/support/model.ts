/** Objects for the pure scheduler, and a lab in memory that follows its plans. */
import { HOUR } from "../../lib/base/clock.ts";
import { formatDuration, formatTime } from "../../lib/base/time.ts";
import {
  Client,
  Exporter,
  ExporterAccessPolicy,
  Lease,
  type LeaseSpec,
} from "../../lib/gen/jumpstarter.ts";
import type { Kind, Labels, ObjectMeta, Resource } from "../../lib/gen/resource.ts";
import { ExporterSet } from "../../lib/gen/virtualtarget.ts";
import { Access } from "../../lib/jumpstarter/model/access.ts";
import { granted } from "../../lib/jumpstarter/model/lease.ts";
import { type Decision, schedule } from "../../lib/jumpstarter/model/scheduler/schedule.ts";
import type { Step } from "../../lib/jumpstarter/model/scheduler/steps.ts";
import type { Snapshot } from "../../lib/jumpstarter/model/scheduler/world.ts";
import { parseSelector, toLabelSelector } from "../../lib/kube/selector.ts";
import {
  mergeConditions,
  type Observed,
  type StatusUpdate,
  updated,
  verdict,
} from "../../lib/runtime/conditions.ts";

export const NOW = Date.UTC(2030, 0, 1, 9);
const MOCK: Labels = { board: "mock" };

function anObject<T extends Resource>(
  { apiVersion, kind }: Kind<T>,
  name: string,
  more: Partial<ObjectMeta> = {},
): Resource {
  const metadata = {
    name,
    uid: `uid-${name}`,
    resourceVersion: "1",
    generation: 1,
    creationTimestamp: formatTime(NOW),
  };
  return { apiVersion, kind, metadata: { ...metadata, ...more } };
}

export interface ExporterTraits {
  readonly labels?: Labels;
  readonly annotations?: Labels;
  readonly enabled?: boolean;
  readonly online?: boolean;
  readonly quarantine?: string;
  readonly status?: Exporter["status"];
}

export function anExporter(name: string, traits: ExporterTraits = {}): Exporter {
  const { labels = MOCK, annotations, enabled = true, online = true, quarantine, status } = traits;
  const verdicts = [
    verdict("Online", online, "Seen", ""),
    verdict("Registered", true, "Register", ""),
    verdict("Quarantined", quarantine !== undefined, "HookFailures", quarantine ?? ""),
  ];
  return {
    ...anObject(Exporter, name, { labels, annotations }),
    spec: { enabled },
    status: {
      exporterStatus: "Available",
      conditions: mergeConditions([], verdicts, 1, NOW),
      ...status,
    },
  };
}

export interface LeaseTraits {
  readonly client?: string;
  readonly selector?: string;
  readonly created?: number;
  readonly length?: number;
  readonly begin?: number;
  readonly spec?: Partial<LeaseSpec>;
}

export function aLease(name: string, traits: LeaseTraits = {}): Lease {
  const { client = "dev", selector = "board=mock", created = NOW, length = HOUR, begin, spec } =
    traits;
  return {
    ...anObject(Lease, name, { creationTimestamp: formatTime(created) }),
    spec: {
      clientRef: { name: client },
      selector: toLabelSelector(parseSelector(selector)),
      duration: formatDuration(length),
      beginTime: begin === undefined ? undefined : formatTime(begin),
      ...spec,
    },
  };
}

export type RuleSpec = NonNullable<NonNullable<ExporterAccessPolicy["spec"]>["policies"]>[number];

/** Rules for these exporters. `to` names the one client that a rule is for; else it is for all. */
export function aPolicy(
  exporters: string,
  ...rules: (RuleSpec & { to?: string })[]
): ExporterAccessPolicy {
  const policies = rules.map(({ to, ...rule }) => ({
    from: [{ clientSelector: { matchLabels: to ? { name: to } : {} as Labels } }],
    ...rule,
  }));
  const exporterSelector = toLabelSelector(parseSelector(exporters));
  return {
    ...anObject(ExporterAccessPolicy, exporters || "all"),
    spec: { exporterSelector, policies },
  };
}

export function aPool(name: string, replicas: number, maxReplicas: number): ExporterSet {
  const spec = { maxReplicas, template: { metadata: { labels: MOCK } } };
  return { ...anObject(ExporterSet, name), spec, status: { replicas } } as ExporterSet;
}

export interface Contents {
  readonly exporters?: readonly Exporter[];
  readonly leases?: readonly Lease[];
  readonly policies?: readonly ExporterAccessPolicy[];
  readonly pools?: readonly ExporterSet[];
}

/** Every client exists but `ghost`. Exporters report at once, and no write fails. */
export class ModelLab {
  readonly exporters = new Map<string, Exporter>();
  readonly leases = new Map<string, Lease>();
  readonly history = new Map<string, Lease>();
  /** When each lease was last used; `Infinity` while it is. */
  readonly use = new Map<string, number>();
  readonly #servedAt = new Map<string, number>();
  readonly #clients = new Map<string, Client>();
  #grants = 0;
  access: Access;
  pools: readonly ExporterSet[];
  now = NOW;
  wakeAt = Infinity;

  constructor({ exporters = [], leases = [], policies = [], pools = [] }: Contents) {
    this.access = new Access(policies);
    this.pools = pools;
    for (const object of [...exporters, ...leases]) this.put(object);
  }

  put(...objects: (Exporter | Lease)[]): this {
    for (const object of objects) {
      const store: Map<string, Resource> = object.kind === "Lease" ? this.leases : this.exporters;
      const version = Number(store.get(object.metadata.name)?.metadata.resourceVersion ?? 0) + 1;
      store.set(object.metadata.name, {
        ...object,
        metadata: { ...object.metadata, resourceVersion: `${version}` },
      });
    }
    return this;
  }

  edit(name: string, spec: Partial<LeaseSpec>): this {
    const lease = this.lease(name);
    const metadata = { ...lease.metadata, generation: (lease.metadata.generation ?? 0) + 1 };
    return this.put({ ...lease, metadata, spec: { ...lease.spec, ...spec } } as Lease);
  }

  /** Changes an exporter, keeping its claim. */
  alter(name: string, traits: ExporterTraits): this {
    const { conditions: _, ...status } = this.exporters.get(name)?.status ?? {};
    return this.put(anExporter(name, { ...traits, status: { ...status, ...traits.status } }));
  }

  lease(name: string): Lease {
    const lease = this.leases.get(name) ?? this.history.get(name);
    if (!lease) throw new Error(`there is no lease ${name}`);
    return lease;
  }

  /** The board of a running lease, else its last condition as `Type/Reason`. */
  state(name: string): string {
    const { ended, exporterRef, conditions } = this.lease(name).status ?? {};
    const { type, reason } = conditions?.at(-1) ?? {};
    return exporterRef && !ended
      ? exporterRef.name
      : `${type === "Ready" ? "Ended" : type}/${reason}`;
  }

  message(name: string): string {
    return this.lease(name).status?.conditions?.at(-1)?.message ?? "";
  }

  snapshot(): Snapshot {
    return {
      exporters: [...this.exporters.values()],
      leases: [...this.leases.values()],
      pools: this.pools,
      access: this.access,
      client: (name) => name === "ghost" ? undefined : this.#client(name),
      isLive: (replica) => replica !== "dead",
      servedAt: (client) => this.#servedAt.get(client) ?? 0,
      lastUsed: ({ metadata }) => this.use.get(metadata.name) ?? 0,
    };
  }

  decide(): Decision {
    return schedule(this.snapshot(), this.now);
  }

  /** Follows plans until one is empty, and answers the steps taken. */
  settle(now = this.now): Step[] {
    this.now = now;
    const taken: Step[] = [];
    for (let rounds = 0; rounds < 50; rounds++) {
      const { steps, wakeAt } = this.decide().plan;
      this.wakeAt = wakeAt;
      if (steps.length === 0) return taken;
      const touched = new Set<Resource>();
      for (const step of steps) {
        const objects = ["lease" in step ? step.lease : [], "exporter" in step ? step.exporter : []]
          .flat();
        if (objects.some((object) => touched.has(object))) continue;
        for (const object of objects) touched.add(object);
        this.#take(step);
        taken.push(step);
      }
    }
    throw new Error(`the scheduler does not settle: ${taken.slice(-3).map((step) => step.do)}`);
  }

  /** Settles at each moment that the scheduler asks for, up to this one. */
  runUntil(time: number): void {
    this.settle();
    while (this.wakeAt < time) this.settle(this.wakeAt);
    this.settle(time);
  }

  #take(step: Step): void {
    const next = <T extends Observed>(object: T, update: StatusUpdate<T>): T =>
      updated(object, update, this.now);
    if (step.do === "audit") {
      throw new Error(`a claim on ${step.exporter.metadata.name} names no lease`);
    }
    if (step.do === "grant") {
      const exporter = next(next(step.exporter, step.claim ?? {}), {
        fields: { awaitingReport: undefined },
      });
      this.put(exporter, next(step.lease, granted(step.lease, exporter, this.now)));
      this.#servedAt.set(step.lease.spec?.clientRef.name ?? "", ++this.#grants);
    } else if (step.do === "unclaim" || step.do === "repair") {
      this.put(
        next(next(step.exporter, step.update), {
          fields: { handover: undefined, awaitingReport: undefined },
        }),
      );
    } else if (step.do !== "patch") {
      this.put(next(step.lease, step.update));
    } else if (step.patch.spec) {
      this.edit(step.lease.metadata.name, step.patch.spec as Partial<LeaseSpec>);
    } else if (step.lease.status?.ended) {
      this.history.set(step.lease.metadata.name, step.lease);
      this.leases.delete(step.lease.metadata.name);
    } else {
      this.put(
        { ...step.lease, metadata: { ...step.lease.metadata, ...step.patch.metadata } } as Lease,
      );
    }
  }

  #client(name: string): Client {
    const client = this.#clients.get(name) ?? anObject(Client, name, { labels: { name } });
    this.#clients.set(name, client);
    return client;
  }
}
