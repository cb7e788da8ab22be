/** From the ConfigMap's data to a configuration. */
import type { z } from "zod";
import { compareText } from "../../base/collections.ts";
import { UserError } from "../../base/errors.ts";
import { parseYaml } from "../../base/yaml.ts";
import type { Labels } from "../../gen/resource.ts";
import { type Authentication, DEFAULT_CONFIG, type LabConfig, type Provider } from "./config.ts";
import { AUTHENTICATION, CONFIG, ROUTERS } from "./schema.ts";

export type Path = readonly PropertyKey[];

/** Says what is wrong with the value at a path, in a sentence that names its key and line. */
type Describe = (path: Path, problem: string) => string;

export interface Parsed {
  readonly config: LabConfig;
  /** What the Go controller accepts, but has no effect. */
  readonly warnings: readonly string[];
}

/** Any key may be absent. Throws a `UserError` that starts with `source`. */
export async function parseConfig(data: Labels, source: string): Promise<Parsed> {
  const read = <T>(key: string, schema: z.ZodType<T>, text = data[key]): [T, Describe] =>
    readDocument(text ?? "", `${source}, key ${key}`, schema);
  const old = data.authentication !== undefined;
  const [config, inConfig] = read("config", CONFIG, old ? "" : data.config);
  const [routers, inRouters] = read("router", ROUTERS);
  const [authentication, inAuthentication]: [Config["authentication"], Describe] = old
    ? read("authentication", AUTHENTICATION)
    : [config.authentication, (path, problem) => inConfig(["authentication", ...path], problem)];

  const entries = Object.entries(routers).sort(([a], [b]) => compareText(a, b));
  const warnings = entries.filter(([, { endpoint }]) => !endpoint)
    .map(([name]) => inRouters([name], "has no endpoint, so it is left out"));
  if (old && data.config?.trim()) {
    warnings.push(`${source}: key authentication replaces key config; keep only one of them.`);
  }
  return {
    warnings,
    config: {
      ...generalSettings(config),
      authentication: await authenticationSettings(authentication, inAuthentication),
      routers: entries.flatMap(([name, { endpoint, labels }]) =>
        endpoint ? [{ name, endpoint, labels }] : []
      ),
    },
  };
}

type Config = z.output<typeof CONFIG>;

function readDocument<T>(text: string, source: string, schema: z.ZodType<T>): [T, Describe] {
  const { value, lineOf } = parseYaml(text, source);
  const describe: Describe = (path, problem) =>
    `${source}, line ${lineOf(path)}: ${formatPath(path)} ${problem}.`;
  const result = schema.safeParse(value);
  if (result.success) return [result.data, describe];
  const problems = result.error.issues.map((issue) => ({
    path: [...issue.path, ...issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : []],
    message: issue.message,
  }));
  const first = problems.reduce((a, b) => lineOf(b.path) < lineOf(a.path) ? b : a);
  throw new UserError(describe(first.path, first.message));
}

function formatPath(path: Path): string {
  const steps = path.map((step) => typeof step === "number" ? `[${step}]` : `.${String(step)}`);
  return steps.join("").replace(/^\./, "").slice(0, 200) || "the document";
}

/** The defaults, with whatever is set laid over them. */
function over<T extends object>(defaults: T, given: Partial<T>): T {
  const set = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(set) };
}

function generalSettings(config: Config): LabConfig {
  const { maxTags = 0, retention, maxWaiting } = config.leasePolicy;
  // Pings are always answered, however often they come.
  const { minTime: _, permitWithoutStream: __, ...keepalive } = config.grpc.keepalive;
  const { logging, ...telemetry } = config.telemetry;
  const minSeverity = logging.filter.min_severity;
  return over(DEFAULT_CONFIG, {
    ...config.exporters,
    provisioning: config.provisioning,
    keepalive: over(DEFAULT_CONFIG.keepalive, keepalive),
    maxTags: maxTags > 0 ? maxTags : undefined,
    hiddenLabels: new Set(config.hiddenLabels.keys),
    deprecatedLabels: new Map(Object.entries(config.deprecatedLabels.keys)),
    telemetry: over(DEFAULT_CONFIG.telemetry, { ...telemetry, minSeverity }),
    quarantine: over(DEFAULT_CONFIG.quarantine, config.quarantine),
    leaseRetention: retention,
    maxWaitingLeases: maxWaiting,
    limits: over(DEFAULT_CONFIG.limits, config.limits),
  });
}

async function authenticationSettings(
  { internal, k8s, jwt }: Config["authentication"],
  describe: Describe,
): Promise<Authentication> {
  const providers: Provider[] = [];
  for (const [index, authenticator] of jwt.entries()) {
    const { compileProvider } = await import("./provider.ts");
    providers.push(
      await compileProvider(authenticator, (path, problem) => {
        throw new UserError(describe(["jwt", index, ...path], problem));
      }),
    );
  }
  const defaults = DEFAULT_CONFIG.authentication;
  const audiences = k8s.audiences.length > 0 ? k8s.audiences : undefined;
  return {
    internal: over(defaults.internal, internal),
    k8s: over(defaults.k8s, { ...k8s, audiences }),
    jwt: providers,
  };
}
