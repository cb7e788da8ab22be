/** The one YAML reader. Its errors name a line and never quote it, since it may hold a token. */
import {
  Composer,
  type CST,
  Document,
  type ErrorCode,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  visit,
} from "yaml";
import { UserError } from "./errors.ts";

export const MAX_YAML_BYTES = 2 * 2 ** 20;
const MAX_DEPTH = 100;
const MAX_ALIASES = 1000;

export interface YamlDocument {
  readonly value: unknown;
  /** The line of the key or item at this path, or of as much of the path as exists. */
  lineOf(path: readonly PropertyKey[]): number;
}

/** The library's own messages quote the text. */
const PROBLEMS: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: "a backslash in double quotes starts no known escape; use single quotes",
  BAD_INDENT: "the indentation is wrong or a bracket is not closed; line it up or close it",
  BAD_SCALAR_START: "a value starts with a reserved character; put it in quotes",
  BLOCK_AS_IMPLICIT_KEY: 'a value holds ": " or the next line is indented too far; fix or quote it',
  MISSING_CHAR: "a quote, bracket, colon, dash or space is missing; add it",
  MULTILINE_IMPLICIT_KEY: 'a key lacks its ": "; add it',
  NON_STRING_KEY: "a key is not plain text; put it in quotes",
  TAB_AS_INDENT: "it is indented with a tab; use spaces",
  TAG_RESOLVE_FAILED: 'a value starts with "!"; put it in quotes',
};

type Refuse = (offset: number, problem: string) => never;

/** Reads the only document; its value is undefined if there is none. `source` names it in errors. */
export function parseYaml(input: string | Uint8Array, source: string): YamlDocument {
  const [first, second] = parseYamlDocuments(input, source);
  if (second) {
    throw new UserError(
      `${source}, line ${second.lineOf([])}: a second YAML document starts here; keep only one.`,
    );
  }
  return first ?? { value: undefined, lineOf: () => 1 };
}

/** Reads every document that is not blank. `source` names the input in errors. */
export function parseYamlDocuments(input: string | Uint8Array, source: string): YamlDocument[] {
  if (input.length > MAX_YAML_BYTES) {
    throw new UserError(
      `${source} is larger than ${MAX_YAML_BYTES / 2 ** 20} MiB; make it smaller.`,
    );
  }
  const text = decode(input, source).replace(/^\ufeff/gm, "").replace(/\r\n?/g, "\n");
  const lines = new LineCounter();
  const lineAt = (offset: number): number => lines.linePos(offset).line;
  const refuse: Refuse = (offset, problem) => {
    throw new UserError(`${source}, line ${lineAt(offset)}: ${problem}.`);
  };
  const composer = new Composer({
    merge: true,
    stringKeys: true,
    resolveKnownTags: false,
    uniqueKeys: false, // The library's check is quadratic.
  });
  return Array.from(composer.compose(tokens(text, lines, refuse)), (document) => ({
    value: valueOf(document, refuse),
    lineOf: (path: readonly PropertyKey[]) => lineAt(offsetOf(document, path)),
  })).filter(({ value }) => value !== null);
}

/** Readers of YAML 1.1 take these for line breaks, or refuse them. */
const UNSAFE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** Writes YAML that readers of both 1.1 (kubectl) and 1.2 understand alike. */
export function toYaml(value: unknown): string {
  const document = new Document(value, { compat: "yaml-1.1", aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, scalar) {
      const text = String(scalar.value);
      if (/^\s|^(=|<<)$/.test(text) || text.search(UNSAFE) >= 0) scalar.type = "QUOTE_DOUBLE";
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true })
    .replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function decode(input: string | Uint8Array, source: string): string {
  if (typeof input === "string") return input;
  const [a, b] = input;
  const little = (a === 0xff && b === 0xfe) || b === 0;
  const big = (a === 0xfe && b === 0xff) || a === 0;
  const encoding = little ? "utf-16le" : big ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(input);
  } catch {
    throw new UserError(`${source} is not UTF-8 or UTF-16 text; save it as UTF-8.`);
  }
}

/** Stops at deep nesting before anything recurses into it. */
function* tokens(text: string, lines: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // Besides the collections, the stack holds the document and a scalar.
    if (parser.stack.length > MAX_DEPTH + 2) {
      refuse(parser.offset, `it is nested more than ${MAX_DEPTH} levels deep; flatten it`);
    }
  }
  yield* parser.end();
}

function valueOf(document: Document.Parsed, refuse: Refuse): unknown {
  const [error] = [...document.errors, ...document.warnings.filter(({ code }) => code in PROBLEMS)];
  if (error) refuse(error.pos[0], PROBLEMS[error.code] ?? "this is not valid YAML; correct it");
  checkKeysAndAliases(document, refuse);
  try {
    return document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch {
    return refuse(
      startOf(document.contents) ?? 0,
      "this document's aliases expand too far or merge what is no map; write the values out",
    );
  }
}

function checkKeysAndAliases(document: Document.Parsed, refuse: Refuse): void {
  const anchors = new Map<string, unknown>();
  let aliases = 0;
  visit(document, {
    Value(_, node) {
      if (node.anchor) anchors.set(node.anchor, node);
      if (!isMap(node)) return;
      const names = new Set<string>();
      for (const { key } of node.items) {
        const name = String(key);
        if (names.has(name)) refuse(startOf(key) ?? 0, "a key appears twice; keep only one");
        if (name !== "<<") names.add(name);
      }
    },
    Alias(_, alias, ancestors) {
      const start = startOf(alias) ?? 0;
      const target = anchors.get(alias.source);
      if (!target) refuse(start, 'a value starts with "*" but names no anchor; put it in quotes');
      if (ancestors.some((node) => node === target)) {
        refuse(start, "an alias refers to what contains it; write the value out");
      }
      if (++aliases > MAX_ALIASES) {
        refuse(start, `there are more than ${MAX_ALIASES} aliases; write the values out`);
      }
    },
  });
}

function startOf(node: unknown): number | undefined {
  return isNode(node) ? node.range?.[0] : undefined;
}

function offsetOf(document: Document.Parsed, path: readonly PropertyKey[]): number {
  let node: unknown = document.contents;
  let offset = startOf(node) ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && key.value === String(step))
      : undefined;
    node = isSeq(node) ? node.items[Number(step)] : pair?.value;
    offset = startOf(pair ? pair.key : node) ?? offset;
  }
  return offset;
}
