/** An older server that refuses what Databricks documents. No real workspace is involved. */
import { randomUUID } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Cluster } from '../../../core/clusters/clusters';
import type { JsonObject } from '../../../core/syntax/json';
import { publishNotebook } from '../../../runner/pipelines/publish';
import { Runner } from '../../../runner/runner';
import { loaded, scriptOf } from '../../support/loads';
import { OLDER_SPARK, startManagedService } from '../../support/managed-service';
import { notebook, notebookStep, sqlStep } from '../../support/notebooks';
import { python, runJob, runScript, scratchFolder, writeFiles } from '../../support/spark';

const folder = scratchFolder();
const file = `${folder}/shop.pipeline.json`;
const runner = new Runner({ idleMinutes: 0 });
let service: Awaited<ReturnType<typeof startManagedService>>;
let spark: { runner: Runner; cluster: Cluster };

beforeAll(async () => {
  service = await startManagedService();
  process.env.JOBGRAPH_MANAGED_TOKEN = service.token;
  const profile = { type: 'connect' as const, url: service.url, token: '${env:JOBGRAPH_MANAGED_TOKEN}' };
  writeFiles(folder, { 'jobgraph.json': { default_cluster: 'managed', clusters: { managed: profile } } });
  spark = { runner, cluster: { name: 'managed', profile, folder } };
});

afterAll(async () => {
  await runner.dispose();
  await service.kill();
});

const source = (id: string, format: string, path: string, more: JsonObject = {}): JsonObject => ({
  id,
  type: 'source',
  format,
  path,
  ...more,
});
const table = (input: string, path: string, more: JsonObject = {}): JsonObject => ({
  id: `to_${input}`,
  type: 'destination',
  input,
  format: 'delta',
  path,
  ...more,
});
const view = (input: string): JsonObject => table(input, 'seen', { format: 'view' });
const run = (nodes: JsonObject[], more: JsonObject = {}) => runJob(folder, { version: 1, nodes, ...more }, { spark });
const errorOf = async (nodes: JsonObject[], more?: JsonObject) => (await run(nodes, more)).error?.message;
const lines = (query: string): Promise<string[]> =>
  python('result = sorted(" ".join(map(str, row)) for row in spark.sql(args).collect())', { spark, args: query });

function writePipeline(steps: JsonObject[], place: JsonObject = { catalog: 'spark_catalog' }): void {
  writeFiles(folder, { 'shop.pipeline.json': { version: 1, name: 'shop', steps, ...place } });
}

async function publish(name: string, ...cells: string[]): Promise<void> {
  writeFiles(folder, { [`${name}.ipynb`]: notebook(...cells) });
  await publishNotebook(`${folder}/${name}.ipynb`);
}

test('the session gets a client of the server’s line', async () => {
  const code = `
    import pyspark
    result = [pyspark.__version__, spark.version, spark.createDataFrame([(7,)], "n int").collect()[0].n]
  `;
  expect(await python(code, { spark })).toEqual([expect.stringMatching(/^4\.0\./), OLDER_SPARK, 7]);
});

test('a pipeline with a warehouse is told to use a catalog', async () => {
  writePipeline([sqlStep('one', 'SELECT 1 AS n')], { warehouse: 'lake' });
  expect((await runner.runPipeline({ file })).error?.message).toContain('"catalog" in place of "warehouse"');
});

const customers = (...rows: [id: number, name: string, version: number][]): string =>
  `<all>${rows.map(([id, name, v]) => `<c><id>${id}</id><name>${name}</name><v>${v}</v></c>`).join('')}</all>`;

test('a catalog’s pipeline loads CSV and XML, merges, queries and runs a notebook, and then adds only what is new', async () => {
  const nodes = [
    source('orders', 'csv', 'orders', { incremental: { by: 'file' }, file_column: 'file' }),
    source('customers', 'xml', 'customers.xml', { options: { rowTag: 'c' } }),
    table('orders', 'bronze.orders', { mode: 'append' }),
    table('customers', 'bronze.customers', {
      mode: 'merge',
      merge_keys: ['id'],
      sequence_by: 'v',
      delete_when: "name = 'gone'",
    }),
  ];
  writeFiles(folder, {
    'ingest.job.json': { version: 1, nodes },
    'orders/1.csv': 'customer,amount\n1,10\n1,5\n2,7\n',
    'customers.xml': customers([1, 'Ana', 1], [2, 'gone', 5]),
  });
  await publish(
    'totals',
    'rates = spark.createDataFrame([(2,)], "rate int")',
    'spark.table("silver.sales").crossJoin(rates).selectExpr("name", "amount * rate AS n").write.saveAsTable(TARGET_TABLE)',
  );
  const sales =
    'SELECT name, sum(amount) AS amount FROM bronze.orders JOIN bronze.customers ON id = customer GROUP BY 1';
  writePipeline([
    { id: 'ingest', layer: 'bronze', type: 'job', job: 'ingest.job.json' },
    sqlStep('sales', sales),
    notebookStep('totals', { layer: 'gold' }),
  ]);
  const first = await runner.runPipeline({ file });
  expect(first.error).toBeNull();
  expect(first.steps.flatMap(({ written }) => written.map(({ rows }) => rows))).toEqual([3, 2, 1, 1]);
  expect(await lines('SELECT * FROM gold.totals')).toEqual(['Ana 30']);

  writeFiles(folder, {
    'orders/2.csv': 'customer,amount\n1,1\n',
    'customers.xml': customers([1, 'Anna', 2], [2, 'Late', 4]),
  });
  expect((await runner.runPipeline({ file, layer: 'bronze' })).error).toBeNull();
  const both = `SELECT string(amount), right(file, 5) FROM bronze.orders UNION ALL SELECT name, '' FROM bronze.customers`;
  expect(await lines(both)).toEqual(['1 2.csv', '10 1.csv', '5 1.csv', '7 1.csv', 'Anna ']);
  expect(readdirSync(`${folder}/_jobgraph_state`)).toEqual([expect.stringMatching(/^of-bronze\.orders-/)]);
});

test('a load’s receipt is on its table, and its state needs a folder and belongs to one catalog', async () => {
  const code = `
    from jobgraph_runtime import DeltaTarget
    from jobgraph_runtime.loads.places import state_folder
    def place(base, path):
        try:
            return state_folder(new_run(base), DeltaTarget("out", path), None)[0].rpartition("-")[2]
        except Exception as error:
            return str(error)
    history = spark.sql("DESCRIBE HISTORY bronze.orders").orderBy("version").collect()
    result = {
        "batches": [commit.userMetadata.split("/")[2] for commit in history if commit.userMetadata],
        "hasCatalog": place("/base", "bronze.orders") == place("/base", "spark_catalog.bronze.orders"),
        "withoutBase": place("", "bronze.orders"),
    }
  `;
  expect(await python(code, { spark })).toEqual({
    batches: ['1', '2'],
    hasCatalog: true,
    withoutBase: expect.stringContaining('Set the job\'s "state" to a folder'),
  });
});

test('a managed table’s changes are loaded once, also after a run that died before it could record its commit', async () => {
  const load = [
    source('in', 'delta', 'gold.totals', { incremental: { by: 'version' } }),
    table('in', 'gold.copied', { mode: 'append' }),
  ];
  expect(loaded(await run(load, { state: 'kept' }))).toBe('succeeded, to_in 1');
  const entries = readdirSync(`${folder}/kept`, { recursive: true, encoding: 'utf8' });
  rmSync(`${folder}/kept/${entries.find((entry) => entry.endsWith('.done'))!}`, { recursive: true });
  await lines("INSERT INTO gold.totals VALUES ('Bo', 4)");
  expect(loaded(await run(load, { state: 'kept' }))).toBe('succeeded, to_in 1');
  expect(await lines('SELECT * FROM gold.copied')).toEqual(['Ana 30', 'Bo 4']);
});

test('a table that hides its history is loaded and read, and what needs the history says so', async () => {
  const load = [
    source('in', 'json', 'numbers', { schema: 'n INT', incremental: { by: 'file' } }),
    table('in', 'bronze.masked', { mode: 'append' }),
  ];
  await lines('CREATE TABLE bronze.masked (n INT)');
  await lines('CREATE TABLE bronze.filtered (n INT)');
  writeFiles(folder, { 'numbers/1.json': '{"n": 1}\n' });
  expect((await run(load)).status).toBe('succeeded');
  expect(loaded(await run(load))).toBe('skipped');

  const read = await run([
    source('masked', 'delta', 'bronze.masked'),
    source('filtered', 'delta', 'bronze.filtered'),
    { id: 'both', type: 'concat', input: 'masked', with: 'filtered' },
    view('both'),
  ]);
  expect(loaded(read)).toBe('succeeded, to_both 1');
  expect(read.events.filter(({ type }) => type === 'warning')).toMatchObject([
    { node: 'masked' },
    { node: 'filtered' },
  ]);
  const travel = source('in', 'delta', 'bronze.filtered', { options: { versionAsOf: 0 } });
  expect(await errorOf([travel, view('in')])).toContain('put those on a view of it');
});

test('a job goes on without a setting that changes no rows, and stops for one that could', async () => {
  writeFiles(folder, {
    'plain.json': '{"n": 1, "note": ""}\n',
    'blank.json': '{"n": 1}\n{"n": ""}\n',
    'cased.json': '{"a": {"id": 1}}\n{"a": {"ID": 2}}\n',
    'old.csv': Buffer.from('name\nJos\xe9\n', 'latin1'),
  });
  const plain = source('in', 'json', 'plain.json');
  const configs = (given: JsonObject): JsonObject => ({ spark: { configs: given } });
  const tuned = await run([plain, view('in')], configs({ 'spark.sql.adaptive.enabled': false }));
  expect(loaded(tuned)).toBe('succeeded, to_in 1');
  expect(tuned.log).toContain('does not allow spark.sql.adaptive.enabled');

  const filter = (condition: string): JsonObject[] => [
    plain,
    { id: 'f', type: 'filter', input: 'in', condition },
    view('f'),
  ];
  const adding = { mode: 'merge', merge_keys: ['n'], options: { txnAppId: 'mine', txnVersion: 1 } };
  expect([
    await errorOf([plain, view('in')], configs({ 'spark.sql.caseSensitive': true })),
    await errorOf([source('in', 'json', 'blank.json'), view('in')]),
    await errorOf([source('in', 'json', 'cased.json'), view('in')]),
    await errorOf([source('in', 'csv', 'old.csv', { options: { encoding: 'windows-1252' } }), view('in')]),
    await errorOf(filter("note <> '${a.b}'")),
    await errorOf([plain, table('in', 'bronze.once', adding)]),
    await errorOf(filter("input_file_name() <> ''")),
    await errorOf([plain, { ...view('in'), options: { scope: 'global' } }]),
  ]).toEqual(
    [
      /setting spark.sql.caseSensitive.*remove it from spark.configs/,
      /allowEmptyString.*the key n.*Declare it as STRING/,
      /setting spark.sql.caseSensitive.*Spell them alike/,
      /javaCharsets.*Use UTF-8/,
      /variable.substitute/,
      /write.txnAppId.*Merge by the keys alone/,
      /Set "file_column"/,
      /Remove the option "scope"/,
    ].map((message) => expect.stringMatching(message)),
  );
});

test('a notebook is not retried where its commits cannot be marked, and a retention is not left to chance', async () => {
  await publish('cached', 'spark.range(1).cache()');
  writePipeline([notebookStep('cached')]);
  const failed = await runner.runPipeline({ file });
  expect(failed.error?.message).toContain('Remove the cache');
  expect((await runner.runPipeline({ file, retry: true })).error?.message).toContain('a retry cannot find');

  writePipeline([{ id: 'tidy', layer: 'gold', type: 'maintain', retain_hours: 720 }]);
  expect((await runner.runPipeline({ file })).error?.message).toContain('Remove "retain_hours"');
});

test('a script takes Glue’s options, and no relative path where it is a copy', async () => {
  const nodes = [source('in', 'json', '{name}.json'), view('in')];
  const script = scriptOf({ version: 1, params: { name: { default: 'absent' } }, nodes });
  const glue = ['--JOB_NAME', 'shop', '--enable-metrics', '', '--name', 'plain'];
  const outcome = async (args: string[], place = folder) =>
    loaded(await runScript(script, { spark, folder: place, args }));
  expect(await outcome([...glue, '--base-path', folder])).toBe('succeeded, to_in 1');
  expect(await outcome(glue)).toContain('is --base-path');
  expect(await outcome([], `${folder}/spark-${randomUUID()}`)).toContain('is --base-path');
});

test.each([
  [{ packages: ['org.example:any:1'] }, /did not take the jar org.example:any:1.*out of "packages"/],
  [{ configs: { 'spark.sql.caseSensitive': true } }, /setting spark.sql.caseSensitive. Take it out of/],
])('a cluster with %j is told what to take out', async (more, message) => {
  const cluster = { ...spark.cluster, name: 'other', profile: { ...spark.cluster.profile, ...more } };
  await expect(python('', { spark: { runner, cluster } })).rejects.toThrow(message);
});
