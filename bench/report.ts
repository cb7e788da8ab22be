/** Results as files: the JSON of each benchmark, and the table and plot that are made from it. */
import { cpus, loadavg, totalmem } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { lock, readIfPresent } from "../lib/base/files.ts";
import { NEVER } from "../lib/base/signal.ts";
import { formatTime } from "../lib/base/time.ts";
import { DIST, runDeno } from "../tools/bundle.ts";
import type { Benchmark } from "./bench.ts";
import {
  type Bound,
  type Figure,
  formatNumber,
  isMet,
  type Outcome,
  ratioOf,
  type Row,
  summarise,
} from "./figures.ts";
import { plot } from "./plot.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const RESULTS = join(ROOT, "bench", "results");
const PAGE = join(ROOT, "docs", "performance.md");

export interface Result {
  readonly date: string;
  readonly machine: string;
  /** Over the benchmark's last minute, its own work included. */
  readonly loadAverage: number;
  readonly rows: Readonly<Record<string, Row>>;
}

export function resultOf({ measures }: Benchmark, { rollcall, peer }: Outcome): Result {
  const rows = Object.entries(measures).map(([key, measure]) => [key, {
    rollcall: summarise(measure, rollcall?.[key]),
    peer: summarise(measure, peer?.[key]),
  }]);
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return {
    date: formatTime(Date.now()),
    machine: `${cpus().length} x ${cpus()[0]?.model}, ${memory}, Deno ${Deno.version.deno}`,
    loadAverage: Number(loadavg()[0]?.toFixed(1)),
    rows: Object.fromEntries(rows),
  };
}

/** The heading and the rows of a benchmark's table. Columns with nothing in them are left out. */
export function tableOf({ measures }: Benchmark, { rows }: Result): string[][] {
  const heading = ["Measure", "Unit", "rollcall", "Go", "Ratio", "Target", "Met"];
  const body = Object.entries(measures).map(([key, measure]) => {
    const row = rows[key] ?? {};
    const [ratio, met] = [ratioOf(row), isMet(measure, row)];
    const targets = [describe(measure, ""), describe(measure.ofPeer ?? {}, " × Go")];
    return [
      ...[measure.label, measure.unit, cell(row.rollcall), cell(row.peer)],
      ratio === undefined ? "" : formatNumber(Number(ratio.toPrecision(2))),
      targets.filter(Boolean).join(", "),
      met === undefined ? "" : met ? "yes" : "**no**",
    ];
  });
  return [heading, ...body].map((cells) => cells.filter((_, at) => body.some((row) => row[at])));
}

function cell(figure: Figure | undefined): string {
  if (!figure) return "";
  const [value, low, high] = [figure.value, figure.low, figure.high].map(formatNumber);
  return figure.samples > 1 ? `${value} (${low} to ${high}, n=${figure.samples})` : `${value}`;
}

function describe({ atMost, atLeast }: Bound, suffix: string): string {
  if (atMost !== undefined) return `≤ ${formatNumber(atMost)}${suffix}`;
  return atLeast === undefined ? "" : `≥ ${formatNumber(atLeast)}${suffix}`;
}

function resultPath(name: string): string {
  return join(RESULTS, `${name}.json`);
}

export async function saveResult(name: string, result: Result): Promise<void> {
  await Deno.mkdir(RESULTS, { recursive: true });
  await Deno.writeTextFile(resultPath(name), `${JSON.stringify(result, null, 2)}\n`);
}

/** Rewrites what stands between each benchmark's two marks on the page, and draws its plot. */
export async function publish(benchmarks: Readonly<Record<string, Benchmark>>): Promise<void> {
  await Deno.mkdir(DIST, { recursive: true });
  // Two runs may end at once.
  using _turn = await lock(join(DIST, "bench.lock"), NEVER);
  let page = await Deno.readTextFile(PAGE);
  const written = [PAGE];
  for (const [name, benchmark] of Object.entries(benchmarks)) {
    const saved = await readIfPresent(resultPath(name));
    let section = "Not measured.";
    if (saved) {
      const result: Result = JSON.parse(saved);
      const image = `images/bench-${name}.svg`;
      const path = join(ROOT, "docs", image);
      await Deno.writeTextFile(path, plot(benchmark.measures, result.rows));
      written.push(path);
      const [heading = [], ...rows] = tableOf(benchmark, result);
      const lines = [heading, heading.map(() => "---"), ...rows].map((row) => row.join(" | "));
      const peer = heading.includes("Go") ? " --peer PATH" : "";
      section = [
        lines.map((line) => `| ${line} |`).join("\n"),
        `![The figures of the table above, as bars](${image})`,
        `\`deno task bench ${name}${peer}\`, load average ${result.loadAverage}.`,
      ].join("\n\n");
    }
    const marked = new RegExp(`(<!-- ${name} -->)[^]*?(<!-- end -->)`);
    page = page.replace(marked, (_, start, end) => `${start}\n\n${section}\n\n${end}`);
  }
  await Deno.writeTextFile(PAGE, page);
  await runDeno(["fmt", "--quiet", ...written]);
}
