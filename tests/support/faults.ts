/** Faults between rollcall and a real API server. Pass `faults.wrap` wherever a transport is made. */
import { NEVER, onAbort, sleep } from "../../lib/base/signal.ts";
import { lines } from "../../lib/kube/lines.ts";
import type { KubeRequest, Transport } from "../../lib/kube/transport.ts";

/** Picks requests. A pattern is tried on `METHOD /path?query`. */
export type Match = RegExp | ((request: KubeRequest) => boolean);

export interface Seen extends KubeRequest {
  /** By `performance.now()`. */
  readonly at: number;
  /** Undefined until an answer has come. */
  status?: number;
}

/** A fault stands until it is disposed, or has struck `times` requests. */
export interface Fault extends Disposable {
  /** How many requests it has struck; for a fault of watches, how many events. */
  readonly hits: number;
  end(): void;
}

export interface Limit {
  readonly times?: number;
}

export const anything = (): boolean => true;
export const isWrite = ({ method }: KubeRequest): boolean => method !== "GET";
export const isWatch = ({ path }: KubeRequest): boolean => /[?&]watch=true/.test(path);

/** Leader locks and replicas' heartbeats are renewed even when nothing happens. */
const HEARTBEAT = /^\w+ \/apis\/coordination\.k8s\.io\//;

const REASONS: Readonly<Record<number, string>> = {
  401: "Unauthorized",
  403: "Forbidden",
  404: "NotFound",
  409: "Conflict",
  410: "Expired",
  429: "TooManyRequests",
  503: "ServiceUnavailable",
};

function picks(match: Match, request: KubeRequest): boolean {
  return match instanceof RegExp ? match.test(`${request.method} ${request.path}`) : match(request);
}

function statusOf(code: number): object {
  const reason = REASONS[code] ?? "InternalError";
  return { kind: "Status", status: "Failure", code, reason, message: `injected ${code}` };
}

class Rule<Action> implements Fault {
  hits = 0;
  readonly #ended = new AbortController();

  constructor(readonly match: Match, readonly action: Action, readonly times = Infinity) {}

  get ended(): AbortSignal {
    return this.#ended.signal;
  }

  strikes(request: KubeRequest): boolean {
    const strikes = !this.ended.aborted && this.hits < this.times && picks(this.match, request);
    if (strikes) this.hits++;
    return strikes;
  }

  end(): void {
    this.#ended.abort();
  }

  [Symbol.dispose](): void {
    this.end();
  }
}

type Interceptor = (request: KubeRequest, next: Transport, ended: AbortSignal) => Promise<Response>;

/** Holds up one event of a watch. `arrived` is by `performance.now()`. */
type Gate = (request: KubeRequest, arrived: number, ended: AbortSignal) => Promise<void>;

/** Resolves when `until` aborts, and throws as `fetch` does if the request is given up first. */
async function wait(request: KubeRequest, until: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  using _request = onAbort(request.signal, resolve);
  using _until = onAbort(until, resolve);
  await promise;
  request.signal.throwIfAborted();
}

/** Records requests and injects faults, which can be switched on and off while a test runs. */
export class Faults {
  readonly #seen: Seen[] = [];
  readonly #interceptors: Rule<Interceptor>[] = [];
  readonly #gates: Rule<Gate>[] = [];
  readonly #watches = new Map<ReadableStreamDefaultController<Uint8Array>, KubeRequest>();

  readonly wrap = (transport: Transport): Transport => async (request) => {
    const seen: Seen = { ...request, at: performance.now() };
    this.#seen.push(seen);
    const rule = this.#interceptors.find((rule) => rule.strikes(request));
    const response = await (rule?.action(request, transport, rule.ended) ?? transport(request));
    seen.status = response.status;
    if (!isWatch(request) || !response.ok || !response.body) return response;
    return new Response(this.#relay(request, response.body), response);
  };

  requests(match: Match = anything): Seen[] {
    return this.#seen.filter((request) => picks(match, request));
  }

  /** `METHOD /path` of each write, leaving out those to coordination Leases. */
  writes(match: Match = anything): string[] {
    return this.requests(match)
      .filter((request) => isWrite(request) && !picks(HEARTBEAT, request))
      .map(({ method, path }) => `${method} ${path.split("?")[0]}`);
  }

  /** Forgets the requests so far. */
  forget(): void {
    this.#seen.length = 0;
  }

  /** Any other fault. Of several that pick a request, the oldest strikes. */
  intercept(match: Match, interceptor: Interceptor, { times }: Limit = {}): Fault {
    const rule = new Rule(match, interceptor, times);
    this.#interceptors.push(rule);
    return rule;
  }

  /** Answers in the API server's place. `retryAfter` is in seconds. */
  answer(match: Match, code: number, options: Limit & { retryAfter?: number } = {}): Fault {
    const headers = new Headers(
      options.retryAfter ? { "retry-after": `${options.retryAfter}` } : {},
    );
    const respond = (): Promise<Response> =>
      Promise.resolve(Response.json(statusOf(code), { status: code, headers }));
    return this.intercept(match, respond, options);
  }

  /** Lets a request land, then breaks the connection before its answer. */
  loseAnswer(match: Match, limit?: Limit): Fault {
    return this.intercept(match, async (request, next) => {
      await (await next(request)).body?.cancel();
      throw new TypeError("connection reset (injected)");
    }, limit);
  }

  /** Keeps requests back until the fault ends, as a paused process would. */
  hold(match: Match, limit?: Limit): Fault {
    return this.intercept(match, async (request, next, ended) => {
      await wait(request, ended);
      return await next(request);
    }, limit);
  }

  /** Breaks open watches and refuses every connection. */
  outage(match: Match = anything): Fault {
    this.cutWatches(match);
    return this.intercept(
      match,
      () => Promise.reject(new TypeError("connection refused (injected)")),
    );
  }

  /** Delivers each event so many milliseconds late, also on watches that are open already. */
  delayWatches(delay: number, match: Match = anything): Fault {
    return this.#gate(match, ({ signal }, arrived) => {
      return sleep(arrived + delay - performance.now(), signal);
    });
  }

  /** Keeps events back, and delivers them when the fault ends. */
  holdWatches(match: Match = anything): Fault {
    return this.#gate(match, (request, _, ended) => wait(request, ended));
  }

  /** The watches open now deliver nothing more and never end, as if their packets were dropped. */
  silenceWatches(match: Match = anything): Fault {
    const open = new Set(this.#watches.values().filter((request) => picks(match, request)));
    return this.#gate((request) => open.has(request), (request) => wait(request, NEVER));
  }

  /** Breaks the watches open now, losing what they held back. Answers how many there were. */
  cutWatches(match: Match = anything): number {
    return this.#endWatches(match, (stream) => {
      stream.error(new TypeError("connection reset (injected)"));
    });
  }

  /** Ends the watches open now with an ERROR event of code 410. Answers how many there were. */
  expireWatches(match: Match = anything): number {
    return this.#endWatches(match, (stream) => {
      stream.enqueue(encodeLine(JSON.stringify({ type: "ERROR", object: statusOf(410) })));
      stream.close();
    });
  }

  openWatches(match: Match = anything): number {
    return [...this.#watches.values()].filter((request) => picks(match, request)).length;
  }

  #gate(match: Match, gate: Gate): Fault {
    const rule = new Rule(match, gate);
    this.#gates.push(rule);
    return rule;
  }

  #endWatches(match: Match, end: (stream: ReadableStreamDefaultController) => void): number {
    const picked = [...this.#watches].filter(([, request]) => picks(match, request));
    for (const [stream] of picked) {
      this.#watches.delete(stream);
      end(stream);
    }
    return picked.length;
  }

  /** Reads at the server's pace, so that delays do not add up, and delivers in order. */
  #relay(request: KubeRequest, body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
    const start = async (stream: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
      this.#watches.set(stream, request);
      let delivered = Promise.resolve();
      const deliver = (step: () => void): void => {
        const arrived = performance.now();
        delivered = delivered.then(async () => {
          for (const gate of this.#gates) {
            if (gate.strikes(request)) await gate.action(request, arrived, gate.ended);
          }
          if (this.#watches.has(stream)) step();
        }).catch(() => {}); // Only an abort gets here, and the listener below reports that.
      };
      using _abort = onAbort(request.signal, () => {
        if (this.#watches.delete(stream)) stream.error(request.signal.reason);
      });
      try {
        for await (const line of lines(body)) deliver(() => stream.enqueue(encodeLine(line)));
        deliver(() => stream.close());
      } catch (error) {
        deliver(() => stream.error(error));
      }
      await delivered;
      this.#watches.delete(stream);
    };
    let opened: ReadableStreamDefaultController<Uint8Array>;
    return new ReadableStream({
      start: (stream) => void start(opened = stream),
      cancel: () => void this.#watches.delete(opened),
    });
  }
}

function encodeLine(line: string): Uint8Array {
  return new TextEncoder().encode(`${line}\n`);
}
