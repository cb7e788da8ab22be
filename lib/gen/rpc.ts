/** What the generated service descriptors in `proto/` are made of. */
import protobuf from "protobufjs/minimal.js";

/** A message as it is written: any field, at any depth, can be left out. */
export type Init<T> = T extends string | number | boolean | Uint8Array | undefined ? T
  : T extends readonly (infer Item)[] ? readonly Init<Item>[]
  : string extends keyof T ? Readonly<T>
  : { readonly [K in keyof T]?: Init<T[K]> };

export interface Codec<T> {
  encode(message: Init<T>): Uint8Array;
  /** Throws if the bytes are no such message. `onField` can throw to stop a costly one early. */
  decode(bytes: Uint8Array, onField?: () => void): T;
}

export type MethodKind = "unary" | "stream" | "duplex";

export interface Method<Kind = MethodKind, Request = unknown, Response = unknown> {
  readonly kind: Kind;
  /** `/package.Service/Method` */
  readonly path: string;
  readonly request: Codec<Request>;
  readonly response: Codec<Response>;
}

export interface ServiceDescriptor {
  readonly name: string;
  readonly methods: Readonly<Record<string, Method>>;
}

/** A message class of protobufjs's static code. */
export interface MessageClass {
  encode(message: unknown): { finish(): Uint8Array };
  decode(reader: protobuf.Reader): object;
}

export function codec<T>(type: MessageClass): Codec<T> {
  return {
    encode: (message) => type.encode(message).finish(),
    decode(bytes, onField) {
      const reader = protobuf.Reader.create(bytes);
      const { tag } = reader;
      reader.discardUnknown = true;
      reader.tag = () => (onField?.(), tag.call(reader));
      return plain(type.decode(reader)) as T;
    },
  };
}

/** protobufjs keeps defaults on prototypes, where spreading and comparing would miss them. */
function plain(value: unknown): unknown {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  if (Array.isArray(value)) return value.map(plain);
  // Every map is of strings. Spreading defines keys, so `__proto__` stays an ordinary one.
  if (Object.getPrototypeOf(value) === Object.prototype) return { ...value };
  if ("toNumber" in value && typeof value.toNumber === "function") return value.toNumber();
  const message: Record<string, unknown> = {};
  for (const key in value) {
    const field: unknown = Reflect.get(value, key);
    if (field !== null && typeof field !== "function") message[key] = plain(field);
  }
  return message;
}
