/** Jobs on real YARN. They run side by side, since each is mostly the start of its JVMs. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import type { RunUpdate } from '../../../core/run/result';
import { readRunLog } from '../../../runner/history/history';
import { Runner } from '../../../runner/runner';
import { PATIENTLY, project, queryJob, SOURCE } from '../../spark/runner/jobs';
import { descendantsOf, listeningAddresses } from '../../support/processes';
import { startYarn, type Yarn } from '../../support/yarn';

const SECRETS = { QUEUE: 'nightly', KEY: 'hunter22' };
const PLAIN_SECRET = 'swordfish9';
const LOOPBACK = /^(0100007F|0{16}FFFF00000100007F|0{24}01000000)$/;

const NAMED = 'SELECT id, upper(name) AS name FROM t WHERE name IS NOT NULL';
const ROWS = [
  { id: 1, name: 'ANN' },
  { id: 3, name: 'CY' },
];
const SLEEPING = "SELECT reflect('java.lang.Thread', 'sleep', 600000 + id) AS slept FROM range(1)";

const EXECUTORS_ON_DEMAND = { 'spark.dynamicAllocation.enabled': true, 'spark.executor.instances': 0 };

let yarn: Yarn;
let runOf: Awaited<ReturnType<typeof runAll>>;
/** Of all that ran at any time that a run reported something. */
const seen = { commandLines: new Set<string>(), addresses: new Set<string>() };

function look(): void {
  for (const { pid, commandLine } of descendantsOf(process.pid)) {
    seen.commandLines.add(commandLine);
    if (/org\.apache\.hadoop\.yarn\.server|spark\.deploy\.yarn|--master yarn|YarnCoarse/.test(commandLine))
      for (const address of listeningAddresses(pid)) seen.addresses.add(address);
  }
}

async function start(name: string, mode: string, job: object, configs: object = {}, more: object = {}) {
  const all = { ...yarn.configs, 'spark.yarn.queue': '${env:QUEUE}', ...configs };
  const profile = { type: 'submit', master: 'yarn', deploy_mode: mode, base_path: '.', configs: all, ...more };
  const folder = await project(profile, { 'a.job.json': { ...job, name } });
  const cancellation = new AbortController();
  const run = { name, folder, id: '', phases: [] as string[], isOver: false };
  const onUpdate = (update: RunUpdate): void => {
    if (update.type === 'phase' || update.type === 'written') look();
    if (update.type !== 'phase') return;
    run.phases.push(update.message);
    run.id ||= /application_\w+/.exec(update.message)?.[0] ?? '';
  };
  const ended = new Runner()
    .run({ file: `${folder}/a.job.json`, secrets: SECRETS }, { signal: cancellation.signal, onUpdate })
    .then(async (record) => ({ ...run, record, log: await readRunLog(record) }))
    .finally(() => (run.isOver = true));
  /** A run that has ended reaches nothing more, and its test says why. */
  const reaches = (condition: (now: typeof run) => boolean) =>
    vi.waitUntil(() => run.isOver || condition(run), { ...PATIENTLY, timeout: 400_000 });
  return { ended, reaches, cancel: () => cancellation.abort() };
}

/** Here an application's logs come only after those of all that started before it. */
async function runAll() {
  const job = queryJob(NAMED);
  const password = { 'spark.hadoop.fs.password': PLAIN_SECRET };
  const isStarted = ({ id }: { id: string }): boolean => id !== '' && yarn.hasStarted(id);

  const cancelled = await start('cancelled', 'cluster', queryJob(SLEEPING));
  const queued = await start('queued', 'client', job, { 'spark.yarn.queue': 'full' });
  const leavesQueue = queued.reaches(({ id }) => id !== '').then(queued.cancel);
  await cancelled.reaches(isStarted);

  const unreadable = job.nodes.with(0, { ...SOURCE, path: 'absent.{day}.csv' });
  const failing = { ...job, nodes: unreadable, params: { day: { default: 'x' } } };
  const failed = await start('failed', 'cluster', failing, EXECUTORS_ON_DEMAND);
  const refused = await start('refused', 'cluster', job, { 'spark.yarn.queue': 'nowhere' });
  await failed.reaches(isStarted);

  const lake = { id: 'lake', type: 'destination', input: 'step', format: 'delta', path: 'lake' };
  const cluster = await start('cluster', 'cluster', { ...job, nodes: [...job.nodes, lake] }, password, {
    accelerate: true,
  });
  const client = await start('client', 'client', job, { ...password, 'spark.hadoop.fs.key': '${env:KEY}' });
  await failed.reaches(({ id, phases }) => phases.includes(`Waiting for the log of ${id}`));
  await cancelled.reaches(({ folder }) => existsSync(`${folder}/out`));
  cancelled.cancel();
  await leavesQueue;

  const all = await Promise.all([cancelled, queued, failed, refused, cluster, client].map(({ ended }) => ended));
  const applications = await yarn.applications();
  return (name: string) => ({
    ...all.find((run) => run.name === name)!,
    application: applications.find((application) => application.name === name),
  });
}

function jsonIn(folder: string): Record<string, unknown>[] {
  const names = readdirSync(folder).filter((name) => /^[^._].*\.json$/.test(name));
  const lines = names.flatMap((name) => readFileSync(`${folder}/${name}`, 'utf8').trim().split('\n'));
  return lines.map((line) => JSON.parse(line) as Record<string, unknown>);
}

beforeAll(async () => {
  yarn = await startYarn();
  for (const [name, value] of Object.entries(yarn.env)) vi.stubEnv(name, value);
  runOf = await runAll();
});

afterAll(async () => {
  vi.unstubAllEnvs();
  await yarn.stop();
});

test('in client mode a job writes its rows, in the queue that the environment names', () => {
  const { record, folder, application, log } = runOf('client');
  expect(record, log).toMatchObject({ status: 'succeeded', written: [{ rows: 2 }] });
  expect(jsonIn(`${folder}/out`)).toEqual(ROWS);
  expect(application?.queue).toMatch(/nightly$/);
  expect(log).not.toMatch(/hunter22|swordfish9/);
});

test('so it does in cluster mode, with the jars of Delta and Comet, and its report comes from its log', () => {
  const { record, folder, application, log } = runOf('cluster');
  expect(record, log).toMatchObject({ status: 'succeeded', written: [{ rows: 2 }, { node: 'lake', rows: 2 }] });
  expect(jsonIn(`${folder}/out`)).toEqual(ROWS);
  const added = jsonIn(`${folder}/lake/_delta_log`).flatMap(({ add }) => (add as { stats: string } | undefined) ?? []);
  expect(added.map(({ stats }) => JSON.parse(stats) as unknown)).toMatchObject([
    { numRecords: 2, minValues: ROWS[0], maxValues: ROWS[1] },
  ]);
  expect(application).toMatchObject({ queue: expect.stringMatching(/nightly$/), finalStatus: 'SUCCEEDED' });
  expect(log).not.toContain(PLAIN_SECRET);
});

test('a job that fails names its node, though its log comes late, and YARN tries it once', () => {
  const { record, application, log, id, phases } = runOf('failed');
  expect(record, log).toMatchObject({
    status: 'failed',
    error: { kind: 'job', node: 'rows', message: expect.stringContaining('absent.x.csv') },
  });
  expect(phases).toContain(`Waiting for the log of ${id}`);
  expect(application?.finalStatus).toBe('FAILED');
  expect(log.match(/(?<=Container: container_\d+_\d+_)\d+/g), 'the attempts').toEqual(['01']);
});

test('a cancelled job is killed with its containers, and has written nothing', async () => {
  const { record, folder, application, log, id } = runOf('cancelled');
  expect(record, log).toMatchObject({ status: 'cancelled', written: [], sparkVersion: expect.stringMatching(/^4/) });
  expect(application).toMatchObject({ state: 'KILLED' });
  expect(jsonIn(`${folder}/out`)).toEqual([]);
  await vi.waitUntil(() => !JSON.stringify(descendantsOf(process.pid)).includes(id), PATIENTLY);
});

test('one that is cancelled in client mode while it waits in a queue leaves that queue', () => {
  const { record, application, log } = runOf('queued');
  expect([record.status, application?.state], log).toEqual(['cancelled', 'KILLED']);
});

test('a queue that does not exist is named', () => {
  const { record, log } = runOf('refused');
  expect(record, log).toMatchObject({ status: 'failed', error: { message: expect.stringMatching(/queue.*nowhere/) } });
});

test('no secret was on a command line, and every port on loopback', () => {
  const commandLines = [...seen.commandLines].join('\n');
  expect(commandLines).toMatch(/SparkSubmit.*--master yarn/);
  expect(commandLines).toContain('YarnCoarseGrainedExecutorBackend');
  expect(commandLines).not.toMatch(/hunter22|swordfish9/);
  expect(seen.addresses.size).toBeGreaterThan(0);
  expect([...seen.addresses].filter((address) => !LOOPBACK.test(address))).toEqual([]);
});
