import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { JsonObject } from '../../../core/syntax/json';
import { jsonLines, jsonSource } from '../../support/jobs';
import { describeOnEngines, runJob, scratchFolder } from '../../support/spark';
import { readEach, succeeds } from '../formats/jobs';

describeOnEngines('Iceberg’s partition transforms', (on) => {
  test('lay a table out, and an overwrite replaces the days that it writes', async () => {
    const row = (id: number, day: number) => ({ id, 'seen at': `2026-01-0${day}T0${id}:00:00Z` });
    const folder = scratchFolder({ 'a.json': jsonLines([row(1, 1), row(2, 2)]), 'b.json': jsonLines([row(3, 2)]) });
    const load = (id: string, zone: string, ...tables: JsonObject[]) => {
      const nodes = [
        jsonSource(id, { schema: 'id INT, `seen at` TIMESTAMP' }),
        ...tables.map((values, at) => ({
          id: `out${at}`,
          type: 'destination',
          input: id,
          format: 'iceberg',
          ...values,
        })),
      ];
      return runJob(
        folder,
        { version: 1, name: 'load', spark: { configs: { 'spark.sql.session.timeZone': zone } }, nodes },
        { on },
      );
    };
    const daily = { path: 'lake/daily', partition_by: ['days(`seen at`)'] };
    const hashed = { path: 'lake/hashed', partition_by: ['Month(seen at)', 'bucket(1,ID)'], mode: 'append' };
    await succeeds(load('a', 'UTC', daily, hashed));
    await succeeds(load('b', 'UTC', daily, hashed));
    expect((await load('b', 'America/Sao_Paulo', daily)).error?.message).toMatch(/whole days of UTC.*replace_where/);
    expect((await load('b', 'UTC', { ...daily, partition_by: ['days(id)'] })).error?.message).toMatch(/type integer/);

    const folders = (table: string) => readdirSync(path.join(folder, table, 'data'), { recursive: true }).join(' ');
    expect(folders(daily.path)).toMatch(/_day=2026-01-01.*_day=2026-01-02/);
    expect(folders(hashed.path)).toMatch(/_month=2026-01\/id_bucket=0/);
    const tables = [daily, hashed].map((table) => ({ format: 'iceberg', path: table.path, schema: 'id INT' }));
    expect(await readEach(folder, tables, { on })).toEqual([
      [{ id: 1 }, { id: 3 }],
      [{ id: 1 }, { id: 2 }, { id: 3 }],
    ]);
  });
});
