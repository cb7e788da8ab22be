/** A provider's rules and mappings, with the meaning that they have in Kubernetes. */
import type { Expression, Variable, Wanted } from "./cel.ts";
import type { Claims } from "./config.ts";
import type { Path } from "./parse.ts";
import type { Authenticator } from "./schema.ts";

export type Refuse = (path: Path, problem: string) => never;

type Compile = (path: Path, source: string, wanted: Wanted, over?: Variable) => Promise<Expression>;
type Rule = (input: Claims) => void;
type Mapping<T> = (claims: Claims) => T;
type Mappings = Authenticator["claimMappings"];

interface Tools {
  readonly compile: Compile;
  readonly refuse: Refuse;
}

/** Answers a function from claims to the username, which throws if a rule refuses them. */
export async function compileClaims(
  { claimValidationRules, claimMappings, userValidationRules }: Authenticator,
  refuse: Refuse,
): Promise<Mapping<string>> {
  const compile: Compile = async (path, source, wanted, over = "claims") => {
    const { compileExpression } = await import("./cel.ts");
    return compileExpression(source, over, wanted, (problem) => refuse(path, problem));
  };
  const tools = { compile, refuse };
  const claimRules: Rule[] = [];
  for (const [index, rule] of claimValidationRules.entries()) {
    claimRules.push(await claimRule(rule, ["claimValidationRules", index], tools));
  }
  const userOf = await userMapping(claimMappings, tools);
  const userRules: Rule[] = [];
  for (const [index, { expression, message }] of userValidationRules.entries()) {
    const path = ["userValidationRules", index, "expression"];
    const holds = await compile(path, expression ?? refuse(path, "is required"), "bool", "user");
    userRules.push(expressionRule(holds, message));
  }

  const sources = [
    claimMappings.username.expression,
    ...claimValidationRules.map((rule) => rule.expression),
    ...claimMappings.extra.map((extra) => extra.valueExpression),
  ].join("\n");
  const trustsEmail = /claims\.\??email\b/.test(claimMappings.username.expression ?? "");
  if (trustsEmail && !/\bemail_verified\b/.test(sources)) {
    refuse(
      ["claimMappings", "username", "expression"],
      "uses claims.email, so it or a claim rule must check claims.email_verified",
    );
  }

  return (claims) => {
    for (const rule of claimRules) rule(claims);
    const user = userOf(claims);
    for (const rule of userRules) rule(user);
    return user.username;
  };
}

function fail(problem: string): never {
  throw new Error(problem);
}

function expressionRule(holds: Expression, message = "a rule of this lab is not met"): Rule {
  return (input) => holds(input) === true || fail(`validation failed: ${message}`);
}

async function claimRule(
  { claim, requiredValue, expression, message }: Authenticator["claimValidationRules"][number],
  path: Path,
  { compile, refuse }: Tools,
): Promise<Rule> {
  if (expression && !claim && !requiredValue) {
    return expressionRule(await compile([...path, "expression"], expression, "bool"), message);
  }
  if (!claim || expression || message) {
    return refuse(path, "must have either claim and requiredValue, or expression and message");
  }
  return (claims) =>
    claims[claim] === (requiredValue ?? "") || fail(`claim ${claim} lacks the required value`);
}

type User = {
  readonly username: string;
  readonly uid: string;
  readonly groups: string[];
  readonly extra: Record<string, string[]>;
};

async function userMapping(mappings: Mappings, tools: Tools): Promise<Mapping<User>> {
  const { username, uid, groups } = mappings;
  const nameOf = await valueMapping("username", username, "string", tools) ??
    tools.refuse(["claimMappings", "username"], "must have a claim or an expression");
  const uidOf = await valueMapping("uid", uid, "string", tools);
  const groupsOf = await valueMapping("groups", groups, "strings", tools);
  const extras = new Map<string, Expression>();
  for (const [index, { key, valueExpression }] of mappings.extra.entries()) {
    const path = ["claimMappings", "extra", index];
    if (!key || !valueExpression || extras.has(key)) {
      return tools.refuse(path, "must have a key of its own and a valueExpression");
    }
    extras.set(key, await tools.compile([...path, "valueExpression"], valueExpression, "strings"));
  }
  return (claims) => {
    const name = asText(nameOf(claims), "username") || fail("the username is empty");
    if (username.claim === "email" && "email_verified" in claims) {
      if (claims.email_verified !== true) fail("email not verified");
    }
    const extra = extras.entries().map(([key, of]) => [key, asTexts(of(claims), key)] as const);
    return {
      username: (username.prefix ?? "") + name,
      uid: uidOf ? asText(uidOf(claims), "uid") : "",
      groups: asTexts(groupsOf?.(claims), "groups").map((group) => (groups.prefix ?? "") + group),
      extra: Object.fromEntries(extra.filter(([, values]) => values.length > 0)),
    };
  };
}

async function valueMapping(
  key: "username" | "uid" | "groups",
  { claim, prefix, expression }: Mappings["username"],
  wanted: Wanted,
  { compile, refuse }: Tools,
): Promise<Mapping<unknown> | undefined> {
  const path = ["claimMappings", key];
  if (expression) {
    if (claim || prefix) refuse(path, "must not have a claim or prefix beside its expression");
    return await compile([...path, "expression"], expression, wanted);
  }
  if (!claim) return undefined;
  if (key !== "uid" && prefix === undefined) {
    refuse([...path, "prefix"], 'is required with a claim; write "" for none');
  }
  return (claims) => claims[claim];
}

function asText(value: unknown, what: string): string {
  return typeof value === "string" ? value : fail(`the token gives no text for the ${what}`);
}

function asTexts(value: unknown, what: string): string[] {
  return [value ?? []].flat().map((item) => asText(item, what)).filter(Boolean);
}
