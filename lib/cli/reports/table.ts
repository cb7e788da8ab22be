/** Tables for terminals and spreadsheets. Every cell may be users' text, and stays text. */
import { styleText } from "node:util";
import { printable } from "../../base/text.ts";

export type Tone = "red" | "yellow" | "green" | "blue" | "dim" | "bold";
export type Cell = string | readonly [text: string, tone: Tone];

export interface Screen {
  readonly width: number;
  readonly colour: boolean;
}

export function currentScreen(): Screen {
  const terminal = Deno.stdout.isTerminal();
  const width = terminal ? Deno.consoleSize().columns || Infinity : Infinity;
  return { width, colour: terminal && !Deno.noColor };
}

export function paint({ colour }: Screen, cell: Cell): string {
  const text = textOf(cell);
  return colour && typeof cell !== "string"
    ? styleText(cell[1], text, { validateStream: false })
    : text;
}

/** Aligned lines, cut to the screen. Columns from `figuresFrom` on are aligned to the right. */
export function table(
  screen: Screen,
  rows: readonly (readonly Cell[])[],
  figuresFrom = Infinity,
): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, at) => widths[at] = Math.max(widths[at] ?? 0, textOf(cell).length));
  }
  return rows.map((row) => {
    let room = screen.width;
    return row.map((cell, at) => {
      const whole = textOf(cell);
      const width = widths[at] ?? 0;
      const pad = " ".repeat(Math.max(0, Math.min(width, room) - whole.length));
      const text = whole.length <= room ? whole : room > 0 ? cut(whole, room) : "";
      room -= width + 2;
      const painted = paint(screen, typeof cell === "string" ? text : [text, cell[1]]);
      return at >= figuresFrom ? pad + painted : painted + pad;
    }).join("  ").trimEnd();
  });
}

export function heading(...titles: string[]): Cell[] {
  return titles.map((title) => [title.toUpperCase(), "dim"]);
}

/** One line of RFC 4180. Text that a spreadsheet would run as a formula gets a leading quote. */
export function csvLine(values: readonly (string | number | null)[]): string {
  return values.map((value) => {
    if (typeof value !== "string") return `${value ?? ""}`;
    const text = printable(value).replace(/^(?=\s*[=+\-@])/, "'");
    return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }).join(",");
}

/** JSON escapes only some of the characters that can drive a terminal. */
export function safeJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function textOf(cell: Cell): string {
  return printable(typeof cell === "string" ? cell : cell[0]);
}

function cut(text: string, length: number): string {
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}
