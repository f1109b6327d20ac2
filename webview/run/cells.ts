/** How a table's values read, sort and copy. */
import Papa from 'papaparse';
import type { Json } from '../../core/syntax/json';
import type { ColumnInfo } from '../../core/run/events';

export type Row = readonly Json[];

export interface Sorting {
  column: number;
  descending: boolean;
}

export function isNumeric({ type }: ColumnInfo): boolean {
  return /^(tinyint|smallint|int|bigint|float|double|decimal.*)$/.test(type);
}

export function valueText(value: Json, indent?: number): string {
  return typeof value === 'string' ? value : JSON.stringify(value, null, indent);
}

/** On one line, with what would otherwise not show made visible. */
export function cellText(value: Json): string {
  if (value === null) return 'NULL';
  if (value === '') return 'empty';
  const dots = (spaces: string): string => '·'.repeat(spaces.length);
  return valueText(value)
    .slice(0, 200)
    .replace(/^ +| +$/g, dots)
    .replace(/\r\n?|\n/g, '↵')
    .replaceAll('\t', '⇥');
}

const collator = new Intl.Collator('en');

/** NULL comes last either way. */
export function sortedRows(
  rows: readonly Row[],
  columns: readonly ColumnInfo[],
  sorting: Sorting | undefined,
): readonly Row[] {
  const column = sorting && columns[sorting.column];
  if (!column) return rows;
  const compare = isNumeric(column) ? compareNumbers : collator.compare;
  return rows.toSorted((first, second) => {
    const [a = null, b = null] = [first[sorting.column], second[sorting.column]];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return compare(valueText(a), valueText(b)) * (sorting.descending ? -1 : 1);
  });
}

/** As in Spark, NaN is the largest. */
function compareNumbers(a: string, b: string): number {
  const [x, y] = [Number(a), Number(b)];
  if (Number.isNaN(x) || Number.isNaN(y)) return Number(Number.isNaN(x)) - Number(Number.isNaN(y));
  if (x !== y) return x < y ? -1 : 1;
  // Long integers and decimals arrive as text, and may differ only in digits that a double drops.
  return (a.length - b.length || Number(a > b) - Number(a < b)) * (x < 0 ? -1 : 1);
}

const FORMULA = /^\s*[=+\-@]|^[\t\r]/;
const NUMBER = /^\s*(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?\s*$/i;

/** A spreadsheet keeps 15 digits of a number. */
const isTooLong = (number: string): boolean => number.replace(/\D/g, '').replace(/^0+|0+$/g, '').length > 15;

const changesAsText = (text: string): boolean =>
  FORMULA.test(text) ||
  (NUMBER.test(text) && (String(Number(text)) !== text || /^\d{16}/.test(text) || isTooLong(text)));

/** Tab-separated, for a spreadsheet. An apostrophe keeps text as text there. NULL is nothing, and empty text `""`. */
export function tableText(rows: readonly Row[], columns: readonly ColumnInfo[], withHeader: boolean): string {
  const guarded = (text: string): string => (changesAsText(text) ? `'${text}` : text);
  const lines = rows.map((row) =>
    columns.map((column, index) => {
      const value = row[index] ?? null;
      if (value === null) return null;
      const text = valueText(value);
      if (!isNumeric(column)) return guarded(text);
      return /^(bigint|decimal)/.test(column.type) && isTooLong(text) ? `'${text}` : text;
    }),
  );
  const header = withHeader ? [columns.map(({ name }) => guarded(name))] : [];
  return Papa.unparse([...header, ...lines], { delimiter: '\t', newline: '\n', quotes: (value) => value === '' });
}
