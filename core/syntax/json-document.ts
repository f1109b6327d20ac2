import { createScanner, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import type { Json, JsonObject, JsonPath } from './json';

export const MAX_FILE_CHARACTERS = 10_000_000;
export const MAX_NESTING = 200;

export interface Span {
  offset: number;
  length: number;
}

/** Indexes into the text of a value, after JSON's escapes are undone. */
export interface Word {
  start: number;
  end: number;
}

export interface SyntaxProblem extends Span {
  message: string;
}

/** JSON with comments and trailing commas. A broken text still gives as much of its tree as can be read. */
export interface JsonDocument {
  text: string;
  tree: Node | undefined;
  value: Json | undefined;
  syntaxErrors: SyntaxProblem[];
}

const SYNTAX_MESSAGES: Record<string, string> = {
  InvalidSymbol: 'This is not JSON. Put text and keys in double quotes.',
  InvalidNumberFormat: 'This is not a JSON number. Write it like 12 or 0.5, or put it in double quotes.',
  PropertyNameExpected: 'Expected a key in double quotes.',
  ValueExpected: 'Expected a value.',
  ColonExpected: 'Expected a colon after the key.',
  CommaExpected: 'Expected a comma before this.',
  CloseBraceExpected: 'Expected a closing }.',
  CloseBracketExpected: 'Expected a closing ].',
  EndOfFileExpected: 'Expected the end of the file. Remove this, or a closing bracket before it.',
  UnexpectedEndOfComment: 'This comment is not closed. End it with */.',
  UnexpectedEndOfString: 'This text is not closed. End it with a double quote; write a line break as \\n.',
  InvalidEscapeCharacter: 'A backslash in JSON text must be doubled: write \\\\.',
  InvalidUnicode: 'A \\u escape takes four hexadecimal digits. For a plain backslash write \\\\.',
  InvalidCharacter: 'Write a tab or line break inside text as \\t or \\n.',
};

export function parseJson(text: string): JsonDocument {
  const refusal = refuseOversized(text);
  if (refusal) return { text, tree: undefined, value: undefined, syntaxErrors: [refusal] };
  const errors: ParseError[] = [];
  // A space in place of a byte order mark keeps every offset.
  const tree = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const syntaxErrors = errors.map(({ error, offset, length }) => ({
    offset,
    length,
    message: SYNTAX_MESSAGES[printParseErrorCode(error)] ?? 'This is not valid JSON.',
  }));
  return { text, tree, value: tree && valueOf(tree), syntaxErrors };
}

/** It has no key that a file could use, yet `String` takes an object that stands where text was expected. */
const BARE_OBJECT = Object.create(null, { [Symbol.toPrimitive]: { value: () => '{…}' } }) as object;

function valueOf(node: Node): Json {
  if (node.type === 'array') return (node.children ?? []).map(valueOf);
  if (node.type !== 'object') return node.value as Json;
  const object = Object.create(BARE_OBJECT) as JsonObject;
  const keys: string[] = [];
  for (const { children: [key, value] = [] } of node.children ?? []) {
    if (!value) continue;
    object[key?.value as string] = valueOf(value);
    keys.push(key?.value as string);
  }
  // JavaScript lists a key such as "2025" first, and a map of columns runs in the order written.
  if (keys.length < 2 || !keys.some((key) => key.charCodeAt(0) <= 57)) return object;
  return new Proxy(object, { ownKeys: (target) => [...new Set([...keys, ...Object.keys(target)])] });
}

function refuseOversized(text: string): SyntaxProblem | undefined {
  if (text.length > MAX_FILE_CHARACTERS) {
    const message = `The file has more than ${MAX_FILE_CHARACTERS.toLocaleString('en')} characters. Split it.`;
    return { offset: 0, length: 1, message };
  }
  const scanner = createScanner(text, true);
  let depth = 0;
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const first = text[scanner.getTokenOffset()];
    if (first === '}' || first === ']') depth = Math.max(0, depth - 1);
    if ((first === '{' || first === '[') && ++depth > MAX_NESTING) {
      const message = `Values nest more than ${MAX_NESTING} levels deep here. Flatten them.`;
      return { offset: scanner.getTokenOffset(), length: 1, message };
    }
  }
  return undefined;
}

/** The number, from 1, of the line that an offset is on. */
export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** The property of an object. Of a repeated key this is the last, whose value counts. */
export function propertyOf(object: Node | undefined, key: string): Node | undefined {
  return object?.type === 'object'
    ? object.children?.findLast((child) => child.children?.[0]?.value === key)
    : undefined;
}

export function treeAt(root: Node | undefined, path: JsonPath): Node | undefined {
  let node = root;
  for (const key of path) {
    if (typeof key === 'string') node = propertyOf(node, key)?.children?.[1];
    else node = node?.type === 'array' ? node.children?.[key] : undefined;
  }
  return node;
}

export function keyTreeAt(root: Node | undefined, path: JsonPath): Node | undefined {
  const key = path.at(-1);
  return typeof key === 'string' ? propertyOf(treeAt(root, path.slice(0, -1)), key)?.children?.[0] : undefined;
}

/** For each index into a string's value, and for its end, the offset in the file. Escapes make the two differ. */
export function stringOffsets(text: string, string: Span): number[] {
  const offsets: number[] = [];
  const end = string.offset + string.length;
  let offset = string.offset + 1;
  while (offset < end && text[offset] !== '"') {
    offsets.push(offset);
    offset += text[offset] !== '\\' ? 1 : text[offset + 1] === 'u' ? 6 : 2;
  }
  offsets.push(Math.min(offset, end));
  return offsets;
}
