/** The leader's watch over exporters: who has been unseen for too long, and who is broken. */
import { parseTime } from "../../base/time.ts";
import type { Exporter } from "../../gen/jumpstarter.ts";
import { warning } from "../../runtime/conditions.ts";
import { WorkQueue } from "../../runtime/mod.ts";
import { isHeartbeat } from "../changes.ts";
import { isOnline } from "../model/exporter.ts";
import { CLEAR_QUARANTINE } from "../model/names.ts";
import { judged } from "../model/presence.ts";
import { quarantine, wantsClearing } from "../model/quarantine.ts";
import type { Presence } from "../replicas/presence.ts";
import type { LabView } from "../view.ts";

export async function runExporters(
  view: LabView,
  presence: Presence,
  signal: AbortSignal,
): Promise<void> {
  const { lab, settings } = view;
  const queue = new WorkQueue("exporters", lab.clock);
  const term = lab.clock.monotonic();
  using _exporters = lab.exporters.follow((after, before, name) => {
    if (after && before && isOnline(before) && !isOnline(after)) warnHolder(view, after);
    // A heartbeat moves a deadline, which is looked at again when the old one comes.
    if (!isHeartbeat(after, before) || (after && !isOnline(after))) queue.add(name);
  });
  using _settings = settings.subscribe(() => {
    for (const { metadata } of lab.exporters.values()) queue.add(metadata.name);
  });
  await queue.run((name, signal) => {
    const now = lab.clock.monotonic();
    const excusedUntil = Math.max(term, presence.arrivals.excusedUntil(name, now));
    return reconcile(view, name, lab.clock.now() - (now - excusedUntil), signal);
  }, signal);
}

async function reconcile(
  view: LabView,
  name: string,
  excusedUntil: number,
  signal: AbortSignal,
): Promise<number> {
  const { lab: { exporters, exporterStatus, clock }, settings } = view;
  const { offlineTimeout, handoverTimeout, quarantine: rules } = settings.current;
  let exporter = exporters.get(name);
  // `jmp admin` crashes on a status that lacks the credential, so that is written first.
  if (!exporter?.status || !(exporter.status.credential || exporter.status.lastSeen)) {
    return Infinity;
  }
  const now = clock.now();

  const lostAt = lastSeen(view, exporter, excusedUntil) + offlineTimeout;
  const presence = judged(exporter, now >= lostAt, { now, offlineTimeout });
  exporter = await exporterStatus.write(exporter, presence, signal);

  const ruling = quarantine(exporter, rules, now);
  if (ruling.update) exporter = await exporterStatus.write(exporter, ruling.update, signal);
  if (wantsClearing(exporter)) {
    const metadata = { annotations: { [CLEAR_QUARANTINE]: null } };
    exporter = await exporters.patch(exporter, { metadata }, signal);
  }

  // A mark is cleared by whoever holds the exporter's stream. This one has never had any.
  const { handover, connection } = exporter.status ?? {};
  const stale = handover && !connection
    ? (parseTime(handover.since) ?? 0) + handoverTimeout
    : Infinity;
  if (now >= stale) {
    await exporterStatus.write(exporter, { fields: { handover: undefined } }, signal);
  }

  return Math.min(ruling.wakeAt, ...[lostAt, stale].filter((time) => time > now));
}

/**
 * An exporter that was online gets its full time again after an outage, a change of leader, or a
 * backlog of new streams that it may have been caught in.
 */
function lastSeen({ peers }: LabView, exporter: Exporter, excusedUntil: number): number {
  const { lastSeen, connection } = exporter.status ?? {};
  return Math.max(
    (parseTime(lastSeen) ?? -Infinity) + 999,
    connection && !connection.closed ? peers.lastSeen(connection.replica) : -Infinity,
    isOnline(exporter) ? Math.max(excusedUntil, peers.sightedSince) : -Infinity,
  );
}

function warnHolder({ lab }: LabView, { metadata, status }: Exporter): void {
  const lease = lab.leases.get(status?.leaseRef?.name ?? "");
  if (!lease) return;
  const message = `Exporter ${metadata.name} went offline; the lease goes on in case it comes back`;
  lab.leaseStatus.record(lease, warning("ExporterOffline", message));
}
