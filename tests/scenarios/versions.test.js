import assert from "node:assert/strict";
import { NEVER } from "../../lib/base/signal.ts";
import { jmpHome } from "../support/jmp.ts";
import { JMP_RELEASES } from "../support/tools.ts";
import { eventually } from "../support/wait.ts";
import { assertCalm, assertQuiet, isOnline, startScene } from "./scene.js";

Deno.test("clients and exporters of three releases share a lab", async (t) => {
  await using scene = await startScene({ config: { exporters: { offlineTimeout: "5s" } } });
  const { lab, operator } = scene;
  const releases = await Promise.all(JMP_RELEASES.map(async (version) => {
    const home = lab.use(await jmpHome({ version }));
    const name = `v${version.replaceAll(".", "-")}`;
    await scene.client(name, home);
    const board = await scene.board(name, {}, home);
    const shell = ({ selector }) =>
      home.start(["shell", "--client", name, "--selector", selector, "--", "j", "power", "on"]);
    return { version, board, shell };
  }));
  const [oldest, middle, newest] = releases;

  async function assertServed(session, board) {
    const switchedOn = () => board.process.output.match(/power on/g)?.length ?? 0;
    const before = switchedOn();
    const { success } = await session.finished();
    assert.ok(success, session.output + board.process.tail);
    assertCalm(session.output);
    await board.free();
    assert.equal(switchedOn(), before + 1);
  }

  await t.step("a client that starts before its exporter waits for it", async () => {
    const session = oldest.shell(newest.board);
    await eventually(async () => {
      assert.match(JSON.stringify(await lab.leases.list({}, NEVER)), /"Offline"/);
    });
    const starting = releases.map(({ board }) => board.start());
    await Promise.all([...starting, assertServed(session, newest.board)]);
  });

  for (const client of releases) {
    for (const { version, board } of releases) {
      // The oldest and the newest meet in the first and the last step.
      if (client.version === version || ![client.version, version].includes(middle.version)) {
        continue;
      }
      await t.step(`a ${client.version} client uses a ${version} exporter`, async () => {
        await assertServed(client.shell(board), board);
      });
    }
  }

  await t.step("every exporter has stayed online", async () => {
    for (const { board } of releases) {
      const events = await lab.events(board.name);
      assert.deepEqual(events.filter((event) => /Offline|TimedOut/.test(event)), []);
    }
  });

  await t.step("an exporter that never reports is lost, and is back after a restart", async () => {
    const { board } = oldest;
    await board.process.stop("SIGKILL");
    assert.equal(isOnline(await board.reaches("Offline")), false);
    await board.start();
    await board.free();
    await assertServed(newest.shell(board), board);
    assertQuiet(operator);
  });
});
