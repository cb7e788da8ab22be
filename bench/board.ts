/** An exporter that is cheap enough to run by the ten thousand. */
import { EventEmitter, once } from "node:events";
import { SECOND } from "../lib/base/clock.ts";
import { NEVER, sleep } from "../lib/base/signal.ts";
import { ControllerService, ExporterStatus } from "../lib/gen/proto/jumpstarter.ts";
import type { Channel, Stub } from "../lib/grpc/client.ts";
import { ignore } from "../lib/grpc/http2.ts";
import { type Account, metadataOf, open } from "../tests/support/actors.ts";

/** Like `jmp run`, it has a connection of its own, and opens a lost Status stream again. */
export class Board implements AsyncDisposable {
  /** Whether it reports Available by itself when a lease ends. */
  tidies = true;
  /** The name of the lease that it has reported ready for, "" when free, else undefined. */
  #lease: string | undefined;
  #channel: Channel | undefined;
  #controller: Stub<typeof ControllerService> | undefined;
  #running: Promise<void> | undefined;
  #stopped = false;
  readonly #events = new EventEmitter().setMaxListeners(0);
  /** How often its stream has ended or failed to open. */
  losses = 0;

  constructor(readonly account: Account) {}

  /** Resolves at the first message of its Status stream. */
  async connect(signal: AbortSignal = NEVER): Promise<void> {
    this.#stopped = false;
    this.#lease = undefined;
    this.#running = this.#run();
    await this.until("", signal);
  }

  async until(lease: string, signal: AbortSignal): Promise<void> {
    while (this.#lease !== lease) {
      await once(this.#events, "lease", signal === NEVER ? {} : { signal });
    }
  }

  async report(status: keyof typeof ExporterStatus): Promise<void> {
    await this.#controller?.reportStatus({ status: ExporterStatus[status] });
  }

  /** Drops the connection without a word. It can connect again. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#stopped = true;
    await this.#channel?.[Symbol.asyncDispose]();
    await this.#running;
  }

  async #run(): Promise<void> {
    while (!this.#stopped) {
      await this.#follow().catch(ignore);
      if (this.#stopped) return;
      this.losses++;
      await sleep(SECOND, NEVER);
    }
  }

  async #follow(): Promise<void> {
    await using channel = this.#channel = await open(this.account);
    if (this.#stopped) return;
    this.#controller = channel.stub(ControllerService, metadataOf(this.account));
    for await (const { leaseName = "" } of this.#controller.status()) {
      if (leaseName) await this.report("LEASE_READY");
      else if (this.#lease && this.tidies) await this.report("AVAILABLE");
      this.#lease = leaseName;
      this.#events.emit("lease");
    }
  }
}
