/** One set as one provisioner sees it. */
import type { Exporter } from "../../gen/jumpstarter.ts";
import type { VirtualTargetClassSpec } from "../../gen/virtualtarget.ts";
import { conditionOf } from "../../runtime/conditions.ts";
import { ceilingOf } from "./model/demand.ts";
import {
  checkDrivers,
  type Pool,
  Problem,
  type Recipe,
  recipeOf,
  type Setup,
} from "./model/recipe.ts";
import { CLASS_NOT_FOUND, NOT_SERVED } from "./model/status.ts";
import type { Provisioner } from "./provisioner.ts";
import type { Stock } from "./stock.ts";

/** All that it takes to make members. */
export interface Kit {
  readonly recipe: Recipe;
  readonly setup: Setup;
  readonly ca: string;
}

/** The provisioner whose set this is. Only that one writes to it, so no two can disagree. */
export function keeperOf(set: Pool, stock: Stock, provisioner: Provisioner): string | undefined {
  const named = stock.classOf(set)?.spec?.provisioner;
  const last = set.status?.provisioner;
  const known = set.metadata.deletionTimestamp ? last ?? named : named ?? last;
  if (known) return known;
  if (stock.membersOf(set).some((member) => provisioner.workloadOf(member))) {
    return provisioner.name;
  }
}

/** Whether the provisioner that the class names has yet to speak, and this one may say so. */
export function isUnanswered(
  { status }: Pool,
  provisioner: Provisioner,
  problem: Problem,
): boolean {
  const { reason = CLASS_NOT_FOUND, message } = conditionOf(status, "Available") ?? {};
  if (message === problem.message) return false;
  if (status?.provisioner) return status.provisioner === provisioner.name;
  return reason === CLASS_NOT_FOUND || reason === NOT_SERVED;
}

export function notServed(provisioner: string): Problem {
  const message = `Nothing serves provisioner "${provisioner}"; check the name in the class, ` +
    "and the operator's --provisioner flags";
  return new Problem(NOT_SERVED, message);
}

/** One or the other, or neither if the set lacks only what it has no use for. */
export function kitFor(
  set: Pool,
  stock: Stock,
  provisioner: Provisioner,
): { kit?: Kit; problem?: Problem } {
  const targetClass = stock.classOf(set)?.spec;
  if (!targetClass) {
    const message = `VirtualTargetClass "${set.spec.virtualTargetClassName}" not found`;
    return { problem: new Problem(CLASS_NOT_FOUND, message) };
  }
  if (targetClass.provisioner !== provisioner.name) return {};
  try {
    return { kit: assemble(set, targetClass, stock, provisioner) };
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const moot = error.reason === "CABundleNotFound" && !needsCa(set, stock.membersOf(set));
    return moot ? {} : { problem: error };
  }
}

function assemble(
  set: Pool,
  targetClass: VirtualTargetClassSpec,
  stock: Stock,
  provisioner: Provisioner,
): Kit {
  const recipe = recipeOf(set, targetClass);
  const setup = provisioner.setup(recipe);
  checkDrivers(setup);
  return { recipe, setup, ca: stock.caOf(targetClass) };
}

function needsCa(set: Pool, members: readonly Exporter[]): boolean {
  return members.length < ceilingOf(set) || members.some(({ status }) => status?.credential);
}
