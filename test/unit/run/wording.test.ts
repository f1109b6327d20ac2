import { expect, test } from 'vitest';
import type { RunRecord } from '../../../core/run/record';
import { durationText, outcomeText } from '../../../core/run/wording';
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
