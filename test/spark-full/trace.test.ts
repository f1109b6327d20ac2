import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { JsonObject } from '../../core/syntax/json';
import { rowCondition } from '../../core/trace/cell-conditions';
import type { TraceStep } from '../../core/trace/trace';
import { project } from '../spark/runner/jobs';
import { jsonDestination, jsonLines, jsonSource, linked } from '../support/jobs';
import { GRAPH_SCHEMA, randomRows } from '../support/random-graphs';
import { randomTrace } from '../support/random-traces';
import { writeFiles, type Files } from '../support/scratch';
import { describeOnEngines, runJob, testRunner, type Engine } from '../support/spark';

const FILES = {
  'orders.json': jsonLines([
    { id: 1, customer: 'a', status: 'paid', amount: 10, tags: ['x', 'y'] },
    { id: 2, customer: 'b', status: 'void', amount: 20, tags: [] },
    { id: 3, customer: 'z', status: 'paid', amount: -5, tags: ['x'] },
    { id: 4, customer: 'a', status: null, amount: 40 },
    { id: 5, customer: 'b', status: 'paid', amount: 10, tags: ['x'] },
  ]),
  'customers.json': jsonLines([
    { customer: 'a', city: 'Oslo' },
    { customer: 'a', city: 'Rome' },
    { customer: 'b', city: 'Lima' },
  ]),
  'codes.json': jsonLines([{ id: 'C1' }]),
  'clean.json': [
    { type: 'rename', mappings: { id: 'number' } },
    { type: 'check', rules: [{ rule: 'range', column: 'amount', min: 0, code: 'negative' }] },
  ],
  'steps.py': `from pyspark.sql import functions as F
def doubled(df):
    return df.filter("amount > 0").withColumn("amount", F.col("amount") * 2)
def total(df):
    return df.agg(F.sum("amount").alias("total"))
`,
};
const SOURCES = [
  jsonSource('orders', { schema: 'id INT, customer STRING, status STRING, amount INT, tags ARRAY<STRING>' }),
  jsonSource('customers', { schema: 'customer STRING, city STRING' }),
];

async function jobIn(on: Engine, nodes: JsonObject[], files: Files = FILES): Promise<string> {
  return path.join(await project(on, { ...files, 'a.job.json': { version: 1, nodes } }), 'a.job.json');
}

async function trace(file: string, where: string, from?: string) {
  const outcome = await testRunner.trace({ file, where, from });
  if (outcome.status !== 'succeeded')
    throw new Error(outcome.status === 'failed' ? outcome.error.message : 'cancelled');
  const steps = new Map(outcome.steps.map((step) => [step.node, step]));
  return {
    step: (id: string): TraceStep | undefined => steps.get(id),
    counts: Object.fromEntries(outcome.steps.map(({ node, rows }) => [node, rows])),
    why: (id: string) =>
      steps.get(id)?.reasons.map(({ message, examples }) => [message, ...examples.sort()].join(' | ')),
  };
}

const branch = (...nodes: JsonObject[]): JsonObject[] => linked({ input: 'orders', ...nodes[0] }, ...nodes.slice(1));

describeOnEngines('a trace', (on) => {
  test('names the condition, the rule or the key, and writes nothing', async () => {
    const file = await jobIn(on, [
      ...SOURCES,
      ...branch(
        { id: 'paid', type: 'filter', condition: "amount <> 0 AND status = 'paid'" },
        { id: 'named', type: 'join', with: 'customers', on: ['customer'] },
        { id: 'cities', type: 'group_by', by: ['city'], agg: ['sum(amount) AS total'] },
        jsonDestination('out'),
      ),
      jsonSource('codes', { schema: 'id STRING' }),
      jsonDestination('unpaid', { input: 'paid.rest' }),
      ...branch({ id: 'clean', type: 'include', path: 'clean.json' }, jsonDestination('good')),
      jsonDestination('bad', { input: 'clean.invalid' }),
      ...branch(
        { id: 'twice', type: 'python', file: 'steps.py', function: 'doubled' },
        { id: 'sum', type: 'python', file: 'steps.py', function: 'total' },
        jsonDestination('sums'),
      ),
    ]);
    const { counts, why, step } = await trace(file, 'id < 5');
    expect(counts).toEqual({
      ...{ orders: 4, customers: 0, codes: 0, paid: 2, named: 2, cities: 2, out: 2, unpaid: 2 },
      ...{ clean: 3, good: 3, bad: 1, twice: 3, sum: null, sums: null },
    });
    expect(why('paid')).toEqual([
      "Sent 1 row to rest: status = 'paid' is false. | status = 'void'",
      "Sent 1 row to rest: status = 'paid' is NULL, which is not true. | status = NULL",
    ]);
    expect(why('named')).toEqual([
      "Dropped 1 row of paid with no match in customers on customer. | customer = 'z'",
      "Made 2 rows of 1 row of paid with several matches in customers on customer. | customer = 'a'",
    ]);
    expect(why('codes')?.[0]).toMatch(/cannot be applied to its values.*C1/);
    expect(why('clean')).toEqual(['clean/check: Dropped 1 row that broke the rule negative. | amount = -5']);
    expect([step('paid')?.ports, step('clean')?.ports]).toEqual([{ rest: 2 }, { invalid: 1 }]);
    expect(why('twice')?.[0]).toMatch(/found again by .* \| id, customer, status, tags$/);
    expect([step('twice')?.inferred, step('out')?.inferred]).toEqual([true, undefined]);
    expect(why('sum')?.[0]).toMatch(/The trail of 3 rows ends here/);
    expect(readdirSync(path.dirname(file))).not.toContain('out');
  });

  if (on === 'classic')
    test('changes nothing that the job computes', async () => {
      const holds = (id: string, condition: string): JsonObject => ({ id, type: 'filter', condition });
      const file = await jobIn(on, [
        ...SOURCES,
        ...branch(
          { id: 'amounts', type: 'select', columns: ['amount'] },
          { id: 'different', type: 'distinct' },
          { id: 'how_many', type: 'select', columns: ['count(DISTINCT *) AS n', 'count(*) AS m'] },
          holds('four', 'n = 4 AND m = 4'),
        ),
        ...linked(
          { id: 'text', type: 'with_column', input: 'amounts', column: '€', expression: 'to_json(struct(*))' },
          { id: 'snake', type: 'clean_names' },
          { id: 'filled', type: 'fill_na', value: true },
          holds('same_text', `column_2 = '{"amount":10}'`),
        ),
        ...branch(
          { id: 'pair', type: 'select', columns: ['status', 'customer'] },
          { id: 'stacked', type: 'union', with: 'customers', by: 'position' },
          holds('in_place', "customer = 'b'"),
        ),
        ...branch({ id: 'first', type: 'limit', count: 4 }),
        ...branch(
          { id: 'ranked', type: 'sql', query: 'SELECT *, rank() OVER (ORDER BY id) AS place FROM _df' },
          holds('fifth', 'place = 5'),
          { id: 'renamed', type: 'sql', query: 'SELECT id + 1 AS next, count(*) AS n FROM _df GROUP BY ALL' },
        ),
        ...branch({ id: 'nested', type: 'sql', query: 'SELECT DISTINCT customer FROM (SELECT * FROM _df)' }),
        ...branch({ id: 'latest', type: 'keep_latest', keys: ['customer'], order_by: ['amount'] }),
        ...branch({ id: 'any_one', type: 'drop_duplicates', columns: ['customer'] }),
        ...branch(
          { id: 'seen', type: 'collect', column: 'amount', as: 'amounts' },
          holds('known', 'amount IN ({{amounts}})'),
          { id: 'long', type: 'unpivot', columns: ['id', 'amount'] },
        ),
        ...branch({ id: 'typed', type: 'validate_schema', rules: [{ field: 'id', type: 'number', max_value: 4 }] }),
        ...branch({ id: 'off', type: 'join', with: 'absent', on: ['id'], skip_if_false: false }),
        jsonSource('absent'),
        ...branch({ id: 'quiet', type: 'filter', condition: 'false', muted: true }),
        ...branch({ id: 'unfinished', type: 'filter' }),
      ]);
      const { counts, why, step } = await trace(file, 'id = 5');
      expect(counts).toMatchObject({ four: 1, same_text: 1, in_place: 1, first: 0, fifth: 1, renamed: 1 });
      expect(counts).toMatchObject({ nested: 1, latest: 0, known: 1, long: 2, typed: 0, off: 1, quiet: 1 });
      expect(Object.keys(counts).filter((id) => step(id)?.inferred)).toEqual(['nested']);
      expect(why('nested')?.[1]).toMatch(/orders has 1 other row with the same values/);
      expect(why('latest')?.[0]).toMatch(/keeps the latest by amount. \| customer = 'b', amount = 20/);
      expect(why('any_one')?.at(-1)).toMatch(/a run may keep either/);
      expect(why('typed')).toEqual(['Dropped 1 row that broke the rule for id. | id = 5']);
    });

  if (on === 'connect')
    test('starts at any link, finds a previewed row again, and refuses a column that nothing has', async () => {
      const values = `'it''s \\\\ \\n' AS \`a b\`, 0.1D AS d, float(0.1) AS f, 1.50 AS m, 9007199254740993 AS big,
        DATE '2026-01-31' AS day, TIMESTAMP '2026-01-31 10:00:00.123456' AS at, X'00FF' AS bytes, double('NaN') AS nan`;
      const file = await jobIn(on, [
        ...SOURCES,
        ...branch(
          { id: 'ok', type: 'check', rules: [{ rule: 'references', columns: ['customer'], in: 'customers' }] },
          { id: 'wide', type: 'sql', input: 'ok.invalid', query: `SELECT *, ${values} FROM _df` },
          jsonDestination('out'),
        ),
      ]);
      const previewed = await testRunner.preview({ file, node: 'wide' });
      if (previewed.status !== 'succeeded') throw new Error(JSON.stringify(previewed));
      const { columns, rows } = previewed.preview;
      expect((await trace(file, rowCondition(columns, rows[0]!)!, 'wide')).counts).toEqual({ wide: 1, out: 1 });
      const both = await trace(file, "customer IN ('z', 'b')");
      expect(both.counts).toEqual({ orders: 3, customers: 1, ok: 2, wide: 1, out: 1 });
      expect(both.why('ok')?.[0]).toMatch(/Only looks values up in customers/);
      await expect(trace(file, 'number = 1')).rejects.toThrow(/orders has id, .* customers has customer, city/);
    });

  if (on === 'classic')
    test('counts what a plain reference does, in a random job', async () => {
      const seed = Number(process.env.TRACE_SEED ?? 1);
      const tables = { few: randomRows(seed, 8), many: randomRows(seed + 1, 24) };
      const flagged = Object.entries(tables).map(([id, rows]) => [
        id,
        rows.map((row) => ({ ...row, traced: row.id % 3 === 0 })),
      ]);
      const { nodes, expected } = randomTrace(seed, Object.fromEntries(flagged), 10);
      const file = await jobIn(
        on,
        [...Object.keys(tables).map((id) => jsonSource(id, { schema: GRAPH_SCHEMA })), ...nodes],
        Object.fromEntries(Object.entries(tables).map(([id, rows]) => [`${id}.json`, jsonLines(rows)])),
      );
      const { counts, step } = await trace(file, 'id % 3 = 0');
      expect(counts, JSON.stringify(nodes)).toEqual(expected);
      expect(Object.keys(counts).filter((id) => step(id)?.inferred)).toEqual([]);
      expect(new Set(Object.values(counts)).size).toBeGreaterThan(3);
    });
});

test('a trace and a suggestion read all of an incremental source, and change no destination and no state', async () => {
  const load = linked(
    jsonSource('orders', { path: 'in', schema: 'id INT', incremental: { by: 'file' } }),
    jsonDestination('out', { mode: 'append' }),
  );
  const file = await jobIn('classic', load, { 'in/1.json': jsonLines([{ id: 1 }]) });
  const folder = path.dirname(file);
  expect(await runJob(folder, 'a.job.json')).toMatchObject({ status: 'succeeded' });
  writeFiles(folder, { 'in/2.json': jsonLines([{ id: 2 }]) });
  const everyFile = () =>
    readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
      const name = path.join(entry.parentPath, entry.name);
      return [name, entry.isFile() && readFileSync(name, 'base64')];
    });
  const before = everyFile();
  expect(before.join()).toContain('_jobgraph_state');
  expect((await trace(file, 'id > 0')).counts).toEqual({ orders: 2, out: 2 });
  expect(await testRunner.suggest({ file, node: 'out' })).toMatchObject({ status: 'succeeded', rows: 2 });
  expect(everyFile()).toEqual(before);
});
