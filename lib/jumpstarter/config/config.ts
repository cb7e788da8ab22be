/** The lab's configuration as plain values. Durations are milliseconds. */
import { HOUR, MINUTE, SECOND } from "../../base/clock.ts";
import type { Labels } from "../../gen/resource.ts";
import type { Keepalive } from "../../grpc/mod.ts";

export type Claims = Readonly<Record<string, unknown>>;

/** One single sign-on provider. */
export interface Provider {
  readonly url: string;
  readonly discoveryURL: string;
  /** PEM text or a file's path. Without it, the system's roots are trusted. */
  readonly certificateAuthority?: string;
  readonly audiences: readonly string[];
  /** What `jmp login` calls itself there. */
  readonly clientId: string;
  /** Applies the provider's rules and mappings to verified claims. Throws if one refuses them. */
  usernameOf(claims: Claims): string;
}

/** What the Go controller's weak key is used for, from the most to the least. */
export const LEGACY_MODES = ["sign", "accept", "off"] as const;
export type LegacyMode = typeof LEGACY_MODES[number];

export interface Authentication {
  readonly internal: {
    readonly prefix: string;
    readonly tokenLifetime: number;
    /** Unset leaves it to what the first start found. */
    readonly legacyKey?: LegacyMode;
  };
  /** Tokens of this cluster's own service accounts. */
  readonly k8s: {
    readonly enabled: boolean;
    readonly audiences: readonly string[];
    readonly prefix: string;
  };
  readonly jwt: readonly Provider[];
}

export interface RouterEntry {
  readonly name: string;
  readonly endpoint: string;
  readonly labels: Labels;
}

export interface LabConfig {
  readonly authentication: Authentication;
  readonly provisioning: { readonly enabled: boolean };
  readonly keepalive: Keepalive;
  readonly maxTags: number;
  readonly hiddenLabels: ReadonlySet<string>;
  /** The notice for each key. */
  readonly deprecatedLabels: ReadonlyMap<string, string>;
  /** By name. */
  readonly routers: readonly RouterEntry[];
  readonly telemetry: {
    readonly enabled: boolean;
    readonly endpoint?: string;
    readonly certificate?: string;
    readonly minSeverity: string;
  };
  readonly offlineTimeout: number;
  readonly handoverTimeout: number;
  /** 0 turns a rule off; a `coolOff` of 0 lasts until someone clears the quarantine. */
  readonly quarantine: {
    readonly hookFailures: number;
    readonly stuckTimeout: number;
    readonly coolOff: number;
  };
  /** How long ended leases are kept; 0 is for ever. */
  readonly leaseRetention: number;
  /** For each client. */
  readonly maxWaitingLeases: number;
  /** For each identity. */
  readonly limits: {
    readonly callsPerSecond: number;
    readonly burst: number;
    readonly streams: number;
  };
}

export const DEFAULT_CONFIG: LabConfig = {
  authentication: {
    internal: { prefix: "internal:", tokenLifetime: 8760 * HOUR },
    k8s: { enabled: false, audiences: ["jumpstarter"], prefix: "kubernetes:" },
    jwt: [],
  },
  provisioning: { enabled: false },
  keepalive: {},
  maxTags: 10,
  hiddenLabels: new Set(),
  deprecatedLabels: new Map(),
  routers: [],
  telemetry: { enabled: false, minSeverity: "info" },
  offlineTimeout: 60 * SECOND,
  handoverTimeout: 2 * MINUTE,
  quarantine: { hookFailures: 3, stuckTimeout: 15 * MINUTE, coolOff: 30 * MINUTE },
  leaseRetention: 0,
  maxWaitingLeases: 1000,
  limits: { callsPerSecond: 1000, burst: 5000, streams: 256 },
};
