/** Utilisation and waiting time, step by step, for charts. */
import { SECOND } from "../../../base/clock.ts";
import type { Series } from "./report.ts";
import { heldIn, percentile, type Period, type Stint, waitIn } from "./stint.ts";

export function seriesOf(
  stints: Iterable<Stint>,
  lives: Iterable<Period>,
  period: Period,
  count: number,
): Series {
  const step = (period.to - period.from) / count;
  const steps = Array.from({ length: count }, (_, index) => ({
    start: period.from + index * step,
    held: 0,
    there: 0,
    waits: [] as number[],
  }));
  const indexOf = (time: number): number =>
    Math.min(count - 1, Math.floor((time - period.from) / step));
  const spread = ({ from, to }: Period, field: "held" | "there"): void => {
    for (const one of steps.slice(indexOf(from), indexOf(to) + 1)) {
      one[field] += Math.min(to, one.start + step) - Math.max(from, one.start);
    }
  };

  for (const life of lives) spread(life, "there");
  for (const stint of stints) {
    const held = heldIn(stint, period);
    if (!held) continue;
    spread(held, "held");
    const wait = waitIn(stint, period);
    if (wait !== undefined) steps[indexOf(held.from)]?.waits.push(wait / SECOND);
  }
  for (const { waits } of steps) waits.sort((a, b) => a - b);
  return {
    starts: steps.map(({ start }) => start),
    utilisation: steps.map(({ held, there }) => there > 0 ? Math.min(1, held / there) : null),
    waitMedianSeconds: steps.map(({ waits }) => percentile(waits, 50)),
    waitP95Seconds: steps.map(({ waits }) => percentile(waits, 95)),
  };
}
