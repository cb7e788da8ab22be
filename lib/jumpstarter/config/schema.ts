/** The shape of each document in the ConfigMap. */
import { z } from "zod";
import { LEGACY_MODES } from "./config.ts";
import {
  anyDuration,
  count,
  duration,
  flag,
  list,
  literal,
  map,
  openSection,
  positiveDuration,
  section,
  text,
} from "./values.ts";

const SEVERITIES = ["debug", "info", "warning", "error", "critical"];

const prefixed = section({ claim: text, prefix: literal.optional(), expression: text });

/** Kubernetes' `JWTAuthenticator`, with `clientId` added. */
const authenticator = section({
  issuer: section({
    url: text,
    discoveryURL: text,
    certificateAuthority: text,
    audiences: list(literal),
    audienceMatchPolicy: text,
    egressSelectorType: text,
  }),
  clientId: text,
  claimValidationRules: list(
    section({ claim: text, requiredValue: text, expression: text, message: text }),
  ),
  claimMappings: section({
    username: prefixed,
    groups: prefixed,
    uid: section({ claim: text, expression: text }),
    extra: list(section({ key: text, valueExpression: text })),
  }),
  userValidationRules: list(section({ expression: text, message: text })),
});

export type Authenticator = z.output<typeof authenticator>;

// A tool that reads YAML 1.1 rewrites a bare `off` as `false`.
const legacyKey = text.transform((value) => value === "false" ? "off" : value).pipe(
  z.enum([...LEGACY_MODES, "auto"], "must be auto, sign, accept or off").optional(),
).transform((value) => value === "auto" ? undefined : value);

const authentication = {
  internal: section({ prefix: text, tokenLifetime: positiveDuration, legacyKey }),
  k8s: section({ enabled: flag, audiences: list(literal), prefix: text }),
  jwt: list(authenticator),
};

const unlessZero = anyDuration.transform((value) => value && value > 0 ? value : undefined);

/** The key `config`. */
export const CONFIG = section({
  authentication: section(authentication),
  provisioning: section({ enabled: flag }),
  grpc: section({
    keepalive: section({
      minTime: anyDuration,
      permitWithoutStream: flag,
      timeout: unlessZero,
      intervalTime: unlessZero,
      maxConnectionIdle: unlessZero,
      maxConnectionAge: unlessZero,
      maxConnectionAgeGrace: unlessZero,
    }),
  }),
  leasePolicy: section({ maxTags: count(-Infinity), retention: duration, maxWaiting: count(1) }),
  hiddenLabels: section({ keys: list(literal) }),
  deprecatedLabels: section({ keys: map(literal) }),
  telemetry: section({
    enabled: flag,
    endpoint: text,
    certificate: text,
    logging: section({ filter: section({ min_severity: text }) }),
  }).refine(
    ({ enabled, logging }) =>
      !enabled || SEVERITIES.includes(logging.filter.min_severity ?? "info"),
    {
      path: ["logging", "filter", "min_severity"],
      error: `must be one of ${SEVERITIES.join(", ")}`,
    },
  ),
  exporters: section({ offlineTimeout: positiveDuration, handoverTimeout: positiveDuration }),
  quarantine: section({ hookFailures: count(0), stuckTimeout: duration, coolOff: duration }),
  limits: section({ callsPerSecond: count(1), burst: count(1), streams: count(1) }),
});

/** The older key `authentication`. */
export const AUTHENTICATION = section({ apiVersion: text, kind: text, ...authentication });

/** The key `router`. */
export const ROUTERS = map(openSection({ endpoint: text, labels: map(literal) }));
