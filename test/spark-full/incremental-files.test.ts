import { cpSync, renameSync, rmSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { call } from '../../core/syntax/python';
import { editState, fullRefresh, loaded, scriptOf } from '../support/loads';
import { readRows, runJob, runScript, scratchFolder, writeFiles } from '../support/spark';
import { appending, destination, ids, job, lines, snapshot, written, type Node } from '../spark/run/jobs';

const landing = (fields: Node = {}): Node => ({
  id: 'in',
  type: 'source',
  format: 'csv',
  path: 'landing',
  incremental: { by: 'file' },
  ...fields,
});
const LOAD = job([landing(), appending('a')]);

it('loads each file once, whatever is done to its name and time, and reports one that has changed', async () => {
  const folder = scratchFolder({ 'landing/m [1].csv': 'id\n1\n', 'landing/n.csv.part': 'id\n2\n' });
  const at = (name: string) => path.join(folder, 'landing', name);
  const load = async (own = LOAD) => loaded(await runJob(folder, own));
  expect(await load()).toBe('succeeded, a 1');

  renameSync(at('n.csv.part'), at('a.csv'));
  utimesSync(at('a.csv'), 1, 1);
  utimesSync(at('m [1].csv'), 2, 2);
  expect(await load()).toBe('succeeded, a 1');
  renameSync(at('a.csv'), at('done.csv'));
  expect(await load()).toBe('skipped');

  writeFiles(folder, { 'landing/done.csv': 'id\n3\n', 'landing/z.csv': 'id\n4\n' });
  expect(await load()).toMatch(/^failed: done.csv in landing changed after being loaded/);
  const skipping = await runJob(
    folder,
    job([landing({ incremental: { by: 'file', if_changed: 'skip' } }), appending('a')]),
  );
  expect(skipping.warnings.map(({ message }) => message)).toEqual([expect.stringContaining('done.csv changed')]);
  expect([ids(folder, 'a'), skipping.marks.map(({ text }) => text)]).toEqual([[1, 2, 4], ['4 files']]);
});

it('moves nothing in a check, a preview or a failed run, and holds new files to the earlier columns', async () => {
  const folder = scratchFolder({ 'landing/day=1/1.csv': 'id,code,price,note\n1,A1,1.5,x\n' });
  const lake = (options = {}) => job([landing(), appending('a', { format: 'delta', options })]);
  expect(loaded(await runJob(folder, lake()))).toBe('succeeded, a 1');

  writeFiles(folder, { 'landing/day=2/2.csv': 'ID,code,price,extra\n2,1.10,,new\n' });
  const before = snapshot(path.join(folder, 'out'));
  const inspect = {
    nodes: ['in'],
    statement: (_: string, frame: string) => call('jg.preview_node', ['node', frame, '9']),
  };
  const preview = await runScript(scriptOf(lake(), { inspect, load: { purpose: 'preview' } }), { folder });
  expect(preview.events.find(({ type }) => type === 'result')).toMatchObject({
    value: { rows: [[2, '1.10', null, null, 2, 'new']] },
  });
  expect(loaded(await runJob(folder, lake({ mergeSchema: true }), { check: true }))).toBe('succeeded');
  expect(loaded(await runJob(folder, lake()))).toMatch(/^failed: .*lacks: extra.*mergeSchema/);
  expect(snapshot(path.join(folder, 'out'))).toEqual(before);

  expect(loaded(await runJob(folder, lake({ mergeSchema: true })))).toBe('succeeded, a 1');
  expect(await readRows('delta', path.join(folder, 'out/a'), { orderBy: ['id'] })).toEqual([
    { id: 1, code: 'A1', price: 1.5, note: 'x', day: 1, extra: null },
    { id: 2, code: '1.10', price: null, note: null, day: 2, extra: 'new' },
  ]);
});

it('waits for files that match, and gives later JSON the fields that it leaves out', async () => {
  const folder = scratchFolder({ 'landing/notes.txt': 'none yet' });
  const own = job([landing({ format: 'json', path: 'landing/*.json' }), appending('a', { format: 'parquet' })]);
  expect(loaded(await runJob(folder, own))).toBe('skipped');
  const first = { id: 1, place: { city: 'Natal', floor: 2, zip: 7 }, items: [{ price: 1.5 }] };
  writeFiles(folder, { 'landing/1.json': lines([first]) });
  expect(loaded(await runJob(folder, own))).toBe('succeeded, a 1');
  writeFiles(folder, { 'landing/2.json': lines([{ id: 2, place: { floor: null, zip: 8 }, items: [] }]) });
  expect(loaded(await runJob(folder, own))).toBe('succeeded, a 1');
  expect(await readRows('parquet', path.join(folder, 'out/a'), { orderBy: ['id'] })).toEqual([
    first,
    { id: 2, place: { city: null, floor: null, zip: 8 }, items: [] },
  ]);
});

it('lets a new destination catch up, keeps each place its own state, and follows a project that is moved', async () => {
  const folder = scratchFolder({ 'landing/1.csv': 'id\n1\n' });
  expect(loaded(await runJob(folder, LOAD))).toBe('succeeded, a 1');
  writeFiles(folder, { 'landing/2.csv': 'id\n2\n3\n' });
  expect(loaded(await runJob(folder, job([landing(), appending('a', { path: 'out/dev' })])))).toBe('succeeded, a 3');

  const both = job([landing(), appending('a'), appending('b')]);
  const moved = scratchFolder();
  cpSync(folder, moved, { recursive: true });
  expect(loaded(await runJob(moved, both))).toBe('succeeded, b 1, a 2, b 2');
  rmSync(path.join(moved, 'out/a'), { recursive: true });
  expect(loaded(await runJob(moved, both))).toBe('succeeded, a 3');
  expect([ids(moved, 'a'), ids(moved, 'b')]).toEqual([
    [1, 2, 3],
    [1, 2, 3],
  ]);
});

it('refuses rows with no state until that is set, and rebuilds only from all that was loaded', async () => {
  const folder = scratchFolder({ 'landing/1.csv': 'id\n1\n', 'out/a/part-0.json': lines([{ id: 1 }]) });
  expect(loaded(await runJob(folder, LOAD))).toMatch(/^failed: out\/a already has rows.*jobgraph state/);
  expect((await editState(folder, LOAD, { set: 'now' })).marks).toMatchObject([{ text: '1 file' }]);
  writeFiles(folder, { 'landing/2.csv': 'id\n2\n' });
  expect(loaded(await runJob(folder, LOAD))).toBe('succeeded, a 1');
  expect(loaded(await fullRefresh(folder, LOAD))).toBe('succeeded, a 2');
  expect(ids(folder, 'a')).toEqual([1, 2]);

  rmSync(path.join(folder, 'landing/1.csv'));
  expect(loaded(await fullRefresh(folder, LOAD))).toMatch(/^failed: landing no longer holds 1.csv/);
  expect((await editState(folder, LOAD, { clear: true })).marks).toMatchObject([{ text: null }]);
  const joined = job([
    { id: 'lookup', type: 'source', format: 'json', path: 'none.json', schema: 'id INT', if_missing: 'empty' },
    landing(),
    { id: 'known', type: 'join', input: 'in', with: 'lookup', on: ['id'] },
    appending('a'),
  ]);
  expect(loaded(await fullRefresh(folder, joined))).toMatch(/^failed: The source lookup has no rows/);
  expect(ids(folder, 'a')).toEqual([1, 2]);
});

it('lets a destination that is behind wait for a missing source, and find a file that has been renamed', async () => {
  const folder = scratchFolder({ 'landing/1.csv': 'id\n1\n' });
  const source = landing({ schema: 'id INT', if_missing: 'empty' });
  await runJob(folder, job([source, appending('a')]));
  const both = job([source, appending('a'), appending('b')]);
  renameSync(path.join(folder, 'landing'), path.join(folder, 'away'));
  expect(loaded(await runJob(folder, both))).toBe('skipped');
  renameSync(path.join(folder, 'away/1.csv'), path.join(folder, 'away/one.csv'));
  renameSync(path.join(folder, 'away'), path.join(folder, 'landing'));
  expect(loaded(await runJob(folder, both))).toBe('succeeded, b 1');
});

it('gives no destination the state of another at the same place', async () => {
  const folder = scratchFolder({ 'landing/1.csv': 'id\n1\n' });
  const second = appending('b', { path: 'out/a' });
  const twice = job([landing(), appending('a'), second]);
  expect(loaded(await runJob(folder, twice))).toBe('succeeded, a 1, b 1');
  writeFiles(folder, { 'landing/2.csv': 'id\n2\n' });
  expect(loaded(await runJob(folder, job([landing(), second])))).toMatch(/^failed: out\/a already has rows/);
  expect(loaded(await runJob(folder, twice))).toBe('succeeded, a 1, b 1');
});

it('keeps its place while the log of its batches is compacted', async () => {
  const folder = scratchFolder();
  const own = job([landing({ format: 'json', schema: 'id INT' }), appending('a')], { state: 'state' });
  const all = Array.from({ length: 10 }, (_, index) => index + 1);
  for (const id of all) {
    writeFiles(folder, { [`landing/${id}.json`]: lines([{ id }]) });
    expect(loaded(await runJob(folder, own))).toBe('succeeded, a 1');
  }
  const entries = Object.keys(snapshot(path.join(folder, 'state'))).filter((name) => name.endsWith('.begun'));
  expect([ids(folder, 'a'), entries.length]).toEqual([all, 3]);
});

it('loads and rebuilds an Iceberg table that is named, and a merge whose actions add up', async () => {
  const folder = scratchFolder({ 'landing/1.csv': 'id,n\n1,1\n' });
  const actions = ['WHEN MATCHED THEN UPDATE SET n = T.n + S.n', 'WHEN NOT MATCHED THEN INSERT *'];
  const own = job([
    landing(),
    appending('named', { format: 'iceberg', path: 'shop.orders' }),
    destination('sums', { format: 'delta', mode: 'merge', merge_keys: ['id'], merge_actions: actions }),
  ]);
  const tables = async () => [
    await readRows('iceberg', path.join(folder, 'warehouse/shop/orders'), { orderBy: ['n'] }),
    await readRows('delta', path.join(folder, 'out/sums'), { orderBy: ['id'] }),
  ];
  expect(loaded(await runJob(folder, own))).toBe('succeeded, named 1, sums 1');
  writeFiles(folder, { 'landing/2.csv': 'id,n\n1,2\n' });
  expect(loaded(await runJob(folder, own))).toBe('succeeded, named 1, sums 1');
  expect(await tables()).toMatchObject([[{ n: 1 }, { n: 2 }], [{ id: 1, n: 3 }]]);
  writeFiles(folder, { 'landing/2.csv': 'id,n\n2,5\n' });
  expect(loaded(await fullRefresh(folder, own))).toBe('succeeded, named 2, sums 2');
  expect(await tables()).toMatchObject(Array(2).fill([{ n: 1 }, { n: 5 }]));
});

it('names each row’s file in every format, with a schema and without', async () => {
  const folder = scratchFolder({ 'in.json': lines([{ id: 1 }]) });
  const formats = ['csv', 'json', 'xml', 'parquet', 'avro', 'excel', 'txt'];
  const options = (format: string) => (format === 'xml' ? { rowTag: 'row' } : {});
  const place = (format: string) => `a+b ${format}${format === 'excel' ? '.xlsx' : ''}`;
  const making = job([
    { id: 'in', type: 'source', format: 'json', path: 'in.json', schema: 'id STRING' },
    ...formats.map((format) => destination(format, { format, path: place(format), options: options(format) })),
  ]);
  expect((await runJob(folder, making)).error).toBeNull();
  const reads = formats.flatMap((format) => [
    { format, id: format },
    { format, id: `${format}_declared`, schema: format === 'txt' ? 'value STRING' : 'id STRING' },
  ]);
  const reading = reads.flatMap((own) => [
    { ...own, type: 'source', path: place(own.format), options: options(own.format), file_column: 'from' },
    destination(`${own.id}_out`, { input: own.id }),
  ]);
  expect((await runJob(folder, job(reading))).error).toBeNull();
  expect(reads.map(({ id }) => written(folder, `${id}_out`).map((row) => row.from))).toEqual(
    reads.map(({ format }) => [expect.stringContaining(path.join(folder, place(format)))]),
  );
});
