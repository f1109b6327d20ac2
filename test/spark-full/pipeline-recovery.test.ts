import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { beforeAll, expect, test, vi } from 'vitest';
import { listRuns } from '../../runner/history/history';
import { forNode } from '../../scripts/bundling';
import { jsonSource } from '../support/jobs';
import { notebookStep, sqlStep } from '../support/notebooks';
import { pipelineProject, statusesOf, tableLines } from '../support/pipelines';
import { scratchFolder, writeFiles } from '../support/spark';
import { forgetCommits } from '../spark/pipelines/records';

const PATIENTLY = { timeout: 120_000, interval: 200 };
const cli = `${scratchFolder()}/cli.js`;

beforeAll(() => build({ ...forNode, entryPoints: ['cli/main.ts'], outfile: cli }));

function start(cwd: string, ...args: string[]) {
  const child = spawn(process.execPath, [cli, ...args], { cwd, stdio: 'ignore' });
  const ended = once(child, 'exit');
  return (signal: NodeJS.Signals) => (child.kill(signal), ended);
}

const noting = (word: string): string[] => [process.execPath, '-e', `fs.appendFileSync('cluster.log', '${word} ')`];
const RENTED = { start: noting('start'), stop: noting('stop'), price_per_hour: 3600 };

test('a kill in the middle of appends stops the cluster, and a retry doubles neither rows nor cost', async () => {
  const project = await pipelineProject('connect', { ...RENTED, python_packages: ['tomli-w==1.2.0'] });
  const { folder } = project;
  await project.publish(
    'halves',
    'import os, time, tomli_w\nspark.range(2).write.mode("append").saveAsTable(TABELA_ALVO)',
    'if not os.path.exists("halfway"):\n    open("halfway", "w").close()\n    time.sleep(600)',
    'spark.range(2, 4).write.mode("append").saveAsTable(TABELA_ALVO)',
  );
  project.write([notebookStep('halves', { runs_on: 'per-run' })]);

  const kill = start(folder, 'run', 'test.pipeline.json');
  await vi.waitUntil(() => existsSync(`${folder}/halfway`), PATIENTLY);
  expect((await project.run()).error?.message).toContain('already running');
  await kill('SIGKILL');
  const killed = (await listRuns(folder)).find(({ steps }) => steps.length > 0);
  expect(killed?.status).toBe('interrupted');

  const started = Date.now();
  const retried = await project.run({ retry: true });
  expect(retried).toMatchObject({ error: null, status: 'succeeded', id: killed?.id });
  expect(readFileSync(`${folder}/cluster.log`, 'utf8')).toBe('start stop start stop ');
  expect(await tableLines('connect', 'silver.halves')).toEqual([['0', '1', '2', '3']]);
  // The price is 1 a second, so one attempt's charge cannot pass that attempt's duration.
  expect(retried.cost).toBeGreaterThan(0);
  expect(retried.cost).toBeLessThan((Date.now() - started) / 1000);
  expect(retried.cost).toBe(retried.steps[0]?.cost);
});

test('stop runs after a failure, and a retry repeats no append, even one that nobody saw commit', async () => {
  const project = await pipelineProject('connect', RENTED);
  const { folder } = project;
  writeFiles(folder, {
    'in.json': '{"n": 1}\n',
    'add.job.json': {
      version: 1,
      nodes: [
        jsonSource('in', { schema: 'n INT' }),
        { id: 'out', type: 'destination', input: 'in', format: 'delta', path: 'bronze.added', mode: 'append' },
      ],
    },
  });
  const steps = [
    { id: 'add', layer: 'bronze', type: 'job', job: 'add.job.json' },
    sqlStep('log', 'SELECT 1 AS n, {run_id} AS run', { load: 'append' }),
  ];
  project.write([...steps, sqlStep('last', 'SELECT nope FROM silver.log')]);
  const failed = await project.run();
  expect(statusesOf(failed)).toEqual({ add: 'succeeded', log: 'succeeded', last: 'failed' });
  expect(readFileSync(`${folder}/cluster.log`, 'utf8')).toBe('start stop ');
  expect(failed.cost).toBeCloseTo(failed.steps.reduce((sum, { cost }) => sum + (cost ?? NaN), 0));

  forgetCommits(failed);
  project.write(steps);
  expect((await project.run({ retry: true })).error).toBeNull();
  expect(await tableLines('connect', 'bronze.added', 'silver.log')).toEqual([['1'], [`1 ${failed.id}`]]);
});

test('the scheduler fires, and after a kill goes on with its run and makes up for missed times once', async () => {
  const project = await pipelineProject('connect');
  const { folder } = project;
  await project.publish(
    'tick',
    'import os, time\nopen("ticks", "a").write(RUN_ID + " ")\nif not os.path.exists("awake"):\n    time.sleep(600)',
  );
  // Due five times, a moment from now, and then not for a year.
  const soon = new Date(Date.now() + 5_000);
  const due = new Date(soon.getTime() + (soon.getUTCSeconds() > 55 ? 5_000 : 0));
  const cron = `${due.getUTCSeconds()}-${due.getUTCSeconds() + 4} ${due.getUTCMinutes()} ${due.getUTCHours()} ${due.getUTCDate()} ${due.getUTCMonth() + 1} *`;
  project.write([notebookStep('tick')], { schedule: { cron, timezone: 'UTC' } });
  const ticks = (): string[] =>
    existsSync(`${folder}/ticks`) ? readFileSync(`${folder}/ticks`, 'utf8').trim().split(' ') : [];

  const killFirst = start(folder, 'schedule');
  await vi.waitUntil(() => ticks().length === 1, PATIENTLY);
  await killFirst('SIGKILL');
  writeFiles(folder, { awake: '' });
  const stopSecond = start(folder, 'schedule');
  const succeeded = async (): Promise<string[]> =>
    (await listRuns(folder)).filter(({ status }) => status === 'succeeded').map(({ id }) => id);
  await vi.waitUntil(async () => (await succeeded()).length === 2, PATIENTLY);
  await stopSecond('SIGTERM');
  const [madeUp, resumed] = await succeeded();
  expect(ticks()).toEqual([resumed, resumed, madeUp]);
});
