import { cpSync, existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { withoutUndefined, type JsonObject } from '../../core/syntax/json';
import { casesOf, jobTextsOf } from '../support/cases';
import { sortedRows, writtenRows } from '../support/jobs';
import { describeOnEngines, runJob, scratchFolder } from '../support/spark';

const OUTCOME_COLUMNS = ['rule_type', 'target', 'passed', 'failed_count', 'severity', 'metric_value'];

const comparable = (row: JsonObject): JsonObject =>
  'rule_type' in row ? withoutUndefined(Object.fromEntries(OUTCOME_COLUMNS.map((name) => [name, row[name]]))) : row;

describeOnEngines('the cases', (on) => {
  describe.each(['language', 'safety'] as const)('%s', (kind) => {
    test.each(casesOf(kind))('$name', async (example) => {
      const { expected, params } = example;
      const folder = scratchFolder({});
      cpSync(example.folder, folder, { recursive: true });
      if (existsSync(path.join(folder, 'before')))
        cpSync(path.join(folder, 'before'), path.join(folder, 'out'), { recursive: true });

      const results = [];
      for (const text of await jobTextsOf(example))
        results.push(await runJob(folder, JSON.parse(text), { on, params }));

      const errors = results.map(({ error }) => error?.message ?? '').join('\n');
      expect(
        results.map(({ status }) => status),
        errors,
      ).toEqual([expected.status].flat());
      expect(errors).toContain(expected.message ?? '');
      expect(errors).not.toMatch(/\tat |Traceback|java\.lang/);
      for (const [output, rows] of Object.entries(expected.outputs)) {
        const written = writtenRows(folder, output);
        expect(written && sortedRows(written.map(comparable)), output).toEqual(sortedRows(rows));
      }
      expect(expected.absent.filter((name) => existsSync(path.join(folder, name)))).toEqual([]);
    });
  });
});
