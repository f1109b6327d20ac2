import { expect, test } from 'vitest';
import { isRepeatable } from '../../core/codegen/repeatability';
import { runnableCells } from '../../core/pipeline/model/notebook';
import { withSecretsUnnamed } from '../../core/syntax/sql/name-items';
import { notebook } from '../support/notebooks';

test.each([
  ['upper(name) IN (1, 2) AND NOT (sum(qty) OVER (ORDER BY id) > 1)', true],
  ["CAST(a AS DECIMAL(10, 2)) > unix_timestamp(day) OR note = 'rand()'", true],
  ['my_udf(id)', false],
  ['lib.upper(id)', false],
  ['RAND /* seed */ (1)', false],
  ['try_reflect(a, b)', false],
  ['approx_percentile(qty, 0.5)', false],
  ['sum(qty) OVER (ORDER BY day ROWS 2 PRECEDING)', false],
  ['unix_timestamp()', false],
  ['current_date', false],
])('%s is known to repeat: %s', (sql, repeats) => {
  expect(isRepeatable(sql, 'expression')).toBe(repeats);
  expect(isRepeatable(`SELECT * FROM (SELECT ${sql} FROM _df)`, 'query')).toBe(repeats);
});

test('only an entry that would be named after a secret gets an alias', () => {
  const query = (name: string): string =>
    `SELECT {day}, '\${env:K}' k, explode(split('\${env:K}', ',')), * FROM (SELECT md5('\${env:K}')${name} -- hash\n)`;
  expect(withSecretsUnnamed(query(''), ({ kind }) => kind === 'env')).toBe(query(" AS `md5('K')`"));
});

test.each([
  ['# MAGIC %sql\n# MAGIC SELECT 1', 'sql', '\nSELECT 1'],
  ['# DBTITLE 1,Totals\n# MAGIC %sql SELECT\n# MAGIC\n# MAGIC 1', 'sql', '\n SELECT\n\n1'],
  ['%sql\nSELECT 1', 'sql', '\nSELECT 1'],
  ['# a note\n%%sql\nSELECT 1', 'sql', '\n\nSELECT 1'],
  ['-- MAGIC %python\n-- MAGIC x = 1', 'python', '\nx = 1'],
  ['# MAGIC numbers\nx = 1', 'python', '# MAGIC numbers\nx = 1'],
])('the cell %j runs as %s, on its own lines', (written, language, source) => {
  expect(runnableCells(notebook('# MAGIC %md\n# MAGIC Words', written))).toEqual([{ number: 2, language, source }]);
});

test.each([
  ['# MAGIC %run ./shared\n', '%run works only'],
  ['# MAGIC %scala\n# MAGIC val x = 1', 'is in scala'],
  ['x = 1\n# MAGIC %sql\n# MAGIC SELECT 1', 'would not run'],
  ['# Commented out IPython magic to ensure Python compatibility.\n# %%sql\n# SELECT 1', 'would not run'],
])('the cell %j is refused, and never passed over', (written, reason) => {
  expect(() => runnableCells(notebook(written))).toThrow(reason);
});
