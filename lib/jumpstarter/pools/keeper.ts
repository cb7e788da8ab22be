/** One provisioner's sets, for one term as leader. */
import { SECOND } from "../../base/clock.ts";
import { ensure } from "../../base/collections.ts";
import { logger } from "../../base/log.ts";
import type { Sample } from "../../base/metrics.ts";
import { formatTime, parseTime } from "../../base/time.ts";
import type { ExporterSet } from "../../gen/virtualtarget.ts";
import { isForbidden } from "../../kube/errors.ts";
import type { Patch } from "../../kube/patch.ts";
import type { Notice } from "../../runtime/conditions.ts";
import type { StatusWriter } from "../../runtime/mod.ts";
import { afterAttempt } from "./model/failures.ts";
import { judge, type Member, STATES } from "./model/member.ts";
import { FINALIZER, SURPLUS_SINCE } from "./model/names.ts";
import { boundsOf, plan } from "./model/plan.ts";
import { isPool, type Pool, selectorText } from "./model/recipe.ts";
import { roundOf } from "./model/seats.ts";
import { isQuiet, type Report, statusOf } from "./model/status.ts";
import { Pass } from "./pass.ts";
import type { Provisioner } from "./provisioner.ts";
import type { Stock } from "./stock.ts";
import { isUnanswered, keeperOf, kitFor, notServed } from "./view.ts";

const log = logger("pools");

/** How long another provisioner has to take up a set. */
const ANSWER_WITHIN = 30 * SECOND;

export class Keeper {
  readonly #since: number;
  readonly #status: StatusWriter<ExporterSet>;
  /** UIDs of sets whose members the cache is known to show in full. */
  readonly #counted = new Set<string>();
  /** By UID, for sets that this account may not patch: stands in for the surplus annotation. */
  readonly #unpatchable = new Map<string, number | undefined>();
  /** By UID, for sets that wait for another provisioner. */
  readonly #answerBy = new Map<string, number>();

  constructor(
    readonly stock: Stock,
    readonly provisioner: Provisioner,
    readonly contested: () => boolean,
  ) {
    this.#since = this.#now();
    this.#status = stock.runtime.status(stock.sets, "exporter-set-controller");
  }

  async reconcile(name: string, signal: AbortSignal): Promise<number> {
    const set = this.stock.sets.get(name);
    if (!isPool(set)) return Infinity;
    const keeper = keeperOf(set, this.stock, this.provisioner);
    if (keeper !== undefined && keeper !== this.provisioner.name) {
      return await this.#standBy(set, keeper, signal);
    }
    const { deletionTimestamp, finalizers = [] } = set.metadata;
    if (!deletionTimestamp) {
      const guard = keeper !== undefined && !finalizers.includes(FINALIZER);
      const guarded = guard
        ? await this.#patch(set, { finalizers: [...finalizers, FINALIZER] }, signal)
        : set;
      return await this.#tend(guarded, keeper, signal);
    }
    // `kubectl delete --cascade=orphan` asks for the members to be left as they are.
    if (!finalizers.includes("orphan")) {
      await this.#count(set, signal);
      if (this.stock.membersOf(set).length > 0) return await this.#tend(set, keeper, signal);
    }
    const others = finalizers.filter((each) => each !== FINALIZER);
    if (others.length < finalizers.length) await this.#patch(set, { finalizers: others }, signal);
    return Infinity;
  }

  forget({ metadata: { uid } }: ExporterSet): void {
    this.#counted.delete(uid);
    this.#unpatchable.delete(uid);
    this.#answerBy.delete(uid);
  }

  *sizes(): Generator<Sample<"pool" | "state">> {
    for (const set of this.stock.sets.values().filter(isPool)) {
      if (set.status?.provisioner !== this.provisioner.name) continue;
      const groups = Object.groupBy(this.#members(set, false), ({ state }) => state);
      const pool = set.metadata.name;
      for (const state of STATES) yield [{ pool, state }, groups[state]?.length ?? 0];
    }
  }

  async #tend(set: Pool, keeper: string | undefined, signal: AbortSignal): Promise<number> {
    const { stock, provisioner } = this;
    const now = this.#now();
    const { kit, problem } = kitFor(set, stock, provisioner);
    const launching = kit !== undefined && !set.status?.failures;
    const { leases: demand, unmet } = stock.demandFor(set, now);
    const surplusSince = this.#surplusSince(set);
    const members = this.#members(set, launching);
    const targetClass = stock.classOf(set)?.spec;
    const steps = plan(
      { set, targetClass, recipe: kit?.recipe, members, demand, surplusSince },
      now,
    );
    if (steps.create > 0 && await this.#count(set, signal)) return now;

    const announce = (notice: Notice): void => {
      if (!isQuiet(steps.failures)) this.#status.record(set, notice);
    };
    const pass = new Pass(stock, provisioner, announce, signal);
    const cleared = await pass.prepare(steps, kit);
    if (pass.doubtful) this.#counted.delete(set.metadata.uid);
    const failures = kit && (pass.refusal || pass.errors.length === 0)
      ? afterAttempt(steps.failures, pass.refusal, kit.recipe.hash, this.#now())
      : steps.failures;
    // The count drops before the members go, or a new lease would find no exporter and no room.
    const going = new Set(cleared.map(({ exporter }) => exporter.metadata.uid));
    const staying = this.#members(set, launching)
      .filter(({ exporter }) => !going.has(exporter.metadata.uid));
    const report = { set, provisioner: keeper, members: staying, unmet, problem, failures };
    // A create that may still land has to find its name taken, so then the names stay.
    const renames = pass.created > 0 && !pass.doubtful && !this.contested();
    const nameRound = renames ? roundOf(set) + 1 : set.status?.nameRound;
    const stored = await this.#report(report, signal, nameRound);
    await pass.delete(cleared);
    if (steps.surplusSince !== surplusSince) {
      await this.#noteSurplus(stored, steps.surplusSince, signal);
    }
    if (pass.errors.length > 0) throw pass.errors[0];
    return failures === steps.failures ? steps.wakeAt : parseTime(failures?.retryAt) ?? now;
  }

  /** Another provisioner's set is left alone, unless it seems that none is running. */
  async #standBy(set: Pool, keeper: string, signal: AbortSignal): Promise<number> {
    const problem = notServed(keeper);
    if (!isUnanswered(set, this.provisioner, problem)) {
      this.#answerBy.delete(set.metadata.uid);
      return Infinity;
    }
    const due = ensure(this.#answerBy, set.metadata.uid, () => this.#now() + ANSWER_WITHIN);
    if (this.#now() < due) return due;
    const provisioner = set.status?.provisioner;
    const members = this.#members(set, false);
    await this.#report({ set, provisioner, members, unmet: 0, problem }, signal);
    return Infinity;
  }

  async #report(
    report: Omit<Report, "bounds">,
    signal: AbortSignal,
    nameRound = report.set.status?.nameRound,
  ): Promise<Pool> {
    const bounds = boundsOf(report.set, this.stock.classOf(report.set)?.spec);
    const update = statusOf({ ...report, bounds });
    const fields = { ...update.fields, nameRound };
    return await this.#status.write(report.set, { ...update, fields }, signal) as Pool;
  }

  #members(set: Pool, launching: boolean): Member[] {
    const watch = { now: this.#now(), since: this.#since, launching };
    return this.stock.membersOf(set)
      .map((exporter) => judge(exporter, this.provisioner.workloadOf(exporter), watch));
  }

  /**
   * Reads the set and its members live if the cache may lack some: those of an earlier leader, or from a create
   * whose answer was lost. Answers whether it did.
   */
  async #count(set: Pool, signal: AbortSignal): Promise<boolean> {
    if (this.#counted.has(set.metadata.uid)) return false;
    await this.stock.sets.refresh(set.metadata.name, signal);
    await this.stock.exporters.refreshAll(selectorText(set), signal);
    this.#counted.add(set.metadata.uid);
    return true;
  }

  #surplusSince({ metadata: { uid, annotations } }: Pool): number | undefined {
    if (this.#unpatchable.has(uid)) return this.#unpatchable.get(uid);
    const text = annotations?.[SURPLUS_SINCE];
    // An unreadable time counts as still to come, which starts the cooldown afresh.
    return text === undefined ? undefined : parseTime(text) ?? Infinity;
  }

  async #noteSurplus(set: Pool, since: number | undefined, signal: AbortSignal): Promise<void> {
    const annotations = { [SURPLUS_SINCE]: since === undefined ? null : formatTime(since) };
    await this.#patch(set, { annotations }, signal);
    if (this.#unpatchable.has(set.metadata.uid)) this.#unpatchable.set(set.metadata.uid, since);
  }

  async #patch(set: Pool, metadata: Patch<Pool["metadata"]>, signal: AbortSignal): Promise<Pool> {
    const { uid, name, deletionTimestamp } = set.metadata;
    if (this.#unpatchable.has(uid) && !deletionTimestamp) return set;
    try {
      return await this.stock.sets.patch(set, { metadata }, signal) as Pool;
    } catch (error) {
      if (!isForbidden(error) || deletionTimestamp) throw error;
      log.warn("cannot patch this set, so deleting it will not wait for its leases", {
        set: name,
        error,
      });
      this.#unpatchable.set(uid, undefined);
      return set;
    }
  }

  #now(): number {
    return this.stock.runtime.clock.now();
  }
}
