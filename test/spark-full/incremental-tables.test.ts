import path from 'node:path';
import { expect, it } from 'vitest';
import { editState, fullRefresh, loaded } from '../support/loads';
import { python, readRows, runJob, scratchFolder, writeFiles } from '../support/spark';
import { appending, destination, ids, job, type Node } from '../spark/run/jobs';

it('loads rows at the mark, in the overlap, with no value or in the far future once each', async () => {
  const folder = scratchFolder();
  const incremental = { by: 'column', column: 'at', overlap: '10 minutes' };
  const rows = { id: 'in', type: 'source', format: 'csv', path: 'rows.csv', incremental };
  let text = '';
  const load = async (added: string, header = 'id,at', ...more: Node[]) => {
    text += added;
    const body = header === 'id,at' ? text : text.replaceAll('\n', ',\n');
    writeFiles(folder, { 'rows.csv': `${header}\n${body}` });
    return loaded(await runJob(folder, job([rows, appending('a'), ...more])));
  };
  expect(await load('1,2026-01-01 09:00:00\n2,2026-01-01 10:00:00\n3,\n4,2999-01-01 00:00:00\n')).toBe(
    'succeeded, a 4',
  );
  expect(await load('')).toBe('skipped');
  expect(await load('2,2026-01-01 10:00:00\n5,2026-01-01 09:50:00\n6,\n7,2026-01-01 10:05:00\n')).toBe(
    'succeeded, a 4',
  );
  expect(await load('8,2026-01-01 10:05:00\n', 'id,at,added', appending('b'))).toBe('succeeded, b 8, a 1, b 1');
  expect(ids(folder, 'a')).toEqual([1, 2, 2, 3, 4, 5, 6, 7, 8]);
  expect(ids(folder, 'b')).toEqual(ids(folder, 'a'));

  const other = job([rows, appending('c')]);
  expect(loaded(await editState(folder, other, { set: 'soon' }))).toMatch(/'soon' is no value of at/);
  await editState(folder, other, { set: '2026-01-01 10:00:00' });
  await runJob(folder, other);
  expect(ids(folder, 'c')).toEqual([4, 7, 8]);

  const inTokyo = job([rows, appending('c')], { spark: { configs: { 'spark.sql.session.timeZone': 'Asia/Tokyo' } } });
  expect(loaded(await runJob(folder, inTokyo))).toMatch(/would now be read in Asia\/Tokyo/);
  writeFiles(folder, { 'rows.csv': 'id,at,added\n' });
  expect(loaded(await fullRefresh(folder, other))).toMatch(/^failed: The source in has no rows/);
});

it.each([false, true])('follows a Delta table whose change feed is %s', async (hasFeed) => {
  const folder = scratchFolder();
  const table = `delta.\`${folder}/source\``;
  const change = (...statements: string[]) =>
    python('for statement in args: spark.sql(statement).collect()', { args: statements });
  const source = { id: 'in', type: 'source', format: 'delta', path: 'source', incremental: { by: 'version' } };
  const mirroring = { sequence_by: '_commit_version', delete_when: "_change_type = 'delete'" };
  const mirror = job([
    source,
    destination('mirror', { format: 'delta', mode: 'merge', merge_keys: ['id'], ...mirroring }),
  ]);
  const log = job([source, appending('log')]);

  await change(
    `CREATE TABLE ${table} USING delta PARTITIONED BY (part) TBLPROPERTIES (delta.enableChangeDataFeed = ${hasFeed})
     AS SELECT id, 'old' AS v, 'a b' AS part FROM range(1, 4)`,
  );
  expect([loaded(await runJob(folder, log)), loaded(await runJob(folder, mirror))]).toEqual([
    'succeeded, log 3',
    'succeeded, mirror 3',
  ]);
  await change(`INSERT INTO ${table} VALUES (4, 'old', 'c')`);
  expect(loaded(await runJob(folder, log))).toBe('succeeded, log 1');
  await change(`OPTIMIZE ${table}`);
  expect(loaded(await runJob(folder, log))).toBe('skipped');

  await change(`UPDATE ${table} SET v = 'new' WHERE id = 1`, `DELETE FROM ${table} WHERE id = 2`);
  const last = await runJob(folder, log);
  expect([ids(folder, 'log'), last.warnings.length]).toEqual([[1, 1, 2, 3, 4], 1]);
  expect((await runJob(folder, mirror)).error).toBeNull();
  expect(await readRows('delta', path.join(folder, 'out/mirror'), { orderBy: ['id'] })).toMatchObject([
    { id: 1, v: 'new', part: 'a b' },
    { id: 3, v: 'old', part: 'a b' },
    { id: 4, v: 'old', part: 'c' },
  ]);
});
