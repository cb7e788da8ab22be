/** ClientService. Its errors carry precise codes here; `jmp` gets them as text it will show. */
import { UserError } from "../../base/errors.ts";
import { uuidV7 } from "../../base/uuid.ts";
import type { Client, Lease } from "../../gen/jumpstarter.ts";
import type * as api from "../../gen/proto/client.ts";
import type { ClientService } from "../../gen/proto/client.ts";
import type { Init } from "../../gen/rpc.ts";
import { Code, GrpcError } from "../../grpc/mod.ts";
import { isGone } from "../../kube/errors.ts";
import {
  formatSelector,
  matches,
  parseSelector,
  type Selector,
  toLabelSelector,
} from "../../kube/selector.ts";
import type { Caller } from "../auth/mod.ts";
import { pendingReason } from "../model/lease.ts";
import { TAG_PREFIX } from "../model/names.ts";
import type { Times } from "../model/times.ts";
import type { Deps } from "./deps.ts";
import { toGrpcError, translating } from "./errors.ts";
import {
  type Collection,
  fromWire,
  parseName,
  toExporterMessage,
  toLeaseMessage,
  toWire,
} from "./messages.ts";
import { type Page, pageOf, type PageRequest, readCursor, writeCursor } from "./paging.ts";

type Methods = typeof ClientService["methods"];

/** The handlers need no more of a call than who makes it, so REST and the dashboard use them too. */
export type ClientHandlers = {
  readonly [M in keyof Methods]: (
    request: ReturnType<Methods[M]["request"]["decode"]>,
    call: Caller,
  ) => Promise<Parameters<Methods[M]["response"]["encode"]>[0]>;
};

/** The most ended leases that are read for one page. */
const HISTORY_PAGE = 2000;

export function clientHandlers(deps: Deps): ClientHandlers {
  const { lab, settings, door, desk, view, identity } = deps;

  /** A client sees its own namespace and no other. */
  const enter = async (
    call: Caller,
    text: string,
    collection?: Collection,
  ): Promise<{ client: Client; name: string }> => {
    const { namespace, name } = parseName(text, collection);
    const client = await door.client(call);
    if (namespace !== lab.namespace) {
      throw new GrpcError(Code.PERMISSION_DENIED, "namespace mismatch");
    }
    return { client, name };
  };

  const show = (lease: Lease): Init<api.Lease> => {
    const wait = pendingReason(lease) ? view.waitOf(lease.metadata.name) : undefined;
    return toLeaseMessage(lease, settings.current, lab.clock.now(), wait);
  };

  /** History is not cached, so it is paged on the API server. */
  const history = async (
    selector: Selector,
    request: PageRequest,
    signal: AbortSignal,
  ): Promise<Page<Init<api.Lease>>> => {
    const limit = Math.min(Math.max(request.pageSize, 0) || Infinity, HISTORY_PAGE);
    const query = {
      labelSelector: formatSelector(selector),
      limit,
      continue: readCursor(request).from,
    };
    const { items, metadata } = await lab.leases.api.page(query, signal).catch((error) => {
      // The server's own text says "expired", on which `jmp` would try to log in again.
      throw isGone(error)
        ? new UserError("the page token is too old; list again from the start")
        : error;
    });
    const page = pageOf(items, request, show);
    if (page.nextPageToken || !metadata.continue) return page;
    return { ...page, nextPageToken: writeCursor({ after: "", from: metadata.continue }) };
  };

  return translating(
    toGrpcError,
    {
      async getExporter(request, call) {
        const { name } = await enter(call, request.name, "exporters");
        const exporter = lab.exporters.get(name) ?? await lab.exporters.api.get(name, call.signal);
        return toExporterMessage(exporter, settings.current, request.showHiddenLabels);
      },

      async listExporters(request, call) {
        await enter(call, request.parent);
        const selector = parseSelector(request.filter);
        const { messages, nextPageToken } = pageOf(
          lab.exporters.values().filter(({ metadata }) => matches(selector, metadata.labels)),
          request,
          (exporter) => toExporterMessage(exporter, settings.current, request.showHiddenLabels),
        );
        return { exporters: messages, nextPageToken };
      },

      async getLease(request, call) {
        const { name } = await enter(call, request.name, "leases");
        return show(await desk.get(name, call.signal));
      },

      async listLeases(request, call) {
        await enter(call, request.parent);
        const tags = parseSelector(request.tagFilter).map((term) => ({
          ...term,
          key: TAG_PREFIX + term.key,
        }));
        const selector = [...parseSelector(request.filter), ...tags];
        const isWanted = ({ metadata, status }: Lease): boolean =>
          !status?.ended && matches(selector, metadata.labels);
        const { messages, nextPageToken } = request.onlyActive === false
          ? await history(selector, request, call.signal)
          : pageOf(lab.leases.values().filter(isWanted), request, show);
        return { leases: messages, nextPageToken };
      },

      async createLease({ parent, leaseId, lease }, call) {
        const { client } = await enter(call, parent);
        if (!lease) throw new UserError("lease is required");
        const request = {
          ...lease,
          name: leaseId || uuidV7(lab.clock.now()),
          selector: toLabelSelector(parseSelector(lease.selector)),
          exporter: lease.exporterName,
          times: timesOf(lease),
        };
        return show(await desk.create(client, request, call.signal));
      },

      async updateLease({ lease }, call) {
        if (!lease) throw new UserError("lease is required");
        const { client, name } = await enter(call, lease.name, "leases");
        const target = lease.client ? parseName(lease.client, "clients") : undefined;
        if (target && target.namespace !== lab.namespace) {
          throw new UserError("a lease cannot be transferred to a client in another namespace");
        }
        return show(
          await desk.change(
            client,
            name,
            { times: timesOf(lease), holder: target?.name },
            call.signal,
          ),
        );
      },

      async deleteLease(request, call) {
        const { client, name } = await enter(call, request.name, "leases");
        if (!await desk.release(client, name, "DeleteLease", call.signal)) return {};
        const message = `lease ${JSON.stringify(request.name)} has already been released`;
        throw new GrpcError(Code.FAILED_PRECONDITION, message);
      },

      async rotateToken({ parent }, call) {
        await enter(call, parent);
        const client = await identity.tokenHolder(call);
        const { token, expiresAt } = await identity.rotate(client, call.signal);
        return { token, expiry: toWire(expiresAt) };
      },
    } satisfies ClientHandlers,
  );
}

function timesOf({ beginTime, endTime, duration }: api.Lease): Times {
  return { begin: fromWire(beginTime), end: fromWire(endTime), duration: fromWire(duration) };
}
