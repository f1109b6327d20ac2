import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { withConnectors } from '../../support/connector-spark';
import { newTopic } from '../../support/kafka';
import { editState, loaded } from '../../support/loads';
import { startMysql } from '../../support/mysql';
import { startPostgres } from '../../support/postgres';
import { s3Server } from '../../support/s3';
import { python, readRows, runJob, scratchFolder, writeFiles, type TestOptions } from '../../support/spark';
import { appending, ids, job, written } from '../../spark/run/jobs';

/** Gives Spark's machine another zone, and tells the one that it had. */
function setMachineZone(zone: string, options: TestOptions): Promise<string> {
  const code = `
    zones = spark._jvm.java.util.TimeZone
    result = zones.getDefault().getID()
    zones.setDefault(zones.getTimeZone(args))`;
  return python(code, { ...options, args: zone });
}

const DATABASES = {
  postgresql: {
    start: startPostgres,
    database: 'postgres',
    setUp: `ALTER DATABASE postgres SET timezone = 'Asia/Kolkata';
      CREATE TABLE events (id int, instant timestamptz, wall timestamp, ends timestamp DEFAULT 'infinity',
        opens time DEFAULT '08:30')`,
    inUtc: "SET timezone = 'UTC'",
  },
  mariadb: {
    start: () => startMysql('mariadb'),
    database: 'sales',
    setUp:
      "SET GLOBAL time_zone = '+05:30'; CREATE TABLE events (id int, instant timestamp(6) NULL, wall datetime(6), opens time DEFAULT '08:30')",
    inUtc: "SET time_zone = '+00:00'",
  },
};

it.each(['postgresql', 'mariadb'] as const)('keeps a mark in %s through changes of time zone', async (format) => {
  const { start, database, setUp, inUtc } = DATABASES[format];
  const server = await start();
  const options = await withConnectors({ secrets: { PASSWORD: server.password } });
  const before = await setMachineZone('UTC', options);
  onTestFinished(async () => void (await Promise.all([setMachineZone(before, options), server.stop()])));
  server.query(setUp);
  const connection = { host: '127.0.0.1', port: server.port, database, user: 'tester', password: '${env:PASSWORD}' };
  const nodes = ['instant', 'wall'].flatMap((column) => [
    {
      id: `by_${column}`,
      type: 'source',
      format,
      path: 'events',
      options: connection,
      incremental: { by: 'column', column },
    },
    appending(column, { input: `by_${column}`, options: { timeZone: 'UTC' } }),
  ]);
  const folder = scratchFolder();
  const load = async (machine: string, session: string, ...rows: [number, string][]) => {
    for (const [id, time] of rows)
      server.query(`${inUtc}; INSERT INTO events (id, instant, wall) VALUES (${id}, '${time}', '${time}')`);
    await setMachineZone(machine, options);
    return runJob(folder, job(nodes, { spark: { configs: { 'spark.sql.session.timeZone': session } } }), options);
  };

  // New York has no 02:30 on that day.
  const first = await load(
    'America/New_York',
    'America/New_York',
    [1, '2026-03-08 01:00:00'],
    [2, '2026-03-08 02:30:00.000001'],
  );
  expect(
    first.marks.map(({ text }) => text),
    loaded(first),
  ).toEqual(['instant 2026-03-08 02:30:00.000001Z', 'wall 2026-03-08 02:30:00.000001']);
  const second = await load(
    'Asia/Tokyo',
    'America/Sao_Paulo',
    [3, '2026-03-08 02:30:00.000001'],
    [4, '2026-03-08 02:31:00'],
  );
  expect(loaded(second)).toBe('succeeded, instant 2, wall 2');
  expect(loaded(await load('Pacific/Honolulu', 'UTC'))).toBe('skipped');
  expect([ids(folder, 'instant'), ids(folder, 'wall')]).toEqual([
    [1, 2, 3, 4],
    [1, 2, 3, 4],
  ]);
  expect(written(folder, 'instant')[3]?.instant).toMatch(/^2026-03-08T02:31:00/);
});

it('has the database leave out the rows below the mark, and loads a table of its own', async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.stop());
  postgres.query(`CREATE TABLE base (id int, divisor int); INSERT INTO base VALUES (1, 1), (2, 1);
    CREATE VIEW shares AS SELECT id, 10 / divisor AS share FROM base`);
  const options = {
    host: '127.0.0.1',
    port: postgres.port,
    database: 'postgres',
    user: 'tester',
    password: '${env:PG}',
  };
  const source = { id: 'in', type: 'source', format: 'postgresql', path: 'shares', options };
  const state = scratchFolder();
  const copy = appending('copy', { format: 'postgresql', path: 'copied', options });
  const own = job([{ ...source, incremental: { by: 'column', column: 'id' } }, copy], { state });
  const load = async () =>
    loaded(await runJob(scratchFolder(), own, { on: 'connect', secrets: { PG: postgres.password } }));
  expect(await load()).toBe('succeeded, copy 2');
  // To read the first row again would now fail.
  postgres.query('UPDATE base SET divisor = 0 WHERE id = 1; INSERT INTO base VALUES (3, 5)');
  postgres.query('ALTER TABLE copied ADD CONSTRAINT large CHECK (share > 2)');
  expect(await load()).toMatch(/^failed: .*large/s);
  postgres.query('ALTER TABLE copied DROP CONSTRAINT large');
  expect(await load()).toBe('succeeded, copy 1');
  expect(postgres.query('SELECT * FROM copied ORDER BY id')).toEqual(['1|10', '2|10', '3|2']);
});

it.each(['classic', 'connect'] as const)('loads new messages from Kafka with state on S3, on %s Spark', async (on) => {
  const options = await withConnectors({ on });
  const [topic, bucket] = await Promise.all([newTopic(2), (await s3Server()).newBucket()]);
  const own = job([
    { id: 'in', type: 'source', ...topic.node, incremental: { by: 'offset' } },
    { id: 'text', type: 'select', columns: ['CAST(value AS STRING) AS value'] },
    appending('lake', { format: 'delta', path: `${bucket.url}/bronze/events` }),
  ]);
  const load = async () => loaded(await runJob(scratchFolder(), own, options));
  await topic.send({ value: 'a', partition: 0 }, { value: 'b', partition: 0 });
  expect(await load()).toBe('succeeded, lake 2');
  await topic.send({ value: 'c', partition: 1 }, { value: 'd', partition: 0 });
  expect(await load()).toBe('succeeded, lake 2');
  expect(await load()).toBe('skipped');
  await editState(scratchFolder(), own, { set: JSON.stringify({ [topic.node.path]: { 0: 2, 1: 1 } }) }, options);
  expect(await load()).toBe('succeeded, lake 1');
  const rows = await readRows('delta', `${bucket.url}/bronze/events`, { ...options, orderBy: ['value'] });
  expect(rows.map(({ value }) => value).join('')).toBe('abcdd');
  expect(await bucket.list('bronze/_jobgraph_state/of-events/')).not.toEqual([]);
});

it('carries on under spark-submit from where another kind of cluster has stopped', async () => {
  const folder = scratchFolder({ 'landing/1.json': '{"id": 1}' });
  const source = { id: 'in', type: 'source', format: 'json', path: 'landing', incremental: { by: 'file' } };
  const own = job([source, appending('lake', { format: 'delta' })]);
  expect(loaded(await runJob(folder, own, { on: 'connect' }))).toBe('succeeded, lake 1');
  writeFiles(folder, { 'landing/2.json': '{"id": 2}' });
  expect(loaded(await runJob(folder, own, { on: 'submit' }))).toBe('succeeded, lake 1');
  expect(await readRows('delta', path.join(folder, 'out/lake'), { orderBy: ['id'] })).toEqual([{ id: 1 }, { id: 2 }]);
});
