/** A benchmark's figures as an SVG image: bars from zero, on one scale for each unit. Pure. */
import { type Contender, formatNumber, type Measure, type Row } from "./figures.ts";

const WIDTH = 760;
const LEFT = 380;
const LONGEST_BAR = 260;
const LINE = 18;
const GAP = 10;

const COLOURS: Readonly<Record<Contender, string>> = { rollcall: "#0072b2", peer: "#e69f00" };
const NAMES: Readonly<Record<Contender, string>> = { rollcall: "rollcall", peer: "Go" };

export function plot(
  measures: Readonly<Record<string, Measure>>,
  rows: Readonly<Record<string, Row>>,
): string {
  const shapes: string[] = [];
  const scaleOf = (unit: string): number =>
    Math.max(
      ...Object.entries(measures).filter(([, measure]) => measure.unit === unit)
        .flatMap((
          [key, { atMost, atLeast }],
        ) => [atMost, atLeast, rows[key]?.rollcall?.high, rows[key]?.peer?.high])
        .map((value) => value ?? 0),
    ) || 1;
  let y = GAP;
  for (const [key, measure] of Object.entries(measures)) {
    const bars = (["rollcall", "peer"] as const).flatMap((contender) => {
      const figure = rows[key]?.[contender];
      return figure ? [{ contender, ...figure }] : [];
    });
    if (bars.length === 0) continue;
    const target = measure.atMost ?? measure.atLeast;
    const largest = scaleOf(measure.unit);
    const x = (value: number): number =>
      Math.round(LEFT + LONGEST_BAR * Math.max(0, value) / largest);
    const title = `${measure.label.replaceAll("`", "")} (${measure.unit})`;
    shapes.push(text(LEFT - GAP, y, title, "end"));
    const top = y;
    for (const { contender, value, low, high } of bars) {
      shapes.push(
        `<path d="M${LEFT} ${y + 9}H${x(value)}" stroke="${
          COLOURS[contender]
        }" stroke-width="14"/>`,
        `<path d="M${x(low)} ${y + 9}H${x(high)}" stroke="#222"/>`,
        text(LEFT + LONGEST_BAR + GAP, y, `${formatNumber(value)} ${NAMES[contender]}`),
      );
      y += LINE;
    }
    if (target !== undefined) {
      shapes.push(`<path d="M${x(target)} ${top - 2}V${y + 2}" stroke="#c00" stroke-width="2"/>`);
    }
    y += GAP;
  }
  shapes.push(text(WIDTH - GAP, y, "Black line: spread. Red mark: target.", "end"));
  const size = `viewBox="0 0 ${WIDTH} ${y + LINE + GAP}" width="${WIDTH}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12">`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    ...shapes,
    "</svg>\n",
  ].join("\n");
}

function text(x: number, y: number, content: string, anchor = "start"): string {
  const escaped = content.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  return `<text x="${x}" y="${y + 13}" text-anchor="${anchor}">${escaped}</text>`;
}
