import type { VNode } from "preact";
import type { Timeline } from "../../model/wire.ts";
import { useFetched } from "../fetched.ts";
import { Lanes } from "../lanes.tsx";
import { Empty, Filter, Gaps, Heading, Pager, Range } from "../parts.tsx";
import { searchOf } from "../route.ts";
import type { ViewProps } from "./view.ts";

export function TimelineView({ lab, me, query: { since = "6h", filter, page } }: ViewProps): VNode {
  const { data, error } = useFetched<Timeline>(
    `timeline${searchOf({ since, filter, page })}`,
    lab.boards,
  );
  return (
    <>
      <Heading title="Timeline">
        <Filter error={error} />
        <Range ranges={["1h", "6h", "24h", "7d"]} chosen={since} />
      </Heading>
      <section class="card">
        {!data && <Empty title={error ? "History cannot be shown" : "Reading history…"} />}
        {data && <Gaps coverage={data} />}
        {data?.count === 0 && (
          <Empty title={filter ? "No board matches" : "Nothing to show yet"}>
            <p>Each board gets a lane here, with its past, running and booked leases.</p>
          </Empty>
        )}
        {data && data.count > 0 && <Lanes timeline={data} lab={lab} me={me} />}
        <Pager count={data?.count ?? 0} />
      </section>
    </>
  );
}
