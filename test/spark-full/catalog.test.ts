/** Pipelines whose layers are schemas of a catalog: Spark's own, on a Hive metastore. */
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { exportFile } from '../../cli/export';
import { delta } from '../../core/catalog/formats/tables';
import type { JsonObject } from '../../core/syntax/json';
import { publishNotebook } from '../../runner/pipelines/publish';
import { Runner } from '../../runner/runner';
import { pythonWith } from '../../scripts/python-tools';
import { followPage } from '../support/follow-page';
import { notebook, notebookStep, sqlStep } from '../support/notebooks';
import { TINY_DATA_CONFIGS } from '../support/servers';
import { python, runScript, scratchFolder, writeFiles } from '../support/spark';

const folder = scratchFolder();
const configs = {
  ...TINY_DATA_CONFIGS,
  'spark.sql.catalogImplementation': 'hive',
  'spark.sql.warehouse.dir': `${folder}/managed`,
  'spark.hadoop.javax.jdo.option.ConnectionURL': `jdbc:derby:${folder}/metastore;create=true`,
};
const runner = new Runner({ local: { connectors: [delta], configs }, idleMinutes: 0 });
const spark = { runner, cluster: { name: 'local', profile: { type: 'local' as const }, folder } };
afterAll(() => runner.dispose());

cpSync('examples/sales', folder, { recursive: true });
const example = JSON.parse(readFileSync('examples/sales/sales.pipeline.json', 'utf8')) as JsonObject;
const file = `${folder}/sales.pipeline.json`;
const write = (more: JsonObject = {}): void =>
  writeFiles(folder, {
    'sales.pipeline.json': { ...example, warehouse: undefined, catalog: 'spark_catalog', ...more },
  });

interface BundleTask {
  spark_python_task: { python_file: string; parameters: string[] };
}

/** Databricks' own model of a job refuses a field or a choice that it does not know. */
const LOAD_JOBS = `import json, sys
from databricks.bundles.jobs import Job
print(json.dumps([len(Job.from_dict(job).tasks) for job in json.loads(sys.argv[1]).values()]))`;

const readBundle = (): { variables: object; resources: { jobs: Record<string, { tasks: BundleTask[] }> } } =>
  parse(readFileSync(`${folder}/bundle/databricks.yml`, 'utf8'));

async function bundled(source: string) {
  await exportFile(source, { to: 'databricks', output: `${folder}/bundle` });
  return readBundle().resources.jobs;
}

test('the recipe’s pipeline runs in a catalog, and a task of its bundle reprocesses a day there', async () => {
  await followPage('recipes/databricks.md', { folder, replace: { '"main"': '"spark_catalog"' } });
  const { variables, resources } = readBundle();
  const deployedWith = readFileSync('docs/recipes/databricks.md', 'utf8').match(/(?<=--var )\w+/g)!;
  expect(Object.keys(variables)).toEqual(expect.arrayContaining(deployedWith));
  expect((await runner.runPipeline({ file })).error).toBeNull();
  expect([`${folder}/managed/gold.db/daily_revenue`, `${folder}/lake`].map(existsSync)).toEqual([true, false]);

  await python(`spark.sql("UPDATE bronze.orders SET state = 'XX'").collect()`, { spark });
  const { python_file: script, parameters } = resources.jobs.sales_reprocess!.tasks[0]!.spark_python_task;
  const values = { '${var.base_path}': folder, '{{task.execution_count}}': '1', '{{job.run_id}}': '7' };
  const args = parameters.map((text) =>
    Object.entries(values)
      .reduce((filled, [name, value]) => filled.replace(name, value), text)
      .replace(/\{\{job\.parameters\.run_interval_\w+\}\}/, '2026-01-02'),
  );
  expect((await runScript(readFileSync(`${folder}/bundle/${script}`, 'utf8'), { spark, args })).error).toBeNull();
  const preview = await runner.preview({ file, node: 'bronze.orders' });
  const states = preview.status === 'succeeded' ? preview.preview.rows.map((row) => row[2]).sort() : preview;
  expect(states).toEqual(['MG', 'SP', 'SP', 'XX', 'XX', 'XX']);
});

test('a notebook is kept to the catalog’s layers, and maintenance to their Delta tables', async () => {
  const cells = {
    stray: 'spark.sql("CREATE VIEW silver.a_view AS SELECT 1 AS n")\nspark.range(1).write.save("anywhere")',
    own: 'spark.table("gold.daily" + "_revenue").write.mode("append").saveAsTable(TABELA_ALVO)',
  };
  for (const [name, source] of Object.entries(cells)) {
    writeFiles(folder, { [`${name}.ipynb`]: notebook(source) });
    await publishNotebook(`${folder}/${name}.ipynb`);
  }
  const errorsOf = async (step: JsonObject, more: JsonObject = {}, period?: { from: string; to: string }) => {
    write({ steps: [step], ...more });
    const { error, steps } = await runner.runPipeline({ file, period });
    return error?.message ?? steps[0]?.maintained?.map(({ path }) => path);
  };
  expect(await errorsOf(notebookStep('stray'))).toMatch(/outside its pipeline's warehouse.* silver, gold\./);
  const own = notebookStep('own', { layer: 'gold', table: 'daily_revenue', period_column: 'day' });
  expect(await errorsOf(own, {}, { from: '2026-01-02', to: '2026-01-02' })).toContain('reads its own table');
  expect(await errorsOf({ id: 'tidy', layer: 'silver', type: 'maintain', vacuum: false })).toEqual(['silver.orders']);
  expect(await errorsOf(sqlStep('a', 'SELECT 1'), { catalog: 'absent' })).toContain('has no catalog absent');
});

test('a Spark that would forget its tables is refused', async () => {
  const code = 'import jobgraph_runtime as jg\njg.attach_catalog(new_run(), "spark_catalog")';
  await expect(python(code)).rejects.toThrow(/has no metastore/);
});

test('Databricks’ own model takes the jobs of a bundle', async () => {
  const checker = await pythonWith(['databricks-bundles==1.22.1']);
  const load = async (jobs: unknown) =>
    (await promisify(execFile)(checker, ['-c', LOAD_JOBS, JSON.stringify(jobs)])).stdout;
  const secretive = sqlStep('a', "SELECT '${env:SALT}' AS salt, {n} AS n", { retries: 2 });
  write({ params: { n: { default: 1 } }, steps: [...(example.steps as JsonObject[]), secretive] });
  const jobs = await bundled(file);
  expect(await load(jobs)).toBe('[4, 4]\n');
  expect(await load(await bundled('examples/orders/orders.job.json'))).toBe('[1]\n');
  await expect(load({ sales: { ...jobs.sales, shedule: {} } })).rejects.toThrow(/shedule/);
});
