/** The signed-in client's own leases, and what it can do with them. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { MINUTE } from "../../../base/clock.ts";
import { formatDuration } from "../../../base/time.ts";
import type { LeaseRow } from "../model/wire.ts";
import { Badge, BoardLink, describeMoment, Elapsed } from "./parts.tsx";
import { call, session } from "./session.ts";
import { complain, tell } from "./toasts.tsx";

const EXTENSION = 30 * MINUTE;
/** A CI client can have a thousand. */
const SHOWN_AT_FIRST = 3;
const ORDER = ["running", "waiting", "booked"];

export function MyLeases({ leases }: { leases: readonly LeaseRow[] }): VNode | null {
  const [all, setAll] = useState(false);
  if (leases.length === 0) return null;
  const sorted = leases.toSorted((a, b) =>
    ORDER.indexOf(a.state) - ORDER.indexOf(b.state) || b.from - a.from
  );
  return (
    <section class="card mine" aria-label="Your leases">
      <h2>Your leases</h2>
      <ul>
        {sorted.slice(0, all ? undefined : SHOWN_AT_FIRST).map((lease) => (
          <MyLease key={lease.name} lease={lease} />
        ))}
      </ul>
      {leases.length > SHOWN_AT_FIRST && (
        <button
          type="button"
          class="quiet more"
          onClick={() => setAll(!all)}
        >
          {all ? "Show fewer" : `Show all ${leases.length}`}
        </button>
      )}
    </section>
  );
}

function MyLease({ lease }: { lease: LeaseRow }): VNode {
  const { name, state, board, wants, duration = 0 } = lease;
  const running = state === "running";
  const extend = (): Promise<void> =>
    call("PATCH", `leases/${name}`, { duration: formatDuration(duration + EXTENSION) })
      .then(() => tell("Extended by 30 minutes."), complain);
  return (
    <li>
      <Badge state={running ? "leased" : state} />
      <span class="what">
        {board ? <BoardLink name={board} /> : <code>{wants}</code>}
        <span class="muted">
          <Outlook lease={lease} />
        </span>
      </span>
      {running && <Copyable text={`${session.value?.shell} --lease ${name}`} />}
      <span class="buttons">
        {running && <button type="button" onClick={extend}>Extend 30m</button>}
        <EndButton lease={lease} />
      </span>
    </li>
  );
}

function Outlook(
  { lease: { state, from, until, place, waiting, startsBy, cause } }: { lease: LeaseRow },
): VNode {
  if (state === "running") {
    return (
      <>
        <Elapsed until={until} /> left
      </>
    );
  }
  if (state === "booked") return <>from {describeMoment(from)}</>;
  return (
    <>
      {place && `place ${place} of ${waiting} · `}
      {startsBy
        ? (
          <>
            starts within <Elapsed until={startsBy} />
          </>
        )
        : cause}
    </>
  );
}

export function EndButton({ lease: { name, state } }: { lease: LeaseRow }): VNode {
  const [verb, done] = state === "running" ? ["Release", "Released."] : ["Cancel", "Cancelled."];
  const end = (): Promise<void> =>
    call("DELETE", `leases/${name}`).then(() => tell(done), complain);
  return <button type="button" class="danger" onClick={end}>{verb}</button>;
}

function Copyable({ text }: { text: string }): VNode {
  async function copy(button: HTMLElement): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      tell("Copied.");
    } catch {
      // A page on plain HTTP has no clipboard.
      getSelection()?.selectAllChildren(button.previousElementSibling ?? button);
      tell("The command is selected; copy it with the keyboard.");
    }
  }
  return (
    <span class="copyable">
      <code>{text}</code>
      <button
        type="button"
        class="quiet"
        aria-label="Copy the jmp shell command"
        onClick={(event) => copy(event.currentTarget)}
      >
        Copy
      </button>
    </span>
  );
}
