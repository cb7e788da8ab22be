import assert from "node:assert/strict";
import { join } from "node:path";
import { readIfPresent } from "../../lib/base/files.ts";
import {
  assertCalm,
  assertQuiet,
  gate,
  isOnline,
  leaseOf,
  runOut,
  shell,
  startScene,
} from "./scene.js";

const DIALLING = /Waiting for ready connection/;

/** Hooks that note each run in a journal, and then do what the test has planned for them. */
function scripted({ dir }, board) {
  const path = (name) => join(dir, `${board}.${name}`);
  const script = (hook) =>
    `echo "${hook} $LEASE_NAME $CLIENT_NAME" >> '${path("journal")}'\n. '${path(hook)}'\n`;
  return {
    before: script("before"),
    after: script("after"),
    async plan({ before = ":", after = ":" } = {}) {
      const files = { before, after, journal: "" };
      for (const [name, text] of Object.entries(files)) await Deno.writeTextFile(path(name), text);
    },
    journal: async () => (await readIfPresent(path("journal"))).trim().split("\n"),
  };
}

async function saveScript({ dir }, name, text) {
  await Deno.writeTextFile(join(dir, name), text);
  return join(dir, name);
}

Deno.test("hooks run around each lease", async (t) => {
  await using scene = await startScene();
  const { lab, jmp, operator } = scene;
  const [dev, ci] = await Promise.all([scene.client("dev"), scene.client("ci")]);
  const [tolerantHooks, strictHooks] = ["tolerant", "strict"].map((name) => scripted(jmp, name));
  const start = async (name, beforeLease, afterLease) =>
    (await scene.board(name, { hooks: { beforeLease, afterLease } })).start();
  const python = "import os\nprint(f\"Python greets {os.environ['CLIENT_NAME']}\")\nexit(3)\n";
  const [tolerant, strict, fragile] = await Promise.all([
    start(
      "tolerant",
      { script: tolerantHooks.before, onFailure: "warn" },
      { script: tolerantHooks.after, onFailure: "warn", exec: "bash" },
    ),
    start(
      "strict",
      { script: strictHooks.before, onFailure: "endLease", timeout: 5 },
      { script: await saveScript(jmp, "after.sh", strictHooks.after), onFailure: "exit" },
    ),
    start("fragile", { script: await saveScript(jmp, "before.py", python), onFailure: "exit" }),
  ]);
  const on = (board, ...more) => ["--client", "dev", "--selector", board.selector, ...more];
  const idle = ["--", "true"];
  const leaseIn = (output) => output.match(/Acquiring lease (\S+)/)[1];
  const both = (lease, client) => [`before ${lease} ${client}`, `after ${lease} ${client}`];

  await t.step("in order, in sh and bash, with j and the names of lease and client", async () => {
    await tolerantHooks.plan({
      before: "j power on",
      after: '[[ $BASH ]] && echo "bash cleans up after $CLIENT_NAME"',
    });
    const output = await shell(jmp, ...on(tolerant, "--exporter-logs", "--", "echo", "working"));
    assert.match(output, /working[^]*bash cleans up after dev[^]*hook completed/);
    assert.match(tolerant.process.output, /power on[^]*beforeLease hook completed/);
    await tolerant.free();
    assert.deepEqual(await tolerantHooks.journal(), both(leaseIn(output), "dev"));
  });

  await t.step("a waiting lease is granted after the last holder's hook", async () => {
    const cleaning = gate(jmp);
    await tolerantHooks.plan({ after: cleaning.script });
    const first = await dev.acquire(tolerant.selector);
    const second = await ci.create(tolerant.selector);
    await tolerant.reaches("LeaseReady");
    await dev.release(first.id);
    await cleaning.reached();
    await ci.until(second.id, "Pending/NotReady");
    await cleaning.open();
    await ci.until(second.id, "Ready");
    await tolerant.reaches("LeaseReady");
    await ci.release(second.id);
    await tolerant.free();
    const journal = [...both(first.id, "dev"), ...both(second.id, "ci")];
    assert.deepEqual(await tolerantHooks.journal(), journal);
  });

  await t.step("warn goes on after either hook has failed, and says so", async () => {
    await tolerantHooks.plan({ before: "exit 1", after: "exit 2" });
    const output = await jmp.ok(["shell", ...on(tolerant, "--", "echo", "working")]);
    assert.match(output, /beforeLease hook warning: .*code 1[^]*working/);
    assert.match(output, /afterLease hook warning: .*code 2/);
    await tolerant.free();
    assertCalm(tolerant.process.output, /on_failure=warn/);
  });

  await t.step("a shell whose lease runs out inside beforeLease takes another", async () => {
    const preparing = gate(jmp);
    await tolerantHooks.plan({ before: preparing.script });
    const session = jmp.start(["shell", ...on(tolerant, ...idle)]);
    const first = await leaseOf(session);
    await preparing.reached();
    await session.waitFor(DIALLING);
    await dev.update(first, { duration: { seconds: 1 } });
    await lab.exporterStatus(tolerant.name, ({ leaseRef }) => assert.ok(!leaseRef));
    await preparing.open();
    const { success } = await session.finished();
    assert.ok(success, session.output);
    assertCalm(session.output, /releasing lease and retrying/, /lease not active/);
    await tolerant.free();
    const [, second] = session.output.match(/(?<=Acquiring lease )\S+/g);
    assert.deepEqual(await tolerantHooks.journal(), [
      ...both(first, "dev"),
      ...both(second, "dev"),
    ]);
  });

  await t.step("a lease that runs out just after beforeLease ends its shell cleanly", async () => {
    await tolerantHooks.plan();
    const output = await runOut(jmp, ...on(tolerant, "--duration", "5s"));
    await tolerant.free();
    assert.deepEqual(await tolerantHooks.journal(), both(leaseIn(output), "dev"));
  });

  await t.step("a holder sees the output of afterLease once its lease has ended", async () => {
    const [work, cleaning, rest] = [gate(jmp), gate(jmp), gate(jmp)];
    await tolerantHooks.plan({ after: `${cleaning.script}; echo cleaning up; ${rest.script}` });
    const { id } = await dev.acquire(tolerant.selector);
    const command = ["--exporter-logs", "--", "sh", "-c", work.script];
    const session = jmp.start(["shell", "--client", "dev", "--lease", id, ...command]);
    await work.reached();
    await dev.release(id);
    await tolerant.reaches("AfterLeaseHook");
    await cleaning.open();
    await session.waitFor(/afterLease\] cleaning up/);
    await work.open();
    assert.ok((await session.finished()).success, session.output);
    assertCalm(session.output);
    await rest.open();
    await tolerant.free();
  });

  const endings = { "fails": ["exit 1", /exit code 1/], "times out": ["sleep 60", /timed out/] };
  for (const [how, [ending, cause]] of Object.entries(endings)) {
    await t.step(
      `endLease frees the board and skips afterLease if beforeLease ${how}`,
      async () => {
        const preparing = gate(jmp);
        await strictHooks.plan({ before: `${preparing.script}; ${ending}` });
        const session = jmp.start(["shell", ...on(strict, ...idle)]);
        await session.waitFor(DIALLING);
        await preparing.open();
        assert.equal((await session.finished()).code, 1, session.output);
        assert.match(session.stderr, cause);
        await strict.free();
        assert.deepEqual(await strictHooks.journal(), [`before ${await leaseOf(session)} dev`]);
      },
    );
  }

  // Our own client holds these leases: jmp 0.9.0 misses the failure, and waits for five minutes.
  await t.step("exit takes the exporter offline if afterLease, a file, fails", async () => {
    await strictHooks.plan({ after: "exit 4" });
    const { id } = await dev.acquire(strict.selector);
    await strict.reaches("LeaseReady");
    await dev.release(id);
    assert.match((await strict.process.finished()).stderr, /hook failed with on_failure=.exit/);
    assert.equal(isOnline(await strict.reaches("Offline")), false);
    assert.deepEqual(await strictHooks.journal(), both(id, "dev"));
  });

  await t.step("exit takes the exporter offline if beforeLease, in Python, fails", async () => {
    const { id } = await dev.acquire(fragile.selector);
    assert.equal(isOnline(await fragile.reaches("Offline")), false);
    await dev.release(id);
    assert.match((await fragile.process.finished()).stderr, /hook failed with on_failure=.exit/);
    assert.match(fragile.process.output, /Python greets dev/);
    assertQuiet(operator);
  });
});
