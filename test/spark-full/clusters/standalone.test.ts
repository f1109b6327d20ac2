import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { readRunLog } from '../../../runner/history/history';
import { writtenRows } from '../../support/jobs';
import { descendantsOf } from '../../support/processes';
import { startStandalone, TINY_DATA_CONFIGS } from '../../support/servers';
import { python, readRows, testRunner } from '../../support/spark';
import { ENDLESS_QUERY, isWriting, PATIENTLY, project, queryJob } from '../../spark/runner/jobs';

let cluster: Awaited<ReturnType<typeof startStandalone>>;

beforeAll(async () => void (cluster = await startStandalone()));
afterAll(() => cluster.kill());

function profile(configs: object = {}): object {
  const quickExecutors = { 'spark.executor.extraJavaOptions': TINY_DATA_CONFIGS['spark.driver.extraJavaOptions'] };
  return {
    type: 'submit',
    master: cluster.url,
    configs: { ...TINY_DATA_CONFIGS, ...quickExecutors, 'spark.ui.enabled': false, ...configs },
  };
}

function executorLogs(): string {
  const names = readdirSync(cluster.workFolder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /std(out|err)$/.test(name),
  );
  return names.map((name) => readFileSync(`${cluster.workFolder}/${name}`, 'utf8')).join('\n');
}

test('a job with a rule and a merge runs on the worker, and its secret is in no process list or log', async () => {
  const folder = await project(profile({ 'spark.hadoop.fs.key': '${env:KEY}' }));
  cpSync('examples/orders', folder, { recursive: true, filter: (name) => !/(out|\.jobgraph)$/.test(name) });
  const file = `${folder}/orders.job.json`;
  const onLocal = await testRunner.run({ file, cluster: 'local', params: { day: '2026-01-03' } });
  const processes: unknown[] = [];
  const record = await testRunner.run(
    { file, secrets: { KEY: 'hunter22' } },
    { onUpdate: (update) => update.type === 'written' && processes.push(...descendantsOf(process.pid)) },
  );

  expect(record, await readRunLog(record)).toMatchObject({
    status: 'succeeded',
    rules: [{ node: 'has_customer', failedCount: 1 }],
  });
  const [before, merged] = [onLocal, record].map(({ written }) => written.find(({ node }) => node === 'lake')!);
  expect(merged!.updated).toBe(before!.rows);
  expect(merged!.inserted).toBeGreaterThan(0);
  expect(await readRows('delta', `${folder}/out/orders`)).toHaveLength(merged!.rows!);
  expect(executorLogs()).toContain('Finished task');
  expect(JSON.stringify(processes)).toContain('CoarseGrainedExecutorBackend');
  expect(JSON.stringify([processes, executorLogs(), await readRunLog(record)])).not.toContain('hunter22');
});

test('a submitted job is cancelled, tidies up, and gives its executors back', async () => {
  const folder = await project(profile(), { 'a.job.json': queryJob(ENDLESS_QUERY) });
  const cancellation = new AbortController();
  const observer = {
    signal: cancellation.signal,
    onUpdate: (update: Parameters<typeof isWriting>[0]) => isWriting(update) && cancellation.abort(),
  };
  const record = await testRunner.run({ file: `${folder}/a.job.json` }, observer);
  expect(record).toMatchObject({ status: 'cancelled', written: [] });
  expect(record.seconds, 'the script itself reported').toBeGreaterThan(0);
  expect(readdirSync(folder).sort()).toEqual(['.jobgraph', 'a.job.json', 'jobgraph.json', 'rows.csv']);
  await vi.waitUntil(
    () => !JSON.stringify(descendantsOf(process.pid)).includes('CoarseGrainedExecutorBackend'),
    PATIENTLY,
  );
});

test('with accelerate, the worker’s executor runs Comet', async () => {
  const nodes = [
    { id: 'rows', type: 'source', format: 'parquet', path: 'rows' },
    { id: 'totals', type: 'group_by', input: 'rows', by: ['odd'], agg: ['sum(id) AS total'] },
    { id: 'out', type: 'destination', input: 'totals', format: 'json', path: 'out' },
  ];
  const folder = await project({ ...profile(), accelerate: true }, { 'a.job.json': { version: 1, nodes } });
  await python('spark.range(10).selectExpr("id", "id % 2 AS odd").write.parquet(args)', { args: `${folder}/rows` });
  const record = await testRunner.run({ file: `${folder}/a.job.json` });
  expect(writtenRows(folder, 'out'), await readRunLog(record)).toEqual([
    { odd: 0, total: 20 },
    { odd: 1, total: 25 },
  ]);
  expect(executorLogs()).toContain('Comet native library');
});
