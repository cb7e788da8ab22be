/** TelemetryService: each entry that an exporter pushes becomes one line of our log. */
import { logger } from "../../base/log.ts";
import { cutBytes } from "../../base/text.ts";
import { type LogEntry, TelemetryService } from "../../gen/proto/jumpstarter.ts";
import { Code, GrpcError, implement, type Service } from "../../grpc/mod.ts";
import type { Deps } from "./deps.ts";
import { toTypedError } from "./errors.ts";
import { fromWire } from "./messages.ts";

const MOST_ENTRIES = 500;
const MOST_EXTRA_FIELDS = 16;
const LONGEST = { message: 4096, key: 64, value: 256 };

/** A collector that flattens `extra` must not be misled about whose line it is. */
const RESERVED = new Set(
  "component exporter severity namespace ts lease client operation result driver_type".split(" "),
);

const log = logger("telemetry");

export function telemetryService({ door, identity, settings }: Deps): Service {
  return implement(TelemetryService, {
    async pushLogs({ entries }, call) {
      const { kind, metadata: { name, namespace } } = await door
        .either(await identity.completed(call))
        .catch((error) => Promise.reject(toTypedError(error)));
      if (kind !== "Exporter") {
        throw new GrpcError(Code.PERMISSION_DENIED, "only exporters can push logs");
      }
      if (!settings.current.telemetry.enabled) {
        throw new GrpcError(Code.FAILED_PRECONDITION, "telemetry is not enabled in this lab");
      }
      const own = entries.slice(0, MOST_ENTRIES).filter((entry) =>
        (entry.exporter || name) === name && (entry.namespace || namespace) === namespace
      );
      for (const entry of own) {
        const level = /^(error|critical)$/i.test(entry.severity) ? "error" : "info";
        log[level]("exporter log", { exporter: name, namespace, ...fieldsOf(entry) });
      }
      return { accepted: own.length, dropped: entries.length - own.length };
    },
  });
}

/** Whatever the exporter wrote is a value, or a key within `extra`. */
function fieldsOf(entry: LogEntry): Record<string, unknown> {
  const { severity, component, lease, client, operation, result, driverType } = entry;
  const labels = { severity, component, lease, client, operation, result, driver_type: driverType };
  const extra = Object.entries(entry.extraFields).filter(([key]) => !RESERVED.has(key));
  return {
    message: cutBytes(entry.message, LONGEST.message),
    // Null for a time that no date can hold.
    time: new Date(fromWire(entry.timestamp) ?? NaN).toJSON() ?? undefined,
    ...shortened(Object.entries(labels).filter(([, value]) => value !== "")),
    extra: extra.length > 0 ? shortened(extra.slice(0, MOST_EXTRA_FIELDS)) : undefined,
  };
}

function shortened(fields: [string, string][]): Record<string, string> {
  return Object.fromEntries(
    fields.map(([key, value]) => [cutBytes(key, LONGEST.key), cutBytes(value, LONGEST.value)]),
  );
}
