/** The scheduler's loop: decide on every change, and start each step that nothing else is in the way of. */
import { setImmediate } from "node:timers/promises";
import { Bell } from "../../base/channel.ts";
import { SECOND } from "../../base/clock.ts";
import { histogram, REQUEST_BUCKETS } from "../../base/metrics.ts";
import { Pace } from "../../base/pace.ts";
import { sleep } from "../../base/signal.ts";
import { TaskGroup } from "../../base/tasks.ts";
import { formatTime } from "../../base/time.ts";
import type { Exporter, Lease } from "../../gen/jumpstarter.ts";
import type { Resource } from "../../gen/resource.ts";
import { isConflict, isNotFound } from "../../kube/errors.ts";
import { type StatusUpdate, updated } from "../../runtime/conditions.ts";
import { retryDelay } from "../../runtime/queue.ts";
import type { Topic } from "../changes.ts";
import { isSingleUse } from "../model/exporter.ts";
import { schedule } from "../model/scheduler/schedule.ts";
import type { Step } from "../model/scheduler/steps.ts";
import type { Presence } from "../replicas/presence.ts";
import type { LabView } from "../view.ts";
import { Performer } from "./performer.ts";

const decisions = histogram(
  "rollcall_schedule_duration_seconds",
  "How long one scheduling decision takes.",
  [0.0005, 0.001, 0.0025, ...REQUEST_BUCKETS.slice(0, 8)],
);

/** How many steps may be under way. Chores have a lane of their own, so no grant waits for them. */
const LANES = { urgent: 32, chore: 8 };
const CHORES: readonly Step["do"][] = ["explain", "refuse", "patch"];

/** A decision reads the whole lab, so a large and busy one would leave no time for its calls. */
const SHARE = 1 / 4;
const BURST = 100;

export async function runScheduler(
  view: LabView,
  presence: Presence,
  signal: AbortSignal,
): Promise<void> {
  const { clock } = view.lab;
  const bell = new Bell();
  const pace = new Pace(SHARE, BURST);
  await using tasks = new TaskGroup(signal);
  const steps = new StepsUnderWay(view, new Performer(view, presence), tasks, bell.ring);
  // A decision follows each step anyway. One in the middle would only keep its next write waiting.
  using _changes = view.subscribe((subject) => steps.isWriting(subject) || bell.ring());
  while (!signal.aborted) {
    const began = clock.monotonic();
    const stop = decisions.startTimer();
    const snapshot = view.snapshot();
    const exporters = snapshot.exporters.map((exporter) => steps.assume(exporter));
    const { plan } = schedule({ ...snapshot, exporters }, clock.now());
    stop();
    const next = pace.worked(began, clock.monotonic());
    steps.startAll(plan.steps);
    using _deadline = clock.after(plan.wakeAt - clock.now(), bell.ring);
    await bell.wait(signal);
    // Changes that arrived together are decided together.
    const rest = next - clock.monotonic();
    await (rest > 0 ? sleep(rest, signal, clock) : setImmediate());
  }
}

/** Keeps two steps off one object, and lets a failing object wait without holding up the rest. */
class StepsUnderWay {
  readonly #busy = new Map<Topic | undefined, "writing" | "resting">();
  readonly #failures = new WeakMap<Resource, number>();
  readonly #assumed = new Map<string, Exporter>();
  readonly #room = { ...LANES };

  constructor(
    readonly view: LabView,
    readonly performer: Performer,
    readonly tasks: TaskGroup,
    readonly replan: () => void,
  ) {}

  /** The exporter as the next decision should take it, for as long as it has not changed. */
  assume(exporter: Exporter): Exporter {
    const { name, resourceVersion } = exporter.metadata;
    const assumed = this.#assumed.get(name);
    if (assumed?.metadata.resourceVersion === resourceVersion) return assumed;
    if (assumed) this.#assumed.delete(name);
    return exporter;
  }

  isWriting(subject: Topic | undefined): boolean {
    return this.#busy.get(subject) === "writing";
  }

  startAll(steps: readonly Step[]): void {
    let granting = false;
    for (const step of steps) {
      // A new wording can wait for the decision after a grant. A first answer cannot.
      if (granting && step.do === "explain" && isAnswered(step.lease)) continue;
      if (this.#start(step) && step.do === "grant") granting = true;
    }
  }

  #start(step: Step): boolean {
    const lane = CHORES.includes(step.do) ? "chore" : "urgent";
    if (this.#room[lane] === 0) return false;
    const keys: Topic[] = [];
    if ("lease" in step) keys.push(`lease/${step.lease.metadata.name}`);
    if ("exporter" in step) keys.push(`exporter/${step.exporter.metadata.name}`);
    if (keys.some((key) => this.#busy.has(key))) return false;
    for (const key of keys) this.#busy.set(key, "writing");
    this.#room[lane]--;
    this.tasks.spawn(async (signal) => {
      const pause = await this.#attempt(step, keys.join(" "), signal);
      this.#room[lane]++;
      if (pause > 0) {
        for (const key of keys) this.#busy.set(key, "resting");
        this.replan();
        await sleep(pause, signal, this.view.lab.clock);
      }
      for (const key of keys) this.#busy.delete(key);
      this.replan();
    });
    return true;
  }

  /** Answers how long the step's objects should rest. */
  async #attempt(step: Step, key: string, signal: AbortSignal): Promise<number> {
    const now = this.view.lab.clock.now();
    const assume = (update: StatusUpdate<Exporter> | undefined): void => {
      if (step.do !== "grant" || !update) return;
      this.#assumed.set(step.exporter.metadata.name, updated(step.exporter, update, now));
    };
    try {
      // It counts as claimed from the moment that is decided, so that caps and bookings hold.
      if (step.do === "grant") assume(step.claim);
      await this.performer.perform(step, signal);
      return 0;
    } catch (error) {
      signal.throwIfAborted();
      // It goes to the back, as if just used, so that one bad board cannot hold a lease up.
      const shunned = step.do === "grant" && !isSingleUse(step.exporter);
      assume(shunned ? { fields: { lastLeaseEnded: formatTime(now + SECOND) } } : {});
      // The cache has learned what happened, so the next decision is a different one.
      if ((isNotFound(error) || isConflict(error)) && this.#isOutdated(step)) return 0;
      const subject = "lease" in step ? step.lease : step.exporter;
      const failures = (this.#failures.get(subject) ?? 0) + 1;
      this.#failures.set(subject, failures);
      return retryDelay("scheduler", key, error, failures);
    }
  }

  #isOutdated(step: Step): boolean {
    const { leases, exporters } = this.view.lab;
    const hasMoved = (cached: Resource | undefined, { metadata }: Resource): boolean =>
      cached?.metadata.resourceVersion !== metadata.resourceVersion;
    return ("lease" in step && hasMoved(leases.get(step.lease.metadata.name), step.lease)) ||
      ("exporter" in step && hasMoved(exporters.get(step.exporter.metadata.name), step.exporter));
  }
}

function isAnswered({ metadata, status }: Lease): boolean {
  return status?.observedGeneration === metadata.generation;
}
