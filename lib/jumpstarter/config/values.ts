/**
 * The building blocks of the configuration's schema. They take what Go's decoder takes: keys in
 * any case, null for unset, a number where text is wanted, and YAML 1.1's words for booleans.
 */
import { z } from "zod";
import { parseDuration } from "../../base/time.ts";
import { isRecord } from "../../kube/patch.ts";

const MAP = "must be a map of keys and values";

/** A map with these keys and no others. An absent one reads as empty. */
export function section<S extends z.ZodRawShape>(shape: S): z.ZodType<z.output<z.ZodObject<S>>> {
  const known = Object.keys(shape);
  const error = ({ code }: { code?: string }): string =>
    code === "unrecognized_keys" ? `is not a known key; use one of ${known.join(", ")}` : MAP;
  return z.preprocess((value) => respell(value, known), z.strictObject(shape, { error }))
    .prefault({});
}

/** As `section`, but other keys are kept, unchecked. */
export function openSection<S extends z.ZodRawShape>(
  shape: S,
): z.ZodType<z.output<z.ZodObject<S>>> {
  const respelled = (value: unknown): unknown => respell(value, Object.keys(shape));
  return z.preprocess(respelled, z.object(shape, MAP).loose()).prefault({}) as z.ZodType<
    z.output<z.ZodObject<S>>
  >;
}

function respell(value: unknown, known: readonly string[]): unknown {
  if (!isRecord(value)) return value ?? {};
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) => {
      const name = known.find((name) => name.toLowerCase() === key.toLowerCase());
      return name && item === null ? [] : [[name ?? key, item]];
    }),
  );
}

export function list<T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> {
  return z.array(item, "must be a list").default([]);
}

export function map<T extends z.ZodType>(item: T): z.ZodType<Record<string, z.output<T>>> {
  return z.record(z.string(), item, MAP).default({});
}

/** Text, where empty means something. */
export const literal = z.preprocess(
  (value) => ["number", "boolean"].includes(typeof value) ? String(value) : value ?? "",
  z.string("must be text"),
);

/** Text, where empty means unset. */
export const text = literal.transform((value) => value || undefined).optional();

export const flag = z.preprocess((value) => {
  const word = typeof value === "string" ? value : "";
  return /^(y|yes|on)$/i.test(word) ? true : /^(n|no|off)$/i.test(word) ? false : value;
}, z.boolean("must be true or false").default(false)).prefault(false);

export function count(least: number): z.ZodType<number | undefined> {
  return z.int("must be a whole number").min(least, `must be at least ${least}`).optional();
}

export const anyDuration = text.transform((value, context) => {
  const duration = value === undefined ? undefined : parseDuration(value);
  if (value !== undefined && duration === undefined) {
    context.addIssue("must be a duration such as 90s, 15m or 720h (there is no unit for days)");
  }
  return duration;
});

export const duration = anyDuration.refine((value) => (value ?? 0) >= 0, "must not be negative");

export const positiveDuration = anyDuration.refine(
  (value) => (value ?? 1) > 0,
  "must be longer than 0",
);
