import { expect, it } from 'vitest';
import { python, runJob, scratchFolder } from '../../support/spark';
import { destination, ending, job, lines, source, type Node } from './jobs';

const TABLE = `
    from jobgraph_runtime.engine.options import Options
    from jobgraph_runtime.stores.iceberg import iceberg_table

    run, (folder, format) = new_run(), args
    path = f"{folder}/out/t"
    table = f"delta.\`{path}\`" if format == "delta" else iceberg_table(run, "t", path, Options())`;

it.each(['delta', 'iceberg'])('keeps NOT NULL and comments when a %s overwrite has other columns', async (format) => {
  const folder = scratchFolder({ 'in.json': lines([{ id: 1, name: 'a', old: 2, extra: 3 }]) });
  const args = [folder, format];
  const columns = "id BIGINT NOT NULL COMMENT 'The key', name STRING COMMENT 'In full', old INT";
  await python(
    `${TABLE}\n    spark.sql(f"CREATE TABLE {table} (${columns}) USING {format}")\n    run.cleanup.run_all()`,
    { args },
  );
  const described = () =>
    python(
      `${TABLE}
    rows = spark.table(table)
    result = [rows.count(), *([c.name, c.dataType.simpleString(), c.nullable, c.metadata.get("comment")] for c in rows.schema)]
    run.cleanup.run_all()`,
      { args },
    );
  const overwrite = async (schema: string, fields: Node = {}) =>
    ending(await runJob(folder, job([source(schema), destination('t', { format, ...fields })])));
  const name = ['name', 'string', true, 'In full'];

  expect(await overwrite('id INT, name STRING, old INT, extra INT')).toBe('succeeded');
  const added = ['old', 'extra'].map((column) => [column, 'int', true, null]);
  expect(await described()).toEqual([1, ['id', 'bigint', false, 'The key'], name, ...added]);

  expect(await overwrite('id BIGINT, name STRING')).toMatch(/lose NOT NULL on id.*overwriteSchema/);
  expect(await overwrite('id BIGINT, name STRING', { options: { overwriteSchema: true } })).toBe('succeeded');
  expect(await described()).toEqual([1, ['id', 'bigint', true, 'The key'], name]);
});
