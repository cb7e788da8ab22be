import assert from "node:assert/strict";
import { decodeJwt, SignJWT, UnsecuredJWT } from "jose";
import { MINUTE, SECOND } from "../../lib/base/clock.ts";
import { Code } from "../../lib/grpc/mod.ts";
import { signTicket, verifyTicket } from "../../lib/jumpstarter/router/tokens.ts";
import { aTicket, KEY } from "./lab.ts";

const NOW = 1_800_000_000_123;
const ticket = aTicket({ issuedAt: NOW });
const token = await signTicket(KEY, ticket);
const claims = decodeJwt(token);
const signed = (changes, alg = "HS256") =>
  new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg }).sign(KEY);

Deno.test("one ticket gives one token, whatever the order of its fields", async () => {
  assert.equal(await signTicket(KEY, Object.fromEntries(Object.entries(ticket).reverse())), token);
});

const accepted = [
  ["at once", token, NOW],
  ["to the end of its 30 minutes", token, NOW + 30 * MINUTE - 1],
  ["on a router whose clock is behind", token, NOW - 50 * SECOND],
  ["when signed with HS512", await signed({}, "HS512"), NOW],
];
for (const [when, token, now] of accepted) {
  Deno.test(`a token gives back its ticket ${when}`, async () => {
    assert.deepEqual(await verifyTicket(KEY, token, now), ticket);
  });
}

const noLease = { namespace: undefined, lease: undefined, leaseUid: undefined, holder: undefined };
const refused = [
  ["after 30 minutes", token, /expired/, NOW + 30 * MINUTE],
  ["from the future", token, /not valid/, NOW - 2 * MINUTE],
  ["signed with another key", await signTicket(Uint8Array.of(1), ticket), /not valid/],
  ["without a signature", new UnsecuredJWT(claims).encode(), /not valid/],
  ["of the Go controller", await signed(noLease), /names no lease/],
  ["whose holder is no text", await signed({ holder: ["ci"] }), /names no lease/],
  ["for another audience", await signed({ aud: "jumpstarter" }), /not valid/],
  ["of another issuer", await signed({ iss: "https://localhost:8085" }), /not valid/],
  ["without an expiry", await signed({ exp: undefined }), /not valid/],
  ["that is no JWT", "a.b.c", /not valid/],
];
for (const [what, token, message, now = NOW] of refused) {
  Deno.test(`a token ${what} is refused`, async () => {
    await assert.rejects(verifyTicket(KEY, token, now), { code: Code.UNAUTHENTICATED, message });
  });
}
