/** Small pieces that several views use. */
import type { ComponentChildren, VNode } from "preact";
import { DAY, MINUTE } from "../../../base/clock.ts";
import type { Labels } from "../../../gen/resource.ts";
import { describeSpan } from "../../history/model/span.ts";
import { type Coverage, PAGE_SIZE } from "../model/wire.ts";
import { time } from "./live.ts";
import { link, route, setQuery } from "./route.ts";
import { useStore } from "./store.ts";

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const DATE = { month: "short", day: "numeric" } as const;
const CLOCK = { hour: "2-digit", minute: "2-digit" } as const;
// Making a format costs far more than using it, and a timeline has thousands of times.
const DATE_FORMAT = new Intl.DateTimeFormat(undefined, DATE);
const CLOCK_FORMAT = new Intl.DateTimeFormat(undefined, CLOCK);
const FULL_FORMAT = new Intl.DateTimeFormat(undefined, { ...DATE, ...CLOCK });

/** A mark on an axis whose marks are `step` apart. */
export function describeTick(moment: number, step: number): string {
  return (step < DAY ? CLOCK_FORMAT : DATE_FORMAT).format(moment);
}

/** The time of day, with the date unless it is near. */
export function describeMoment(moment: number): string {
  return (Math.abs(moment - time.value) > DAY / 2 ? FULL_FORMAT : CLOCK_FORMAT).format(moment);
}

export function Badge({ state }: { state: string }): VNode {
  return <span class={`badge ${state}`}>{capitalised(state)}</span>;
}

export function BoardLink({ name }: { name: string }): VNode {
  return <a class="name" href={link(`boards/${name}`)}>{name}</a>;
}

/** The time until a moment, or since it. It keeps itself current. */
export function Elapsed({ until, since }: { until?: number; since?: number }): VNode {
  const now = useStore(time);
  const span = (until ?? now) - (since ?? now);
  const coarse = span > 10 * MINUTE ? Math.round(span / MINUTE) * MINUTE : span;
  return <time title={describeMoment(until ?? since ?? now)}>{describeSpan(coarse)}</time>;
}

/** With `links`, each label leads to the boards that have it. */
export function Chips({ labels = {}, links }: { labels?: Labels; links?: boolean }): VNode {
  const Chip = links ? "a" : "span";
  return (
    <span class="chips">
      {Object.entries(labels).map(([key, value]) => (
        <Chip
          key={key}
          class="chip"
          href={links ? link("boards", { filter: `${key}=${value}` }) : undefined}
          tabIndex={links ? -1 : undefined}
        >
          <span>{key}=</span>
          {value}
        </Chip>
      ))}
    </span>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Heading(
  { title, children }: { title: string; children?: ComponentChildren },
): VNode {
  return (
    <div class="heading">
      <h1>{title}</h1>
      <div class="tools">{children}</div>
    </div>
  );
}

export function Head({ titles }: { titles: readonly string[] }): VNode {
  return (
    <thead>
      <tr>{titles.map((title) => <th key={title} scope="col">{title}</th>)}</tr>
    </thead>
  );
}

export function Filter({ error }: { error?: string }): VNode {
  const { filter = "" } = useStore(route).query;
  return (
    <div class="filter">
      <input
        id="filter"
        type="search"
        aria-label="Filter boards"
        aria-invalid={error !== undefined}
        aria-keyshortcuts="/"
        placeholder="Name, or key=value"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={filter}
        onInput={(event) => setQuery({ filter: event.currentTarget.value })}
      />
      {error && <p class="error" role="alert">{error}</p>}
    </div>
  );
}

/** Chooses how far back a view looks. */
export function Range({ ranges, chosen }: { ranges: readonly string[]; chosen: string }): VNode {
  return (
    <div class="segments" role="group" aria-label="Period">
      {ranges.map((since) => (
        <button
          key={since}
          type="button"
          aria-pressed={since === chosen}
          onClick={() => setQuery({ since })}
        >
          {since}
        </button>
      ))}
    </div>
  );
}

/** The page that the address asks for, from 0, or the last if there are fewer. */
export function pageAmong(count: number): number {
  const asked = Math.max(0, Math.floor(Number(route.value.query.page)) || 0);
  return Math.min(asked, Math.max(0, Math.ceil(count / PAGE_SIZE) - 1));
}

export function onPage<T>(rows: readonly T[]): T[] {
  const start = pageAmong(rows.length) * PAGE_SIZE;
  return rows.slice(start, start + PAGE_SIZE);
}

export function Pager({ count }: { count: number }): VNode | null {
  if (count <= PAGE_SIZE) return null;
  const page = pageAmong(count);
  const last = Math.min(count, (page + 1) * PAGE_SIZE);
  const go = (to: number) => (): void => setQuery({ page: `${to}` });
  return (
    <nav class="pager" aria-label="Pages">
      <span>{page * PAGE_SIZE + 1}–{last} of {count.toLocaleString()}</span>
      <button type="button" disabled={page === 0} onClick={go(page - 1)}>Previous</button>
      <button type="button" disabled={last === count} onClick={go(page + 1)}>Next</button>
    </nav>
  );
}

/** Says so when a view does not show all of history. */
export function Gaps(
  { coverage: { from, progress, cutAt } }: { coverage: Coverage },
): VNode | null {
  if (progress) {
    const total = progress.total ? ` of ${progress.total.toLocaleString()}` : "";
    return (
      <p class="note">Reading history: {progress.read.toLocaleString()}{total} leases so far.</p>
    );
  }
  if (cutAt === undefined || cutAt < from) return null;
  return (
    <p class="note">
      Leases before {describeMoment(cutAt)} are left out; <code>rollcall usage</code>{" "}
      counts them all.
    </p>
  );
}
