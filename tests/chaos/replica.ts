import type { Clock } from "../../lib/base/clock.ts";
import { NEVER } from "../../lib/base/signal.ts";
import type { Channel } from "../../lib/grpc/client.ts";
import { lines } from "../../lib/kube/lines.ts";
import type { KubeRequest, Transport } from "../../lib/kube/transport.ts";
import { freePort, LOOPBACK } from "../../lib/local/ports.ts";
import { open } from "../support/actors.ts";
import { Faults, isWatch, type Match } from "../support/faults.ts";
import { type OperatorSetup, type RunningOperator, startOperator } from "../support/operator.ts";
import type { Timeline } from "./timeline.ts";

export interface Surroundings {
  readonly time: Timeline;
  /** The way to the API server. All replicas share it, to spare handshakes. */
  readonly transport: Transport;
  /** Called before any fault can strike the request. */
  asking(replica: Replica, request: KubeRequest): void;
  /** Called when the API server has answered it. */
  answered(replica: Replica, request: KubeRequest, status: number): void;
}

/** One operator inside this process, with a clock and a transport that can be made to fail. */
export class Replica {
  readonly faults = new Faults();
  readonly endpoint = `${LOOPBACK}:${freePort()}`;
  state: "starting" | "running" | "paused" | "dead" = "starting";
  /** How far its wall clock is off, and how often it was read while it was. */
  skew = 0;
  skewedReadings = 0;
  /** How many faults are keeping events from it. */
  blindfolds = 0;
  readonly #silenced = new WeakSet<KubeRequest>();
  #mostWatches = 0;
  #awake = Promise.resolve();
  #operator: Promise<RunningOperator> | undefined;
  #channel: Promise<Channel> | undefined;

  constructor(readonly name: string, readonly around: Surroundings) {}

  async start(setup: OperatorSetup): Promise<void> {
    const faulty = this.faults.wrap((request) => this.#send(request));
    await (this.#operator = startOperator({
      ...setup,
      admin: true,
      args: [`--grpc-bind-address=${this.endpoint}`, "--drain-timeout=0s", ...setup.args ?? []],
      env: { HOSTNAME: this.name, ...setup.env },
      clock: this.#clock(),
      wrapTransport: () => (request) => this.#ask(request, faulty),
    }));
    if (this.state === "starting") this.state = "running";
  }

  /** Whether events reach it as they happen. */
  get sighted(): boolean {
    const open = this.faults.openWatches((request) => !this.#silenced.has(request));
    return this.state === "running" && this.blindfolds === 0 && open >= this.#mostWatches;
  }

  /** One connection carries every actor's calls. */
  channel(): Promise<Channel> {
    return this.#channel ??= this.around.time.hold(open({ endpoint: this.endpoint }));
  }

  silence(match: RegExp): ReturnType<Faults["silenceWatches"]> {
    const marking: Match = (request) =>
      match.test(request.path) && Boolean(this.#silenced.add(request));
    return this.faults.silenceWatches(marking);
  }

  /** Stops its timers, requests and answers. On waking it acts first, and reads the time later. */
  pause(): Disposable {
    const { promise, resolve } = Promise.withResolvers<void>();
    const held = this.faults.holdWatches();
    this.state = "paused";
    this.#awake = promise;
    return {
      [Symbol.dispose]: () => {
        if (this.state === "paused") this.state = "running";
        resolve();
        held.end();
      },
    };
  }

  /** As `kill -9`: neither the API server nor any caller hears from it again. */
  async kill(): Promise<void> {
    this.state = "dead";
    this.faults.cutWatches();
    await this.#channel?.then((channel) => channel[Symbol.asyncDispose](), () => {});
    await (await this.#operator)?.stop();
  }

  #clock(): Clock {
    const { clock } = this.around.time;
    return {
      now: () => {
        if (this.skew !== 0) this.skewedReadings++;
        return clock.now() + this.skew;
      },
      monotonic: () => clock.monotonic(),
      after: (delay, callback) => {
        const fire = (): void => {
          if (this.state === "paused") timer = clock.after(0, lag);
          else callback();
        };
        const lag = (): void => void (timer = clock.after(0, this.state === "paused" ? lag : fire));
        let timer = clock.after(delay, fire);
        return { [Symbol.dispose]: () => timer[Symbol.dispose]() };
      },
    };
  }

  async #ask(request: KubeRequest, faulty: Transport): Promise<Response> {
    request.signal.throwIfAborted();
    if (this.state === "running") this.around.asking(this, request);
    await this.#alive();
    const response = await faulty(request);
    if (isWatch(request)) {
      this.#mostWatches = Math.max(this.#mostWatches, this.faults.openWatches());
    }
    await this.#alive();
    request.signal.throwIfAborted();
    return response;
  }

  async #alive(): Promise<void> {
    await this.#awake;
    if (this.state === "dead") throw new TypeError("the process is dead (injected)");
  }

  async #send(request: KubeRequest): Promise<Response> {
    const { time, transport } = this.around;
    if (isWatch(request)) {
      const response = await time.hold(transport(request));
      if (!response.ok || !response.body) return response;
      return new Response(ReadableStream.from(this.#events(response.body)));
    }
    // A request that has left lands, even if its sender has given up on it.
    const exchange = async (): Promise<Response> => {
      const response = await transport({ ...request, signal: NEVER });
      const text = await response.text();
      this.around.answered(this, request, response.status);
      return new Response(response.ok ? time.restamp(text) : text, { status: response.status });
    };
    return await time.hold(exchange());
  }

  async *#events(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
    const { time } = this.around;
    const encoder = new TextEncoder();
    for await (const line of lines(body)) {
      time.stir();
      yield encoder.encode(`${time.restamp(line)}\n`);
    }
  }
}
