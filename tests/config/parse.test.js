import assert from "node:assert/strict";
import { HOUR, MINUTE, SECOND } from "../../lib/base/clock.ts";
import { DEFAULT_CONFIG } from "../../lib/jumpstarter/config/config.ts";
import { parseConfig } from "../../lib/jumpstarter/config/parse.ts";

const parse = async (data) => (await parseConfig(data, "map")).config;
/** Functions cannot be compared. */
const plain = (config) => ({
  ...config,
  authentication: JSON.parse(JSON.stringify(config.authentication)),
});

const FULL = `# Réglages du labo
authentication:
  internal: {prefix: "lab:", tokenLifetime: 43800h, legacyKey: accept}
  k8s: {enabled: true, audiences: [lab]}
  jwt:
    - issuer: {url: "https://sso.example.com/", audiences: [jumpstarter-cli]}
      claimMappings: {username: {claim: name, prefix: "sso:"}}
provisioning: {enabled: true}
grpc:
  keepalive: {minTime: 1s, permitWithoutStream: true, timeout: 180s, intervalTime: 10s}
leasePolicy: {maxTags: 5, retention: 720h, maxWaiting: 20}
hiddenLabels: {keys: [serial]}
deprecatedLabels: {keys: {board: "préférez board-type"}}
telemetry: {enabled: true, logging: {filter: {min_severity: error}}}
exporters: {offlineTimeout: 30s, handoverTimeout: 5m}
quarantine: {hookFailures: 0, coolOff: 0}
limits: {burst: 10}
`;

Deno.test("an empty ConfigMap, or empty documents, give the defaults", async () => {
  assert.deepEqual(await parse({}), DEFAULT_CONFIG);
  assert.deepEqual(await parse({ config: "# nothing\n", router: "null\n" }), DEFAULT_CONFIG);
});

Deno.test("every key reaches its setting", async () => {
  const router = "b: {endpoint: b:443, labels: {index: 1}}\na: {endpoint: a:443}";
  assert.deepEqual(plain(await parse({ config: FULL, router })), {
    authentication: {
      internal: { prefix: "lab:", tokenLifetime: 43800 * HOUR, legacyKey: "accept" },
      k8s: { enabled: true, audiences: ["lab"], prefix: "kubernetes:" },
      jwt: [{
        url: "https://sso.example.com/",
        discoveryURL: "https://sso.example.com/.well-known/openid-configuration",
        audiences: ["jumpstarter-cli"],
        clientId: "jumpstarter-cli",
      }],
    },
    provisioning: { enabled: true },
    keepalive: { timeout: 180 * SECOND, intervalTime: 10 * SECOND },
    maxTags: 5,
    hiddenLabels: new Set(["serial"]),
    deprecatedLabels: new Map([["board", "préférez board-type"]]),
    routers: [
      { name: "a", endpoint: "a:443", labels: {} },
      { name: "b", endpoint: "b:443", labels: { index: "1" } },
    ],
    telemetry: { enabled: true, minSeverity: "error" },
    offlineTimeout: 30 * SECOND,
    handoverTimeout: 5 * MINUTE,
    quarantine: { hookFailures: 0, stuckTimeout: 15 * MINUTE, coolOff: 0 },
    leaseRetention: 720 * HOUR,
    maxWaitingLeases: 20,
    limits: { callsPerSecond: 1000, burst: 10, streams: 256 },
  });
});

Deno.test("a file with a BOM, CRLF and a document marker reads like a clean one", async () => {
  const saved = `\ufeff---\r\n${FULL.replaceAll("\n", "\r\n")}---\r\n`;
  assert.deepEqual(plain(await parse({ config: saved })), plain(await parse({ config: FULL })));
});

Deno.test("the zero values that Go writes for unset fields mean unset", async () => {
  const config = `
authentication:
  internal: {prefix: "", tokenLifetime: ""}
  k8s: {}
  jwt: null
provisioning: {enabled: false}
grpc: {keepalive: {timeout: "", maxConnectionAge: 0s, maxConnectionIdle: 0}}
leasePolicy: {maxTags: 0}
hiddenLabels: {keys: null}
deprecatedLabels: {}
telemetry: null
`;
  assert.deepEqual(await parse({ config }), DEFAULT_CONFIG);
});

Deno.test("keys in another case and YAML 1.1 booleans are read as Go reads them", async () => {
  const config = await parse({ config: "Provisioning: {ENABLED: yes}\nleasepolicy: {maxtags: 3}" });
  assert.deepEqual([config.provisioning.enabled, config.maxTags], [true, 3]);
});

Deno.test("legacyKey off survives a tool that rewrites it as false", async () => {
  for (const [word, mode] of [["off", "off"], ["false", "off"], ["auto", undefined]]) {
    const config = await parse({ config: `authentication: {internal: {legacyKey: ${word}}}` });
    assert.equal(config.authentication.internal.legacyKey, mode);
  }
});

Deno.test("the old key authentication replaces config, with a warning", async () => {
  const { config, warnings } = await parseConfig({
    config: "provisioning: {enabled: true}\nnot: read",
    authentication: `
apiVersion: jumpstarter.dev/v1alpha1
kind: AuthenticationConfiguration
internal: {prefix: "old:"}
jwt:
  - issuer: {url: "https://sso.example.com", audiences: [a], certificateAuthority: ""}
    claimMappings: {username: {claim: sub, prefix: ""}, groups: {}, uid: {}}
`,
  }, "map");
  assert.equal(config.authentication.internal.prefix, "old:");
  assert.equal(config.authentication.jwt[0].usernameOf({ sub: "dev" }), "dev");
  assert.equal(config.provisioning.enabled, false);
  assert.match(warnings.join(), /authentication replaces key config/);
});

Deno.test("a router with no endpoint is left out, with a warning", async () => {
  const router = "a: {endpoint: a:443, note: spare}\nb: {endpiont: b:443}";
  const { config, warnings } = await parseConfig({ router }, "map");
  assert.deepEqual(config.routers.map(({ name }) => name), ["a"]);
  assert.deepEqual(warnings, ["map, key router, line 2: b has no endpoint, so it is left out."]);
});

const provider = (issuer) =>
  `authentication:\n  jwt:\n    - claimMappings: {username: {claim: sub, prefix: ""}}\n` +
  `      issuer: {${issuer}}`;

const mistakes = [
  ["an unknown key", "grpc: {}\nlease: {}", /line 2: lease is not a known key; use one of auth/],
  ["a nested unknown key", "grpc:\n  keepalive:\n    x: 1", /line 3: grpc.keepalive.x is not a/],
  ["days", "\nleasePolicy:\n  retention: 30d", /line 3: leasePolicy.retention must be a duration/],
  ["a bare number of seconds", "exporters: {offlineTimeout: 60}", /must be a duration/],
  ["no lifetime", "authentication: {internal: {tokenLifetime: 0s}}", /must be longer than 0/],
  ["a negative time", "quarantine: {coolOff: -1m}", /coolOff must not be negative/],
  ["text for a number", "limits: {burst: many}", /limits.burst must be a whole number/],
  ["a limit of 0", "limits: {streams: 0}", /limits.streams must be at least 1/],
  ["text for a switch", "provisioning: {enabled: maybe}", /must be true or false/],
  ["text for a list", "hiddenLabels: {keys: serial}", /hiddenLabels.keys must be a list/],
  ["a list for the document", "- a", /line 1: the document must be a map/],
  ["an unknown mode", "authentication: {internal: {legacyKey: on}}", /auto, sign, accept or off/],
  [
    "an unknown severity",
    "telemetry: {enabled: true, logging: {filter: {min_severity: loud}}}",
    /min_severity must be one of debug/,
  ],
  ["bad YAML", "grpc:\n\tkeepalive: {}", /line 2: it is indented with a tab/],
  [
    "a plain HTTP issuer",
    provider("url: http://sso.example.com, audiences: [a]"),
    /line 4: authentication.jwt\[0\].issuer.url must be an https URL/,
  ],
  ["no audience", provider("url: https://sso.example.com"), /audiences must list/],
  [
    "two audiences with no policy",
    provider("url: https://sso.example.com, audiences: [a, b]"),
    /audienceMatchPolicy must be MatchAny/,
  ],
  [
    "an authority that is neither PEM nor a file",
    provider("url: https://sso.example.com, audiences: [a], certificateAuthority: no-such.pem"),
    /certificateAuthority must be a PEM certificate/,
  ],
];
for (const [mistake, config, message] of mistakes) {
  Deno.test(`${mistake} is refused by key and line`, async () => {
    await assert.rejects(parse({ config }), (error) => {
      assert.equal(error.name, "UserError");
      assert.match(error.message, /^map, key config, line \d+: /);
      assert.match(error.message, message);
      return true;
    });
  });
}
