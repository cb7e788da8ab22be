import assert from "node:assert/strict";
import { join } from "node:path";
import { freePort } from "../../lib/local/ports.ts";
import { testCluster } from "../support/cluster.ts";
import { runRollcall } from "../support/command.ts";
import { startLab } from "../support/lab.ts";
import { operatorArgs, startOperator } from "../support/operator.ts";
import { eventually } from "../support/wait.ts";

const cluster = await testCluster();
const namespace = await cluster.namespace();

/** The one line that a failed start leaves, apart from JSON logs. */
async function complaint(...args) {
  const common = await operatorArgs({ cluster, namespace, controllers: "jumpstarter" });
  const { code, stderr } = await runRollcall([
    "run",
    ...common,
    "--grpc-bind-address=127.0.0.1:0",
    ...args,
  ]);
  assert.notEqual(code, 0);
  const lines = stderr.trim().split("\n").filter((line) => !line.startsWith("{"));
  assert.ok(lines.length <= 2 && !/^\s+at /m.test(stderr), stderr);
  return lines[0];
}

Deno.test("a wrong flag is named, with the likely one", async () => {
  const { code, stderr } = await runRollcall(["run", "--namespcae=x"]);
  assert.equal(code, 2);
  assert.match(stderr, /unknown option '--namespcae=x'[^]*--help/);
});

Deno.test("a busy port names the flag that changes it", async () => {
  using busy = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const line = await complaint(`--grpc-bind-address=127.0.0.1:${busy.addr.port}`);
  assert.match(
    line,
    /^rollcall: Cannot listen on 127\.0\.0\.1:\d+ \(the port is in use\); choose another with --grpc-bind-address\.$/,
  );
});

Deno.test("a cluster that does not answer is named", async () => {
  const dir = await Deno.makeTempDir();
  try {
    const kubeconfig = join(dir, "config");
    const server = `https://127.0.0.1:${freePort()}`;
    await Deno.writeTextFile(
      kubeconfig,
      (await Deno.readTextFile(cluster.kubeconfig)).replace(cluster.server, server),
    );
    assert.match(
      await complaint(`--kubeconfig=${kubeconfig}`),
      new RegExp(`^rollcall: Cannot reach the cluster at ${server} .*check the kubeconfig`),
    );
  } finally {
    await Deno.remove(dir, { recursive: true });
  }
});

const answering = (pattern, respond) => (transport) => (request) =>
  pattern.test(request.path) ? respond(transport, request) : transport(request);
const notFound = () => Promise.resolve(Response.json({}, { status: 404 }));
const asNobody = (transport, request) =>
  transport({ ...request, headers: { ...request.headers, "impersonate-user": "nobody" } });
const withoutField = async (transport, request) =>
  new Response((await (await transport(request)).text()).replaceAll('"handover"', '"other"'));

const refusals = [
  [
    "an unknown controller",
    { controllers: "jumpstart" },
    /no controller "jumpstart"; choose from jumpstarter, /,
  ],
  [
    "a bad address",
    { args: ["--grpc-bind-address=8082"] },
    /--grpc-bind-address must be host:port/,
  ],
  ["a bad duration", { args: ["--drain-timeout=1d"] }, /--drain-timeout must be a duration/],
  ["a bad switch", { args: ["--leader-elect=maybe"] }, /--leader-elect must be true or false/],
  [
    "a missing namespace",
    { namespace: "no-such-namespace" },
    /no-such-namespace.*(create it|exists)/,
  ],
  [
    "a missing CRD",
    { wrapTransport: answering(/jumpstarter\.dev/, notFound) },
    /exporters\.jumpstarter\.dev is not installed; run `rollcall crds \| kubectl apply/,
  ],
  [
    "an old CRD",
    { wrapTransport: answering(/^\/openapi/, withoutField) },
    /older than this rollcall \(it lacks \.status\.handover\)/,
  ],
  [
    "a missing permission",
    { wrapTransport: answering(/\/clients\?/, asNobody) },
    /may not .* clients .* grant it/,
  ],
];
for (const [what, setup, message] of refusals) {
  Deno.test(`${what} stops the start with a sentence that says what to do`, async () => {
    const args = ["--grpc-bind-address=127.0.0.1:0", ...setup.args ?? []];
    const start = startOperator({
      cluster,
      namespace,
      controllers: "jumpstarter",
      admin: true,
      ...setup,
      args,
    });
    await assert.rejects(start, { name: "UserError", message });
  });
}

Deno.test("the real command serves probes and metrics, logs JSON, and stops cleanly", async () => {
  const [health, metrics] = [freePort(), freePort()];
  await using lab = await startLab({
    process: true,
    args: [
      `--health-probe-bind-address=127.0.0.1:${health}`,
      `--metrics-bind-address=127.0.0.1:${metrics}`,
    ],
  });
  const get = async (port, path) => await (await fetch(`http://127.0.0.1:${port}${path}`)).text();
  assert.deepEqual([await get(health, "/healthz"), await get(health, "/readyz")], ["ok", "ok"]);
  const [dev, board] = [await lab.client(), await lab.exporter("a")];
  await dev.acquire("board=mock");
  await eventually(async () =>
    assert.match(
      await get(metrics, "/metrics"),
      /^jumpstarter_lease_acquisitions_total\{result="success"\} 1/m,
    )
  );

  const [{ child }] = lab.replicas;
  await child.stop();
  assert.equal((await child.exited).code, 0);
  const messages = child.stderr.trim().split("\n").map((line) => JSON.parse(line).msg);
  assert.ok(messages.includes("lease granted"));
  for (const { account } of [dev, board]) {
    assert.ok(!child.output.includes(account.token.split(".")[2]));
  }
});
