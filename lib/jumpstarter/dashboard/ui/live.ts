/** The lab as the event stream tells it, and the server's time. */
import { SECOND } from "../../../base/clock.ts";
import { messageOf } from "../../../base/errors.ts";
import { lines } from "../../../kube/lines.ts";
import { compareNames } from "../model/filter.ts";
import type { Rows, Update } from "../model/wire.ts";
import { send } from "./session.ts";
import { Store } from "./store.ts";

/** Each map is in name order, and is replaced only when it changes. */
export type LiveLab = { readonly [K in keyof Rows]: ReadonlyMap<string, Rows[K]> };

export const lab = new Store<LiveLab | undefined>(undefined);
/** Set while the stream is down. */
export const outage = new Store<{ since: number; cause: string } | undefined>(undefined);
/** Ticks each second. It follows the server, since a laptop's clock can be far off. */
export const time = new Store(Date.now());

/** The server sends something every ten seconds. */
const LONGEST_SILENCE = 30 * SECOND;
const LONGEST_PAUSE = 8 * SECOND;

let skew = 0;
setInterval(() => document.hidden || time.set(Date.now() + skew), SECOND);

/** Follows the lab until the signal aborts. A hidden tab gives up its stream. */
export async function followLab(signal: AbortSignal): Promise<void> {
  for (let pause = SECOND / 4; !signal.aborted; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
    // Browsers allow a site six connections, which as many tabs would use up.
    if (document.hidden) await next(document, "visibilitychange", signal);
    const attempt = new AbortController();
    const leave = (): void => attempt.abort();
    signal.addEventListener("abort", leave, { signal: attempt.signal });
    document.addEventListener("visibilitychange", leave, { signal: attempt.signal });
    let silence = setTimeout(leave, LONGEST_SILENCE);
    try {
      let known: LiveLab | undefined;
      for await (const update of updates(attempt.signal)) {
        clearTimeout(silence);
        silence = setTimeout(leave, LONGEST_SILENCE);
        pause = SECOND / 4;
        known = apply(known, update);
      }
    } catch (error) {
      const cause = attempt.signal.aborted || error instanceof TypeError
        ? "The controller does not answer."
        : messageOf(error);
      if (!document.hidden && !signal.aborted) {
        outage.set({ since: outage.value?.since ?? time.value, cause });
      }
    }
    clearTimeout(silence);
    leave();
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

export function forgetLab(): void {
  lab.set(undefined);
  outage.set(undefined);
}

async function* updates(signal: AbortSignal): AsyncGenerator<Update> {
  const { body } = await send("events", { signal });
  for await (const line of body ? lines(chunksOf(body)) : []) {
    if (line.startsWith("data: ")) yield JSON.parse(line.slice("data: ".length));
  }
}

/** Safari cannot iterate over a stream. */
async function* chunksOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
}

function apply(known: LiveLab | undefined, { now, boards, leases, pools }: Update): LiveLab {
  const updated = {
    boards: merge(known?.boards, boards),
    leases: merge(known?.leases, leases),
    pools: merge(known?.pools, pools),
  };
  skew = now - Date.now();
  time.set(now);
  lab.set(updated);
  outage.set(undefined);
  return updated;
}

function merge<T extends { name: string }>(
  known: ReadonlyMap<string, T> = new Map(),
  { set, gone }: { set: T[]; gone: string[] },
): ReadonlyMap<string, T> {
  if (set.length + gone.length === 0) return known;
  const rows = new Map(known);
  for (const name of gone) rows.delete(name);
  const size = rows.size;
  for (const row of set) rows.set(row.name, row);
  return rows.size === size ? rows : new Map([...rows].sort(([a], [b]) => compareNames(a, b)));
}

function next(target: EventTarget, type: string, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => target.addEventListener(type, resolve, { once: true, signal }));
}
