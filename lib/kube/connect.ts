import { type Clock, systemClock } from "../base/clock.ts";
import { messageOf } from "../base/errors.ts";
import { logger } from "../base/log.ts";
import { NEVER, onAbort, Scope, TimeoutError } from "../base/signal.ts";
import { type Certificates, type Credentials, CredentialStore } from "./credentials.ts";
import { fetchPool, isUnusualCertificate, nodePool, type Pool, suitsFetch } from "./http.ts";
import { findProfile, type Whereabouts } from "./kubeconfig.ts";
import type { Header, Profile } from "./profile.ts";
import type { Connection, KubeRequest, Transport } from "./transport.ts";

const log = logger("kube");

export interface ConnectOptions extends Partial<Whereabouts> {
  readonly clock?: Clock;
  /** Cuts short the wait for a credential plugin's first answer. */
  readonly signal?: AbortSignal;
}

/** Finds the cluster and its credentials, or throws a `UserError`. It sends no request. */
export async function connect(options: ConnectOptions = {}): Promise<Connection> {
  const { env = (name) => Deno.env.get(name), clock = systemClock, signal = NEVER } = options;
  const profile = await findProfile({ ...options, env });
  const { server, insecure } = profile;
  if (insecure) log.warn("the API server's certificate is not verified", { server });
  const link = new Link(profile, clock);
  try {
    await link.open(signal);
    return link;
  } catch (error) {
    link[Symbol.dispose]();
    throw error;
  }
}

/** What to do about a failed handshake, by the words of either pool. */
const ADVICE: readonly [complaint: RegExp, advice: string][] = [
  [
    /UnknownIssuer|BadSignature|self.signed|unable to (get|verify)|signature failure/,
    "comes from an unknown authority; put the cluster's CA in certificate-authority",
  ],
  [
    /NotValidForName|not valid for name|does not match certificate's altnames/,
    "is for other names; use one of them in server or tls-server-name",
  ],
  [
    /certificate (has )?expired|not (valid yet|yet valid)/,
    "is out of date; renew it, or correct this machine's clock",
  ],
];

/** A pool, with what it was opened for. */
interface Route {
  readonly pool: Pool;
  readonly certificates: Certificates;
  /** One function for all requests, so that a long-lived signal holds it only once. */
  readonly onAbort: (event: Event) => void;
}

class Link implements Connection {
  readonly server: string;
  readonly namespace: string;
  readonly #life = new Scope(NEVER);
  readonly #profile: Profile;
  readonly #credentials: CredentialStore;
  #usesFetch: boolean;
  #route: Route | undefined;

  constructor(profile: Profile, clock: Clock) {
    this.server = profile.server;
    this.namespace = profile.namespace;
    this.#profile = profile;
    this.#credentials = new CredentialStore(profile, clock, this.#life.signal);
    this.#usesFetch = suitsFetch(profile);
  }

  async open(signal: AbortSignal): Promise<void> {
    await this.#renew(signal);
    this.#routeFor(this.#credentials.current.certificates);
  }

  readonly transport: Transport = async (request) => {
    const credentials = this.#credentials;
    if (credentials.stale) await this.#renew(request.signal);
    const used = credentials.current;
    const response = await this.#send(request, used);
    if (response.status !== 401) return response;
    // A refused request did nothing, so even a write may go again with newer credentials.
    const refusal = new Response(await response.bytes(), response);
    credentials.refused(used);
    if (credentials.stale) await this.#renew(request.signal);
    return credentials.current === used ? refusal : await this.#send(request, credentials.current);
  };

  [Symbol.dispose](): void {
    this.#life[Symbol.dispose]();
    this.#retire(this.#route);
  }

  /** The renewal is shared, so it goes on when one request gives up. */
  async #renew(signal: AbortSignal): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    using _listener = onAbort(signal, () => reject(signal.reason));
    this.#credentials.renew().then(resolve, reject);
    await promise;
  }

  async #send(request: KubeRequest, credentials: Credentials): Promise<Response> {
    const { token, certificates } = credentials;
    const route = this.#routeFor(certificates);
    const usedFetch = this.#usesFetch;
    const headers: Header[] = [
      ["user-agent", "rollcall"],
      ...this.#profile.headers,
      ...Object.entries(request.headers ?? {}),
    ];
    if (token) headers.push(["authorization", `Bearer ${token}`]);
    request.signal.addEventListener("abort", route.onAbort);
    try {
      return await route.pool.send(request, headers);
    } catch (error) {
      if (request.signal.aborted) throw error;
      const complaint = messageOf(error instanceof Error && error.cause || error);
      if (usedFetch && isUnusualCertificate(complaint)) {
        this.#usesFetch = false;
        this.#retire(route);
        return await this.#send(request, credentials);
      }
      this.#credentials.doubt(); // The authority may have been replaced.
      const [, advice] = ADVICE.find(([pattern]) => pattern.test(complaint)) ?? [];
      throw advice ? new Error(`its certificate ${advice}`) : error;
    }
  }

  #routeFor(certificates: Certificates): Route {
    this.#life.signal.throwIfAborted();
    if (this.#route?.certificates === certificates) return this.#route;
    this.#retire(this.#route);
    const route: Route = {
      pool: this.#openPool(certificates),
      certificates,
      // Nothing tells a dead connection from a live one, and its neighbours are likely dead too.
      onAbort: ({ target }) => {
        if ((target as AbortSignal).reason instanceof TimeoutError) this.#retire(route);
      },
    };
    return this.#route = route;
  }

  #openPool(certificates: Certificates): Pool {
    try {
      if (this.#usesFetch) return fetchPool(this.#profile, certificates);
    } catch (error) {
      if (!isUnusualCertificate(messageOf(error))) throw error;
      this.#usesFetch = false;
    }
    return nodePool(this.#profile, certificates);
  }

  #retire(route: Route | undefined): void {
    if (route !== this.#route) return;
    route?.pool.close();
    this.#route = undefined;
  }
}
