/** Leases that follow use: taken back from the idle and from spot holders, extended for the busy. */
import { MINUTE } from "../../../base/clock.ts";
import { ensure } from "../../../base/collections.ts";
import { formatDuration, formatTime, parseTime } from "../../../base/time.ts";
import { type Verdict, warning } from "../../../runtime/conditions.ts";
import { type Rule, SPOT_GRACE } from "../access.ts";
import { ended, isRunning, over, tenureOf } from "../lease.ts";
import { readTimes, wholeSeconds, writeTimes } from "../times.ts";
import type { Waiter } from "./demand.ts";
import { lineUp } from "./order.ts";
import { end } from "./running.ts";
import type { Plan } from "./steps.ts";
import type { Board, Hold, World } from "./world.ts";

/** `jmp` reads the expiry every 30 s, so an extension has to come well before it. */
const EXTEND_AHEAD = 2 * MINUTE;
const EXTEND_BY = 10 * MINUTE;

/** What a waiter would rather have, best first. */
const PROSPECTS = ["coming", "idle", "evicting", "spot"] as const;
type Prospect = typeof PROSPECTS[number];

/** `waiters` are those that this decision could not serve. */
export function followUse(world: World, waiters: readonly Waiter[], plan: Plan): void {
  const { rules } = world.lab.access;
  if (!rules.some((rule) => rule.spot || rule.idleTimeout < Infinity || rule.extendWhileInUse)) {
    return spare(world, new Set(), plan);
  }
  const wanted = new Set<Board>();
  for (const demand of new Set(waiters.map(({ demand }) => demand))) {
    for (const board of demand.boards) wanted.add(board);
  }
  const prospects = new Map<Board, Prospect>();
  for (const board of wanted) {
    const prospect = prospectOf(world, board, plan);
    if (prospect) prospects.set(board, prospect);
  }
  const promised = promise(world, waiters, prospects);
  for (const board of promised) {
    const hold = prospects.get(board) === "coming" ? undefined : world.holds.get(board);
    if (hold && prospects.get(board) === "idle") {
      takeBack(world, hold, idle(ruleOf(world, hold)), plan);
    } else if (hold) evict(world, hold, plan);
  }
  spare(world, promised, plan);
  for (const hold of world.holds.values()) if (!wanted.has(hold.board)) extend(world, hold, plan);
}

/** The rule that a lease runs under today. A lease that no rule covers any more is left alone. */
function ruleOf({ lab }: World, { lease, client, board }: Hold): Rule | undefined {
  const spot = lease.status?.spotAccess ?? false;
  const rules = lab.access.approving(lab.client(client)?.metadata.labels, board.labels, 0)
    .filter((rule) => rule.spot === spot);
  const { granted, approved } = tenureOf(lease);
  return rules.find((rule) => approved - granted <= rule.maximumDuration) ?? rules[0];
}

function prospectOf(world: World, board: Board, plan: Plan): Prospect | undefined {
  if (!world.isWorking(board)) return undefined;
  const hold = world.holds.get(board);
  if (!hold) return world.isFree(board) ? undefined : "coming";
  const { lease, until } = hold;
  if (until <= world.now) return "coming";
  if (!isRunning(lease)) return undefined;
  if (plan.reached(idleSince(world, hold) + (ruleOf(world, hold)?.idleTimeout ?? Infinity))) {
    return "idle";
  }
  return !lease.status?.spotAccess ? undefined : lease.status.evictAt ? "evicting" : "spot";
}

/** Time in which the exporter was away, or in its beforeLease hook, is not the holder's fault. */
function idleSince({ lab }: World, { lease, board }: Hold): number {
  const { exporterStatus, statusSince, connection } = board.exporter.status ?? {};
  if (exporterStatus === "BeforeLeaseHook") return Infinity;
  const stored = [lease.status?.beginTime, statusSince, connection?.since];
  // Stored times are cut to the second, so each may have been that much later.
  return Math.max(lab.lastUsed(lease), ...stored.map((time) => (parseTime(time) ?? 0) + 1000));
}

/** Gives each waiter, in fair order, the best prospect that is left. Nobody is disturbed twice. */
function promise(
  world: World,
  waiters: readonly Waiter[],
  prospects: ReadonlyMap<Board, Prospect>,
): Set<Board> {
  const promised = new Set<Board>();
  const gained = new Map<string, number>();
  const ranked = new Map<readonly Board[], Board[]>();
  const rank = (board: Board): number => PROSPECTS.indexOf(prospects.get(board) ?? "spot");
  for (const { client, demand, window } of prospects.size > 0 ? lineUp(world, waiters) : []) {
    const options = [...demand.offers].flatMap(([rule, offer]) => {
      if (world.isCapped(client, rule, gained.get(client))) return [];
      const list = ensure(
        ranked,
        offer,
        () => offer.filter((b) => prospects.has(b)).sort((a, b) => rank(a) - rank(b)),
      );
      const board = list.find((b) => !promised.has(b) && !world.calendar.clash(b.name, window));
      return board && (!rule.spot || rank(board) <= PROSPECTS.indexOf("idle")) ? [board] : [];
    });
    const [board] = options.sort((a, b) => rank(a) - rank(b));
    if (!board) continue;
    promised.add(board);
    gained.set(client, (gained.get(client) ?? 0) + 1);
    if (promised.size === prospects.size) break;
  }
  return promised;
}

function idle(rule: Rule | undefined): Verdict {
  const timeout = formatDuration(rule?.idleTimeout ?? 0);
  return over("Idle", `The lease was unused for ${timeout} while another waited for its exporter`);
}

function takeBack(world: World, hold: Hold, cause: Verdict, plan: Plan): void {
  const events = [warning(cause.reason, cause.message)];
  end(world, hold, { ...ended(cause, world.now), events }, plan);
}

function evict(world: World, hold: Hold, plan: Plan): void {
  const { lease } = hold;
  const due = parseTime(lease.status?.evictAt);
  if (due === undefined) {
    const evictAt = formatTime(world.now + (ruleOf(world, hold)?.gracePeriod ?? SPOT_GRACE) + 999);
    const events = [
      warning("Evicting", `A regular lease waits; this spot lease ends at ${evictAt}`),
    ];
    plan.add({ do: "settle", lease, update: { fields: { evictAt }, events } });
  } else if (plan.reached(due)) {
    const message = "The spot lease was evicted, since a regular one had nothing else";
    takeBack(world, hold, over("Evicted", message), plan);
  }
}

/** Calls off each eviction that no waiter needs any more. */
function spare(world: World, promised: ReadonlySet<Board>, plan: Plan): void {
  for (const { lease, board, until } of world.holds.values()) {
    if (!lease.status?.evictAt || until <= world.now || promised.has(board)) continue;
    plan.add({ do: "settle", lease, update: { fields: { evictAt: undefined } } });
  }
}

function extend(world: World, hold: Hold, plan: Plan): void {
  const { lease, board, until } = hold;
  if (!isRunning(lease) || until <= world.now || world.lab.lastUsed(lease) < Infinity) return;
  const rule = ruleOf(world, hold);
  const { granted, wanted } = tenureOf(lease);
  if (!rule?.extendWhileInUse || wanted !== until) return;
  const length = until - granted;
  if (!plan.reached(until - Math.min(EXTEND_AHEAD, length / 2))) return;
  const booked = world.calendar.on(board.name).find(({ to }) => to > until)?.from ?? Infinity;
  const limit = Math.min(granted + rule.maximumDuration, booked);
  const expiry = wholeSeconds(Math.min(until + Math.min(EXTEND_BY, length), limit));
  if (expiry <= until) return;
  const { begin, end: fixed } = readTimes(lease.spec ?? {});
  const spec = writeTimes({ begin, end: fixed && expiry, duration: expiry - (begin ?? granted) });
  plan.add({ do: "patch", lease, patch: { spec } });
}
