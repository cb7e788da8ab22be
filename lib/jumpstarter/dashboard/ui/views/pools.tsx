import type { VNode } from "preact";
import type { PoolRow } from "../../model/wire.ts";
import { Chips, Empty, Heading } from "../parts.tsx";
import { wish } from "../take.tsx";
import type { ViewProps } from "./view.ts";

export function Pools({ lab }: ViewProps): VNode {
  return (
    <>
      <Heading title="Pools" />
      <div class="pools">
        {[...lab.pools.values()].map((pool) => <Pool key={pool.name} pool={pool} />)}
      </div>
      {lab.pools.size === 0 && (
        <section class="card">
          <Empty title="This lab has no pools">
            <p>
              An ExporterSet keeps virtual boards warm, and starts more when leases wait for them.
            </p>
          </Empty>
        </section>
      )}
    </>
  );
}

function Pool({ pool }: { pool: PoolRow }): VNode {
  const { name, className, labels, min, max, members, free, leased, problem, limited } = pool;
  const parts = { free, leased, preparing: Math.max(0, members - free - leased) };
  const selector = Object.entries(labels).map((pair) => pair.join("=")).join(",");
  const [tone, health] = problem
    ? ["offline", "Failing"]
    : limited
    ? ["preparing", "At its limit"]
    : ["free", "Healthy"];
  return (
    <section class="card pool" aria-label={name}>
      <div class="spread">
        <h2>{name}</h2>
        <span class={`badge ${tone}`}>{health}</span>
      </div>
      <p class="muted">{className} · {max ? `${min} to ${max}` : `${min} or more`} boards</p>
      <span class="meter">
        {Object.entries(parts).map(([state, many]) => (
          <i
            key={state}
            class={state}
            style={{ width: `${100 * many / Math.max(max ?? 1, members)}%` }}
          />
        ))}
      </span>
      <p class="legend">
        <span class="free">
          <strong>{free}</strong> free
        </span>
        <span class="leased">
          <strong>{leased}</strong> leased
        </span>
        <span class="preparing">
          <strong>{parts.preparing}</strong> not ready
        </span>
      </p>
      {(problem ?? limited) && <p class={problem ? "error" : "muted"}>{problem ?? limited}</p>}
      <div class="spread foot">
        <Chips labels={labels} links />
        <button
          type="button"
          class="accent"
          aria-label={`Take from ${name}`}
          onClick={() => wish.set({ selector })}
        >
          Take
        </button>
      </div>
    </section>
  );
}
