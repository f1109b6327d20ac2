import type { JsonObject } from '../core/syntax/json';
import { printJob } from '../core/syntax/print-json';

/** The Delta tables that a job reads and writes. With no `from`, it declares its columns. */
interface Places {
  from?: string;
  to?: string;
}

const COLUMNS = Array.from({ length: 30 }, (_, index) => `c${index}`);

/** Ten nodes in a row, by turns. `edit` changes a number in every condition, so that nothing can be remembered. */
export function jobText(size: number, edit: number, { from, to = 'out' }: Places = {}): string {
  const schema = ['id INT', 'name STRING', 'day DATE', ...COLUMNS.map((name) => `${name} DOUBLE`)].join(', ');
  const steps = (at: number): JsonObject[] => [
    { type: 'filter', condition: `c${at % 30} > ${edit + at} AND day >= {since} AND name IS NOT NULL` },
    { type: 'with_column', column: 'total', expression: `round(coalesce(c1, 0) * c2 + ${at}, 2)` },
    { type: 'cast', columns: { c3: 'decimal(10,2)' } },
    { type: 'join', with: 'lookup', on: ['id'], how: 'semi' },
    { type: 'rename', mappings: { total: 'amount' } },
    { type: 'quality_gate', rules: [{ rule: 'missing_percent', column: 'amount', must_be: '< 5%' }] },
    { type: 'sql', query: `SELECT * FROM _df WHERE amount BETWEEN ${at} AND 1e9` },
    { type: 'drop', columns: ['amount'] },
    { type: 'sort', columns: ['day', 'id'] },
    { type: 'select', columns: ['id', 'upper(trim(name)) AS name', 'day', ...COLUMNS] },
  ];
  const chain = Array.from({ length: size - 3 }, (_, at) => ({
    id: `n${at + 1}`,
    input: `n${at}`,
    ...steps(at)[at % 10],
  }));
  const nodes: JsonObject[] = [
    {
      id: 'n0',
      type: 'source',
      ...(from ? { format: 'delta', path: from } : { format: 'parquet', path: 'in', schema }),
    },
    { id: 'lookup', type: 'source', format: 'parquet', path: 'lookup', schema: 'id INT' },
    ...chain,
    { id: 'out', type: 'destination', input: `n${chain.length}`, format: 'delta', path: to },
  ];
  const layout = Object.fromEntries(nodes.map(({ id }, at) => [id, [at * 280, 0]]));
  return printJob({ version: 1, name: 'bench', params: { since: { type: 'date' } }, nodes, layout });
}
