/** Taking, extending and releasing, by way of the gRPC handlers, so that the rules are theirs. */
import { UserError } from "../../base/errors.ts";
import { parseTime } from "../../base/time.ts";
import { ClientService, type Lease } from "../../gen/proto/client.ts";
import type { Codec, Init } from "../../gen/rpc.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import type { Caller } from "../auth/mod.ts";
import { parseSpan } from "../history/model/span.ts";
import { type ClientHandlers, clientHandlers } from "../services/client-service.ts";
import type { Deps } from "../services/deps.ts";
import { fullName, parseName, toWire } from "../services/messages.ts";
import type { Outcome, Wish } from "./model/wire.ts";

const { createLease, updateLease } = ClientService.methods;

/** Conditions that are true of a lease that was not given what it asked for. */
const REFUSALS: readonly unknown[] = ["Unsatisfiable", "Invalid", "ChangeRefused"];

export class Actions {
  readonly #handlers: ClientHandlers;
  readonly #namespace: string;

  constructor(deps: Deps) {
    this.#handlers = clientHandlers(deps);
    this.#namespace = deps.lab.namespace;
  }

  async take(call: Caller, { selector, exporter, duration, beginTime }: Wish): Promise<Outcome> {
    const lease = {
      selector,
      exporterName: exporter,
      duration: toWire(parseSpan(duration ?? "", "The duration")),
      beginTime: toWire(beginTime === undefined ? undefined : parseBegin(beginTime)),
    };
    const request = complete(createLease.request, {
      parent: `namespaces/${this.#namespace}`,
      lease,
    });
    return outcomeOf(await this.#handlers.createLease(request, call));
  }

  /** The duration is the lease's new whole length, so sending it twice does no harm. */
  async extend(call: Caller, name: string, duration = ""): Promise<Outcome> {
    const lease = {
      name: fullName(this.#namespace, "leases", name),
      duration: toWire(parseSpan(duration, "The duration")),
    };
    return outcomeOf(
      await this.#handlers.updateLease(complete(updateLease.request, { lease }), call),
    );
  }

  async release(call: Caller, name: string): Promise<void> {
    await this.#handlers.deleteLease({ name: fullName(this.#namespace, "leases", name) }, call);
  }
}

/** Fills in the defaults that the wire would. */
function complete<T>(codec: Codec<T>, message: Init<T>): T {
  return codec.decode(codec.encode(message));
}

function parseBegin(text: string): number {
  const time = /^\d{4}-\d\d-\d\dT.*(Z|[+-]\d\d:\d\d)$/.test(text) ? parseTime(text) : undefined;
  if (time === undefined) throw new UserError("Write beginTime like 2030-01-31T09:00:00Z.");
  return time;
}

function outcomeOf({ name = "", exporter, conditions = [] }: Init<Lease>): Outcome {
  const holding = conditions.filter(({ status }) => status === "True");
  const refusal = holding.find(({ type }) => REFUSALS.includes(type));
  if (refusal) throw new GrpcError(Code.FAILED_PRECONDITION, refusal.message ?? "");
  return {
    name: parseName(name, "leases").name,
    board: exporter && parseName(exporter, "exporters").name,
  };
}
