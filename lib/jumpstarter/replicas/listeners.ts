/** Getting a ticket from a Dial to the exporter's newest Listen, on whichever replica that is. */
import { Channel } from "../../base/channel.ts";
import { MINUTE, SECOND } from "../../base/clock.ts";
import { NEVER, Scope } from "../../base/signal.ts";
import { together } from "../../base/tasks.ts";
import { parseTime } from "../../base/time.ts";
import type { CoordinationLease } from "../../gen/builtin.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import { type Index, WorkQueue } from "../../runtime/mod.ts";
import type { Changes } from "../changes.ts";
import type { Lab } from "../lab.ts";
import type { Ticket } from "../router/tokens.ts";
import type { Peers } from "./peers.ts";
import { draftRecord, readRecord } from "./records.ts";

const BACKLOG = 256;
/** An exporter reopens a stream that ends with OK at once, so two with one identity would spin. */
const LINGER = SECOND;

/** Where to meet. It holds no token: each replica signs the ticket itself. */
export interface Invitation {
  readonly ticket: Ticket;
  readonly endpoint: string;
}

export interface Listener extends Disposable {
  readonly id: string;
  readonly leaseUid: string;
  readonly invitations: Channel<Invitation>;
}

/** An invitation left where every replica sees it. */
export interface Offer extends AsyncDisposable {
  readonly taken: boolean;
}

export class Listeners {
  /** By exporter: it serves one lease at a time. */
  readonly #newest = new Map<string, Listener>();
  readonly #exporterOf = new Map<string, string>();
  readonly #offers: Index<CoordinationLease>;
  readonly #taking: WorkQueue;
  readonly #announcing: WorkQueue;

  constructor(readonly lab: Lab, readonly peers: Peers, readonly changes: Changes) {
    this.#taking = new WorkQueue("dials", lab.clock);
    this.#announcing = new WorkQueue("listeners", lab.clock);
    this.#offers = peers.records.index((record) => [invitationIn(record)?.ticket.leaseUid]);
    peers.records.subscribe((record, _before, name) => {
      const invitation = record && invitationIn(record);
      if (!invitation) return;
      this.#taking.add(name);
      changes.ring(`listener/${invitation.ticket.leaseUid}`);
    });
    lab.exporters.subscribe((after, before, name) => {
      const stored = after?.status?.listener;
      const moved = stored && stored.id !== before?.status?.listener?.id;
      if (moved && stored.replica !== peers.identity) this.#retire(name);
    });
  }

  run(signal: AbortSignal): Promise<void> {
    return together(signal, [
      (signal) => this.#taking.run((name, signal) => this.#take(name, signal), signal),
      (signal) => this.#announcing.run((name, signal) => this.#announce(name, signal), signal),
    ]);
  }

  /** Opens the exporter's listener. It supersedes any other, and inherits what that has not sent. */
  open(exporter: string, leaseUid: string): Listener {
    const listener: Listener = {
      id: crypto.randomUUID().slice(0, 8),
      leaseUid,
      invitations: new Channel(),
      [Symbol.dispose]: () => {
        if (this.#newest.get(exporter) === listener) this.#forget(exporter, listener);
      },
    };
    const old = this.#newest.get(exporter);
    const unsent = old?.leaseUid === leaseUid ? old.invitations.drain() : [];
    for (const invitation of unsent) listener.invitations.push(invitation);
    this.#retire(exporter);
    this.#newest.set(exporter, listener);
    this.#exporterOf.set(leaseUid, exporter);
    if (this.peers.controllers > 1) this.#announcing.add(exporter);
    for (const offer of this.#offers.get(leaseUid)) this.#taking.add(offer.metadata.name);
    this.changes.ring(`listener/${leaseUid}`);
    return listener;
  }

  has(leaseUid: string): boolean {
    return this.#exporterOf.has(leaseUid);
  }

  /** Hands the invitation to this replica's listener, and answers whether there is one. */
  deliver(invitation: Invitation): boolean {
    const exporter = this.#exporterOf.get(invitation.ticket.leaseUid);
    const invitations = this.#newest.get(exporter ?? "")?.invitations;
    if (invitations && invitations.size >= BACKLOG) {
      throw new GrpcError(Code.RESOURCE_EXHAUSTED, "the exporter is not taking its connections");
    }
    invitations?.push(invitation);
    return invitations !== undefined;
  }

  async offer(invitation: Invitation, signal: AbortSignal): Promise<Offer> {
    const { records } = this.peers;
    const draft = draftRecord("dial", invitation.ticket.stream, invitation, {});
    const { name } = (await records.create(draft, signal)).metadata;
    return {
      get taken(): boolean {
        return Boolean(records.get(name)?.spec?.holderIdentity);
      },
      [Symbol.asyncDispose]: async () => {
        using last = new Scope(NEVER, 2 * SECOND, this.lab.clock);
        // If this fails, the leader removes it later.
        await records.api.delete(name, last.signal).catch(() => {});
      },
    };
  }

  /** The conditional write lets one replica alone take an offer, and tells the Dial. */
  async #take(name: string, signal: AbortSignal): Promise<number> {
    const { records, identity } = this.peers;
    const record = records.get(name);
    const invitation = record && invitationIn(record);
    if (!invitation || !this.has(invitation.ticket.leaseUid)) return Infinity;
    const age = this.lab.clock.now() - (parseTime(record.metadata.creationTimestamp) ?? 0);
    if (record.spec?.holderIdentity || age > 2 * MINUTE) return Infinity;
    try {
      await records.patch(record, { spec: { holderIdentity: identity } }, signal);
    } catch (error) {
      // A write whose answer was lost may have landed, and then the Dial counts on us.
      const stored = await records.refresh(name, signal);
      if (!stored) return Infinity;
      if (stored.spec?.holderIdentity !== identity) throw error;
    }
    this.deliver(invitation);
    return Infinity;
  }

  /** Tells the other replicas, one of which may hold an older Listen on a dead connection. */
  async #announce(exporter: string, signal: AbortSignal): Promise<number> {
    await this.lab.exporterStatus.revise(exporter, () => {
      const id = this.#newest.get(exporter)?.id;
      return id ? { fields: { listener: { replica: this.peers.identity, id } } } : undefined;
    }, signal);
    return Infinity;
  }

  #retire(exporter: string): void {
    const listener = this.#newest.get(exporter);
    if (!listener) return;
    this.#forget(exporter, listener);
    this.lab.clock.after(LINGER, () => listener.invitations.close());
  }

  #forget(exporter: string, { leaseUid }: Listener): void {
    this.#newest.delete(exporter);
    this.#exporterOf.delete(leaseUid);
  }
}

function invitationIn(record: CoordinationLease): Invitation | undefined {
  const invitation = readRecord<Invitation>("dial", record);
  return typeof invitation?.ticket?.leaseUid === "string" ? invitation : undefined;
}
