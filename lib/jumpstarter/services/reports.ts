/** What an exporter says about itself. Each call acts on the caller's own object and no other. */
import { Limiter } from "../../base/tasks.ts";
import type { Exporter } from "../../gen/jumpstarter.ts";
import type {
  RegisterRequest,
  RegisterResponse,
  ReportStatusRequest,
  UnregisterRequest,
} from "../../gen/proto/jumpstarter.ts";
import { type Call, Code, GrpcError } from "../../grpc/mod.ts";
import { isConflict } from "../../kube/errors.ts";
import type { StatusUpdate } from "../../runtime/conditions.ts";
import { STATUSES } from "../model/exporter.ts";
import { type Moment, registered, reported, unregistered } from "../model/presence.ts";
import { relabel } from "../model/registration.ts";
import type { Deps } from "./deps.ts";

const MOST_DEVICES = 1000;

export class Reports {
  /** A whole lab that restarts together must leave room for grants and renewals. */
  readonly #writes = new Limiter(32);

  constructor(readonly deps: Deps) {}

  async register({ labels, reports }: RegisterRequest, call: Call): Promise<RegisterResponse> {
    const caller = await this.deps.door.exporter(call);
    if (reports.length > MOST_DEVICES) {
      const message = `an exporter may register ${MOST_DEVICES} devices, not ${reports.length}`;
      throw new GrpcError(Code.INVALID_ARGUMENT, message);
    }
    const devices = reports.map(({ uuid, parentUuid, labels }) => ({
      uuid,
      parent_uuid: parentUuid,
      labels,
    }));
    await this.#label(caller, labels, call.signal);
    await this.#write(caller, (exporter) => registered(exporter, devices), call.signal);
    return { uuid: caller.metadata.uid };
  }

  async unregister({ reason }: UnregisterRequest, call: Call): Promise<void> {
    const caller = await this.deps.door.exporter(call);
    await this.#write(caller, (exporter, at) => unregistered(exporter, reason, at), call.signal);
  }

  async reportStatus(request: ReportStatusRequest, call: Call): Promise<void> {
    const caller = await this.deps.door.exporter(call);
    const status = STATUSES[request.status] ?? "Unspecified";
    const { message = "", releaseLease } = request;
    const exporter = await this.#write(
      caller,
      (e, at) => reported(e, status, message, at),
      call.signal,
    );
    const lease = exporter.status?.leaseRef?.name;
    // The report is stored; an error now would only make the exporter send it again.
    if (releaseLease && lease) {
      await this.deps.desk.giveBack(caller, lease, call.signal).catch(() => {});
    }
  }

  async #label(
    caller: Exporter,
    labels: RegisterRequest["labels"],
    signal: AbortSignal,
  ): Promise<void> {
    const { exporters } = this.deps.lab;
    for (let attempt = 1;; attempt++) {
      const exporter = exporters.get(caller.metadata.name) ?? caller;
      const metadata = relabel(exporter, labels);
      try {
        if (metadata) await this.#writes.run(() => exporters.patch(exporter, { metadata }, signal));
        return;
      } catch (error) {
        if (!isConflict(error) || attempt === 8) throw error;
      }
    }
  }

  async #write(
    { metadata: { name, uid } }: Exporter,
    change: (exporter: Exporter, moment: Moment) => StatusUpdate<Exporter>,
    signal: AbortSignal,
  ): Promise<Exporter> {
    const { lab: { exporterStatus, clock }, settings } = this.deps;
    const { offlineTimeout } = settings.current;
    const decide = (exporter: Exporter): StatusUpdate<Exporter> | undefined =>
      exporter.metadata.uid === uid
        ? change(exporter, { now: clock.now(), offlineTimeout })
        : undefined;
    const stored = await this.#writes.run(() => exporterStatus.revise(name, decide, signal));
    if (stored?.metadata.uid === uid) return stored;
    throw new GrpcError(Code.NOT_FOUND, `exporter ${name} was deleted`);
  }
}
