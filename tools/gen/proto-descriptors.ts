/**
 * FileDescriptorProtos as protoc would build them. Those of protobufjs lose file names, imports and
 * the shape of map entries, and grpcurl refuses them.
 */
import protobuf from "protobufjs";
import descriptor from "protobufjs/ext/descriptor.js";
import { definitionsIn, packageOf } from "./proto-types.ts";

const { Enum, MapField, Service, Type, util } = protobuf;
type Definition = protobuf.ReflectionObject;

interface DescribedFile {
  readonly name: string;
  readonly imports: string[];
  /** The full names of what it defines. */
  readonly symbols: string[];
  /** Its FileDescriptorProto, in base64. */
  readonly descriptor: string;
}

/** The root must have been loaded from `folder` with `keepCase`. */
export function describeFiles(root: protobuf.Root, folder: string): DescribedFile[] {
  const fileOf = (item: Definition): string =>
    packageOf(item) === "google.protobuf"
      ? `google/protobuf/${item.name.replace(/\B[A-Z]/g, "_$&").toLowerCase()}.proto`
      : String(item.filename).slice(folder.length);
  return [...Map.groupBy(definitionsIn(root), fileOf)].map(([name, all]) => {
    const imports = [...new Set(all.flatMap(usedBy).map(fileOf))].filter((file) => file !== name);
    const top = all.filter(({ parent }) => !(parent instanceof Type));
    const services = top.filter((item) => item instanceof Service);
    const file = descriptor.FileDescriptorProto.fromObject({
      name,
      syntax: "proto3",
      package: top.map(packageOf)[0],
      dependency: imports,
      messageType: top.filter((item) => item instanceof Type).map(describeMessage),
      enumType: top.filter((item) => item instanceof Enum).map(describeEnum),
      service: services.map(describeService),
    });
    return {
      name,
      imports,
      symbols: [...all, ...services.flatMap((service) => service.methodsArray)]
        .map(({ fullName }) => fullName.slice(1)),
      descriptor: descriptor.FileDescriptorProto.encode(file).finish().toBase64(),
    };
  });
}

function usedBy(item: Definition): Definition[] {
  const types = item instanceof Service
    ? item.methodsArray.flatMap((m) => [m.resolvedRequestType, m.resolvedResponseType])
    : item instanceof Type
    ? item.fieldsArray.map((field) => field.resolvedType)
    : [];
  return types.filter((type) => type !== null);
}

function describeMessage(type: protobuf.Type): object {
  const maps = type.fieldsArray.filter((field) => field instanceof MapField);
  return {
    name: type.name,
    field: type.fieldsArray.map((field) => describeField(type, field)),
    // Each `optional` field has a oneof of its own.
    oneofDecl: type.oneofsArray.map(({ name }) => ({ name })),
    enumType: type.nestedArray.filter((item) => item instanceof Enum).map(describeEnum),
    nestedType: maps.map((field) => ({
      name: entryName(field),
      options: { mapEntry: true },
      field: ["key", "value"].map((name, index) => (
        { name, jsonName: name, number: index + 1, label: "LABEL_OPTIONAL", type: "TYPE_STRING" }
      )),
    })),
  };
}

function entryName({ name }: Definition): string {
  return `${util.ucFirst(util.camelCase(name))}Entry`;
}

function describeField(owner: protobuf.Type, field: protobuf.Field): object {
  const { name, map, resolvedType, partOf } = field;
  const typeName = map ? `${owner.fullName}.${entryName(field)}` : resolvedType?.fullName;
  const kind = resolvedType instanceof Enum ? "enum" : typeName ? "message" : field.type;
  return {
    name,
    jsonName: util.camelCase(name),
    number: field.id,
    label: map || field.repeated ? "LABEL_REPEATED" : "LABEL_OPTIONAL",
    type: `TYPE_${kind.toUpperCase()}`,
    typeName,
    oneofIndex: partOf ? owner.oneofsArray.indexOf(partOf) : undefined,
    proto3Optional: field.options?.proto3_optional,
  };
}

function describeEnum({ name, values }: protobuf.Enum): object {
  return { name, value: Object.entries(values).map(([name, number]) => ({ name, number })) };
}

function describeService({ name, methodsArray }: protobuf.Service): object {
  const method = methodsArray.map((method) => ({
    name: method.name,
    inputType: method.resolvedRequestType?.fullName,
    outputType: method.resolvedResponseType?.fullName,
    clientStreaming: method.requestStream,
    serverStreaming: method.responseStream,
  }));
  return { name, method };
}
