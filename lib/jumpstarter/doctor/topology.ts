/** Whether the running processes and the router map fit together. Pure. */
import type { RouterEntry } from "../config/config.ts";
import type { Advert } from "../replicas/beacon.ts";
import { error, type Finding, ok, warning } from "./findings.ts";

/** `adverts` are those of the processes that are alive and not draining. */
export function judgeReplicas(adverts: readonly Advert[]): Finding[] {
  const controllers = adverts.filter(({ role }) => role === "controller");
  if (controllers.length === 0) {
    const fix = "Check --namespace; then start `rollcall run`, or read its log for why it stops.";
    return [error("NoController", "No rollcall controller runs in this namespace.", fix)];
  }
  if (controllers.some(({ endpoint }) => endpoint === "localhost:8082")) {
    return [warning(
      "DefaultEndpoint",
      "New configs get the endpoint localhost:8082, which no other machine can reach.",
      "Set GRPC_ENDPOINT to the host:port that users connect to.",
    )];
  }
  const { length } = controllers;
  return [ok("Running", length === 1 ? "One replica runs." : `${length} replicas run.`)];
}

export function judgeRouters(
  adverts: readonly Advert[],
  configured: readonly RouterEntry[],
): Finding[] {
  const inUse = new Set(
    (configured.length > 0 ? configured : adverts.filter(({ role }) => role === "controller"))
      .map(({ endpoint }) => endpoint),
  );
  const byEndpoint = Map.groupBy(adverts, ({ endpoint }) => endpoint);
  const shared = [...byEndpoint].filter(([endpoint, all]) => inUse.has(endpoint) && all.length > 1)
    .map(([endpoint, { length }]) =>
      error(
        "SharedAddress",
        `${length} processes route at ${endpoint}, so the two ends of a tunnel may never meet.`,
        "Run `rollcall router` once for each address, and list only those in the router map.",
      )
    );
  const silent = configured.filter(({ endpoint }) => !byEndpoint.has(endpoint))
    .map(({ name, endpoint }) =>
      warning(
        "SilentRouter",
        `No rollcall process reports as router ${name}, so it is used last, or not at all.`,
        `Run \`rollcall router\` with GRPC_ROUTER_ENDPOINT=${endpoint}, or remove the entry.`,
      )
    );
  const unused = adverts.filter(({ role, endpoint }) => role === "router" && !inUse.has(endpoint))
    .map(({ endpoint }) =>
      warning(
        "UnlistedRouter",
        `The router at ${endpoint} is not in the router map, so it gets no tunnels.`,
        "Add it under the key router of the configuration, or stop it.",
      )
    );
  const findings = [...shared, ...silent, ...unused];
  if (findings.length > 0 || configured.length > 0) return findings;
  return [ok("BuiltIn", "The controller carries the tunnels itself.")];
}
