import assert from "node:assert/strict";
import { lines } from "../../lib/kube/lines.ts";
import { freePort } from "../../lib/local/ports.ts";
import { startLab } from "../support/lab.ts";
import { eventually } from "../support/wait.ts";

/** A lab whose dashboard is at `lab.url`, and whose metrics `lab.metrics()` scrapes. */
export async function startDashboard({ args = [], ...setup } = {}) {
  const [site, scrape] = [freePort(), freePort()].map((port) => `127.0.0.1:${port}`);
  const listeners = [`--dashboard-bind-address=${site}`, `--metrics-bind-address=${scrape}`];
  const lab = await startLab({ ...setup, args: [...listeners, ...args] });
  const url = `http://${site}`;
  return Object.assign(lab, {
    url,
    listeners,
    metrics: async () => (await fetch(`http://${scrape}/metrics`)).text(),
    /** Calls a data route as the client, and answers the status and the JSON. */
    async ask({ account }, method, path, body) {
      const headers = { authorization: `Bearer ${account.token}` };
      const response = await fetch(`${url}/api/${path}`, {
        method,
        headers,
        body: JSON.stringify(body),
      });
      return { status: response.status, ...await response.json() };
    },
    watch: (client) => watch(url, client),
  });
}

/** Follows the event stream, and keeps the rows that it tells of. */
async function watch(url, { account }) {
  const stop = new AbortController();
  const headers = { authorization: `Bearer ${account.token}` };
  const response = await fetch(`${url}/api/events`, { headers, signal: stop.signal });
  assert.equal(response.headers.get("content-type"), "text/event-stream");
  const viewer = {
    response,
    boards: {},
    leases: {},
    pools: {},
    updates: [],
    ended: false,
    until: (check) => eventually(() => check(viewer)),
    [Symbol.dispose]: () => stop.abort(),
  };
  (async () => {
    for await (const line of lines(response.body)) {
      const update = JSON.parse(line.replace(/^data: /, ""));
      viewer.updates.push(update);
      for (const kind of ["boards", "leases", "pools"]) {
        for (const row of update[kind].set) viewer[kind][row.name] = row;
        for (const name of update[kind].gone) delete viewer[kind][name];
      }
    }
    viewer.ended = true;
  })().catch(() => {});
  return viewer;
}
