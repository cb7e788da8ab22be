import assert from "node:assert/strict";
import { SECOND } from "../../lib/base/clock.ts";
import { testCluster } from "../support/cluster.ts";
import { Lane } from "./lane.ts";
import { CLAIM, labPlan, LEASES } from "./plan.ts";

const cluster = await testCluster();

function assertClean({ violations, journal }) {
  assert.deepEqual(violations, [], `${violations.join("\n")}\n\n${journal.join("\n")}`);
}

/** A plan by hand. What it leaves out is as in a seed. */
function directed(pool, leases, faults) {
  const plan = labPlan(0);
  const lease = { startsAfter: 0, tunnel: false, holds: 30 * SECOND, ending: "release" };
  return {
    ...plan,
    pool: { ...plan.pool, ...pool },
    leases: leases.map((each) => ({ ...lease, ...each })),
    faults: faults.map((each) => ({ ...plan.faults[0], after: 0, ...each })),
  };
}

/**
 * The leader stops with its claim of a board in hand. Its successor cannot see that lease, and
 * gives the board to another. Then the old leader wakes.
 */
const LATE_CLAIM = directed(
  {},
  [
    { selector: "rack=a", via: "leader" },
    { selector: "rack=a", via: "standby", startsAfter: 2 * SECOND, holds: 20 * SECOND },
  ].map((lease) => ({ holds: 10 * SECOND, ...lease })),
  [
    { kind: "delayed watch", target: "standby", watches: LEASES, lasts: 20 * SECOND },
    { kind: "paused leader", on: CLAIM, lasts: 15 * SECOND },
  ],
);

/** The leader stops as it creates a pool's only member, and wakes after its successor has. */
const LATE_MEMBER = directed(
  { maxReplicas: 1 },
  [{ selector: "board=virtual", holds: 10 * SECOND }],
  [{ kind: "paused leader", on: "^POST .*/exporters\\?", lasts: 15 * SECOND }],
);

Deno.test("a seed stands for one plan", () => {
  assert.deepEqual(labPlan(7), labPlan(7));
  assert.notDeepEqual(labPlan(7).faults, labPlan(8).faults);
});

Deno.test("under faults", async (t) => {
  await using lane = new Lane(cluster);
  for (const [seed, more] of [[1, []], [2, ["memgraph"]], [3, ["hyperfleet"]]]) {
    const scenarios = ["lab", ...more];
    await t.step(`seed ${seed} breaks nothing in ${scenarios.join(" or ")}`, async () => {
      const outcomes = await lane.run(seed);
      outcomes.forEach(assertClean);
      assert.deepEqual(outcomes.map(({ scenario }) => scenario), scenarios);
    });
  }
  for (
    const [behavior, plan] of [
      ["a paused leader's late claim takes no board from its holder", LATE_CLAIM],
      ["a paused leader's late member keeps a pool within its ceiling", LATE_MEMBER],
    ]
  ) {
    await t.step(behavior, async () => {
      const outcome = await lane.lab(plan);
      assertClean(outcome);
      assert.equal(outcome.grants, plan.leases.length);
      assert.equal(outcome.hits.length, plan.faults.length);
    });
  }
});

/** The cluster's transport, with one field of `metadata` taken out of the writes that match. */
function without(field, pattern) {
  return (request) => {
    if (!new RegExp(pattern).test(`${request.method} ${request.path} ${request.body}`)) {
      return cluster.transport(request);
    }
    const body = JSON.parse(request.body);
    delete body.metadata[field];
    return cluster.transport({ ...request, body: JSON.stringify(body) });
  };
}

for (
  const [behavior, transport, plan, violation] of [
    [
      "a double grant when the claim has no precondition",
      without("resourceVersion", CLAIM),
      LATE_CLAIM,
      /^double grant: a is held by s0-1 and s0-0$/,
    ],
    [
      "a pool above its ceiling when the API server picks the members' names",
      without("name", LATE_MEMBER.faults[0].on),
      LATE_MEMBER,
      /^pool above its ceiling: 2 members/,
    ],
  ]
) {
  Deno.test(`the suite catches ${behavior}`, async () => {
    await using lane = new Lane(cluster, transport);
    const { violations, journal } = await lane.lab(plan, violation);
    assert.ok(violations.some((text) => violation.test(text)), journal.join("\n"));
  });
}
