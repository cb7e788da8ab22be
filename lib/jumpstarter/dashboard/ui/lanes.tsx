/** Past, running and booked leases, one lane for each board. */
import type { VNode } from "preact";
import { DAY, HOUR, MINUTE } from "../../../base/clock.ts";
import type { Lane, Timeline } from "../model/wire.ts";
import { type LiveLab, time } from "./live.ts";
import { BoardLink, describeMoment, describeTick } from "./parts.tsx";

type Bar = Lane["past"][number] & { readonly state: string };

/** The share of the past's width that is added for the future. */
const AHEAD = 0.5;
/** How near the ends of the axis, in percent, a label still has room. */
const MARGIN = 3;
const STEPS = [15 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, 6 * HOUR, DAY, 2 * DAY, 7 * DAY];

export function Lanes(
  { timeline, lab, me }: { timeline: Timeline; lab: LiveLab; me: string },
): VNode {
  const now = time.value;
  const past = timeline.to - timeline.from;
  const [from, to] = [now - past, now + past * AHEAD];
  const percent = (moment: number): number =>
    100 * Math.min(1, Math.max(0, (moment - from) / (to - from)));
  const current = Map.groupBy(lab.leases.values(), ({ board }) => board);
  const barsOf = ({ board, past }: Lane): Bar[] =>
    [
      ...past.map((lease) => ({ ...lease, state: "past" })),
      ...(current.get(board) ?? []).flatMap(({ until, ...lease }) =>
        until ? { ...lease, until } : []
      ),
    ].filter((bar) => bar.until >= from && bar.from <= to);
  const ticks = ticksOf(from, to);
  return (
    <div class="lanes">
      <div class="axis" aria-hidden="true">
        {ticks.filter(({ at }) => Math.abs(percent(at) - 50) < 50 - MARGIN).map(({ at, text }) => (
          <span key={at} style={{ left: `${percent(at)}%` }}>{text}</span>
        ))}
      </div>
      <div class="rules" aria-hidden="true">
        {ticks.map(({ at }) => <i key={at} style={{ left: `${percent(at)}%` }} />)}
        <i class="now" style={{ left: `${percent(now)}%` }} />
      </div>
      {timeline.lanes.map((lane) => (
        <div key={lane.board} class="lane" role="group" aria-label={lane.board}>
          {lab.boards.has(lane.board)
            ? <BoardLink name={lane.board} />
            : <span class="name muted" title="This board has gone">{lane.board}</span>}
          <div class="track">
            {barsOf(lane).map((bar) => {
              const width = percent(bar.until) - percent(bar.from);
              const text = `${bar.client}, ${bar.state}: ${describeMoment(bar.from)} to ${
                describeMoment(bar.until)
              }`;
              return (
                <span
                  key={`${bar.state} ${bar.name}`}
                  class={`bar ${bar.state}${bar.client === me ? " own" : ""}`}
                  role="img"
                  aria-label={text}
                  title={text}
                  style={{ left: `${percent(bar.from)}%`, width: `${width}%` }}
                >
                  <span>{bar.client}</span>
                </span>
              );
            })}
          </div>
        </div>
      ))}
      <p class="legend">
        <span class="disabled">Past</span>
        <span class="leased">Running</span>
        <span class="booked">Booked</span>
        <span class="offline">Now</span>
      </p>
    </div>
  );
}

/** Round moments in the viewer's time zone. */
function ticksOf(from: number, to: number): { at: number; text: string }[] {
  const step = STEPS.find((step) => (to - from) / step <= 9) ?? 7 * DAY;
  const zone = new Date(from).getTimezoneOffset() * MINUTE;
  const first = Math.ceil((from - zone) / step) * step + zone;
  return Array.from({ length: Math.ceil((to - first) / step) }, (_, index) => {
    const at = first + index * step;
    return { at, text: describeTick(at, step) };
  });
}
