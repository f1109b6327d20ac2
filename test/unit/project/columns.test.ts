import { describe, expect, test } from 'vitest';
import { columnLineage } from '../../../core/project/column-lineage';
import { findColumn } from '../../../core/project/find-column';
import { projectGraph } from '../../../core/project/project-graph';
import { MAX_INDEXED_FILES } from '../../../core/project/project-index';
import { columnDefinitions, columnUses, tableDefinitions } from '../../../core/project/refactor/navigation';
import type { JsonObject } from '../../../core/syntax/json';
import { chain, pipelineOf, Project, published } from '../../support/projects';

const DECLARED = { format: 'csv', path: 'in.csv', schema: 'id INT, day DATE, amount DOUBLE' };
const GUESSED = { format: 'csv', path: 'data.csv' };
const DATA = { 'data.csv': 'id,day,amount\n1,2026-01-01,2.5\n' };
const DROP = { type: 'drop', columns: ['amount'] };
const filter = (condition: string): JsonObject => ({ type: 'filter', condition });

/** How lint judges a reader of `amount`, which no writer gives. */
async function verdict(writers: JsonObject[], reader: JsonObject, top?: JsonObject): Promise<string> {
  const files = writers.map((to, at) => [`jobs/writer${at}.job.json`, chain(DECLARED, [DROP], to, top)]);
  const project = await Project.of({
    ...Object.fromEntries(files),
    'reader.job.json': chain(reader, [filter('AMOUNT > ID')], 'elsewhere', top),
  });
  const problems = (await project.problems()).filter((problem) => problem.startsWith('reader'));
  return problems.join().replace(/^reader (\w+) unknown-column AMOUNT$/, '$1') || 'silent';
}

describe('a column that no writer gives', () => {
  const [W, R] = [{ path: '../lake/t' }, { path: 'lake/t' }];
  const as = (format: string, writer: JsonObject = {}, reader: JsonObject = {}): [JsonObject[], JsonObject] => [
    [{ ...W, format, ...writer }],
    { ...R, format, ...reader },
  ];
  const MERGE = { mode: 'merge', merge_keys: ['id'] };
  const SERVER = { path: 'public.t', mode: 'append', options: { host: 'db', database: 'shop' } };
  test.each<[string, string, JsonObject[], JsonObject]>([
    ['error', 'in a Delta folder, however its path is spelled', [W], { path: './lake//t/' }],
    ['error', 'under a name in another letter case', [{ path: 'Sales.T' }], { format: 'view', path: 'sales.t' }],
    ['error', 'after an append', ...as('delta', { mode: 'append' })],
    ['error', 'with two writers', [W, { ...W, mode: 'append' }], R],
    ['error', 'in partitioned Parquet', ...as('parquet', { partition_by: ['day'] })],
    ['error', 'in CSV', ...as('csv', { options: { sep: ';' } })],
    ['error', 'in JSON', ...as('json')],
    [
      'warning',
      'after an append with mergeSchema',
      ...as('delta', { mode: 'append', options: { MERGESCHEMA: 'true' } }),
    ],
    ['warning', 'after a merge outside a warehouse', ...as('delta', MERGE)],
    ['warning', 'after an append to a bucket', [{ path: 's3a://b/t', mode: 'append' }], { path: 's3a://b/t' }],
    ['warning', 'after an append to JSON', ...as('json', { mode: 'append' })],
    ['silent', 'in a folder of another letter case', [W], { path: 'lake/T' }],
    [
      'silent',
      'in a database',
      [{ format: 'postgresql', ...SERVER }],
      { format: 'postgresql', ...SERVER, mode: undefined },
    ],
    ['silent', 'in an earlier version', ...as('delta', {}, { options: { versionAsOf: 1 } })],
    ['silent', 'in CSV with no header', ...as('csv', { options: { header: false } })],
    ['silent', 'in CSV with a separator that is not found', ...as('csv', { options: { sep: '#' } })],
    ['silent', 'in XML', ...as('xml', {}, { options: { rowTag: 'ROW' } })],
    ['silent', 'in another format', [W], { ...R, format: 'parquet' }],
    ['silent', 'in one partition', ...as('parquet', { partition_by: ['day'] }, { path: 'lake/t/day=1' })],
    ['silent', 'above a partition that is written by its path', ...as('parquet', { path: '../lake/t/amount=1' })],
    ['silent', 'where a parameter could lead another writer', [W, { path: '../lake/{run_id}' }], R],
  ])('is %s %s', async (expected, _, writers, reader) => expect(await verdict(writers, reader)).toBe(expected));

  test.each([
    ['error', '{root}/t', {}],
    ['error', 's3a://{root}/t', { default: 'dev' }],
    ['silent', '/lake/{root}', { default: 't' }],
  ])('is %s at %s', async (expected, path, root) =>
    expect(await verdict([{ path }], { path }, { params: { root } })).toBe(expected),
  );
});

test('a table has the columns of all its writers, and those that its mode and its source add', async () => {
  const extra = { type: 'with_column', column: 'extra', expression: '1' };
  const history = { path: 'h', mode: 'history', merge_keys: ['id'], sequence_by: 'day' };
  const project = await Project.of({
    'a.job.json': chain({ ...DECLARED, file_column: 'file' }, [], 't'),
    'b.job.json': chain(DECLARED, [extra], { path: 't', mode: 'append', options: { mergeSchema: true } }),
    'c.job.json': chain('t', [filter("extra > 0 AND file > ''")], history),
    'd.job.json': chain('h', [filter('is_current AND valid_to IS NULL AND valid_from < day')], 'out'),
  });
  expect(await project.problems()).toEqual([]);
  expect(projectGraph(project.index).tables.find(({ name }) => name === 'out')).toMatchObject({ complete: true });
});

test('a job that feeds what it reads is silent, and its other readers are not', async () => {
  const project = await Project.of({
    'loop.job.json': chain('t', [{ type: 'select', columns: ['id', 'old + 1 AS new'] }], 't'),
    'reader.job.json': chain('t', [filter('new > typo')], 'out'),
  });
  expect(await project.problems()).toEqual(['loop warning breaks-reader "t"', 'reader error unknown-column typo']);
});

describe('in a pipeline', () => {
  const NOTEBOOK = { id: 'score', layer: 'gold', type: 'notebook', notebook: 'n.ipynb', version: 1, table: 'scores' };
  const open = async (bronze: JsonObject[]): Promise<Project> =>
    Project.of({
      ...DATA,
      'n.versions/v1.ipynb': await published('spark.table("silver.orders")'),
      'bronze.job.json': chain(GUESSED, bronze, { path: 'bronze.orders', mode: 'append' }),
      'gold.job.json': chain(
        'silver.orders',
        [{ type: 'group_by', by: ['day'], agg: ['sum(amount) AS total'] }],
        'gold.days',
      ),
      'p.pipeline.json': pipelineOf(
        'bronze.job.json',
        ['silver.orders', 'SELECT * FROM bronze.orders WHERE id > 0'],
        'gold.job.json',
        NOTEBOOK,
        ['gold.top', 'SELECT anything FROM scores'],
      ),
    });

  test('a rename in Bronze is an error in Gold, and Bronze says what it breaks', async () => {
    const project = await open([]);
    expect(await project.problems()).toEqual([]);
    await project.write({
      'bronze.job.json': (await open([{ type: 'rename', mappings: { amount: 'paid' } }])).text('bronze.job.json'),
    });
    expect(await project.problems()).toEqual([
      'bronze warning breaks-reader amount',
      'gold error unknown-column amount',
      'p error broken-job "gold.job.json"',
    ]);
  });

  test('a column that a file may yet bring is a warning, and a half-typed writer breaks nothing', async () => {
    const project = await open([]);
    await project.write({ 'gold.job.json': project.text('gold.job.json').replace('sum(amount)', 'sum(tax)') });
    expect(await project.problems()).toEqual(['gold warning unknown-column tax']);
    await project.write({
      'bronze.job.json': project.text('bronze.job.json').replace('"version": 1,', '"version": 1'),
    });
    expect((await project.problems()).filter((problem) => problem.startsWith('gold'))).toEqual([]);
  });

  test('another warehouse’s tables, and those that a notebook alters, are not confused with these', async () => {
    const project = await open([DROP]);
    await project.write({
      'n.versions/v1.ipynb': await published('spark.sql("ALTER TABLE silver.orders ADD COLUMN amount INT")'),
      'p.pipeline.json': project.text('p.pipeline.json'),
      'other/p.pipeline.json': pipelineOf(['silver.x', 'SELECT amount FROM bronze.orders']),
    });
    expect(await project.problems()).toEqual([]);
  });

  test('completion and hover know the columns, and where the trail ends', async () => {
    const project = await open([{ type: 'cast', columns: { amount: 'decimal(9,2)' } }]);
    const hover = async (file: string, passage: string): Promise<string | undefined> => {
      const { service, offset } = await project.caret(file, passage);
      return service.hover(offset)?.markdown.replaceAll('\\', '');
    };
    const { service, offset } = await project.caret('gold.job.json', 'sum(▮amount');
    expect((await service.completions(offset)).slice(0, 3).map(({ label }) => label)).toEqual(['id', 'day', 'amount']);
    expect(await hover('gold.job.json', 'sum(am▮ount')).toMatch(
      /amount: decimal\(9,2\)[^]*silver.orders.*"silver_orders"/,
    );
    expect(await hover('p.pipeline.json', 'FROM bronze.▮orders')).toMatch(
      /"out" of bronze.job.json[^]*amount +decimal/,
    );
    expect(await hover('p.pipeline.json', 'FROM sco▮res')).toContain(
      'ends at step "score" of p.pipeline.json: a notebook',
    );
  });

  test('definitions and references cross files', async () => {
    const project = await open([{ type: 'with_column', column: 'amount', expression: 'amount * 2' }]);
    const { service, offset, caret } = await project.caret('gold.job.json', 'sum(am▮ount');
    const { table, column = '' } = service.writtenAt(offset)!;
    const shown = (places: Parameters<Project['shown']>[0][]): string[] => places.map((place) => project.shown(place));
    expect(shown(columnDefinitions(project.index, { table, column }))).toEqual(['bronze "amount"']);
    expect(shown(tableDefinitions(project.index, table))).toEqual(['p "orders"']);
    expect(shown(columnUses(project.index, caret)!).sort()).toEqual(['bronze amount', 'bronze amount', 'gold amount']);
  });

  test('lineage follows a column under every name, and says where it ends', async () => {
    const { index } = await open([{ type: 'with_column', column: 'amount', expression: 'amount * id' }]);
    const { upstream, downstream, tables, trailEnds } = columnLineage(
      index,
      findColumn(index, { table: 'Silver.Orders', column: 'AMOUNT' }),
    );
    const shown = (refs: typeof upstream): string[] => refs.map(({ node, column }) => `${node}.${column}`);
    expect(shown(upstream)).toEqual(['silver_orders.amount', 'out.amount', 's1.amount', 'in.amount', 'in.id']);
    expect(shown(downstream)).toEqual(['in.amount', 's1.total', 'out.total']);
    expect(tables.map(({ table, column }) => `${index.links.tables.get(table)?.place.name} ${column}`)).toEqual([
      'silver.orders amount',
      'bronze.orders amount',
      'data.csv amount',
      'data.csv id',
      'gold.days total',
    ]);
    expect(trailEnds).toEqual([expect.stringContaining('step "score"')]);
    expect(() => findColumn(index, { table: 'orders', column: 'id' })).toThrow(
      /may be bronze.orders .* or silver.orders/,
    );
    expect(() => findColumn(index, { table: 'days', column: 'totl' })).toThrow('Did you mean "total"?');
  });
});

test('Python hides the columns unless it declares them', async () => {
  const open = (schema?: string): Promise<Project> =>
    Project.of({
      'f.py': 'def f(df):\n    return df\n',
      'a.job.json': chain(DECLARED, [{ type: 'python', file: 'f.py', function: 'f', schema }], 't'),
      'b.job.json': chain('t', [filter('score > 0')], 'out'),
    });
  const hidden = await open();
  expect(await hidden.problems()).toEqual([]);
  expect(projectGraph(hidden.index).tables.at(-1)?.trailEnd).toContain('node "s1" of a.job.json: Python hides');
  expect(await (await open('id INT')).problems()).toContain('b error unknown-column score');
});

test('a job’s query knows a view and a folder that another job writes, and its own inputs are no tables', async () => {
  const query = 'SELECT v.amount, f.amount FROM own JOIN recent v USING (id) JOIN delta.`/lake/t` f USING (id)';
  const project = await Project.of({
    'a.job.json': chain(DECLARED, [DROP], { format: 'view', path: 'recent' }),
    'b.job.json': chain(DECLARED, [DROP], '/lake/t'),
    'c.job.json': chain(DECLARED, [{ type: 'sql', query, view_name: 'own' }], 'out'),
  });
  expect((await project.problems()).filter((problem) => problem === 'c error unknown-column amount')).toHaveLength(2);
  expect(projectGraph(project.index).tables.map(({ name }) => name)).toEqual(['recent', 'in.csv', '/lake/t', 'out']);
});

test('a declared schema is held against the table’s writers', async () => {
  const project = await Project.of({
    'a.job.json': chain(DECLARED, [DROP], 't'),
    'b.job.json': chain({ path: 't', schema: 'ID INT, amount DOUBLE' }, [], 'out'),
  });
  expect(await project.problems()).toEqual(['a warning breaks-reader amount', 'b error schema-mismatch amount']);
});

test('the graph shows no secret of a path or a server', async () => {
  const server = { format: 'postgresql', path: 't', options: { url: 'jdbc:postgresql://db/x?password=hunter2' } };
  const { index } = await Project.of({ 'a.job.json': chain(server, [], 's3a://key:hunter2@bucket/t?sig=hunter2') });
  expect(projectGraph(index).tables.map(({ name }) => name)).toEqual(['s3a://bucket/t', 't']);
  expect(JSON.stringify(projectGraph(index))).not.toContain('hunter2');
});

test('past its limit the index says so, and is sure of no missing column', async () => {
  const project = await Project.of({
    'a.job.json': chain(DECLARED, [DROP], 't'),
    'b.job.json': chain('t', [filter('amount > id')], 'out'),
  });
  for (let at = 0; at < MAX_INDEXED_FILES; at++) project.index.set(`/more/${at}.job.json`, { units: [], jobSteps: [] });
  expect(project.index.settled().partialNotice).toContain('leaves out 2 files');
  expect(await project.problems()).toContain('b warning unknown-column amount');
  await expect(project.rename('b.job.json', '> i▮d', 'key')).rejects.toThrow('indexed in part');
});
