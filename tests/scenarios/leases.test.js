import assert from "node:assert/strict";
import { assertCalm, assertQuiet, refused, runOut, shell, startScene } from "./scene.js";

Deno.test("people lease a board that has no hooks", async (t) => {
  await using scene = await startScene();
  const { lab, jmp, operator } = scene;
  const [dev, ci] = await Promise.all([scene.client("dev"), scene.client("ci")]);
  const board = await (await scene.board("bench")).start();
  const asDev = ["--client", "dev"];
  const powerOn = ["--", "j", "power", "on"];
  const switchedOn = () => board.process.output.match(/power on/g)?.length ?? 0;

  const targets = {
    "selector": ["--selector", board.selector],
    "name": ["--name", board.name],
    "selector and name": ["--selector", board.selector, "--name", board.name],
  };
  for (const [how, target] of Object.entries(targets)) {
    await t.step(`a shell drives it by ${how}`, async () => {
      const before = switchedOn();
      await shell(jmp, ...asDev, ...target, ...powerOn);
      await board.free();
      assert.equal(switchedOn(), before + 1);
    });
  }

  await t.step("a name that no exporter has is refused without a wait", async () => {
    const output = await refused(jmp, ["shell", ...asDev, "--name", "nowhere", ...powerOn]);
    assert.match(output, /cannot be satisfied: .*nowhere/);
    assert.doesNotMatch(output, /Waiting for/);
  });

  await t.step("leases are created, filtered, shown and deleted in bulk", async () => {
    const run = (...args) => jmp.ok([...args, ...asDev]);
    const create = ["create", "lease", "--duration", "1h", "--output", "name"];
    const running = (await run(...create, "--selector", "board=bench,!spare")).trim();
    const waiting = await dev.create(board.selector);
    const others = await ci.create(board.selector);
    const [all, negated, none] = await Promise.all([
      run("get", "leases", "--selector", board.selector),
      run("get", "leases", "--selector", "board=bench,!spare", "--output", "name"),
      run("get", "leases", "--selector", "board=none"),
    ]);
    const row = `${running} +board=bench,!spare +\\d{4}-\\d\\d-\\d\\d [\\d:]+ +5\\dm.* dev +bench`;
    assert.match(all, new RegExp(row));
    assert.ok(all.includes(waiting.id) && !all.includes(others.id), all);
    assert.equal(negated.trim(), running);
    assert.match(none, /No resources found\./);

    const deleted = await run("delete", "leases", "--all", "--output", "name");
    assert.deepEqual(deleted.trim().split("\n"), [running, waiting.id]);
    await ci.until(others.id, "Ready");
    await ci.release(others.id);
    await board.free();
  });

  await t.step("a lease is transferred, and only its new owner can delete it", async () => {
    const { id } = await dev.acquire(board.selector);
    await jmp.ok(["update", "lease", id, "--to-client", "ci", ...asDev]);
    assert.match(await refused(jmp, ["delete", "leases", id, ...asDev]), /permission denied/);
    await jmp.ok(["delete", "leases", id, "--client", "ci"]);
    await ci.until(id, "Ended/Released");
    await board.free();
  });

  await t.step("a lease that nobody connects to runs out, and a shell on it fails", async () => {
    const { id } = await dev.create(board.selector, { duration: { seconds: 2 } });
    await board.process.waitFor(new RegExp(`leased by dev under ${id}`));
    await board.free();
    const output = await refused(jmp, ["shell", ...asDev, "--lease", id, ...powerOn]);
    assert.match(output, /cannot be satisfied: .*ended/);
    assert.doesNotMatch(output, /Waiting for/);
  });

  await t.step("a lease outlasts a restart of its exporter", async () => {
    const { id } = await dev.acquire(board.selector);
    await board.reaches("LeaseReady");
    await board.process.stop();
    assertCalm(board.process.output);
    await board.start();
    await board.reaches("LeaseReady");
    assert.equal((await dev.get(id)).state, "Ready");
    await shell(jmp, ...asDev, "--lease", id, ...powerOn);
    assert.equal(switchedOn(), 1);
    await dev.release(id);
    await board.free();
    assertCalm(board.process.output);
  });

  await t.step("a lease that runs out under a shell ends it cleanly", async () => {
    const target = ["--selector", board.selector, "--duration", "5s"];
    assert.match(await runOut(jmp, ...asDev, ...target), /Lease \S+ ended at/);
    await board.free();
    assert.ok(!(await lab.events(board.name)).some((event) => /TimedOut|Quarantined/.test(event)));
    assertQuiet(operator);
  });
});
