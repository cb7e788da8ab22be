/** ClientService's messages as proto3 JSON. They pass through the wire format, as gRPC's do. */
import protojson from "protobufjs/ext/protojson.js";
import protobuf from "protobufjs/light.js";
import { messageOf, UserError } from "../../base/errors.ts";
import { cutBytes } from "../../base/text.ts";
import { ClientService } from "../../gen/proto/client.ts";
import schema from "../../gen/proto/schema.json" with { type: "json" };
import type { Method } from "../../gen/rpc.ts";

export type MethodName = keyof typeof ClientService["methods"];

export interface RestRequest {
  /** The name or parent that the path gives. */
  readonly target: string;
  readonly query: URLSearchParams;
  readonly body: Uint8Array;
}

const root = protobuf.Root.fromJSON(schema as protobuf.INamespace).resolveAll().root;

export function readRequest(name: MethodName, { target, query, body }: RestRequest): unknown {
  const [method, type] = lookUp(name, "resolvedRequestType");
  const leaseType = type.fields.lease?.resolvedType;
  const content = leaseType instanceof protobuf.Type
    ? { lease: { ...readBody(leaseType, body), name: target } }
    : readBody(type, body);
  const fields = { ...content, ...readQuery(type, query), name: target, parent: target };
  return method.request.decode(type.encode(fields).finish());
}

export function writeResponse(name: MethodName, response: unknown): unknown {
  const [method, type] = lookUp(name, "resolvedResponseType");
  return protojson.toJson(type, type.decode(method.response.encode(response as never)));
}

function lookUp(
  name: MethodName,
  side: "resolvedRequestType" | "resolvedResponseType",
): [Method, protobuf.Type] {
  const method: Method = ClientService.methods[name];
  const reflected = root.lookup(method.path.replaceAll("/", "."));
  const type = reflected instanceof protobuf.Method && reflected[side];
  if (!type) throw new Error(`the schema lacks ${method.path}`);
  return [method, type];
}

function readBody(type: protobuf.Type, body: Uint8Array): object {
  return explaining("body", () => {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(body);
    return protojson.fromJsonString(type, text.trim() || "{}");
  });
}

/** A parameter is any field that neither path nor body carries, in either spelling. */
function readQuery(type: protobuf.Type, query: URLSearchParams): object {
  const fields = type.fieldsArray.filter(({ name }) => !["name", "parent", "lease"].includes(name));
  const json: Record<string, unknown> = {};
  for (const [key, text] of query) {
    const field = fields.find(({ name, protoName }) => key === name || key === protoName);
    if (!field) {
      const known = fields.map(({ name }) => name).join(", ") || "none";
      const given = JSON.stringify(key.slice(0, 100));
      throw new UserError(`unknown query parameter ${given}; this route takes ${known}`);
    }
    if (field.name in json) throw new UserError(`query parameter ${key} is given twice`);
    const isFlag = field.type === "bool" && ["true", "false"].includes(text);
    json[field.name] = isFlag ? text === "true" : text;
  }
  return explaining("query", () => protojson.fromJson(type, json));
}

function explaining(part: string, read: () => object): object {
  try {
    return read();
  } catch (error) {
    // The library names a field by its whole path, and quotes the value however long it is.
    const cause = messageOf(error).replace(/^[.\w]+\.(\w+): /, "$1: ");
    const hint = cause.includes("duration") ? '; write seconds, such as "1800s"' : "";
    throw new UserError(`invalid ${part}: ${cutBytes(cause, 200, "…")}${hint}`);
  }
}
