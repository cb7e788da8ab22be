import { type Clock, HOUR, SECOND } from "../base/clock.ts";
import { UserError } from "../base/errors.ts";
import { logger } from "../base/log.ts";
import { gauge } from "../base/metrics.ts";
import { NEVER, Scope, sleep } from "../base/signal.ts";
import { type Task, TaskGroup } from "../base/tasks.ts";
import { formatMicroTime } from "../base/time.ts";
import type { CoordinationLease } from "../gen/builtin.ts";
import type { Api } from "../kube/api.ts";
import { isConflict, isForbidden, isNotFound } from "../kube/errors.ts";

const log = logger("leader");
const leading = gauge("rollcall_leader", "1 while this replica holds the lock.", "lock");

/** Others wait this long for a silent holder, which gives up a little sooner. */
const TERM = 8 * SECOND;
const GIVE_UP = 7 * SECOND;
const RENEW_EVERY = 2 * SECOND;
const LOOK_EVERY = 700;
const LONGEST_PAUSE = HOUR;

/** A leader lock, in the form that client-go uses. It saves work; safety never rests on it. */
export class Election {
  /** The lock as last read, and when it last changed by our own clock: theirs may differ. */
  #seen: { lock: CoordinationLease; at: number } | undefined;
  #displaced = -Infinity;

  constructor(
    readonly api: Api<CoordinationLease>,
    readonly name: string,
    readonly identity: string,
    readonly clock: Clock,
  ) {}

  /** Whether the lock was lately taken from a holder that may be only paused, and act again. */
  get contested(): boolean {
    return this.clock.monotonic() - this.#displaced < LONGEST_PAUSE;
  }

  /** Runs the work whenever this replica leads. Losing the lock aborts it, to start again later. */
  async lead(work: Task, signal: AbortSignal): Promise<void> {
    const lock = this.name;
    let leads = false;
    using _metric = leading.from(() => [[{ lock }, Number(leads)]]);
    try {
      while (true) {
        const since = await this.#acquire(signal);
        if (since === undefined) return;
        log.info("leading", { lock });
        leads = true;
        await using term = new TaskGroup(signal);
        term.spawn(work);
        await this.#hold(since, term.signal);
        leads = false;
        if (!term.signal.aborted) log.warn("lost the leader lock", { lock });
      }
    } finally {
      await this.#release();
    }
  }

  /** Answers when the winning attempt began, since others count from before its answer came. */
  async #acquire(signal: AbortSignal): Promise<number | undefined> {
    for (let failing = false; !signal.aborted; await sleep(LOOK_EVERY, signal, this.clock)) {
      try {
        using attempt = new Scope(signal, GIVE_UP, this.clock);
        const started = this.clock.monotonic();
        if (await this.#take(attempt.signal)) return started;
        failing = false;
      } catch (error) {
        if (!this.#seen && (isForbidden(error) || isNotFound(error))) throw this.#refused(error);
        if (signal.aborted || isConflict(error) || failing) continue;
        log.warn("cannot take the leader lock", { lock: this.name, error });
        failing = true;
      }
    }
  }

  /** Renews until aborted, displaced, or out of touch for too long. */
  async #hold(renewed: number, signal: AbortSignal): Promise<void> {
    for (let pause = RENEW_EVERY;;) {
      await sleep(Math.min(pause, renewed + GIVE_UP - this.clock.monotonic()), signal, this.clock);
      const started = this.clock.monotonic();
      if (signal.aborted || started - renewed >= GIVE_UP) return;
      using attempt = new Scope(signal, renewed + GIVE_UP - started, this.clock);
      const held = await this.#renew(attempt.signal)
        .catch(() => this.#take(attempt.signal))
        .catch(() => undefined);
      if (held === false) return;
      if (held) renewed = started;
      pause = held ? RENEW_EVERY : LOOK_EVERY;
    }
  }

  async #take(signal: AbortSignal): Promise<boolean> {
    const lock = await this.api.find(this.name, signal);
    const { holderIdentity, leaseDurationSeconds = 0, leaseTransitions = 0 } = lock?.spec ?? {};
    const spec = { ...this.#term(), acquireTime: formatMicroTime(this.clock.now()) };
    if (!lock) {
      this.#note(await this.api.create({ metadata: { name: this.name }, spec }, signal));
      return true;
    }
    const quiet = this.clock.monotonic() - this.#note(lock);
    if (holderIdentity === this.identity) return this.#renew(signal);
    if (holderIdentity && quiet < leaseDurationSeconds * SECOND) return false;
    if (holderIdentity) this.#displaced = this.clock.monotonic();
    await this.#write({ ...spec, leaseTransitions: leaseTransitions + 1 }, signal);
    return true;
  }

  async #renew(signal: AbortSignal): Promise<boolean> {
    await this.#write(this.#term(), signal);
    return true;
  }

  async #release(): Promise<void> {
    using attempt = new Scope(NEVER, 2 * SECOND, this.clock);
    try {
      // A write that was cut short by the stop may have landed.
      const lock = await this.api.find(this.name, attempt.signal);
      if (lock?.spec?.holderIdentity !== this.identity) return;
      this.#note(lock);
      await this.#write({ holderIdentity: "", leaseDurationSeconds: 1 }, attempt.signal);
    } catch (error) {
      log.debug("cannot release the leader lock; it will run out", { lock: this.name, error });
    }
  }

  #term(): NonNullable<CoordinationLease["spec"]> {
    const renewTime = formatMicroTime(this.clock.now());
    return { holderIdentity: this.identity, leaseDurationSeconds: TERM / SECOND, renewTime };
  }

  async #write(spec: CoordinationLease["spec"], signal: AbortSignal): Promise<void> {
    const metadata = { resourceVersion: this.#seen?.lock.metadata.resourceVersion };
    this.#note(await this.api.patch(this.name, { metadata, spec }, signal));
  }

  /** Answers when the lock last changed. */
  #note(lock: CoordinationLease): number {
    const seen = this.#seen;
    const same = seen?.lock.metadata.resourceVersion === lock.metadata.resourceVersion;
    this.#seen = seen && same ? seen : { lock, at: this.clock.monotonic() };
    return this.#seen.at;
  }

  #refused(error: unknown): UserError {
    const { namespace } = this.api;
    return new UserError(
      isNotFound(error)
        ? `Namespace ${namespace} does not exist; create it, or choose another with --namespace.`
        : `This account may not hold the leader lock in namespace ${namespace}; grant it get, ` +
          "create and patch on leases.coordination.k8s.io, as the Helm chart's roles do.",
    );
  }
}
