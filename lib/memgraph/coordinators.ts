/** Asking and telling a cluster's coordinators. */
import { SECOND } from "../base/clock.ts";
import { messageOf } from "../base/errors.ts";
import { type Notice, warning } from "../runtime/conditions.ts";
import { type Bolt, Refusal } from "./bolt.ts";
import { type Command, demote, promote } from "./model/commands.ts";
import type { Member } from "./model/names.ts";
import type { Handover, Step } from "./model/plan.ts";
import { inRole, type Seat } from "./model/seats.ts";
import type { Observation } from "./model/situation.ts";
import { type Answer, chooseAnswer, type Lag, readLag, readView, rowWith } from "./model/view.ts";

const QUESTION_LIMIT = 5 * SECOND;
const COMMAND_LIMIT = 30 * SECOND;
const NO_LAG: Lag = new Map();

export async function observe(
  bolt: Bolt,
  seats: readonly Seat[],
  signal: AbortSignal,
): Promise<Observation> {
  const coordinators = inRole(seats, "coordinators");
  const answers = await Promise.all(
    coordinators.filter(({ ready }) => ready).map((seat) => showInstances(bolt, seat, signal)),
  );
  const { from, view } = chooseAnswer(answers, coordinators.length) ?? {};
  // A leader that was added by hand has no address of ours; a follower forwards to it.
  const leader = coordinators.find(({ name }) => name === rowWith(view, "leader")?.name) ?? from;
  const own = answers.find((answer) => answer.from === leader);
  const lag = leader && own?.failure === undefined
    ? await showLag(bolt, leader, signal)
    : undefined;
  // A stop is no finding about the coordinators.
  signal.throwIfAborted();
  return { answers, view, leader: lag || own?.view ? leader : undefined, lag: lag ?? NO_LAG };
}

async function showInstances(bolt: Bolt, from: Member, signal: AbortSignal): Promise<Answer> {
  try {
    return { from, view: readView(await bolt.run(from, "SHOW INSTANCES", QUESTION_LIMIT, signal)) };
  } catch (error) {
    return { from, failure: messageOf(error) };
  }
}

/** Undefined when the leader does not answer at all. */
async function showLag(bolt: Bolt, leader: Member, signal: AbortSignal): Promise<Lag | undefined> {
  try {
    return readLag(await bolt.run(leader, "SHOW REPLICATION LAG", QUESTION_LIMIT, signal));
  } catch (error) {
    return error instanceof Refusal ? NO_LAG : undefined;
  }
}

export interface Failure {
  readonly command: Command;
  readonly error: string;
}

/** Sends steps to the leader, and reports each command that it accepts. */
export class Commander {
  constructor(
    readonly bolt: Bolt,
    readonly leader: Member,
    readonly report: (notice: Notice) => void,
  ) {}

  take(step: Step, signal: AbortSignal): Promise<Failure | undefined> {
    return "from" in step ? this.#handOver(step, signal) : this.#send(step, signal);
  }

  async #handOver(
    { from, candidates }: Handover,
    signal: AbortSignal,
  ): Promise<Failure | undefined> {
    let failure = await this.#send(demote(from), signal);
    if (failure) return failure;
    for (const candidate of candidates) {
      failure = await this.#send(promote(candidate), signal);
      if (!failure) return undefined;
      this.report(warning("MainPromotionRefused", `${candidate.name}: ${failure.error}`));
    }
    // A demotion starts no failover, so nobody else would give the cluster a MAIN again.
    return await this.#send(promote(from), signal) ?? failure;
  }

  async #send(command: Command, signal: AbortSignal): Promise<Failure | undefined> {
    try {
      await this.bolt.run(this.leader, command.statement, COMMAND_LIMIT, signal);
      this.report(command.done);
    } catch (error) {
      signal.throwIfAborted();
      return { command, error: messageOf(error) };
    }
  }
}
