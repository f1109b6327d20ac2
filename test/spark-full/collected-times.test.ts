import path from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { Runner } from '../../runner/runner';
import { jsonDestination, linked, writtenRows } from '../support/jobs';
import { startPostgres, type Postgres } from '../support/postgres';
import { scratchFolder } from '../support/scratch';
import { TINY_DATA_CONFIGS } from '../support/servers';

let postgres: Postgres;
const runner = new Runner({ local: { configs: TINY_DATA_CONFIGS }, idleMinutes: 0 });

beforeAll(async () => void (postgres = await startPostgres()));
afterAll(async () => {
  vi.unstubAllEnvs();
  await Promise.all([runner.dispose(), postgres.stop()]);
});

test('a collected time finds the rows after it, when the machine and the session differ in zone', async () => {
  vi.stubEnv('TZ', 'America/Sao_Paulo');
  // São Paulo had summer time then, and has none now.
  postgres.query(`
    CREATE TABLE events AS SELECT id, at AS plain, at AT TIME ZONE 'UTC' AS zoned
    FROM (VALUES (1, TIMESTAMP '2018-01-10 11:00:00.5'), (2, '2018-01-10 11:30'), (3, '2018-01-10 15:00')) v(id, at)`);
  const server = {
    host: '127.0.0.1',
    port: postgres.port,
    database: 'postgres',
    user: 'tester',
    password: '${env:PG}',
  };
  const read = (id: string, query: string) => ({
    id,
    type: 'source',
    format: 'postgresql',
    path: 'events',
    options: { ...server, query },
  });
  const nodes = linked(
    read('loaded', 'SELECT * FROM events WHERE id = 1'),
    { id: 'last_plain', type: 'collect', column: 'plain', as: 'plain' },
    { id: 'last_zoned', type: 'collect', column: 'zoned', as: 'zoned' },
    read('later', "SELECT id, plain > {{plain}} AS by_plain, zoned > '{{zoned}}' AS by_zoned FROM events"),
    { id: 'mark', type: 'select', input: 'last_zoned', columns: ['string(plain) AS mark'] },
    { id: 'both', type: 'join', with: 'later', how: 'cross' },
    jsonDestination('main'),
  );
  const job = { version: 1, spark: { configs: { 'spark.sql.session.timeZone': 'UTC' } }, nodes };
  const folder = scratchFolder({ 'a.job.json': job });
  const { error } = await runner.run({ file: path.join(folder, 'a.job.json'), secrets: { PG: postgres.password } });
  expect(error).toBeNull();
  expect(writtenRows(folder, 'out/main')).toEqual(
    [1, 2, 3].map((id) => ({ mark: '2018-01-10 13:00:00.5', id, by_plain: id > 1, by_zoned: id > 1 })),
  );
});
