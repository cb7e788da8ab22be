import { SECOND } from "../../base/clock.ts";
import { UserError } from "../../base/errors.ts";
import { Scope } from "../../base/signal.ts";
import type { Client, Lease } from "../../gen/jumpstarter.ts";
import type { Resource } from "../../gen/resource.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import { isConflict } from "../../kube/errors.ts";
import { mergePatch, type Patch } from "../../kube/patch.ts";
import type { Index } from "../../runtime/mod.ts";
import type { Changes } from "../changes.ts";
import type { Lab } from "../lab.ts";
import { holderOf, isWaiting, pendingReason } from "../model/lease.ts";
import { changeSpec, draftLease, type LeaseChange, type LeaseRequest } from "../model/requests.ts";
import { objectionToChange } from "../model/scheduler/changes.ts";
import type { LabView } from "../view.ts";
import { leaseNotFound } from "./errors.ts";

/** How long an answer is held back for the scheduler. */
const DECISION_WAIT = 3 * SECOND;
/** A board that was just released is usually clean within this, which beats `jmp`'s 5 s poll. */
const CLEANING_WAIT = SECOND;
const ATTEMPTS = 8;

/** Taking, changing and releasing leases: the same rules behind gRPC, REST and the dashboard. */
export class LeaseDesk {
  readonly #lab: Lab;
  readonly #waiting: Index<Lease>;
  readonly #creating = new Map<string, number>();

  constructor(readonly view: LabView, readonly changes: Changes) {
    this.#lab = view.lab;
    this.#waiting = view.lab.leases.index((lease) => isWaiting(lease) ? [holderOf(lease)] : []);
  }

  /** One that nobody has decided on is read live: `jmp` would sleep 5 s on a stale answer. */
  async get(name: string, signal: AbortSignal): Promise<Lease> {
    const cached = this.#lab.leases.get(name);
    const lease = cached?.status ? cached : await this.#lab.leases.refresh(name, signal);
    if (!lease) throw leaseNotFound(name);
    return lease;
  }

  /** Answers after the first scheduling decision, so that `jmp` finds it on its first look. */
  async create({ metadata }: Client, request: LeaseRequest, signal: AbortSignal): Promise<Lease> {
    const { maxTags, maxWaitingLeases } = this.view.settings.current;
    const client = metadata.name;
    const draft = draftLease(client, request, maxTags);
    const creating = this.#creating.get(client) ?? 0;
    if (this.#waiting.get(client).size + creating >= maxWaitingLeases) {
      const message = `a client may have ${maxWaitingLeases} leases waiting; release some first`;
      throw new GrpcError(Code.RESOURCE_EXHAUSTED, message);
    }
    this.#creating.set(client, creating + 1);
    const lease = await this.#lab.leases.create(draft, signal).finally(() => {
      const left = (this.#creating.get(client) ?? 1) - 1;
      if (left > 0) this.#creating.set(client, left);
      else this.#creating.delete(client);
    });
    const decided = await this.#decided(lease, signal);
    return this.#until(
      decided,
      (lease) => pendingReason(lease) !== "NotReady",
      CLEANING_WAIT,
      signal,
    );
  }

  /** Policy and bookings have their say here, and again in the scheduler, which has the last word. */
  async change(
    client: Client,
    name: string,
    change: LeaseChange,
    signal: AbortSignal,
  ): Promise<Lease> {
    const { clients, clock } = this.#lab;
    if (change.holder !== undefined && !await clients.refresh(change.holder, signal)) {
      throw new GrpcError(Code.NOT_FOUND, `client ${JSON.stringify(change.holder)} not found`);
    }
    const lease = await this.#revise(name, signal, (lease) => {
      mustHold(client, lease, "UpdateLease");
      if (!lease.spec) return undefined;
      const spec = changeSpec(lease, lease.spec, change);
      const objection = objectionToChange(this.view.snapshot(), lease, spec, clock.now());
      if (objection) throw new GrpcError(Code.FAILED_PRECONDITION, objection.message);
      return mergePatch(lease, { ...lease, spec });
    });
    return this.#decided(lease, signal);
  }

  /** Answers whether the lease had been released before. The object stays, as history. */
  async release(client: Client, name: string, call: string, signal: AbortSignal): Promise<boolean> {
    let before = false;
    const lease = await this.#revise(name, signal, (lease) => {
      mustHold(client, lease, call);
      before = lease.spec?.release === true;
      return before ? undefined : { spec: { release: true } };
    });
    if (!lease.status?.ended) await this.#decided(lease, signal);
    return before;
  }

  /** An exporter ends its own lease, as when a hook has failed. */
  async giveBack({ metadata }: Resource, name: string, signal: AbortSignal): Promise<void> {
    await this.#revise(name, signal, ({ spec, status }) => {
      if (status?.exporterRef?.name !== metadata.name) {
        throw new GrpcError(Code.FAILED_PRECONDITION, `lease ${name} is not held by this exporter`);
      }
      return status.ended || spec?.release ? undefined : { spec: { release: true } };
    });
  }

  /** Patches conditionally, so no check races a transfer. Only a live read leads to no write. */
  async #revise(
    name: string,
    signal: AbortSignal,
    decide: (lease: Lease) => Patch<Lease> | undefined,
  ): Promise<Lease> {
    const { leases } = this.#lab;
    for (let attempt = 1;; attempt++) {
      const cached = attempt === 1 ? leases.get(name) : undefined;
      const lease = cached ?? await leases.refresh(name, signal);
      if (!lease) throw leaseNotFound(name);
      try {
        const patch = decide(lease);
        if (patch) return await leases.patch(lease, patch, signal);
        if (!cached) return lease;
      } catch (error) {
        const refused = error instanceof GrpcError || error instanceof UserError;
        if (!(isConflict(error) || (cached && refused)) || attempt === ATTEMPTS) throw error;
      }
    }
  }

  /** The lease once the scheduler has seen this generation of it. */
  #decided(lease: Lease, signal: AbortSignal): Promise<Lease> {
    const { generation = 0 } = lease.metadata;
    const seen = ({ status }: Lease): boolean => (status?.observedGeneration ?? 0) >= generation;
    return this.#until(lease, seen, DECISION_WAIT, signal);
  }

  /** The lease once it passes the test, or as it is when the time is up. */
  async #until(
    lease: Lease,
    passes: (lease: Lease) => boolean,
    timeout: number,
    signal: AbortSignal,
  ): Promise<Lease> {
    if (passes(lease)) return lease;
    const { leases, clock } = this.#lab;
    const { name } = lease.metadata;
    using patience = new Scope(signal, timeout, clock);
    for await (const _ of this.changes.of([`lease/${name}`], patience.signal)) {
      const cached = leases.get(name);
      // It has left the cache, so it has ended. The change is made even if this read fails.
      if (!cached) return await leases.refresh(name, signal).catch(() => {}) ?? lease;
      if (passes(cached)) return cached;
    }
    return leases.get(name) ?? lease;
  }
}

export function mustHold({ metadata }: Client, lease: Lease, call: string): void {
  if (holderOf(lease) === metadata.name) return;
  throw new GrpcError(
    Code.PERMISSION_DENIED,
    `${call} permission denied: the lease is another client's`,
  );
}
