/** The command line as a user gets it: packed, installed outside the checkout, and run as a process. */
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { beforeAll, expect, test, vi } from 'vitest';
import { startProcess } from '../../runner/system/processes';
import { descendantsOf, isRunning } from '../support/processes';
import { TINY_DATA_CONFIGS } from '../support/servers';
import { readRows, scratchFolder } from '../support/spark';
import { ENDLESS_QUERY, endlessOnConnect, PATIENTLY, project, queryJob } from '../spark/runner/jobs';

const SECRET = 'pl4nted/s3cret';

let home: string;

beforeAll(() => {
  home = scratchFolder({ 'package.json': {} });
  execFileSync('npm', ['pack', '--silent', '--pack-destination', home]);
  const tarball = readdirSync(home).find((name) => name.endsWith('.tgz'));
  execFileSync('npm', ['install', '--offline', '--no-audit', `./${tarball}`], { cwd: home });
});

function start(cwd: string, ...args: string[]) {
  const { child, ended } = startProcess([`${home}/node_modules/.bin/jobgraph`, ...args], {
    cwd,
    env: { ...process.env, KEY: SECRET },
  });
  let stdout = '';
  child.stdout.on('data', (chunk: Buffer) => (stdout += chunk.toString()));
  const done = ended.then(({ code, output }) => ({
    code,
    all: output.join('\n'),
    json: () =>
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line) as Record<string, unknown>),
  }));
  return { pid: child.pid!, done };
}

const jobgraph = (cwd: string, ...args: string[]) => start(cwd, ...args).done;

/** A run makes the destination’s folder when it stages its files. */
const isStaging = (folder: string) => readdirSync(folder).length > 4;

function textUnder(folder: string): string {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((entry) => readFileSync(`${entry.parentPath}/${entry.name}`, 'utf8')).join('\n');
}

test('runs the example that it comes with, and lists that run', async () => {
  const folder = scratchFolder({
    'jobgraph.json': { clusters: { local: { type: 'local', configs: TINY_DATA_CONFIGS } } },
  });
  cpSync(`${home}/node_modules/jobgraph/examples/orders`, folder, { recursive: true });
  const { code, all } = await jobgraph(folder, 'run', 'orders.job.json');
  expect(code, all).toBe(0);
  const rows = await readRows('delta', `${folder}/out/orders`);
  expect(rows.length).toBeGreaterThan(0);
  expect(all).toContain(`lake: wrote ${rows.length} rows`);
  expect((await jobgraph(folder, 'runs')).all).toMatch(/succeeded .* local +orders.job.json$/);
  expect((await jobgraph(folder, 'runs', 'last')).all).toContain('has_customer: ');
  expect((await jobgraph(folder, 'runs', 'last', '--log')).all).toContain('Starting Spark');
});

test('gives a line of JSON for every file, stops at a failure unless told otherwise, and hides a secret everywhere', async () => {
  const folder = await project('connect', {
    'good.job.json': queryJob('SELECT {n} AS n'),
    'broken.job.json': { version: 1, nodes: [{ id: 'a', type: 'sorce' }] },
    'leaky.job.json': queryJob("SELECT int(concat(name, '${env:KEY}')) AS n FROM t"),
  });
  const files = ['broken.job.json', 'absent.job.json', 'leaky.job.json', 'good.job.json'];
  const stopped = await jobgraph(folder, 'run', ...files, '--json');
  expect(stopped.json().map(({ status }) => status)).toEqual(['failed', 'skipped', 'skipped', 'skipped']);

  const went = await jobgraph(folder, 'run', ...files, '--json', '--keep-going', '--verbose', '--param', 'n=7');
  expect(went.code).toBe(1);
  expect(went.json()).toMatchObject([
    { file: files[0], status: 'failed', error: expect.stringMatching(/broken.job.json:\d+:\d+: .*sorce/), seconds: 0 },
    { file: files[1], status: 'failed', error: expect.stringContaining('does not exist') },
    { file: files[2], status: 'failed', error: expect.stringContaining('ann***') },
    { file: files[3], status: 'succeeded', error: null, params: { n: '7' } },
  ]);
  expect(await readRows('json', `${folder}/out`)).toEqual([{ n: 7 }]);
  const script = await jobgraph(folder, 'compile', 'leaky.job.json');
  expect(script.code).toBe(0);
  for (const secret of [SECRET, process.env.JOBGRAPH_TEST_TOKEN])
    expect(went.all + script.all + textUnder(folder)).not.toContain(secret);
});

test('previews a node as JSON', async () => {
  const folder = await project('connect', { 'a.job.json': queryJob('SELECT name FROM t ORDER BY id') });
  expect((await jobgraph(folder, 'preview', 'a.job.json', 'step', '--limit', '2', '--json')).json()).toMatchObject([
    { columns: [{ name: 'name', type: 'string' }], rows: [{ name: 'ann' }, { name: null }], truncated: true },
  ]);
});

test('is cancelled by Ctrl+C', async () => {
  const folder = await project('connect', { 'a.job.json': queryJob(ENDLESS_QUERY) });
  const isBusy = await endlessOnConnect();
  const { pid, done } = start(folder, 'run', 'a.job.json', '--json');
  await vi.waitUntil(isBusy, PATIENTLY);
  expect(JSON.stringify(descendantsOf(pid))).not.toContain(process.env.JOBGRAPH_TEST_TOKEN);
  process.kill(pid, 'SIGINT');
  const { code, json } = await done;
  expect([code, json()[0]?.status]).toEqual([130, 'cancelled']);
});

test('leaves no Spark behind when it is killed, and its run shows as interrupted', async () => {
  const job = queryJob(`${ENDLESS_QUERY} WHERE string(id) != '\${env:KEY}'`);
  const folder = await project({ type: 'local', configs: TINY_DATA_CONFIGS }, { 'a.job.json': job });
  const { pid, done } = start(folder, 'run', 'a.job.json');
  await vi.waitUntil(() => isStaging(folder), PATIENTLY);
  const processes = descendantsOf(pid);
  expect(JSON.stringify(processes)).toContain('SparkSubmit');
  expect(JSON.stringify(processes)).not.toContain(SECRET);
  process.kill(pid, 'SIGKILL');
  await done;
  await vi.waitUntil(() => processes.every((entry) => !isRunning(entry.pid)), PATIENTLY);
  expect((await jobgraph(folder, 'runs', '--json')).json()).toMatchObject([{ status: 'interrupted' }]);
});
