/** The two streams that an exporter keeps open. Both outlast an outage of the API server. */
import { SECOND } from "../../base/clock.ts";
import { sleep } from "../../base/signal.ts";
import type { Exporter, Lease } from "../../gen/jumpstarter.ts";
import type { ListenRequest, ListenResponse, StatusResponse } from "../../gen/proto/jumpstarter.ts";
import type { Init } from "../../gen/rpc.ts";
import { type Call, Code, GrpcError } from "../../grpc/mod.ts";
import type { Lab } from "../lab.ts";
import { advance } from "../model/feed.ts";
import { holderOf, holds, isRunning } from "../model/lease.ts";
import { signTicket } from "../router/tokens.ts";
import type { Deps } from "./deps.ts";
import { leaseNotFound, toGrpcError } from "./errors.ts";

/** Tells an exporter who holds it, now and after each change, until either side hangs up. */
export async function* status(
  { lab, door, changes, presence }: Deps,
  call: Call,
): AsyncGenerator<Init<StatusResponse>> {
  const caller = await door.exporter(call).catch((error) => Promise.reject(toGrpcError(error)));
  const { name } = caller.metadata;
  using stay = door.stay(caller, call);
  using stream = presence.open(name);
  for await (const _ of changes.of([`exporter/${name}`], stay.signal)) {
    while (stream.feed) {
      const exporter = lab.exporters.get(name);
      // A lease can leave the cache by a stray label alone, so then the claim has to go first.
      const { told } = stream.feed;
      if (told && told === exporter?.status?.leaseRef?.name && !lab.leases.get(told)) break;
      const next = advance(stream.feed, leaseHolding(lab, exporter));
      if (!next) break;
      // A lease counts as told before it is sent, and its end only afterwards.
      if (next.lease) stream.feed = next.feed;
      yield toStatusResponse(next.lease);
      stream.feed = next.feed;
      stream.sent();
    }
  }
  stay.finish();
}

function leaseHolding({ leases }: Lab, exporter: Exporter | undefined): Lease | undefined {
  const lease = leases.get(exporter?.status?.leaseRef?.name ?? "");
  return exporter && lease && holds(lease, exporter) ? lease : undefined;
}

function toStatusResponse(lease: Lease | undefined): Init<StatusResponse> {
  if (!lease) return {};
  const { metadata, spec } = lease;
  return {
    leased: true,
    leaseName: metadata.name,
    clientName: holderOf(lease),
    context: spec?.context,
  };
}

/** Sends the exporter one invitation for each Dial on its lease. */
export async function* listen(
  { lab, door, identity, listeners }: Deps,
  { leaseName }: ListenRequest,
  call: Call,
): AsyncGenerator<Init<ListenResponse>> {
  const caller = await door.exporter(call).catch((error) => Promise.reject(toGrpcError(error)));
  using stay = door.stay(caller, call);
  const lease = await ownLease(lab, caller, leaseName, stay.signal);
  using listener = listeners.open(caller.metadata.name, lease.metadata.uid);
  for await (const { ticket, endpoint } of listener.invitations.read(stay.signal)) {
    yield { routerEndpoint: endpoint, routerToken: await signTicket(identity.routerKey, ticket) };
  }
  stay.finish();
}

async function ownLease(
  { leases, clock }: Lab,
  { metadata }: Exporter,
  name: string,
  signal: AbortSignal,
): Promise<Lease> {
  if (!name) throw new GrpcError(Code.UNKNOWN, "empty lease name");
  const isOwn = (lease: Lease): boolean => lease.status?.exporterRef?.name === metadata.name;
  const cached = leases.get(name);
  const lease = cached && isOwn(cached)
    ? cached
    : await leases.refresh(name, signal).catch((error) => Promise.reject(toGrpcError(error)));
  if (!lease) throw leaseNotFound(name, Code.UNKNOWN);
  if (!isOwn(lease)) throw new GrpcError(Code.UNKNOWN, "permission denied");
  if (isRunning(lease)) return lease;
  // Its Status stream is about to say so, and it cancels this call without spending a retry.
  await sleep(SECOND, signal, clock);
  throw new GrpcError(Code.UNKNOWN, "lease not active");
}
