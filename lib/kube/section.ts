import { dirname, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import type { YamlDocument } from "../base/yaml.ts";
import { isRecord } from "./patch.ts";

type Key = string | number;

/** A map or list in a kubeconfig. Its errors give the file and line, and never a value. */
export class Section {
  constructor(
    readonly file: string,
    readonly document: YamlDocument,
    readonly value: unknown = document.value,
    readonly path: readonly Key[] = [],
  ) {}

  refuse(key: Key, problem: string): never {
    const line = this.document.lineOf([...this.path, key]);
    throw new UserError(`${this.file}, line ${line}: ${problem}.`);
  }

  has(key: Key): boolean {
    return this.#get(key) !== undefined;
  }

  text(key: Key): string | undefined {
    const value = this.#get(key);
    if (value === undefined || typeof value === "string") return value;
    return this.refuse(key, `${this.#name(key)} must be text; put it in quotes`);
  }

  required(key: Key): string {
    return this.text(key) ?? this.refuse(key, `${this.#name(key)} is missing; add it`);
  }

  /** kubectl reads YAML 1.1, where `yes` and `on` are true. */
  flag(key: Key): boolean {
    const value = String(this.#get(key) ?? false);
    if (/^(true|y|yes|on)$/i.test(value)) return true;
    if (/^(false|n|no|off)$/i.test(value)) return false;
    return this.refuse(key, `${this.#name(key)} must be true or false`);
  }

  /** A relative path starts at the folder of the file that names it. */
  filePath(key: Key): string | undefined {
    const path = this.text(key);
    return path && resolve(dirname(this.file), path);
  }

  /** An absent map reads as an empty one. */
  map(key: Key): Section {
    const value = this.#get(key) ?? {};
    if (!isRecord(value)) this.refuse(key, `${this.#name(key)} must be a map of keys and values`);
    return new Section(this.file, this.document, value, [...this.path, key]);
  }

  maps(key: Key): Section[] {
    return this.#items(key, (list, index) => list.map(index));
  }

  texts(key: Key): string[] {
    return this.#items(key, (list, index) => list.text(index) ?? "");
  }

  keys(): string[] {
    return Object.keys(this.value ?? {});
  }

  #items<T>(key: Key, read: (list: Section, index: number) => T): T[] {
    const value = this.#get(key) ?? [];
    if (!Array.isArray(value)) this.refuse(key, `${this.#name(key)} must be a list`);
    const list = new Section(this.file, this.document, value, [...this.path, key]);
    return value.map((_, index) => read(list, index));
  }

  /** Tools write null or empty text for what is not set. */
  #get(key: Key): unknown {
    const value = (this.value as Record<Key, unknown> | undefined)?.[key];
    return value === null || value === "" ? undefined : value;
  }

  #name(key: Key): string {
    return typeof key === "string" ? key : `each item of ${this.path.at(-1)}`;
  }
}
