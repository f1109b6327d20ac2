/** A cluster's commands and cluster deploy mode, against shell scripts that print what the real tools do. */
import { existsSync, readFileSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { explainLostSpark } from '../../../core/clusters/explain';
import type { Execution } from '../../../runner/execution/execution';
import { Lease } from '../../../runner/clusters/lease';
import { plainScript } from '../../../runner/clusters/probe';
import { listRuns, readRunLog } from '../../../runner/history/history';
import { runProcess } from '../../../runner/system/processes';
import { Runner } from '../../../runner/runner';
import { Secrets } from '../../../runner/config/secrets';
import { supervisorIn, writeRuntime } from '../../../runner/system/runtime-folder';
import { withDefaults } from '../../../runner/config/settings';
import { sqlStep } from '../../support/notebooks';
import { scratchFolder, writeFiles } from '../../support/scratch';
import { finished, JOB, ON_YARN, runWith } from './scripted-submit';

const UNTIL_KILLED = 'until grep -q -e -kill "$CALLS"; do sleep 0.05; done';

afterEach(() => vi.unstubAllEnvs());

test('a secret parameter is never uploaded to a cluster, though a driver on this machine may have it', async () => {
  const job = { ...JOB, params: { password: {} }, nodes: [{ ...JOB.nodes[0], path: 'in/{password}' }, JOB.nodes[1]] };
  const profile = { params: { password: 'hunter22' } };
  const refused = await runWith(profile, { submit: ON_YARN }, undefined, job);
  expect(refused).toMatchObject({ calls: [], error: { message: expect.stringContaining('"password"') } });
  const here = await runWith({ ...profile, deploy_mode: 'client' }, { submit: finished('succeeded') }, undefined, job);
  expect(here.status).toBe('succeeded');
});

describe('the outcome of a submitted job', () => {
  test("comes from the driver's log, and YARN tries it only once", async () => {
    const run = await runWith(
      { configs: { 'spark.hadoop.key': '${env:KEY}' } },
      { submit: ON_YARN, yarn: finished('skipped') },
    );
    expect(run).toMatchObject({ status: 'skipped', seconds: 2, error: null });
    expect(run.calls[0]).toMatch(/--master yarn --deploy-mode cluster .*spark.yarn.maxAppAttempts=1/);
    expect(run.calls[0]).not.toContain('hunter22');
  });

  test('is unknown where only the exit code speaks for it', async () => {
    expect((await runWith({}, { submit: ON_YARN })).error?.message).toContain(
      'yarn logs -applicationId application_17_0001',
    );
    expect((await runWith({ deploy_mode: 'client' }, { submit: 'exit 0' })).status).toBe('unknown');
  });

  test('is unknown where the driver died after it had begun', async () => {
    const submit = `echo '##jobgraph {"type": "started", "sparkVersion": "4"}'; exit 137`;
    expect(await runWith({ deploy_mode: 'client' }, { submit })).toMatchObject({ status: 'unknown' });
  });

  test('is a failure where Kubernetes says so, although spark-submit exits with 0', async () => {
    const configs = { 'spark.kubernetes.container.image': 'a', 'spark.kubernetes.file.upload.path': 's3a://b' };
    const submit = `echo "Waiting for application copy with application ID spark-1 and submission ID etl:copy-driver to finish..."
      echo "  phase: Failed"; echo "    termination reason: OOMKilled"`;
    expect(await runWith({ master: 'k8s://https://127.0.0.1:1', configs }, { submit })).toMatchObject({
      status: 'failed',
      error: { message: expect.stringContaining('etl:copy-driver failed: OOMKilled.') },
    });
  });

  test('of a driver that died names the cause in its log, and what it had written', async () => {
    const written = { type: 'written', node: 'out', path: 'out/a', mode: 'append', rows: 1 };
    const yarn = `echo '##jobgraph ${JSON.stringify(written)}'; echo 'java.lang.OutOfMemoryError: Java heap space'`;
    const { error } = await runWith({}, { submit: `${ON_YARN}; echo "  final status: FAILED"; exit 1`, yarn });
    expect(error?.message).toMatch(/failed: Java heap space\..*\nWritten: out\/a\.$/);
  });

  test.each([
    ['cluster', 'Client: Application diagnostics'],
    ['client', 'YarnClientSchedulerBackend: Diagnostics'],
  ])("in %s mode is YARN's reason where YARN ended it, which the script cannot see", async (deploy_mode, lead) => {
    const submit = (reason: string) =>
      `${ON_YARN}; echo "  final status: FAILED"; ${finished('failed')}; echo "ERROR ${lead} message: ${reason}"; exit 1`;
    const messageOf = async (reason: string) =>
      (await runWith({ deploy_mode }, { submit: submit(reason) })).error?.message ?? '';
    expect(await messageOf('Max number of executor failures (3) reached')).toMatch(/^YARN ended .*: Max number/);
    expect(await messageOf('User application exited with status 1')).not.toContain('YARN');
  });

  test("waits for the driver's log though another node's has come, unless YARN gathers none", async () => {
    const submit = `${ON_YARN}; echo "  final status: SUCCEEDED"`;
    const yarn = (status: string) => `if [ $1 = application ]; then echo "Log Aggregation Status : ${status}"
      elif [ "$(grep -c 'yarn logs' "$CALLS")" = 2 ]; then ${finished('succeeded')}; else echo an executor; fi`;
    for (const status of ['RUNNING', 'SUCCEEDED'])
      expect((await runWith({}, { submit, yarn: yarn(status) })).status).toBe('succeeded');
    expect(await runWith({}, { submit, yarn: yarn('DISABLED') })).toMatchObject({
      status: 'unknown',
      error: { message: expect.stringContaining('yarn.log-aggregation-enable') },
    });
  });

  test('says why it is unknown where spark-submit logs too little, or was lost', async () => {
    expect((await runWith({}, { submit: 'true' })).error?.message).toContain('level INFO');
    expect((await runWith({}, { submit: `${ON_YARN}; exit 137` })).error?.message).toContain('may still be running');
  });

  test('gives the cause, and no stack trace, where it could not start', async () => {
    const submit = `echo 'Exception in thread "main" org.apache.spark.SparkException: HADOOP_CONF_DIR must be set.'; echo '\tat a.b(C)'; exit 1`;
    expect((await runWith({}, { submit })).error?.message).toMatch(
      /^Spark did not start: HADOOP_CONF_DIR must be set\. Check/,
    );
    expect((await runWith({ spark_submit: 'bin/absent' }, {})).error?.message).toMatch(/bin\/absent was not found/);
  });

  test('is cancelled only once the cluster has killed the application', async () => {
    const submit = `${ON_YARN}; ${UNTIL_KILLED}`;
    const killed = await runWith({}, { submit, yarn: 'true' }, 'Submitted');
    expect(killed.status).toBe('cancelled');
    expect(killed.calls).toContain('yarn application -kill application_17_0001');
    expect((await runWith({}, { submit }, 'Submitted')).error?.message).toContain('may still be running');
    // It may have written, and nothing says so.
    const running = `${ON_YARN}; echo "(state: RUNNING)"; ${UNTIL_KILLED}`;
    expect(await runWith({}, { submit: running, yarn: '[ $2 = -kill ]' }, 'RUNNING')).toMatchObject({
      status: 'unknown',
      error: { message: expect.stringContaining('was stopped, but its log could not be fetched') },
    });
    expect(await runWith({}, { submit: 'echo quiet; sleep 60' }, 'quiet')).toMatchObject({
      status: 'unknown',
      error: { message: expect.stringContaining('may still be running') },
    });
  });
});

test("a parameter that fills a password is hidden like any secret, and a node's findings reach the log", async () => {
  const source = { id: 'rows', type: 'source', format: 'parquet', path: 'in', options: { password: '{senha}' } };
  const warning = `echo '##jobgraph {"type": "warning", "node": "rows", "message": "refused hunter33"}'`;
  const job = { ...JOB, nodes: [source, JOB.nodes[1]] };
  const run = await runWith(
    { deploy_mode: 'client', params: { senha: 'hunter33' } },
    { submit: warning },
    undefined,
    job,
  );
  expect(run.params).toEqual({ senha: '***' });
  expect(await readRunLog(run)).toContain('rows: warning: refused ***');
});

test('the script and its parameters are removed even if the runner is gone', async () => {
  const folder = `${scratchFolder({ 'jobgraph-submit-1/job.py': '' })}/jobgraph-submit-1`;
  await writeRuntime(folder, { withHost: true });
  await runProcess(['python3', supervisorIn(folder), '--grace=0', 'sleep', '60'], { cwd: folder });
  expect(existsSync(folder)).toBe(false);
});

test('a run that loses its Spark still says what it had written', async () => {
  const written = { type: 'written', node: 'a', path: 'out/a', mode: 'append', rows: 1 };
  const execute = ({ onLine }: Execution) => {
    onLine(`##jobgraph ${JSON.stringify(written)}`);
    return Promise.resolve({ lost: explainLostSpark([], undefined) });
  };
  const cluster = { name: 'local', profile: { type: 'local' as const }, folder: '.' };
  const lease = new Lease(cluster, new Secrets(), withDefaults(), { execute, close: vi.fn() }, undefined);
  expect((await lease.run(plainScript(''))).error?.message).toMatch(
    /Check what its destinations hold.*\nWritten: out\/a\.$/,
  );
});

describe('start and stop', () => {
  const bracket = { deploy_mode: 'client', start: ['up', 'a b; c'], stop: ['down'], price_per_hour: 3600 };
  const tools = { up: 'echo "ready $KEY"', down: 'true', submit: finished('succeeded') };

  test('bracket a run, which is charged for and recorded', async () => {
    const run = await runWith({ ...bracket, configs: { 'spark.key': '${env:KEY}' } }, tools);
    expect(run.programs).toEqual(['up', 'submit', 'down']);
    expect(run.calls[0]).toBe('up a b; c');
    expect(run.cost).toBeGreaterThan(0);
    expect(await listRuns(run.folder)).toMatchObject([{ status: 'succeeded', cluster: 'prod', cost: run.cost }]);
    expect(await readRunLog(run)).toContain('ready ***');
  });

  test.each([
    ['a failed job', { submit: finished('failed') }, undefined, 'failed'],
    ['a failed start', { up: 'echo no quota; exit 1' }, undefined, 'failed'],
    ['a cancelled job', { submit: 'echo busy; sleep 60' }, 'busy', 'cancelled'],
    ['a cancelled start', { up: 'echo busy; sleep 60' }, 'busy', 'cancelled'],
  ])('stop follows %s', async (_, changes, cancelAt, status) => {
    const run = await runWith(bracket, { ...tools, ...changes }, cancelAt);
    expect([run.status, run.programs.at(-1)]).toEqual([status, 'down']);
  });

  test('of two runs at once do not overlap, since one would stop the other’s cluster', async () => {
    const { request, folder } = await runWith(bracket, tools);
    const records = await Promise.all([new Runner().run(request), new Runner().run(request)]);
    expect(records.map(({ status }) => status)).toEqual(['succeeded', 'succeeded']);
    expect(readFileSync(`${folder}/calls`, 'utf8').match(/^\w+/gm)?.join(' ')).toBe('up submit down '.repeat(3).trim());
  });

  test('charge a retried pipeline once for each step, and once for the start', async () => {
    const failsOnce = `[ "$(grep -c ^submit "$CALLS")" = 3 ] && ${finished('failed')} || ${finished('succeeded')}`;
    const { folder } = await runWith(bracket, { ...tools, up: 'sleep 1', submit: failsOnce });
    const steps = [sqlStep('a', 'SELECT 1'), sqlStep('b', 'SELECT 2')];
    writeFiles(folder, { 'p.pipeline.json': { version: 1, warehouse: 'lake', cluster: 'prod', steps } });
    const file = `${folder}/p.pipeline.json`;
    const failed = await new Runner().runPipeline({ file });
    expect(failed.steps.map(({ status }) => status)).toEqual(['succeeded', 'failed']);

    const began = performance.now();
    const retried = await new Runner().runPipeline({ file, retry: true });
    const [a = NaN, b = NaN] = retried.steps.map(({ cost }) => cost ?? NaN);
    expect(retried).toMatchObject({ status: 'succeeded', cost: a + b });
    // The price is 1 a second, and a start takes at least one.
    expect([a, a >= 1]).toEqual([failed.steps[0]?.cost, true]);
    expect(retried.elapsed).toBeGreaterThan(2);
    expect(b).toBeLessThan((performance.now() - began) / 1000 - 1);
  });

  test('a start that hangs is given up', async () => {
    const run = await runWith(
      { ...bracket, stop: undefined, command_timeout_minutes: 0.002 },
      { ...tools, up: 'sleep 60' },
    );
    expect(run.error?.message).toMatch(/start command of "prod" failed: it took longer than/);
  });

  test("a failed stop is a warning beside the job's own outcome", async () => {
    const run = await runWith(bracket, { ...tools, down: 'echo denied; exit 1' });
    expect(run).toMatchObject({
      status: 'succeeded',
      warning: expect.stringMatching(/denied. The cluster may still be up/),
    });
  });
});
