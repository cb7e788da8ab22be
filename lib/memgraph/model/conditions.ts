/** `Ready` and `Converged`, from what one pass saw. */
import { conditionOf, type Verdict, verdict } from "../../runtime/conditions.ts";
import { type Command, demote, promote } from "./commands.ts";
import { isPaused, listNames, PAUSED_ANNOTATION } from "./names.ts";
import type { Plan } from "./plan.ts";
import { describeUnready, unexpectedlyDown } from "./seats.ts";
import type { Situation } from "./situation.ts";
import { rowWith, servingMain } from "./view.ts";

type Finding = readonly [reason: string, message: string];

export const PAUSED: Finding = ["Paused", `The annotation ${PAUSED_ANNOTATION} holds every change`];
const LONGEST_MESSAGE = 1024;

export function condition(type: string, holds: boolean, [reason, message]: Finding): Verdict {
  return verdict(type, holds, reason, message.slice(0, LONGEST_MESSAGE));
}

export function ready(situation: Situation): Verdict {
  const main = servingMain(situation.view);
  const down = rowWith(situation.view, "main");
  const fault = outage(situation) ?? (main ? undefined : [
    "NoMainElected",
    down ? `The MAIN, ${down.name}, is down` : "No data instance is MAIN",
  ]);
  return condition("Ready", !fault, fault ?? ["MainElected", `${main} is MAIN`]);
}

export function converged(situation: Situation, plan: Plan): Verdict {
  const pending = isPaused(situation.cluster)
    ? PAUSED
    : outage(situation) ?? unreadyPods(situation) ?? unfinished(situation, plan);
  const done: Finding = ["AllInstancesRegistered", "Every declared member is registered"];
  return condition("Converged", !pending, pending ?? done);
}

export function registrationFailed({ summary }: Command, error: string): Verdict {
  return condition("Converged", false, ["RegistrationFailed", `${summary} failed: ${error}`]);
}

/** What makes a cluster neither ready nor converged. The first match wins. */
function outage(situation: Situation): Finding | undefined {
  const { refusal, answers, view, leader } = situation;
  if (refusal) return ["ApplyFailed", refusal];
  const unready = unreadyPods(situation);
  if (unready && !servingMain(view)) return unready;
  const [first] = answers;
  if (!answers.some(({ view }) => view)) {
    const cause = first ? `; ${first.from.name}: ${first.failure}` : "";
    return ["CoordinatorUnreachable", `No coordinator answers${cause}`];
  }
  if (!view) return ["NoCoordinatorLeader", "The coordinators that answer name no working leader"];
  if (leader) return undefined;
  return [
    "CoordinatorUnreachable",
    `The leader, ${rowWith(view, "leader")?.name}, does not answer`,
  ];
}

function unreadyPods({ seats, secretProblem }: Situation): Finding | undefined {
  const down = unexpectedlyDown(seats);
  if (down.length === 0) return undefined;
  return ["WorkloadsNotReady", (secretProblem ? `${secretProblem}. ` : "") + describeUnready(down)];
}

function unfinished({ cluster, seats }: Situation, plan: Plan): Finding | undefined {
  const { steps, question, yielding, irreplaceable } = plan;
  if (question) return ["MainChoiceRequired", question];
  const commands = steps.flatMap((step) =>
    "from" in step ? [demote(step.from), ...step.candidates.map(promote)] : [step]
  );

  // A refusal stands while its command is retried; otherwise each retry would write twice.
  const last = conditionOf(cluster.status, "Converged");
  const retrying = commands.some(({ summary }) => last?.message.startsWith(`${summary} failed: `));
  if (last && retrying) return ["RegistrationFailed", last.message];

  if (yielding) {
    return ["LeadershipTransferInProgress", `The leader, ${yielding.name}, is retiring`];
  }
  if (irreplaceable) {
    const message = `No remaining instance is up and caught up to replace ${irreplaceable.name}`;
    return ["NoCaughtUpSurvivor", message];
  }
  const retiring = seats.filter(({ retiring }) => retiring);
  if (retiring.length > 0) return ["RetirementInProgress", `Retiring ${listNames(retiring)}`];
  if (commands.length === 0) return undefined;
  return [
    "RegistrationInProgress",
    `Pending: ${commands.map(({ summary }) => summary).join(", ")}`,
  ];
}
