import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { exportFile, type ExportFlags } from '../../../cli/export';
import { quartzOf } from '../../../core/pipeline/export/quartz';
import type { JsonObject } from '../../../core/syntax/json';
import { jsonDestination, jsonSource, linked } from '../../support/jobs';
import { sqlStep } from '../../support/notebooks';
import { scratchFolder, writeFiles } from '../../support/scratch';

const APPENDS_FILES = { version: 1, nodes: linked(jsonSource('in'), jsonDestination('out', { mode: 'append' })) };

async function exported(pipeline: JsonObject, flags: Partial<ExportFlags> = {}, folder = scratchFolder()) {
  writeFiles(folder, {
    'p.pipeline.json': { version: 1, warehouse: 'lake', ...pipeline },
    'jobs/a.job.json': APPENDS_FILES,
    'jobs/tuned.job.json': {
      ...APPENDS_FILES,
      spark: { configs: { 'spark.executor.memory': '8g', 'spark.sql.shuffle.partitions': 8 } },
    },
    'jobgraph.json': {
      clusters: {
        prod: { type: 'connect', url: 'sc://prod', base_path: 's3a://${env:BUCKET}/x' },
        west: { type: 'local', params: { n: 'west', db_password: 'hunter44' } },
      },
    },
  });
  const printing = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  try {
    await exportFile(`${folder}/p.pipeline.json`, { to: 'airflow', output: `${folder}/out`, ...flags });
    const read = (name: string): string => readFileSync(`${folder}/out/${name}`, 'utf8');
    return { folder, read, notes: printing.mock.calls.join('\n') };
  } finally {
    printing.mockRestore();
  }
}

test('a task waits for the steps that it needs, under a name that is safe and its own', async () => {
  const { read } = await exported({
    name: 'Vendas do mês """',
    steps: [
      sqlStep('A b', 'SELECT 1', { table: 'a' }),
      sqlStep('a/b', 'SELECT * FROM a', { table: 'b' }),
      sqlStep('each', 'SELECT * FROM a, b', { table: 'c{n}', for_each: [{ n: 1 }, { n: 2 }] }),
      sqlStep('apart', 'SELECT 1'),
    ],
  });
  expect(read('vendas_do_mes_dag.py').match(/\w+ >> \w+/g)).toEqual([
    'step_a_b >> step_a_b_2',
    'step_a_b_2 >> step_each_1',
    'step_a_b_2 >> step_each_2',
  ]);
  expect(read('vendas_do_mes_steps/run_each_2.py')).toContain('jg.Param("n", default=2)');
});

test('a step that could double rows gets no second try and no backfill, and the export says so', async () => {
  const steps = [{ id: 'a', layer: 'bronze', type: 'job', job: 'jobs/a.job.json', retries: 3 }];
  const { read, notes, folder } = await exported({ steps, alerts: { webhook: '${env:A}' } });
  expect(notes).toMatch(/period can be backfilled: a .*appends.*\na will refuse a second try.*\n"alerts" are not/);
  expect(read('p_dag.py')).toMatch(/folder="jobs", priority_weight=1, retries=0/);
  expect(read('p_steps/run_a.py')).toMatch(/jg.refuse_retry\([^]*"lake", folder="\.\."/);
  expect(existsSync(`${folder}/out/p_steps/reprocess_a.py`)).toBe(false);

  const onProd = await exported({ steps }, { cluster: 'prod' }, folder);
  expect(onProd.notes).toMatch(/Of the cluster prod, only[^]*Set BUCKET on the workers/);
  expect(onProd.read('p_dag.py')).toContain('os.path.expandvars("s3a://${BUCKET}/x")');
  expect(onProd.read('p_steps/run_a.py')).toContain('"lake", folder="."');

  await exported({ steps: [sqlStep('b', 'SELECT 1')] }, {}, folder);
  expect(readdirSync(`${folder}/out/p_steps`).filter((name) => name.endsWith('.py'))).toEqual([
    'reprocess_b.py',
    'run_b.py',
  ]);
});

test.each<[JsonObject, RegExp]>([
  [{ steps: [] }, /no step/],
  [{ schedule: { cron: '0 0 3 * * *' } }, /five fields/],
  [{ steps: [sqlStep('a', 'SELECT {zone}')] }, /"zone". Declare it/],
  [{ steps: [sqlStep('a', 'SELECT {password}')], params: { password: {} } }, /"password". Write \$\{env/],
  [{ steps: [sqlStep('a', 'SELECT {db_password}', { cluster: 'west' })] }, /"db_password". Write \$\{env/],
  [{ steps: [sqlStep('a', 'SELECT 1', { cluster: 'prod' })] }, /different base paths/],
])('%j is not exported', async (pipeline, reason) => {
  await expect(exported({ steps: [sqlStep('a', 'SELECT 1')], ...pipeline })).rejects.toThrow(reason);
});

const IN_CATALOG = { warehouse: undefined, catalog: 'main', steps: [sqlStep('a', 'SELECT {n}')] };

test('a bundle passes a run’s values and secrets to its tasks, and replaces no bundle of the user’s', async () => {
  const steps = [sqlStep('a', "SELECT {n}, '${env:SALT}'"), sqlStep('b', 'SELECT {n} FROM a', { params: { n: 2 } })];
  const pipeline = { ...IN_CATALOG, params: { n: { default: 'no' } }, steps };
  const { read, folder } = await exported(pipeline, { to: 'databricks' });
  const {
    parameters,
    tasks,
    job_clusters: clusters,
  } = parse(read('databricks.yml'), { version: '1.1' }).resources.jobs.p;
  expect(parameters).toEqual([{ name: 'n', default: 'no' }]);
  expect(tasks[0].spark_python_task.parameters).toContain('--param=n={{job.parameters.n}}');
  expect(tasks[1].spark_python_task.parameters.join()).not.toContain('=n=');
  expect(tasks[1].depends_on).toEqual([{ task_key: 'a' }]);
  expect(clusters[0].new_cluster.spark_env_vars).toEqual({ SALT: '{{secrets/${var.secret_scope}/SALT}}' });
  writeFiles(folder, { 'out/databricks.yml': 'bundle:\n  name: mine\n' });
  await expect(exported(pipeline, { to: 'databricks' }, folder)).rejects.toThrow(/not one that Jobgraph wrote/);
});

test('a bundle keeps the values of a step’s own cluster, but no secret, and names the settings that it cannot give', async () => {
  const steps = [
    sqlStep('a', 'SELECT {n}', { cluster: 'west' }),
    { id: 'b', layer: 'gold', type: 'job', job: 'jobs/tuned.job.json' },
  ];
  const { read, notes } = await exported(
    { ...IN_CATALOG, params: { n: { default: 'east' } }, steps },
    { to: 'databricks' },
  );
  expect(parse(read('databricks.yml')).resources.jobs.p.tasks[0].spark_python_task.parameters.join()).not.toContain(
    '=n=',
  );
  expect(read('p_steps/run_a.py')).toContain('default="west"');
  expect(read('p_steps/run_a.py')).not.toContain('hunter44');
  expect(notes).toContain('A task cannot set spark.executor.memory. Use');
});

test.each<[JsonObject, RegExp]>([
  [{ steps: [sqlStep('a', 'SELECT 1')] }, /Give "catalog"/],
  [{ ...IN_CATALOG, params: { n: {} } }, /needs a default/],
  [{ ...IN_CATALOG, params: { n: { default: '{{secrets/a/b}}' } } }, /would fill in/],
])('%j makes no bundle', async (pipeline, reason) => {
  await expect(exported(pipeline, { to: 'databricks' })).rejects.toThrow(reason);
});

test('a cron expression keeps its days in Quartz', () => {
  const crons = [
    '0 3 * * *',
    '*/15 6 1,15 * *',
    '0 6 * * 1-5',
    '0 6 * * fri-sun',
    '0 6 * * */3,7',
    '5 0 6 * * 1#2',
    '@weekly',
  ];
  expect(crons.map(quartzOf)).toEqual([
    '0 0 3 * * ?',
    '0 */15 6 1,15 * ?',
    '0 0 6 ? * MON,TUE,WED,THU,FRI',
    '0 0 6 ? * FRI,SAT,SUN',
    '0 0 6 ? * SUN,WED,SAT',
    '5 0 6 ? * MON#2',
    '0 0 0 ? * SUN',
  ]);
  expect(() => quartzOf('0 3 1 * 1')).toThrow(/day of the month and a day of the week/);
});
