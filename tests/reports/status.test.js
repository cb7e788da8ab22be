import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { TaskGroup } from "../../lib/base/tasks.ts";
import { openRuntime } from "../../lib/cli/cluster.ts";
import { assess } from "../../lib/cli/reports/assess.ts";
import { renderStatus } from "../../lib/cli/reports/screen.ts";
import { survey } from "../../lib/cli/reports/survey.ts";
import { runRollcall, startRollcall } from "../support/command.ts";
import { Faults } from "../support/faults.ts";
import { startLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

const SCREEN = { width: Infinity, colour: false };

/** A kubeconfig that reads one namespace, so that another test's HyperFleetConfig stays out of sight. */
async function viewerOf(lab) {
  const kinds =
    "exporters,leases.jumpstarter.dev,clients,exporteraccesspolicies,exportersets,memgraphclusters,leases.coordination.k8s.io";
  await lab.kubectl("create", "role", "viewer", "--verb=list,watch", `--resource=${kinds}`);
  await lab.kubectl("create", "rolebinding", "viewer", "--role=viewer", "--user=viewer");
  const config = JSON.parse(await lab.kubectl("config", "view", "--flatten", "-o", "json"));
  config.users[0].user.as = "viewer";
  const path = await Deno.makeTempFile();
  lab.use({ [Symbol.asyncDispose]: () => Deno.remove(path) });
  await Deno.writeTextFile(path, JSON.stringify(config));
  return path;
}

Deno.test("rollcall status", async (t) => {
  await using lab = await startLab();
  const kubeconfig = await viewerOf(lab);
  const args = ["status", `--kubeconfig=${kubeconfig}`, "-n", lab.namespace];
  const [dev, ci] = [await lab.client("dev"), await lab.client("ci")];
  await lab.exporter("a", { board: "arm" });
  await lab.exporter("b", { board: "x86" });
  await dev.acquire("board=arm");
  const queue = [await dev.create("board=arm"), await ci.create("board=arm")];

  await t.step("shows holders and places, and exits with 0 when all is well", async () => {
    const { code, stdout, stderr } = await runRollcall(args);
    assert.equal(code, 0, stdout + stderr);
    assert.match(stdout, /: no problems\n\nBoards: 1 leased, 1 free\n/);
    assert.match(
      stdout,
      /^ {2}NAME {2}STATUS {2}HOLDER {2}LEFT +LABELS\n {2}a {5}leased {2}dev {5}(1h|5\dm)/m,
    );
    assert.match(stdout, /1 of 2 +ci +board=arm.*already leased\n +2 of 2 +dev /);
    assert.match(stdout, /may not list hyperfleetconfigs/);
  });

  await t.step("follows changes with --watch, and stops at a signal", async () => {
    await using watch = startRollcall([...args, "--watch", "-o", "json"]);
    const last = () => JSON.parse(watch.stdout.trim().split("\n").at(-1));
    await watch.waitFor(/\n/);
    assert.ok(Date.parse(last().boards[0].lease.until) > Date.now());
    await dev.release(queue[0].id);
    await eventually(() => assert.deepEqual(last().queue.map(({ name }) => name), [queue[1].id]));
    await watch.stop("SIGINT");
    assert.equal((await watch.exited).code, 0);
  });

  await t.step("puts problems first, as plain text, and exits with 3", async () => {
    const hookFailures = { count: 3, current: true, message: "\x1b]0;title\x07no\npower" };
    await lab.exporters.patchStatus("b", { status: { hookFailures } }, NEVER);
    await ci.until((await ci.create("board=x86")).id, "Pending/Quarantined");
    const { code, stdout } = await runRollcall(args);
    assert.equal(code, 3);
    assert.match(
      stdout,
      /: 2 problems\n\nProblems\n.*\n +Exporter +b +quarantined: .*no power\n +Lease /,
    );
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /\p{Cc}/u);
  });

  async function look(prepare) {
    const faults = new Faults();
    prepare(faults);
    using runtime = await openRuntime({ kubeconfig, namespace: lab.namespace }, {
      wrapTransport: faults.wrap,
    }, NEVER);
    await using tasks = new TaskGroup(NEVER);
    return assess(await survey(runtime, tasks, true), Date.now());
  }

  await t.step(
    "does without absent CRDs, and without places if it may not read policies",
    async () => {
      const { boards, queue, forbidden } = await look((faults) => {
        faults.answer(/memgraph|hyperfleet|exportersets/, 404, { times: Infinity });
        faults.answer(/policies/, 403, { times: Infinity });
      });
      assert.deepEqual(forbidden, ["exporteraccesspolicies.jumpstarter.dev"]);
      assert.equal(boards.length, 2);
      assert.deepEqual([queue[0].place, queue[0].reason], [undefined, "NotAvailable"]);
    },
  );

  await t.step("says so when it can see nothing, or the cluster fails", async () => {
    for (
      const [code, cause] of [[404, /none of rollcall's CRDs/], [403, /may list none/], [
        500,
        /Cannot list/,
      ]]
    ) {
      await assert.rejects(
        look((faults) => faults.answer(/\/apis\//, code, { times: Infinity })),
        cause,
      );
    }
  });

  await t.step("notices that no controller runs", async () => {
    await lab.replicas[0].stop();
    assert.equal((await look(() => {})).problems[0].kind, "Controller");
  });
});

Deno.test("status judges MemgraphClusters, HyperFleet and pools by their conditions", () => {
  const object = (name, conditions, namespace) => ({
    metadata: { name, namespace },
    status: {
      conditions: conditions.map(([type, status, reason]) => ({
        type,
        status,
        reason,
        message: "why",
      })),
    },
  });
  const status = assess({
    namespace: "lab",
    forbidden: [],
    memgraph: [
      object("down", [["Ready", "False", "NoMain"], ["Converged", "False", "Other"]], "db"),
      object("fine", [["Ready", "True", "MainElected"], ["Converged", "True", "Done"]], "db"),
      object(
        "half",
        [["Ready", "True", "MainElected"], ["Converged", "False", "Registering"]],
        "db",
      ),
      object("new", [], "db"),
    ],
    hyperfleet: [
      object("cluster", [["Available", "True", "Up"], ["Degraded", "True", "SecretMissing"]]),
    ],
    pools: [
      object("broken", [["Degraded", "True", "Crashing"]]),
      object("starting", [["Available", "False", "NoneReady"], [
        "Progressing",
        "True",
        "Starting",
      ]]),
    ],
  }, 0);
  assert.deepEqual(status.problems.map(({ name, message }) => `${name} ${message}`), [
    "db/down NoMain: why",
    "db/half Registering: why",
    "db/new NoStatus: No controller has looked at it yet",
    "cluster SecretMissing: why",
    "broken why",
  ]);
  const screen = renderStatus(status, SCREEN, 2, 0).join("\n");
  assert.match(
    screen,
    /MemgraphClusters\n.*\n.*\n {2}db\/half {2}Registering {2}why\n {2}and 2 more; see --all\n/,
  );
  assert.match(screen, /HyperFleetConfig\n.*\n {2}cluster {2}SecretMissing/);
});
