/** Python expressions as a small tree, so that long ones can be laid out over several lines. */
import { isObject, type Json } from './json';

export type Python = string | Bracketed | Chain | Text;

interface Bracketed {
  open: string;
  items: Python[];
  close: string;
}

interface Chain {
  links: Python[];
}

/** A string literal; with code among its parts, an f-string. */
interface Text {
  parts: TextPart[];
}

export type TextPart = string | { code: string };

const LINE_WIDTH = 120;
export const INDENT = '    ';

export function call(name: string, positional: Python[], named: Record<string, Python | undefined> = {}): Python {
  const keywords = Object.entries(named).flatMap(([key, value]) =>
    value === undefined ? [] : [chain(`${key}=`, value)],
  );
  return { open: `${name}(`, items: [...positional, ...keywords], close: ')' };
}

export const chain = (...links: Python[]): Python => ({ links });

export const list = (items: Python[]): Python => ({ open: '[', items, close: ']' });

export const text = (parts: TextPart[]): Python => ({ parts });

export function dictionary(entries: [string, Python][]): Python {
  return { open: '{', items: entries.map(([key, value]) => chain(`${quote(key)}: `, value)), close: '}' };
}

export function literal(value: Json | undefined): Python {
  if (typeof value === 'string') return text([value]);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return Number.isFinite(value) ? String(value) : `float("${value}")`;
  if (Array.isArray(value)) return list(value.map(literal));
  if (isObject(value)) return dictionary(Object.entries(value).map(([key, item]) => [key, literal(item)]));
  return 'None';
}

export const quote = (value: string): string => stringLiteral([value]);

/** A dictionary of files' texts, each line for line where a raw string can hold it. */
export function sourcesDictionary(sources: Iterable<[file: string, source: string]>): string {
  const entries = [...sources].map(([file, source]) => {
    const fitsRaw = !/'{3}|['\\]$|[^\P{C}\n\t]/u.test(source);
    return `${INDENT}${quote(file)}: ${fitsRaw ? `r'''${source}'''` : quote(source)},\n`;
  });
  return `{\n${entries.join('')}}`;
}

/** Users' words as comment lines, wrapped. */
export function commentLines(words: string, width: number): string[] {
  const pattern = new RegExp(String.raw`\S.{0,${width - 3}}(?=\s|$)|\S{${width - 2}}`, 'gu');
  return words
    .split(/[\n\r\u2028\u2029]+/)
    .flatMap((line) => line.replace(/\p{C}/gu, ' ').match(pattern) ?? [])
    .map((line) => `# ${line.trimEnd()}`);
}

/** The lines of one statement. */
export function layOut(code: Python, indent: string): string[] {
  return (indent + print(code, indent, indent.length, 0)).split('\n');
}

export function flat(code: Python): string {
  if (typeof code === 'string') return code;
  if ('parts' in code) return stringLiteral(code.parts);
  if ('links' in code) return code.links.map(flat).join('');
  return code.open + code.items.map(flat).join(', ') + code.close;
}

/** `column` is where the code starts, and `after` how many characters must still fit behind it. */
function print(code: Python, indent: string, column: number, after: number): string {
  const oneLine = flat(code);
  if (typeof code === 'string' || column + oneLine.length + after <= LINE_WIDTH) return oneLine;
  const inner = indent + INDENT;
  if ('parts' in code) {
    const pieces = splitText(code.parts, LINE_WIDTH - inner.length - 12);
    if (pieces.length < 2) return oneLine;
    return `(\n${pieces.map((piece) => `${inner}${stringLiteral(piece)}\n`).join('')}${indent})`;
  }
  if ('links' in code) {
    return code.links.reduce<string>((printed, link, index) => {
      const lastBreak = printed.lastIndexOf('\n');
      const start = lastBreak < 0 ? column + printed.length : printed.length - lastBreak - 1;
      const next = code.links[index + 1];
      return printed + print(link, indent, start, next === undefined ? after : flat(next).indexOf('(') + 1);
    }, '');
  }
  if (code.items.length === 0) return oneLine;
  const together = inner + code.items.map(flat).join(', ');
  if (code.close === ')' && together.length <= LINE_WIDTH) return `${code.open}\n${together}\n${indent})`;
  const items = code.items.map((item) => `${inner}${print(item, inner, inner.length, 1)},\n`);
  return `${code.open}\n${items.join('')}${indent}${code.close}`;
}

/** Breaks a long text after its own line breaks, and between words. */
function splitText(parts: TextPart[], width: number): TextPart[][] {
  const words = parts.flatMap((part): TextPart[] => (typeof part === 'string' ? part.split(/(?<=[ \n])/) : [part]));
  const lines: TextPart[][] = [];
  let room = 0;
  for (const word of words) {
    const length = typeof word === 'string' ? quote(word).length - 2 : word.code.length + 2;
    if (length > room) {
      lines.push([]);
      room = width;
    }
    lines.at(-1)?.push(word);
    room = typeof word === 'string' && word.endsWith('\n') ? 0 : room - length;
  }
  return lines;
}

function stringLiteral(parts: TextPart[]): string {
  const formatted = parts.some((part) => typeof part !== 'string');
  const body = parts.map((part) => {
    if (typeof part !== 'string') return `{${part.code}}`;
    return formatted ? escape(part).replace(/[{}]/g, '$&$&') : escape(part);
  });
  return `${formatted ? 'f' : ''}"${body.join('')}"`;
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '"': '\\"', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escape(value: string): string {
  return value.replace(/[\\"\p{C}\p{Zl}\p{Zp}]/gu, (character) => {
    const hex = (character.codePointAt(0) ?? 0).toString(16);
    return ESCAPES[character] ?? (hex.length > 4 ? `\\U${hex.padStart(8, '0')}` : `\\u${hex.padStart(4, '0')}`);
  });
}
