/** The HyperFleet API's configuration file, and the paths that it shares with the pod. */
import { parseYaml, toYaml } from "../../base/yaml.ts";
import type { ConfigMap } from "../../gen/builtin.ts";
import type { HyperFleetConfigSpec } from "../../gen/hyperfleet.ts";
import type { ConfigKey, Inputs, SecretUse } from "./component.ts";
import { isKeysUrl } from "./openid.ts";

/** A kind of resource that the API serves, in the API's own words. */
export interface Entity {
  readonly kind: string;
  readonly plural: string;
  readonly parent_kind?: string;
  readonly on_parent_delete?: "cascade" | "restrict";
  readonly spec_schema_name: string;
  readonly required_adapters?: readonly string[];
  readonly name_min_len?: number;
  readonly name_max_len?: number;
  readonly require_spec_schema?: boolean;
}

interface Jwt {
  readonly enabled: boolean;
  readonly configs?: readonly {
    readonly issuer_url?: string;
    readonly audience?: string;
    readonly jwk_cert_file?: string;
    readonly jwk_cert_url?: string;
  }[];
}

export const API_CONFIG: ConfigKey = { configMap: "hyperfleet-api-config", key: "config.yaml" };
export const PORTS = { http: 8000, health: 8080, metrics: 9090 } as const;

export function secretFolder(role: string): string {
  return `/etc/hyperfleet-secrets/${role}`;
}

export function apiSecrets({ api: { database, tls, auth } }: HyperFleetConfigSpec): SecretUse[] {
  return Object.entries({
    database: database.secretRef,
    tls: tls?.secretRef,
    jwks: auth.enabled ? auth.jwkCertSecretRef : undefined,
  }).flatMap(([role, ref]) => ref ? [{ role, name: ref.name }] : []);
}

/** The API refuses keys that it does not know, and binds to localhost unless told otherwise. */
export function apiConfig(inputs: Inputs, entities: readonly Entity[]): string {
  const host = "0.0.0.0";
  const tls = inputs.spec.api.tls && {
    enabled: true,
    cert_file: `${secretFolder("tls")}/tls.crt`,
    key_file: `${secretFolder("tls")}/tls.key`,
  };
  return toYaml({
    server: { host, port: PORTS.http, tls, jwt: jwt(inputs) },
    health: { host, port: PORTS.health },
    metrics: { host, port: PORTS.metrics },
    entities,
  });
}

function jwt({ spec, jwksUri }: Inputs): Jwt {
  const { enabled, issuer, audience, jwkCertSecretRef } = spec.api.auth;
  if (!enabled) return { enabled };
  const keys = jwkCertSecretRef
    ? { jwk_cert_file: `${secretFolder("jwks")}/jwks.json` }
    : { jwk_cert_url: jwksUri };
  return { enabled, configs: [{ issuer_url: issuer, audience, ...keys }] };
}

/** What an earlier run discovered for this issuer. The ConfigMap may have been edited since. */
export function appliedJwksUri(applied: ConfigMap | undefined, issuer: string): string | undefined {
  try {
    const { value } = parseYaml(applied?.data?.[API_CONFIG.key] ?? "", API_CONFIG.key);
    const [entry] = (value as { server: { jwt: Jwt } }).server.jwt.configs ?? [];
    const found = entry?.issuer_url === issuer ? entry.jwk_cert_url : undefined;
    return isKeysUrl(found) ? found : undefined;
  } catch {
    return undefined;
  }
}
