/** Label selectors, with Kubernetes' syntax and meaning. */
import { compareText, ensure } from "../base/collections.ts";
import { UserError } from "../base/errors.ts";
import { cutBytes, printable } from "../base/text.ts";
import type { LabelSelector } from "../gen/builtin.ts";
import type { Labels } from "../gen/resource.ts";

export class SelectorError extends UserError {
  override name = "SelectorError";
}

export type Operator = "=" | "!=" | "in" | "notin" | "exists" | "!" | ">" | "<";

export interface Requirement {
  readonly key: string;
  readonly operator: Operator;
  /** Sorted, without repeats. */
  readonly values: readonly string[];
}

/** Requirements that must all hold. An empty selector matches everything. */
export type Selector = readonly Requirement[];

const MAX_BYTES = 4096;
const NAME = /^[A-Za-z0-9](?:[\w.-]{0,61}[A-Za-z0-9])?$/;
const NAME_RULE = 'at most 63 letters, digits, "-", "_" or ".", with a letter or digit at each end';
const SUBDOMAIN = /^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?(?:\.[a-z0-9](?:[a-z0-9-]*[a-z0-9])?)*$/;

/** A DNS subdomain, which most kinds require of a name. */
export function isObjectName(text: string): boolean {
  return text.length <= 253 && SUBDOMAIN.test(text);
}

export function isLabelKey(text: string): boolean {
  const slash = text.indexOf("/");
  return NAME.test(text.slice(slash + 1)) && (slash < 0 || isObjectName(text.slice(0, slash)));
}

export function isLabelValue(text: string): boolean {
  return text === "" || NAME.test(text);
}

export function matches(selector: Selector, labels: Labels | undefined): boolean {
  for (const requirement of selector) {
    const { key } = requirement;
    const value = labels && Object.hasOwn(labels, key) ? labels[key] : undefined;
    if (!holds(requirement, value)) return false;
  }
  return true;
}

function holds({ operator, values }: Requirement, value: string | undefined): boolean {
  if (value === undefined) return operator === "!" || operator === "!=" || operator === "notin";
  switch (operator) {
    case "=":
    case "in":
      return values.includes(value);
    case "!=":
    case "notin":
      return !values.includes(value);
    case "exists":
      return true;
    case "!":
      return false;
    case ">":
      return isInteger(value) && values.every((bound) => BigInt(value) > BigInt(bound));
    case "<":
      return isInteger(value) && values.every((bound) => BigInt(value) < BigInt(bound));
  }
}

/** Kubernetes compares in 64 bits, and a label value has no sign. */
function isInteger(text: string): boolean {
  return /^\d+$/.test(text) && BigInt(text) < 2n ** 63n;
}

function quote(text: string): string {
  return JSON.stringify(printable(cutBytes(text, 80, "...")));
}

function requirement(key: string, operator: Operator, values: readonly string[]): Requirement {
  if (!isLabelKey(key)) {
    throw new SelectorError(
      `${quote(key)} is not a label key: use ${NAME_RULE}, after an optional "example.com/".`,
    );
  }
  for (const value of values) {
    if ((operator === ">" || operator === "<") && !isInteger(value)) {
      throw new SelectorError(`"${key}${operator}" needs a whole number, not ${quote(value)}.`);
    }
    if (!isLabelValue(value)) {
      throw new SelectorError(`${quote(value)} is not a label value: use ${NAME_RULE}.`);
    }
  }
  return { key, operator, values: [...new Set(values)].sort() };
}

const TOKENS = /[=!]=|[=!<>(),]|[^=!<>(), \t\r\n]+/g;
const SYMBOL = /^[=!<>(),]/;

/** Reads text such as `board=rpi4,site in (a,b),!broken`. */
export function parseSelector(text: string): Selector {
  if (cutBytes(text, MAX_BYTES) !== text) {
    throw new SelectorError(`The selector is longer than ${MAX_BYTES} bytes; use fewer terms.`);
  }
  const tokens = text.match(TOKENS) ?? [];
  let at = 0;

  const take = (token: string): boolean => tokens[at] === token && ++at > 0;
  const word = (): string => SYMBOL.test(tokens[at] ?? ",") ? "" : tokens[at++] ?? "";
  const expected = (what: string): never => {
    const [before, found] = [tokens[at - 1], tokens[at]];
    const where = before === undefined ? "at its start" : `after ${quote(before)}`;
    const instead = found === undefined ? "" : `, not ${quote(found)}`;
    throw new SelectorError(`The selector needs ${what} ${where}${instead}.`);
  };
  const list = (): string[] => {
    if (!take("(")) expected("values in parentheses, such as (a,b),");
    const values = [word()];
    while (take(",")) values.push(word());
    return take(")") ? values : expected('"," or ")"');
  };
  const term = (): Requirement => {
    const negated = take("!");
    const key = word() || expected("a label key");
    if (negated) return requirement(key, "!", []);
    if (at === tokens.length || tokens[at] === ",") return requirement(key, "exists", []);
    const operator = take("==") ? "=" : (["=", "!=", ">", "<", "in", "notin"] as const).find(take);
    if (!operator) return expected("an operator (=, !=, in, notin, > or <) or a comma");
    return requirement(key, operator, operator.endsWith("in") ? list() : [word()]);
  };

  if (tokens.length === 0) return [];
  const selector = [term()];
  while (take(",")) selector.push(term());
  return at === tokens.length ? selector : expected("a comma");
}

/** The operators of `matchExpressions`. */
const EXPRESSIONS = new Map<string, Operator>([
  ["In", "in"],
  ["NotIn", "notin"],
  ["Exists", "exists"],
  ["DoesNotExist", "!"],
]);

/** Checks the selector of a stored object. An absent one matches everything. */
export function compileSelector(labelSelector: LabelSelector | undefined): Selector {
  const equalities = Object.entries(labelSelector?.matchLabels ?? {})
    .map(([key, value]) => requirement(key, "=", [value]));
  const expressions = (labelSelector?.matchExpressions ?? []).map((expression) => {
    const { key, operator: name, values = [] } = expression;
    const operator = EXPRESSIONS.get(name);
    if (!operator) {
      throw new SelectorError(
        `${quote(name)} is not a selector operator: use In, NotIn, Exists or DoesNotExist.`,
      );
    }
    const takesValues = operator === "in" || operator === "notin";
    if (takesValues !== values.length > 0) {
      const rule = takesValues ? "needs at least one value" : "takes no values";
      throw new SelectorError(`Operator ${name} on ${quote(key)} ${rule}.`);
    }
    return requirement(key, operator, values);
  });
  return [...equalities, ...expressions];
}

/** The canonical text, with terms sorted by key. It is empty for an empty selector. */
export function formatSelector(selector: Selector): string {
  return selector.toSorted((a, b) => compareText(a.key, b.key)).map(formatTerm).join(",");
}

function formatTerm({ key, operator, values }: Requirement): string {
  if (operator === "exists") return key;
  if (operator === "!") return `!${key}`;
  const list = values.toSorted().join(",");
  return operator.endsWith("in") ? `${key} ${operator} (${list})` : `${key}${operator}${list}`;
}

/** The form that objects store. It has no `>` or `<`, and one value per key in `matchLabels`. */
export function toLabelSelector(selector: Selector): LabelSelector {
  const equal = new Map<string, string>();
  const unequal = new Map<string, string[]>();
  const matchExpressions: NonNullable<LabelSelector["matchExpressions"]> = [];
  for (const term of selector) {
    const { key, operator, values, values: [value = ""] } = term;
    if (operator === "=") {
      if (ensure(equal, key, () => value) === value) continue;
      throw new SelectorError(
        `"${key}" cannot have two values; for either, use "${key} in (${
          equal.get(key)
        },${value})".`,
      );
    } else if (operator === "!=") {
      ensure(unequal, key, (): string[] => []).push(value);
    } else {
      const [name] = EXPRESSIONS.entries().find(([, known]) => known === operator) ?? [];
      if (!name) {
        throw new SelectorError(
          `"${formatTerm(term)}" works only in filters; list the values, as in "${key} in (1,2)".`,
        );
      }
      matchExpressions.push({ key, operator: name, ...values.length && { values: [...values] } });
    }
  }
  for (const [key, values] of unequal) {
    matchExpressions.push({ key, operator: "NotIn", values: [...new Set(values)].sort() });
  }
  return {
    ...equal.size && { matchLabels: Object.fromEntries(equal) },
    ...matchExpressions.length && { matchExpressions },
  };
}

/** Whether an object meets a field selector, such as `metadata.name=a,status.phase!=Failed`. */
export function matchesFields(fieldSelector: string, object: object): boolean {
  return fieldSelector.matchAll(/([\w.]+)(!?)==?([^,]*)/g).every(([, path = "", not, wanted]) => {
    const value = path.split(".").reduce<unknown>((parent, key) => Object(parent)[key], object);
    return (String(value ?? "") === wanted) !== (not === "!");
  });
}
