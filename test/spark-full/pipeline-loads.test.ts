/** Incremental steps, through the command line and the runner, on Connect so that a killed command leaves Spark up. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { beforeAll, expect, test, vi } from 'vitest';
import type { JsonObject } from '../../core/syntax/json';
import { forNode } from '../../scripts/bundling';
import { forgetCommits } from '../spark/pipelines/records';
import { sqlStep } from '../support/notebooks';
import { pipelineProject, statusesOf, tableLines } from '../support/pipelines';
import { readRows, scratchFolder, testRunner, writeFiles } from '../support/spark';

const PATIENTLY = { timeout: 120_000, interval: 200 };
const cli = `${scratchFolder()}/cli.js`;

beforeAll(() => build({ ...forNode, entryPoints: ['cli/main.ts'], outfile: cli }));

function jobgraph(cwd: string, ...args: string[]): Promise<{ code: number; out: string }> {
  return new Promise((resolve) =>
    execFile(process.execPath, [cli, ...args], { cwd }, (error, stdout, stderr) =>
      resolve({ code: Number(error?.code ?? 0), out: error ? stderr : stdout }),
    ),
  );
}

const LANDING = {
  id: 'files',
  type: 'source',
  format: 'json',
  path: 'landing',
  schema: 'n INT',
  incremental: { by: 'file' },
};
const INGEST = { id: 'ingest', layer: 'bronze', type: 'job', job: 'ingest.job.json' };
const appending = (id: string, format: string, path: string): JsonObject => ({
  id,
  type: 'destination',
  input: 'files',
  format,
  path,
  mode: 'append',
});
const arrive = (folder: string, n: number): void => writeFiles(folder, { [`landing/${n}.json`]: `{"n": ${n}}\n` });

const HOLD = `import os, time

def hold(df, flag):
    if not os.path.exists(flag):
        open(flag, "w").close()
        time.sleep(600)
    return df
`;

test('a retry after a kill gives each destination every row once, also where nobody saw it commit', async () => {
  const project = await pipelineProject('connect');
  const { folder } = project;
  const held = {
    id: 'held',
    type: 'python',
    input: 'files',
    file: 'hold.py',
    function: 'hold',
    args: { flag: `${folder}/held` },
  };
  const nodes = [
    LANDING,
    held,
    appending('copy', 'json', 'copy'),
    { ...appending('table', 'delta', 'bronze.killed'), input: 'held' },
  ];
  const writeTotal = (sum: string): void =>
    project.write([INGEST, sqlStep('killed_total', `SELECT ${sum} AS n FROM bronze.killed`)]);
  writeFiles(folder, { 'ingest.job.json': { version: 1, nodes }, 'hold.py': HOLD });
  writeTotal("raise_error('Not yet')");
  arrive(folder, 1);

  const child = spawn(process.execPath, [cli, 'run', 'test.pipeline.json'], { cwd: folder, stdio: 'ignore' });
  const ended = once(child, 'exit');
  await vi.waitUntil(() => existsSync(`${folder}/held`), PATIENTLY);
  child.kill('SIGKILL');
  await ended;
  const first = await project.run({ retry: true });
  expect(statusesOf(first)).toEqual({ ingest: 'succeeded', killed_total: 'failed' });

  await forgetCommits(first);
  writeTotal('sum(n)');
  arrive(folder, 2);
  const retried = await project.run({ retry: true });
  expect(retried).toMatchObject({ error: null, status: 'succeeded' });
  expect(await tableLines('connect', 'bronze.killed', 'silver.killed_total')).toEqual([['1', '2'], ['3']]);
  expect((await readRows('json', `${folder}/copy`, { on: 'connect' })).map(({ n }) => n).sort()).toEqual([1, 2]);
});

test('nothing new stops no later step; the state is shown and set; a full refresh is finished by a retry', async () => {
  const project = await pipelineProject('connect');
  const { folder } = project;
  const job = `${folder}/ingest.job.json`;
  writeFiles(folder, {
    'ingest.job.json': { version: 1, nodes: [LANDING, appending('table', 'delta', 'bronze.kept')] },
  });
  const writeTotal = (sum: string): void =>
    project.write([INGEST, sqlStep('kept_total', `SELECT ${sum} AS n FROM bronze.kept`)]);
  const tables = () => tableLines('connect', 'bronze.kept', 'silver.kept_total');
  arrive(folder, 1);
  writeTotal('sum(n)');
  expect((await project.run({ layer: 'bronze' })).error).toBeNull();
  expect(statusesOf(await project.run())).toEqual({ ingest: 'skipped', kept_total: 'succeeded' });

  arrive(folder, 2);
  const previewOf = (whole: boolean) => testRunner.preview({ file: job, node: 'files', whole });
  expect(await previewOf(false)).toMatchObject({
    preview: { rows: [[2]], increments: [{ batch: { text: '1 new file' } }] },
  });
  expect(await previewOf(true)).toMatchObject({ preview: { rows: { length: 2 }, increments: [{ batch: null }] } });
  expect((await jobgraph(folder, 'state', 'test.pipeline.json')).out).toMatch(
    /^step .*\ningest +files +table +file +1 file /,
  );
  const set = await jobgraph(folder, 'state', 'ingest.job.json', '--set', 'now', '--json');
  expect(JSON.parse(set.out)).toMatchObject([{ source: 'files', destination: 'table', mark: '2 files' }]);
  expect(await testRunner.state({ file: project.file, edit: { clear: true } })).toMatchObject({
    marks: [{ step: 'ingest', text: null }],
  });
  expect((await project.run()).error?.message).toContain('jobgraph state');

  writeFiles(folder, { 'landing/3.json': '{"n": "three"}\n' });
  const refresh = await jobgraph(folder, 'run', 'test.pipeline.json', '--full-refresh');
  expect(refresh).toMatchObject({
    code: 1,
    out: expect.stringContaining('The full refresh of test.pipeline.json failed'),
  });
  rmSync(`${folder}/landing/3.json`);
  expect(await project.run({ retry: true })).toMatchObject({ error: null, fullRefresh: true });
  expect(await tables()).toEqual([['1', '2'], ['3']]);
});
