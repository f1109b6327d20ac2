import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runnableCells } from '../../core/pipeline/model/notebook';
import { markersIn, partWidgets } from '../../core/pipeline/model/notebook-widgets';
import { freeze, readPublished } from '../../core/pipeline/model/published';
import type { JsonObject } from '../../core/syntax/json';
import { planRun } from '../../runner/pipelines/plan-run';
import { publishNotebook } from '../../runner/pipelines/publish';
import { diskFiles } from '../../runner/system/disk-files';
import { notebook, notebookStep, sourceNotebook } from '../support/notebooks';
import { scratchFolder } from '../support/scratch';

/** Publishes a file, and gives the cells that its version runs. */
async function published(name: string, content: JsonObject | string): Promise<string[]> {
  const folder = scratchFolder({ [name]: content });
  await publishNotebook(`${folder}/${name}`);
  const cells = runnableCells(await readPublished(name, 1, diskFiles(folder)));
  return cells.map(({ number, language, source }) => `${number} ${language} ${source.trim()}`);
}

function plan(folder: string, paramTexts: Record<string, string> = {}) {
  const file = `${folder}/p.pipeline.json`;
  const text = JSON.stringify({ version: 1, warehouse: 'lake', steps: [notebookStep('n', { params: { given: 1 } })] });
  return planRun(file, { file, text, paramTexts });
}

test.each([
  ['%run ./shared $day="1"', /line 1: %run .*Copy that notebook/],
  ['# DBTITLE 1,Set up\n# MAGIC %pip install x', /line 2: %pip .*python_packages/],
  ['%sh ls', /%sh .*subprocess/],
  ['%fs ls /mnt', /%fs .*spark\.read/],
  ['%matplotlib inline', /%matplotlib .*Remove it\.$/],
  ['x = 1\n%sql SELECT 1', /line 2: %sql .*cell of its own/],
  ['// a note\n%scala\nval x = 1', /is in scala.*rewrite/],
  ['%r\nx <- 1', /is in r\./],
  ['x = 1\nfor f in dbutils.fs.ls("/mnt"): pass', /line 2: dbutils\.fs .*binaryFile/],
  ['key = f"{dbutils.secrets.get(scope, name)}"', /dbutils\.secrets .*named like a secret/],
  ['dbutils.library.restartPython()', /dbutils\.library .*python_packages/],
  ['dbutils.notebook.run("other", 60)', /dbutils\.notebook\.run .*step of its own/],
  ['dbutils.jobs.taskValues.set("n", 1)', /dbutils\.jobs .*tables/],
  ['dbutils.notebook.entry_point.getDbutils()', /entry_point .*RUN_ID/],
  ['sc.parallelize([1])', /: sc .*sparkContext/],
  ["%sql\nSELECT 1\nWHERE day = '${day}'", /line 3: \$\{day\} .*Write :day/],
  ['%sql SELECT * FROM $source', /\$source .*IDENTIFIER\(:source\)/],
  ['%sql SELECT getArgument("day")', /getArgument.*Write :day/],
])('%j is not published, and the advice fits', async (cell, advice) => {
  const folder = scratchFolder({ 'n.ipynb': notebook('%md # Title', cell) });
  const refusal = await publishNotebook(`${folder}/n.ipynb`).catch(({ message }: Error) => message);
  expect(refusal).toMatch(/cannot be published\. Cell 2\b/);
  expect(refusal).toMatch(advice);
  expect(readdirSync(folder)).toEqual(['n.ipynb']);
});

test.each([
  '# dbutils.fs.ls("/")\nprint("dbutils.secrets")',
  'from databricks.sdk.runtime import dbutils\ndbutils.fs.ls("/")',
  'sc = spark.sparkContext\nsc.setJobDescription("x")',
  'misc.run(self.sc.n)',
  "%sql SELECT get_json_object(j, '$.a'), 'US$x', ${env:KEY} -- ${old}",
])('%j only looks like it needs Databricks', async (cell) => {
  expect(await published('n.ipynb', notebook(cell))).toHaveLength(1);
});

test('a version that is published already is not held to that', async () => {
  const old = notebook('if False: dbutils.fs.ls("/")', "%%sql\nSELECT '${given}' AS price");
  const folder = scratchFolder({ 'n.versions/v1.ipynb': await freeze(old, 1, new Date()) });
  await expect(plan(folder)).resolves.toMatchObject({ period: undefined });
});

test('a SQL notebook has the same cells however it was saved', async () => {
  const cells = [
    '%md\nWords',
    'CREATE WIDGET DROPDOWN n DEFAULT "1" CHOICES SELECT 1',
    '%py x = 1',
    '%skip\nSELECT 0',
    'SELECT :n',
  ];
  const commented = cells.map((cell) => (cell.startsWith('%') ? cell.replace(/^/gm, '-- MAGIC ') : cell));
  const source = sourceNotebook('--', ...commented);
  const metadata = { 'application/vnd.databricks.v1+notebook': { language: 'sql' } };
  const expected = ['2 python dbutils.widgets.text("n", "1")', '3 python x = 1', '5 sql SELECT :n'];
  expect(await published('n.ipynb', { ...notebook(...cells), metadata })).toEqual(expected);
  expect(await published('n.sql', source)).toEqual(expected);
  expect(await published('n.sql', `\uFEFF${source.replaceAll('\n', '\r\n')}`)).toEqual(expected);
  await expect(published('n.ipynb', { ...notebook('%run ./x'), metadata })).rejects.toThrow('%run works only');
  await expect(published('n.py', 'x = 1')).rejects.toThrow('that Databricks has saved');
});

test('a colon is a marker only where a value starts', () => {
  const sql = "SELECT raw:a, raw :b, c::int, CAST(d AS struct<e:int>), ':f', :g FROM IDENTIFIER(:h) WHERE 1=:i -- :j";
  expect(markersIn(sql)).toEqual(['g', 'h', 'i']);
});

test('a run may give any widget, and must give those that are surely read and have no default', async () => {
  const python = `dbutils.widgets.text("a", "1")
b = int(dbutils.widgets.get("b"))
given = dbutils.widgets.get("given")
try:
    c = dbutils.widgets.get("c")
except Exception:
    c = ""
# dbutils.widgets.get("e")`;
  const folder = scratchFolder({ 'n.ipynb': notebook(python, '%sql SELECT :a, :d') });
  await publishNotebook(`${folder}/n.ipynb`);
  await expect(plan(folder)).rejects.toThrow('"b" has no value');
  await expect(plan(folder, { b: '1' })).rejects.toThrow('"d" has no value');
  await expect(plan(folder, { e: '1' })).rejects.toThrow('"e"');
  await expect(plan(folder, { a: '1', b: '1', c: '1', d: '1' })).resolves.toMatchObject({ period: undefined });
});

test('a widget is removed ahead of the statements that follow, but not of those before', () => {
  const { python } = partWidgets("REMOVE WIDGET d; CREATE WIDGET TEXT d DEFAULT 'x'; SELECT :d; REMOVE WIDGET d");
  expect(python).toBe('dbutils.widgets.remove("d"); dbutils.widgets.text("d", "x")');
});
