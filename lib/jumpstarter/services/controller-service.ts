/** ControllerService: the exporters' calls, Dial, and the lease calls of clients before 0.8. */
import { parseDuration, parseTime } from "../../base/time.ts";
import { uuidV7 } from "../../base/uuid.ts";
import { ControllerService } from "../../gen/proto/jumpstarter.ts";
import { type Handlers, implement, type Service } from "../../grpc/mod.ts";
import { holderOf } from "../model/lease.ts";
import type { Deps } from "./deps.ts";
import { dial } from "./dial.ts";
import { toGrpcError, toReadableError, translating } from "./errors.ts";
import { mustHold } from "./leases.ts";
import { fromWire, toConditionMessage, toWire } from "./messages.ts";
import { Reports } from "./reports.ts";
import { listen, status } from "./streams.ts";

type Some = Partial<Handlers<typeof ControllerService>>;

export function controllerService(deps: Deps): Service {
  const { lab, door, desk, settings, identity } = deps;
  const reports = new Reports(deps);

  const current = translating(
    toGrpcError,
    {
      register: (request, call) => reports.register(request, call),
      unregister: (request, call) => reports.unregister(request, call).then(() => ({})),
      reportStatus: (request, call) => reports.reportStatus(request, call).then(() => ({})),
      dial: (request, call) => dial(deps, request, call),

      async releaseLease({ name }, call) {
        const caller = await door.either(call);
        if (caller.kind === "Exporter") await desk.giveBack(caller, name, call.signal);
        else {
          await desk.release(caller, name, "ReleaseLease", call.signal)
            .catch((error) => Promise.reject(toReadableError(error)));
        }
        return {};
      },

      async getServiceEndpoints(_request, call) {
        await door.exporter(call);
        const { telemetry } = settings.current;
        const endpoint = telemetry.endpoint || identity.endpoint;
        // Without an authority, exporters ignore their own and try the system's, or plaintext.
        const ours = identity.certificate.authority ?? identity.authority.bundle;
        const certificate = telemetry.certificate || (endpoint === identity.endpoint ? ours : "");
        const entry = { ...telemetry, endpoint, certificate };
        return { telemetryEndpoints: telemetry.enabled ? [entry] : [] };
      },
    } satisfies Some,
  );

  const older = translating(
    toReadableError,
    {
      async requestLease({ duration, selector = {} }, call) {
        const client = await door.client(call);
        const request = {
          name: uuidV7(lab.clock.now()),
          selector,
          times: { duration: fromWire(duration) },
        };
        return { name: (await desk.create(client, request, call.signal)).metadata.name };
      },

      async getLease({ name }, call) {
        const client = await door.client(call);
        const lease = await desk.get(name, call.signal);
        mustHold(client, lease, "GetLease");
        const { spec, status } = lease;
        return {
          duration: toWire(parseDuration(spec?.duration ?? "")),
          selector: spec?.selector,
          beginTime: toWire(parseTime(status?.beginTime)),
          endTime: toWire(parseTime(status?.endTime)),
          exporterUuid: lab.exporters.get(status?.exporterRef?.name ?? "")?.metadata.uid,
          conditions: status?.conditions?.map(toConditionMessage),
        };
      },

      async listLeases(_request, call) {
        const { metadata } = await door.client(call);
        const own = lab.leases.values()
          .filter((lease) => holderOf(lease) === metadata.name && !lease.status?.ended);
        return { names: own.map((lease) => lease.metadata.name).toArray().sort() };
      },
    } satisfies Some,
  );

  return implement(ControllerService, {
    ...current,
    ...older,
    status: (_request, call) => status(deps, call),
    listen: (request, call) => listen(deps, request, call),
  });
}
