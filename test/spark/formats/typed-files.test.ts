import { expect, it } from 'vitest';
import { IS_SPARK_3, python, scratchFolder } from '../../support/spark';
import { copy, readEach } from './jobs';
import { describeReading } from './reading';

// prettier-ignore
describeReading('Parquet files that differ', 'parquet', {
  'keep a column that only some have': {
    written: { 'day=1': "SELECT 1 id, 'a' old", 'day=2': "SELECT 2 id, 'b' new" },
    rows: [[1, 'a', null, 1], [2, null, 'b', 2]],
  },
  'get the type that holds them all': {
    written: { 'day=1': 'SELECT 1 a, array(named_struct("n", 1L)) b, 1.5 c', 'day=2': 'SELECT 12345678901 a, array(named_struct("n", 0.5D)) b, 10.25 c' },
    columns: 'a bigint, b array<struct<n:double>>, c decimal(4,2), day int',
    rows: [[1, [[1]], '1.50', 1], [12345678901, [[0.5]], '10.25', 2]],
    connect: true,
  },
  'are refused where none does': { written: { 'day=1': 'SELECT 7 zip', 'day=2': "SELECT '007' zip" }, error: /zip is INT in .*day=1.* and STRING in .*day=2/ },
  'keep a folder’s zeros from a pinned schema': { written: { 'zip=01067': 'SELECT 1 id' }, schema: 'zip string', options: { exactTypes: true }, rows: [['01067']] },
  'may be none, under a schema': { files: { _SUCCESS: '' }, schema: 'id INT', columns: 'id int', rows: [] },
});

// prettier-ignore
describeReading('Avro files that differ', 'avro', {
  'keep every column': {
    written: { 'day=1': "SELECT 1 id, 'a' old", 'day=é%3A2': "SELECT 2L id, 'b' new" },
    columns: 'id bigint, old string, day string, new string',
    rows: [[1, 'a', '1', null], [2, null, 'é:2', 'b']],
    connect: true,
  },
});

// Spark 3.5 needs a connector for XML that its test session does not load.
// prettier-ignore
if (!IS_SPARK_3) describeReading('XML', 'xml', {
  'a schema types values as in CSV': { text: '<all><row id="1"><n>12D</n></row></all>', options: { rowTag: 'row' }, schema: '_id INT, n DOUBLE', error: /column n of .*in\.xml.*'12D'/ },
  'a row tag that one file spells otherwise': {
    files: { 'a.xml': '<all><row><n>1</n></row></all>', 'b.xml': '<all><item><n>2</n></item></all>' },
    options: { rowTag: 'row' },
    schema: 'n INT',
    error: /b\.xml has no element named row/,
  },
  'a file without rows': { text: '<all><made>today</made></all>', options: { rowTag: 'row' }, schema: 'n INT', rows: [] },
  'a name that no element has': { text: '<all/>', options: { rowTag: 'row' }, schema: '`a b` INT', error: /'a b'.*name in XML/ },
});

it('reads nanosecond timestamps, and cuts their last digits only under a schema', async () => {
  const folder = scratchFolder();
  await python(
    `
    import pyarrow as pa, pyarrow.parquet as pq
    def write(name, nanos):
        at = pa.array([nanos], pa.timestamp("ns", "UTC"))
        pq.write_table(pa.table({"id": [7], "o": pa.StructArray.from_arrays([at], ["at"])}), f"{args}/{name}")
    write("whole.parquet", -1_000_000)
    write("fine.parquet", 1_000_000_001)`,
    { args: folder },
  );
  const fine = { format: 'parquet', path: 'fine.parquet' };
  const sources = [
    { ...fine, path: 'whole.parquet' },
    { ...fine, schema: 'o STRUCT<at: TIMESTAMP>' },
  ];
  const rows = (await readEach(folder, sources)).flat() as { o: { at: string } }[];
  expect(rows.map(({ o }) => Date.parse(o.at))).toEqual([-1, 1_000]);
  expect(rows[0]).toMatchObject({ id: 7 });
  const { error } = await copy(folder, fine, [{ format: 'json', path: 'out' }]);
  expect(error?.message).toMatch(/o\.at of fine\.parquet has nanoseconds.*BIGINT/);
});
