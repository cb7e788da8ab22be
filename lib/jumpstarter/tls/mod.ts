/** The certificate that a process serves: from files, or else from the lab's own authority. */
import { Broadcast } from "../../base/channel.ts";
import { logger } from "../../base/log.ts";
import type { KeyPair } from "../../base/pki.ts";
import { type Runtime, WorkQueue } from "../../runtime/mod.ts";
import { ExternalCertificate } from "./external.ts";
import { IssuedCertificate } from "./issued.ts";
import { hostOf } from "./pairs.ts";
import { insist } from "./startup.ts";

const log = logger("tls");

export interface Source {
  /** A change in any of these calls for another load. */
  readonly triggers: readonly { subscribe(listener: () => void): Disposable }[];
  load(signal: AbortSignal): Promise<{ pair: KeyPair; authority?: string; wakeAt: number }>;
}

export class ServingCertificate {
  readonly #source: Source;
  readonly #changes = new Broadcast<[KeyPair]>();
  /** Calls back after each change. */
  readonly subscribe = this.#changes.subscribe;
  #current: KeyPair | undefined;
  #authority: string | undefined;

  /** Call it while building. `setting` names the variable that the endpoint came from. */
  constructor(readonly runtime: Runtime, endpoint: string, setting = "GRPC_ROUTER_ENDPOINT") {
    const hosts = [hostOf(endpoint, setting)];
    const [cert, key] = [runtime.env("EXTERNAL_CERT_PEM"), runtime.env("EXTERNAL_KEY_PEM")];
    if (!cert !== !key) log.warn("EXTERNAL_CERT_PEM and EXTERNAL_KEY_PEM count only together");
    // One process may be the router too, under another name.
    const router = runtime.env("GRPC_ROUTER_ENDPOINT");
    this.#source = cert && key
      ? new ExternalCertificate({ cert, key }, hosts, runtime.clock)
      : new IssuedCertificate(runtime, [
        ...hosts,
        ...router ? [hostOf(router, "GRPC_ROUTER_ENDPOINT")] : [],
      ]);
  }

  get current(): KeyPair {
    if (!this.#current) throw new Error("the certificate has not been started");
    return this.#current;
  }

  /** The lab's own authority, in PEM; undefined when the certificate comes from files. */
  get authority(): string | undefined {
    return this.#authority;
  }

  /** Loads or creates the certificate, once the caches are filled. */
  async start(signal: AbortSignal): Promise<void> {
    const load = (): Promise<number> => this.#load(signal);
    await insist("store the serving certificate", load, this.runtime.clock, signal);
  }

  /** Keeps it current until aborted. The last good one stays while a new one cannot be had. */
  async run(signal: AbortSignal): Promise<void> {
    const queue = new WorkQueue("certificate", this.runtime.clock);
    const wake = (): void => queue.add("serving");
    using stack = new DisposableStack();
    for (const trigger of this.#source.triggers) stack.use(trigger.subscribe(wake));
    wake();
    await queue.run((_, signal) => this.#load(signal), signal);
  }

  async #load(signal: AbortSignal): Promise<number> {
    const { pair, authority, wakeAt } = await this.#source.load(signal);
    if (pair.cert === this.#current?.cert) return wakeAt;
    if (this.#current) log.info("serving a new certificate");
    this.#current = pair;
    this.#authority = authority;
    this.#changes.send(pair);
    return wakeAt;
  }
}
