/** Every controller, by the name that `--controllers` takes. Each is loaded only if it runs. */
import { HyperFleetConfig } from "../gen/hyperfleet.ts";
import { Client, Exporter, ExporterAccessPolicy, Lease } from "../gen/jumpstarter.ts";
import { MemgraphCluster } from "../gen/memgraph.ts";
import type { Kind, Resource } from "../gen/resource.ts";
import { ExporterSet, VirtualTargetClass } from "../gen/virtualtarget.ts";
import type { Controller, Runtime } from "../runtime/mod.ts";
import type { RunFlags } from "./run.ts";

export interface Wiring {
  /** The CRDs it needs. It runs by default where the first is installed. */
  readonly kinds: readonly [Kind<Resource>, ...Kind<Resource>[]];
  build(runtime: Runtime, flags: RunFlags): Promise<Controller | Controller[]>;
}

export const CONTROLLERS: ReadonlyMap<string, Wiring> = new Map<string, Wiring>([
  ["jumpstarter", {
    kinds: [Exporter, Client, Lease, ExporterAccessPolicy],
    build: async (...args) => (await import("../jumpstarter/mod.ts")).jumpstarter(...args),
  }],
  ["exportersets", {
    kinds: [ExporterSet, VirtualTargetClass],
    build: async (...args) => (await import("../jumpstarter/pools/mod.ts")).exporterSets(...args),
  }],
  ["hyperfleet", {
    kinds: [HyperFleetConfig],
    build: async (...args) => (await import("../hyperfleet/mod.ts")).hyperfleet(...args),
  }],
  ["memgraph", {
    kinds: [MemgraphCluster],
    build: async (...args) => (await import("../memgraph/mod.ts")).memgraph(...args),
  }],
]);
