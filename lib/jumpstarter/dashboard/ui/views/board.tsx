/** One board's page. */
import type { VNode } from "preact";
import type { BoardDetail, BoardRow, Notice, Timeline } from "../../model/wire.ts";
import { useFetched } from "../fetched.ts";
import { Lanes } from "../lanes.tsx";
import { MyLeases } from "../mine.tsx";
import { Badge, Chips, Elapsed, Empty, Heading } from "../parts.tsx";
import { link } from "../route.ts";
import { TakeButton } from "../take.tsx";
import type { ViewProps } from "./view.ts";

export function Board(props: ViewProps): VNode {
  const board = props.lab.boards.get(props.name ?? "");
  if (board) return <Page key={board.name} {...props} board={board} />;
  return (
    <section class="card">
      <Empty title="This lab has no such board">
        <p>
          It may have been deleted, or recycled by its pool.{" "}
          <a href={link("boards")}>See all boards</a>
        </p>
      </Empty>
    </section>
  );
}

function Page({ lab, me, board }: ViewProps & { board: BoardRow }): VNode {
  const { name, state, detail, labels, pool, lease } = board;
  const { data, error } = useFetched<BoardDetail>(`boards/${name}`, board);
  const timeline = useFetched<Timeline>(`timeline?board=${name}`, board).data;
  const mine = [...lab.leases.values()].filter((one) => one.client === me && one.board === name);
  return (
    <>
      <Heading title={name}>{lease?.client !== me && <TakeButton board={board} />}</Heading>
      <dl class="card facts">
        <div>
          <dt>Status</dt>
          <dd>
            <Badge state={state} />
          </dd>
        </div>
        <div>
          <dt>Holder</dt>
          <dd>
            {lease
              ? (
                <>
                  {lease.client} · <Elapsed until={lease.until} /> left
                </>
              )
              : "Nobody"}
          </dd>
        </div>
        <div>
          <dt>Last seen</dt>
          <dd>
            {data && (data.lastSeen
              ? (
                <>
                  <Elapsed since={data.lastSeen} /> ago
                </>
              )
              : "Never")}
          </dd>
        </div>
        {pool && (
          <div>
            <dt>Pool</dt>
            <dd>
              <a href={link("pools")}>{pool}</a>
            </dd>
          </div>
        )}
        <div>
          <dt>Labels</dt>
          <dd>
            <Chips labels={labels} links />
          </dd>
        </div>
        {detail && (
          <div class="wide">
            <dt>Why</dt>
            <dd>{detail}</dd>
          </div>
        )}
      </dl>
      <MyLeases leases={mine} />
      {error && <p class="error" role="alert">{error}</p>}
      {timeline && (
        <section class="card alone">
          <h2>Leases</h2>
          <Lanes timeline={timeline} lab={lab} me={me} />
        </section>
      )}
      {data && (
        <div class="columns">
          <Notices title="Conditions" notices={data.conditions} none="It has no conditions yet." />
          <Notices
            title="Events"
            notices={data.events ?? []}
            none={data.events
              ? "Nothing has happened lately."
              : "The controller may not list Events."}
          />
        </div>
      )}
    </>
  );
}

function Notices(
  { title, notices, none }: { title: string; notices: readonly Notice[]; none: string },
): VNode {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      <ul class="notices">
        {notices.map(({ title, reason, message, time, bad }, index) => (
          <li key={index} class={bad ? "offline" : "free"}>
            <strong>{title}</strong> <span class="muted">{reason}</span>
            {time && (
              <span class="muted when">
                <Elapsed since={time} /> ago
              </span>
            )}
            <p>{message}</p>
          </li>
        ))}
      </ul>
      {notices.length === 0 && <p class="note">{none}</p>}
    </section>
  );
}
