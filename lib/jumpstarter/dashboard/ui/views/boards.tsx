import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { messageOf } from "../../../../base/errors.ts";
import { boardFilter } from "../../model/filter.ts";
import { BOARD_STATES, type BoardRow, type BoardState } from "../../model/wire.ts";
import { MyLeases } from "../mine.tsx";
import {
  Badge,
  BoardLink,
  capitalised,
  Chips,
  Elapsed,
  Empty,
  Filter,
  Head,
  Heading,
  onPage,
  Pager,
} from "../parts.tsx";
import { link, setQuery } from "../route.ts";
import { TakeButton, wish } from "../take.tsx";
import type { ViewProps } from "./view.ts";

export function Boards({ lab, me, query: { filter = "", status } }: ViewProps): VNode {
  const { found, error } = useMemo(() => search([...lab.boards.values()], filter), [
    lab.boards,
    filter,
  ]);
  const shown = status ? found.filter(({ state }) => state === status) : found;
  const selector = /[=(]/.test(filter) ? filter : undefined;
  return (
    <>
      <Heading title="Boards">
        <Filter error={error} />
        <button type="button" class="primary" onClick={() => wish.set({ selector })}>
          New lease
        </button>
      </Heading>
      {lab.boards.size > 0 && <Census boards={found} chosen={status} />}
      <MyLeases leases={[...lab.leases.values()].filter(({ client }) => client === me)} />
      <section class="card">
        {shown.length === 0 ? <NoBoards lab={lab} /> : (
          <table class="boards">
            <Head titles={["Board", "Status", "Labels", "Holder", "Time left", "Action"]} />
            <tbody>
              {onPage(shown).map((board) => <Row key={board.name} board={board} me={me} />)}
            </tbody>
          </table>
        )}
        <Pager count={shown.length} />
      </section>
    </>
  );
}

/** A selector that is still being typed hides nothing. */
function search(boards: BoardRow[], text: string): { found: BoardRow[]; error?: string } {
  try {
    const suits = boardFilter(text);
    return { found: boards.filter(({ name, labels }) => suits(name, labels)) };
  } catch (error) {
    return { found: boards, error: messageOf(error) };
  }
}

function Census({ boards, chosen }: { boards: readonly BoardRow[]; chosen?: string }): VNode {
  const count = (wanted: BoardState): number =>
    boards.filter(({ state }) => state === wanted).length;
  return (
    <div class="tiles" role="group" aria-label="Show only one status">
      {BOARD_STATES.map((state) => {
        const many = count(state);
        return (
          <button
            key={state}
            type="button"
            class={`tile ${many > 0 ? state : "none"}`}
            aria-pressed={state === chosen}
            onClick={() => setQuery({ status: state === chosen ? undefined : state })}
          >
            <span>{capitalised(state)}</span>
            <strong>{many.toLocaleString()}</strong>
            <span class="meter">
              <i style={{ width: `${100 * many / (boards.length || 1)}%` }} />
            </span>
          </button>
        );
      })}
    </div>
  );
}

function Row({ board, me }: { board: BoardRow; me: string }): VNode {
  const { name, state, detail, labels, lease } = board;
  return (
    <tr>
      <th scope="row">
        <BoardLink name={name} />
      </th>
      <td class="status">
        <Badge state={state} />
        {detail && <span class="detail" title={detail}>{detail}</span>}
      </td>
      <td class="labels">
        <Chips labels={labels} links />
      </td>
      <td class="holder">{lease?.client}{lease?.client === me && <span class="you">you</span>}</td>
      <td class="left">{lease && <Elapsed until={lease.until} />}</td>
      <td class="action">{lease?.client !== me && <TakeButton board={board} />}</td>
    </tr>
  );
}

function NoBoards({ lab }: Pick<ViewProps, "lab">): VNode {
  if (lab.boards.size > 0) {
    return (
      <Empty title="No board matches">
        <p>
          <a href={link("boards")}>Show all {lab.boards.size.toLocaleString()}</a>
        </p>
      </Empty>
    );
  }
  return (
    <Empty title="This lab has no boards yet">
      <p>
        Add one, then start <code>jmp run</code> on its host. It appears here by itself.
      </p>
      <pre>jmp admin create exporter my-board --label board=rpi4 --save</pre>
      {lab.pools.size > 0 && (
        <p>
          A <a href={link("pools")}>pool</a> also starts one when a lease asks for it.
        </p>
      )}
    </Empty>
  );
}
