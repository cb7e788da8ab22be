/** One viewer's server-sent events. */
import { Bell } from "../../base/channel.ts";
import { HOUR, MINUTE } from "../../base/clock.ts";
import { gauge } from "../../base/metrics.ts";
import { onAbort, Scope } from "../../base/signal.ts";
import type { Deps } from "../services/deps.ts";
import { BLANK, difference, type Feed } from "./feed.ts";
import type { Visitor } from "./sessions.ts";

const viewers = gauge("rollcall_dashboard_viewers", "Open event streams of the dashboard.");

/** A stream then ends, so that an expired token cannot watch for ever. Browsers come back. */
const LONGEST_STREAM = HOUR;
const LONGEST_STALL = MINUTE;

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
};

/**
 * Nothing is queued for a viewer. When it can take more, it gets the difference between the
 * picture that it has and the newest one; a viewer that stops reading is dropped.
 */
export function streamUpdates(
  { door, lab: { clock } }: Deps,
  feed: Feed,
  { client, call }: Visitor,
  headersOnly: boolean,
): Response {
  if (headersOnly) return new Response(null, { headers: HEADERS });
  const bell = new Bell();
  const held = new DisposableStack();
  const stay = held.use(door.stay(client, Object.assign(call, { draining: call.signal })));
  const life = held.use(new Scope(stay.signal, LONGEST_STREAM, clock));
  held.use(viewers.from(() => [[{}, 1]]));
  held.use(feed.watch(bell.ring));
  bell.ring();

  let sent = BLANK;
  let stall: Disposable | undefined;
  let cancelled = false;
  const body = new ReadableStream<Uint8Array>({
    start(controller) {
      onAbort(life.signal, () => {
        stall?.[Symbol.dispose]();
        held.dispose();
        sent = BLANK;
        if (!cancelled) controller.close();
      });
    },
    async pull(controller) {
      stall?.[Symbol.dispose]();
      await bell.wait(life.signal);
      if (life.signal.aborted) return;
      const update = difference(sent, feed.picture, clock.now());
      sent = feed.picture;
      stall = clock.after(LONGEST_STALL, () => life.abort());
      controller.enqueue(new TextEncoder().encode(`data: ${update}\n\n`));
    },
    cancel() {
      cancelled = true;
      life.abort();
    },
  }, { highWaterMark: 0 });
  return new Response(body, { headers: HEADERS });
}
