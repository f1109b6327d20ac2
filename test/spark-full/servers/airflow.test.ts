import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { expect, onTestFailed, onTestFinished, test, vi } from 'vitest';
import { withDefaults } from '../../../runner/config/settings';
import { sparkPython } from '../../../runner/setup/python-environment';
import { newAirflow } from '../../support/airflow';
import { followPage } from '../../support/follow-page';
import { startConnectServer } from '../../support/servers';
import { python, scratchFolder, testRunner, writeFiles } from '../../support/spark';

const RECIPE = 'recipes/airflow.md';
const TABLES = ['silver/orders', 'gold/daily_revenue'];

/** Stands for a worker that is lost after a step has committed, so that Airflow takes the step for failed. */
const loseFirstTries = (realPython: string): string => `#!/bin/sh
'${realPython}' "$@" || exit
case "$*" in *run_clean.py*--attempt=1*|*run_revenue.py*--attempt=1*) exit 1;; esac
`;

async function exportedExample(): Promise<string> {
  const folder = scratchFolder();
  cpSync('examples/sales', `${folder}/sales`, { recursive: true });
  const pipeline = JSON.parse(readFileSync('examples/sales/sales.pipeline.json', 'utf8'));
  // Only an append can be doubled, and the first step has a state that keeps it from that.
  for (const step of pipeline.steps.slice(1)) Object.assign(step, { load: 'append', retries: 1, retry_delay: 0.1 });
  // Half a day away, so that no scheduled run comes between.
  pipeline.schedule.cron = `0 ${(new Date().getUTCHours() + 9) % 24} * * *`;
  writeFiles(folder, {
    'sales/sales.pipeline.json': pipeline,
    'worker-python': loseFirstTries((await sparkPython(withDefaults(), {})).python),
  });
  chmodSync(`${folder}/worker-python`, 0o755);
  expect(await followPage(RECIPE, { folder, section: 'Export' })).toBe('');
  return folder;
}

test('the recipe runs the example in Airflow, which retries its tasks without doubling rows and backfills a day', async () => {
  const folder = await exportedExample();
  // A Spark of its own, since the shared ones have their warehouses.
  const [{ url, token, kill }, airflow] = await Promise.all([startConnectServer(), newAirflow(`${folder}/dags`)]);
  onTestFinished(kill);
  onTestFailed(() => console.error(airflow.taskLog().slice(-10_000)));
  expect(await airflow.query('SELECT stacktrace FROM import_error')).toEqual([]);
  const variables = { JOBGRAPH_PYTHON: `${folder}/worker-python`, SPARK_REMOTE: `${url}/;token=${token}` };
  const programs = { airflow: async (args: string[]) => (await airflow.cli(...args)).stdout };
  const follow = (section: string) => followPage(RECIPE, { folder, section, programs });
  const [stop] = await Promise.all([airflow.start(variables), follow('Run')]);
  onTestFinished(async () => void (await stop()));

  const tasksOf = async (type: string): Promise<unknown[][]> => {
    const isOver = `SELECT 1 FROM dag_run WHERE run_type = '${type}' AND state IN ('success', 'failed')`;
    await vi.waitUntil(async () => (await airflow.query(isOver)).length > 0, { timeout: 400_000, interval: 1_000 });
    return airflow.query(`SELECT task_id, task_instance.state, try_number FROM task_instance JOIN dag_run USING (run_id)
      WHERE run_type = '${type}' ORDER BY task_instance.start_date`);
  };
  const cluster = { name: 'own', profile: { type: 'connect' as const, url, token }, folder };
  const onTables = (code: string) =>
    python(code, {
      spark: { runner: testRunner, cluster },
      args: TABLES.map((table) => `${folder}/sales/lake/${table}`),
    });
  const tables = () =>
    onTables(`frames = [spark.read.format("delta").load(path) for path in args]
result = [sorted(f"{row[0]} {float(row[-1])}" for row in frame.collect()) for frame in frames]`);
  expect(await tasksOf('manual')).toEqual([
    ['ingest', 'success', 1],
    ['clean', 'success', 2],
    ['revenue', 'success', 2],
  ]);
  expect(await tables()).toEqual([
    ['1 120.5', '2 80.0', '3 40.25', '4 5.0', '5 310.0'],
    ['2026-01-01 200.5', '2026-01-02 40.25', '2026-01-03 310.0'],
  ]);

  // Every day is spoiled, and only day 2 is asked for.
  await onTables(`for path, column in zip(args, ["amount", "revenue"]):
    spark.sql(f"UPDATE delta.\`{path}\` SET {column} = 11").collect()`);
  await follow('Backfill');
  expect(await tasksOf('backfill')).toEqual(['ingest', 'clean', 'revenue'].map((id) => [id, 'success', 1]));
  expect(await tables()).toEqual([
    ['1 11.0', '2 11.0', '3 40.25', '4 5.0', '5 11.0'],
    ['2026-01-01 11.0', '2026-01-02 40.25', '2026-01-03 11.0'],
  ]);
}, 900_000);
