/** What a pipeline does with nobody watching. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { build } from 'esbuild';
import { expect, test, vi } from 'vitest';
import { listRuns } from '../../runner/history/history';
import { stateKeyOf } from '../../runner/history/state-folder';
import { forNode } from '../../scripts/bundling';
import { jsonDestination, jsonLines, jsonSource, linked, writtenRows } from '../support/jobs';
import { notebookStep, sqlStep } from '../support/notebooks';
import { pipelineProject, tableLines } from '../support/pipelines';
import { failing, scriptedPipeline } from '../support/scripted-pipeline';
import { python, runJob, scratchFolder, writeFiles } from '../support/spark';
import { startWebhook } from '../support/webhook';

test.concurrent('a webhook that hangs is given up on', async (context) => {
  const { url } = await startWebhook(context, null);
  const { run } = scriptedPipeline({ alerts: { webhook: url }, steps: [sqlStep('a', 'SELECT 1')] });
  expect(await run(() => [failing('Its own fault.')], { alerts: true })).toMatchObject({
    error: { message: 'Its own fault.' },
    alerts: [{ fault: 'The webhook did not answer within 10 s.' }],
  });
});

test.concurrent('a failed scheduled run posts one alert, with no secret and no row in it', async (context) => {
  const { url, posts } = await startWebhook(context);
  const project = await pipelineProject('connect');
  const cli = `${scratchFolder()}/cli.js`;
  await build({ ...forNode, entryPoints: ['cli/main.ts'], outfile: cli });
  const query = "SELECT CAST(who || '${env:SALT}' AS INT) AS n FROM VALUES ('a' || 'da') AS people(who)";
  // The scheduler last looked before the time that was due a minute ago.
  const due = new Date(Date.now() - 60_000);
  const schedule = { cron: `${due.getUTCMinutes()} ${due.getUTCHours()} * * *`, timezone: 'UTC' };
  const state = { schedule: JSON.stringify(schedule), doneUntil: new Date(due.getTime() - 3_600_000).toISOString() };
  writeFiles(project.folder, { [`.jobgraph/schedules/${stateKeyOf(project.file)}.json`]: state });
  project.write([sqlStep('people', query, { retries: 1, retry_delay: 0 })], {
    schedule,
    alerts: { webhook: '${env:HOOK}', on: ['failed', 'late', 'volume'] },
  });
  const env = { ...process.env, HOOK: url, SALT: 'pepper-1234' };
  const scheduler = spawn(process.execPath, [cli, 'schedule'], { cwd: project.folder, env });
  context.onTestFinished(() => void scheduler.kill('SIGKILL'));
  const printed = text(scheduler.stdout);
  const patiently = { timeout: 120_000, interval: 200 };
  const run = await vi.waitUntil(async () => (await listRuns(project.folder)).find(({ alerts }) => alerts), patiently);
  scheduler.kill('SIGTERM');
  await once(scheduler, 'exit');

  expect(run.error?.message).toContain('ada');
  expect(posts).toMatchObject([{ text: expect.stringContaining('people failed in 2 attempts (CAST_INVALID_INPUT)') }]);
  expect(JSON.stringify(posts)).not.toMatch(/ada|pepper/);
  expect(await printed).toContain('The alert (failed) was posted.');
  expect(await printed).not.toMatch(/s3cr3t|pepper/);
});

test.concurrent('retries double no row, and maintenance keeps old versions unless it is told not to', async () => {
  const project = await pipelineProject('connect');
  await project.publish(
    'flaky',
    'import os\nfor n in range(2): spark.range(n, n + 1).write.mode("append").saveAsTable(TABELA_ALVO)',
    'if not os.path.exists("tried"):\n    open("tried", "w").close()\n    spark.conf.unset("spark.databricks.delta.commitInfo.userMetadata")\n    spark.sql(f"OPTIMIZE {TABELA_ALVO}")\n    raise OSError("Not yet.")',
  );
  const tidy = { id: 'tidy', layer: 'silver', type: 'maintain', tables: ['flaky'] };
  const dataFiles = () => readdirSync(`${project.warehouse}/silver/flaky`).filter((name) => name.endsWith('.parquet'));
  project.write([notebookStep('flaky', { retries: 1, retry_delay: 0 }), tidy]);
  const first = await project.run();
  expect(first.error).toBeNull();
  expect(first.steps).toMatchObject([
    { attempts: 2 },
    { maintained: [{ path: 'silver.flaky', filesAdded: 1, vacuumed: true }] },
  ]);
  const firstVersion = `result = spark.read.format("delta").option("versionAsOf", 0).load(args).collect()`;
  expect(await python(firstVersion, { on: 'connect', args: `${project.warehouse}/silver/flaky` })).toEqual([[0]]);

  project.write([{ ...tidy, optimize: false, retain_hours: 0, allow_short_retention: true }]);
  expect((await project.run()).error).toBeNull();
  expect(dataFiles()).toHaveLength(1);
  expect(await tableLines('connect', 'silver.flaky')).toEqual([['0', '1']]);

  const keepLonger = `spark.sql(f"ALTER TABLE delta.\`{args}\` SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = 'interval 30 days')")`;
  await python(keepLonger, { on: 'connect', args: `${project.warehouse}/silver/flaky` });
  project.write([
    { ...tidy, optimize: false, retain_hours: 168 },
    { ...tidy, id: 'absent', tables: ['gold.absent'] },
  ]);
  expect((await project.run()).steps.map(({ error }) => error?.message)).toEqual([
    expect.stringContaining('keeps its versions for more than 168 hours'),
    expect.stringContaining('There is no table gold.absent'),
  ]);
});

test.concurrent('one step merges each table on its own keys, and another copies each', async () => {
  const project = await pipelineProject('connect');
  const nodes = linked(
    jsonSource('in', { path: '{table}.json' }),
    { id: 'latest', type: 'keep_latest', keys: ['{keys}'], order_by: ['{newest}'] },
    { id: 'out', type: 'destination', format: 'delta', path: 'bronze.{table}', mode: 'merge', merge_keys: '{keys}' },
  );
  const sets = [
    { table: 'shops', keys: ['id'], newest: 'v' },
    { table: 'lines', keys: ['id', 'line no'], newest: 'v' },
  ];
  const rows = [1, 2, 3].map((v) => ({ id: 1, 'line no': v % 2, v }));
  writeFiles(project.folder, {
    'load.job.json': { version: 1, params: { table: {}, keys: { type: 'list' }, newest: {} }, nodes },
    'shops.json': jsonLines(rows),
    'lines.json': jsonLines(rows),
  });
  const copy = { table: '{table}', for_each: [{ table: 'lines' }] };
  project.write([
    {
      id: 'load',
      layer: 'bronze',
      type: 'job',
      job: 'load.job.json',
      for_each: [...sets, { ...sets[0], table: 'none', keys: [] }],
    },
    sqlStep('copy', "SELECT * FROM IDENTIFIER('bronze.' || {table})", copy),
  ]);
  writeFiles(project.folder, { 'none.json': jsonLines(rows) });
  const { steps } = await project.run();
  expect(steps.map(({ error }) => error?.message)).toEqual([
    undefined,
    undefined,
    expect.stringContaining('"keys" names columns, and is empty'),
    undefined,
  ]);
  expect(await tableLines('connect', 'bronze.shops', 'silver.lines')).toEqual([['1 1 3'], ['1 0 2', '1 1 3']]);
});

test.concurrent('every list of columns takes a parameter', async () => {
  const keys = ['{keys}'];
  const nodes = linked(
    jsonSource('in'),
    { id: 'filled', type: 'fill_na', value: 0, columns: ['{amounts}'] },
    { id: 'long', type: 'unpivot', columns: ['{amounts}'] },
    { id: 'totals', type: 'group_by', by: keys, agg: ['sum(value) AS total'] },
    { id: 'unique', type: 'rule', rule: 'unique', columns: keys },
    { id: 'joined', type: 'join', with: 'in', on: keys },
    { id: 'once', type: 'drop_duplicates', columns: keys },
    { id: 'sorted', type: 'sort', columns: keys, ascending: false },
    { id: 'first', type: 'limit', count: 1 },
    { id: 'slim', type: 'drop', columns: ['{amounts}'] },
    { id: 'again', type: 'with_column', column: 'x', expression: 'total * 2' },
    jsonDestination('out', { columns: ['{keys}', 'x'], partition_by: ['{none}'] }),
  );
  const rows = [1, 2, 2].map((b, at) => ({ 'a.z': 1, b, x: at || null, y: 10 }));
  const folder = scratchFolder({ 'in.json': jsonLines(rows) });
  const params = { keys: ['a.z', 'b'], amounts: 'x, y', none: [] };
  expect((await runJob(folder, { version: 1, nodes }, { on: 'connect', params })).error).toBeNull();
  expect(writtenRows(folder, 'out/out')).toEqual([{ 'a.z': 1, b: 2, x: 46 }]);
});
