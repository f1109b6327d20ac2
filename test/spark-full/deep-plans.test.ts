import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { DEEP_SHAPES, deepNodes, type DeepShape } from '../../bench/deep-jobs';
import type { JsonObject } from '../../core/syntax/json';
import { project } from '../spark/runner/jobs';
import { jsonDestination, jsonLines, jsonSource, linked, sortedRows, writtenRows } from '../support/jobs';
import { describeOnEngines, python, runJob, scratchFolder, testRunner, type Engine } from '../support/spark';

const { unions, joins, cases } = DEEP_SHAPES;

const ROWS = Array.from({ length: 40 }, (_, id) => ({ id, x: (id * 37) % 100 }));

const repeated = (shape: DeepShape, count: number): DeepShape[] => Array<DeepShape>(count).fill(shape);

const FORKS = [...repeated(unions, 28), joins, joins];

const rowsAfter = (levels: DeepShape[]) =>
  ROWS.map(({ id, x }) => ({ id, x: levels.reduce((value, shape) => shape.step(value), x) }));

/** `first` is the value that `x` starts with. */
async function jobIn(on: Engine, levels: DeepShape[], last: JsonObject[], first = 'x') {
  const nodes = linked(
    jsonSource('rows', { schema: 'id INT, x INT' }),
    { id: 'level0', type: 'with_column', column: 'x', expression: first },
    ...levels.flatMap((shape, at) => shape.nodes(`level${at}`, `level${at + 1}`)),
    ...last,
    jsonDestination('out'),
  );
  const folder = await project(on, { 'rows.json': jsonLines(ROWS), 'deep.job.json': { version: 1, nodes } });
  return { folder, file: path.join(folder, 'deep.job.json') };
}

describeOnEngines('a deep plan', (on) => {
  test('of 30 forks and 30 CASE steps gives the right rows', async () => {
    const levels = [...FORKS, ...repeated(cases, 30)];
    const check = { id: 'ok', type: 'check', rules: [{ rule: 'range', column: 'x', min: 30 }] };
    const { folder, file } = await jobIn(on, levels, [check]);
    expect((await runJob(folder, file, { on })).error).toBeNull();
    const expected = rowsAfter(levels).filter(({ x }) => x >= 30);
    expect(expected.length % ROWS.length).toBeGreaterThan(0);
    expect(writtenRows(folder, 'out/out')).toEqual(sortedRows(expected));
  });

  test('is checked, and gives its columns, without a row being computed', async () => {
    const { folder, file } = await jobIn(on, FORKS.slice(-6), [], 'x div (id - id)');
    expect((await runJob(folder, file, { on, check: true })).error).toBeNull();
    expect(existsSync(path.join(folder, 'out'))).toBe(false);
    const { schemas, error } = await testRunner.learnSchemas({ file });
    expect([error, schemas.get('level6')?.columns.map(({ name }) => name)]).toEqual([null, ['id', 'x']]);
    expect((await runJob(folder, file, { on })).error).toMatchObject({ node: 'level0' });
  });

  test('is previewed', async () => {
    const levels = repeated(unions, 5);
    const { file } = await jobIn(on, levels, [{ id: 'sorted', type: 'sort', columns: ['id'] }]);
    const rows = rowsAfter(levels).map(({ id, x }) => [id, x]);
    expect(await testRunner.preview({ file, node: 'sorted' })).toMatchObject({ preview: { rows } });
  });
});

test('a traced row passes a cut', async () => {
  const { file } = await jobIn('classic', repeated(cases, 8), [{ id: 'kept', type: 'filter', condition: 'x > 0' }]);
  const outcome = await testRunner.trace({ file, where: 'id < 3' });
  expect(outcome.status === 'succeeded' && outcome.steps.at(-1)).toMatchObject({ node: 'out', rows: 3 });
});

test('a rule that stops bad rows has its say before a cut fails on them', async () => {
  const nodes = linked(
    jsonSource('rows', { schema: 'id INT, x INT' }),
    { id: 'positive', type: 'rule', rule: 'range', column: 'id', min: 1 },
    { id: 'level0', type: 'with_column', column: 'x', expression: 'x div id' },
    ...deepNodes(unions, 5),
    jsonDestination('out'),
  );
  const report = jsonDestination('report', { type: 'report' });
  const folder = scratchFolder({ 'rows.json': jsonLines(ROWS) });
  const { error } = await runJob(folder, { version: 1, on_failure: 'fail', nodes: [...nodes, report] });
  expect(error).toMatchObject({ node: 'positive' });
  expect(writtenRows(folder, 'out/report')).toMatchObject([{ failed_count: 1 }]);
});

test('a check finds the columns of a pivot after a cut', async () => {
  const { folder, file } = await jobIn('classic', repeated(unions, 5), [
    { id: 'wide', type: 'group_by', by: ['x'], pivot: 'id', agg: ['count(*) AS n'] },
    { id: 'one', type: 'select', columns: ['`7` AS seventh'] },
  ]);
  expect((await runJob(folder, file, { check: true })).error).toBeNull();
});

test('a cut hands on neither the partitions nor the estimate of size, which double with each level', async () => {
  const found = await python(`
    from jobgraph_runtime import cut_plan
    run, df = new_run(), spark.range(9, numPartitions=9)
    sizes = []
    for _ in range(2):
        df = cut_plan(run, df.join(df.alias("r").hint("broadcast"), "id"))
        sizes.append(str(df._jdf.queryExecution().optimizedPlan().stats().sizeInBytes()))
    result = [len(set(sizes)), df.rdd.getNumPartitions() <= int(spark.conf.get("spark.sql.shuffle.partitions")), df.count()]
    run.cleanup.run_all()
  `);
  expect(found).toEqual([1, true, 9]);
});
