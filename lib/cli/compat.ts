/** The Go controller's command line, so that its Deployment needs only another image. */

export interface Translation {
  readonly args: readonly string[];
  /** One sentence for each flag that cannot have the effect it had. */
  readonly notes: readonly string[];
}

const SERVERS = ["run", "router"];
const OWN_FLAGS = ["-h", "--help", "-V", "--version"];

const isOn = (value: string): boolean => !/^(false|f|0)$/i.test(value);

/** A number asks zap for more than debug. */
function logLevel(level: string): string {
  const known = { warn: "warning", panic: "error" }[level.toLowerCase()] ?? level.toLowerCase();
  return /^\d+$/.test(level) ? "debug" : known;
}

/** Flags that take a value, and what stands in for each. */
const VALUED = new Map<string, (value: string) => string[]>([
  ["zap-log-level", (level) => [`--log-level=${logLevel(level)}`]],
  ["zap-encoder", (name) => [`--log-format=${name.toLowerCase().replace("console", "text")}`]],
  ["zap-stacktrace-level", () => []],
  ["zap-time-encoding", () => []],
]);

/** In Go, these take a value only after `=`. */
const SWITCHES = ["zap-devel", "enable-http2", "metrics-secure"];

/** Flags with no command mean `run`, and a server's flags may have one dash. */
export function translateGoArguments(given: readonly string[]): Translation {
  const [first = ""] = given;
  const bare = first.startsWith("-") && !OWN_FLAGS.includes(first);
  if (!bare && !SERVERS.includes(first)) return { args: given, notes: [] };
  // Its account has no rights for the other controllers, whose CRDs may be installed too.
  const args = bare ? ["run", "--controllers=jumpstarter"] : [first];
  const notes: string[] = [];
  const rest = given.slice(bare ? 0 : 1).values();
  for (const arg of rest) {
    const [, name, value] = /^--?([a-z][a-z\d-]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const replace = VALUED.get(name ?? "");
    if (name === undefined) args.push(arg);
    else if (replace) args.push(...replace(value ?? rest.next().value ?? ""));
    else if (!SWITCHES.includes(name)) args.push(arg.replace(/^--?/, "--"));
    else if (name === "metrics-secure" && isOn(value ?? "true")) {
      notes.push("--metrics-secure has no effect: /metrics is served over plain HTTP.");
    }
  }
  return { args, notes };
}
