/** The objects that pools are decided from. Every read here is from memory. */
import { ConfigMap, Secret } from "../../gen/builtin.ts";
import { Client, Exporter, ExporterAccessPolicy, type Lease } from "../../gen/jumpstarter.ts";
import {
  ExporterSet,
  VirtualTargetClass,
  type VirtualTargetClassSpec,
} from "../../gen/virtualtarget.ts";
import { controllerOf } from "../../kube/meta.ts";
import type { Cache, Index, Runtime } from "../../runtime/mod.ts";
import { activeLeases } from "../lab.ts";
import { Access } from "../model/access.ts";
import { isClaimOf } from "../model/lease.ts";
import { couldServe, isDemand } from "../model/pools.ts";
import { CA_CONFIG_MAP } from "../tls/published.ts";
import { credit, type Demand, NO_DEMAND } from "./model/demand.ts";
import { isPool, type Pool, Problem } from "./model/recipe.ts";

const DEFAULT_CA = { name: CA_CONFIG_MAP, key: "ca.crt" };

export class Stock {
  readonly sets: Cache<ExporterSet>;
  readonly classes: Cache<VirtualTargetClass>;
  readonly exporters: Cache<Exporter>;
  readonly leases: Cache<Lease>;
  readonly clients: Cache<Client>;
  readonly policies: Cache<ExporterAccessPolicy>;
  readonly configMaps: Cache<ConfigMap>;
  /** Metadata only. A token is read when a config has to be written. */
  readonly secrets: Cache<Secret>;
  readonly byCredential: Index<Exporter>;
  readonly #byOwner: Index<Exporter>;
  readonly #byClaim: Index<Exporter>;
  readonly #demand: Index<Lease>;

  constructor(readonly runtime: Runtime) {
    const { namespace } = runtime;
    this.sets = runtime.cache(ExporterSet, namespace);
    this.classes = runtime.cache(VirtualTargetClass, namespace);
    this.exporters = runtime.cache(Exporter, namespace);
    this.leases = activeLeases(runtime);
    this.clients = runtime.cache(Client, namespace, { optional: true });
    this.policies = runtime.cache(ExporterAccessPolicy, namespace, { optional: true });
    this.configMaps = runtime.cache(ConfigMap, namespace);
    this.secrets = runtime.cache(Secret, namespace, { metadataOnly: true });
    this.byCredential = this.exporters.index(({ status }) => [status?.credential?.name]);
    this.#byOwner = this.exporters.index((exporter) => [controllerOf(exporter)?.uid]);
    this.#byClaim = this.exporters.index(({ status }) => [status?.leaseRef?.name]);
    this.#demand = this.leases.index((lease) => isDemand(lease) ? ["demand"] : []);
  }

  classOf({ spec }: Pool): VirtualTargetClass | undefined {
    const found = this.classes.get(spec.virtualTargetClassName);
    return found?.spec && found;
  }

  /** By owner alone: labels can be edited, and a member that lost them still takes room. */
  membersOf({ metadata }: Pool): Exporter[] {
    return [...this.#byOwner.get(metadata.uid)];
  }

  /** The CA that the class's members trust, in PEM. Throws a `Problem` if it is missing. */
  caOf({ caBundleConfigMapRef }: VirtualTargetClassSpec): string {
    const { name, key } = caBundleConfigMapRef ?? DEFAULT_CA;
    const map = this.configMaps.get(name);
    const ca = Object.entries(map?.data ?? {}).find(([each]) => each === key)?.[1];
    if (ca !== undefined) return ca;
    const fault = map ? `has no key "${key}"` : "not found";
    throw new Problem("CABundleNotFound", `ConfigMap "${name}", which holds the CA, ${fault}`);
  }

  get hasDemand(): boolean {
    return this.#demand.get("demand").size > 0;
  }

  demandFor({ metadata }: Pool, now: number): Demand {
    // A claim comes before its grant, so the lease still reads as waiting for a moment.
    const leases = [...this.#demand.get("demand")].filter((lease) =>
      !this.#byClaim.get(lease.metadata.name).values().some((each) => isClaimOf(each, lease))
    );
    if (leases.length === 0) return NO_DEMAND;
    const suppliers = [...this.sets.values()].filter(isPool).filter((set) => this.classOf(set))
      .map((set) => ({ set, members: this.membersOf(set) }));
    // An account that cannot read both goes by the scheduler's word that the lease may wait.
    const access = new Access(this.clients.readable ? [...this.policies.values()] : []);
    const serves = (set: Pool, lease: Lease): boolean =>
      couldServe(set, lease, this.clients.get(lease.spec?.clientRef.name ?? ""), access, now);
    return credit(leases, suppliers, serves).get(metadata.name) ?? NO_DEMAND;
  }
}
