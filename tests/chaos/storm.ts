/** Sets off a plan's faults as the replicas write, and counts those that hit. A miss is repeated. */
import { TaskGroup } from "../../lib/base/tasks.ts";
import type { KubeRequest } from "../../lib/kube/transport.ts";
import { anything, type Fault } from "../support/faults.ts";
import { type Fleet, isWork } from "./fleet.ts";
import type { FaultPlan } from "./plan.ts";
import type { Replica } from "./replica.ts";

interface Blow {
  readonly fleet: Fleet;
  readonly plan: FaultPlan;
  readonly replica: Replica;
  /** Resolves when the fault has lasted as long as planned. */
  readonly over: Promise<void>;
}

/** Each takes hold at once, and answers when it is over whether it hit anything. */
const STRIKES: Record<FaultPlan["kind"], (blow: Blow) => Promise<boolean>> = {
  async "crash"({ fleet, replica, over }) {
    const fault = replica.faults.intercept(isWork, async (request, next) => {
      const response = await next(request);
      if (replica.state !== "dead") {
        killed = true;
        fleet.kill(replica);
      }
      return response;
    }, { times: 1 });
    let killed = false;
    await standing(fault, over);
    if (killed) await fleet.add();
    return killed;
  },
  "lost answer": ({ replica, plan, over }) =>
    standing(replica.faults.loseAnswer(isWork, plan), over),
  "409": ({ replica, plan, over }) =>
    standing(replica.faults.answer(isConditional, 409, plan), over),
  "429": ({ replica, over }) =>
    standing(replica.faults.answer(anything, 429, { retryAfter: 1 }), over),
  "outage": ({ replica, over }) => standing(replica.faults.outage(), over),
  async "delayed watch"({ replica, plan, over }) {
    using _blind = blindfold(replica);
    return await standing(replica.faults.holdWatches(new RegExp(plan.watches)), over);
  },
  async "silent watch"({ replica, plan, over }) {
    const fault = replica.silence(new RegExp(plan.watches));
    await over;
    return fault.hits > 0;
  },
  async "410"({ replica, plan, over }) {
    using _blind = blindfold(replica);
    using _held = replica.faults.holdWatches(new RegExp(plan.watches));
    await over;
    return replica.faults.expireWatches(new RegExp(plan.watches)) > 0;
  },
  async "paused leader"({ replica, over }) {
    using _paused = replica.pause();
    await over;
    return true;
  },
  async "clock jump"({ replica, plan, over }) {
    const before = replica.skewedReadings;
    replica.skew += plan.jump;
    await over;
    replica.skew -= plan.jump;
    return replica.skewedReadings > before;
  },
};

const AIMED: readonly FaultPlan["kind"][] = ["delayed watch", "silent watch", "410", "clock jump"];

export const LEAST_FAULTS = 3;

export class Storm implements AsyncDisposable {
  readonly hits: FaultPlan["kind"][] = [];
  readonly #waiting: Set<FaultPlan>;
  readonly #blows: TaskGroup;
  readonly #listener: Disposable;
  #writes = 0;

  constructor(readonly fleet: Fleet, faults: readonly FaultPlan[], signal: AbortSignal) {
    this.#waiting = new Set(faults);
    this.#blows = new TaskGroup(signal);
    this.#listener = fleet.writing.subscribe((writer, request) => {
      // One at a time, since the first of two would keep the write from the second.
      const due = this.#waiting.values().find((plan) => this.#suits(plan, writer, request));
      this.#writes++;
      if (due && this.#waiting.delete(due)) this.#strike(due, writer);
    });
  }

  /** Waits for the faults under way, and makes more work until enough have hit. Then it stops. */
  async pass(more: () => Promise<unknown>): Promise<void> {
    await this.#blows.join();
    while (this.hits.length < Math.min(LEAST_FAULTS, this.hits.length + this.#waiting.size)) {
      await more();
      await this.#blows.join();
    }
    this.#listener[Symbol.dispose]();
    this.fleet.note("the faults have stopped");
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#listener[Symbol.dispose]();
    await this.#blows[Symbol.asyncDispose]();
  }

  #suits(plan: FaultPlan, writer: Replica, request: KubeRequest): boolean {
    const { kind, after, on = "", target } = plan;
    if (this.#writes < after) return false;
    if (kind === "paused leader" && !this.fleet.leads(writer)) return false;
    if (kind === "409" && !isConditional(request)) return false;
    if (AIMED.includes(kind) && this.fleet.serving(target).length === 0) return false;
    return new RegExp(on).test(`${request.method} ${request.path} ${request.body}`);
  }

  #strike(plan: FaultPlan, writer: Replica): void {
    const { fleet } = this;
    const struck = AIMED.includes(plan.kind) ? fleet.serving(plan.target) : [writer];
    const title = `${plan.kind} on ${struck.map(({ name }) => name)}`;
    fleet.note(`FAULT ${title} ${JSON.stringify(plan)}`);
    this.#blows.spawn(async (signal) => {
      const over = fleet.time.sleep(plan.lasts, signal);
      const blows = struck.map((replica) => STRIKES[plan.kind]({ fleet, plan, replica, over }));
      const hit = (await Promise.all(blows)).includes(true);
      if (hit) this.hits.push(plan.kind);
      else this.#waiting.add(plan);
      fleet.note(`${title} is over, and ${hit ? "hit" : "missed"}`);
    });
  }
}

/** Only these can meet a conflict. */
function isConditional(request: KubeRequest): boolean {
  return isWork(request) && /"resourceVersion"/.test(request.body ?? "");
}

async function standing(fault: Fault, over: Promise<void>): Promise<boolean> {
  using _fault = fault;
  await over;
  return fault.hits > 0;
}

function blindfold(replica: Replica): Disposable {
  replica.blindfolds++;
  return { [Symbol.dispose]: () => void replica.blindfolds-- };
}
