import { expect, test } from 'vitest';
import { jsonSource } from '../support/jobs';
import { notebookStep } from '../support/notebooks';
import { pipelineProject, statusesOf, tableLines } from '../support/pipelines';
import { python, writeFiles } from '../support/spark';
import { forgetCommits } from '../spark/pipelines/records';
import { destination, ids, job, lines, rules, sideOutput } from '../spark/run/jobs';

const jobStep = (id: string) => ({ id, layer: 'bronze', type: 'job', job: `${id}.job.json` });

test.concurrent('a retry writes the quarantine that failed after the only destination, and appends once', async () => {
  const project = await pipelineProject('classic');
  const { folder } = project;
  const nodes = [
    jsonSource('in', { schema: 'id INT' }),
    ...rules({ rule: 'not_null', columns: ['id'] }),
    destination('main', { mode: 'append' }),
    sideOutput('quarantine_valid', { format: 'delta', path: 'out/good', mode: 'append' }),
  ];
  writeFiles(folder, { 'in.json': lines([{ id: 1 }]), 'split.job.json': job(nodes) });
  const onGood = (sql: string) =>
    python(`result = spark.sql(args).collect()`, { args: sql.replace('@', `delta.\`${folder}/out/good\``) });
  await onGood("CREATE TABLE @ (id INT) USING delta TBLPROPERTIES ('delta.constraints.big' = 'id > 1')");
  project.write([jobStep('split')]);
  expect((await project.run()).error?.message).toMatch(/Written: out\/main\. Not written: out\/good/);

  await onGood('ALTER TABLE @ DROP CONSTRAINT big');
  expect((await project.run({ retry: true })).error).toBeNull();
  expect([ids(folder, 'main'), await onGood('SELECT id FROM @')]).toEqual([[1], [[1]]]);
});

test.concurrent(
  'a retry adds no row twice to a table rewritten from itself, and loses none of a notebook',
  async () => {
    const project = await pipelineProject('connect');
    const { folder } = project;
    const table = { format: 'delta', path: 'bronze.grown' };
    const more = { id: 'more', type: 'sql', query: 'SELECT * FROM _df UNION ALL SELECT 2' };
    writeFiles(folder, {
      'grow.job.json': job([{ id: 'in', type: 'source', ...table }, more, destination('out', table)]),
    });
    await project.publish(
      'both',
      '%%sql\nSELECT 1 AS n',
      'open("ready")\nspark.sql("SELECT 2 AS n").write.mode("append").saveAsTable(TABELA_ALVO)',
    );
    await python(`spark.sql("SELECT 1 AS n").write.format("delta").save(args)`, {
      on: 'connect',
      args: `${project.warehouse}/bronze/grown`,
    });
    project.write([jobStep('grow'), notebookStep('both')]);
    const failed = await project.run();
    expect(statusesOf(failed)).toEqual({ grow: 'succeeded', both: 'failed' });

    forgetCommits(failed);
    writeFiles(folder, { ready: '' });
    expect((await project.run({ retry: true })).error).toBeNull();
    expect(await tableLines('connect', 'bronze.grown', 'silver.both')).toEqual([
      ['1', '2'],
      ['1', '2'],
    ]);
  },
);
