import type { Clock } from "../base/clock.ts";
import type { HyperFleetConfig } from "../gen/hyperfleet.ts";
import type { Resource } from "../gen/resource.ts";
import { ignoreNotFound, isConflict } from "../kube/errors.ts";
import { controllerOf, ownedBy } from "../kube/meta.ts";
import type { StatusWriter } from "../runtime/mod.ts";
import { causeOf, Defect, describe, type Place } from "./failure.ts";
import type { Issuers } from "./issuers.ts";
import { API_CONFIG, appliedJwksUri } from "./model/api-config.ts";
import type { Bundles, Component, Inputs, Manifest, Report, Site } from "./model/component.ts";
import { renderHashed } from "./model/hash.ts";
import { issuerToDiscover } from "./model/openid.ts";
import type { Stage } from "./model/reasons.ts";
import { type Findings, statusUpdate } from "./model/status.ts";
import type { Objects } from "./objects.ts";

export interface Deps extends Objects {
  readonly site: Site;
  readonly bundles: Bundles;
  readonly issuers: Issuers;
  readonly status: StatusWriter<HyperFleetConfig>;
  readonly clock: Clock;
}

/** One pass over the resource. It notes what it finds as it goes, for a status on every exit. */
export class Pass {
  #place: Place & { stage: Stage } = { stage: "bundle" };
  #discovery: Findings["discovery"];
  #collected = false;
  readonly #versions = new Map<string, string | undefined>();
  readonly #missing = new Set<string>();
  readonly #reports = new Map<string, Report>();
  readonly #appliedUids = new Set<string>();

  constructor(
    readonly deps: Deps,
    readonly resource: HyperFleetConfig,
    readonly signal: AbortSignal,
  ) {}

  /** Answers when to run again. What it throws is fit for the log, and is not logged here. */
  async run(): Promise<number> {
    const failure = await this.#install().then(() => undefined, (error) => ({ error }));
    this.signal.throwIfAborted();
    try {
      await this.#writeStatus(failure && this.#place.stage);
    } catch (error) {
      if (failure) throw describe(this.#place, failure.error, { statusWrite: causeOf(error) });
      throw isConflict(error) ? error : describe({ stage: "status" }, error);
    }
    if (failure) throw describe(this.#place, failure.error);
    return Math.min(...this.#reports.values().map(({ wakeAt }) => wakeAt ?? Infinity));
  }

  async #install(): Promise<void> {
    const { spec } = this.resource;
    const components = this.deps.bundles(spec.bundle);
    if (!components) throw new Defect("unsupported-bundle");
    // Secrets come first, so that a missing one shows even while the issuer is down.
    for (const component of components) await this.#readSecrets(component);
    const inputs = { ...this.deps.site, spec, jwksUri: await this.#discover() };
    for (const component of components) await this.#rollOut(component, inputs);
    this.#collected = true;
    await this.#prune();
  }

  async #readSecrets(component: Component): Promise<void> {
    this.#place = { stage: "secrets", component: component.name, kind: "Secret" };
    const { secrets } = this.deps;
    for (const { role, name } of component.secrets(this.resource.spec)) {
      // A Secret that was created together with the resource may not be in the cache yet.
      const secret = secrets.get(name) ?? await secrets.refresh(name, this.signal);
      this.#versions.set(name, secret?.metadata.resourceVersion);
      if (!secret) this.#missing.add(role);
    }
  }

  async #discover(): Promise<string | undefined> {
    this.#place = { stage: "discovery" };
    const { issuers } = this.deps;
    const issuer = issuerToDiscover(this.resource.spec);
    const answer = issuer === undefined ? undefined : issuers.known(issuer) ??
      await issuers.ask(issuer, this.#lastApplied(issuer), this.signal);
    this.#discovery = { state: answer && (answer.stale ? "Stale" : "Current") };
    return answer?.jwksUri;
  }

  #lastApplied(issuer: string): string | undefined {
    return appliedJwksUri(this.deps.configMaps.get(API_CONFIG.configMap), issuer);
  }

  async #rollOut(component: Component, inputs: Inputs): Promise<void> {
    const { name } = component;
    const { pods, clock } = this.deps;
    this.#place = { stage: "render", component: name };
    const applied: Resource[] = [];
    for (const manifest of renderHashed(component, inputs, this.#versions)) {
      this.#place = { stage: "apply", component: name, kind: manifest.kind };
      applied.push(await this.#apply(manifest));
    }
    this.#place = { stage: "render", component: name };
    const report = component.report({ applied, pods: [...pods.values()], now: clock.now() });
    if (report.conditions.length === 0) throw new Defect("empty-report");
    this.#reports.set(name, report);
  }

  async #apply(manifest: Manifest): Promise<Resource> {
    const owned = this.deps.owned.get(manifest.kind);
    if (!owned) throw new Defect("unsupported-kind");
    const metadata = { ...manifest.metadata, ownerReferences: [ownedBy(this.resource)] };
    const object = await owned.apply({ ...manifest, metadata }, this.signal);
    this.#appliedUids.add(object.metadata.uid);
    return object;
  }

  /** Deletes what is no longer rendered, such as the disruption budget of a larger profile. */
  async #prune(): Promise<void> {
    for (const [kind, { cache }] of this.deps.owned) {
      this.#place = { stage: "apply", kind };
      for (const object of [...cache.values()]) {
        const ours = controllerOf(object)?.uid === this.resource.metadata.uid;
        const { uid, deletionTimestamp } = object.metadata;
        if (!ours || deletionTimestamp || this.#appliedUids.has(uid)) continue;
        await cache.delete(object, this.signal);
      }
    }
  }

  async #writeStatus(failedAt: Stage | undefined): Promise<void> {
    const { status, clock } = this.deps;
    const update = statusUpdate(this.resource, {
      missing: [...this.#missing],
      discovery: this.#discovery,
      reports: this.#reports,
      collected: this.#collected,
      failedAt,
    }, clock.now());
    await status.write(this.resource, update, this.signal).catch(ignoreNotFound);
  }
}
