/** TypeScript for the messages, enums and services of a schema. */
import protobuf from "protobufjs";

const { Enum, MapField, Namespace, Service, Type } = protobuf;
type Definition = protobuf.ReflectionObject;

/** The module that holds each package. */
const MODULES: Readonly<Record<string, string>> = {
  "google.protobuf": "google",
  "grpc.health.v1": "health",
  "grpc.reflection.v1": "reflection",
  "grpc.reflection.v1alpha": "reflection-alpha",
  "jumpstarter.client.v1": "client",
  "jumpstarter.v1": "jumpstarter",
};

const SCALARS: Readonly<Record<string, string>> = {
  string: "string",
  bool: "boolean",
  bytes: "Uint8Array",
  int32: "number",
  uint32: "number",
  int64: "number",
};

/** Every message, enum and service below the namespace. */
export function definitionsIn(namespace: protobuf.NamespaceBase): Definition[] {
  return namespace.nestedArray.flatMap((item) => {
    if (item instanceof Enum || item instanceof Service) return [item];
    if (item instanceof Type) return [item, ...definitionsIn(item)];
    return item instanceof Namespace ? definitionsIn(item) : [];
  });
}

export function packageOf({ parent }: Definition): string {
  return parent instanceof Type ? packageOf(parent) : parent?.fullName.slice(1) ?? "";
}

function moduleOf(definition: Definition): string {
  const name = MODULES[packageOf(definition)];
  if (!name) throw new Error(`Add the package of ${definition.fullName} to MODULES.`);
  return `${name}.ts`;
}

/** One module for each package, and the declarations of the static code that they use. */
export function typeModules(
  root: protobuf.Root,
): { modules: Map<string, string>; declarations: string } {
  const modules = Map.groupBy(definitionsIn(root), moduleOf).entries()
    .map(([name, definitions]) => [name, moduleText(name, definitions)] as const);
  const declarations = root.nestedArray.map((top) => `export const ${top.name}: ${shapeOf(top)};`);
  return {
    modules: new Map(modules),
    declarations: ['import type { MessageClass } from "../rpc.ts";\n', ...declarations].join("\n"),
  };
}

function shapeOf(definition: Definition): string {
  if (definition instanceof Type || !(definition instanceof Namespace)) return "MessageClass";
  const members = definition.nestedArray
    .filter((item) => !(item instanceof Enum || item instanceof Service))
    .map((item) => `${item.name}: ${shapeOf(item)};\n`);
  if (members.length === 0) return "unknown";
  return `{\n${members.join("")}}`;
}

type Refer = (definition: Definition) => string;

function moduleText(module: string, definitions: Definition[]): string {
  const foreign = new Set<Definition>();
  const refer: Refer = (definition) => {
    if (moduleOf(definition) !== module) foreign.add(definition);
    return definition.name;
  };
  const parts = definitions.map((item) => {
    if (item instanceof Enum) return enumText(item);
    if (item instanceof Service) return serviceText(item, refer);
    return messageText(item as protobuf.Type, refer);
  });
  const imports = [...Map.groupBy(foreign, moduleOf)].map(([from, items]) =>
    `import type { ${items.map(({ name }) => name).join(", ")} } from "./${from}";`
  );
  if (definitions.some((item) => item instanceof Service)) {
    imports.unshift('import { codec } from "../rpc.ts";', 'import * as pb from "./codecs.js";');
  }
  return [imports.join("\n"), ...parts].join("\n\n");
}

function enumText({ name, values }: protobuf.Enum): string {
  const prefix = `${name.replace(/\B[A-Z]/g, "_$&").toUpperCase()}_`;
  const members = Object.entries(values).map(([key, id]) => `${key.replace(prefix, "")}: ${id},\n`);
  return `export const ${name} = {\n${members.join("")}} as const;
    /** A newer peer can send a value that has no name here. */
    export type ${name} = number;`;
}

function messageText({ name, fieldsArray }: protobuf.Type, refer: Refer): string {
  if (fieldsArray.length === 0) return `export type ${name} = Record<never, never>;`;
  const fields = fieldsArray.map((field) => {
    const type = field.resolvedType ? refer(field.resolvedType) : SCALARS[field.type];
    if (!type || (field instanceof MapField && type !== "string")) {
      throw new Error(`The generator does not know the type of ${field.fullName}.`);
    }
    if (field instanceof MapField) return `${field.name}: Record<string, string>;\n`;
    if (field.repeated) return `${field.name}: ${type}[];\n`;
    const optional = field.partOf || field.resolvedType instanceof Type;
    return `${field.name}${optional ? "?" : ""}: ${type};\n`;
  });
  return `export interface ${name} {\n${fields.join("")}}`;
}

function serviceText(service: protobuf.Service, refer: Refer): string {
  const name = service.fullName.slice(1);
  const codec = (type: protobuf.Type | null): string =>
    type ? `codec<${refer(type)}>(pb${type.fullName})` : "";
  const methods = service.methodsArray.map((method) =>
    `${protobuf.util.lcFirst(method.name)}: {
      kind: "${method.requestStream ? "duplex" : method.responseStream ? "stream" : "unary"}",
      path: "/${name}/${method.name}",
      request: ${codec(method.resolvedRequestType)},
      response: ${codec(method.resolvedResponseType)},
    },\n`
  );
  return `export const ${service.name} = {
    name: "${name}",
    methods: {\n${methods.join("")}},
  } as const;`;
}
