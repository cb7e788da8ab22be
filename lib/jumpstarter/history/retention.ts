/** The leader's task that deletes ended leases once they are older than the retention. */
import { HOUR, MINUTE, SECOND } from "../../base/clock.ts";
import { logger } from "../../base/log.ts";
import { counter } from "../../base/metrics.ts";
import { Scope, sleep } from "../../base/signal.ts";
import { isConflict } from "../../kube/errors.ts";
import type { Settings } from "../config/mod.ts";
import type { Lab } from "../lab.ts";
import { ENDED_LABEL } from "../model/names.ts";
import { stintOf } from "./model/stint.ts";
import { scanLeases } from "./scan.ts";

const log = logger("history");
const deletions = counter(
  "rollcall_history_deleted_leases_total",
  "Ended leases deleted because they were older than the retention.",
);

/** Between two deletions, so that a large backlog never crowds out grants. */
const PAUSE = 50;

export async function runRetention(
  lab: Lab,
  settings: Settings,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const retention = settings.current.leaseRetention;
    // A new setting stops the sweep at once, since it may keep what the old one would delete.
    using term = new Scope(signal);
    using _edits = settings.subscribe(() => {
      if (settings.current.leaseRetention !== retention) term.abort();
    });
    const rest = retention <= 0 ? Infinity : await sweep(lab, retention, term.signal).catch(
      (error) => {
        if (!term.signal.aborted) log.warn("cannot delete old leases; retrying", { error });
        return Math.min(retention, MINUTE);
      },
    );
    await sleep(Math.max(rest, SECOND), term.signal, lab.clock);
  }
}

/** Answers how long to rest: until the next lease is due, and an hour at least if they are kept longer. */
async function sweep(
  { leases, clock }: Lab,
  retention: number,
  signal: AbortSignal,
): Promise<number> {
  let oldest = clock.now();
  let deleted = 0;
  for await (const batch of scanLeases(leases.api, ENDED_LABEL, signal)) {
    for (const lease of batch.leases) {
      const { ended = Infinity } = stintOf(lease);
      if (ended + retention > clock.now()) {
        oldest = Math.min(oldest, ended);
        continue;
      }
      const { name, uid, resourceVersion } = lease.metadata;
      try {
        await leases.api.delete(name, signal, { uid, resourceVersion });
        deletions.inc();
        deleted++;
      } catch (error) {
        if (!isConflict(error)) throw error;
      }
      await sleep(PAUSE, signal, clock);
    }
  }
  if (deleted > 0) log.info("deleted old leases", { count: deleted });
  return Math.max(oldest + retention - clock.now(), Math.min(retention, HOUR));
}
