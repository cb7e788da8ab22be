/** From a survey to what `rollcall status` says, problems first. */
import { MINUTE } from "../../base/clock.ts";
import { parseTime } from "../../base/time.ts";
import { byTurn, compareNames } from "../../jumpstarter/dashboard/model/filter.ts";
import { boardRow, leaseRow, poolRow } from "../../jumpstarter/dashboard/model/rows.ts";
import type { Veil } from "../../jumpstarter/dashboard/model/veil.ts";
import type {
  BoardRow,
  BoardState,
  LeaseRow,
  PoolRow,
} from "../../jumpstarter/dashboard/model/wire.ts";
import { Access } from "../../jumpstarter/model/access.ts";
import { isWaiting } from "../../jumpstarter/model/lease.ts";
import { LOCK } from "../../jumpstarter/model/names.ts";
import { forecast, type Wait } from "../../jumpstarter/model/scheduler/forecast.ts";
import { schedule } from "../../jumpstarter/model/scheduler/schedule.ts";
import type { Advert } from "../../jumpstarter/replicas/beacon.ts";
import { readRecord } from "../../jumpstarter/replicas/records.ts";
import { byName } from "../../kube/meta.ts";
import { type Condition, conditionOf, type Observed } from "../../runtime/conditions.ts";
import type { Survey } from "./survey.ts";

export interface Problem {
  readonly kind: string;
  readonly name: string;
  readonly message: string;
}

/** A MemgraphCluster or the HyperFleetConfig. */
export interface Installation {
  readonly name: string;
  readonly healthy: boolean;
  /** The reason and message of the condition that says most. */
  readonly reason: string;
  readonly message: string;
}

export interface Status {
  readonly namespace: string;
  readonly problems: readonly Problem[];
  readonly boards: readonly BoardRow[];
  readonly queue: readonly LeaseRow[];
  readonly pools: readonly PoolRow[];
  readonly memgraph: readonly Installation[];
  readonly hyperfleet: readonly Installation[];
  readonly forbidden: readonly string[];
}

export const BOARD_ORDER: readonly BoardState[] = [
  "quarantined",
  "offline",
  "leased",
  "preparing",
  "free",
  "disabled",
];

/** Waits that no release will end. */
const STUCK: readonly unknown[] = ["Offline", "Quarantined", "Disabled"];

/** Whoever can run this can read every label with kubectl. */
const UNVEILED: Veil = (labels = {}) => labels;

export function assess(survey: Survey, now: number): Status {
  const { namespace, exporters, leases, forbidden } = survey;
  const boards = [...exporters?.values() ?? []]
    .map((exporter) =>
      boardRow(exporter, leases?.get(exporter.status?.leaseRef?.name ?? ""), UNVEILED)
    )
    .sort((a, b) =>
      BOARD_ORDER.indexOf(a.state) - BOARD_ORDER.indexOf(b.state) || compareNames(a.name, b.name)
    );
  const waitOf = forecastOf(survey, now);
  const queue = [...leases?.values() ?? []].filter(isWaiting)
    .map((lease) => leaseRow(lease, waitOf?.(lease.metadata.name), now))
    .sort((a, b) => Number(a.state === "booked") - Number(b.state === "booked") || byTurn(a, b));
  const pools = [...survey.pools?.values() ?? []].sort(byName).map((set) => poolRow(set, UNVEILED));
  const memgraph = [...survey.memgraph?.values() ?? []]
    .map((cluster) => judge(cluster, "Ready", ["Converged", "False"]))
    .sort((a, b) => Number(a.healthy) - Number(b.healthy) || compareNames(a.name, b.name));
  const hyperfleet = [...survey.hyperfleet?.values() ?? []]
    .map((config) => judge(config, "Available", ["Degraded", "True"]));

  const problems: Problem[] = [];
  const report = (kind: string, name: string, message: string | undefined): void => {
    if (message !== undefined) problems.push({ kind, name, message });
  };
  if (boards.length + queue.length > 0 && !mayHaveController(survey, now)) {
    report("Controller", namespace, "No controller is running, so what follows may be out of date");
  }
  for (
    const [kind, all] of [["MemgraphCluster", memgraph], ["HyperFleetConfig", hyperfleet]] as const
  ) {
    for (const { name, healthy, reason, message } of all) {
      if (!healthy) report(kind, name, `${reason}: ${message}`);
    }
  }
  for (const { name, problem } of pools) report("ExporterSet", name, problem);
  for (const { name, state, detail } of boards) {
    if (state === "offline" || state === "quarantined") {
      report("Exporter", name, `${state}: ${detail}`);
    }
  }
  for (const { name, reason, cause } of queue) {
    if (STUCK.includes(reason)) report("Lease", name, cause);
  }
  return { namespace, problems, boards, queue, pools, memgraph, hyperfleet, forbidden };
}

/** Runs the scheduler's own rules, if everything that they depend on could be read. */
function forecastOf(
  { exporters, leases, clients, policies, pools }: Survey,
  now: number,
): ((lease: string) => Wait | undefined) | undefined {
  if (!exporters || !leases?.values().some(isWaiting) || !clients || !policies) return undefined;
  const servedAt = new Map<string | undefined, number>();
  for (const { spec, status } of leases.values()) {
    const client = spec?.clientRef.name;
    servedAt.set(client, Math.max(servedAt.get(client) ?? 0, parseTime(status?.beginTime) ?? 0));
  }
  return forecast(schedule({
    exporters: [...exporters.values()],
    leases: [...leases.values()],
    pools: [...pools?.values() ?? []],
    access: new Access(policies.values()),
    client: (name) => clients.get(name),
    isLive: () => true,
    servedAt: (client) => servedAt.get(client) ?? 0,
    lastUsed: () => Infinity,
  }, now));
}

/** By a replica's record, or by the lock, which the Go controller holds too. */
function mayHaveController({ locks }: Survey, now: number): boolean {
  return !locks || locks.values().some((lock) => {
    const ours = lock.metadata.name === LOCK
      ? lock.spec?.holderIdentity
      : readRecord<Advert>("replica", lock)?.role === "controller";
    return ours && now - (parseTime(lock.spec?.renewTime) ?? 0) < MINUTE;
  });
}

/** Healthy if `main` is true and the other condition does not have the bad status. */
function judge(
  { metadata: { namespace, name }, status }: Observed,
  main: string,
  [other, bad]: readonly [string, Condition["status"]],
): Installation {
  const first = conditionOf(status, main);
  const second = conditionOf(status, other);
  const told = first?.status === "True" && second?.status === bad ? second : first;
  return {
    name: namespace ? `${namespace}/${name}` : name,
    healthy: first?.status === "True" && second?.status !== bad,
    reason: told?.reason ?? "NoStatus",
    message: told?.message ?? "No controller has looked at it yet",
  };
}
