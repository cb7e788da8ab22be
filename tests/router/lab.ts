/** A router on a real server, with a gate and a clock that the test controls. */
import {
  RouterService,
  type StreamRequest,
  type StreamResponse,
} from "../../lib/gen/proto/jumpstarter.ts";
import { type Channel, type ClientCall, connect } from "../../lib/grpc/client.ts";
import { Router, type RouterOptions } from "../../lib/jumpstarter/router/router.ts";
import { signTicket, type Ticket } from "../../lib/jumpstarter/router/tokens.ts";
import { startServer, type TestServer } from "../grpc/server.ts";
import { TestClock } from "../support/clock.ts";

export const KEY = new TextEncoder().encode("a key for tests");

export function aTicket(fields: Partial<Ticket> = {}): Ticket {
  const lease = { namespace: "lab", lease: "nightly", leaseUid: "uid-1", holder: "ci" };
  return { stream: crypto.randomUUID(), issuedAt: Date.now(), ...lease, ...fields };
}

export type End = ClientCall<StreamRequest, StreamResponse> & { readonly channel: Channel };

export interface RouterLab extends TestServer {
  readonly router: Router;
  readonly clock: TestClock;
  /** What the gate was asked, in order. Aborting `access` ends a tunnel's access. */
  readonly admitted: { ticket: Ticket; watch: AbortSignal; access: AbortController }[];
  token(fields?: Partial<Ticket>): Promise<string>;
  /** One side of a tunnel, on a connection of its own. */
  open(token: string): Promise<End>;
}

export async function routerLab(options: Partial<RouterOptions> = {}): Promise<RouterLab> {
  const clock = new TestClock({ frozen: true });
  const admitted: RouterLab["admitted"] = [];
  const admit = (ticket: Ticket, watch: AbortSignal): Promise<AbortSignal> => {
    const access = new AbortController();
    admitted.push({ ticket, watch, access });
    return Promise.resolve(access.signal);
  };
  const router = new Router({ key: () => KEY, gate: { admit }, clock, ...options });
  const server = await startServer({ services: [router.service] });
  return {
    ...{ ...server, router, clock, admitted },
    token: (fields) => signTicket(KEY, aTicket({ issuedAt: clock.now(), ...fields })),
    async open(token) {
      const channel = await connect(server);
      const call = channel.stub(RouterService, { authorization: `Bearer ${token}` }).stream();
      return Object.assign(call, { channel });
    },
  };
}
