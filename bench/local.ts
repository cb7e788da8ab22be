/** How long `rollcall local` takes to bring back a lab that it has run before. */
import { SECOND } from "../lib/base/clock.ts";
import { startRollcall } from "../tests/support/command.ts";
import { type Benchmark, repeat, timed } from "./bench.ts";

export const local: Benchmark = {
  measures: { ready: { label: "Warm `rollcall local`, start to ready", unit: "s", atMost: 15 } },
  async run(bench) {
    const dir = await Deno.makeTempDir();
    const [, ...ready] = await repeat(1 + bench.size(2, 1), async (index) => {
      bench.progress(index === 0 ? "cold start" : `warm start ${index}`);
      await using command = startRollcall(["local", "--dir", dir, "--port", "0"]);
      return await timed(() => command.waitFor(/The lab is ready/)) / SECOND;
    });
    return { rollcall: { ready } };
  },
};
