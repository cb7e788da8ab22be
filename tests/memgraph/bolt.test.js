import assert from "node:assert/strict";
import neo4j from "neo4j-driver-lite";
import { systemClock } from "../../lib/base/clock.ts";
import { UserError } from "../../lib/base/errors.ts";
import { NEVER, TimeoutError } from "../../lib/base/signal.ts";
import { Bolt, Refusal } from "../../lib/memgraph/bolt.ts";
import { parseHosts } from "../../lib/memgraph/hosts.ts";
import { eventually } from "../support/wait.ts";
import { Double } from "./support/double.ts";

const start = () => Double.start((id) => `c${id}`, 2);
const add = (id) =>
  `ADD COORDINATOR ${id} WITH CONFIG {"bolt_server": "c${id}:7687", ` +
  `"coordinator_server": "c${id}:12000", "management_server": "c${id}:10000"}`;

function ask(double, { statement = "SHOW INSTANCES", clock = systemClock, signal = NEVER } = {}) {
  return new Bolt(parseHosts(double.hosts), clock).run({ host: "c0" }, statement, 60_000, signal);
}

const hasConnections = (double, count) => eventually(() => assert.equal(double.connections, count));

Deno.test("Neo4j's driver finds the double a Bolt 5.2 server that recovers from a refusal", async () => {
  using double = await start();
  await using driver = neo4j.driver(`bolt://${double.listeners[0].address}`);
  await using session = driver.session();
  const rows = async (statement) =>
    (await session.run(statement)).records.map((record) =>
      ["name", "bolt_server", "role"].map((column) => record.get(column))
    );
  assert.equal(String((await driver.getServerInfo()).protocolVersion), "5.2");
  assert.deepEqual(await rows("SHOW INSTANCES"), [["coordinator_0", "", "leader"]]);
  await rows(add(0));
  await rows(add(1));
  await assert.rejects(rows(add(1)), {
    code: "Memgraph.ClientError.MemgraphError.MemgraphError",
    message: /such id already exists/,
  });
  await assert.rejects(rows("MATCH (n) RETURN n"), /only coordinator queries/);
  assert.deepEqual(await rows("SHOW INSTANCES"), [
    ["coordinator_0", "c0:7687", "leader"],
    ["coordinator_1", "c1:7687", "follower"],
  ]);
  double.quorum = false;
  assert.deepEqual(await rows("SHOW INSTANCES"), []);
});

Deno.test("a query gives plain records and closes its connection", async () => {
  using double = await start();
  const [{ name, last_succ_resp_ms }] = await ask(double);
  assert.deepEqual([name, last_succ_resp_ms], ["coordinator_0", 0]);
  await hasConnections(double, 0);
});

Deno.test("a refusal is told apart from a failure to connect", async () => {
  const double = await start();
  await assert.rejects(ask(double, { statement: "DEMOTE INSTANCE x" }), Refusal);
  await hasConnections(double, 0);
  const { hosts } = double;
  double[Symbol.dispose]();
  await assert.rejects(ask({ hosts }), { name: "Error", message: /^connect ECONNREFUSED/ });
});

for (
  const [behavior, message] of [
    ["closed", /closed|ECONNRESET|EPIPE/],
    ["garbage", /marker/],
    ["flood", /over 1 MiB/],
  ]
) {
  Deno.test(`a ${behavior} port fails the query before its deadline, and leaks nothing`, async () => {
    using double = await start();
    double.listeners[0].behavior = behavior;
    await assert.rejects(ask(double), { name: "Error", message });
    await hasConnections(double, 0);
  });
}

for (const behavior of ["frozen", "silent"]) {
  Deno.test(`a ${behavior} coordinator is hung up on at the deadline, and at a stop`, async () => {
    using double = await start();
    double.listeners[0].behavior = behavior;
    let expire;
    const after = (_, callback) => (expire = callback, { [Symbol.dispose]() {} });
    const stop = new AbortController();
    const late = ask(double, { clock: { after } });
    const stopped = ask(double, { signal: stop.signal });
    await hasConnections(double, 2);
    expire();
    await assert.rejects(late, TimeoutError);
    await hasConnections(double, 1);
    stop.abort();
    await assert.rejects(stopped, { name: "AbortError" });
    await hasConnections(double, 0);
  });
}

Deno.test("hosts are dialled on the Bolt port, unless mapped; then no other host is", () => {
  assert.deepEqual(parseHosts(undefined)("a.b"), { hostname: "a.b", port: 7687 });
  const locate = parseHosts("a.b=127.0.0.1:1,\r\n c=[::1]:2,");
  assert.deepEqual(locate("a.b"), { hostname: "127.0.0.1", port: 1 });
  assert.deepEqual(locate("c"), { hostname: "::1", port: 2 });
  assert.throws(() => locate("d"), /ROLLCALL_MEMGRAPH_HOSTS does not list d/);
  for (const text of ["a", "a=", "=b:1", "a=b", "a=:1", "a=b:70000"]) {
    assert.throws(() => parseHosts(text), UserError, text);
  }
});
