import type { Lease } from "../../gen/jumpstarter.ts";
import type { Api } from "../../kube/api.ts";
import { isGone } from "../../kube/errors.ts";

export interface Batch {
  readonly leases: readonly Lease[];
  readonly read: number;
  /** Known only for a list without a selector. */
  readonly total?: number;
}

/**
 * Yields each lease once, a page at a time. The API server forgets a list after about five
 * minutes; pages come in name order, so a new list goes on after the last name seen.
 */
export async function* scanLeases(
  api: Api<Lease>,
  labelSelector: string,
  signal: AbortSignal,
): AsyncGenerator<Batch> {
  let last = "";
  let read = 0;
  for (let readBefore = -1;;) {
    try {
      for await (const { items, metadata } of api.pages({ labelSelector }, signal)) {
        const leases = items.filter(({ metadata: { name } }) => name > last);
        const [newest] = leases.slice(-1);
        if (!newest) continue;
        last = newest.metadata.name;
        read += leases.length;
        const left = metadata.continue ? metadata.remainingItemCount : 0;
        yield { leases, read, total: left === undefined ? undefined : read + left };
      }
      return;
    } catch (error) {
      if (!isGone(error) || read === readBefore) throw error;
      readBefore = read;
    }
  }
}
