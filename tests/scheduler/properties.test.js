import assert from "node:assert/strict";
import * as fc from "fast-check";
import { DAY, MINUTE } from "../../lib/base/clock.ts";
import { holderOf, isRunning, isWaiting, termsOf } from "../../lib/jumpstarter/model/lease.ts";
import { aLease, anExporter, aPolicy, ModelLab, NOW } from "../support/model.ts";

const CLIENTS = ["ci", "dev", "qa"];
const CAP = 2;
const minutes = (max) => fc.integer({ min: 1, max }).map((count) => count * MINUTE);
const client = fc.constantFrom(...CLIENTS);
const selector = fc.constantFrom("board=mock", "side=0", "side=1");
const labelsOf = (n) => ({ board: "mock", side: `${n % 2}` });

const action = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({ do: fc.constant("ask"), client, selector, length: minutes(90) }),
  },
  {
    weight: 3,
    arbitrary: fc.record({
      do: fc.constant("book"),
      client,
      selector,
      length: minutes(90),
      ahead: minutes(180),
    }),
  },
  { weight: 2, arbitrary: fc.record({ do: fc.constant("wait"), length: minutes(45) }) },
  fc.record({ do: fc.constantFrom("release", "use"), pick: fc.nat() }),
  fc.record({ do: fc.constant("resize"), pick: fc.nat(), length: minutes(180) }),
  fc.record({ do: fc.constant("transfer"), pick: fc.nat(), client }),
  fc.record({ do: fc.constant("flip"), pick: fc.nat(), online: fc.boolean() }),
);

const rule = fc.record({
  priority: fc.integer({ min: 0, max: 1 }),
  spotAccess: fc.boolean(),
  idleTimeout: fc.constantFrom(undefined, "20m"),
  extendWhileInUse: fc.boolean(),
});

function act(lab, step, n) {
  const pick = (names) => names[step.pick % names.length];
  const lease = pick([...lab.leases.keys()]);
  if (step.do === "ask" || step.do === "book") {
    lab.put(
      aLease(`x${n}`, { ...step, created: lab.now, begin: step.ahead && lab.now + step.ahead }),
    );
  } else if (step.do === "wait") lab.runUntil(lab.now + step.length);
  else if (step.do === "flip") {
    const name = pick([...lab.exporters.keys()]);
    lab.alter(name, { labels: labelsOf(Number(name)), online: step.online });
  } else if (!lease) return;
  else if (step.do === "use") lab.use.set(lease, Infinity);
  else if (step.do === "release") lab.edit(lease, { release: true });
  else if (step.do === "resize") lab.edit(lease, { duration: `${step.length}ms` });
  else if (isRunning(lab.lease(lease))) lab.edit(lease, { clientRef: { name: step.client } });
}

/** What each lease has, or has been promised. */
function tenancies(lab) {
  return [...lab.leases.values()].flatMap((lease) => {
    const { exporterRef, reservedRef, beginTime, expiresAt } = lease.status;
    if (exporterRef) {
      return [{ board: exporterRef.name, from: Date.parse(beginTime), to: Date.parse(expiresAt) }];
    }
    const { begin, duration } = termsOf(lease);
    return reservedRef
      ? [{ board: reservedRef.name, from: Math.max(begin, lab.now), to: begin + duration }]
      : [];
  });
}

function check(lab) {
  const all = tenancies(lab);
  for (const [index, a] of all.entries()) {
    const clash = all.slice(index + 1).find((b) =>
      a.board === b.board && a.from < b.to && b.from < a.to
    );
    assert.equal(clash, undefined, `two leases overlap on board ${a.board}`);
  }
  const running = [...lab.leases.values()].filter(isRunning);
  for (const { metadata, status } of running) {
    assert.equal(lab.exporters.get(status.exporterRef.name).status.leaseRef.name, metadata.name);
    assert.ok(
      Date.parse(status.expiresAt) - Date.parse(status.beginTime) <= 120 * MINUTE,
      "a lease is over its limit",
    );
  }
  for (const name of CLIENTS) {
    assert.ok(
      running.filter((lease) => holderOf(lease) === name).length <= CAP,
      `${name} is over its cap`,
    );
  }
}

Deno.test("whatever happens, no bookings overlap, no limit is exceeded, and the queue empties", async () => {
  const history = fc.array(action, { minLength: 10, maxLength: 40 });
  const property = fc.property(
    fc.integer({ min: 2, max: 6 }),
    fc.tuple(rule, rule, rule),
    history,
    (size, rules, steps) => {
      const exporters = Array.from(
        { length: size },
        (_, n) => anExporter(`${n}`, { labels: labelsOf(n) }),
      );
      const limited = rules.map((rule, n) => ({
        ...rule,
        to: CLIENTS[n],
        maximumLeases: CAP,
        maximumDuration: "2h",
      }));
      const lab = new ModelLab({ exporters, policies: [aPolicy("", ...limited)] });
      for (const [n, step] of steps.entries()) {
        act(lab, step, n);
        lab.settle();
        check(lab);
      }
      for (const name of lab.exporters.keys()) lab.alter(name, { labels: labelsOf(Number(name)) });
      lab.runUntil(lab.now + 7 * DAY);
      assert.deepEqual([...lab.leases.keys()], []);
      assert.deepEqual([...lab.exporters.values()].filter(({ status }) => status.leaseRef), []);
    },
  );
  await fc.assert(property, {
    seed: 8,
    numRuns: 300,
  });
});

Deno.test("however others flood one board, a waiter is served within one turn of each", async () => {
  const floods = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1, maxLength: 4 });
  const property = fc.property(floods, fc.nat(12), (sizes, headStart) => {
    const lab = new ModelLab({ exporters: [anExporter("a")] });
    let made = 0;
    const ask = (client) => lab.put(aLease(`x${made++}`, { client, created: NOW - DAY }));
    const turn = () => {
      const { name } = lab.exporters.get("a").status.leaseRef;
      ask(holderOf(lab.lease(name))).edit(name, { release: true }).settle(lab.now + MINUTE);
    };
    sizes.forEach((size, n) => Array.from({ length: size }, () => ask(`flood${n}`)));
    // The victim was served before, so it has no newcomer's advantage.
    ask("victim").settle();
    for (let n = 0; n < headStart; n++) turn();
    const waiting = [...lab.leases.values()].find((lease) => holderOf(lease) === "victim");
    let turns = 0;
    for (; isWaiting(lab.lease(waiting.metadata.name)); turn()) assert.ok(turns++ <= sizes.length);
    assert.equal(lab.state(waiting.metadata.name), "a");
  });
  await fc.assert(property, { seed: 11, numRuns: 60 });
});
