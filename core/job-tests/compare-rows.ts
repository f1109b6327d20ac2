import { isObject, type Json } from '../syntax/json';
import type { Table } from '../run/events';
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
  const line = (valueOf: (column: (typeof columns)[number]) => Json | undefined): string =>
    `{ ${columns.map((column) => `${JSON.stringify(column.name)}: ${canonical(valueOf(column) ?? null, column.type)}`).join(', ')} }`;
  const wanted = expected.map((row) => line(({ name }) => (Object.hasOwn(row, name) ? (row[name] as Json) : null)));
  const got = actual.rows.map((row) => line(({ index }) => row[index] as Json));
  if (!ordered) for (const lines of [wanted, got]) lines.sort();
  if (wanted.join('\n') === got.join('\n')) return undefined;

  const [lacking, extra] = [without(wanted, got), without(got, wanted)];
  const listed = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${title} (${lines.length}):`, ...lines.slice(0, 10).map((each) => `  ${each}`)] : [];
  const details = [...listed('Missing', lacking), ...listed('Unexpected', extra)];
  const message = details.length > 0 ? ['The rows differ.', ...details].join('\n') : 'The rows are in another order.';
  return { message, expected: wanted.join('\n'), actual: got.join('\n') };
}

function without(lines: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => (counts.set(line, (counts.get(line) ?? 0) - 1).get(line) ?? 0) < 0);
}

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
  if (typeof value === 'string' && type.includes('timestamp') && /^\d{4}-\d\d-\d\d[T ][\d:.]+$/.test(value)) {
    return JSON.stringify(value.replace('T', ' ').replace(/\.0*$|(?<=\.\d*[1-9])0+$/, ''));
  }
  return JSON.stringify(value);
}
