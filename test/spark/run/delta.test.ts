import path from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  describeInMatrix,
  python,
  readRows,
  runJob,
  scratchFolder,
  writeFiles,
  type Engine,
  type Row,
} from '../../support/spark';
import { destination, ending, ids, job, lines, source, type Node } from './jobs';

const SCHEMA = 'id INT, day STRING, v STRING';
const row = (id: number | null, day: string, v: string): Row => ({ id, day, v });
const delta = (id: string, fields: Node = {}): Node => destination(id, { format: 'delta', path: 'out/t', ...fields });
const only = (id: string, condition: string): Node => ({ id, type: 'filter', input: 'in', condition });

async function cells(format: string, place: string, on: Engine): Promise<string[]> {
  const rows = await readRows(format, place, { on, orderBy: ['id', 'v'] });
  return rows.map((one) => Object.values(one).map(String).join(' '));
}

describeInMatrix('a Delta table', (on) => {
  it('is made by a first merge, then merged into by key and condition, NULL keys included', async () => {
    const rows = [row(1, 'a', 'old'), row(null, 'a', 'old'), row(3, 'a', 'old')];
    const folder = scratchFolder({
      'in.json': lines([...rows, row(1, 'b', 'new'), row(null, 'b', 'new'), row(2, 'b', 'new')]),
    });
    const merge = { mode: 'merge', merge_keys: ['ID'] };
    const second = delta('second', { ...merge, merge_condition: "T.day = 'a'", columns: ['v', 'day', 'id'] });
    const nodes = [source(SCHEMA), only('a', "day = 'a'"), delta('first', merge), only('b', "day = 'b'"), second];
    const result = await runJob(folder, job(nodes), { on });
    expect(ending(result)).toBe('succeeded');
    expect(result.written).toMatchObject([
      { rows: 3, inserted: 3, updated: 0 },
      { rows: 3, inserted: 1, updated: 2 },
    ]);

    const repeated = await runJob(folder, job([source(SCHEMA), destination('files'), delta('all', merge)]), { on });
    expect(repeated.error?.message).toMatch(/2 rows have the same key, id = (1|NULL)/);
    expect(ids(folder, 'files')).toEqual([]);
    expect(await cells('delta', path.join(folder, 'out/t'), on)).toEqual([
      'null b new',
      '1 b new',
      '2 b new',
      '3 a old',
    ]);
  });

  it('has only the partitions written replaced, when it goes by its name', async () => {
    const folder = scratchFolder({ 'in.json': lines([row(1, 'a', 'old'), row(2, 'b', 'old')]) });
    await python(`spark.sql(f"CREATE SCHEMA IF NOT EXISTS delta_test LOCATION '{args}'")`, { on, args: folder });
    const spaced = { id: 'spaced', type: 'select', columns: ['id', 'day', 'v', '0 AS `n (kg)`'] };
    const byDay = job([source(SCHEMA), spaced, delta('t', { path: 'delta_test.t', partition_by: ['day'] })]);
    expect(ending(await runJob(folder, byDay, { on }))).toBe('succeeded');
    writeFiles(folder, { 'in.json': lines([row(3, 'b', 'new')]) });
    expect((await runJob(folder, byDay, { on })).written).toMatchObject([{ rows: 1 }]);
    expect(await cells('table', 'delta_test.t', on)).toEqual(['1 a old 0', '3 b new 0']);
  });
});

describe('a Delta table', () => {
  const folder = scratchFolder({ 'in.json': lines([row(1, 'a', 'x'), row(2, 'b', 'x')]), 'empty.json': '' });
  const run = (...nodes: Node[]) => runJob(folder, job(nodes));
  const table = () => cells('delta', path.join(folder, 'out/t'), 'classic');

  it('is refused under a name that Spark would forget, or in a folder of other data', async () => {
    writeFiles(folder, { 'plain/_SUCCESS': '' });
    expect(ending(await run(source(SCHEMA), delta('t', { path: 'default.t' })))).toMatch(/has no metastore/);
    expect(ending(await run(source(SCHEMA), delta('t', { path: 'nowhere.t' })))).toMatch(/there is no schema/);
    expect(ending(await run(source(SCHEMA), delta('t', { path: 'plain' })))).toMatch(/is not a Delta table/);
  });

  it('takes an append by name, and only once with the same transaction id', async () => {
    // What a failed first write leaves behind is no obstacle.
    const failing = { id: 'failing', type: 'select', columns: ['*', '1 / (id - 2) AS ratio'] };
    expect(ending(await run(source(SCHEMA), failing, delta('t')))).toMatch(/by zero/);
    expect(ending(await run(source(SCHEMA), delta('t')))).toBe('succeeded');
    const once = delta('t', { mode: 'append', options: { txnAppId: 'test', txnVersion: 1 } });
    const append = () => run(source('v STRING, day STRING, id TINYINT'), only('a', 'id = 1'), once);
    expect([(await append()).written, (await append()).written]).toMatchObject([[{ rows: 1 }], [{ rows: 0 }]]);
    expect(await table()).toEqual(['1 a x', '1 a x', '2 b x']);
  });

  it('takes names with spaces when it is new, and says why an older table cannot', async () => {
    const spaced = { id: 'spaced', type: 'select', columns: ['id', 'struct(v AS `a (b)`) AS `Code client`'] };
    const mapped = (fields: Node) => run(source(SCHEMA), spaced, delta('t', { path: 'out/mapped', ...fields }));
    expect(ending(await mapped({}))).toBe('succeeded');
    expect((await mapped({ mode: 'merge', merge_keys: ['id'] })).written).toMatchObject([{ inserted: 0, updated: 2 }]);
    expect(await readRows('delta', path.join(folder, 'out/mapped'), { orderBy: ['id'] })).toEqual(
      [1, 2].map((id) => ({ id, 'Code client': { 'a (b)': 'x' } })),
    );
    expect(ending(await mapped({ path: 'out/t' }))).toMatch(/without column mapping.*'Code client'.*Rename/);
  });

  it('has exactly the matching rows replaced, even by none', async () => {
    const empty = source(SCHEMA, { path: 'empty.json' });
    const dayA = delta('t', { replace_where: "day = 'a'" });
    expect((await run(empty, delta('t'))).error?.field).toBe('allow_empty');
    expect((await run(source(SCHEMA), dayA)).error?.field).toBe('replace_where');
    expect(ending(await run(empty, dayA))).toBe('succeeded');
    expect(await table()).toEqual(['2 b x']);
  });

  it('says which destinations were written when a later commit fails', async () => {
    await python(`spark.sql(f"ALTER TABLE delta.\`{args}/out/t\` ADD CONSTRAINT big CHECK (id > 1)")`, {
      args: folder,
    });
    const { error } = await run(
      source(SCHEMA),
      destination('before'),
      delta('t', { mode: 'append' }),
      destination('after'),
    );
    expect(error?.message).toMatch(/CHECK constraint big[^]*Written: out\/before\. Not written: out\/t, out\/after\.$/);
    expect([ids(folder, 'before'), ids(folder, 'after')]).toEqual([[1, 2], []]);
  });

  it('can be rewritten from itself with other columns, while a later destination still gets the old rows', async () => {
    const itself = { id: 'in', type: 'source', format: 'delta', path: 'out/t' };
    const next = { id: 'next', type: 'select', columns: ['id + 1 AS id', 'v'] };
    expect(ending(await run(itself, next, delta('t'), destination('copy', { input: 'in' })))).toBe('succeeded');
    expect([await table(), ids(folder, 'copy')]).toEqual([['3 x'], [2]]);
  });
});
