import { type Clock, SECOND } from "../../base/clock.ts";
import { counter } from "../../base/metrics.ts";
import { onAbort } from "../../base/signal.ts";
import type { Client, Exporter } from "../../gen/jumpstarter.ts";
import { type Call, Code, GrpcError } from "../../grpc/mod.ts";
import type { Caller, Identity } from "../auth/mod.ts";
import type { Settings } from "../config/mod.ts";
import type { Lab } from "../lab.ts";

const throttled = counter(
  "rollcall_throttled_calls_total",
  "Calls refused because one identity was over a limit.",
  "limit",
);

/** One identity's use of this replica. */
interface Account {
  tokens: number;
  at: number;
  open: number;
}

/** A long call, from its admission to its end. */
export interface Stay extends Disposable {
  /** Aborts when the caller leaves, the server drains, or the identity is revoked. */
  readonly signal: AbortSignal;
  /** Throws if the identity was revoked. Otherwise the stream ends with OK, which costs no retry. */
  finish(): void;
}

/** Authenticates each call, and keeps one runaway caller from starving the rest. */
export class Door {
  readonly #accounts = new Map<string, Account>();
  readonly #clock: Clock;

  constructor(lab: Lab, readonly identity: Identity, readonly settings: Settings) {
    this.#clock = lab.clock;
    const forget = (after: unknown, before: Client | Exporter | undefined): void => {
      if (!after && before) this.#accounts.delete(before.metadata.uid);
    };
    lab.clients.subscribe(forget);
    lab.exporters.subscribe(forget);
  }

  async client(call: Caller): Promise<Client> {
    return this.#charge(await this.identity.client(call));
  }

  async exporter(call: Caller): Promise<Exporter> {
    return this.#charge(await this.identity.exporter(call));
  }

  async either(call: Caller): Promise<Client | Exporter> {
    return this.#charge(await this.identity.either(call));
  }

  stay(who: Client | Exporter, call: Caller & Pick<Call, "draining">): Stay {
    const account = this.#account(who);
    const { streams } = this.settings.current.limits;
    if (account.open >= streams) {
      throttled.inc({ limit: "streams" });
      throw new GrpcError(
        Code.RESOURCE_EXHAUSTED,
        `one identity may have ${streams} calls waiting`,
      );
    }
    account.open++;
    const standing = this.identity.standing(call);
    const draining = onAbort(call.draining, () => standing.abort());
    return {
      signal: standing.signal,
      finish() {
        if (standing.signal.reason instanceof GrpcError) throw standing.signal.reason;
      },
      [Symbol.dispose]() {
        account.open--;
        draining[Symbol.dispose]();
        standing[Symbol.dispose]();
      },
    };
  }

  /** Too fast is UNAVAILABLE: any other code makes an exporter drop its report for good. */
  #charge<T extends Client | Exporter>(who: T): T {
    const { callsPerSecond, burst } = this.settings.current.limits;
    const account = this.#account(who);
    const now = this.#clock.monotonic();
    account.tokens = Math.min(burst, account.tokens + (now - account.at) / SECOND * callsPerSecond);
    account.at = now;
    if (account.tokens < 1) {
      throttled.inc({ limit: "rate" });
      throw new GrpcError(
        Code.UNAVAILABLE,
        `too many calls; the limit is ${callsPerSecond} a second`,
      );
    }
    account.tokens--;
    return who;
  }

  #account({ metadata: { uid } }: Client | Exporter): Account {
    const account = this.#accounts.get(uid) ?? { tokens: Infinity, at: 0, open: 0 };
    this.#accounts.set(uid, account);
    return account;
  }
}
