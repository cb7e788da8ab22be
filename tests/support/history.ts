/** Lease history, written as the scheduler would have left it. */
import { NEVER } from "../../lib/base/signal.ts";
import { Limiter } from "../../lib/base/tasks.ts";
import { formatDuration, formatTime } from "../../lib/base/time.ts";
import type { Lease } from "../../lib/gen/jumpstarter.ts";
import type { Stint } from "../../lib/jumpstarter/history/model/stint.ts";
import { ENDED_LABEL } from "../../lib/jumpstarter/model/names.ts";
import type { Api } from "../../lib/kube/api.ts";

/** A creation time cannot be set, so `spec.beginTime` says when each lease was asked for. */
export async function writeHistory(
  leases: Api<Lease>,
  stints: Iterable<Stint & { readonly ended: number }>,
): Promise<void> {
  const limiter = new Limiter(16);
  await Promise.all(
    [...stints].map(({ name, client, board, labels, asked, began, ended }) =>
      limiter.run(async () => {
        await leases.create({
          metadata: { name, labels: { [ENDED_LABEL]: "true" } },
          spec: {
            clientRef: { name: client },
            selector: { matchLabels: labels },
            beginTime: formatTime(asked),
            duration: formatDuration(Math.max(1000, ended - asked)),
          },
        }, NEVER);
        const grant = board === undefined || began === undefined
          ? {}
          : { beginTime: formatTime(began), exporterRef: { name: board }, exporterLabels: labels };
        const lastTransitionTime = formatTime(ended);
        const conditions = [{
          type: "Ready",
          status: "False" as const,
          reason: "Released",
          message: "The lease was released",
          lastTransitionTime,
        }];
        const status = { ended: true, endTime: lastTransitionTime, conditions, ...grant };
        await leases.patchStatus(name, { status }, NEVER);
      })
    ),
  );
}
