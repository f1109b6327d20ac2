import path from 'node:path';
import { expect, it } from 'vitest';
import { describeInMatrix, readRows, runJob, scratchFolder, writeFiles } from '../../support/spark';
import { destination, ending, job, lines, source, type Node } from './jobs';

const FORMATS = ['delta', 'iceberg'];
const change = (id: number | null, seq: number | null, v: string) => ({ id, seq, v });

describeInMatrix('a merge with sequence_by', (on) => {
  it('keeps each key’s newest change in any order, and refuses what it cannot order', async () => {
    const folder = scratchFolder();
    const merges = FORMATS.map((format) =>
      destination(format, { format, mode: 'merge', merge_keys: ['id'], sequence_by: 'SEQ' }),
    );
    const load = (rows: ReturnType<typeof change>[], type = 'INT') => {
      writeFiles(folder, { 'in.json': lines(rows) });
      return runJob(folder, job([source(`id INT, seq ${type}, v STRING`), ...merges]), { on });
    };

    const first = [change(1, 10, 'new'), change(1, 9, 'old'), change(1, 10, 'new'), change(null, 1, 'old')];
    expect(ending(await load(first))).toBe('succeeded');
    const second = await load([change(1, 5, 'late'), change(null, 2, 'new'), change(3, 1, 'new')]);
    expect(second.written, ending(second)).toMatchObject(FORMATS.map(() => ({ inserted: 1, updated: 1, late: 1 })));

    expect(ending(await load([change(1, 11, 'a'), change(1, 11, 'b')]))).toMatch(/id = 1, and the same seq/);
    expect(ending(await load([change(1, null, 'a')]))).toMatch(/A row has no seq/);
    for (const format of FORMATS) {
      const copy = { id: 'in', type: 'source', format, path: `out/${format}` };
      expect(ending(await runJob(folder, job([copy, destination('copy')]), { on }))).toBe('succeeded');
      expect(await readRows('json', path.join(folder, 'out/copy'), { on, orderBy: ['id'] }), format).toEqual([
        change(null, 2, 'new'),
        change(1, 10, 'new'),
        change(3, 1, 'new'),
      ]);
    }
    expect(ending(await load([], 'STRING'))).toMatch(/seq is text.*Cast it/);
  });
});

it('orders changes within a key that merge_condition extends, and never by a table’s text', async () => {
  const rows = [change(1, 9, 'a'), change(1, 10, 'b'), change(1, 8, 'b')];
  const folder = scratchFolder({ 'in.json': lines(rows) });
  const merge = { format: 'delta', mode: 'merge', merge_keys: ['id'], sequence_by: 'seq' };
  const load = (type: string, node: Node) => runJob(folder, job([source(`id INT, seq ${type}, v STRING`), node]));
  expect(ending(await load('INT', destination('wide', { ...merge, merge_condition: 'T.v = S.v' })))).toBe('succeeded');
  expect(await readRows('delta', path.join(folder, 'out/wide'), { orderBy: ['v'] })).toEqual(rows.slice(0, 2));
  expect(ending(await load('STRING', destination('text', { format: 'delta' })))).toBe('succeeded');
  expect(ending(await load('INT', destination('text', merge)))).toMatch(/seq is string.*in out\/text/);
});
