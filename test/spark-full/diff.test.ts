import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffAsJson, diffAsWords } from '../../cli/print-diff';
import type { DataOptions, RowDiff } from '../../core/diff/comparison';
import type { JsonObject } from '../../core/syntax/json';
import type { CompareRequest } from '../../runner/diff/compare-job';
import { project } from '../spark/runner/jobs';
import { jsonDestination, jsonLines, jsonSource, linked } from '../support/jobs';
import { repository } from '../support/repository';
import { writeFiles, type Files } from '../support/scratch';
import { describeOnEngines, python, runJob, testRunner, type Engine } from '../support/spark';

const ORDERS = jsonLines([1, 2, 3, 4].map((id) => ({ id, amount: id * 10 })));
const job = (...nodes: JsonObject[]): JsonObject => ({ version: 1, nodes: linked(jsonSource('orders'), ...nodes) });
const keep = (condition: string): JsonObject => ({ id: 'keep', type: 'filter', condition });
const counts = ({ added, removed, changed }: RowDiff): number[] => [added, removed, changed];

const versions = async (on: Engine, committed: Files, edited: Files): Promise<string> =>
  repository(committed, { 'orders.json': ORDERS, ...edited }, await project(on));

async function compare(folder: string, data: DataOptions = {}, more: Partial<CompareRequest> = {}) {
  const outcome = await testRunner.compare({ file: `${folder}/a.job.json`, ref: 'HEAD', data, ...more });
  if (outcome.status !== 'succeeded') throw new Error(JSON.stringify(outcome));
  const { comparison } = outcome;
  return { comparison, rows: Object.fromEntries(comparison.data!.map((each) => [each.node, each])) };
}

/** Each case is the SQL of the two versions, and the keys. */
const diffQueries = (on: Engine, cases: [string, string, string[]][], samples = 9): Promise<RowDiff[]> =>
  python(
    `
    from jobgraph_runtime.inspection.row_diff import diff_rows
    run = new_run()
    result = [
        diff_rows(run, {"before": spark.sql(old), "after": spark.sql(new)}, keys=keys, samples=args["samples"])
        for old, new, keys in args["cases"]
    ]
    run.cleanup.run_all()
    `,
    { on, args: { cases, samples } },
  );

describeOnEngines('a diff of the data', (on) => {
  test('runs each version with its own parameters, includes and Python, and pairs rows by their keys', async () => {
    const files = (least: number, rate: number, other: string): Files => ({
      'a.job.json': {
        ...job(
          { id: 'tag', type: 'with_column', columns: { tag: 'uuid()' } },
          keep('id >= {least} AND id <> {but}'),
          { id: 'shared', type: 'include', path: 'shared.json' },
          { id: 'tax', type: 'python', file: 'tax.py', function: 'go' },
          { id: 'stamp', type: 'with_column', columns: { at: 'current_timestamp()' } },
          jsonDestination('out'),
          jsonDestination(other, { input: 'orders' }),
        ),
        params: { least: { default: least }, but: { type: 'integer' } },
      },
      'shared.json': [{ type: 'filter', condition: `id < ${least + 3}` }],
      'tax.py': `def go(df):\n    return df.withColumn("amount", df.amount * ${rate})\n`,
    });
    const folder = await versions(on, files(1, 1, 'went'), files(2, 2, 'came'));
    const { comparison, rows } = await compare(folder, { key: ['ID'] }, { paramTexts: { but: '2' } });
    expect(JSON.parse(diffAsJson(comparison))).toEqual({
      nodes: { added: ['came'], removed: ['went'], changed: ['shared', 'tax'] },
      data: {
        out: { added: 1, removed: 1, changed: 1 },
        came: { added: 4, removed: 0, changed: 0 },
        went: { added: 0, removed: 4, changed: 0 },
      },
    });
    // The random tag and the time are the same in both.
    expect(rows.out!.columns.filter(({ changed }) => changed > 0).map(({ name }) => name)).toEqual(['amount']);
    expect(rows.came!.rows).toHaveLength(4);
    expect(diffAsWords('a', comparison)).toMatch(/\n- +30 +3 .*\n\+ +60 +3 /);
  });

  test('compares every kind of value by what it is, whatever its type', async () => {
    const values: [before: string, after: string, differs: boolean][] = [
      ["double('NaN')", "double('NaN')", false],
      ["array(double('NaN'), 0D)", "array(double('NaN'), -0D)", false],
      ["map('a', 1, 'b', 2)", "map('b', 2, 'a', 1)", false],
      ["named_struct('m', map('a', 1))", "named_struct('m', map('a', 2))", true],
      ["map('a', 1, 'b', 2)", "map('b', 2L, 'a', 1L)", false],
      ["''", 'string(NULL)', true],
      ["X'00'", "X'00'", false],
      ['NULL', 'int(NULL)', false],
      ['1', '1.00', false],
      ['float(0.1)', '0.1D', false],
      ['1.25', '1.3', true],
      ['9007199254740993', 'double(9007199254740993)', true],
      ['7', "'7'", false],
      ["'007'", '7', true],
      ["DATE '2026-01-02'", "TIMESTAMP '2026-01-02 00:00:00'", false],
      ['array(1)', '1', true],
    ];
    const select = (side: 0 | 1, own: string): string =>
      `SELECT int(NULL) AS id, ${values.map((value, at) => `${value[side]} AS \`c.${at}\``).join(', ')}, 1 AS ${own}`;
    const [found] = await diffQueries(on, [[select(0, 'went'), select(1, 'came'), ['id']]]);
    expect(counts(found!)).toEqual([0, 0, 1]);
    expect(found!.rows[0]!.differing).toEqual(values.flatMap(([, , differs], at) => (differs ? [at + 1] : [])));
    expect(found!.rows[0]!.before!.slice(1, 4)).toEqual(['NaN', ['NaN', 0], { a: 1, b: 2 }]);
    expect(found!.columns.slice(-2)).toEqual([
      { name: 'came', before: null, after: 'int', changed: 0 },
      { name: 'went', before: 'int', after: null, changed: 0 },
    ]);
  });
});

test('counts as a model does, with repeated rows, repeated keys and NULL keys', async () => {
  const value = fc.constantFrom(null, 1, 2);
  const rows = fc.array(fc.tuple(fc.option(fc.nat(12)), value, value), { minLength: 40, maxLength: 60 });
  const [before = [], after = []] = fc.sample(rows, { seed: 17, numRuns: 2 });
  const query = (all: typeof before): string =>
    `SELECT * FROM VALUES ${all.map((row) => `(${row.map((cell) => `int(${cell})`)})`)} AS t(k, a, b)`;
  const [came, went] = [[...after], [] as typeof before];
  for (const row of before) {
    const at = came.findIndex((other) => JSON.stringify(other) === JSON.stringify(row));
    if (at < 0) went.push(row);
    else came.splice(at, 1);
  }
  const perKey = [...new Set([...came, ...went].map(([key]) => key))].map((key) =>
    [came, went].map((side) => side.filter(([other]) => other === key).length),
  );
  const changed = perKey.reduce((sum, sides) => sum + Math.min(...sides), 0);

  const [old, fresh] = [query(before), query(after)];
  const cases: [string, string, string[]][] = [
    [old, fresh, []],
    [old, fresh, ['k']],
    [old, `${old} ORDER BY a`, ['k']],
    [`${old} LIMIT 0`, fresh, ['k']],
    ['SELECT 1 AS a', 'SELECT 1 AS b', []],
  ];
  const found = await diffQueries('classic', cases, 0);
  expect(found.map(counts)).toEqual([
    [came.length, went.length, 0],
    [came.length - changed, went.length - changed, changed],
    [0, 0, 0],
    [after.length, 0, 0],
    [1, 1, 0],
  ]);
  expect(found[1]!.repeatedKeys).toBe(perKey.filter((sides) => Math.max(...sides) > 1).length);
});

test('each version runs under its own Spark settings', async () => {
  const nodes = job(
    { id: 'at', type: 'with_column', columns: { hour: 'hour(timestamp_seconds(0))', tag: 'uuid()' } },
    jsonDestination('out'),
  );
  const inZone = (zone: string) => ({
    'a.job.json': { ...nodes, spark: { configs: { 'spark.sql.session.timeZone': zone } } },
  });
  const folder = await versions('classic', inZone('+03:00'), inZone('+05:00'));
  const { rows } = await compare(folder, { keys: { out: ['id'] }, ignore: ['tag'], samples: 1 });
  expect(rows.out).toMatchObject({ changed: 4, unrepeatable: ['at'], rows: [{ differing: [2] }] });
  expect([rows.out!.rows[0]!.before![2], rows.out!.rows[0]!.after![2]]).toEqual([3, 5]);
});

test('a failure names its version, and a wrong key the columns', async () => {
  const [good, bad] = ['id > 0', 'id / (id - 1) > 0'].map((condition) => job(keep(condition), jsonDestination('out')));
  const folder = await versions('classic', { 'a.job.json': bad! }, { 'a.job.json': good! });
  await expect(compare(folder)).rejects.toThrow(/The version at HEAD fails in keep.condition: .*zero/);
  await expect(compare(folder, { key: ['di'] })).rejects.toThrow(
    'No destination has di in both versions. out has: amount, id.',
  );
});

test('changes no destination and no load state', async () => {
  const load = (condition: string, more: JsonObject = {}): JsonObject => ({
    version: 1,
    params: { keys: { default: ['id'] } },
    nodes: linked(jsonSource('orders', { path: 'in', incremental: { by: 'file' } }), keep(condition), {
      id: 'table',
      type: 'destination',
      format: 'delta',
      path: 'out/table',
      mode: 'merge',
      merge_keys: ['{keys}'],
      ...more,
    }),
  });
  const folder = await versions('classic', { 'a.job.json': load('true') }, { 'in/1.json': ORDERS });
  expect(await runJob(folder, 'a.job.json')).toMatchObject({ status: 'succeeded', error: null });
  writeFiles(folder, {
    'in/2.json': jsonLines([{ id: 5, amount: 50 }]),
    'a.job.json': load('id > 1', { sequence_by: 'amount' }),
  });
  const everyFile = () =>
    readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
      const file = `${entry.parentPath}/${entry.name}`;
      return [file, entry.isFile() && readFileSync(file, 'base64')];
    });
  const before = everyFile();
  expect(before.some(([file]) => String(file).includes('_jobgraph_state'))).toBe(true);

  const { rows } = await compare(folder);
  expect(rows.table).toMatchObject({ keys: ['id'], before: 5, after: 4, removed: 1, writeChanges: ['sequence_by'] });
  expect(everyFile()).toEqual(before);
});
