/** Who may lease what, from a namespace's ExporterAccessPolicies. */
import { SECOND } from "../../base/clock.ts";
import { ensure, memoize } from "../../base/collections.ts";
import { UserError } from "../../base/errors.ts";
import { parseDuration } from "../../base/time.ts";
import type { ExporterAccessPolicy } from "../../gen/jumpstarter.ts";
import type { Labels } from "../../gen/resource.ts";
import { byName } from "../../kube/meta.ts";
import { compileSelector, matches, type Selector } from "../../kube/selector.ts";

/** One entry of a policy. An absent limit is `Infinity`. */
export interface Rule {
  readonly id: string;
  readonly description: string;
  readonly exporters: Selector;
  readonly clients: readonly Selector[];
  readonly priority: number;
  readonly spot: boolean;
  readonly maximumDuration: number;
  readonly maximumLeases: number;
  readonly idleTimeout: number;
  readonly gracePeriod: number;
  readonly extendWhileInUse: boolean;
}

export const SPOT_GRACE = 30 * SECOND;

/** What applies while a namespace has no policy at all. */
const OPEN: Rule = {
  id: "",
  description: "",
  exporters: [],
  clients: [[]],
  priority: 0,
  spot: false,
  maximumDuration: Infinity,
  maximumLeases: Infinity,
  idleTimeout: Infinity,
  gracePeriod: SPOT_GRACE,
  extendWhileInUse: false,
};

const NO_LABELS: Labels = {};

/** The better rule first: regular before spot, then the higher priority. */
export function byRank(a: Rule, b: Rule): number {
  return Number(a.spot) - Number(b.spot) || b.priority - a.priority;
}

export function covers(rule: Rule, exporter: Labels | undefined): boolean {
  return matches(rule.exporters, exporter);
}

/** A policy's rules, or the error that makes it approve nobody. */
export const rulesOf: (policy: ExporterAccessPolicy) => Rule[] | UserError = memoize(
  ({ metadata, spec }: ExporterAccessPolicy) => {
    try {
      const exporters = compileSelector(spec?.exporterSelector);
      return (spec?.policies ?? []).map((entry, index): Rule => ({
        id: `${metadata.name}/${index}`,
        description: entry.description ?? "",
        exporters,
        clients: (entry.from ?? []).map((from) => compileSelector(from.clientSelector)),
        priority: entry.priority ?? 0,
        spot: entry.spotAccess ?? false,
        maximumDuration: duration("maximumDuration", entry.maximumDuration) ?? Infinity,
        maximumLeases: entry.maximumLeases ?? Infinity,
        idleTimeout: duration("idleTimeout", entry.idleTimeout) ?? Infinity,
        gracePeriod: duration("spotGracePeriod", entry.spotGracePeriod) ?? SPOT_GRACE,
        extendWhileInUse: entry.extendWhileInUse ?? false,
      }));
    } catch (error) {
      if (error instanceof UserError) return error;
      throw error;
    }
  },
);

function duration(field: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const value = parseDuration(text);
  if (value !== undefined && value >= 0) return value;
  const shown = JSON.stringify(text.slice(0, 40));
  throw new UserError(`${field} ${shown} is not valid; write it like 90s, 45m or 24h`);
}

export class Access {
  /** Best first. */
  readonly rules: readonly Rule[];

  constructor(policies: Iterable<ExporterAccessPolicy>) {
    const parsed = [...policies].sort(byName).map(rulesOf);
    const rules = parsed.flatMap((rules) => rules instanceof Error ? [] : rules);
    this.rules = parsed.length === 0 ? [OPEN] : rules.sort(byRank);
  }

  readonly #lists = new Map<string, readonly Rule[]>();
  readonly #admitting = memoize((client: Labels): readonly Rule[] => {
    const rules = this.rules.filter((rule) => rule.clients.some((from) => matches(from, client)));
    return ensure(this.#lists, rules.map(({ id }) => id).join(), () => rules);
  });

  /** The rules that are for a client with these labels, best first. Equal lists are one object. */
  admitting(client: Labels | undefined): readonly Rule[] {
    return this.#admitting(client ?? NO_LABELS);
  }

  /** The rules that let this client have this exporter for so long, best first. */
  approving(client: Labels | undefined, exporter: Labels | undefined, length: number): Rule[] {
    return this.admitting(client)
      .filter((rule) => length <= rule.maximumDuration && covers(rule, exporter));
  }
}
