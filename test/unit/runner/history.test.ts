import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, utimesSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { expect, test } from 'vitest';
import { paramsOf } from '../../../core/run/wording';
import {
  KEPT_DAYS,
  KEPT_RUNS,
  listRuns,
  logFileOf,
  moveRuns,
  readRunLog,
  runIdAt,
  runsOf,
} from '../../../runner/history/history';
import { newRecord, Recording } from '../../../runner/history/recording';
import { Runner } from '../../../runner/runner';
import { scratchFolder, writeFiles } from '../../support/scratch';

const recordFor = (file: string, params = {}) => newRecord({ kind: 'run', file, name: 'a', cluster: 'local', params });

function plant(folder: string, id: string, changes: object = {}): string {
  const name = `.jobgraph/runs/${id}.json`;
  const owner = { host: hostname(), pid: process.pid };
  writeFiles(folder, { [name]: { ...recordFor('a.job.json'), id, status: 'succeeded', owner, ...changes } });
  return path.join(folder, name);
}

const idAgo = (milliseconds: number) => runIdAt(new Date(Date.now() - milliseconds), 'abcd');

test('a run is listed while it runs and after, is ignored by git, and moves with its project', async () => {
  const folder = path.join(scratchFolder({ 'old/jobs/a.job.json': '' }), 'old');
  execFileSync('git', ['init', '-q', folder]);
  const recording = await Recording.begin(
    recordFor(`${folder}/jobs/a.job.json`, { day: '1', db_password: 'hunter22' }),
  );
  recording.apply({ type: 'log', text: 'hello' });
  recording.apply({ type: 'read', node: 'a', rows: 3 });
  expect(await listRuns(`${folder}/jobs`)).toMatchObject([
    { status: 'running', params: { day: '1', db_password: '***' } },
  ]);
  await recording.finish({ status: 'succeeded' });
  expect(execFileSync('git', ['-C', folder, 'status', '--porcelain', '-uall'], { encoding: 'utf8' })).toBe(
    '?? jobs/a.job.json\n',
  );

  const moved = path.join(folder, '../new');
  renameSync(folder, moved);
  const [record] = await listRuns(path.dirname(moved), { file: `${moved}/jobs/a.job.json` });
  expect(record).toMatchObject({ status: 'succeeded', read: [{ rows: 3 }] });
  expect(await readRunLog(record!)).toBe('hello\n');
});

test('runs and their logs are found after a nearer project is made, and follow a file that is moved', async () => {
  const folder = scratchFolder({ 'jobgraph.json': {}, 'jobs/a.job.json': '', 'other/jobgraph.json': {} });
  for (const file of ['jobs/a.job.json', 'outer.job.json']) {
    const recording = await Recording.begin(recordFor(`${folder}/${file}`));
    recording.writeLog(file);
    await recording.finish({ status: 'succeeded' });
  }
  const logsOf = async (file: string) => Promise.all((await runsOf(`${folder}/${file}`)).map(readRunLog));
  writeFiles(folder, { 'jobs/jobgraph.json': {} });
  expect(await listRuns(`${folder}/jobs`)).toHaveLength(1);
  expect(await logsOf('jobs/a.job.json')).toEqual(['jobs/a.job.json\n']);

  await moveRuns(`${folder}/jobs/a.job.json`, `${folder}/jobs/b.job.json`);
  await moveRuns(`${folder}/jobs`, `${folder}/other/jobs`);
  expect([await logsOf('jobs/a.job.json'), await logsOf('other/jobs/b.job.json')]).toEqual([[], ['jobs/a.job.json\n']]);
  expect(await listRuns(folder)).toHaveLength(2);
});

test('a run’s record has the defaults that it took, but no secret among them', async () => {
  const params = { day: { default: 'mon' }, zone: { default: 'a' }, api_key: { default: 'hunter22' } };
  const nodes = [{ id: 'in', type: 'source', format: 'nonsense', path: '{day}/{zone}/{api_key}' }];
  const folder = scratchFolder({ 'a.job.json': { version: 1, params, nodes } });
  await new Runner().run({ file: `${folder}/a.job.json`, paramTexts: { zone: 'b' } });
  expect((await listRuns(folder)).map(paramsOf)).toEqual([{ day: 'mon', zone: 'b', api_key: '***' }]);
});

test('a run whose process is gone, or silent, is interrupted; a damaged record hides no other', async () => {
  const folder = scratchFolder({ [`.jobgraph/runs/${idAgo(0)}.json`]: '{"id": ' });
  plant(folder, idAgo(1_000), { status: 'running', owner: { host: hostname(), pid: spawnSync('node', ['-v']).pid } });
  utimesSync(plant(folder, idAgo(2_000), { status: 'running' }), 0, 0);
  plant(folder, idAgo(3_000), { status: 'running' });
  expect((await listRuns(folder)).map(({ status }) => status)).toEqual(['interrupted', 'interrupted', 'running']);
});

test('runs beyond the retention go, but not one that is still running', async () => {
  const folder = scratchFolder();
  const longAgo = (KEPT_DAYS + 1) * 86_400_000;
  const [old, busy] = [plant(folder, idAgo(longAgo)), plant(folder, idAgo(longAgo + 1_000), { status: 'running' })];
  const finishOne = async () => (await Recording.begin(recordFor(`${folder}/a.job.json`))).finish({ status: 'failed' });
  await finishOne();
  expect([old, busy].map(existsSync)).toEqual([false, true]);
  for (let index = 1; index <= KEPT_RUNS; index++) plant(folder, idAgo(index * 60_000));
  await finishOne();
  expect(await listRuns(folder)).toHaveLength(KEPT_RUNS + 1);
});

test('a path that is no job file leaves no history', async () => {
  const folder = scratchFolder({ 'jobs/a.txt': '' });
  for (const name of ['jobs', 'absent.job.json'])
    expect((await new Runner().run({ file: `${folder}/${name}` })).status).toBe('failed');
  expect(existsSync(`${folder}/.jobgraph`)).toBe(false);
});

test('a data file in the place of a job is named as that', async () => {
  const { error } = await new Runner().run({ file: `${scratchFolder({ 'rows.csv': 'id\n1\n' })}/rows.csv` });
  expect(error?.message).toMatch(/rows.csv is not a job. Name a \*.job.json file/);
});

test('a very long log keeps its beginning and its end', async () => {
  const recording = await Recording.begin(recordFor(`${scratchFolder()}/a.job.json`));
  for (let line = 0; line < 50_000; line++) recording.writeLog(`${line} ${'x'.repeat(100)}`);
  const log = readFileSync(logFileOf(await recording.finish({ status: 'failed' })), 'utf8');
  expect(log.length).toBeLessThan(2_200_000);
  expect(log).toMatch(/^0 x[^]*\n49999 x+\n$/);
});
