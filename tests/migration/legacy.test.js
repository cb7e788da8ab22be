import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { translateGoArguments } from "../../lib/cli/compat.ts";
import { legacyKey, legacyScalar, strongScalar } from "../../lib/jumpstarter/auth/derive.ts";

const vectors = [
  ["", 0x7e774bdbd9fef761436ed3986dda3f9c91fc3c92ea0e91dbbf5615d2111cf4d2n],
  ["test", 0x182baa7a3e1e3ecebeecc36c1b9df17fbda53bf64e72ecece4874db1e1445be1n],
];
for (const [secret, scalar] of vectors) {
  Deno.test(`the legacy key for ${JSON.stringify(secret)} is the one that Go derives`, () => {
    assert.equal(legacyScalar(Buffer.from(secret)), scalar);
    assert.notEqual(strongScalar(Buffer.from(secret)), scalar);
  });
}

Deno.test("the legacy public key is the one that Go publishes", () => {
  assert.equal(
    Buffer.from(legacyKey(Buffer.from("test")).public.x, "base64url").toString("hex"),
    "925d9ac2d6fe2770cd302797e5705f75afa6d33c154b9fc39df40f4b0ed4bc19",
  );
});

const commandLines = [
  [
    "--leader-elect --health-probe-bind-address=:8081 -metrics-bind-address=:8080",
    "run --controllers=jumpstarter --leader-elect --health-probe-bind-address=:8081 --metrics-bind-address=:8080",
  ],
  [
    "-kubeconfig k -leader-elect=false",
    "run --controllers=jumpstarter --kubeconfig k --leader-elect=false",
  ],
  [
    "-zap-log-level 3 --zap-encoder=console",
    "run --controllers=jumpstarter --log-level=debug --log-format=text",
  ],
  [
    "-zap-devel -zap-time-encoding iso8601 -enable-http2=false -n lab",
    "run --controllers=jumpstarter -n lab",
  ],
  ["router --zap-stacktrace-level=panic -zap-log-level=error", "router --log-level=error"],
  ["--help", "--help"],
  ["status -ojson", "status -ojson"],
];
for (const [given, read] of commandLines) {
  Deno.test(`the command line ${given} reads as ${read}`, () => {
    assert.deepEqual(translateGoArguments(given.split(" ")), { args: read.split(" "), notes: [] });
  });
}

Deno.test("--metrics-secure is accepted, with a note that it has no effect", () => {
  assert.match(translateGoArguments(["-metrics-secure"]).notes.join(), /plain HTTP/);
  assert.deepEqual(translateGoArguments(["run", "-metrics-secure=false"]), {
    args: ["run"],
    notes: [],
  });
});
