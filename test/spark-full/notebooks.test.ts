import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { publishNotebook } from '../../runner/pipelines/publish';
import { notebook, notebookStep, sourceNotebook, sqlStep } from '../support/notebooks';
import { pipelineProject, statusesOf, tableLines } from '../support/pipelines';
import { ENGINES, python, writeFiles } from '../support/spark';

test.concurrent(
  'only the pinned version runs, with its variables, and the last SQL cell becomes the table',
  async () => {
    const project = await pipelineProject('connect');
    const cells = (word: string): string[] => [
      '# A text cell.',
      'print(TABELA_ALVO, TARGET_TABLE, CAMADA, LAYER, PARAMETROS, PARAMS == PARAMETROS, RUN_INTERVAL_START, RUN_INTERVAL_END, RUN_ID, 7 % 4 != 1)\nspark.conf.set("spark.sql.caseSensitive", "true")',
      `%%sql\nCREATE TEMP VIEW words AS SELECT '${word}; it' AS word;\nSELECT 1`,
      '%%sql\nSELECT word, {least} AS least FROM words;',
      'print("rows:", spark.table(TABELA_ALVO).count())\nspark.stop()',
    ];
    const step = notebookStep('pinned', { load: 'append', params: { least: 'a=1', n: 2 } });
    await project.publish('pinned', ...cells('first'));
    await project.publish('pinned', ...cells('second'));
    writeFiles(project.folder, { 'pinned.ipynb': notebook(...cells('draft')) });

    project.write([step]);
    const run = await project.run();
    expect(run.error).toBeNull();
    expect(run.log).toContain(
      `silver.pinned silver.pinned silver silver {'least': 'a=1', 'n': '2'} True None None ${run.id} True`,
    );
    project.write([{ ...step, version: 2 }]);
    expect((await project.run()).log).toContain('rows: 2');
    expect(await tableLines('connect', 'silver.pinned')).toEqual([['first; it a=1', 'second; it a=1']]);
    const left =
      'result = [spark.catalog.tableExists("words"), spark.conf.get("spark.sql.caseSensitive"), spark.catalog.currentDatabase()]';
    expect(await python(left, { on: 'connect' })).toEqual([false, 'false', 'default']);
  },
);

test.concurrent('a failure names its cell and line, and stops only what depends on it', async () => {
  const project = await pipelineProject('connect');
  await project.publish('quiet', 'print("nothing to do")');
  await project.publish('broken', '# Title.', 'def ratio(n):\n    return 1 / n', 'x = 1\nratio(0)');
  await project.publish('bad_sql', '%%sql\nSELECT 1;\n\nSELECT 1,\n  nope');
  project.write([
    notebookStep('quiet'),
    notebookStep('bad_sql'),
    sqlStep('from_bad', 'SELECT * FROM silver.bad_sql', { layer: 'gold' }),
    sqlStep('further', 'SELECT * FROM from_bad', { layer: 'gold' }),
  ]);
  const run = await project.run();
  expect(run.status).toBe('failed');
  expect(run.error?.message).toMatch(/^Cell 1, line 5: .*nope/);
  expect(run.steps.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('wrote nothing to silver.quiet'),
    null,
    expect.stringContaining('needs bad_sql'),
    expect.stringContaining('needs from_bad'),
  ]);

  project.write([notebookStep('broken'), sqlStep('apart', 'SELECT {run_interval_start} IS NULL AS whole')]);
  const second = await project.run();
  expect(second.error?.message).toBe('Cell 2, line 2: ZeroDivisionError: division by zero');
  expect(statusesOf(second)).toEqual({ broken: 'failed', apart: 'succeeded' });
});

test.concurrent(
  'a Python notebook writes its table itself, and a reprocess replaces its period with its rows or none, but not with no write',
  async () => {
    const project = await pipelineProject('classic');
    writeFiles(project.folder, {
      'days.json': '{"day": "2026-01-01"}\n{"day": "2026-01-02"}\n{"day": "2026-01-03"}\n',
    });
    await project.publish(
      'own',
      'days = spark.read.json("days.json").selectExpr("day", "timestamp(day) + INTERVAL 23 HOURS AS at")\nif RUN_INTERVAL_START:\n    days = days.filter("day(at) <> 2" if RUN_INTERVAL_END == "2026-01-02" else "false")\n    spark.sql(f"CREATE TABLE IF NOT EXISTS {TABELA_ALVO} (n INT)")\nif RUN_INTERVAL_START != "2026-01-03":\n    days.write.mode("append").partitionBy("day").saveAsTable(TABELA_ALVO)',
      'if RUN_INTERVAL_START:\n    try:\n        spark.sql("INSERT INTO silver.log SELECT 1")\n    except Exception as error:\n        print(error)',
    );
    project.write([notebookStep('own', { period_column: 'at' })]);
    expect((await project.run()).steps[0]).toMatchObject({ error: null, written: [{ path: 'silver.own', rows: 3 }] });
    const again = await project.run({ period: { from: '2026-01-01', to: '2026-01-02' } });
    expect(again).toMatchObject({
      error: null,
      log: expect.stringContaining('to add rows to silver.log could double'),
    });
    const unwritten = await project.run({ period: { from: '2026-01-03', to: '2026-01-03' } });
    expect(statusesOf(unwritten)).toEqual({ own: 'skipped' });
    expect(await tableLines('classic', 'silver.own')).toEqual([
      ['2026-01-01 2026-01-01 23:00:00', '2026-01-03 2026-01-03 23:00:00'],
    ]);
    expect((await project.run({ period: { from: '2026-01-01', to: '2026-01-01' } })).error).toBeNull();
    expect(await tableLines('classic', 'silver.own')).toEqual([['2026-01-03 2026-01-03 23:00:00']]);
  },
);

test.concurrent.each(ENGINES)('on %s Spark, writes outside the warehouse are refused', async (on) => {
  const project = await pipelineProject(on);
  const outside = `${project.folder}/outside`;
  const attempts = [
    'df.write.parquet(out)',
    'df.write.csv(path="outside")',
    'df.write.option("path", out).save()',
    'df.write.options(PATH=out).saveAsTable("silver.x")',
    'df.write.saveAsTable("default.x")',
    'df.write.insertInto("other.x")',
    'df.writeTo("other.silver.x").create()',
    'df.write.format("jdbc").save()',
    'df.write.jdbc("jdbc:none", "t")',
    ...[
      'CREATE TABLE default.x AS SELECT 1',
      "/* first */ create table silver.x using delta location '{out}' as select 1 a",
      'INSERT INTO delta.`{out}` SELECT 1',
      "INSERT OVERWRITE DIRECTORY '{out}' USING json SELECT 1",
      'WITH a AS (SELECT 1) INSERT INTO default.x SELECT * FROM a',
      'DELETE FROM default.x',
      "DELETE FROM IDENTIFIER('default.x')",
      'DROP SCHEMA silver CASCADE',
    ].map((sql) => `spark.sql(f"${sql}")`),
  ];
  await project.publish(
    'guarded',
    `df, out = spark.range(1), PARAMS["out"]\nfor attempt in ${JSON.stringify(attempts)}:\n    try:\n        eval(attempt)\n        print("allowed:", attempt)\n    except Exception as error:\n        print("refused" if "outside its pipeline" in str(error) else f"failed: {attempt} {error}")`,
    'spark.sql("SELECT \'insert into default.x\' -- delete from default.x").collect()\ndf.write.mode("overwrite").saveAsTable("guarded")',
  );
  project.write([notebookStep('guarded', { params: { out: outside } })]);
  const run = await project.run();
  expect(run.error).toBeNull();
  expect(run.log.split('\n').filter((line) => /^(allowed|refused|failed)/.test(line))).toEqual(
    attempts.map(() => 'refused'),
  );
  expect(existsSync(outside)).toBe(false);
  expect(await tableLines(on, 'silver.guarded')).toEqual([['0']]);
});

test.concurrent.each(ENGINES)('on %s Spark, a reprocess refuses any read of the notebook’s own table', async (on) => {
  const project = await pipelineProject(on);
  const attempts = [
    'spark.table(CAMADA + ".gr" + "own")',
    'spark.read.format("delta").load(PARAMS["folder"])',
    'spark.sql(f"SELECT 1 WHERE EXISTS (SELECT 1 FROM {TABELA_ALVO})")',
    "spark.sql(\"CREATE TEMP VIEW v AS SELECT * FROM IDENTIFIER('gr' || 'own')\")",
    'spark.sql("SELECT * FROM delta.`" + PARAMS["folder"] + "`")',
  ];
  await project.publish(
    'grown',
    `for attempt in ${JSON.stringify(attempts)} if RUN_INTERVAL_START else []:\n    try:\n        eval(attempt)\n        print("allowed:", attempt)\n    except Exception as error:\n        print("refused" if "its own table" in str(error) else f"failed: {attempt} {error}")`,
    "%%sql\nCREATE TEMP VIEW codes AS SELECT * FROM VALUES ('7'), ({code}) AS t(code) WHERE code = 7",
    "# DBTITLE 1,The last\n# MAGIC %sql\n# MAGIC SELECT 'silver.grown' AS name, DATE '2026-01-01' AS day FROM codes LIMIT {top}",
    'print("rows:", spark.table(TABELA_ALVO).count())',
  );
  const params = { top: '1', code: '7', folder: `${project.warehouse}/silver/grown` };
  project.write([notebookStep('grown', { period_column: 'day', params })]);
  expect((await project.run({ paramTexts: { code: '007' } })).error?.message).toContain('code is text');
  expect((await project.run()).error).toBeNull();
  const again = await project.run({ period: { from: '2026-01-01', to: '2026-01-01' } });
  expect(again).toMatchObject({ error: null, log: expect.stringContaining('rows: 1') });
  expect(again.log.split('\n').filter((line) => /^(allowed|refused|failed)/.test(line))).toEqual(
    attempts.map(() => 'refused'),
  );
});

test.concurrent('a notebook from Databricks runs, with its widgets tied to the parameters', async () => {
  const project = await pipelineProject('classic');
  const source = sourceNotebook(
    '#',
    '# MAGIC %md\n# MAGIC # Sales: 100% of them',
    `dbutils.widgets.text("city", "Natal", "City")
dbutils.widgets.dropdown(name="mode", defaultValue="load", choices=["load", "look"])
dbutils.widgets.text("top", "1")
dbutils.widgets.text("source", "pairs")
password = dbutils.widgets.get("db_password")
print("signing in with", password)`,
    `# DBTITLE 1,Pairs
# MAGIC %sql
# MAGIC CREATE WIDGET TEXT least DEFAULT "2";
# MAGIC CREATE TEMP VIEW pairs AS SELECT n, :city AS city, ':city' AS kept FROM VALUES (1), (2), (3) t(n) WHERE n >= :least;
# MAGIC SELECT 'shown' AS display, 'x' AS other`,
    `# A comment above the marker
%python
display(_sqldf, streamName="s")
_sqldf.select(_sqldf.display.alias("again")).display()
try:
    if dbutils.widgets.get("mode") == "look":
        dbutils.notebook.exit("only looked")
except Exception:
    pass`,
    '# MAGIC %sql SELECT * FROM IDENTIFIER(:source) ORDER BY n LIMIT :top',
    'dbutils.notebook.exit("loaded")',
    'raise ValueError("past the exit")',
  );
  writeFiles(project.folder, { 'moved.py': source });
  await publishNotebook(`${project.folder}/moved.py`);
  project.write([notebookStep('moved', { notebook: 'moved.py', params: { city: "d'Oeste :top" } })], {
    params: { db_password: {} },
  });

  const looked = await project.run({ paramTexts: { mode: 'look', db_password: 'open-sesame' } });
  expect(looked.steps).toMatchObject([{ status: 'skipped', reason: 'Cell 4 ended the notebook: only looked' }]);
  expect(looked.log).toMatch(/signing in with \*\*\*[^]*\| *shown\| *x\|[^]*\|again\|/);
  const loaded = await project.run({ paramTexts: { db_password: 'open-sesame' } });
  expect(loaded).toMatchObject({
    status: 'succeeded',
    log: expect.stringContaining('Cell 6 ended the notebook: loaded'),
  });
  expect(await tableLines('classic', 'silver.moved')).toEqual([["2 d'Oeste :top :city"]]);
});
