/** What a seed stands for: the leases that are asked for, and the faults that meet them. Pure. */
import { SECOND } from "../../lib/base/clock.ts";
import { Random } from "./random.ts";

export type Role = "leader" | "standby";

export interface FaultPlan {
  readonly kind: keyof typeof LENGTHS;
  /** It strikes at the first write after so many that suits `on`. */
  readonly after: number;
  /** A pattern for `METHOD /path body`. */
  readonly on?: string;
  /** Faults of watches and clocks go here. The others go to whoever is writing. */
  readonly target: Role | "both";
  /** A pattern for the watches that it strikes. */
  readonly watches: string;
  readonly lasts: number;
  /** How many answers are lost, or are 409. */
  readonly times: number;
  /** How far the wall clock jumps. It jumps back when the fault ends. */
  readonly jump: number;
}

export interface LeasePlan {
  readonly startsAfter: number;
  readonly selector: string;
  /** Either replica, unless given. */
  readonly via?: Role;
  readonly tunnel: boolean;
  readonly holds: number;
  /** `shell` runs the afterLease hook before the release, and `cancel` does not await the grant. */
  readonly ending: "release" | "shell" | "expire" | "delete" | "transfer" | "cancel";
}

export interface LabPlan {
  readonly seed: number;
  readonly pool: {
    readonly maxReplicas: number;
    readonly recycleStrategy: "ExitAndReplace" | "InPlaceReuse";
    readonly scaleDownCooldown: string;
  };
  readonly leases: readonly LeasePlan[];
  readonly faults: readonly FaultPlan[];
}

export interface OperandPlan {
  readonly seed: number;
  readonly controller: "memgraph" | "hyperfleet";
  readonly faults: readonly FaultPlan[];
}

/** Each kind of fault, with the least and the most seconds that it lasts. */
const LENGTHS = {
  /** Until the replacement starts. */
  "crash": [1, 4],
  "lost answer": [5, 5],
  "delayed watch": [2, 12],
  /** The watches stay silent until the replica gives them up. */
  "silent watch": [5, 5],
  "409": [5, 5],
  /** Events are kept back for this long, and then lost with the watch. */
  "410": [1, 4],
  "429": [1, 9],
  "outage": [1, 12],
  /** Longer than a leader's term. */
  "paused leader": [10, 15],
  "clock jump": [2, 8],
} as const;

export const KINDS = Object.keys(LENGTHS) as FaultPlan["kind"][];

export const CLAIM = '/exporters/.*"leaseRef":\\{';
export const LEASES = "jumpstarter.dev/.*/leases\\?";
const EXPORTERS = "/exporters\\?";
/** The writes around which a fault has most to break. */
const DELICATE = [CLAIM, '"beginTime"', '"leaseRef":null', "^POST .*/exporters\\?", "^DELETE"];
const JUMPS = [-120, -70, -15, 15, 70, 120];
const ENDINGS = ["release", "release", "shell", "expire", "delete", "transfer"] as const;

export function labPlan(seed: number): LabPlan {
  const random = new Random(`lab ${seed}`);
  const maxReplicas = random.pick([1, 1, 1, 2]);
  const lease = (selector: string): LeasePlan => ({
    startsAfter: random.between(0, 4 * SECOND),
    selector,
    tunnel: random.between(0, 2) === 0,
    holds: random.between(0, SECOND),
    ending: random.pick(ENDINGS),
  });
  const board = (): LeasePlan => lease(random.pick(["board=fixed", "board=fixed", "rack=a"]));
  return {
    seed,
    pool: {
      maxReplicas,
      recycleStrategy: random.pick(["ExitAndReplace", "InPlaceReuse", "InPlaceReuse"]),
      scaleDownCooldown: random.pick(["0s", "1s"]),
    },
    leases: [
      ...several(maxReplicas + 1, () => lease("board=virtual")),
      ...several(9 - maxReplicas, board),
      ...several(random.between(0, 1), (): LeasePlan => ({ ...board(), ending: "cancel" })),
    ],
    faults: [
      ...several(4, () => fault(random, 90, ["", LEASES, EXPORTERS])),
      ...several(random.between(0, 1), () => ({
        ...fault(random, 40, [""]),
        kind: random.pick(["crash", "lost answer", "paused leader"] as const),
        on: random.pick(DELICATE),
        lasts: random.between(10, 15) * SECOND,
      })),
    ],
  };
}

/** One seed in twenty goes on to a MemgraphCluster, and another to a HyperFleetConfig. */
export function operandPlan(seed: number): OperandPlan | undefined {
  const controller = ({ 2: "memgraph", 3: "hyperfleet" } as const)[seed % 20];
  const random = new Random(`operand ${seed}`);
  return controller && { seed, controller, faults: several(5, () => fault(random, 12, [""])) };
}

function fault(random: Random, writes: number, watches: readonly string[]): FaultPlan {
  const kind = random.pick(KINDS);
  const [least, most] = LENGTHS[kind];
  return {
    kind,
    after: random.between(0, writes),
    target: random.pick(["leader", "leader", "standby", "both"]),
    watches: random.pick(watches),
    lasts: random.between(least, most) * SECOND,
    times: random.between(1, 3),
    jump: random.pick(JUMPS) * SECOND,
  };
}

function several<T>(count: number, make: () => T): T[] {
  return Array.from({ length: count }, make);
}
