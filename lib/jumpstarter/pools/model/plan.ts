/** Everything that one pass does to a pool. */
import { parseDuration } from "../../../base/time.ts";
import type { VirtualTargetClassSpec } from "../../../gen/virtualtarget.ts";
import { isReachable, isSingleUse } from "../../model/exporter.ts";
import { ceilingOf } from "./demand.ts";
import { type Failures, review } from "./failures.ts";
import { annotation, hasEnded, isOutdated, type Member } from "./member.ts";
import { TEMPLATE_HASH } from "./names.ts";
import type { Pool, Recipe } from "./recipe.ts";
import { type Bounds, isRemovable, type Load, scale } from "./scale.ts";

export interface Situation extends Load {
  readonly set: Pool;
  readonly targetClass?: VirtualTargetClassSpec;
  /** Absent while a problem keeps the set from making members. */
  readonly recipe?: Recipe;
}

export interface Plan {
  /** Members from elsewhere, to be stamped as the set's own. */
  readonly adopt: readonly Member[];
  /** Used members to disable and keep. */
  readonly retain: readonly Member[];
  /** Members to disable and mark as draining. */
  readonly drain: readonly Member[];
  /** Draining members that are to leave when they are through with their last lease. */
  readonly retire: readonly Member[];
  /** Draining members that can go now. */
  readonly remove: readonly Member[];
  /** Members whose dead workload is to be cleared away, so that the next pass starts another. */
  readonly restart: readonly Member[];
  readonly create: number;
  /** Members that should have a workload and a current config. */
  readonly run: readonly Member[];
  readonly surplusSince?: number;
  readonly failures?: Failures;
  readonly wakeAt: number;
}

const NOTHING: Plan = {
  adopt: [],
  retain: [],
  drain: [],
  retire: [],
  remove: [],
  restart: [],
  create: 0,
  run: [],
  wakeAt: Infinity,
};

/** After so many failed rounds, a new member gets the chance instead of the same one. */
const RESTARTS = 3;

export function boundsOf(set: Pool, targetClass: VirtualTargetClassSpec | undefined): Bounds {
  const { minReplicas, minAvailableReplicas, scaleDownCooldown } = set.spec;
  const eager = targetClass?.bindingMode !== "WaitForFirstConsumer";
  const cooldown = parseDuration(scaleDownCooldown) ?? -1;
  return {
    floor: eager ? minReplicas : 0,
    buffer: eager ? minAvailableReplicas : 0,
    ceiling: ceilingOf(set),
    cooldown: cooldown < 0 ? Infinity : cooldown,
  };
}

export function plan(situation: Situation, now: number): Plan {
  const { set, targetClass, members, surplusSince } = situation;
  const deleting = set.metadata.deletionTimestamp !== undefined;
  if (!targetClass && !deleting) {
    return { ...NOTHING, surplusSince, failures: set.status?.failures };
  }
  const draining = members.filter(({ state }) => state === "draining");
  const steps = deleting ? windUp(situation) : tend(situation, now);
  return {
    ...steps,
    retire: draining.filter(({ deadline }) => deadline !== undefined),
    remove: draining.filter(({ deadline }) => deadline === undefined),
    wakeAt: members.reduce(
      (first, { deadline = Infinity }) => Math.min(first, deadline),
      steps.wakeAt,
    ),
  };
}

function windUp({ members, recipe }: Situation): Plan {
  const leased = members.filter(({ state }) => state === "leased");
  return {
    ...NOTHING,
    drain: members.filter(({ state }) => state !== "leased" && state !== "draining"),
    run: recipe ? toRun(leased, recipe, 0) : [],
  };
}

function tend(situation: Situation, now: number): Plan {
  const { set, targetClass, recipe } = situation;
  const used = situation.members.filter(({ state }) => state === "used");
  const retain = targetClass?.reclaimPolicy === "Retain" ? used : [];
  const outdated = situation.members.filter((member) =>
    recipe && isRemovable(member) && isOutdated(member.exporter, recipe.hash)
  );
  const current = without(situation.members, outdated);
  const { failures, due, attempts, wakeAt } = recipe
    ? review(set.status?.failures, current, recipe.hash, now)
    : { failures: set.status?.failures, due: [], attempts: 0, wakeAt: Infinity };
  const restart = due.filter(({ exporter, workload, state }) =>
    state === "leased" ||
    (hasEnded(workload) && !isSingleUse(exporter) && (failures?.count ?? 0) < RESTARTS)
  );
  const replaced = [...outdated, ...without(due, restart)];
  const members = [
    ...without(situation.members, replaced),
    ...replaced.map((member): Member => ({ ...member, state: "draining" })),
  ];
  const scaling = scale(boundsOf(set, targetClass), { ...situation, members }, now);
  const drain = [...without(used, retain), ...replaced, ...scaling.remove];
  const staying = without(situation.members, [...drain, ...retain]);
  const starting = staying.filter(({ state }) => state === "starting").length;
  return {
    ...NOTHING,
    adopt: staying.filter(({ exporter }) => recipe && !annotation(exporter, TEMPLATE_HASH)),
    retain,
    drain,
    restart: without(restart, drain),
    create: Math.max(0, Math.min(scaling.create, attempts - starting)),
    run: recipe ? toRun(staying, recipe, attempts) : [],
    surplusSince: scaling.surplusSince,
    failures,
    wakeAt: Math.min(wakeAt, scaling.wakeAt),
  };
}

/** Those that lack a workload come first, and the leased among them wait for nothing. */
function toRun(members: readonly Member[], recipe: Recipe, attempts: number): Member[] {
  const able = members.filter((member) => canRun(member, recipe));
  const running = able.filter(({ workload }) => workload);
  const { leased = [], others = [] } = Object.groupBy(
    without(able, running),
    ({ state }) => state === "leased" ? "leased" : "others",
  );
  const underWay = running.filter(({ state }) => state === "starting").length;
  return [...leased, ...others.slice(0, Math.max(0, attempts - underWay)), ...running];
}

function canRun({ exporter, workload, state }: Member, recipe: Recipe): boolean {
  const { credential, endpoint } = exporter.status ?? {};
  if (!credential || !endpoint || hasEnded(workload) || workload?.stopping) return false;
  if (state === "draining" || state === "failed") return false;
  // Nothing is started for a disabled member, but what runs keeps its config current.
  if ((state === "disabled" || state === "retained") && !workload) return false;
  if (!isOutdated(exporter, recipe.hash)) return true;
  // An outdated member keeps the config that it has for as long as that works.
  const provisioner = `${recipe.targetClass.provisioner}/`;
  return annotation(exporter, TEMPLATE_HASH)?.startsWith(provisioner) === true &&
    !(workload && isReachable(exporter));
}

function without(members: readonly Member[], others: readonly Member[]): Member[] {
  const excluded = new Set(others);
  return members.filter((member) => !excluded.has(member));
}
