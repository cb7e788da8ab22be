/** One statement to one coordinator, on a connection of its own. */
import { AsyncLocalStorage } from "node:async_hooks";
import { subscribe } from "node:diagnostics_channel";
import type { Socket } from "node:net";
import neo4j from "neo4j-driver-lite";
import type { Clock } from "../base/clock.ts";
import { messageOf } from "../base/errors.ts";
import { formatAddress } from "../base/listen.ts";
import { aborted, onAbort, Scope } from "../base/signal.ts";
import { isRecord } from "../kube/patch.ts";
import type { Locate } from "./hosts.ts";
import type { Member } from "./model/names.ts";
import type { Fields } from "./model/view.ts";

/** The coordinator answered, and said no. */
export class Refusal extends Error {
  override name = "Refusal";
}

const LARGEST_ANSWER = 2 ** 20;

// The driver cannot close a socket whose peer never answers the handshake, as a frozen process
// does not, and it reads without limit. So each query takes charge of the socket it caused.
const queries = new AsyncLocalStorage<Scope>();
subscribe("net.client.socket", (message) => {
  const query = queries.getStore();
  if (!query) return;
  const { socket } = message as { socket: Socket };
  let read = 0;
  socket.on("error", () => {}).on("data", ({ length }) => {
    if ((read += length) > LARGEST_ANSWER) query.abort(new Error("its answer is over 1 MiB"));
  });
  onAbort(query.signal, () => socket.destroy(new Error("the query has ended")));
});

export class Bolt {
  constructor(readonly locate: Locate, readonly clock: Clock) {}

  /** Runs in auto-commit mode, without routing: coordinators take these statements no other way. */
  async run(to: Member, statement: string, limit: number, signal: AbortSignal): Promise<Fields[]> {
    signal.throwIfAborted();
    const url = `bolt://${formatAddress(this.locate(to.host))}`;
    using scope = new Scope(signal, limit, this.clock);
    const answer = queries.run(scope, () => query(url, statement));
    await Promise.race([answer, aborted(scope.signal)]);
    scope.signal.throwIfAborted();
    return answer;
  }
}

async function query(url: string, statement: string): Promise<Fields[]> {
  const driver = neo4j.driver(url, { scheme: "none", credentials: "" }, {
    userAgent: "rollcall",
    disableLosslessIntegers: true,
    telemetryDisabled: true,
  });
  try {
    const { records } = await driver.session({ fetchSize: -1 }).run(statement);
    return records.map((record) => record.toObject());
  } catch (error) {
    // Not by instanceof: the driver's errors get their class through __proto__, which Deno lacks.
    const refused = isRecord(error) && String(error.code).startsWith("Memgraph.");
    // The driver puts advice on encryption before the cause of a failed connection.
    const message = messageOf(error).replace(/^Failed to connect.* Caused by: /s, "");
    throw refused ? new Refusal(message) : new Error(message);
  } finally {
    await driver.close();
  }
}
