import type { Exporter } from "../../gen/jumpstarter.ts";
import type { Notice } from "../../runtime/conditions.ts";
import type { Workload } from "./model/member.ts";
import type { Recipe, Setup } from "./model/recipe.ts";

/** What one member is to run with. */
export interface Launch {
  readonly recipe: Recipe;
  /** The exporter config, which holds `token`. */
  readonly config: string;
  readonly token: string;
  /** Names the versions of all that went into `config`. */
  readonly inputs: string;
}

/** Runs the members of one class of pool. The controller decides when; this knows how. */
export interface Provisioner {
  /** What classes put in `provisioner`. */
  readonly name: string;
  /** Checks the parameters and fills in the drivers. Throws a `Problem` for bad ones. */
  setup(recipe: Recipe): Setup;
  workloadOf(member: Exporter): Workload | undefined;
  /** For one term as leader: reports, by name, each member whose workload or config changes. */
  lead(changed: (member: string) => void): Disposable;
  /** Whether the member has a workload, and a config made from these inputs. */
  isCurrent(member: Exporter, inputs: string): boolean;
  /** Makes it so. Any failure but a passing one of the API server's makes the set back off. */
  launch(member: Exporter, launch: Launch, signal: AbortSignal): Promise<Notice | undefined>;
  /** Asks the workload to end by itself once it is through with its lease. */
  retire?(member: Exporter): void;
  /** Ends and clears away the workload. Answers false if that goes on, and reports its end. */
  remove(member: Exporter, signal: AbortSignal): Promise<boolean>;
  /** Runs for as long as the operator does, leader or not. */
  run?(signal: AbortSignal): Promise<void>;
}

export function lockOf(provisioner: string): string {
  return `exporter-set-controller-${provisioner}`;
}
