/** The settings of a `process.jumpstarter.dev` member, and what its output says. */
import { z } from "zod";
import { cutBytes, printable } from "../../../base/text.ts";
import { readParameters, type Recipe } from "./recipe.ts";

export const PROCESS = "process.jumpstarter.dev";

const Hook = z.strictObject({
  script: z.string(),
  exec: z.string().optional(),
  timeout: z.int().positive().optional(),
  onFailure: z.enum(["warn", "endLease", "exit"]).optional(),
});

const Parameters = z.strictObject({
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.string().regex(/^[^\0]*$/)).nullish(),
  hooks: z.strictObject({ beforeLease: Hook.nullish(), afterLease: Hook.nullish() }).nullish(),
});

export function processParameters(recipe: Recipe): z.infer<typeof Parameters> {
  return readParameters(Parameters, recipe);
}

/** The line of a failed exporter's output that best says why, without any of these secrets. */
export function complaintIn(output: string, secrets: readonly string[]): string {
  // A secret may span lines, or contain another.
  const pieces = secrets.flatMap((secret) => secret.split(/[\r\n]/)).map((piece) => piece.trim())
    .filter(Boolean).sort((a, b) => b.length - a.length);
  const lines = output.split(/[\r\n]/).map((line) => line.trim()).filter(Boolean);
  const line = lines.findLast((line) => /\w(Error|Exception):|^Error:/.test(line)) ?? lines.at(-1);
  const redacted = pieces.reduce((text, piece) => text.replaceAll(piece, "***"), line ?? "");
  return cutBytes(printable(redacted), 400, "...");
}
