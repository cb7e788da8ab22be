/** The screen of `rollcall status`. */
import type {
  BoardRow,
  BoardState,
  LeaseRow,
  PoolRow,
} from "../../jumpstarter/dashboard/model/wire.ts";
import { describeSpan } from "../../jumpstarter/history/model/span.ts";
import { BOARD_ORDER, type Installation, type Status } from "./assess.ts";
import { type Cell, heading, paint, type Screen, table, type Tone } from "./table.ts";

const TONES: Readonly<Record<BoardState, Tone>> = {
  free: "green",
  leased: "blue",
  preparing: "yellow",
  offline: "red",
  quarantined: "red",
  disabled: "dim",
};

/** Shows at most so many rows of each table. */
export function renderStatus(status: Status, screen: Screen, most: number, now: number): string[] {
  const { namespace, problems, boards, queue, pools, memgraph, hyperfleet, forbidden } = status;
  const section = <T>(
    title: Cell,
    columns: string[],
    all: readonly T[],
    cells: (one: T) => Cell[],
  ): string[] => {
    if (all.length === 0) return [];
    const rows = [heading(...columns), ...all.slice(0, most).map(cells)];
    const lines = table({ ...screen, width: screen.width - 2 }, rows);
    if (all.length > most) {
      lines.push(paint(screen, [`and ${all.length - most} more; see --all`, "dim"]));
    }
    return ["", paint(screen, title), ...lines.map((line) => `  ${line}`)];
  };
  const states = Map.groupBy(boards, ({ state }) => state);
  const census = BOARD_ORDER.filter((state) => states.has(state))
    .map((state) => `${states.get(state)?.length} ${state}`).join(", ");

  const body = [
    ...section(
      ["Problems", "red"],
      ["kind", "name", "problem"],
      problems,
      (problem) => [problem.kind, problem.name, problem.message],
    ),
    ...section(
      [`Boards: ${census}`, "bold"],
      ["name", "status", "holder", "left", "labels"],
      boards,
      (board) => boardCells(board, now),
    ),
    ...section(
      ["Queue", "bold"],
      ["place", "client", "wants", "waited", "starts in", "cause"],
      queue,
      (lease) => queueCells(lease, now),
    ),
    ...section(
      ["Pools", "bold"],
      ["name", "members", "free", "leased", "min", "max", "class"],
      pools,
      poolCells,
    ),
    ...section(
      ["MemgraphClusters", "bold"],
      ["name", "status", "detail"],
      memgraph,
      installationCells,
    ),
    ...section(
      ["HyperFleetConfig", "bold"],
      ["name", "status", "detail"],
      hyperfleet,
      installationCells,
    ),
  ];
  const verdict: Cell = problems.length > 0
    ? [`${problems.length} ${problems.length > 1 ? "problems" : "problem"}`, "red"]
    : ["no problems", "green"];
  return [
    `Namespace ${namespace}: ${paint(screen, verdict)}`,
    ...body.length > 0
      ? body
      : ["", "There are no boards, leases or pools here; check --namespace."],
    ...forbidden.length > 0 ? ["", `This account may not list ${forbidden.join(", ")}.`] : [],
  ];
}

function boardCells({ name, state, lease, labels }: BoardRow, now: number): Cell[] {
  return [
    name,
    [state, TONES[state]],
    lease?.client ?? "-",
    lease ? describeSpan(lease.until - now) : "-",
    [Object.entries(labels).map((pair) => pair.join("=")).join(","), "dim"],
  ];
}

function queueCells(lease: LeaseRow, now: number): Cell[] {
  const booked = lease.state === "booked";
  const start = booked ? lease.from : lease.startsBy;
  return [
    booked ? "booked" : lease.place ? `${lease.place} of ${lease.waiting}` : "-",
    lease.client,
    lease.wants,
    booked ? "-" : describeSpan(now - lease.from),
    start === undefined ? "-" : describeSpan(start - now),
    lease.cause ?? "The scheduler has not seen it yet",
  ];
}

function poolCells({ name, members, free, leased, min, max, className, problem }: PoolRow): Cell[] {
  const figures = [members, free, leased, min, max ?? "-"].map(String);
  return [problem ? [name, "red"] : name, ...figures, className];
}

function installationCells({ name, healthy, reason, message }: Installation): Cell[] {
  return [name, healthy ? ["healthy", "green"] : [reason, "red"], message];
}
