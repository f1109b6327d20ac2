import { isObject, type Json, type JsonObject } from './json';

export interface TextStyle {
  /** One level of indentation. */
  unit: string;
  eol: string;
}

export const LINE_WIDTH = 160;
const DEFAULT_STYLE: TextStyle = { unit: '  ', eol: '\n' };

export function styleOf(text: string): TextStyle {
  return {
    unit: /^([ \t]+)"/m.exec(text)?.[1] ?? DEFAULT_STYLE.unit,
    eol: /\r?\n/.exec(text)?.[0] ?? DEFAULT_STYLE.eol,
  };
}

/** The text of a new job, pipeline or settings file: one node a line, where it fits. */
export function printJob(value: JsonObject): string {
  return printJson(value, DEFAULT_STYLE, '', 0) + DEFAULT_STYLE.eol;
}

/** The file and its top-level lists and maps have an entry a line, so that a diff shows one entry. */
export const isSection = (depth: number): boolean => depth <= 1;

/** `indent` is that of the line on which the value starts, and `depth` the length of its path. */
export function printJson(value: Json, style: TextStyle, indent: string, depth: number): string {
  const entries = entriesOf(value);
  const inline = printInline(value);
  if (entries.length === 0 || (!isSection(depth) && indent.length + inline.length <= LINE_WIDTH)) return inline;
  const inner = indent + style.unit;
  const lines = entries.map(([prefix, item]) => style.eol + inner + prefix + printJson(item, style, inner, depth + 1));
  const body = lines.join(',') + style.eol + indent;
  return Array.isArray(value) ? `[${body}]` : `{${body}}`;
}

export function printInline(value: Json): string {
  const items = entriesOf(value).map(([prefix, item]) => prefix + printInline(item));
  if (items.length === 0) return JSON.stringify(value);
  return Array.isArray(value) ? `[${items.join(', ')}]` : `{ ${items.join(', ')} }`;
}

function entriesOf(value: Json): [prefix: string, item: Json][] {
  if (Array.isArray(value)) return value.map((item) => ['', item]);
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) =>
    item === undefined ? [] : [[`${JSON.stringify(key)}: `, item]],
  );
}
