import assert from "node:assert/strict";
import { parseConfig } from "../../lib/jumpstarter/config/parse.ts";

async function compile({ mappings, ...rules }) {
  const issuer = { url: "https://sso.example.com", audiences: ["a"] };
  const claimMappings = { username: { claim: "name", prefix: "sso:" }, ...mappings };
  const config = JSON.stringify({ authentication: { jwt: [{ issuer, claimMappings, ...rules }] } });
  return (await parseConfig({ config }, "map")).config.authentication.jwt[0].usernameOf;
}

const CLAIMS = {
  name: "dev",
  email: "dev@example.com",
  groups: ["lab", "ci"],
  level: 3,
  realm: { roles: ["tester"] },
};
const named = (username) => ({ mappings: { username } });
const rule = (expression, message) => ({ claimValidationRules: [{ expression, message }] });
const userRule = (expression, mappings) => ({ mappings, userValidationRules: [{ expression }] });
const EMAIL = named({ claim: "email", prefix: "" });
const GROUPS = { groups: { claim: "groups", prefix: "sso:" } };

const admitted = [
  ["a claim and its prefix", {}, {}, "sso:dev"],
  ["an email that is not said to be unverified", EMAIL, {}, "dev@example.com"],
  ["a verified email", EMAIL, { email_verified: true }, "dev@example.com"],
  ["an expression", named({ expression: "'x:' + claims.name.upperAscii()" }), {}, "x:DEV"],
  ["replace", named({ expression: "claims.name.replace('e', '$&')" }), {}, "d$&v"],
  ["find", named({ expression: "claims.name.find('[e-z]+')" }), {}, "ev"],
  ["a required value", { claimValidationRules: [{ claim: "name", requiredValue: "dev" }] }],
  ["membership", rule("'lab' in claims.groups && 'tester' in claims.realm.roles")],
  ["numbers", rule("claims.level == 3 && claims.level >= 2 && claims.level - 1.0 < 3.0")],
  ["optional claims", rule("claims.?email_verified.orValue(true) == true && !has(claims.x)")],
  ["sets", rule("sets.intersects(claims.groups, ['ci']) && sets.contains(claims.groups, [])")],
  ["RE2's syntax", rule(String.raw`claims.email.matches(r'(?i)\A[[:alpha:]]+@EXAMPLE\.com\z')`)],
  ["RE2's syntax in a macro", rule("claims.groups.exists(g, g.matches('(?i)^LAB$'))")],
  ["prefixed groups", userRule("user.groups.all(g, g.startsWith('sso:'))", GROUPS)],
  ["one group given as text", userRule("user.groups == ['sso:a']", GROUPS), { groups: "a" }],
  [
    "uid and extra",
    userRule("user.uid == 'dev' && user.extra['example.com/role'] == ['tester']", {
      uid: { claim: "name" },
      extra: [{ key: "example.com/role", valueExpression: "claims.realm.roles" }],
    }),
  ],
];
for (const [what, authenticator, claims, username = "sso:dev"] of admitted) {
  Deno.test(`a provider admits a user by ${what}`, async () => {
    assert.equal((await compile(authenticator))({ ...CLAIMS, ...claims }), username);
  });
}

const refused = [
  ["a missing username", {}, { name: undefined }, /no text for the username/],
  ["an empty username", {}, { name: "" }, /username is empty/],
  ["an unverified email", EMAIL, { email_verified: false }, /email not verified/],
  ["an email verified only in words", EMAIL, { email_verified: "true" }, /email not verified/],
  [
    "another value",
    { claimValidationRules: [{ claim: "name", requiredValue: "ci" }] },
    {},
    /claim name lacks the required value/,
  ],
  ["a false rule", rule("'ops' in claims.groups", "ops only"), {}, /validation failed: ops only/],
  ["a rule on a missing claim", rule("claims.hd == 'x'"), {}, /cannot be applied/],
  ["a rule that gives no boolean", rule("claims.name"), {}, /validation failed/],
  ["a false user rule", userRule("!user.username.startsWith('sso:')"), {}, /validation failed/],
];
for (const [what, authenticator, claims, message] of refused) {
  Deno.test(`a provider refuses a user for ${what}`, async () => {
    const usernameOf = await compile(authenticator);
    assert.throws(() => usernameOf({ ...CLAIMS, ...claims }), message);
  });
}

const broken = [
  ["bad syntax", rule("claims.name =="), /expression cannot be evaluated/],
  ["an unknown function", rule("claims.name.isPalindrome()"), /cannot be evaluated/],
  ["an unknown function in a macro", rule("claims.groups.all(g, g.odd())"), /cannot be evaluated/],
  ["an unknown variable", rule("user.username == 'x'"), /cannot be evaluated/],
  ["an unknown field of user", userRule("user.email == 'x'"), /cannot be evaluated/],
  ["a bad pattern", rule("claims.name.matches('(')"), /cannot be evaluated/],
  ["a rule that is text", rule("'yes'"), /must give true or false, not string/],
  ["an empty rule", { claimValidationRules: [{}] }, /must have either claim/],
  ["no username", named({}), /username must have a claim or an expression/],
  ["no prefix", named({ claim: "sub" }), /username.prefix is required/],
  ["claim and expression", named({ claim: "a", expression: "'a'" }), /must not have a claim/],
  ["an unchecked email", named({ expression: "claims.email" }), /must check claims.email_verified/],
];
for (const [what, authenticator, message] of broken) {
  Deno.test(`a configuration with ${what} is refused`, async () => {
    await assert.rejects(compile(authenticator), { name: "UserError", message });
  });
}
