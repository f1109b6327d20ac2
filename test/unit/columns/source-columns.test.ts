import { describe, expect, it } from 'vitest';
import { analyseColumns } from '../../../core/analysis/columns/analyse';
import { loadSourceColumns, type SourceCache } from '../../../core/analysis/sources/source-columns';
import { NO_FILES, type JobFiles } from '../../../core/model/files';
import { readJob, type Job } from '../../../core/model/job';
import type { JsonObject } from '../../../core/syntax/json';
import { diskFiles } from '../../../runner/system/disk-files';
import { lastColumns, printColumns, printFinding } from '../../support/columns';
import { scratchFolder, writeFiles, type Files } from '../../support/scratch';

function sourceJob(source: JsonObject, ...transforms: JsonObject[]): Job {
  const nodes = [{ id: 'in', type: 'source', format: 'csv', path: 'a', ...source }, ...transforms];
  return readJob({ params: { day: { default: '1' } }, nodes });
}

async function columnsOf(files: Files, source: JsonObject): Promise<string> {
  const job = sourceJob(source);
  return printColumns(
    lastColumns(job, analyseColumns(job, await loadSourceColumns(job, diskFiles(scratchFolder(files))))),
  );
}

/** The folder's files, and a tally of what is asked of them. */
function counted(folder: string): { files: JobFiles; tally: { bytes: number; paths: string[] } } {
  const disk = diskFiles(folder);
  const tally = { bytes: 0, paths: [] as string[] };
  const files: JobFiles = {
    list: (path) => (tally.paths.push(path), disk.list(path)),
    stat: (path) => (tally.paths.push(path), disk.stat(path)),
    read: (path, start, end) => ((tally.bytes += end - start), disk.read(path, start, end)),
  };
  return { files, tally };
}

const json = { format: 'json' };

describe('a source’s columns', () => {
  it.each<[string, Files, JsonObject, string]>([
    ['semicolons and decimal commas', { a: '\uFEFFid;preço\r\n1;2,5\r\n' }, {}, 'id, preço'],
    ['a quoted line break', { a: 'id,"a\nb"\n1,2\n' }, {}, 'id, a\nb'],
    ['repeated and blank names', { a: 'a,b,A,,\n1,2,3,4,\n' }, {}, 'b, …'],
    ['files whose headers differ', { 'a/1.csv': 'id,n\n1,2\n', 'a/2.csv': 'code;ID\nx;1\n' }, {}, 'id, n, code'],
    ['a name with brackets', { 'a [1]': 'id\n1\n', 'a 1': 'no\n1\n' }, { path: 'a [1]' }, 'id'],
    ['a title', { a: 'Report\nid,name\n1,a\n' }, {}, '…'],
    ['a skipped title', { a: 'Report\n\nid\tname\n1\ta\n' }, { skip_rows: 2 }, 'id, name'],
    ['two possible separators', { a: 'a,b;c\n1,2;3\n' }, {}, '…'],
    [
      'a given separator',
      { a: 'a,b;c\n1,2;3\n' },
      { options: { sep: ';', inferSchema: false } },
      'a,b string, c string',
    ],
    ['a given encoding', { a: Buffer.from('ação\n1\n', 'latin1') }, { options: { encoding: 'windows-1252' } }, 'ação'],
    ['a wrong encoding', { a: Buffer.from('id,é\n1,2\n', 'latin1') }, {}, 'id, …'],
    ['UTF-16', { a: Buffer.from('id,name\n', 'utf16le') }, {}, '…'],
    ['an empty file', { a: '' }, {}, '…'],
    ['no file', {}, {}, '…'],
    ['partitions', { 'a/day=1/p.csv': 'id\n1\n', 'a/_SUCCESS': 'x', 'a/.p.crc': 'x' }, {}, 'id, day'],
    ['a pattern', { 'a/x1.csv': 'id\n1\n', 'a/other.csv': 'no\n1\n' }, { path: 'a/{x,y}[0-9].*' }, 'id'],
    ['a parameter', { 'a/1.csv': 'id\n1\n' }, { path: 'a/{day}.csv' }, 'id, …'],
    ['a declared schema', { a: 'id\n1\n' }, { schema: 'key INT' }, 'key int'],
    ['JSON lines', { a: '{"b":"x"}\n{"a":{"c":true}}\n' }, json, 'a struct<c:boolean>, b string'],
    ['a JSON array', { a: [{ b: 1 }, { a: ['x'] }] }, json, 'a array<string>, b'],
    ['a long JSON array', { a: Array(30_000).fill({ a: { b: 'x' } }) }, json, 'a struct<b:?,?>, …'],
    ['broken JSON', { a: '{"a":1}\n{"b":\n' }, json, 'a, …'],
    ['deep JSON', { a: '['.repeat(100_000) }, json, '…'],
    ['a file that is not Parquet', { a: 'id,name\n1,a\n' }, { format: 'parquet' }, '…'],
  ])('are read from %s', async (_, files, source, expected) => {
    expect(await columnsOf(files, source)).toBe(expected);
  });

  it('give warnings only, until a select settles them', async () => {
    const job = sourceJob(
      {},
      { id: 'one', input: 'in', type: 'select', columns: ['id', 'nme'] },
      { id: 'two', input: 'one', type: 'select', columns: ['name'] },
    );
    const sources = await loadSourceColumns(job, diskFiles(scratchFolder({ a: 'id,name\n1,a\n' })));
    expect(analyseColumns(job, sources).findings.map(printFinding)).toEqual([
      'unknown-column nme?',
      'unknown-column name',
    ]);
  });

  it('cost a bounded read, and another only when the file changes', async () => {
    const folder = scratchFolder({ a: `id\n${'1\n'.repeat(1_000_000)}` });
    const { files, tally } = counted(folder);
    const cache: SourceCache = new Map();
    await loadSourceColumns(sourceJob({}), files, cache);
    await loadSourceColumns(sourceJob({ label: 'Edited' }), files, cache);
    expect(tally.bytes).toBe(256 * 1024);
    writeFiles(folder, { a: 'key\n1\n' });
    expect((await loadSourceColumns(sourceJob({}), files, cache)).get('in')?.fields).toMatchObject([{ name: 'key' }]);
  });

  it('are not looked for at a URL or on a network share', async () => {
    const tried: string[] = [];
    const files: JobFiles = { ...NO_FILES, stat: (path) => (tried.push(path), NO_FILES.stat(path)) };
    for (const path of ['s3a://lake/a', '//host/share/a', '\\\\host\\share', 'local'])
      await loadSourceColumns(sourceJob({ path }), files);
    expect(tried).toEqual(['local']);
  });

  it('cost a bounded walk of a large folder', async () => {
    const folder = scratchFolder(
      Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`a/${at}.json`, '{"id":1}'])),
    );
    const { files, tally } = counted(folder);
    expect((await loadSourceColumns(sourceJob(json), files)).get('in')).toMatchObject({
      fields: [{ name: 'id' }],
      complete: false,
    });
    expect(tally.paths.length).toBeLessThan(100);
  });
});
