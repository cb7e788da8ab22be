import { MINUTE } from "../../base/clock.ts";
import { parseTime } from "../../base/time.ts";
import { WorkQueue } from "../../runtime/mod.ts";
import type { LabView } from "../view.ts";

const LEFT_OVER = 10 * MINUTE;

/** Removes the records of replicas that were killed, and of Dials that nobody tidied away. */
export async function runRecords({ lab, peers }: LabView, signal: AbortSignal): Promise<void> {
  const { records } = peers;
  const queue = new WorkQueue("records", lab.clock, { concurrency: 1 });
  using _records = records.follow((after, before, name) => {
    if (!after || !before) queue.add(name);
  });
  await queue.run(async (name, signal) => {
    const record = records.get(name);
    if (!record) return Infinity;
    const { holderIdentity = "", renewTime } = record.spec ?? {};
    const isReplica = renewTime !== undefined;
    const seen = isReplica
      ? peers.lastSeen(holderIdentity)
      : parseTime(record.metadata.creationTimestamp);
    const due = (seen ?? 0) + LEFT_OVER;
    if (lab.clock.now() < due) return due;
    await records.delete(record, signal);
    return Infinity;
  }, signal);
}
