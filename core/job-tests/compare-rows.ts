import { isObject, type Json } from '../syntax/json';
import type { ColumnInfo, Table } from '../run/events';
import type { Rows } from './test-file';

export interface Mismatch {
  message: string;
  /** A row on each line, in an order that makes a diff of the two show only what differs. */
  expected?: string;
  actual?: string;
}

// Sums of doubles differ in their last digits with the order of the rows.
const SIGNIFICANT_DIGITS = 12;

export function compareRows(expected: Rows, actual: Table, ordered: boolean): Mismatch | undefined {
  const named = new Set(expected.flatMap((row) => Object.keys(row)));
  const unknown = [...named].find((name) => !actual.columns.some((column) => column.name === name));
  if (unknown !== undefined) {
    return {
      message: `There is no column "${unknown}". The columns are ${actual.columns.map(({ name }) => name).join(', ')}.`,
    };
  }
  const columns = actual.columns
    .map((column, index) => ({ ...column, index }))
    .filter(({ name }) => named.size === 0 || named.has(name));
  const valueIn = (row: Rows[number], name: string): Json => (Object.hasOwn(row, name) ? (row[name] as Json) : null);
  const cellOf = ({ name, type }: ColumnInfo, value: Json): string =>
    `${JSON.stringify(name)}: ${canonical(value, type)}`;
  const wantedCells = expected.map((row) => columns.map((column) => cellOf(column, valueIn(row, column.name))));
  const gotCells = actual.rows.map((row) => columns.map((column) => cellOf(column, row[column.index] ?? null)));
  const inOrder = (texts: string[]): string => (ordered ? texts : texts.toSorted()).join('\n');
  if (inOrder(wantedCells.map(lineOf)) === inOrder(gotCells.map(lineOf))) return undefined;

  const places = columns.map((_, place) => place);
  const changed = changedColumns(wantedCells, gotCells, places, inOrder);
  const steady = places.filter((place) => !changed.includes(place));
  const pick = (cells: string[], order: number[]): string => lineOf(order.map((place) => cells[place] as string));
  // A wide row must not push its change out of sight. Sorted by what did not change, it lies opposite its partner.
  const linesOf = (rows: string[][]): string[] => {
    const lines = rows.map((cells) => ({
      key: pick(cells, [...steady, ...changed]),
      text: pick(cells, [...changed, ...steady]),
    }));
    if (!ordered) lines.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key));
    return lines.map(({ text }) => text);
  };
  const [wanted, got] = [linesOf(wantedCells), linesOf(gotCells)];
  const where = changed.length > 0 ? ` in ${changed.map((place) => columns[place]?.name).join(', ')}` : '';
  const [lacking, extra] = [without(wanted, got), without(got, wanted)];
  const listed = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${title} (${lines.length}):`, ...lines.slice(0, 10).map((each) => `  ${each}`)] : [];
  const details = [...listed('Missing', lacking), ...listed('Unexpected', extra)];
  const message =
    details.length > 0 ? [`The rows differ${where}.`, ...details].join('\n') : 'The rows are in another order.';
  return { message, expected: wanted.join('\n'), actual: got.join('\n') };
}

const lineOf = (cells: string[]): string => `{ ${cells.join(', ')} }`;

/** The places of the columns whose values differ. None where a row is missing, since all of them then do. */
function changedColumns(
  wanted: string[][],
  got: string[][],
  places: number[],
  join: (cells: string[]) => string,
): number[] {
  const valuesAt = (rows: string[][], place: number): string => join(rows.map((cells) => cells[place] as string));
  if (wanted.length !== got.length) return [];
  return places.filter((place) => valuesAt(wanted, place) !== valuesAt(got, place));
}

function without(lines: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => (counts.set(line, (counts.get(line) ?? 0) - 1).get(line) ?? 0) < 0);
}

/** Bytes as SQL writes them, from that spelling or from bare hex. */
export const binaryLiteral = (text: string): string => `X'${text.replace(/^x'(.*)'$/i, '$1').toUpperCase()}'`;

/** One spelling for each value: 1.50 is "1.5", and a time may have a T or trailing zeros. */
function canonical(value: Json, type: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => canonical(item, type)).join(', ')}]`;
  if (isObject(value)) {
    const entries = Object.entries(value).flatMap(([key, item = null]) =>
      item === null ? [] : [`${JSON.stringify(key)}: ${canonical(item, type)}`],
    );
    return `{ ${entries.sort().join(', ')} }`;
  }
  if (typeof value === 'number' && !Number.isInteger(value) && /double|float/.test(type)) {
    return String(Number(value.toPrecision(SIGNIFICANT_DIGITS)));
  }
  if (typeof value === 'string' && /^(decimal|bigint)/.test(type) && /^-?\d+(\.\d+)?$/.test(value)) {
    return value.includes('.') ? value.replace(/\.?0*$/, '') : value;
  }
  if (typeof value === 'string' && type === 'binary') return JSON.stringify(binaryLiteral(value));
  if (typeof value === 'string' && type.includes('timestamp') && /^\d{4}-\d\d-\d\d[T ][\d:.]+$/.test(value)) {
    return JSON.stringify(value.replace('T', ' ').replace(/\.0*$|(?<=\.\d*[1-9])0+$/, ''));
  }
  return JSON.stringify(value);
}
