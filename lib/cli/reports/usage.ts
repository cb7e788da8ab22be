/** `rollcall usage`: pages through every lease, and keeps only the sums. */
import process from "node:process";
import { SECOND } from "../../base/clock.ts";
import { messageOf, UserError } from "../../base/errors.ts";
import { NEVER } from "../../base/signal.ts";
import { formatTime } from "../../base/time.ts";
import { Exporter, Lease } from "../../gen/jumpstarter.ts";
import { USAGE_COLUMNS } from "../../jumpstarter/history/model/columns.ts";
import type { Usage, UsageRow } from "../../jumpstarter/history/model/report.ts";
import { parseSpan } from "../../jumpstarter/history/model/span.ts";
import { type Period, stintOf } from "../../jumpstarter/history/model/stint.ts";
import {
  type Grouping,
  parseGrouping,
  type Stocked,
  stockedOf,
  Tally,
} from "../../jumpstarter/history/model/usage.ts";
import { type Batch, scanLeases } from "../../jumpstarter/history/scan.ts";
import { ApiError, isForbidden, isNotFound, UnreachableError } from "../../kube/errors.ts";
import { INSTALL_CRDS } from "../../runtime/cache.ts";
import type { Runtime } from "../../runtime/mod.ts";
import { openRuntime } from "../cluster.ts";
import type { UsageFlags } from "../usage.ts";
import { csvLine, currentScreen, heading, safeJson, table } from "./table.ts";

const CSV_FIELDS = [
  "leases",
  "hours",
  "utilisation",
  "waitMedianSeconds",
  "waitP95Seconds",
  "waitMaxSeconds",
  "unserved",
] as const;

export async function reportUsage(flags: UsageFlags): Promise<void> {
  const span = parseSpan(flags.since, "--since");
  const by = parseGrouping(flags.by, "--by");
  using runtime = await openRuntime(flags, {}, NEVER);
  const { namespace } = runtime;
  const to = runtime.clock.now();
  const period = { from: to - span, to };
  const usage = await measure(runtime, period, by).catch((error) => {
    throw explain(error, namespace);
  });

  const title = typeof by === "string" ? by : by.label;
  const [since, until] = [formatTime(period.from), formatTime(to)];
  const render = {
    json: () => asJson({ namespace, since, until, by: flags.by }, usage),
    csv: () => [
      csvLine([title, ...CSV_FIELDS]),
      ...usage.rows.map((row) => csvLine([row.name, ...CSV_FIELDS.map((field) => row[field])])),
    ],
    table: () =>
      usage.rows.length > 0
        ? asTable(title, usage)
        : [`Namespace ${namespace} has had no leases since ${since}.`],
  };
  // Pools can leave a row for every lease, and one string of them all would be copied many times.
  for (const line of render[flags.output]()) console.log("%s", line);
}

async function measure({ kube, namespace }: Runtime, period: Period, by: Grouping): Promise<Usage> {
  const boards: Stocked[] = [];
  for await (
    const { items } of kube.api(Exporter, namespace).pages({ metadataOnly: true }, NEVER)
  ) {
    boards.push(...items.map(stockedOf));
  }
  const tally = new Tally(period, by, boards);
  using progress = new Progress();
  for await (const batch of scanLeases(kube.api(Lease, namespace), "", NEVER)) {
    for (const lease of batch.leases) tally.add(stintOf(lease));
    progress.show(batch);
  }
  return tally.report();
}

/** One object, with a line for each row. */
function* asJson(head: object, { rows, total }: Usage): Generator<string> {
  yield `${safeJson({ ...head, total }).slice(0, -1)},"rows":[`;
  for (const [index, row] of rows.entries()) {
    yield safeJson(row) + (index < rows.length - 1 ? "," : "");
  }
  yield "]}";
}

function asTable(title: string, { rows, total }: Usage): string[] {
  const cells = (
    row: UsageRow,
  ): string[] => [row.name, ...USAGE_COLUMNS.map(([, show]) => show(row))];
  return table({ ...currentScreen(), width: Infinity }, [
    heading(title, ...USAGE_COLUMNS.map(([name]) => name)),
    ...rows.map(cells),
    cells({ ...total, name: "TOTAL" }).map((text) => [text, "bold"] as const),
  ], 1);
}

/** On standard error: one line that is rewritten on a terminal, else a line every few seconds. */
class Progress implements Disposable {
  readonly #terminal = Deno.stderr.isTerminal();
  #shown = -Infinity;

  show({ read, total }: Batch): void {
    if (read === total) return;
    const text = `Read ${read}${total ? ` of ${total}` : ""} leases`;
    if (this.#terminal) return void process.stderr.write(`\r${text}\x1b[K`);
    if (performance.now() - this.#shown < 5 * SECOND) return;
    this.#shown = performance.now();
    console.error("%s", text);
  }

  [Symbol.dispose](): void {
    if (this.#terminal) process.stderr.write("\r\x1b[K");
  }
}

function explain(error: unknown, namespace: string): unknown {
  if (isNotFound(error)) return new UserError(`The cluster has no lab; run ${INSTALL_CRDS}.`);
  if (isForbidden(error)) {
    return new UserError(
      `This account may not list leases and exporters in namespace ${namespace}; ask for that, or check --namespace.`,
    );
  }
  return error instanceof ApiError || error instanceof UnreachableError
    ? new UserError(`Cannot read the lease history (${messageOf(error)}); try again.`)
    : error;
}
