import { expect, test } from 'vitest';
import type { JsonObject } from '../../../core/syntax/json';
import { flow, SIDE } from '../../support/lint';
import { Project } from '../../support/projects';

async function problemsWith(written: JsonObject, condition = 'true'): Promise<string[]> {
  const table = { format: 'delta', path: 'lake/prices' };
  const project = await Project.of({
    'prices.job.json': flow({ source: { schema: 'id INT, since DATE, price INT' }, output: { ...table, ...written } }),
    'totals.job.json': flow({
      transforms: [
        { type: 'join', with: 'chosen', on: ['id'] },
        { type: 'group_by', agg: ['sum(qty) AS qty'] },
      ],
      beside: [
        { ...SIDE, ...table, schema: undefined },
        { id: 'chosen', type: 'filter', input: 'side', condition },
      ],
    }),
  });
  return (await project.open('totals.job.json')).problems.flatMap(({ code, message }) =>
    code === 'fan-out' ? message : [],
  );
}

test('another job’s merge keys tell that a join multiplies rows', async () => {
  expect(await problemsWith({ mode: 'merge', merge_keys: ['id', 'since'] })).toEqual([
    expect.stringContaining('for each id and since, as the merge into the table of "side" shows'),
  ]);
  for (const keys of [['id'], ['id', '{more}']])
    expect(await problemsWith({ mode: 'merge', merge_keys: keys })).toEqual([]);
  expect(await problemsWith({ mode: 'append' })).toEqual([]);
});

test('a history multiplies rows, unless one version of each is chosen', async () => {
  const history = { mode: 'history', merge_keys: ['id'], sequence_by: 'since' };
  expect(await problemsWith(history)).toEqual([expect.stringContaining('for each valid_from')]);
  for (const chosen of [
    'is_current',
    'valid_to IS NULL',
    "valid_from <= '2026-01-01' AND valid_to > '2026-01-01'",
    "valid_to > '9000-01-01'",
  ])
    expect(await problemsWith(history, chosen)).toEqual([]);
});
