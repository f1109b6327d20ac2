import { expect, test } from 'vitest';
import type { JsonObject } from '../../../core/syntax/json';
import { chain, pipelineOf, Project, published } from '../../support/projects';
import type { Files } from '../../support/scratch';

const SOURCE = { format: 'csv', path: 'in.csv', schema: 'id INT, price INT' };
const MAKE = { type: 'with_column', column: 'amount', expression: 'price * 2' };
const NOTEBOOK = { id: 'score', layer: 'gold', type: 'notebook', notebook: 'n.ipynb', version: 1, table: 'scores' };
const PYTHON = { type: 'python', file: 'f.py', function: 'f' };
const filter = (condition: string): JsonObject => ({ type: 'filter', condition });

/** Renames the `amount` that Bronze makes. It gives each file's values, and the project must still lint clean. */
async function renamed(files: Files, to = 'paid') {
  const project = await Project.of({
    'f.py': 'def f(df):\n    return df\n',
    'n.versions/v1.ipynb': await published('spark.table("silver.t").select("amount")'),
    'bronze.job.json': chain(SOURCE, [MAKE], 'bronze.t'),
    ...files,
  });
  expect(await project.problems()).toEqual([]);
  const notes = await project.rename('bronze.job.json', '"am▮ount"', to);
  expect(await project.problems()).toEqual([]);
  const read = (name: string) => JSON.parse(project.text(name));
  return { notes, read };
}

const silverQuery = async (query: string, to?: string, ...more: JsonObject[]): Promise<string> =>
  (await renamed({ 'p.pipeline.json': pipelineOf('bronze.job.json', ['silver.t', query], ...more) }, to)).read(
    'p.pipeline.json',
  ).steps[1].query;

const inJob = (job: JsonObject, more?: Files) =>
  renamed({ 'silver.job.json': job, 'p.pipeline.json': pipelineOf('bronze.job.json', 'silver.job.json'), ...more });

const silverNodes = async (transforms: JsonObject[], output: string | JsonObject = 'silver.t'): Promise<JsonObject[]> =>
  (await inJob(chain('bronze.t', transforms, output))).read('silver.job.json').nodes.slice(1);

test.each([
  ["SELECT AMOUNT, 'amount' AS kind FROM bronze.t -- amount", "SELECT paid, 'amount' AS kind FROM bronze.t -- amount"],
  [
    'SELECT sum(t.`amount`) AS amount FROM bronze.t ORDER BY amount',
    'SELECT sum(t.paid) AS paid FROM bronze.t ORDER BY paid',
  ],
  ['SELECT id AS amount FROM bronze.t WHERE amount > 0', 'SELECT id AS amount FROM bronze.t WHERE paid > 0'],
  [
    'SELECT to_json(struct(id, amount)) AS j FROM bronze.t',
    'SELECT to_json(struct(id, paid AS amount)) AS j FROM bronze.t',
  ],
  [
    'SELECT a.id FROM bronze.t a JOIN (SELECT 1 AS amount) b USING (amount)',
    'SELECT a.id FROM bronze.t a JOIN (SELECT 1 AS paid) b USING (paid)',
  ],
])('in %s', async (query, expected) => expect(await silverQuery(query)).toBe(expected));

test('a name gets backticks in SQL alone', async () => {
  expect(await silverQuery('SELECT amount FROM bronze.t', 'net "paid"')).toBe('SELECT `net "paid"` FROM bronze.t');
});

test.each([
  ['SELECT * FROM bronze.t WHERE amount > 0', 'SELECT id, price, paid AS amount FROM bronze.t WHERE paid > 0'],
  ['SELECT id, amount FROM bronze.t', 'SELECT id, paid AS amount FROM bronze.t'],
  [
    'SELECT amount FROM bronze.t ORDER BY amount; -- end',
    'SELECT paid AS amount FROM (SELECT paid FROM bronze.t ORDER BY paid); -- end',
  ],
])('a notebook still gets the old name from %s', async (query, expected) => {
  expect(await silverQuery(query, 'paid', NOTEBOOK)).toBe(expected);
});

test('every kind of field follows, and so does a step’s period column', async () => {
  const job = chain(
    { path: 'bronze.t', schema: 'id INT, amount INT' },
    [
      { type: 'cast', columns: { amount: 'bigint' } },
      { type: 'with_column', column: 'Amount', expression: '0', muted: true },
      { type: 'rule', rule: 'not_null', columns: ['amount'] },
    ],
    {
      path: 'silver.t',
      mode: 'merge',
      merge_keys: ['id'],
      merge_condition: 'T.amount = S.amount',
      partition_by: ['amount'],
    },
  );
  const step = { id: 'silver', layer: 'silver', type: 'job', job: 'silver.job.json', period_column: 'amount' };
  const { read, notes } = await inJob(job, { 'p.pipeline.json': pipelineOf('bronze.job.json', step) });
  expect(read('silver.job.json')).toEqual(JSON.parse(JSON.stringify(job).replace(/amount/gi, 'paid')));
  expect(read('p.pipeline.json').steps[1].period_column).toBe('paid');
  expect(notes).toEqual([expect.stringContaining('The rows already in silver.t keep the old name')]);
});

test('it starts at a period column too, and follows a step that merges', async () => {
  const merge = { type: 'sql', layer: 'silver', table: 't', query: 'SELECT * FROM bronze.t', load: 'merge' };
  const steps = (name: string): JsonObject[] => [
    { id: 'bronze', layer: 'bronze', type: 'job', job: 'bronze.job.json', period_column: name },
    { id: 'silver', ...merge, merge_keys: ['id'], sequence_by: name, delete_when: `${name} < 0` },
  ];
  const project = await Project.of({
    'bronze.job.json': chain(SOURCE, [MAKE], 'bronze.t'),
    'p.pipeline.json': pipelineOf(...steps('amount')),
  });
  await project.rename('p.pipeline.json', '"period_column": "▮amount', 'paid');
  expect(JSON.parse(project.text('p.pipeline.json')).steps).toEqual(steps('paid'));
  expect(project.text('bronze.job.json')).not.toContain('amount');
});

const BACK = { id: 'as_amount', type: 'rename', input: 'in', mappings: { paid: 'amount' } };

test.each<[string, JsonObject[], (string | JsonObject)?]>([
  ['Python', [PYTHON]],
  ['an unpivot', [{ type: 'unpivot', columns: ['amount', 'price'] }]],
  ['a database', [], { format: 'postgresql', path: 't', mode: 'append', options: { host: 'db', database: 'd' } }],
  [
    'a table that merges schemas',
    [],
    { path: 'silver.t', mode: 'append', columns: ['amount'], options: { mergeSchema: true } },
  ],
])('%s still gets the old name', async (_, transforms, output = 'silver.t') => {
  const [first, ...others] = (chain('bronze.t', transforms, output).nodes as JsonObject[]).slice(1);
  expect(await silverNodes(transforms, output)).toEqual([BACK, { ...first, input: BACK.id }, ...others]);
});

test('a file keeps its header, and a side whose columns are unknown still joins', async () => {
  const job = chain(SOURCE, [{ type: 'join', with: 'side', on: 'price' }, filter('price > 0')], 't');
  (job.nodes as JsonObject[]).push({ id: 'side', type: 'source', format: 'parquet', path: 'side' });
  const project = await Project.of({ 'a.job.json': job });
  await project.rename('a.job.json', 'pri▮ce > 0', 'cost');
  expect(JSON.parse(project.text('a.job.json')).nodes).toMatchObject([
    SOURCE,
    { id: 'as_cost', input: 'in', mappings: { price: 'cost' } },
    { input: 'as_cost', with: 'as_cost_2', on: 'cost' },
    { condition: 'cost > 0' },
    { id: 'out' },
    { id: 'side' },
    { id: 'as_cost_2', input: 'side', mappings: { price: 'cost' } },
  ]);
});

test('an unknown lookup follows a rule that matches it by name, and Python’s other input is left alone', async () => {
  const rule = { type: 'rule', rule: 'references', columns: ['amount'], in: 'side' };
  const job = chain('bronze.t', [rule, { ...PYTHON, inputs: { other: 'side' } }], 'silver.t');
  (job.nodes as JsonObject[]).push({ id: 'side', type: 'source', format: 'parquet', path: 'side' });
  const { nodes } = (await inJob(job, { 'f.py': 'def f(df, other):\n    return df\n' })).read('silver.job.json');
  expect(nodes.filter(({ type }: JsonObject) => type === 'rename')).toMatchObject([
    { input: 's1', mappings: { paid: 'amount' } },
    { input: 'side', mappings: { amount: 'paid' } },
  ]);
});

test('it refuses a name that a later filter would take for another column', async () => {
  const transforms = [{ type: 'drop', columns: ['amount'] }, { ...MAKE, column: 'paid' }, filter('amount > 0')];
  await expect(silverNodes(transforms)).rejects.toThrow('already has a column "paid"');
});

test('it goes up to every writer, and leaves another column of that name alone', async () => {
  const project = await Project.of({
    'a.job.json': chain(SOURCE, [MAKE], 't'),
    'b.job.json': chain(SOURCE, [{ type: 'select', columns: ['id', 'price', '1 AS amount'] }], {
      path: 't',
      mode: 'append',
    }),
    'c.job.json': chain('t', [filter('amount > 0')], 'out'),
    'd.job.json': chain(SOURCE, [MAKE], 'other'),
  });
  await project.rename('c.job.json', '▮amount', 'paid');
  expect(project.documents.filter((name) => project.text(name).includes('amount'))).toEqual(['d.job.json']);
});

test('a job’s tests follow, and a rule keeps the code that they spell out', async () => {
  const testOf = (name: string) => ({
    name: 'one',
    sources: { in: { schema: `id INT, ${name} INT`, rows: [{ id: 1, [name]: null }] } },
    expect: { 's1.invalid': [{ [name]: null, errors: ['not_null(amount)'] }] },
  });
  const check = { type: 'check', rules: [{ rule: 'not_null', columns: ['amount'] }] };
  const { read } = await inJob(chain('bronze.t', [check], 'silver.t'), {
    'silver.job.test.json': JSON.stringify({ tests: [testOf('amount')] }),
  });
  expect(read('silver.job.test.json').tests).toEqual([testOf('paid')]);
  expect(read('silver.job.json').nodes[1].rules).toEqual([
    { rule: 'not_null', columns: ['paid'], code: 'not_null(amount)' },
  ]);
});

test.each([
  ['SELECT amount, 1 AS paid FROM bronze.t', 'already has a column "paid"'],
  ['SELECT id, sum(amount) FROM bronze.t GROUP BY id', 'Give those an alias'],
  ['SELECT to_json(struct(*)) AS j FROM bronze.t', 'depends on the names'],
  ['SELECT id FROM bronze.t NATURAL JOIN shop.t', 'depends on the names'],
  ['SELECT id FROM bronze.t JOIN shop.t USING (amount)', 'Write the join with ON'],
  ['SELECT o.amount FROM bronze.t JOIN shop.t o USING (id)', 'may be another column'],
])('it refuses %s', (query, why) => expect(silverQuery(query)).rejects.toThrow(why));

test('it refuses to change an included file, or to take a name that is none', async () => {
  const job = chain('bronze.t', [{ type: 'include', path: 'steps.json' }], 'silver.t');
  await expect(inJob(job, { 'steps.json': JSON.stringify(filter('amount > 0')) })).rejects.toThrow('included file');
  for (const name of ['', ' paid', '{paid}']) await expect(renamed({}, name)).rejects.toThrow('Type the name alone');
});
