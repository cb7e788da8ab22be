import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { TelemetryService } from "../../lib/gen/proto/jumpstarter.ts";
import { Code } from "../../lib/grpc/mod.ts";
import { open } from "../support/actors.ts";
import { startLab } from "../support/lab.ts";
import { startProvider } from "../support/sso.js";
import { eventually } from "../support/wait.ts";

Deno.test("exporters push their logs", async (t) => {
  await using provider = await startProvider();
  const config = { authentication: { jwt: [provider.authenticator()] } };
  await using lab = await startLab({
    process: true,
    config: { ...config, telemetry: { enabled: true } },
  });
  const { namespace, replicas: [{ child: operator }] } = lab;
  const bench = await lab.silentExporter("bench");
  const advertised = async () => (await bench.controller.getServiceEndpoints()).telemetryEndpoints;
  const [{ endpoint, certificate }] = await advertised();
  const channel = lab.use(await open({ endpoint, ca: certificate }));

  /** As Python does, with the token and no other header. */
  const push = (entries, token = bench.account.token) =>
    channel.stub(TelemetryService, { authorization: `Bearer ${token}` }).pushLogs({ entries });

  /** The lines that a push leaves in the log, without the log's own time. */
  async function logged(entries, token) {
    const from = operator.output.length;
    const { accepted } = await push(entries, token);
    return eventually(() => {
      const lines = operator.output.slice(from).trim().split("\n").map((line) => JSON.parse(line))
        .filter(({ logger }) => logger === "telemetry");
      assert.equal(lines.length, accepted);
      return lines.map(({ ts: _, ...line }) => line);
    });
  }

  const head = { level: "info", logger: "telemetry", msg: "exporter log", namespace };

  await t.step("they are told the gRPC port, and the authority to verify it with", async () => {
    const expected = { endpoint: lab.endpoint, certificate: lab.ca, minSeverity: "info" };
    assert.deepEqual(await advertised(), [expected]);
  });

  await t.step("each entry is one line, under the name that the token proves", async () => {
    const fields = { severity: "warning", message: "too hot", lease: "nightly", client: "ci" };
    const timestamp = { seconds: 86_400, nanos: 5e8 };
    const lines = await logged([
      { ...fields, timestamp, driverType: "power", extraFields: { celsius: "91" } },
      { severity: "critical", message: "on fire", timestamp: { seconds: 2 ** 52 } },
    ]);
    const more = { time: "1970-01-02T00:00:00.500Z", driver_type: "power" };
    assert.deepEqual(lines, [
      { ...head, exporter: "bench", ...fields, ...more, extra: { celsius: "91" } },
      { ...head, exporter: "bench", level: "error", severity: "critical", message: "on fire" },
    ]);
  });

  await t.step("their text stays text, and replaces no field", async () => {
    const message = '{namespace} %s \u001b[2J"}\n{"msg":"ready"}';
    const extraFields = { exporter: "spare", ts: "never", msg: "ready", level: "error" };
    assert.deepEqual(await logged([{ message, extraFields }]), [
      { ...head, exporter: "bench", message, extra: { msg: "ready", level: "error" } },
    ]);
  });

  await t.step("what is too long is cut between characters", async () => {
    const long = "€".repeat(2000);
    const fields = Array.from({ length: 20 }, (_, index) => [`${index % 10}${index}${long}`, long]);
    const entry = { message: long, result: long, extraFields: Object.fromEntries(fields) };
    const [{ message, result, extra }] = await logged([entry]);
    assert.deepEqual([message, result], ["€".repeat(1365), "€".repeat(85)]);
    assert.equal(Object.keys(extra).length, 16);
    assert.deepEqual(Object.entries(extra)[0], [`00${"€".repeat(20)}`, "€".repeat(85)]);
  });

  await t.step("an exporter that signs in with a provider's token is accepted", async () => {
    for (const [name, user] of [["rack", "Rack Seven"], ["pod", "system:serviceaccount:lab:a"]]) {
      await lab.exporters.create({ metadata: { name }, spec: { username: `sso:${user}` } }, NEVER);
      const token = await provider.login(user);
      const [line] = await eventually(() => logged([{ message: "hello" }], token));
      assert.equal(line.exporter, name);
    }
  });

  await t.step("entries for another, and those after the 500th, are dropped", async () => {
    const strangers = [{ exporter: "rack" }, { namespace: "other" }];
    const entries = [...strangers, ...Array(501).fill({ exporter: "bench", namespace })];
    assert.deepEqual(await push(entries), { accepted: 498, dropped: 5 });
  });

  await t.step("clients, strangers and deleted exporters are refused", async () => {
    const [client, gone] = [await lab.enrol("Client", "dev"), await lab.enrol("Exporter", "gone")];
    await assert.rejects(push([{}], client.token), { code: Code.PERMISSION_DENIED });
    await assert.rejects(push([{}], "nonsense"), { code: Code.UNAUTHENTICATED });
    await assert.rejects(push([{}], await provider.login("dev")), { code: Code.UNAUTHENTICATED });
    await push([], gone.token);
    await lab.exporters.delete("gone", NEVER);
    await eventually(() => assert.rejects(push([], gone.token), { code: Code.UNAUTHENTICATED }));
  });

  await t.step("a collector elsewhere is advertised without our authority", async () => {
    await lab.configure({ telemetry: { enabled: true, endpoint: "logs.example:443" } });
    const expected = { endpoint: "logs.example:443", certificate: "", minSeverity: "info" };
    await eventually(async () => assert.deepEqual(await advertised(), [expected]));
  });

  await t.step("nothing is advertised or taken while telemetry is off", async () => {
    await lab.configure(config);
    await eventually(async () => assert.deepEqual(await advertised(), []));
    await assert.rejects(push([{}]), { code: Code.FAILED_PRECONDITION });
  });
});
