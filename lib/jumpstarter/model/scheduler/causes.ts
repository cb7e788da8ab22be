/** Why a lease has no board: a reason to wait, or to refuse it. */
import { ensure } from "../../../base/collections.ts";
import { cutBytes } from "../../../base/text.ts";
import { formatDuration } from "../../../base/time.ts";
import type { Labels } from "../../../gen/resource.ts";
import type { ExporterSet } from "../../../gen/virtualtarget.ts";
import { formatSelector } from "../../../kube/selector.ts";
import { controllerOf } from "../../../kube/meta.ts";
import { conditionOf, type Verdict } from "../../../runtime/conditions.ts";
import { covers, type Rule } from "../access.ts";
import { isHookFailure } from "../exporter.ts";
import { pending, pendingReason, unsatisfiable } from "../lease.ts";
import { fits, hasRoom, templateLabels } from "../pools.ts";
import { type Demand, inService, type Waiter } from "./demand.ts";
import type { Board, World } from "./world.ts";

/** Refuses a lease that nothing could ever serve. One that waits already has more patience. */
export function refusalOf(world: World, { lease, demand }: Waiter): Verdict | undefined {
  const { boards, sidelined, pools, terms: { pinned } } = demand;
  if (boards.size > 0 || pools.some(hasRoom)) return undefined;
  const recycling = pools.length > 0 && sidelined.some((board) => board.leaving);
  const patient = pendingReason(lease) !== undefined && sidelined.length + pools.length > 0;
  if (recycling || patient) return undefined;
  return (pinned ? refusePinned(world, demand, pinned) : refuseUnmatched(world, demand)) ??
    refuseUnapproved(world, demand);
}

function refusePinned(world: World, { matched, terms }: Demand, name: string): Verdict | undefined {
  const [board] = matched;
  if (!world.boards.has(name) || board?.leaving) {
    return unsatisfiable("ExporterNotFound", `Requested exporter ${name} was not found`);
  }
  if (!board) {
    const text = formatSelector(terms.selector);
    const message = `Requested exporter ${name} does not match selector ${text}`;
    return unsatisfiable("SelectorMismatch", message);
  }
  if (inService(board, terms)) return undefined;
  return unsatisfiable(
    "ExporterDisabled",
    `Requested exporter ${name} is disabled. To lease a disabled exporter, set ` +
      "spec.allowDisabled: true on the Lease, or use --allow-disabled with jmp create lease",
  );
}

function refuseUnmatched(world: World, demand: Demand): Verdict | undefined {
  const { matched, terms, pools: [full] } = demand;
  if (candidatesOf(world, demand).length > 0) return undefined;
  if (matched.length > 0) {
    const message = `All ${matched.length} exporters matching the selector are disabled`;
    return unsatisfiable("AllDisabled", message);
  }
  const hint = full ? `, and ExporterSet ${full.metadata.name} is at its ceiling` : "";
  const message = `No exporter matches the selector ${formatSelector(terms.selector)}${hint}`;
  return unsatisfiable("NoMatchingExporter", message);
}

function refuseUnapproved(world: World, demand: Demand): Verdict {
  const candidates = candidatesOf(world, demand);
  const relevant = (rule: Rule): boolean => candidates.some((labels) => covers(rule, labels));
  const limits = demand.admitting.filter(relevant).map((rule) => rule.maximumDuration);
  if (limits.length > 0) return tooLong(Math.max(...limits));
  const others = world.lab.access.rules.filter(relevant).map((rule) => rule.description);
  const descriptions = cutBytes([...new Set(others)].filter(Boolean).join("; "), 4096, "...");
  return unsatisfiable(
    "NoAccess",
    `While there are ${candidates.length} exporters matching the selector, none of them are ` +
      "approved by any policy for your client" +
      (descriptions && `. Matching policies: ${descriptions}`),
  );
}

export function tooLong(limit: number): Verdict {
  return unsatisfiable(
    "DurationExceeded",
    `The lease is longer than the ${formatDuration(limit)} that policy allows your client`,
  );
}

/** The labels of whatever could serve the lease if policy allowed: boards, and members to be. */
function candidatesOf(world: World, { matched, terms }: Demand): (Labels | undefined)[] {
  return [
    ...matched.filter((board) => inService(board, terms)).map((board) => board.labels),
    ...world.lab.pools.filter((set) => fits(set, terms) && hasRoom(set)).map(templateLabels),
  ];
}

/** Answers why each waiter waits, given the grants already in the world. */
export function causesIn(world: World): (waiter: Waiter) => Verdict {
  const shared = new Map<Demand, { cause: Verdict; rules: Rule[] }>();
  const find = (demand: Demand): { cause: Verdict; rules: Rule[] } => ({
    cause: causeOf(world, demand),
    rules: [...demand.offers.keys()],
  });
  return ({ lease, client, demand }) => {
    const { cause, rules } = ensure(shared, demand, find);
    if (rules.length > 0 && rules.every((rule) => world.isCapped(client, rule))) {
      const limit = Math.max(...rules.map((rule) => rule.maximumLeases));
      return pending("ClientLimit", `Your client holds the ${limit} leases that policy allows it`);
    }
    // Another's member coming up does not change that this lease waits for its own.
    const own = demand.pools.length > 0 && cause.reason === "NotAvailable" &&
      pendingReason(lease) === "Provisioning";
    const set = own ? growing(world, demand) : undefined;
    return set ? provisioning(set) : cause;
  };
}

function causeOf(world: World, demand: Demand): Verdict {
  const boards = [...demand.boards];
  const online = boards.filter((board) => world.isOnline(board));
  const working = online.filter((board) => !board.quarantined);
  const unheld = working.filter((board) => !world.isHeld(board));
  const set = working.length === 0 ? growing(world, demand) : undefined;
  if (set) return provisioning(set);
  if (boards.length === 0) {
    const count = demand.sidelined.length;
    return pending("Disabled", `All ${count} exporters matching the selector are disabled for now`);
  }
  if (online.length === 0) {
    return pending(
      "Offline",
      `While there are ${boards.length} available exporters (i.e. ${first(boards).name}), none ` +
        "of them are online",
    );
  }
  if (working.length === 0) {
    const { name, exporter } = first(online);
    const cause = conditionOf(exporter.status, "Quarantined")?.message;
    return pending("Quarantined", `Every online exporter is quarantined (${name}: ${cause})`);
  }
  if (unheld.length === 0) {
    return pending(
      "NotAvailable",
      `There are ${boards.length} approved exporters, (i.e. ${first(boards).name}) but all of ` +
        `them are already leased${trouble(working)}`,
    );
  }
  const booked = unheld.filter((board) => board.clean);
  if (booked.length > 0) {
    const message = `The free exporters (i.e. ${
      first(booked).name
    }) are booked before this lease would end`;
    return pending("Booked", message);
  }
  return pending(
    "NotReady",
    `There are ${online.length} online exporters, but none are ready (still cleaning up previous ` +
      `lease)${trouble(unheld)}`,
  );
}

/** A set that has a member on its way, or room for one. */
function growing(world: World, { pools, boards }: Demand): ExporterSet | undefined {
  if (pools.length === 0) return undefined;
  const starting = boards.values().filter((board) => !world.isOnline(board))
    .map((board) => controllerOf(board.exporter)?.uid).toArray();
  return pools.find((set) =>
    boards.size === 0 || hasRoom(set) || starting.includes(set.metadata.uid)
  );
}

function provisioning({ metadata, status }: ExporterSet): Verdict {
  const degraded = conditionOf(status, "Degraded");
  const but = degraded?.status === "True" ? `, but it is degraded: ${degraded.message}` : "";
  const message = `No exporter matches yet; ExporterSet ${metadata.name} can provision one${but}`;
  return pending("Provisioning", message);
}

/** What a failing hook said, since that may be why the queue does not move. */
function trouble(boards: readonly Board[]): string {
  for (const { name, exporter: { status } } of boards) {
    if (status?.hookFailures || isHookFailure(status?.exporterStatus)) {
      const message = status?.hookFailures?.message ?? status?.statusMessage ?? "";
      return `; a hook failed on ${name}: ${cutBytes(message, 512, "...")}`;
    }
  }
  return "";
}

function first(boards: readonly Board[]): Board {
  return boards.reduce((a, b) => b.name < a.name ? b : a);
}
