/** Which router carries a tunnel. */
import type { Labels } from "../../gen/resource.ts";

export interface ConfiguredRouter {
  readonly endpoint: string;
  readonly labels?: Labels;
}

/** What a router process has said about itself, now or in the past. */
export interface RouterReport {
  readonly endpoint: string;
  readonly live: boolean;
  readonly draining: boolean;
  readonly tunnels: number;
}

/**
 * Of the routers that can take a tunnel, the one whose labels describe the exporter best, and then
 * the least loaded. One that has never reported, as a Go router does not, is a last resort.
 */
export function chooseRouter(
  configured: readonly ConfiguredRouter[],
  reports: readonly RouterReport[],
  exporter: Labels | undefined,
): string | undefined {
  const byEndpoint = Map.groupBy(reports, ({ endpoint }) => endpoint);
  const usable = configured.flatMap(({ endpoint, labels = {} }) => {
    const reported = byEndpoint.get(endpoint) ?? [];
    const open = reported.filter(({ live, draining }) => live && !draining);
    if (reported.length > 0 && open.length === 0) return [];
    const wanted = Object.entries(labels);
    const fit = wanted.every(([key, value]) => exporter?.[key] === value) ? wanted.length : -1;
    const load = open.reduce((sum, { tunnels }) => sum + tunnels, 0);
    return [{ endpoint, silent: Number(reported.length === 0), fit, load }];
  });
  return usable.sort((a, b) => a.silent - b.silent || b.fit - a.fit || a.load - b.load)[0]
    ?.endpoint;
}
