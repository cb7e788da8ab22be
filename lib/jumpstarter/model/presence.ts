/** Each thing that can happen to an exporter, as a status update. One function derives the rest. */
import { MINUTE } from "../../base/clock.ts";
import { cutBytes } from "../../base/text.ts";
import { formatDuration, formatTime, parseTime } from "../../base/time.ts";
import type { Exporter, ExporterStatus } from "../../gen/jumpstarter.ts";
import {
  isTrue,
  normal,
  type Notice,
  type StatusUpdate,
  type Verdict,
  verdict,
  warning,
} from "../../runtime/conditions.ts";
import { isHookFailure, isOnline, type ReportedStatus } from "./exporter.ts";

type Update = StatusUpdate<Exporter>;
type Fields = NonNullable<Update["fields"]>;
export type Connection = NonNullable<ExporterStatus["connection"]>;

export const LONGEST_MESSAGE = 4096;

export interface Moment {
  readonly now: number;
  readonly offlineTimeout: number;
}

/** A fresh process owes no report about the lease that its predecessor served. */
export function registered(exporter: Exporter, devices: ExporterStatus["devices"]): Update {
  const { connection } = exporter.status ?? {};
  const fields: Fields = {
    devices,
    awaitingReport: undefined,
    lastReport: undefined,
    connection: connection?.closed ? undefined : connection,
  };
  return withRegistration(exporter, { fields });
}

export function unregistered(exporter: Exporter, reason: string, moment: Moment): Update {
  const report = reportFields("Offline", reason || "Exporter unregistered", moment.now);
  return derive(exporter, { ...report, devices: undefined }, moment);
}

export function reported(
  exporter: Exporter,
  status: ReportedStatus,
  message: string,
  moment: Moment,
): Update {
  const fields = reportFields(status, message, moment.now);
  const hookFailures = countFailure(exporter.status?.hookFailures, fields);
  return derive(exporter, { ...fields, hookFailures }, moment);
}

/** An exporter does not report again after a reconnect, so a stored Offline has to go. */
export function connected(exporter: Exporter, connection: Connection, moment: Moment): Update {
  const { exporterStatus, lastReport } = exporter.status ?? {};
  const back: Fields = exporterStatus !== "Offline" ? {} : {
    exporterStatus: lastReport?.exporterStatus,
    statusMessage: lastReport?.statusMessage,
    lastReport: undefined,
  };
  return derive(exporter, { ...back, connection, lastSeen: formatTime(moment.now) }, moment);
}

export function disconnected(connection: Connection, now: number): Update {
  return { fields: { connection: { ...connection, closed: true }, lastSeen: formatTime(now) } };
}

/** The leader's view: `lost` is whether the exporter has been unseen for too long. */
export function judged(exporter: Exporter, lost: boolean, moment: Moment): Update {
  const { lastSeen, exporterStatus, statusMessage, connection } = exporter.status ?? {};
  if (!lastSeen) {
    return derive(exporter, { exporterStatus: "Offline", statusMessage: "Never seen" }, moment);
  }
  if (!lost) return derive(exporter, {}, moment);
  // The message of a clean shutdown survives.
  const hidden: Fields = exporterStatus === "Offline" ? {} : {
    exporterStatus: "Offline",
    statusMessage: `Connection lost - last seen more than ${span(moment)} ago`,
    lastReport: { exporterStatus, statusMessage },
  };
  const closed = connection && { ...connection, closed: true };
  return derive(exporter, { ...hidden, connection: closed }, moment, true);
}

function reportFields(exporterStatus: ReportedStatus, message: string, now: number): Fields {
  return {
    exporterStatus,
    statusMessage: cutBytes(message, LONGEST_MESSAGE) || undefined,
    lastSeen: formatTime(now),
    awaitingReport: undefined,
    lastReport: undefined,
  };
}

/** A lease counts once, however many of its hooks fail. The next claim closes the count. */
function countFailure(
  run: ExporterStatus["hookFailures"],
  { exporterStatus, statusMessage }: Fields,
): ExporterStatus["hookFailures"] {
  if (!isHookFailure(exporterStatus)) return run;
  const count = (run?.count ?? 0) + (run?.current ? 0 : 1);
  return { count, current: true, message: statusMessage ?? `${exporterStatus}` };
}

/** Adds the conditions and Events that follow from the new fields. */
function derive(exporter: Exporter, changes: Fields, moment: Moment, lost = false): Update {
  const status = { ...exporter.status, ...changes };
  const moved = status.exporterStatus !== exporter.status?.exporterStatus;
  const fields = moved ? { ...changes, statusSince: formatTime(moment.now) } : changes;
  const condition = online(status, lost, moment);
  const flipped = (condition.status === "True") !== isOnline(exporter);
  const events = flipped ? [announce(exporter.metadata.name, status, condition)] : [];
  return withRegistration(exporter, { fields, conditions: [condition], events });
}

function online(status: ExporterStatus, lost: boolean, moment: Moment): Verdict {
  const { lastSeen, exporterStatus, statusMessage = "" } = status;
  if (!lastSeen) return verdict("Online", false, "Seen", "Never seen");
  if (lost) return verdict("Online", false, "Seen", `Last seen more than ${span(moment)} ago`);
  if (exporterStatus === "Offline" || exporterStatus === "Unspecified") {
    return verdict("Online", false, "Offline", statusMessage);
  }
  return exporterStatus
    ? verdict("Online", true, "StatusReported", `Exporter reported status: ${exporterStatus}`)
    : verdict("Online", true, "Seen", `Last seen less than ${span(moment)} ago`);
}

function announce(name: string, status: ExporterStatus, online: Verdict): Notice {
  const seen = formatTime(parseTime(status.lastSeen) ?? 0).replace("T", " ")
    .replace("Z", " +0000 UTC");
  if (online.status === "True") {
    return normal("ExporterOnline", `Exporter is online: exporter=${name} lastSeen=${seen}`);
  }
  return warning(
    "ExporterOffline",
    online.reason === "Offline"
      ? `Exporter reported offline (graceful shutdown): exporter=${name} message=${online.message}`
      : `Exporter went offline (connection lost): exporter=${name} lastSeen=${seen}`,
  );
}

function withRegistration(exporter: Exporter, update: Update): Update {
  const { devices } = { ...exporter.status, ...update.fields };
  const holds = devices !== undefined;
  const notice = holds
    ? normal(
      "ExporterRegistered",
      `Exporter registered its capabilities: deviceCount=${devices.length}`,
    )
    : warning(
      "ExporterUnregistered",
      `Exporter lost its device registration: exporter=${exporter.metadata.name}`,
    );
  const condition = verdict("Registered", holds, holds ? "Register" : "Unregister", "");
  const flipped = holds !== isTrue(exporter.status, "Registered");
  return {
    ...update,
    conditions: [...update.conditions ?? [], condition],
    events: [...update.events ?? [], ...flipped ? [notice] : []],
  };
}

function span({ offlineTimeout }: Moment): string {
  return offlineTimeout === MINUTE ? "1 minute" : formatDuration(offlineTimeout);
}
