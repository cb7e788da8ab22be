/** Runs seeds one after another, in a lab that is kept for as long as they pass. */
import assert from "node:assert/strict";
import { messageOf } from "../../lib/base/errors.ts";
import { NEVER, Scope } from "../../lib/base/signal.ts";
import type { Transport } from "../../lib/kube/transport.ts";
import type { TestCluster } from "../support/cluster.ts";
import { logs } from "../support/operator.ts";
import type { Fleet } from "./fleet.ts";
import { Lab, type LabCounts } from "./lab.ts";
import { playOperand, prepareOperand } from "./operands.ts";
import { type LabPlan, labPlan, type OperandPlan, operandPlan } from "./plan.ts";
import { LEAST_FAULTS } from "./storm.ts";

const LEAST_GRANTS = 10;
const NOTHING: LabCounts = { grants: 0, tunnels: 0, hits: [] };

export interface Outcome extends LabCounts {
  readonly scenario: "lab" | OperandPlan["controller"];
  readonly violations: readonly string[];
  /** Every write, fault and message, in order. */
  readonly journal: readonly string[];
  readonly writes: number;
  /** In simulated milliseconds. */
  readonly took: number;
}

export class Lane implements AsyncDisposable {
  #lab: Lab | undefined;

  constructor(readonly cluster: TestCluster, readonly transport: Transport = cluster.transport) {}

  /** Plays a seed's scenarios. One with too few grants or faults to prove anything fails. */
  async run(seed: number): Promise<Outcome[]> {
    const operand = operandPlan(seed);
    const outcomes = [await this.lab(labPlan(seed))];
    if (operand) outcomes.push(await this.#operand(operand));
    logs.length = 0;
    return outcomes.map((outcome) => {
      const { scenario, grants, hits, violations } = outcome;
      const enough = hits.length >= LEAST_FAULTS && (scenario !== "lab" || grants >= LEAST_GRANTS);
      if (enough || violations.length > 0) return outcome;
      return { ...outcome, violations: [`too little: ${grants} grants, ${hits.length} faults`] };
    });
  }

  /** It ends early at a violation that matches `fatal`. */
  async lab(plan: LabPlan, fatal = /./): Promise<Outcome> {
    const fresh = !this.#lab;
    const lab = this.#lab ??= new Lab(this.cluster, await this.cluster.namespace(), this.transport);
    const outcome = await judge("lab", lab.fleet, fatal, async (signal) => {
      if (fresh) await lab.start(signal);
      return await lab.play(plan, signal);
    });
    if (outcome.violations.length > 0) await this[Symbol.asyncDispose]();
    return outcome;
  }

  async #operand(plan: OperandPlan): Promise<Outcome> {
    await using stack = new AsyncDisposableStack();
    // The lab's heartbeats would cost more than the scenario.
    const done = Promise.withResolvers<void>();
    stack.defer(done.resolve);
    this.#lab?.fleet.time.hold(done.promise);
    const operand = await prepareOperand(plan, this.cluster, stack);
    return await judge(plan.controller, operand.fleet, /./, async (signal) => ({
      ...NOTHING,
      hits: await playOperand(operand, plan, signal),
    }));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const lab = this.#lab;
    this.#lab = undefined;
    const known = lab?.fleet.violations.length;
    await lab?.[Symbol.asyncDispose]();
    if (known === 0) assert.deepEqual(lab?.fleet.violations, [], "the lab did not stop cleanly");
  }
}

async function judge(
  scenario: Outcome["scenario"],
  fleet: Fleet,
  fatal: RegExp,
  play: (signal: AbortSignal) => Promise<LabCounts>,
): Promise<Outcome> {
  using scope = new Scope(NEVER);
  using _violations = fleet.violated.subscribe((text) => fatal.test(text) && scope.abort());
  const counts = await play(scope.signal).catch((error) => {
    if (!scope.signal.aborted) fleet.violate(messageOf(error));
    return NOTHING;
  });
  const { violations, journal, writes, elapsed } = fleet;
  return { ...counts, scenario, violations, journal: [...journal], writes, took: elapsed };
}
