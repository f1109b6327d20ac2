/** Runs each job in Sparquet 0.12 and in Jobgraph, on the same Spark, and compares all that the two write. */
import { cpSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { importJob } from '../../core/sparquet/import';
import type { JsonObject } from '../../core/syntax/json';
import { withDefaults } from '../../runner/config/settings';
import { sparkPython } from '../../runner/setup/python-environment';
import { diskFiles } from '../../runner/system/disk-files';
import { sparquetFolder } from '../../scripts/python-tools';
import { writtenRows } from '../support/jobs';
import { python, readRows, runJob, scratchFolder, writeFiles } from '../support/spark';
import { exportedFrom } from '../support/sparquet';

const lines = (...rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

const folder = scratchFolder({
  'orders.csv':
    'id,code,name,day,qty\n1,007,old,2026-01-02,1\n1,007,new,2026-01-03,2\n2,010,pen,2025-12-31,3\n3,011,ink,2026-01-05,-4\n4,012,cap,2026-01-06,5\n,013,box,2026-01-07,6\n',
  'items.json': lines(
    { id: 1, name: 'one', name_r: 'kept', tags: ['a', 'b'] },
    { id: 3, name: 'three', tags: [] },
    { id: 9, name: 'nine' },
  ),
  'labels.json': lines({ id: 1, name: 'first' }, { id: 3, name: 'third' }, { id: 4, name: 'fourth' }),
  'more.json': lines({ id: 20, name: 'late' }),
  'steps/outer.json': [{ $include: 'inner/label.json' }],
  'steps/inner/label.json': { type: 'repartition', num_partitions: 1, columns: 'id' },
  'before/parts/id=77/part-0.json': lines({ name: 'stays' }),
});
const read = (name: string): JsonObject => ({ format: path.extname(name).slice(1), path: path.join(folder, name) });
const write = (name: string, format = 'json'): JsonObject => ({ format, path: `{out}/${name}` });

let packages: string;

beforeAll(async () => {
  packages = await sparquetFolder((await sparkPython(withDefaults(), {})).python);
  const table = `
    rows = "VALUES (1L, 'stored'), (3L, 'stored'), (8L, 'stored'), (NULL, 'stored') AS stored(id, name)"
    spark.sql(f"SELECT * FROM {rows}").coalesce(1).write.format("delta").save(args)`;
  await python(table, { args: path.join(folder, 'before/table') });
});

/** Each gets its own copy of `before/` to write to. Gives the rows on which the two agree, by output. */
async function agreedRows(spec: JsonObject, job: object, given: JsonObject = {}): Promise<Record<string, object[]>> {
  const [theirs, ours] = [scratchFolder(), scratchFolder()];
  for (const out of [theirs, ours]) cpSync(path.join(folder, 'before'), out, { recursive: true });
  writeFiles(folder, { 'spec.json': spec });
  const inSparquet = `
    sys.path.append(args["packages"])
    from sparquet import Sparquet
    from sparquet.core.context import SparkContextManager
    SparkContextManager._session = spark.newSession()  # Or it would set up the shared one.
    result = Sparquet().run(args["spec"], params=args["params"]).error
    sys.path.remove(args["packages"])`;
  const args = { packages, spec: path.join(folder, 'spec.json'), params: { ...given, out: theirs } };
  expect(await python(inSparquet, { args })).toBeNull();
  expect((await runJob(folder, job, { params: { ...given, out: ours } })).error).toBeNull();

  const rowsIn = async (out: string): Promise<Record<string, object[]>> => ({
    ...Object.fromEntries(readdirSync(out).map((name) => [name, name === 'table' ? [] : writtenRows(out, name)])),
    table: await readRows('delta', path.join(out, 'table'), { orderBy: ['id'] }),
  });
  const rows = await rowsIn(ours);
  expect(await rowsIn(theirs)).toEqual(rows);
  return rows;
}

test('Sparquet runs an exported job to the same rows', async () => {
  const job = {
    version: 1,
    name: 'orders',
    on_failure: 'warn',
    params: {
      out: { type: 'string' },
      since: { type: 'date' },
      dry: { type: 'boolean' },
      sample: { type: 'integer' },
      tag: { type: 'string', default: "it's" },
    },
    nodes: [
      {
        id: 'orders',
        type: 'source',
        ...read('orders.csv'),
        schema: 'id BIGINT, code STRING, name STRING, day DATE, qty INT',
      },
      { id: 'recent', type: 'filter', input: 'orders', condition: 'day >= {since} AND NOT {dry}' },
      { id: 'none', type: 'filter', input: 'recent', condition: 'false', skip_if_false: '{sample}' },
      { id: 'latest', type: 'keep_latest', input: 'none', keys: ['id'], order_by: ['day'] },
      { id: 'items', type: 'source', ...read('items.json') },
      { id: 'tags', type: 'explode', input: 'items', column: 'tags', as: 'tag' },
      { id: 'few', type: 'select', input: 'tags', columns: ['id', 'name', 'tag', "{tag} || '{!tag2}' AS mark"] },
      { id: 'join', type: 'join', input: 'latest', with: 'few', on: 'l.id=r.id', how: 'left', right_suffix: '_r' },
      { id: 'more', type: 'source', ...read('more.json') },
      { id: 'all', type: 'concat', input: 'join', with: ['more'], allow_missing_columns: true },
      { id: 'positive', type: 'rule', input: 'all', rule: 'range', column: 'qty', min: 0 },
      { id: 'marked', type: 'rule', input: 'positive', rule: 'missing_count', column: 'code', must_be: '= 0' },
      { id: 'enough', type: 'rule', input: 'marked', rule: 'row_count', must_be: '> 2' },
      { id: 'bad', type: 'quarantine_invalid', ...write('bad'), annotate: 'why', columns: ['id', 'why'] },
      { id: 'whole', type: 'destination', input: 'enough', ...write('whole') },
      { id: 'sorted', type: 'sort', input: 'enough', columns: ['id'], ascending: false },
      { id: 'top', type: 'limit', input: 'sorted', count: 2 },
      {
        id: 'parts',
        type: 'destination',
        input: 'top',
        ...write('parts'),
        columns: ['id', 'name'],
        partition_by: ['id'],
      },
      { id: 'once', type: 'drop_duplicates', input: 'enough', columns: ['id'] },
      {
        id: 'table',
        type: 'destination',
        input: 'once',
        ...write('table', 'delta'),
        mode: 'merge',
        merge_keys: ['id'],
        columns: ['id', 'name'],
        delete_when: 'qty < 0',
        delete_missing: true,
      },
    ],
  };
  const { spec } = await exportedFrom(folder, job);
  const rows = await agreedRows(spec, job, { since: '2026-01-01', dry: false, sample: 0 });
  expect(rows.whole).toHaveLength(6);
  expect(rows.whole).toContainEqual({
    id: 1,
    code: '007',
    name: 'new',
    day: '2026-01-03',
    qty: 2,
    id_r: 1,
    name_r: 'one',
    tag: 'b',
    mark: "it's{tag2}",
  });
  expect(rows.bad).toHaveLength(2);
  expect(rows.parts).toEqual([{ name: 'cap' }, { name: 'late' }, { name: 'stays' }]);
  expect(rows.table).toEqual([
    { id: null, name: 'box' },
    { id: 1, name: 'new' },
    { id: 4, name: 'cap' },
    { id: 20, name: 'late' },
  ]);
});

test('a job imported from 0.12 gives the rows that it gives there', async () => {
  const spec = {
    name: 'items',
    input: read('items.json'),
    transformations: [
      { type: 'drop', columns: ['ingestion_ts', 'tags'] },
      { type: 'collect', column: 'id', as: 'ids', max_values: 20_000 },
      {
        type: 'join',
        input: read('labels.json'),
        with_transformations: [{ type: 'filter', condition: 'id IN ({{ids}})' }],
        on: 'id',
        how: 'left_outer',
      },
      { type: 'join', input: read('labels.json'), on: 'l.id + 1 = r.id', how: 'left' },
      { $include: 'steps/outer.json' },
      { type: 'debug', actions: ['pushdown', 'printSchema'] },
      { type: 'union', input: read('more.json'), allow_missing_columns: true },
    ],
    outputs: [
      write('whole'),
      {
        ...write('table', 'delta'),
        mode: 'merge',
        options: {
          on: 'S.id = T.id AND T.id < 100',
          actions: [
            "WHEN MATCHED AND S.name = 'three' THEN DELETE",
            'WHEN MATCHED THEN UPDATE SET name = S.name_r2',
            'WHEN NOT MATCHED THEN INSERT *',
            "WHEN NOT MATCHED BY SOURCE AND T.id = 8 THEN UPDATE SET name = 'gone'",
          ],
        },
      },
    ],
  };
  const { job } = await importJob(JSON.stringify(spec), diskFiles(folder));
  const rows = await agreedRows(spec, job);
  expect(rows.whole).toContainEqual({ id: 3, name: 'three', name_r2: 'third', id_r: 4, name_r3: 'fourth' });
  expect(rows.table).toEqual([
    { id: null, name: 'stored' },
    { id: 1, name: 'first' },
    { id: 8, name: 'gone' },
    { id: 9, name: 'nine' },
    { id: 20, name: 'late' },
  ]);
});
