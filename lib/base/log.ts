/** Logging, on LogTape: one JSON object a line, or aligned text on a terminal. */
import { configureSync, getLogger, type LogLevel, type LogRecord } from "@logtape/logtape";
import { DescribedError, messageOf } from "./errors.ts";
import { printable } from "./text.ts";

export type { LogLevel };
export type Fields = Readonly<Record<string, unknown>>;

/** Messages are fixed text; whatever varies goes into the fields. */
export type Logger = Record<
  "debug" | "info" | "warn" | "error",
  (message: string, fields?: Fields) => void
>;

export function logger(name: string): Logger {
  return getLogger(["rollcall", name]);
}

export interface LogOptions {
  readonly level?: LogLevel;
  readonly format?: "json" | "text";
  readonly write?: (line: string) => void;
}

/** Turns logging on. Until then, nothing is written. */
export function configureLogs(options: LogOptions = {}): void {
  const { level = "info", format = Deno.stderr.isTerminal() ? "text" : "json" } = options;
  const { write = (line) => console.error("%s", line) } = options;
  const render = format === "json" ? asJson : asText;
  configureSync({
    reset: true,
    sinks: { out: (record) => write(render(record)) },
    loggers: [
      { category: "rollcall", lowestLevel: level, sinks: ["out"] },
      { category: ["logtape", "meta"], lowestLevel: "error", sinks: ["out"] },
    ],
  });
}

/** An `error` field shows as its message alone, since a chain of causes can hold anything. */
function fieldsOf({ properties }: LogRecord): Fields {
  const { error } = properties;
  if (error === undefined) return properties;
  const described = error instanceof DescribedError ? error.fields : {};
  return { ...properties, ...described, error: messageOf(error) };
}

function asJson(record: LogRecord): string {
  const head = {
    ts: new Date(record.timestamp).toISOString(),
    level: record.level,
    logger: record.category.at(-1),
    msg: record.rawMessage,
  };
  // The head comes first, and no field can replace it.
  return JSON.stringify({ ...head, ...fieldsOf(record), ...head });
}

function asText(record: LogRecord): string {
  const time = new Date(record.timestamp).toTimeString().slice(0, 8);
  const fields = Object.entries(fieldsOf(record))
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => {
      const bare = typeof value === "string" && /^[\w./:-]+$/.test(value);
      return `${key}=${bare ? value : JSON.stringify(value)}`;
    });
  const head = `${time} ${record.level.padEnd(7)} ${record.category.at(-1)}: ${record.rawMessage}`;
  return printable([head, ...fields].join(" "));
}
