/** The files that sources.bench.ts reads. They are the same on every machine. */
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export interface Column {
  name: string;
  type: string;
  value(row: number): string | number;
}

const ROWS_AT_ONCE = 5_000;

function draw(row: number, seed: number, choices: number): number {
  const mixed = Math.imul(row * 31 + seed, 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0) % choices;
}

const pick = (words: string[], row: number): string => words[draw(row, words.length, words.length)] ?? '';

const timeOf = (row: number): string => new Date((1_700_000_000 + draw(row, 9, 31_536_000)) * 1000).toISOString();

export const ORDERS: Column[] = [
  { name: 'id', type: 'BIGINT', value: (row) => row },
  { name: 'customer_id', type: 'BIGINT', value: (row) => draw(row, 1, 200_000) },
  { name: 'email', type: 'STRING', value: (row) => `user${draw(row, 2, 500_000)}@mail${row % 50}.com` },
  { name: 'age', type: 'INT', value: (row) => 18 + draw(row, 4, 70) },
  { name: 'country', type: 'STRING', value: (row) => pick(['BR', 'US', 'DE', 'JP', 'IN', 'FR'], row) },
  { name: 'amount', type: 'DOUBLE', value: (row) => draw(row, 5, 100_000) / 100 },
  { name: 'quantity', type: 'INT', value: (row) => 1 + draw(row, 7, 20) },
  { name: 'status', type: 'STRING', value: (row) => pick(['new', 'paid', 'shipped'], row) },
  { name: 'sku', type: 'STRING', value: (row) => `SKU-${100_000 + draw(row, 8, 20_000)}` },
  { name: 'created_at', type: 'TIMESTAMP', value: (row) => timeOf(row).slice(0, 19).replace('T', ' ') },
];

/** The columns of `ORDERS` fifty times over, each time from another row. */
export const WIDE: Column[] = Array.from({ length: 50 }, (_, copy) =>
  ORDERS.map((column) => ({
    ...column,
    name: `${column.name}_${copy}`,
    value: (row: number) => column.value(row + copy),
  })),
).flat();

/** JSON lines or CSV, by the file's ending. */
export function writeRows(file: string, columns: Column[], count: number, first = 0): void {
  const isJson = file.endsWith('.json');
  const line = (row: number): string =>
    isJson
      ? JSON.stringify(Object.fromEntries(columns.map((column) => [column.name, column.value(row)])))
      : columns.map((column) => column.value(row)).join();
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, isJson ? '' : `${columns.map(({ name }) => name).join()}\n`);
  for (let done = 0; done < count; done += ROWS_AT_ONCE) {
    const length = Math.min(ROWS_AT_ONCE, count - done);
    appendFileSync(file, Array.from({ length }, (_, at) => `${line(first + done + at)}\n`).join(''));
  }
}
