import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { ENGINES, readRows, runJob, scratchFolder } from '../../support/spark';
import { destination, ending, job, lines, source, type Node } from './jobs';

describe.each(ENGINES.filter((on) => on === 'connect'))('a %s server that does not share the folder', (on) => {
  it('adds files, and replaces some only when that is allowed', async () => {
    // Each process has a working folder of its own, so the server and the client mean two places by this path.
    const place = `/proc/self/cwd/${randomUUID()}`;
    const days = [
      { id: 1, day: 'a b' },
      { id: 2, day: 'c' },
    ];
    const folder = scratchFolder({ 'in.json': lines(days) });
    const write = async (id: number, fields: Node = {}) => {
      const one = { id: 'one', type: 'filter', condition: `id = ${id}` };
      const out = destination('out', { path: place, partition_by: ['day'], ...fields });
      return ending(await runJob(folder, job([source('id INT, day STRING'), one, out]), { on }));
    };
    const stored = async () => (await readRows('json', place, { on, orderBy: ['id'] })).map(({ id }) => id);

    expect([await write(1), await write(2), await write(2, { mode: 'append' })]).toEqual(Array(3).fill('succeeded'));
    expect(await write(1)).toMatch(/Replacing .*day=a b could lose its rows.*delta.*allow_unsafe_overwrite/);
    expect(await write(1, { replace_where: 'true' })).toMatch(/allow_unsafe_overwrite/);
    expect(await stored()).toEqual([1, 2, 2]);

    expect(await write(2, { allow_unsafe_overwrite: true })).toBe('succeeded');
    expect(await stored()).toEqual([1, 2]);
    expect(await write(2, { allow_unsafe_overwrite: true, replace_where: 'true' })).toBe('succeeded');
    expect(await stored()).toEqual([2]);
  });
});
