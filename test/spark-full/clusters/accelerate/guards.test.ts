/** What a run promises beyond its rows, where Comet reads the source. */
import { existsSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { destination, job, type Node } from '../../../spark/run/jobs';
import { ACCELERATED, nativeOperators } from '../../../support/accelerated-spark';
import { writtenRows } from '../../../support/jobs';
import { python, readRows, runJob, scratchFolder } from '../../../support/spark';

const data = scratchFolder({
  'own.py': `def first_day(spark, path):
    return spark.createDataFrame(spark.read.parquet(path).selectExpr("string(day) AS day").collect())`,
});

const parquet = (name: string, fields: Node = {}): Node => ({
  id: 'in',
  type: 'source',
  format: 'parquet',
  path: `${data}/${name}`,
  ...fields,
});

async function run(nodes: Node[], top: Node = {}) {
  const folder = scratchFolder();
  await nativeOperators();
  const result = await runJob(folder, job([...nodes, destination('main')], top), { ...ACCELERATED, force: true });
  return { ...result, folder, rows: writtenRows(folder, 'out/main'), operators: await nativeOperators() };
}

beforeAll(() =>
  python(
    `
    rows = spark.range(20_000, numPartitions=2).selectExpr(
        "id", "IF(id % 1000 = 0, NULL, id % 7) AS kind", "IF(id = 15000, '007', string(id)) AS code",
        "IF(id = 15000, 'ten', '31.01.2026') AS text", "id * 200000 AS large", "DATE '0001-01-01' AS day")
    rows.write.parquet(f"{args}/rows")
    rows.limit(0).write.parquet(f"{args}/none")
    for kind in ("datetime", "int96"):
        spark.conf.set(f"spark.sql.parquet.{kind}RebaseModeInWrite", "LEGACY")
    rows.select("day").limit(1).write.parquet(f"{args}/julian")
    for kind in ("datetime", "int96"):
        spark.conf.unset(f"spark.sql.parquet.{kind}RebaseModeInWrite")
    spark.sql(f"CREATE TABLE julian USING parquet LOCATION '{args}/julian'")

    few = rows.select("id", "kind").filter("id < 6")
    few.write.format("delta").option("delta.enableDeletionVectors", "true").save(f"{args}/delta")
    spark.sql(f"DELETE FROM delta.\`{args}/delta\` WHERE id IN (1, 4)")
    for key, value in {"": "org.apache.iceberg.spark.SparkCatalog", ".type": "hadoop", ".warehouse": args}.items():
        spark.conf.set(f"spark.sql.catalog.deletions{key}", value)
    few.writeTo("deletions.iceberg").tableProperty("write.delete.mode", "merge-on-read").create()
    spark.sql("DELETE FROM deletions.iceberg WHERE id IN (1, 4)")
    `,
    { ...ACCELERATED, args: data },
  ),
);

test('rules that are measured during a write count every row, and a row knows its file', async () => {
  const { rules, written, rows, operators, error } = await run(
    [
      parquet('rows', { file_column: 'file' }),
      { id: 'some', type: 'filter', condition: 'id >= 1000' },
      { id: 'kinds', type: 'rule', rule: 'not_null', columns: ['kind'] },
    ],
    { on_failure: 'warn' },
  );
  expect(rules, error?.message).toMatchObject([{ failedCount: 19 }]);
  expect(written).toMatchObject([{ rows: 19_000 }]);
  expect(new Set(rows?.map(({ file }) => String(file).split('-').slice(0, -6).join('-')))).toEqual(
    new Set([`${data}/rows/part-00000`, `${data}/rows/part-00001`]),
  );
  expect(operators).toContain('CometNativeScan');
});

test('an empty Parquet lookup erases nothing, and a source’s rows are counted', async () => {
  const folder = scratchFolder();
  const joining = (lookup: string) =>
    job([
      parquet('rows'),
      parquet(lookup, { id: 'lookup' }),
      { id: 'both', type: 'join', with: 'lookup', on: 'l.id = r.id', how: 'semi' },
      destination('main'),
    ]);
  expect(await runJob(folder, joining('rows'), ACCELERATED)).toMatchObject({ read: [{ node: 'in', rows: 20_000 }] });
  expect((await runJob(folder, joining('none'), ACCELERATED)).error?.message).toContain('lookup has no rows');
  expect(writtenRows(folder, 'out/main')).toHaveLength(20_000);
});

test.each<[string, Node, string]>([
  ['an overflow', { type: 'with_column', column: 'x', expression: 'large * 4000000000' }, 'expression'],
  ['a division by zero', { type: 'filter', condition: 'id / kind > 1' }, 'condition'],
  ['a cast', { type: 'cast', columns: { large: 'int' } }, 'columns'],
  ['an unreadable date', { type: 'with_column', column: 'x', expression: "to_date(text, 'dd.MM.yyyy')" }, 'expression'],
  ['a total that overflows', { type: 'group_by', agg: ['sum(large * 2000000000) AS x'] }, 'agg'],
  ['a code that is compared with a number', { type: 'filter', condition: 'code = id' }, 'condition'],
])('%s fails the run at its own field, and nothing is written', async (_, node, field) => {
  const after = { id: 'after', type: 'with_column', column: 'one', expression: '1' };
  const { error, folder, operators } = await run([parquet('rows'), { id: 'bad', ...node }, after]);
  expect([error?.location?.node, error?.location?.path[0]], error?.message).toEqual(['bad', field]);
  expect(error?.message).not.toMatch(/line \d{3}|org\.apache|Comet/);
  expect(existsSync(`${folder}/out/main`)).toBe(false);
  expect(operators).toContain('CometNativeScan');
});

test('a filter that protects a later division still does, and the run tells each thing once', async () => {
  const { rows, log, error, read, debug } = await run([
    parquet('rows'),
    { id: 'shown', type: 'debug', actions: ['columns'] },
    { id: 'divisible', type: 'filter', condition: 'kind <> 0' },
    { id: 'small', type: 'filter', condition: 'id / kind < 2' },
    { id: 'ids', type: 'select', columns: ['id'] },
  ]);
  expect(rows, error?.message).toEqual([1, 2, 3, 4, 5, 6].map((id) => ({ id })));
  expect(log).toContain('Spark runs the job again');
  expect([read.length, debug.length]).toEqual([1, 1]);
});

test('a batch whose commit to Delta fails in Comet is appended once', async () => {
  const folder = scratchFolder();
  const load = job([
    parquet('rows', { incremental: { by: 'file' } }),
    { id: 'small', type: 'filter', condition: 'kind <> 0 AND id / kind < 2' },
    { id: 'table', type: 'destination', format: 'delta', path: './table', mode: 'append' },
  ]);
  const [first, second] = [await runJob(folder, load, ACCELERATED), await runJob(folder, load, ACCELERATED)];
  expect([first.status, second.status], first.error?.message).toEqual(['succeeded', 'skipped']);
  expect(first.log).toContain('Spark runs the job again');
  expect(await readRows('delta', `${folder}/table`, ACCELERATED)).toHaveLength(6);
});

test.each<[string, Node[]]>([
  ['a source', [parquet('julian')]],
  ['a table of the catalog', [parquet('', { format: 'view', path: 'julian' })]],
  ['a query', [parquet('rows'), { id: 'query', type: 'sql', query: 'SELECT day FROM julian' }]],
  [
    'a subquery',
    [
      parquet('rows'),
      { id: 'same', type: 'filter', condition: 'id = 0 AND day IN (SELECT day FROM julian)' },
      { id: 'days', type: 'select', columns: ['day'] },
    ],
  ],
])('a date in the calendar of Spark 2 keeps its day in %s', async (_, nodes) => {
  const { rows, log, error } = await run(nodes);
  expect(rows, error?.message).toEqual([{ day: '0001-01-01' }]);
  expect(log).toMatch(/without the accelerator, since \S+julian\S+ may be in the calendar of Spark 2/);
});

test('and in a function that reads the file itself, after which Comet reads again', async () => {
  const own = {
    id: 'own',
    type: 'python',
    file: `${data}/own.py`,
    function: 'first_day',
    args: { path: `${data}/julian` },
  };
  const { rows, error } = await run([own]);
  expect(rows, error?.message).toEqual([{ day: '0001-01-01' }]);
  const next = await run([parquet('rows'), { id: 'days', type: 'group_by', agg: ['max(day) AS day'] }]);
  expect(next.rows).toEqual([{ day: '0001-01-01' }]);
  expect(next.operators).toContain('CometNativeScan');
});

test.each([
  ['delta', `${data}/delta`],
  ['iceberg', 'deletions.iceberg'],
])('rows that %s has only marked as deleted stay out of a join', async (format, path) => {
  const { rows, error } = await run([
    parquet('rows'),
    { id: 'table', type: 'source', format, path },
    { id: 'both', type: 'join', with: 'table', on: ['id'], how: 'semi' },
    { id: 'ids', type: 'select', columns: ['id'] },
  ]);
  expect(rows, error?.message).toEqual([0, 2, 3, 5].map((id) => ({ id })));
});
