import type { Clock } from "../base/clock.ts";
import { Client, Exporter, ExporterAccessPolicy, Lease } from "../gen/jumpstarter.ts";
import type { Cache, Runtime, StatusWriter } from "../runtime/mod.ts";
import { ENDED_LABEL } from "./model/names.ts";

/** One namespace's objects, and the ways to write them. Everything in this folder works on it. */
export interface Lab {
  readonly runtime: Runtime;
  readonly namespace: string;
  readonly clock: Clock;
  readonly clients: Cache<Client>;
  readonly exporters: Cache<Exporter>;
  /** Leases without the ended label. History stays on the server. */
  readonly leases: Cache<Lease>;
  readonly policies: Cache<ExporterAccessPolicy>;
  readonly clientStatus: StatusWriter<Client>;
  readonly exporterStatus: StatusWriter<Exporter>;
  readonly leaseStatus: StatusWriter<Lease>;
}

export function activeLeases(runtime: Runtime): Cache<Lease> {
  return runtime.cache(Lease, runtime.namespace, {
    labelSelector: `!${ENDED_LABEL}`,
    sparse: true,
  });
}

export function openLab(runtime: Runtime): Lab {
  const { namespace, clock } = runtime;
  const clients = runtime.cache(Client, namespace);
  const exporters = runtime.cache(Exporter, namespace);
  const leases = activeLeases(runtime);
  return {
    runtime,
    namespace,
    clock,
    clients,
    exporters,
    leases,
    policies: runtime.cache(ExporterAccessPolicy, namespace),
    clientStatus: runtime.status(clients, "client-controller"),
    exporterStatus: runtime.status(exporters, "exporter-controller"),
    leaseStatus: runtime.status(leases, "lease-controller"),
  };
}
