import { SECOND } from "../../base/clock.ts";
import { Scope } from "../../base/signal.ts";
import type { Client, Exporter, Lease } from "../../gen/jumpstarter.ts";
import type { DialRequest, DialResponse } from "../../gen/proto/jumpstarter.ts";
import { type Call, Code, GrpcError } from "../../grpc/mod.ts";
import type { Topic } from "../changes.ts";
import type { Lab } from "../lab.ts";
import { holderOf, isRunning } from "../model/lease.ts";
import { chooseRouter } from "../model/routers.ts";
import type { Invitation, Offer } from "../replicas/listeners.ts";
import { signTicket } from "../router/tokens.ts";
import type { Deps } from "./deps.ts";
import { leaseNotFound } from "./errors.ts";

const PATIENCE = 30 * SECOND;

/** `jmp` retries on "not ready" alone, so none of these may say it. */
const BROKEN: Readonly<Record<string, string>> = {
  Offline: "exporter is offline",
  BeforeLeaseHookFailed: "exporter beforeLease hook failed",
  AfterLeaseHookFailed: "exporter afterLease hook failed",
};

/** Waits until the exporter is ready and listens, then gives both the same ticket. */
export async function dial(
  deps: Deps,
  { leaseName }: DialRequest,
  call: Call,
): Promise<DialResponse> {
  const { lab, door, changes, listeners, peers, identity } = deps;
  const client = await door.client(call);
  if (!leaseName) throw new GrpcError(Code.UNKNOWN, "empty lease name");
  using stay = door.stay(client, call);
  using patience = new Scope(stay.signal, PATIENCE, lab.clock);
  await using cleanup = new AsyncDisposableStack();

  let { lease, exporter } = await check(lab, client, leaseName, call.signal);
  const { uid } = lease.metadata;
  const topics: Topic[] = [`exporter/${exporter.metadata.name}`, `listener/${uid}`, "replicas"];
  let invitation: Invitation | undefined;
  let offer: Offer | undefined;
  for await (const _ of changes.of(topics, patience.signal)) {
    ({ lease, exporter } = await check(lab, client, leaseName, call.signal));
    if (exporter.status?.exporterStatus === "Available") continue;
    if (!offer) invitation = invite(deps, lease, exporter);
    if (!invitation) continue;
    if (offer ? offer.taken : listeners.deliver(invitation)) {
      const routerToken = await signTicket(identity.routerKey, invitation.ticket);
      return { routerEndpoint: invitation.endpoint, routerToken };
    }
    if (!offer && peers.controllers > 1) {
      offer = cleanup.use(await listeners.offer(invitation, call.signal));
    }
  }
  stay.finish();
  if (exporter.status?.exporterStatus === "Available") {
    throw new GrpcError(Code.FAILED_PRECONDITION, "exporter is not ready (status: Available)");
  }
  const why = invitation
    ? `exporter is not listening on lease ${leaseName}`
    : "no router available";
  throw new GrpcError(Code.UNAVAILABLE, why);
}

interface Grant {
  readonly lease: Lease;
  readonly exporter: Exporter;
}

/** `jmp` does not retry a refusal, so one is made only on a live read. */
async function check(lab: Lab, client: Client, name: string, signal: AbortSignal): Promise<Grant> {
  const exporterOf = (lease: Lease | undefined): string => lease?.status?.exporterRef?.name ?? "";
  const cached = lab.leases.get(name);
  const first = judge(client, name, cached, lab.exporters.get(exporterOf(cached)));
  if (!(first instanceof GrpcError)) return first;
  const lease = await lab.leases.refresh(name, signal);
  const second = judge(client, name, lease, await lab.exporters.refresh(exporterOf(lease), signal));
  if (second instanceof GrpcError) throw second;
  return second;
}

function judge(
  client: Client,
  name: string,
  lease: Lease | undefined,
  exporter: Exporter | undefined,
): Grant | GrpcError {
  if (!lease) return leaseNotFound(name, Code.UNKNOWN);
  if (holderOf(lease) !== client.metadata.name) {
    return new GrpcError(Code.UNKNOWN, "permission denied");
  }
  if (!exporter || !isRunning(lease) || lease.spec?.release) {
    return new GrpcError(Code.UNKNOWN, "lease not active");
  }
  const broken = BROKEN[exporter.status?.exporterStatus ?? ""];
  return broken ? new GrpcError(Code.FAILED_PRECONDITION, broken) : { lease, exporter };
}

/** Undefined while every configured router is down or draining. */
function invite(
  { lab, settings, peers, identity }: Deps,
  lease: Lease,
  exporter: Exporter,
): Invitation | undefined {
  const { routers } = settings.current;
  const endpoint = routers.length === 0
    ? identity.endpoint
    : chooseRouter(routers, peers.all, exporter.metadata.labels);
  const ticket = {
    stream: crypto.randomUUID(),
    namespace: lab.namespace,
    lease: lease.metadata.name,
    leaseUid: lease.metadata.uid,
    holder: holderOf(lease),
    issuedAt: lab.clock.now(),
  };
  return endpoint === undefined ? undefined : { ticket, endpoint };
}
