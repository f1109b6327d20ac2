import { expect, test } from 'vitest';
import type { RunRecord } from '../../../core/run/record';
import { durationText, outcomeText, rowsText } from '../../../core/run/wording';
import { newRecord } from '../../../runner/history/recording';

const BEGUN = newRecord({ kind: 'run', file: '/jobs/orders.job.json', name: 'orders', cluster: 'local', params: {} });
const written: RunRecord['written'] = [{ type: 'written', node: 'lake', path: 'out', mode: 'append', rows: 1200 }];

test.each(['failed', 'cancelled', 'interrupted', 'unknown'] as const)(
  'a run that ends %s says what it had written',
  (status) => {
    expect(outcomeText({ ...BEGUN, status, written })).toContain('It had written 1,200 rows to lake.');
  },
);

test('a time never reads as 60 seconds or 60 minutes', () => {
  expect([0.04, 59.96, 119.7, 3599.8].map(durationText)).toEqual(['0.0 s', '1 min 0 s', '2 min 0 s', '1 h 0 min']);
});

test('the rows of several outputs are not passed off as those of one', () => {
  const wrote = (...counts: number[]): RunRecord => ({
    ...BEGUN,
    written: counts.map((rows) => ({ ...written[0]!, rows })),
  });
  expect([wrote(), wrote(1), wrote(1200, 2), wrote(1, 2, 3, 4)].map(rowsText)).toEqual([
    '',
    '1 row',
    '1,200 + 2 rows',
    '10 rows in 4 outputs',
  ]);
});

test('a pipeline that succeeded tells of the rules that its steps broke', () => {
  const rules = [{ severity: 'pass' }, { severity: 'fail' }] as RunRecord['rules'];
  const step = { ...BEGUN, status: 'succeeded', rules } as const;
  expect(outcomeText({ ...BEGUN, status: 'succeeded', steps: [step] })).toContain('1 rule did not pass.');
});
