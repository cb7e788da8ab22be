/** What the dashboard is asked for, as opposed to what it streams. */
import { compareText, memoize } from "../../base/collections.ts";
import { UserError } from "../../base/errors.ts";
import { parseTime } from "../../base/time.ts";
import { KubeEvent } from "../../gen/builtin.ts";
import type { Exporter } from "../../gen/jumpstarter.ts";
import type { Labels } from "../../gen/resource.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import { isForbidden } from "../../kube/errors.ts";
import { type Archive, LONGEST_LOOK_BACK } from "../history/archive.ts";
import { seriesOf } from "../history/model/series.ts";
import { parseSpan } from "../history/model/span.ts";
import type { Stint } from "../history/model/stint.ts";
import { parseGrouping, type Stocked, stockedOf, Tally } from "../history/model/usage.ts";
import type { LabView } from "../view.ts";
import { boardFilter } from "./model/filter.ts";
import { lanesOf } from "./model/timeline.ts";
import { veilOf } from "./model/veil.ts";
import {
  type BoardDetail,
  type Coverage,
  type Notice,
  PAGE_SIZE,
  type Timeline,
  type UsageReport,
} from "./model/wire.ts";

type Query = Readonly<Record<string, string | undefined>>;

interface Selection {
  readonly coverage: Coverage;
  readonly boards: readonly Stocked[];
  readonly stints: readonly Stint[];
}

const CHART_STEPS = 60;
const MOST_EVENTS = 500;
/** The conditions of an exporter that mean trouble when they are true. */
const WARNINGS = ["Quarantined", "TokenExpiring"];

export class Reports {
  constructor(readonly view: LabView, readonly archive: Archive) {}

  async board(name: string, signal: AbortSignal): Promise<BoardDetail> {
    const exporter = this.view.lab.exporters.get(name);
    if (!exporter) throw new GrpcError(Code.NOT_FOUND, "This lab has no board of that name.");
    const { lastSeen, conditions = [] } = exporter.status ?? {};
    return {
      lastSeen: parseTime(lastSeen),
      conditions: conditions.map(({ type, status, reason, message, lastTransitionTime }) => ({
        title: `${type}: ${status}`,
        reason,
        message,
        time: parseTime(lastTransitionTime),
        bad: WARNINGS.includes(type) === (status === "True"),
      })).sort((a, b) => Number(b.bad) - Number(a.bad)),
      events: await this.#events(exporter, signal).catch((error) => {
        if (!isForbidden(error)) throw error;
        return undefined;
      }),
    };
  }

  async usage(query: Query): Promise<UsageReport> {
    const by = parseGrouping(query.by ?? "exporter", "by");
    const { coverage, boards, stints } = await this.#select(query);
    const tally = new Tally(coverage, by, boards);
    for (const stint of stints) tally.add(stint);
    const { rows, total } = tally.report();
    const series = seriesOf(stints, tally.lives, coverage, CHART_STEPS);
    return { ...coverage, series, total, rows: rows.slice(0, PAGE_SIZE), count: rows.length };
  }

  async timeline(query: Query): Promise<Timeline> {
    const { page = "0" } = query;
    if (!/^\d{1,6}$/.test(page)) throw new UserError("page must be a whole number, from 0.");
    const { coverage, boards, stints } = await this.#select(query);
    const names = boards.map(({ name }) => name);
    return { ...coverage, ...lanesOf(names, stints, coverage, Number(page)) };
  }

  /** Hidden labels go before anything is matched or grouped, so that no answer gives them away. */
  async #select({ since = "24h", filter = "", board }: Query): Promise<Selection> {
    const span = parseSpan(since, "since");
    if (span > LONGEST_LOOK_BACK) {
      throw new UserError(
        "The dashboard looks back 30 days at most; use `rollcall usage` for more.",
      );
    }
    const suits = board === undefined ? boardFilter(filter) : (name: string) => name === board;
    const { stints, ...reach } = await this.archive.recall();
    const { lab: { exporters, clock }, settings } = this.view;
    const veil = memoize<Labels, Labels>(veilOf(settings.current));
    const veiled = <T extends Stocked | Stint>(one: T): T => {
      const labels = one.labels && veil(one.labels);
      return labels === one.labels ? one : { ...one, labels };
    };
    const to = clock.now();
    const from = to - span;
    return {
      coverage: { from, to, ...reach },
      boards: exporters.values().map(stockedOf).map(veiled)
        .filter(({ name, labels }) => suits(name, labels)).toArray(),
      stints: stints.values().filter(({ ended = to }) => ended >= from).map(veiled)
        .filter(({ board = "", labels }) => suits(board, labels)).toArray(),
    };
  }

  async #events({ metadata }: Exporter, signal: AbortSignal): Promise<Notice[]> {
    const api = this.view.lab.runtime.kube.api(KubeEvent, metadata.namespace);
    const fieldSelector = `involvedObject.uid=${metadata.uid}`;
    const { items } = await api.page({ fieldSelector, limit: MOST_EVENTS }, signal);
    return items.sort((a, b) => compareText(b.metadata.name, a.metadata.name)).map((event) => ({
      title: event.reason ?? "",
      reason: (event.count ?? 1) > 1 ? `${event.count} times` : "",
      message: event.message ?? "",
      time: parseTime(event.lastTimestamp ?? event.metadata.creationTimestamp),
      bad: event.type === "Warning",
    })).sort((a, b) => (b.time ?? 0) - (a.time ?? 0)).slice(0, PAGE_SIZE);
  }
}
