/** Carries out one plan for one set. A step that fails holds up neither the others nor the status. */
import { messageOf } from "../../base/errors.ts";
import { Limiter } from "../../base/tasks.ts";
import type { Exporter } from "../../gen/jumpstarter.ts";
import type { Labels } from "../../gen/resource.ts";
import { isConflict, isNotFound, isTransient } from "../../kube/errors.ts";
import { controllerOf } from "../../kube/meta.ts";
import type { Patch } from "../../kube/patch.ts";
import { normal, type Notice } from "../../runtime/conditions.ts";
import { isSpent } from "../model/exporter.ts";
import { DRAINING, SINGLE_USE } from "../model/names.ts";
import { hasEnded, isLeased, type Member } from "./model/member.ts";
import { RECYCLED_AFTER, RETAINED } from "./model/names.ts";
import type { Plan } from "./model/plan.ts";
import { digest, exporterConfig, memberDraft, stampOf } from "./model/recipe.ts";
import { BATCH } from "./model/scale.ts";
import { freeSeats, type Seat } from "./model/seats.ts";
import type { Provisioner } from "./provisioner.ts";
import type { Stock } from "./stock.ts";
import type { Kit } from "./view.ts";

const CONCURRENCY = 8;

export class Pass {
  /** Why a member or workload could not be made, if trying again soon would not help. */
  refusal: string | undefined;
  /** A create went unanswered or found its name taken, so a member may exist that no cache shows. */
  doubtful = false;
  created = 0;
  readonly errors: unknown[] = [];
  readonly #limiter = new Limiter(CONCURRENCY);

  constructor(
    readonly stock: Stock,
    readonly provisioner: Provisioner,
    readonly announce: (notice: Notice) => void,
    readonly signal: AbortSignal,
  ) {}

  /** Does all but delete members, and answers with those whose workloads have gone. */
  async prepare(plan: Plan, kit: Kit | undefined): Promise<Member[]> {
    const cleared: Member[] = [];
    for (const { exporter } of plan.retire) this.provisioner.retire?.(exporter);
    await Promise.all([
      kit && this.#grow(plan, kit),
      this.#each(batch(plan.drain), (member) => this.#drain(member)),
      this.#each(plan.retain, ({ exporter }) => this.#retain(exporter)),
      this.#each(plan.restart, ({ exporter }) => this.provisioner.remove(exporter, this.signal)),
      this.#each(batch(plan.remove), async (member) => {
        if (await this.provisioner.remove(member.exporter, this.signal)) cleared.push(member);
      }),
    ]);
    return cleared;
  }

  async delete(members: readonly Member[]): Promise<void> {
    await this.#each(members, async ({ exporter: { metadata: { name, uid } } }) => {
      // Stopping it has changed its status. The delete is conditional on what we check here.
      const exporter = this.stock.exporters.get(name);
      if (exporter?.metadata.uid !== uid || isLeased(exporter)) return;
      if (exporter.metadata.deletionTimestamp) return;
      await this.stock.exporters.delete(exporter, this.signal);
      const cause = exporter.metadata.annotations?.[RECYCLED_AFTER];
      this.announce(
        cause
          ? normal("Recycle", `Deleted Exporter ${name} after ${cause}`)
          : normal("ScaleDown", `Deleted Exporter ${name}`),
      );
    });
  }

  async #grow({ create, run, adopt }: Plan, kit: Kit): Promise<void> {
    const ca = digest(kit.ca);
    const stale = run.flatMap(({ exporter }) => {
      const { credential, endpoint } = exporter.status ?? {};
      const secret = this.stock.secrets.get(credential?.name ?? "")?.metadata;
      if (!secret) return [];
      const inputs = [kit.recipe.hash, ca, endpoint, secret.resourceVersion].join(" ");
      return this.provisioner.isCurrent(exporter, inputs) ? [] : [{ exporter, inputs }];
    });
    const annotations = stampOf(kit.recipe);
    const { set } = kit.recipe;
    const exists = (name: string): boolean => this.stock.exporters.get(name) !== undefined;
    const seats = freeSeats(set, create, this.stock.membersOf(set), exists);
    await Promise.all([
      this.#make(seats, (seat) => this.#create(kit, seat)),
      this.#make(batch(stale), ({ exporter, inputs }) => this.#launch(exporter, kit, inputs)),
      this.#each(
        batch(adopt),
        ({ exporter }) =>
          this.stock.exporters.patch(exporter, { metadata: { annotations } }, this.signal),
      ),
    ]);
  }

  async #create({ recipe }: Kit, seat: Seat): Promise<void> {
    try {
      await this.stock.exporters.create(memberDraft(recipe, seat), this.signal);
      this.created++;
      this.announce(normal("ScaleUp", `Created Exporter ${seat.name} (awaiting credentials)`));
    } catch (error) {
      this.doubtful ||= isTransient(error);
      throw error;
    }
  }

  async #launch(member: Exporter, { recipe, setup, ca }: Kit, inputs: string): Promise<void> {
    const name = member.status?.credential?.name ?? "";
    const secret = await this.stock.secrets.api.find(name, this.signal);
    const stored = secret?.data?.token;
    if (!secret || !stored) return; // It is being replaced, and the new one starts another pass.
    // So is one of another member with this name; or else it is the member that has been replaced.
    if ((controllerOf(secret) ?? member.metadata).uid !== member.metadata.uid) return;
    const token = new TextDecoder().decode(Uint8Array.fromBase64(stored));
    const config = exporterConfig(member, recipe, setup, { token, ca });
    const launch = { recipe, config, token, inputs };
    const notice = await this.provisioner.launch(member, launch, this.signal);
    if (notice) this.announce(notice);
  }

  async #drain({ exporter, workload }: Member): Promise<void> {
    const cause = hasEnded(workload) ? "terminal Pod" : isSpent(exporter) ? "its lease" : undefined;
    await this.#disable(exporter, { [DRAINING]: "true", [RECYCLED_AFTER]: cause });
    if (cause) return;
    this.announce(normal("ScaleDown", `Disabled Exporter ${exporter.metadata.name} for removal`));
  }

  /** It stops being single-use, so that a lease with `allowDisabled` can look inside. */
  async #retain(exporter: Exporter): Promise<void> {
    await this.#disable(exporter, { [RETAINED]: "true", [SINGLE_USE]: null });
    this.announce(normal("Retain", `Kept Exporter ${exporter.metadata.name} after its lease`));
  }

  /** Conditional, like the scheduler's claim, so only one of the two lands. */
  async #disable(exporter: Exporter, annotations: Patch<Labels>): Promise<void> {
    const patch = { metadata: { annotations }, spec: { enabled: false } };
    await this.stock.exporters.patch(exporter, patch, this.signal);
  }

  /** Stops at a refusal, which the rest would meet too. */
  #make<T>(items: readonly T[], make: (item: T) => Promise<void>): Promise<void> {
    return this.#each(items, async (item) => {
      if (this.refusal) return;
      await make(item).catch((error) => {
        if (isTransient(error) || this.signal.aborted) throw error;
        this.refusal ??= messageOf(error);
      });
    });
  }

  async #each<T>(items: readonly T[], act: (item: T) => Promise<unknown>): Promise<void> {
    await Promise.all(items.map((item) =>
      this.#limiter.run(() => act(item)).catch((error) => {
        if (isNotFound(error)) return;
        // A conflict is routine, so any other error is the one to report.
        if (isConflict(error)) this.errors.push(error);
        else this.errors.unshift(error);
      })
    ));
  }
}

/** What is done to these starts another pass, which takes the next ones. */
function batch<T>(items: readonly T[]): readonly T[] {
  return items.slice(0, BATCH);
}
