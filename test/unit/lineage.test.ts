import { expect, test } from 'vitest';
import { analyseColumns } from '../../core/analysis/columns/analyse';
import { lineageOf } from '../../core/analysis/columns/lineage';
import type { JsonObject } from '../../core/syntax/json';
import { chainJob } from '../support/columns';

function lineage(steps: JsonObject[], id: string, name: string): string {
  const job = chainJob(steps);
  const analysis = analyseColumns(job);
  const { columns } = analysis.nodes.get(job.nodes.find((node) => node.id === id)!)!.output;
  const index = columns.findLastIndex((column) => column.name === name);
  return lineageOf(analysis, id, index).sort().join(' ');
}

const STEPS: JsonObject[] = [
  { type: 'join', with: 'customers', on: ['id'] },
  { type: 'with_column', column: 'grade', expression: 'upper(tier)' },
  { type: 'rename', mappings: { grade: 'level' } },
  { type: 'sql', query: 'SELECT level, sum(amount) AS total FROM _df GROUP BY level' },
  { type: 'drop', columns: ['level'] },
];

test('a column is followed back through queries, renames and expressions, to its own side of a join', () => {
  expect(lineage(STEPS, 's4', 'level')).toBe('customers s1 s2 s3 s4');
  expect(lineage(STEPS, 's5', 'total')).toBe('orders s1 s2 s3 s4 s5');
});

test('it is followed on for as long as anything is made of it', () => {
  expect(lineage(STEPS, 'customers', 'tier')).toBe('customers s1 s2 s3 s4');
  expect(lineage(STEPS, 'orders', 'address')).toBe('orders s1 s2 s3');
});

test('a stacked column comes from both inputs', () => {
  const steps = [{ type: 'concat', with: 'customers', allow_missing_columns: true }, { type: 'distinct' }];
  expect(lineage(steps, 's2', 'name')).toBe('customers orders s1 s2');
  expect(lineage(steps, 's2', 'tier')).toBe('customers s1 s2');
  expect(lineage(steps, 'customers', 'name')).toBe('customers s1 s2');
});

test('a column that is not there has none', () => {
  expect(lineage(STEPS, 's5', 'level')).toBe('');
});
