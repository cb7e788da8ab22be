import { type Clock, SECOND } from "../base/clock.ts";
import { logger } from "../base/log.ts";
import { causeOf } from "./failure.ts";

const log = logger("hyperfleet");

const RETRY = 30 * SECOND;
const REMEMBERED = 16;

export interface Answer {
  readonly jwksUri: string;
  /** Whether the latest request failed, so that this is an earlier answer. */
  readonly stale: boolean;
  /** When to ask again. */
  readonly dueAt: number;
}

/** The last good answer of each issuer, so that an outage holds up nothing else. */
export class Issuers {
  readonly #answers = new Map<string, Answer>();

  constructor(
    readonly discover: (issuer: string, signal: AbortSignal) => Promise<string>,
    readonly interval: number,
    readonly clock: Clock,
  ) {}

  /** Never waits. */
  known(issuer: string): Answer | undefined {
    return this.#answers.get(issuer);
  }

  /** Asks the issuer. If that fails, the fallback stands as stale; without one, it throws. */
  async ask(issuer: string, fallback: string | undefined, signal: AbortSignal): Promise<Answer> {
    try {
      return this.#keep(issuer, await this.discover(issuer, signal), false);
    } catch (error) {
      if (fallback === undefined || signal.aborted) throw error;
      if (!this.known(issuer)?.stale) {
        log.warn("discovery failed; using its last good answer", causeOf(error));
      }
      return this.#keep(issuer, fallback, true);
    }
  }

  #keep(issuer: string, jwksUri: string, stale: boolean): Answer {
    const dueAt = this.clock.now() + (stale ? Math.min(RETRY, this.interval) : this.interval);
    const answer = { jwksUri, stale, dueAt };
    this.#answers.delete(issuer);
    this.#answers.set(issuer, answer);
    const [oldest = ""] = this.#answers.keys();
    if (this.#answers.size > REMEMBERED) this.#answers.delete(oldest);
    return answer;
  }
}
