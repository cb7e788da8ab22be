/** CEL, on cel-js, over the variables that Kubernetes gives an authenticator. Costly to load. */
import { type ASTNode, Environment } from "@marcbachmann/cel-js";
import { RE2JS } from "re2js";
import { messageOf } from "../../base/errors.ts";
import type { Claims } from "./config.ts";

export type Variable = "claims" | "user";
export type Wanted = "bool" | "string" | "strings";
export type Expression = (input: Claims) => unknown;

const RESULTS: Readonly<Record<Wanted, readonly [types: RegExp, words: string]>> = {
  bool: [/^(bool|dyn)$/, "true or false"],
  string: [/^(string|dyn)$/, "text"],
  strings: [/^(string|dyn|null|list(<(string|dyn)>)?)$/, "text or a list of texts"],
};

class Sets {}

/** A claim's numbers are doubles, and a rule's may be integers. */
const plain = (item: unknown): unknown => typeof item === "bigint" ? Number(item) : item;
const has = (list: unknown[], item: unknown): boolean => list.map(plain).includes(plain(item));
const contains = (all: unknown[], some: unknown[]): boolean => some.every((item) => has(all, item));

/** What rules commonly use of Kubernetes' string, regex and set libraries, and cel-js lacks. */
const BASE = new Environment({ enableOptionalTypes: true })
  .registerType("Sets", Sets)
  .registerConstant("sets", "Sets", new Sets())
  .registerFunction("Sets.contains(list, list): bool", (_, a, b) => contains(a, b))
  .registerFunction(
    "Sets.equivalent(list, list): bool",
    (_, a, b) => contains(a, b) && contains(b, a),
  )
  .registerFunction(
    "Sets.intersects(list, list): bool",
    (_, a: unknown[], b: unknown[]) => a.some((item) => has(b, item)),
  )
  .registerFunction(
    "string.replace(string, string): string",
    (text: string, from: string, to: string) => text.replaceAll(from, () => to),
  )
  .registerFunction("string.find(string): string", (text: string, pattern: string) => {
    const matcher = RE2JS.compile(pattern).matcher(text);
    return matcher.find() ? matcher.group() : "";
  })
  .registerFunction(
    "string.matchesRE2(string): bool",
    (text: string, pattern: string) => RE2JS.compile(pattern).matcher(text).find(),
  );

const ENVIRONMENTS: Readonly<Record<Variable, Environment>> = {
  claims: BASE.clone().registerVariable("claims", "map<string, dyn>"),
  user: BASE.clone().registerVariable("user", {
    schema: {
      username: "string",
      uid: "string",
      groups: "list<string>",
      extra: "map<string, list<string>>",
    },
  }),
};

/** Refuses whatever it could not evaluate, since a rule that is skipped lets everybody in. */
export function compileExpression(
  source: string,
  variable: Variable,
  wanted: Wanted,
  refuse: (problem: string) => never,
): Expression {
  let program, type;
  try {
    program = ENVIRONMENTS[variable].parse(source);
    useRe2(program.ast);
    const result = program.check();
    if (result.error) throw result.error;
    type = result.type ?? "dyn";
  } catch (error) {
    refuse(`cannot be evaluated (${summaryOf(error)}); rewrite it`);
  }
  const [types, words] = RESULTS[wanted];
  if (!types.test(type)) refuse(`must give ${words}, not ${type}`);
  return (input) => {
    try {
      return program({ [variable]: input });
    } catch (error) {
      throw new Error(`a rule cannot be applied to this token (${summaryOf(error)})`);
    }
  };
}

/** cel-js gives `matches` JavaScript's syntax, in which some patterns silently mean otherwise. */
function useRe2(part: unknown): void {
  if (Array.isArray(part)) return part.forEach(useRe2);
  if (typeof part !== "object" || part === null || !("op" in part)) return;
  const node = part as ASTNode;
  if (node.op === "rcall" && ["matches", "find"].includes(node.args[0])) {
    if (node.args[0] === "matches") node.args[0] = "matchesRE2";
    const [pattern] = node.args[2];
    if (pattern?.op === "value") RE2JS.compile(String(pattern.args));
  }
  useRe2(node.args);
}

/** The lines after the first quote the expression. */
function summaryOf(error: unknown): string {
  return messageOf(error).split("\n")[0] ?? "";
}
