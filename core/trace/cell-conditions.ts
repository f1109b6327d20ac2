/** The conditions that pick a preview's cell or row again. */
import type { ColumnInfo } from '../run/events';
import type { Json } from '../syntax/json';
import { quoteName } from '../syntax/sql/quote';

/** A preview cuts longer text. */
const LONGEST_WHOLE_TEXT = 10_000;

/** Undefined for a value that SQL cannot be sure to spell, such as a struct. */
export function cellCondition({ name, type }: ColumnInfo, value: Json): string | undefined {
  if (value === null) return `${quoteName(name)} IS NULL`;
  const spelled = typeof value === 'object' ? undefined : sqlLiteral(type, String(value));
  return spelled && `${quoteName(name)} = ${spelled}`;
}

/** By all the columns that can be named and compared. */
export function rowCondition(columns: readonly ColumnInfo[], row: readonly Json[]): string | undefined {
  const tests = columns.flatMap((column, at) =>
    isAmbiguous(columns, column) ? [] : (cellCondition(column, row[at] ?? null) ?? []),
  );
  return tests.join(' AND ') || undefined;
}

export const isAmbiguous = (columns: readonly ColumnInfo[], { name }: ColumnInfo): boolean =>
  columns.filter((other) => other.name.toLowerCase() === name.toLowerCase()).length > 1;

function sqlLiteral(type: string, text: string): string | undefined {
  if (text.length > LONGEST_WHOLE_TEXT) return undefined;
  // Spark would replace `${…}` before it parses.
  const escaped = text
    .replace(/[\\']/g, '\\$&')
    .replace(/\p{Cc}|\$(?=\{)/gu, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);
  if (/^(string|char|varchar)/.test(type)) return `'${escaped}'`;
  if (/^((tiny|small|big)?int|boolean|decimal.*)$/.test(type)) return text;
  if (type === 'double' && Number.isFinite(Number(text))) return /e/.test(text) ? text : `${text}D`;
  if (/^(date|timestamp(_ntz)?)$/.test(type)) return `${type.toUpperCase()} '${escaped}'`;
  if (type === 'binary') return `X'${text}'`;
  return type === 'float' || type === 'double' ? `CAST('${text}' AS ${type.toUpperCase()})` : undefined;
}
