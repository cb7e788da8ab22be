/** What Kubernetes alone takes for a lab's writes, in a namespace that no controller watches. */
import { SECOND } from "../lib/base/clock.ts";
import { NEVER, sleep } from "../lib/base/signal.ts";
import { formatTime } from "../lib/base/time.ts";
import { Exporter, Lease } from "../lib/gen/jumpstarter.ts";
import { granted } from "../lib/jumpstarter/model/lease.ts";
import { claimed } from "../lib/jumpstarter/model/scheduler/claims.ts";
import type { Api } from "../lib/kube/api.ts";
import { updated } from "../lib/runtime/conditions.ts";
import { repeat, timed } from "./bench.ts";
import { Grants } from "./grants.ts";
import { type Lab, LABELS } from "./lab.ts";

const BOARD = "board";
/** It has no labels and is never claimed, since either makes a write slower and the unit larger. */
const PLAIN = "plain";
const SPEC = { clientRef: { name: "dev" }, duration: "1h", selector: { matchLabels: LABELS } };

export class Baseline {
  #seconds = 0;

  private constructor(
    readonly exporters: Api<Exporter>,
    readonly leases: Api<Lease>,
    readonly grants: Grants,
    readonly board: Exporter,
  ) {}

  /** Its exporters have the status of the lab's first. */
  static async open(lab: Lab): Promise<Baseline> {
    const namespace = await lab.cluster.namespace();
    const [exporters, leases] = [lab.kube.api(Exporter, namespace), lab.kube.api(Lease, namespace)];
    const { status } = await lab.exporters.get("board-0", NEVER);
    await exporters.create({ metadata: { name: PLAIN } }, NEVER);
    await exporters.patchStatus(PLAIN, { status }, NEVER);
    await exporters.create({ metadata: { name: BOARD, labels: LABELS } }, NEVER);
    const board = await exporters.patchStatus(BOARD, { status }, NEVER);
    return new Baseline(exporters, leases, lab.use(await Grants.follow(leases)), board);
  }

  /** Times so many status patches, one straight after the other. */
  bareWrites(count: number): Promise<number[]> {
    return repeat(count, () => timed(() => this.#report(PLAIN)));
  }

  /**
   * After a pause, times the write that sets a grant off, then the claim and the grant, until a
   * watch shows it. rollcall makes these same writes, so it can be no faster.
   */
  async grant(cause: "create" | "report", pause: number): Promise<number> {
    const { exporters, leases, grants, board } = this;
    const name = crypto.randomUUID();
    const create = (): Promise<Lease> => leases.create({ metadata: { name }, spec: SPEC }, NEVER);
    const waiting = cause === "report" ? await create() : undefined;
    await sleep(pause, NEVER);
    const time = await timed(async () => {
      if (waiting) await this.#report(BOARD);
      const lease = waiting ?? await create();
      await exporters.patchStatus(BOARD, { status: claimed(board, lease, {}).fields }, NEVER);
      const { status } = updated(lease, granted(lease, board, Date.now()), Date.now());
      await Promise.all([grants.next(NEVER, name), leases.patchStatus(name, { status }, NEVER)]);
    });
    await leases.delete(name, NEVER);
    return time;
  }

  #report(name: string): Promise<Exporter> {
    const lastSeen = formatTime(++this.#seconds * SECOND);
    return this.exporters.patchStatus(name, { status: { lastSeen } }, NEVER);
  }
}
