import { expect, test } from 'vitest';
import { Graph } from '../../../core/model/graph';
import { planSample } from '../../../runner/jobs/preview-sample';
import { prepareJob } from '../../../runner/jobs/prepare';
import { scratchFolder } from '../../support/scratch';

const folder = scratchFolder({ 'tiny.csv': 'id\n1\n', 'parts/a.csv': 'id\n1\n' });

const COLLECT = { id: 'ids', type: 'collect', input: 'in', column: 'id', as: 'ids' };

async function planned(step: object, { path = 'parts', sample = undefined as boolean | undefined, limit = 20 } = {}) {
  const source = (id: string) => ({ id, type: 'source', format: 'csv', path });
  const nodes = [source('in'), source('side'), COLLECT, { id: 'step', input: 'in', ...step }];
  const { job } = await prepareJob({ file: `${folder}/a.job.json`, text: JSON.stringify({ version: 1, nodes }) });
  const graph = new Graph(job.nodes);
  const { rows, headLines } = await planSample(graph, [graph.node('in')!, graph.node('step')!], {
    folder,
    limit,
    sample,
  });
  return { rows, headLines };
}

const FILTER = { type: 'filter', condition: 'id > 1' };
const TOTAL = { type: 'group_by', agg: ['count(*) AS n'] };

test.each([
  FILTER,
  { type: 'select', columns: ['id + 1 AS next', "'over' AS word"] },
  { type: 'join', with: 'side', on: ['id'], how: 'left' },
  { ...TOTAL, muted: true },
])('the head of a source will do for %j', async (step) => {
  expect(await planned(step)).toEqual({ headLines: 1_000 });
});

test.each([
  TOTAL,
  { type: 'select', columns: ['sum(id) AS total'] },
  { type: 'with_column', columns: { share: 'id / sum(id) over ()' } },
  { type: 'filter', condition: 'id > (select 1)' },
  { type: 'join', with: 'side', on: ['id'], how: 'right_outer' },
  { type: 'join', with: 'in', on: ['id'] },
  { type: 'filter', condition: 'id NOT IN ({{ids}})' },
  { type: 'python', file: 'a.py', function: 'f' },
])('all of a source is read for %j', async (step) => {
  expect(await planned(step)).toEqual({});
});

test('the head follows what is asked for', async () => {
  expect(await planned(FILTER, { limit: 1_000 })).toEqual({ headLines: 10_000 });
  expect(await planned(FILTER, { sample: false })).toEqual({});
  expect(await planned(FILTER, { path: 'tiny.csv' })).toEqual({});
  expect(await planned(TOTAL, { sample: true })).toEqual({ rows: 10_000, headLines: 20_000 });
});
