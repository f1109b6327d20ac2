import { expect, test } from 'vitest';
import type { JsonObject } from '../../../core/syntax/json';
import type { Execution } from '../../../runner/execution/execution';
import { jsonSource } from '../../support/jobs';
import { flow, problemsIn } from '../../support/lint';
import { sqlStep } from '../../support/notebooks';
import { statusesOf } from '../../support/pipelines';
import { failing, scriptedPipeline } from '../../support/scripted-pipeline';

const loading = (output: JsonObject): Record<string, JsonObject> => ({
  'load.job.json': {
    version: 1,
    params: { table: {} },
    nodes: [
      jsonSource('in', { path: 'data/{table}' }),
      { id: 'out', type: 'destination', input: 'in', format: 'delta', path: 'bronze.{table}', ...output },
    ],
  },
});

const load = (tables: string[], more: JsonObject = {}): JsonObject => ({
  id: 'load',
  layer: 'bronze',
  type: 'job',
  job: 'load.job.json',
  for_each: tables.map((table) => ({ table })),
  ...more,
});

test('a set that fails stops only what needs it, and a retry runs only that', async () => {
  const copy = sqlStep('copy', "SELECT * FROM IDENTIFIER('bronze.' || {name})", {
    table: 'of_{name}',
    for_each: [{ name: 'a' }, { name: 'B' }],
  });
  const steps = [load(['a', 'b', 'c']), copy, sqlStep('last', 'SELECT 1', { after: ['load'] })];
  const { run } = scriptedPipeline({ steps }, loading({ mode: 'append' }));
  const failed = await run(({ params }) => (params.table === 'b' ? [failing('No.')] : []), {
    paramTexts: { table: 'z' },
  });
  expect(statusesOf(failed)).toEqual({
    'load[a]': 'succeeded',
    'load[b]': 'failed',
    'load[c]': 'succeeded',
    'copy[a]': 'succeeded',
    'copy[B]': 'skipped',
    last: 'skipped',
  });
  expect(failed.error).toMatchObject({ node: 'load[b]', location: { node: 'load' } });

  const executions: Execution[] = [];
  const retried = await run((execution) => (executions.push(execution), []), { retry: true });
  expect(retried.status).toBe('succeeded');
  expect(executions.map(({ script }) => /(bronze|silver)\.\w+/.exec(script.text)?.[0])).toEqual([
    'bronze.b',
    'silver.of_b',
    'silver.last',
  ]);
  expect(executions[0]?.args.join()).not.toContain('table=z');
});

test('sets are named by as many values as tell them apart, and by no secret', async () => {
  const sets = [
    { token: 'hunter22', zone: 'eu', n: 1, more: 'x' },
    { token: 'hunter23', zone: 'eu', n: 2, more: 'y' },
  ];
  const steps = [sqlStep('t', 'SELECT {token}, {zone}, {n}, {more}', { load: 'append', for_each: sets })];
  const record = await scriptedPipeline({ steps }).run(() => []);
  expect(Object.keys(statusesOf(record))).toEqual(['t[eu 1]', 't[eu 2]']);
});

test('sets that append to one table are not reprocessed, as each would erase the others', async () => {
  const period = { from: '2026-01-01', to: '2026-01-01' };
  const reprocess = (path: string) =>
    scriptedPipeline({ steps: [load(['a', 'b'], { period_column: 'day' })] }, loading({ mode: 'append', path })).run(
      () => [],
      { period },
    );
  expect((await reprocess('bronze.all')).error?.message).toContain('load[a] and load[b] both append to bronze.all');
  expect((await reprocess('bronze.{table}')).error).toBeNull();
});

test.each<[JsonObject, boolean]>([
  [{}, true],
  [{ format: 'parquet', path: 'out' }, true],
  [{ mode: 'merge', merge_keys: ['id'], delete_missing: true }, true],
  [{ mode: 'merge', merge_keys: ['id'] }, false],
  [{ replace_where: 'origin = {table}' }, false],
  [{ partition_by: ['origin'] }, false],
])('sets that write one place with %j are refused: %s', async (output, isRefused) => {
  const { error } = await scriptedPipeline(
    { steps: [load(['a', 'b'])] },
    loading({ path: 'bronze.all', ...output }),
  ).run(() => []);
  expect(error?.problems?.map(({ code }) => code) ?? []).toEqual(isRefused ? ['invalid-for-each'] : []);
});

test('lint takes a parameter for columns that it cannot know, and asks that it be declared', async () => {
  const transforms = [
    { type: 'keep_latest', keys: '{keys}', order_by: ['day'] },
    { type: 'rule', rule: 'unique', columns: ['{keys}'] },
    { type: 'group_by', by: ['{keys}'], agg: ['max(day) AS day', 'id + 1 AS next'] },
    { type: 'filter', condition: 'id > 0' },
  ];
  const output = { mode: 'merge', merge_keys: '{keys}', sequence_by: '{newest}', columns: ['{keys}', 'day'] };
  const codes = async (params: JsonObject) =>
    (await problemsIn(flow({ transforms, output, top: { params } }))).map(({ code }) => code);
  expect(await codes({ keys: { type: 'list' }, newest: {} })).toEqual([]);
  expect(await codes({ keys: { type: 'list' } })).toEqual(['undeclared-param']);
});

test('a set’s label holds no secret, by whatever name', async () => {
  const sets = ['a', 'b'].map((table) => ({
    url: `jdbc:postgresql://${table}/x?password=hunter22`,
    word: `hunter${table}`,
    table,
  }));
  const { run } = scriptedPipeline(
    { steps: [load([], { for_each: sets })] },
    loading({ options: { password: '{word}' } }),
  );
  expect(statusesOf(await run(() => []))).toEqual({ 'load[a]': 'succeeded', 'load[b]': 'succeeded' });
});
