import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { describeSeconds, describeShare, USAGE_COLUMNS } from "../../../history/model/columns.ts";
import type { UsageRow } from "../../../history/model/report.ts";
import type { UsageReport } from "../../model/wire.ts";
import { Chart } from "../chart.tsx";
import { useFetched } from "../fetched.ts";
import { Empty, Filter, Gaps, Head, Heading, Range } from "../parts.tsx";
import { searchOf, setQuery } from "../route.ts";
import type { ViewProps } from "./view.ts";

const HEADLINES = ["Leases", "Hours", "Utilisation", "Median wait", "P95 wait", "Unserved"];
const WAIT_STEPS = [
  1,
  2,
  5,
  15,
  30,
  60,
  120,
  300,
  600,
  900,
  1800,
  3600,
  7200,
  21600,
  86400,
  604800,
];

export function UsageView(
  { lab, query: { since = "24h", filter, by = "exporter" } }: ViewProps,
): VNode {
  const { data, error } = useFetched<UsageReport>(`usage${searchOf({ since, filter, by })}`);
  const keys = useMemo(
    () =>
      [
        ...new Set([...lab.boards.values(), ...lab.pools.values()].flatMap(({ labels }) =>
          Object.keys(labels)
        )),
      ].sort(),
    [lab.boards, lab.pools],
  );
  return (
    <>
      <Heading title="Usage">
        <Filter error={error} />
        <Range ranges={["6h", "24h", "7d", "30d"]} chosen={since} />
      </Heading>
      {data && <Gaps coverage={data} />}
      {data && data.total.leases + data.total.unserved > 0
        ? <Report report={data} by={by} keys={keys} />
        : (
          <section class="card">
            <Empty
              title={data
                ? "No leases in this period"
                : error
                ? "History cannot be shown"
                : "Reading history…"}
            >
              <p>Utilisation and waiting time show which boards to buy more of.</p>
            </Empty>
          </section>
        )}
    </>
  );
}

function Report({ report, by, keys }: { report: UsageReport; by: string; keys: string[] }): VNode {
  const { series, total, rows, count } = report;
  return (
    <>
      <div class="tiles">
        {USAGE_COLUMNS.filter(([title]) => HEADLINES.includes(title)).map(([title, show]) => (
          <div key={title} class="tile">
            <span>{title}</span>
            <strong>{show(total)}</strong>
          </div>
        ))}
      </div>
      <div class="columns">
        <Chart
          title="Utilisation"
          starts={series.starts}
          lines={[{ label: "Leased", colour: "leased", values: series.utilisation }]}
          describe={describeShare}
          steps={[0.25]}
          top={1}
        />
        <Chart
          title="Waiting time"
          starts={series.starts}
          lines={[
            { label: "P95", colour: "amber", values: series.waitP95Seconds },
            { label: "Median", colour: "leased", values: series.waitMedianSeconds },
          ]}
          describe={describeSeconds}
          steps={WAIT_STEPS}
          top={10}
          bars
        />
      </div>
      <section class="card">
        <label class="grouping">
          Group by
          <select value={by} onChange={(event) => setQuery({ by: event.currentTarget.value })}>
            <option value="exporter">Board</option>
            <option value="client">Client</option>
            {keys.map((key) => <option key={key} value={`label=${key}`}>Label {key}</option>)}
          </select>
        </label>
        <div class="scroll" tabIndex={0} role="region" aria-label="Usage table">
          <table class="figures">
            <Head titles={["Name", ...USAGE_COLUMNS.map(([title]) => title)]} />
            <tbody>{rows.map((row) => <Row key={row.name} row={row} />)}</tbody>
          </table>
        </div>
        {count > rows.length && (
          <p class="note">
            The busiest {rows.length} of {count.toLocaleString()}; <code>rollcall usage</code>{" "}
            lists them all.
          </p>
        )}
      </section>
    </>
  );
}

function Row({ row }: { row: UsageRow }): VNode {
  return (
    <tr>
      <th scope="row">{row.name}</th>
      {USAGE_COLUMNS.map(([title, show]) => (
        <td key={title}>
          {title === "Utilisation" && (
            <span class="meter leased">
              <i style={{ width: `${100 * (row.utilisation ?? 0)}%` }} />
            </span>
          )}
          {show(row)}
        </td>
      ))}
    </tr>
  );
}
