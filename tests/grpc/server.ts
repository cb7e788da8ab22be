/** Small servers in the test's own process. */
import { registry } from "../../lib/base/metrics.ts";
import { createAuthority, issueCertificate, type KeyPair } from "../../lib/base/pki.ts";
import { ControllerService } from "../../lib/gen/proto/jumpstarter.ts";
import { type Channel, connect, type Stub } from "../../lib/grpc/client.ts";
import {
  type GrpcOptions,
  type GrpcServer,
  type Handlers,
  implement,
  serveGrpc,
} from "../../lib/grpc/mod.ts";
import type { Target } from "./peers.ts";

export async function newIdentity(): Promise<{ ca: string; certificate: KeyPair }> {
  const authority = await createAuthority("test authority");
  const names = ["127.0.0.1", "localhost"];
  const certificate = await issueCertificate(authority, { usage: "server", names });
  return { ca: authority.cert, certificate };
}

const { ca, certificate } = await newIdentity();

export type TestServer = GrpcServer & Target;

export async function startServer(options: Partial<GrpcOptions> = {}): Promise<TestServer> {
  const server = await serveGrpc({
    address: { hostname: "127.0.0.1", port: 0 },
    setting: "--grpc-bind-address",
    certificate,
    services: [],
    ...options,
  });
  return { ...server, endpoint: `127.0.0.1:${server.port}`, ca };
}

export interface Served extends TestServer {
  readonly channel: Channel;
  readonly stub: Stub<typeof ControllerService>;
}

/** A server with these handlers and a client of it. By default, Dial echoes the lease's name. */
export async function serveController(
  handlers: Handlers<typeof ControllerService> = {},
  options: Partial<GrpcOptions> = {},
): Promise<Served> {
  const service = implement(ControllerService, {
    dial: ({ leaseName }) => ({ routerToken: leaseName }),
    ...handlers,
  });
  const server = await startServer({ services: [service], ...options });
  const channel = await connect(server);
  return { ...server, channel, stub: channel.stub(ControllerService) };
}

/** The sum of this process's samples that have these labels. */
export async function metric(name: string, labels: Record<string, string> = {}): Promise<number> {
  const { values = [] } = await registry.getSingleMetric(name)?.get() ?? {};
  return values
    .filter((sample) => Object.entries(labels).every(([key, text]) => sample.labels[key] === text))
    .reduce((sum, { value }) => sum + value, 0);
}
