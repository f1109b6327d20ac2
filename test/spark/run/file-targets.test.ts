import { readdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeOnEngines, readRows, runJob, scratchFolder, writeFiles } from '../../support/spark';
import { destination, ending, ids, job, lines, partTexts, snapshot, source, written, type Node } from './jobs';

const INPUT = {
  'in.json': lines([
    { id: 1, day: 'b', note: ' a "b" ' },
    { id: 2, day: 'c' },
  ]),
};
const IN = source('id INT, day STRING, note STRING');
const OLD = lines([{ id: 9 }]);

describeOnEngines('file destinations', (on) => {
  it('writes in every mode, in file order, and leaves nothing else behind', async () => {
    const folder = scratchFolder({
      ...INPUT,
      ...Object.fromEntries(['replaced', 'added', 'kept', 'twice'].map((name) => [`out/${name}/part-0.json`, OLD])),
      'out/days/Day=a/part-0.json': lines([{ id: 8 }]),
      'out/days/Day=b/part-0.json': OLD,
      'out/all/day=a/part-0.json': OLD,
      'out/sheet/part-0.csv': 'note,id\nold,9\n',
    });
    const result = await runJob(
      folder,
      job([
        IN,
        destination('replaced'),
        destination('added', { mode: 'append' }),
        destination('kept', { mode: 'ignore' }),
        destination('days', { partition_by: ['DAY'] }),
        destination('all', { partition_by: ['day'], replace_where: 'true' }),
        destination('twice'),
        destination('again', { path: 'out/twice', mode: 'append' }),
        destination('sheet', { format: 'csv', mode: 'append', columns: ['id', 'note'] }),
      ]),
      { on },
    );

    expect(ending(result)).toBe('succeeded');
    const names = ['added', 'all', 'days', 'kept', 'replaced', 'sheet', 'twice'];
    expect(readdirSync(path.join(folder, 'out')).sort()).toEqual(names);
    expect(readdirSync(path.join(folder, 'out/replaced'))).not.toContain('_trial');
    expect(['replaced', 'added', 'kept', 'days', 'all', 'twice'].map((name) => ids(folder, name))).toEqual([
      [1, 2],
      [1, 2, 9],
      [9],
      [1, 2, 8],
      [1, 2],
      [1, 1, 2, 2],
    ]);
    expect(partTexts(folder, 'sheet')).toContain('note,id\n" a ""b"" ",1\n,2\n');
    expect(result.written.map(({ node, rows }) => `${node} ${rows}`)).toEqual(
      ['replaced', 'added', 'days', 'all', 'twice', 'again', 'sheet'].map((node) => `${node} 2`),
    );
    expect(result.read).toMatchObject([{ node: 'in', rows: 2 }]);
  });

  const refusals: [string, Node, Record<string, string>, RegExp][] = [
    ["a user's file in a partition", {}, { 'out/main/day=a/budget.xlsx': 'x' }, /day=a\/budget\.xlsx/],
    ["other jobs' folders", {}, { 'out/main/orders/part-0.json': OLD }, /orders\/part-0\.json/],
    ['a folder named like a part', {}, { 'out/main/part-1/report.xlsx': 'x' }, /part-1\/report\.xlsx/],
    ['a repository', {}, { 'out/main/.git/HEAD': 'x' }, /\.git\/HEAD/],
    [
      'a Delta table',
      { mode: 'append', partition_by: ['day'] },
      { 'out/main/_delta_log/0.json': '{}', 'out/main/Day=a/part-0.json': OLD },
      /is a Delta table/,
    ],
    ['plain files, with Delta', { format: 'delta' }, { 'out/main/part-0.parquet': 'x' }, /is not a Delta table/],
    ['folders of another type', { partition_by: ['id'] }, { 'out/main/id=1.0/part-0.json': OLD }, /such as id=1\.0/],
    ['folders of another scale', { partition_by: ['price'] }, { 'out/main/price=1.5/part-0.json': OLD }, /price=1\.5/],
    ['a file', {}, { 'out/main': 'x' }, /is a file/],
    ['what exists, under error', { mode: 'error' }, { 'out/main/part-0.json': OLD }, /already exists/],
    ['another layout', { partition_by: ['day'] }, { 'out/main/part-0.json': OLD }, /partitioned by nothing/],
    ['another format', { mode: 'append' }, { 'out/main/part-0.snappy.parquet': 'x' }, /holds parquet files/],
    ['other columns', { format: 'csv', mode: 'append' }, { 'out/main/part-0.csv': 'id,day\n9,a\n' }, /lacks: note/],
  ];
  it.each(refusals)('refuses to write over %s', async (_, fields, files, message) => {
    const folder = scratchFolder({ ...INPUT, ...files });
    const before = snapshot(folder);
    const rows = source(`${String(IN.schema)}, price DECIMAL(5,2)`);
    const result = await runJob(folder, job([rows, destination('main', fields)]), { on });
    expect(result.error?.message).toMatch(message);
    expect(snapshot(folder)).toEqual(before);
  });

  it('sees through a link or a pattern to the folder being read', async () => {
    const folder = scratchFolder({ 'data/a/part-0.json': OLD });
    symlinkSync(path.join(folder, 'data'), path.join(folder, 'link'), 'junction');
    for (const place of ['link/a', 'link']) {
      const nodes = [source('id INT', { path: 'data/{a,b}/*.json' }), destination('main', { path: place })];
      expect(ending(await runJob(folder, job(nodes), { on }))).toMatch(/destroy what the source in reads/);
    }
  });

  it('keeps the old files when an option is wrong', async () => {
    const folder = scratchFolder({ ...INPUT, 'out/main/part-0.json': OLD });
    const result = await runJob(folder, job([IN, destination('main', { options: { compression: 'nope' } })]), { on });
    expect(result.error).toMatchObject({ node: 'main', message: expect.stringContaining('nope') as string });
    expect(ids(folder, 'main')).toEqual([9]);
  });

  it('lets an empty source erase rows only when that is asked for', async () => {
    const folder = scratchFolder({ 'in.json': '', 'out/main/part-0.json': OLD, 'out/days/day=a/part-0.json': OLD });
    const counted = { id: 'count', type: 'sql', query: 'SELECT count(*) AS id FROM _df' };
    const refused = await runJob(folder, job([IN, counted, destination('main')]), { on });
    expect(refused.error).toMatchObject({ node: 'in', field: 'allow_empty' });
    expect(ids(folder, 'main')).toEqual([9]);

    const harmless = [destination('days', { partition_by: ['day'] }), destination('main', { replace_where: 'true' })];
    expect(ending(await runJob(folder, job([IN, ...harmless, destination('new')]), { on }))).toBe('succeeded');
    expect([ids(folder, 'days'), ids(folder, 'main')]).toEqual([[9], []]);
  });

  it('leaves the columns of an empty partitioned output for the next job, until it has rows', async () => {
    const folder = scratchFolder(INPUT);
    const parts = destination('parts', { format: 'parquet', partition_by: ['day'] });
    const write = (condition: string) =>
      runJob(folder, job([IN, { id: 'f', type: 'filter', condition }, parts]), { on });
    const next = [{ id: 'in', type: 'source', format: 'parquet', path: 'out/parts' }, destination('copy')];
    const copy = async () => [ending(await runJob(folder, job(next), { on })), ids(folder, 'copy')];
    expect([ending(await write('id > 5')), ...(await copy())]).toEqual(['succeeded', 'succeeded', []]);
    expect([ending(await write('id = 1')), ...(await copy())]).toEqual(['succeeded', 'succeeded', [1]]);
    expect(readdirSync(path.join(folder, 'out/parts')).filter((name) => !/^[._]/.test(name))).toEqual(['day=b']);
  });
});

describe('file destinations', () => {
  it('appends to Parquet in its own types, and refuses a type that would change values', async () => {
    const folder = scratchFolder(INPUT);
    const append = (schema: string) =>
      runJob(folder, job([source(schema), destination('main', { format: 'parquet', mode: 'append' })]));
    expect(ending(await append('id BIGINT, day STRING'))).toBe('succeeded');
    expect(ending(await append('day STRING, id INT'))).toBe('succeeded');
    expect(ending(await append('id DOUBLE, day STRING'))).toMatch(/id is double here but bigint/);
    const rows = await readRows('parquet', path.join(folder, 'out/main'), { orderBy: ['id'] });
    expect(rows.map(({ id, day }) => [id, day].join(''))).toEqual(['1b', '1b', '2c', '2c']);
  });

  it('takes whole numbers into a column of doubles, but for one that would change', async () => {
    const folder = scratchFolder();
    const append = async (id: string, schema: string) => {
      writeFiles(folder, { 'in.json': `{"id": ${id}}` });
      return ending(
        await runJob(folder, job([source(schema), destination('main', { format: 'parquet', mode: 'append' })])),
      );
    };
    expect([await append('1.5', 'id DOUBLE'), await append('2', 'id BIGINT')]).toEqual(['succeeded', 'succeeded']);
    expect(await append('9007199254740993', 'id BIGINT')).toMatch(/value 9007199254740993, which would change/);
    const asWhole = source('id INT', { format: 'parquet', path: 'out/main' });
    expect(ending(await runJob(folder, job([asWhole, destination('copy')])))).toMatch(/value 1\.5.*int of the schema/);
  });

  it('writes to CSV plain numbers, an old time to the second, and every row of one column', async () => {
    const folder = scratchFolder({ 'in.json': lines([{ id: 1, v: 'a' }, { id: 2 }, { id: 3, v: '' }]) });
    const values = ['12345678.9D AS a', '-0.0005D AS b', '1e21D AS c', '0.0000001BD AS d', '2.5F AS e'];
    const columns = ['*', ...values, "TIMESTAMP'1900-01-01 12:00:00Z' AS at"];
    const zone = { spark: { configs: { 'spark.sql.session.timeZone': 'America/Sao_Paulo' } } };
    const sheets = [destination('all', { format: 'csv' }), destination('one', { format: 'csv', columns: ['v'] })];
    const nodes = [source('id INT, v STRING'), { id: 'more', type: 'select', columns }, ...sheets];
    expect(ending(await runJob(folder, job(nodes, zone)))).toBe('succeeded');
    expect(partTexts(folder, 'all').join('')).toContain(
      '1,a,12345678.9,-0.0005,1000000000000000000000.0,0.0000001,2.5,1900-01-01T08:53:32.000000-03:06:28\n',
    );
    expect(partTexts(folder, 'one')).toEqual(['v\na\n""\n""\n']);

    const back = [
      { id: 'in', type: 'source', format: 'csv', path: 'out/all' },
      { id: 'seconds', type: 'select', columns: ['id', 'a', 'b', 'unix_seconds(at) AS at'] },
      destination('back'),
    ];
    expect(ending(await runJob(folder, job(back, zone)))).toBe('succeeded');
    expect(written(folder, 'back')[0]).toEqual({ id: 1, a: 12345678.9, b: -0.0005, at: -2208945600 });
  });

  it('refuses a partition in the hour that the clocks repeat, also in a Delta table', async () => {
    const times = ['2026-10-25T00:30:00Z', '2026-10-25T01:30:00Z'];
    const folder = scratchFolder({ 'in.json': lines(times.map((at, id) => ({ id, at }))) });
    const zone = { spark: { configs: { 'spark.sql.session.timeZone': 'Europe/Berlin' } } };
    const write = async (format: string) =>
      ending(
        await runJob(
          folder,
          job([source('id INT, at TIMESTAMP'), destination(format, { format, partition_by: ['at'] })], zone),
        ),
      );
    for (const format of ['json', 'delta'])
      expect(await write(format)).toMatch(
        /^failed: The partition column at has the time 2026-10-25 02:30:00.*Berlin.*UTC/,
      );
  });

  it('refuses a destination inside one that is overwritten', async () => {
    const nodes = [IN, destination('inner', { path: 'out/main/_inner' }), destination('main')];
    expect(ending(await runJob(scratchFolder(INPUT), job(nodes)))).toMatch(/would destroy out\/main\/_inner/);
  });

  it('writes through a link, under a name with spaces and brackets, without rounding times', async () => {
    const folder = scratchFolder({ 'out/real [1] é/part-0.json': OLD });
    writeFiles(folder, { 'in.json': lines([{ id: 1, at: '2026-01-02T03:04:05.678901' }]) });
    symlinkSync(path.join(folder, 'out/real [1] é'), path.join(folder, 'out/main'), 'junction');
    expect(ending(await runJob(folder, job([source('id INT, at TIMESTAMP_NTZ'), destination('main')])))).toBe(
      'succeeded',
    );
    expect(written(folder, 'real [1] é')).toEqual([{ id: 1, at: '2026-01-02T03:04:05.678901' }]);
  });
});
