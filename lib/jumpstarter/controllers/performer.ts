import { logger } from "../../base/log.ts";
import { counter } from "../../base/metrics.ts";
import type { Exporter, Lease } from "../../gen/jumpstarter.ts";
import { isForbidden, isNotFound } from "../../kube/errors.ts";
import { formatSelector } from "../../kube/selector.ts";
import { isTrue, type StatusUpdate } from "../../runtime/conditions.ts";
import { granted, type LeaseUpdate, termsOf } from "../model/lease.ts";
import { ENDED_LABEL } from "../model/names.ts";
import { stateOf, unclaimed } from "../model/scheduler/claims.ts";
import type { Step } from "../model/scheduler/steps.ts";
import type { Presence } from "../replicas/presence.ts";
import type { LabView } from "../view.ts";

const log = logger("scheduler");
const acquisitions = counter(
  "jumpstarter_lease_acquisitions_total",
  "Leases granted (success) and found unsatisfiable (failure).",
  "result",
);

/** Carries out the scheduler's steps. Every write is conditional on the version that was decided on. */
export class Performer {
  /** Leases whose surroundings were read live. The same step, decided again, is then taken. */
  readonly #confirmed = new WeakSet<Lease>();

  constructor(readonly view: LabView, readonly presence: Presence) {}

  async perform(step: Step, signal: AbortSignal): Promise<unknown> {
    const { leases, exporterStatus, clock } = this.view.lab;
    if ((step.do === "refuse" || step.do === "repair") && !this.#confirmed.has(step.lease)) {
      await this.#catchUp(step.lease, signal);
      return this.#confirmed.add(step.lease);
    }
    switch (step.do) {
      case "grant": {
        const { lease, exporter, claim } = step;
        const claimed = claim ? await exporterStatus.write(exporter, claim, signal) : exporter;
        return this.#write(lease, granted(lease, claimed, clock.now()), signal);
      }
      case "settle":
      case "explain":
      case "refuse":
        return this.#write(step.lease, step.update, signal);
      case "patch":
        return leases.patch(step.lease, step.patch, signal);
      case "repair":
        return exporterStatus.write(step.exporter, step.update, signal);
      case "unclaim":
        return this.#unclaim(step.exporter, step.update, signal);
      case "audit":
        return this.#audit(step.exporter, signal);
    }
  }

  async #write(lease: Lease, update: LeaseUpdate, signal: AbortSignal): Promise<void> {
    const { metadata, spec, status } = await this.view.lab.leaseStatus.write(lease, update, signal);
    const fields = {
      lease: metadata.name,
      client: spec?.clientRef.name,
      exporter: status?.exporterRef?.name,
      context: spec?.context,
    };
    if (status?.ended) {
      log.info("lease ended", { ...fields, reason: update.conditions?.[0]?.reason });
      if (isTrue(status, "Unsatisfiable")) acquisitions.inc({ result: "failure" });
    } else if (status?.exporterRef && !lease.status?.exporterRef) {
      log.info("lease granted", fields);
      acquisitions.inc({ result: "success" });
    }
  }

  #unclaim(
    exporter: Exporter,
    update: StatusUpdate<Exporter>,
    signal: AbortSignal,
  ): Promise<Exporter> {
    const whole = this.presence.withHandOver(exporter, update);
    return this.view.lab.exporterStatus.write(exporter, whole, signal);
  }

  /** Reads live whatever could have been made a moment ago for this lease. */
  async #catchUp(lease: Lease, signal: AbortSignal): Promise<void> {
    const { lab: { clients, exporters, leases, policies }, pools } = this.view;
    const terms = termsOf(lease);
    const named = lease.status?.exporterRef?.name || lease.spec?.exporterRef?.name;
    const selector = "key" in terms ? formatSelector(terms.selector) : "";
    await Promise.all([
      clients.refresh(lease.spec?.clientRef.name ?? "", signal),
      policies.refreshAll("", signal),
      named ? exporters.refresh(named, signal) : exporters.refreshAll(selector, signal),
      pools.refreshAll("", signal).catch((error) => {
        if (!isForbidden(error) && !isNotFound(error)) throw error;
      }),
    ]);
    await leases.refresh(lease.metadata.name, signal);
  }

  async #audit(exporter: Exporter, signal: AbortSignal): Promise<unknown> {
    const { leases, clock } = this.view.lab;
    const lease = await leases.refresh(exporter.status?.leaseRef?.name ?? "", signal);
    const state = stateOf(exporter, lease);
    if (!lease || state === "dead" || state === "unknown") {
      return this.#unclaim(exporter, unclaimed(exporter, lease, clock.now()), signal);
    }
    // Only the status says whether a lease has ended; a stray label must not hide it from us.
    if (lease.metadata.labels?.[ENDED_LABEL] !== undefined) {
      return leases.patch(lease, { metadata: { labels: { [ENDED_LABEL]: null } } }, signal);
    }
  }
}
