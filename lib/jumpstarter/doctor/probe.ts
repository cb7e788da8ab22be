/** Connects to an endpoint as `jmp` would. It sends no credential. */
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { isIP } from "node:net";
import tls from "node:tls";
import { SECOND } from "../../base/clock.ts";
import { messageOf } from "../../base/errors.ts";
import { Scope } from "../../base/signal.ts";
import { Health, ServingStatus } from "../../gen/proto/health.ts";
import { RouterService } from "../../gen/proto/jumpstarter.ts";
import { type Channel, connect } from "../../grpc/client.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import type { Advert } from "../replicas/beacon.ts";
import { hostOf } from "../tls/pairs.ts";
import { CA_CONFIG_MAP } from "../tls/published.ts";
import { judgeCertificate } from "./certificates.ts";
import { error, type Finding, ok, warning } from "./findings.ts";

export const PATIENCE = 10 * SECOND;

export interface Target {
  readonly role: Advert["role"];
  readonly endpoint: string;
  /** The published authority. Empty means the system's roots. */
  readonly ca: string;
}

export async function probe(target: Target, now: number, signal: AbortSignal): Promise<Finding[]> {
  const { role, endpoint } = target;
  let host: string, certificate: X509Certificate;
  try {
    host = hostOf(endpoint, `The ${role}'s endpoint`);
  } catch (cause) {
    return [error("BadEndpoint", messageOf(cause), "Write it with no scheme and no path.")];
  }
  // As in gRPC, an endpoint without a port means 443.
  const port = Number(/:(\d+)$/.exec(endpoint)?.[1] ?? 443);
  try {
    certificate = await fetchCertificate(host, port, signal);
  } catch (cause) {
    return [error(
      "Unreachable",
      `Cannot open a TLS connection to the ${role} at ${endpoint}: ${messageOf(cause)}`,
      "Check that it runs, and the DNS name, Service and load balancer that lead to it.",
    )];
  }
  const address = `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
  const findings = judgeCertificate(certificate, endpoint, host, now);
  const unserved = await checkService({ ...target, endpoint: address }, signal);
  if (unserved) return [...findings, unserved];
  // Verification would fail for the reason that is already given.
  if (findings.some(({ level }) => level === "error")) return findings;
  const untrusted = await checkTrust({ ...target, endpoint: address }, signal);
  const served = ok("Serving", `The ${role} at ${endpoint} answers over verified TLS.`);
  return [...findings, untrusted ?? served];
}

async function fetchCertificate(
  host: string,
  port: number,
  signal: AbortSignal,
): Promise<X509Certificate> {
  using scope = new Scope(signal, PATIENCE);
  const servername = isIP(host) ? undefined : host;
  const socket = tls.connect({ host, port, servername, rejectUnauthorized: false });
  try {
    await once(socket.on("error", () => {}), "secureConnect", { signal: scope.signal });
    return new X509Certificate(socket.getPeerCertificate().raw);
  } catch (cause) {
    throw scope.signal.reason ?? cause;
  } finally {
    socket.destroy();
  }
}

async function checkService(
  { role, endpoint }: Target,
  parent: AbortSignal,
): Promise<Finding | undefined> {
  using scope = new Scope(parent, PATIENCE);
  const { signal } = scope;
  try {
    await using channel = await connect({ endpoint, insecure: true, signal });
    await GREETINGS[role](channel, signal);
  } catch (cause) {
    return error(
      "NotServing",
      `Something answers at ${endpoint}, but not as a ${role}: ${messageOf(cause)}`,
      "Pass TLS through to its gRPC port, or use a proxy that speaks HTTP/2 on both sides.",
    );
  }
}

const GREETINGS = {
  async controller(channel: Channel, signal: AbortSignal): Promise<void> {
    const { status } = await channel.stub(Health).check({}, { signal });
    if (status !== ServingStatus.SERVING) throw new Error("its health check fails");
  },
  /** The Go router has no health service, but any router refuses a stream without a token. */
  async router(channel: Channel, signal: AbortSignal): Promise<void> {
    try {
      await channel.stub(RouterService).stream({ signal }).next();
    } catch (cause) {
      if (cause instanceof GrpcError && cause.code === Code.UNAUTHENTICATED) return;
      throw cause;
    }
    throw new Error("it asks for no token");
  },
};

async function checkTrust(
  { endpoint, ca }: Target,
  signal: AbortSignal,
): Promise<Finding | undefined> {
  using scope = new Scope(signal, PATIENCE);
  try {
    await using _ = await connect({ endpoint, ca: ca || undefined, signal: scope.signal });
  } catch {
    const fix = `Put its authority under ca.crt in ConfigMap ${CA_CONFIG_MAP}.`;
    const subject = `The certificate at ${endpoint}`;
    return ca
      ? error("Untrusted", `${subject} is not from the authority that new configs get.`, fix)
      : warning("NoAuthority", `${subject} is not publicly trusted, so users go insecure.`, fix);
  }
}
