import type { VNode } from "preact";
import { describeSpan } from "../../../history/model/span.ts";
import { byTurn } from "../../model/filter.ts";
import type { LeaseRow } from "../../model/wire.ts";
import { EndButton } from "../mine.tsx";
import {
  BoardLink,
  Chips,
  describeMoment,
  Elapsed,
  Empty,
  Head,
  Heading,
  onPage,
  Pager,
} from "../parts.tsx";
import type { ViewProps } from "./view.ts";

export function Queue({ lab, me }: ViewProps): VNode {
  const leases = [...lab.leases.values()];
  const rows = [
    ...leases.filter(({ state }) => state === "waiting").sort(byTurn),
    ...leases.filter(({ state }) => state === "booked").sort((a, b) => a.from - b.from),
  ];
  return (
    <>
      <Heading title="Queue" />
      <section class="card">
        {rows.length === 0
          ? (
            <Empty title="Nobody is waiting">
              <p>
                Leases that wait for a board, and bookings, appear here with their place and cause.
              </p>
            </Empty>
          )
          : (
            <table class="queue">
              <Head
                titles={["Place", "Client", "Wants", "Waited", "Starts", "Why it waits", "Action"]}
              />
              <tbody>
                {onPage(rows).map((lease) => <Row key={lease.name} lease={lease} me={me} />)}
              </tbody>
            </table>
          )}
        <Pager count={rows.length} />
      </section>
    </>
  );
}

function Row({ lease, me }: { lease: LeaseRow; me: string }): VNode {
  const { client, wants, tags, from, place, waiting, startsBy, cause, board, duration = 0 } = lease;
  const booked = lease.state === "booked";
  return (
    <tr>
      <td class="place">
        {booked ? <span class="badge booked">Booked</span> : place && (
          <>
            <strong>{place}</strong> of {waiting}
          </>
        )}
      </td>
      <th scope="row">{client}{client === me && <span class="you">you</span>}</th>
      <td class="wants">
        <code>{wants}</code> <Chips labels={tags} />
      </td>
      <td data-title="Waited">{!booked && <Elapsed since={from} />}</td>
      <td data-title="Starts">
        {booked ? describeMoment(from) : startsBy
          ? (
            <>
              within <Elapsed until={startsBy} />
            </>
          )
          : "unknown"}
      </td>
      <td class="cause">
        {booked && board
          ? (
            <>
              <BoardLink name={board} /> is reserved for {describeSpan(duration)}
            </>
          )
          : cause}
      </td>
      <td class="action">{client === me && <EndButton lease={lease} />}</td>
    </tr>
  );
}
