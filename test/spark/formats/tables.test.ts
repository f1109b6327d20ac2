import { expect, it } from 'vitest';
import { describeInMatrix, python, scratchFolder } from '../../support/spark';
import { copy, jsonLines, readEach, succeeds } from './jobs';

const [NO_KEY, ONE, TWO] = [
  { day: 1, name: 'no key' },
  { id: 1, day: 1, name: 'one' },
  { id: 2, day: 2, name: 'two' },
];
const CHANGES = [
  { day: 2, name: 'still no key' },
  { id: 2, day: 2, name: 'second' },
  { id: 3, day: 2, name: 'three' },
];
const FILES = { 'old.json': jsonLines(NO_KEY, ONE, TWO), 'new.json': jsonLines(...CHANGES) };
const OLD = { format: 'json', path: 'old.json' };
const NEW = { format: 'json', path: 'new.json' };
const MERGE = { mode: 'merge', merge_keys: ['id'] };

const iceberg = (path: string, values = {}) => ({ format: 'iceberg', path, ...values });

describeInMatrix('Iceberg', (on) => {
  it('writes Iceberg tables in every mode, and reads them as they are and as they were', async () => {
    const folder = scratchFolder(FILES);
    const tables = [
      { path: 'sales.merged', first: MERGE, then: MERGE },
      { path: 'lake/some rows', first: {}, then: { replace_where: 'day = 2' } },
      { path: 'lake/by_day', first: { partition_by: ['day'] }, then: { partition_by: ['day'] } },
      { path: 'lake/added', first: {}, then: { mode: 'append', columns: ['name', 'id'] } },
      { path: 'lake/replaced', first: {}, then: {} },
      { path: 'lake/reshaped', first: {}, then: { columns: ['id'] } },
    ].slice(0, on === 'classic' ? undefined : 2);
    const write = (source: object, step: 'first' | 'then') => {
      const destinations = tables.map((table) => iceberg(table.path, table[step]));
      return succeeds(copy(folder, source, destinations, { on }));
    };
    await write(OLD, 'first');
    const between = new Date().toISOString();
    const { events } = await write(NEW, 'then');
    expect(events.find(({ type }) => type === 'written')).toMatchObject({ rows: 3, inserted: 1, updated: 2 });

    const earlier = iceberg('sales.merged', { options: { timestampAsOf: between } });
    const expected = [
      [NO_KEY, ONE, TWO],
      [ONE, ...CHANGES],
      [NO_KEY, ONE, ...CHANGES],
      [NO_KEY, ONE, ...CHANGES],
      [NO_KEY, ONE, TWO, ...CHANGES.map(({ id, name }) => ({ id, name }))],
      CHANGES,
      [{}, { id: 2 }, { id: 3 }],
    ];
    const read = await readEach(folder, [earlier, ...tables.map(({ path }) => iceberg(path))], { on });
    read.forEach((rows, index) => {
      expect(rows).toHaveLength(expected[index]!.length);
      expect(rows).toEqual(expect.arrayContaining(expected[index]!));
    });
    expect(
      await python('result = [key for key, _ in spark.sql("SET").collect() if "iceberg_" in key]', { on }),
    ).toEqual([]);
  });
});

it('refuses what would damage an Iceberg table, or a folder of other files', async () => {
  const folder = scratchFolder({ ...FILES, 'twice.json': jsonLines(ONE, ONE), 'mine/notes.txt': 'keep' });
  await succeeds(copy(folder, OLD, [iceberg('table')]));
  const refusal = async (source: object, destination: object) =>
    (await copy(folder, source, [destination])).error?.message;
  expect(await refusal({ ...OLD, path: 'twice.json' }, iceberg('table', MERGE))).toMatch(/same key, id = 1/);
  expect(await refusal(NEW, iceberg('table', { partition_by: ['day'] }))).toMatch(/partitioned by nothing/);
  expect(await refusal(NEW, iceberg('mine'))).toMatch(/holds other data \(notes\.txt\)/);
  expect(await readEach(folder, [iceberg('table')])).toEqual([[NO_KEY, ONE, TWO]]);
});

it('reads a Delta table by name or location, as it is and as it was', async () => {
  const folder = scratchFolder();
  const between = await python<string>(
    `
    spark.range(1, 2).write.format("delta").option("path", args).saveAsTable("default.travelled")
    result = spark.sql("SELECT CAST(now() AS STRING)").first()[0]
    spark.range(2, 3).write.format("delta").mode("overwrite").save(args)`,
    { args: `${folder}/table` },
  );
  const sources = [
    { path: 'table' },
    { path: 'table', options: { timestampAsOf: between } },
    { path: 'default.travelled', options: { versionAsOf: 0 } },
  ].map((source) => ({ format: 'delta', ...source }));
  expect(await readEach(folder, sources)).toEqual([[{ id: 2 }], [{ id: 1 }], [{ id: 1 }]]);
});

it('keeps to the version of a table that it first saw, however old', async () => {
  const rows = await python(
    `
    import glob, os
    from jobgraph_runtime.stores.iceberg import iceberg_table
    from jobgraph_runtime.engine.options import Options
    from jobgraph_runtime import read_delta, read_iceberg

    run = new_run(args)
    table = spark.range(1).writeTo(iceberg_table(run, "in", "iceberg", Options())).using("iceberg")
    table.create()
    spark.range(1).write.format("delta").save(f"{args}/delta")
    for commit in glob.glob(f"{args}/delta/_delta_log/*.json"):
        os.utime(commit, (1e9, 1e9))
    frames = [read_iceberg(run.node("in"), "iceberg"), read_delta(run.node("in"), "delta")]
    table.append()
    spark.range(1).write.format("delta").mode("append").save(f"{args}/delta")
    result = [len(frame.collect()) for frame in frames]
    run.cleanup.run_all()`,
    { args: scratchFolder() },
  );
  expect(rows).toEqual([1, 1]);
});
