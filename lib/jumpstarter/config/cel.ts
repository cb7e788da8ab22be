/** CEL, on cel-js, over the variables that Kubernetes gives an authenticator. Costly to load. */
import { Environment } from "@marcbachmann/cel-js";
import type { Claims } from "./config.ts";

export type Variable = "claims" | "user";
export type Wanted = "bool" | "string" | "strings";
export type Expression = (input: Claims) => unknown;

export function compileExpression(
  source: string,
  variable: Variable,
  _wanted: Wanted,
  refuse: (problem: string) => never,
): Expression {
  const environment = new Environment().registerVariable(variable, "map<string, dyn>");
  if (!environment.check(source).valid) refuse("cannot be evaluated");
  const program = environment.parse(source);
  return (input) => program({ [variable]: input });
}
